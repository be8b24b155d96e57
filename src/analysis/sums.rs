//! The measure behind `odds`: each outcome's chance and mean count, and the mean damage and value.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fold::{Inputs, Measure};
use super::needs::At;
use crate::error::Result;
use crate::formula::Formula;
use crate::number::{Arithmetic, Interval, Real, Thrift};
use crate::table::{Expr, Input, Row};

/// Sums over some ways, each weighted by its chance.
#[derive(Clone)]
pub(super) struct Sums {
    pub(super) chance: Real,
    /// The chance of the ways that give no outcome.
    pub(super) nothing: Real,
    pub(super) damage: Real,
    pub(super) value: Real,
    /// By outcome, the chance of the ways that give it, and its count.
    pub(super) outcomes: FxHashMap<usize, (Real, Real)>,
}

/// Which outcomes, and which rows' damage and value, are summed.
#[derive(Default)]
pub(super) struct Summed {
    pub(super) outcomes: FxHashSet<usize>,
    pub(super) priced: FxHashSet<At>,
}

pub(super) struct Summing<'a> {
    /// `None` is all.
    pub(super) summed: Option<&'a Summed>,
    pub(super) thrift: Thrift,
}

impl Summing<'_> {
    /// a * b + c * d.
    fn mix(&self, a: &Real, b: &Real, c: &Real, d: &Real) -> Real {
        self.thrift.keep(a.times(b).plus(&c.times(d)))
    }

    /// The chance of an outcome in the first part or else in the second.
    fn either(
        &self,
        (first, in_first): (&Real, &Real),
        (second, in_second): (&Real, &Real),
    ) -> Real {
        let with = |in_first: &Real| self.mix(in_first, second, &first.minus(in_first), in_second);
        let Real::Bounded(bounds) = in_first else { return with(in_first) };
        // It rises with `in_first`, and taking the ends apart keeps that one's error from doubling.
        let (low, high): (Interval, Interval) = bounds.ends();
        with(&low.into()).interval().up_to(with(&high.into()).interval()).within_unit().into()
    }
}

impl Measure for Summing<'_> {
    type Mass = Sums;

    fn idle(&self, chance: Real) -> Sums {
        Sums {
            nothing: chance.clone(),
            chance,
            damage: Real::ZERO,
            value: Real::ZERO,
            outcomes: FxHashMap::default(),
        }
    }

    fn add(&self, sum: &mut Sums, chance: &Real, mass: &Sums) -> Result<()> {
        let add = |sum: &mut Real, term: &Real| {
            if !term.is_zero() {
                *sum = self.thrift.keep(sum.plus(&chance.times(term)));
            }
        };
        add(&mut sum.chance, &mass.chance);
        add(&mut sum.nothing, &mass.nothing);
        add(&mut sum.damage, &mass.damage);
        add(&mut sum.value, &mass.value);
        for (&outcome, (given, count)) in &mass.outcomes {
            let sums = sum.outcomes.entry(outcome).or_insert((Real::ZERO, Real::ZERO));
            add(&mut sums.0, given);
            add(&mut sums.1, count);
        }
        Ok(())
    }

    fn then(&self, mut first: Sums, second: &Sums) -> Result<Sums> {
        let (before, after) = (first.chance.clone(), &second.chance);
        if !after.is_one() {
            for (_, sums) in first
                .outcomes
                .iter_mut()
                .filter(|(outcome, _)| !second.outcomes.contains_key(outcome))
            {
                *sums =
                    (self.thrift.keep(sums.0.times(after)), self.thrift.keep(sums.1.times(after)));
            }
        }
        for (&outcome, (given, count)) in &second.outcomes {
            let sums = first.outcomes.entry(outcome).or_insert((Real::ZERO, Real::ZERO));
            *sums = (
                self.either((&before, &sums.0), (after, given)),
                self.mix(&sums.1, after, &before, count),
            );
        }
        first.damage = self.mix(&first.damage, after, &before, &second.damage);
        first.value = self.mix(&first.value, after, &before, &second.value);
        first.nothing = self.thrift.keep(first.nothing.times(&second.nothing));
        first.chance = self.thrift.keep(before.times(after));
        Ok(first)
    }

    fn once(&self, at: At, row: &Row, inputs: Inputs<'_>) -> Result<Sums> {
        let mut sums = self.idle(Real::ONE);
        if let Some(outcome) = row.outcome {
            sums.nothing = Real::ZERO;
            if self.summed.is_none_or(|summed| summed.outcomes.contains(&outcome)) {
                sums.outcomes.insert(outcome, (Real::ONE, Real::ONE));
            }
        }
        if self.summed.is_none_or(|summed| summed.priced.contains(&at)) {
            let mean = |amount: &Option<Expr>| match amount {
                None => Ok(Real::ZERO),
                Some(Expr::Plain(plain)) => Ok(Real::of(plain)),
                Some(Expr::Formula(formula)) => {
                    formula.outline(inputs).map(|outline| outline.mean.into())
                }
            };
            (sums.damage, sums.value) = (mean(&row.damage)?, mean(&row.value)?);
        }
        Ok(sums)
    }

    fn repeated(
        &self,
        once: &Sums,
        count: &Formula<Input>,
        inputs: Inputs<'_>,
    ) -> Result<Option<Sums>> {
        let outline = count.outline(inputs)?;
        let (given, mean) = match outline.is_natural {
            true => (Real::ONE, outline.mean.into()),
            false => {
                let (given, mean) = count.repeats(inputs)?;
                (given.into(), mean.into())
            }
        };
        let mut sums = self.idle(Real::ONE.minus(&given));
        self.add(&mut sums, &given, once)?;
        sums.outcomes.retain(|_, _| !given.is_zero());
        sums.outcomes.values_mut().for_each(|sums| sums.1 = Real::clone(&mean));
        (sums.damage, sums.value) = (once.damage.times(&mean), once.value.times(&mean));
        Ok(Some(sums))
    }

    fn complete(&self, mass: &mut Sums) {
        mass.chance = Real::ONE;
    }
}
