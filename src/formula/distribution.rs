//! Every value that a formula's dice can give, with its exact chance.
//!
//! No two parts of a formula share a die, so their distributions are independent and combine freely.

use dashu_base::{BitTest, Gcd};
use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::dice::{Faces, ways};
use super::functions::truth;
use super::syntax::{Fault, Formula, Function, Kind, Node, Operator};
use crate::error::{Error, Result};
use crate::number::Ratio;

/// The most values in a distribution, and the most pairs of values that an operator may combine.
const MAX_VALUES: u128 = 2_000_000;
const MAX_PAIRS: u128 = 20_000_000;
/// The most bits in all the weights of one term of dice.
const MAX_WEIGHT_BITS: u128 = 1 << 31;

/// A distribution: distinct values, ascending, with whole weights over one total.
#[derive(Clone, Debug)]
pub(crate) struct Distribution {
    values: Vec<(Ratio, UBig)>,
    total: UBig,
}

#[cold]
fn too_wide() -> Error {
    Error::limit(format!("these dice pass the limit of {MAX_VALUES} values that analysis can list"))
        .cure("use fewer dice or coarser steps; rolling has no such limit")
}

impl Distribution {
    pub(crate) fn certain(value: Ratio) -> Self {
        Self { values: vec![(value, UBig::ONE)], total: UBig::ONE }
    }

    /// The values, ascending, with their chances.
    pub(crate) fn chances(&self) -> impl Iterator<Item = (&Ratio, Ratio)> {
        self.values.iter().map(|(value, weight)| (value, self.share(weight.clone())))
    }

    fn share(&self, weight: UBig) -> Ratio {
        Ratio::from_parts(weight, self.total.clone())
    }

    /// The distribution of a function of the value.
    pub(crate) fn map(&self, function: impl Fn(&Ratio) -> Result<Ratio>) -> Result<Self> {
        let mut pile = Pile::default();
        for (value, weight) in &self.values {
            pile.add(function(value)?, weight.clone())?;
        }
        Ok(pile.over(self.total.clone()))
    }

    /// The distribution of an experiment that depends on the value.
    fn then<E>(
        &self,
        wrap: &impl Fn(Error) -> E,
        next: impl Fn(&Ratio) -> Result<Self, E>,
    ) -> Result<Self, E> {
        let (mut pile, mut common, mut pairs) = (Pile::default(), UBig::ONE, 0);
        for (value, weight) in &self.values {
            let part = next(value)?;
            pairs += part.values.len() as u128;
            if pairs > MAX_PAIRS {
                return Err(wrap(too_wide()));
            }
            let missing = &part.total / (&common).gcd(&part.total);
            if !missing.is_one() {
                pairs += pile.0.len() as u128;
                pile.0.values_mut().for_each(|weight| *weight *= &missing);
                common *= missing;
            }
            let factor = &common / &part.total * weight;
            for (value, weight) in part.values {
                pile.add(value, weight * &factor).map_err(wrap)?;
            }
        }
        Ok(pile.over(common * &self.total))
    }

    fn combine(&self, operator: Operator, right: &Self) -> Result<Self> {
        let mut pile = Pile::default();
        if operator.holds(std::cmp::Ordering::Equal).is_some() {
            // Both are sorted, so one pass weighs what lies below each value.
            let (mut below, mut rest) = (UBig::ZERO, right.values.iter().peekable());
            for (a, weight) in &self.values {
                while let Some((_, passed)) = rest.next_if(|(b, _)| b < a) {
                    below += passed;
                }
                let equal =
                    rest.peek().filter(|(b, _)| b == a).map_or(UBig::ZERO, |(_, w)| w.clone());
                let above = &right.total - &below - &equal;
                for (order, share) in [(1, &below), (0, &equal), (-1, &above)] {
                    pile.add(truth(operator.holds(order.cmp(&0)) == Some(true)), weight * share)?;
                }
            }
        } else {
            let words = |distribution: &Self| {
                (distribution.values.len() * (1 + distribution.total.bit_len() / 512)) as u128
            };
            if words(self) * words(right) > MAX_PAIRS {
                return Err(too_wide());
            }
            for (a, weight) in &self.values {
                for (b, share) in &right.values {
                    pile.add(operator.apply(a, b)?, weight * share)?;
                }
            }
        }
        Ok(pile.over(&self.total * &right.total))
    }

    fn uniform(faces: &Faces) -> Result<Self> {
        if u128::from(faces.count) > MAX_VALUES {
            return Err(too_wide());
        }
        let values = (0..faces.count).map(|index| (faces.value(index), UBig::ONE)).collect();
        Ok(Self { values, total: faces.count.into() })
    }

    fn dice(count: u32, sides: u64) -> Result<Self> {
        let sums = u128::from(count) * u128::from(sides - 1) + 1;
        if sums > MAX_VALUES || sums * u128::from(count) * sides.bit_len() as u128 > MAX_WEIGHT_BITS
        {
            return Err(too_wide());
        }
        let sides = if count == 0 { 1 } else { sides as usize };
        let values = (count..).map(Ratio::from).zip(ways(count, sides)).collect();
        Ok(Self { values, total: UBig::from(sides).pow(count as usize) })
    }
}

/// Weights that are being gathered by value.
#[derive(Default)]
struct Pile(FxHashMap<Ratio, UBig>);

impl Pile {
    fn add(&mut self, value: Ratio, weight: UBig) -> Result<()> {
        if !weight.is_zero() {
            *self.0.entry(value).or_default() += weight;
        }
        if self.0.len() as u128 > MAX_VALUES { Err(too_wide()) } else { Ok(()) }
    }

    fn over(self, total: UBig) -> Distribution {
        let mut values: Vec<_> = self.0.into_iter().collect();
        values.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Distribution { values, total }
    }
}

/// What follows from linearity alone, however many values there are.
pub(crate) struct Outline {
    pub(crate) mean: Ratio,
    /// Whether every value is a whole number above 0.
    pub(crate) is_natural: bool,
}

impl<V: Copy> Formula<V> {
    /// Every value with its chance.
    pub(crate) fn distribution(&self, inputs: &dyn Fn(V) -> Ratio) -> Result<Distribution> {
        self.root.distribution(inputs).map_err(|fault| self.locate(fault))
    }

    /// As a count, which is rounded down and at least 0: the chance that it is above 0, and its mean.
    pub(crate) fn repeats(&self, inputs: &dyn Fn(V) -> Ratio) -> Result<(Ratio, Ratio)> {
        let outline = self.outline(inputs)?;
        if outline.is_natural {
            return Ok((Ratio::ONE, outline.mean));
        }
        let reaches_zero =
            |(low, high): &(Ratio, Ratio)| *low <= Ratio::ZERO && *high > Ratio::ZERO;
        if let Some((low, high)) = self.root.whole_ends(inputs).filter(reaches_zero) {
            let values = &high - low + Ratio::ONE;
            return Ok((&high / &values, &high * (&high + Ratio::ONE) / values / Ratio::from(2)));
        }
        let distribution = self.distribution(inputs)?;
        let above_zero = || distribution.values.iter().filter(|(value, _)| *value >= Ratio::ONE);
        let sum: Ratio = above_zero()
            .map(|(value, weight)| value.floor() * Ratio::from_integer(weight.clone()))
            .sum();
        Ok((
            distribution.share(above_zero().map(|(_, weight)| weight).sum()),
            sum / Ratio::from_integer(distribution.total.clone()),
        ))
    }

    /// The mean, found without listing values where linearity allows.
    pub(crate) fn outline(&self, inputs: &dyn Fn(V) -> Ratio) -> Result<Outline> {
        self.root.outline(inputs).map_err(|fault| self.locate(fault))
    }
}

pub(super) fn chance_of<V: Copy>(
    condition: &Node<V>,
    inputs: &dyn Fn(V) -> Ratio,
) -> Result<Ratio, Fault> {
    let distribution = condition.distribution(inputs)?;
    let holding = distribution.values.iter().filter(|(value, _)| !value.is_zero());
    Ok(distribution.share(holding.map(|(_, weight)| weight).sum()))
}

impl<V: Copy> Node<V> {
    pub(super) fn distribution(&self, inputs: &dyn Fn(V) -> Ratio) -> Result<Distribution, Fault> {
        let here = |error| Fault::new(error, &self.bytes);
        match &self.kind {
            Kind::Dice { count, sides } => Distribution::dice(*count, *sides).map_err(here),
            Kind::Chain(first, rest) if self.random => {
                rest.iter().try_fold(first.distribution(inputs)?, |left, (operator, right)| {
                    if !matches!(operator, Operator::And | Operator::Or) {
                        return left.combine(*operator, &right.distribution(inputs)?).map_err(here);
                    }
                    let truths = |distribution: Distribution| {
                        distribution.map(|value| Ok(truth(!value.is_zero()))).map_err(here)
                    };
                    truths(left)?.then(&here, |left| match operator.shortcut(left) {
                        Some(decided) => Ok(Distribution::certain(decided)),
                        None => truths(right.distribution(inputs)?),
                    })
                })
            }
            Kind::Call(Function::If, arguments) if self.random => {
                let condition =
                    arguments[0].distribution(inputs)?.map(|value| Ok(truth(!value.is_zero())));
                let branch = |holds: &Ratio| {
                    arguments[if holds.is_zero() { 2 } else { 1 }].distribution(inputs)
                };
                condition.map_err(here)?.then(&here, branch)
            }
            Kind::Call(function, arguments) if self.random => {
                let distributions = arguments.iter().map(|argument| argument.distribution(inputs));
                call(*function, &distributions.collect::<Result<Vec<_>, _>>()?, &[]).map_err(here)
            }
            _ => self.value(inputs).map(Distribution::certain),
        }
    }

    /// The ends, if this is just a `uniform` between two whole numbers.
    fn whole_ends(&self, inputs: &dyn Fn(V) -> Ratio) -> Option<(Ratio, Ratio)> {
        let Kind::Call(Function::Uniform, ends) = &self.kind else { return None };
        let [low, high] = &ends[..] else { return None };
        let whole = |end: &Self| {
            (!end.random).then(|| end.value(inputs).ok().filter(Ratio::is_integer)).flatten()
        };
        whole(low).zip(whole(high))
    }

    fn outline(&self, inputs: &dyn Fn(V) -> Ratio) -> Result<Outline, Fault> {
        let is_natural = |value: &Ratio| value.is_integer() && *value > Ratio::ZERO;
        let here = |error| Fault::new(error, &self.bytes);
        let is_linear = |(operator, operand): &(Operator, Self)| match operator {
            Operator::Add | Operator::Subtract | Operator::Multiply => true,
            Operator::Divide => !operand.random,
            _ => false,
        };
        match &self.kind {
            Kind::Dice { count, sides } => {
                let mean = Ratio::new(u128::from(*count) * (u128::from(*sides) + 1), 2);
                Ok(Outline { mean, is_natural: *count > 0 })
            }
            Kind::Call(Function::Uniform, ends) if ends.iter().all(|end| !end.random) => {
                let ends =
                    ends.iter().map(|end| end.value(inputs)).collect::<Result<Vec<_>, _>>()?;
                Faces::new(&ends).map_err(here)?;
                Ok(Outline {
                    mean: Ratio::new(&ends[0] + &ends[1], 2),
                    is_natural: ends.iter().all(is_natural),
                })
            }
            Kind::Chain(first, rest) if self.random && rest.iter().all(is_linear) => {
                rest.iter().try_fold(first.outline(inputs)?, |left, (operator, right)| {
                    let right = right.outline(inputs)?;
                    let grows = matches!(operator, Operator::Add | Operator::Multiply);
                    let mean = operator.apply(&left.mean, &right.mean).map_err(here)?;
                    Ok(Outline { mean, is_natural: grows && left.is_natural && right.is_natural })
                })
            }
            _ => {
                let Distribution { values, total } = self.distribution(inputs)?;
                let sum: Ratio =
                    values.iter().map(|(value, w)| value * Ratio::from_integer(w.clone())).sum();
                let is_natural = values.iter().all(|(value, _)| is_natural(value));
                Ok(Outline { mean: sum / Ratio::from_integer(total), is_natural })
            }
        }
    }
}

/// The distribution of a function whose first arguments are `chosen` and whose others are `open`.
fn call(function: Function, open: &[Distribution], chosen: &[Ratio]) -> Result<Distribution> {
    if open.iter().map(|distribution| distribution.values.len() as u128).product::<u128>()
        > MAX_VALUES
    {
        return Err(too_wide());
    }
    match open.split_first() {
        Some((next, open)) => next.then(&|error| error, |value| {
            call(function, open, &[chosen, std::slice::from_ref(value)].concat())
        }),
        None if function == Function::Uniform => Distribution::uniform(&Faces::new(chosen)?),
        None => function.apply(chosen).map(Distribution::certain),
    }
}
