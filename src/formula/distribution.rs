//! Every value that a formula's dice can give, with its exact chance.
//!
//! Once the locals are fixed, no two parts of a formula share a die, so their distributions are
//! independent and combine freely. A `let` therefore goes through its values one by one.

mod walk;

use std::hash::Hash;

use dashu_base::{BitTest, Gcd};
use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::functions::truth;
use super::list::Locals;
use super::scope::{Scope, Steps};
use super::syntax::{Fault, Formula, Function, Kind, Node, Operator};
use super::uniform::Faces;
use super::ways::{MAX_VALUES, pay, too_wide};
use crate::budget::MAX_DIGITS;
use crate::error::{Error, Result};
use crate::number::{MAX_BITS, Ratio};
use walk::Walk;

/// The most pairs of values that an operator may combine.
const MAX_PAIRS: u128 = 20_000_000;

/// A distribution: distinct values, ascending, with whole weights over one total.
#[derive(Clone, Debug)]
pub(crate) struct Distribution<T = Ratio> {
    values: Vec<(T, UBig)>,
    total: UBig,
}

/// What is asked of dice, such that the answers for several cases give the answer for all.
trait Answer: Sized {
    type Mixture: Default;
    fn add(self, weight: &UBig, mixture: &mut Self::Mixture) -> Result<()>;
    fn of(mixture: Self::Mixture, total: &UBig) -> Self;
}

impl<T> Distribution<T> {
    /// The answer for an experiment that depends on the value.
    fn then<A: Answer, E>(
        &self,
        wrap: &impl Fn(Error) -> E,
        next: impl Fn(&T) -> Result<A, E>,
    ) -> Result<A, E> {
        if let [(only, _)] = &self.values[..] {
            return next(only);
        }
        let mut mixture = A::Mixture::default();
        for (value, weight) in &self.values {
            next(value)?.add(weight, &mut mixture).map_err(wrap)?;
        }
        Ok(A::of(mixture, &self.total))
    }
}

/// Distributions that are being gathered over a common total.
struct Mixture {
    weights: Histogram,
    common: UBig,
    pairs: u128,
}

impl Default for Mixture {
    fn default() -> Self {
        Self { weights: Histogram::default(), common: UBig::ONE, pairs: 0 }
    }
}

impl Answer for Distribution {
    type Mixture = Mixture;

    fn add(self, weight: &UBig, Mixture { weights, common, pairs }: &mut Mixture) -> Result<()> {
        *pairs += self.values.len() as u128;
        if *pairs > MAX_PAIRS {
            return Err(too_wide());
        }
        let missing = &self.total / (&*common).gcd(&self.total);
        if !missing.is_one() {
            *pairs += weights.0.len() as u128;
            weights.0.values_mut().for_each(|weight| *weight *= &missing);
            *common *= missing;
        }
        let factor = &*common / &self.total * weight;
        self.values.into_iter().try_for_each(|(value, weight)| weights.add(value, weight * &factor))
    }

    fn of(mixture: Mixture, total: &UBig) -> Self {
        mixture.weights.over(mixture.common * total)
    }
}

impl Distribution {
    pub(crate) fn certain(value: Ratio) -> Self {
        Self { values: vec![(value, UBig::ONE)], total: UBig::ONE }
    }

    /// The values, ascending, with their chances.
    pub(crate) fn chances(&self) -> impl Iterator<Item = (&Ratio, Ratio)> {
        self.values.iter().map(|(value, weight)| (value, self.share(weight.clone())))
    }

    /// The values, ascending, with their weights, and the sum of those.
    pub(crate) fn into_weights(self) -> (Vec<(Ratio, UBig)>, UBig) {
        (self.values, self.total)
    }

    fn share(&self, weight: UBig) -> Ratio {
        Ratio::from_parts(weight, self.total.clone())
    }

    /// The distribution of a function of the value.
    pub(crate) fn map(&self, function: impl Fn(&Ratio) -> Result<Ratio>) -> Result<Self> {
        let mut weights = Histogram::default();
        for (value, weight) in &self.values {
            weights.add(function(value)?, weight.clone())?;
        }
        Ok(weights.over(self.total.clone()))
    }

    fn combine(&self, operator: Operator, right: &Self, steps: Steps) -> Result<Self> {
        let mut weights = Histogram::default();
        if operator.holds(std::cmp::Ordering::Equal).is_some() {
            pay(steps, (self.values.len() + right.values.len()) as u128)?;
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
                    weights
                        .add(truth(operator.holds(order.cmp(&0)) == Some(true)), weight * share)?;
                }
            }
        } else {
            let words = |distribution: &Self| {
                (distribution.values.len() * (1 + distribution.total.bit_len() / 512)) as u128
            };
            if words(self) * words(right) > MAX_PAIRS {
                return Err(too_wide());
            }
            pay(steps, words(self) * words(right))?;
            for (a, weight) in &self.values {
                for (b, share) in &right.values {
                    weights.add(steps.apply(operator, a, b)?, weight * share)?;
                }
            }
        }
        Ok(weights.over(&self.total * &right.total))
    }

    fn uniform(faces: &Faces) -> Result<Self> {
        if u128::from(faces.count) > MAX_VALUES {
            return Err(too_wide());
        }
        let values = (0..faces.count).map(|index| (faces.value(index), UBig::ONE)).collect();
        Ok(Self { values, total: faces.count.into() })
    }
}

/// Weights that are being gathered by value.
struct Histogram<T = Ratio>(FxHashMap<T, UBig>);

impl<T> Default for Histogram<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Hash + Ord> Histogram<T> {
    fn add(&mut self, value: T, weight: UBig) -> Result<()> {
        if !weight.is_zero() {
            *self.0.entry(value).or_default() += weight;
        }
        if self.0.len() as u128 > MAX_VALUES { Err(too_wide()) } else { Ok(()) }
    }

    fn over(self, total: UBig) -> Distribution<T> {
        let mut values: Vec<_> = self.0.into_iter().collect();
        values.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Distribution { values, total }
    }
}

/// A sum of many fractions. Unlike denominators lengthen it with each term, so terms are joined in
/// pairs, and those in pairs, which makes few long sums. Each part has its number of terms.
#[derive(Default)]
struct LongSum(Vec<(Ratio, usize)>);

impl LongSum {
    fn add(&mut self, mut term: Ratio) -> Result<()> {
        let mut count = 1;
        while let Some((other, _)) = self.0.pop_if(|part| part.1 == count) {
            (term, count) = (term + other, 2 * count);
            if term.big().denominator().bit_len() > MAX_BITS {
                return Err(Error::limit(format!(
                    "the mean of these dice passes the limit of {MAX_DIGITS} digits"
                ))
                .cure(
                    "round their values, as in round(1e9 / a) / 1e9; rolling has no such limit",
                ));
            }
        }
        self.0.push((term, count));
        Ok(())
    }

    fn total(self) -> Ratio {
        self.0.into_iter().rev().map(|part| part.0).sum()
    }
}

/// What follows from linearity alone, however many values there are.
pub(crate) struct Outline {
    pub(crate) mean: Ratio,
    /// Whether every value is known to be a whole number above 0.
    pub(crate) is_natural: bool,
}

impl Answer for Outline {
    /// The weighted sum of the means, and whether any case is not natural.
    type Mixture = (LongSum, bool);

    fn add(self, weight: &UBig, (sum, is_unnatural): &mut Self::Mixture) -> Result<()> {
        *is_unnatural |= !self.is_natural;
        sum.add(self.mean * Ratio::from_integer(weight.clone()))
    }

    fn of((sum, is_unnatural): Self::Mixture, total: &UBig) -> Self {
        Self { mean: sum.total() / Ratio::from_integer(total.clone()), is_natural: !is_unnatural }
    }
}

impl<V: Copy> Formula<V> {
    /// Every value with its chance.
    pub(crate) fn distribution(&self, inputs: &dyn Fn(V) -> Ratio) -> Result<Distribution> {
        self.root.distribution(inputs, Scope::empty()).map_err(|fault| self.locate(fault))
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
        Walk::start(inputs, Scope::empty(), |walk| walk.outline(&self.root))
            .map_err(|fault| self.locate(fault))
    }
}

pub(super) fn chance_of<V: Copy>(
    condition: &Node<V>,
    inputs: &dyn Fn(V) -> Ratio,
    scope: Locals<V, Ratio>,
) -> Result<Ratio, Fault> {
    let distribution = condition.distribution(inputs, scope)?;
    let holding = distribution.values.iter().filter(|(value, _)| !value.is_zero());
    Ok(distribution.share(holding.map(|(_, weight)| weight).sum()))
}

impl<V: Copy> Node<V> {
    pub(super) fn distribution(
        &self,
        inputs: &dyn Fn(V) -> Ratio,
        scope: Locals<V, Ratio>,
    ) -> Result<Distribution, Fault> {
        Walk::start(inputs, scope, |walk| walk.distribution(self))
    }

    /// The ends, if this is just a `uniform` between two whole numbers.
    fn whole_ends(&self, inputs: &dyn Fn(V) -> Ratio) -> Option<(Ratio, Ratio)> {
        let Kind::Call(Function::Uniform, ends) = &self.kind else { return None };
        let [low, high] = &ends[..] else { return None };
        let whole = |end: &Self| {
            let value = (!end.random).then(|| end.value(inputs, Scope::empty()).ok());
            value.flatten().filter(Ratio::is_integer)
        };
        whole(low).zip(whole(high))
    }
}
