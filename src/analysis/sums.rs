//! The measure behind `odds`: each outcome's chance and mean count, and the mean damage and value.

use rustc_hash::FxHashSet;

use super::measure::{Amounts, Inputs, Measure};
use super::needs::At;
use super::numbered::Numbered;
use crate::budget::map_bytes;
use crate::error::Result;
use crate::formula::Formula;
use crate::number::{Arithmetic, Enclosure, ExactQuota, Interval};
use crate::table::{DAMAGE, Expr, Operand, Row, VALUE};

/// Sums over some ways, each weighted by its chance.
#[derive(Clone)]
pub(super) struct Sums {
    pub(super) chance: Enclosure,
    /// The chance of the ways that give no outcome.
    pub(super) nothing: Enclosure,
    pub(super) damage: Enclosure,
    pub(super) value: Enclosure,
    outcomes: Numbered<Given>,
    /// How many sets of ways were added up.
    parts: u32,
}

/// The sums for one outcome.
#[derive(Clone, Default)]
struct Given {
    chance: Enclosure,
    count: Enclosure,
    /// The parts in which every way gives it. Bounds on chances could not show a guarantee.
    sure_parts: u32,
}

impl Sums {
    /// Each outcome, with the chance of the ways that give it, and its count.
    pub(super) fn outcomes(
        &self,
    ) -> impl ExactSizeIterator<Item = (usize, &Enclosure, &Enclosure)> {
        self.outcomes.iter().map(|(&outcome, given)| {
            let is_sure = given.sure_parts == self.parts;
            (outcome, if is_sure { &self.chance } else { &given.chance }, &given.count)
        })
    }

    /// The chance of the ways that give one outcome.
    pub(super) fn chance_of(&self, outcome: usize) -> &Enclosure {
        match self.outcomes.get(&outcome) {
            None => &Enclosure::ZERO,
            Some(given) if given.sure_parts == self.parts => &self.chance,
            Some(given) => &given.chance,
        }
    }
}

/// Which outcomes, and which rows' damage and value, are summed.
#[derive(Default)]
pub(super) struct Summed {
    pub(super) outcomes: FxHashSet<usize>,
    pub(super) priced: FxHashSet<At>,
}

/// The mean of a row's damage or value.
pub(super) fn mean(amount: Option<&Expr>, inputs: Inputs<'_>) -> Result<Enclosure> {
    match amount {
        None => Ok(Enclosure::ZERO),
        Some(Expr::Plain(plain)) => Ok(Enclosure::of(plain)),
        Some(Expr::Formula(formula)) => formula.outline(inputs).map(|outline| outline.mean.into()),
    }
}

pub(super) struct Summing<'a> {
    /// `None` is all.
    summed: Option<&'a Summed>,
    quota: ExactQuota,
}

impl<'a> Summing<'a> {
    pub(super) fn new(summed: Option<&'a Summed>) -> Self {
        Self { summed, quota: ExactQuota::default() }
    }

    fn product(&self, a: &Enclosure, b: &Enclosure) -> Enclosure {
        self.mix(a, b, &Enclosure::ZERO, &Enclosure::ZERO)
    }

    /// a * b + c * d.
    fn mix(&self, a: &Enclosure, b: &Enclosure, c: &Enclosure, d: &Enclosure) -> Enclosure {
        let mut sum = Enclosure::ZERO;
        self.quota.add_product(&mut sum, a, b);
        self.quota.add_product(&mut sum, c, d);
        sum
    }

    /// The chance of an outcome in the first part or else in the second.
    fn either(
        &self,
        (first, in_first): (&Enclosure, &Enclosure),
        (second, in_second): (&Enclosure, &Enclosure),
    ) -> Enclosure {
        let with =
            |in_first: &Enclosure| self.mix(in_first, second, &first.minus(in_first), in_second);
        let (Enclosure::Bounded(bounds), true) = (in_first, second.is_one()) else {
            return with(in_first);
        };
        // It rises with `in_first`, and taking the ends apart keeps that one's error from doubling
        // at each squaring.
        let (low, high): (Interval, Interval) = bounds.ends();
        with(&low.into()).interval().up_to(with(&high.into()).interval()).within_unit().into()
    }
}

impl Measure for Summing<'_> {
    type Mass = Sums;

    fn idle(&self, chance: Enclosure) -> Sums {
        Sums {
            parts: u32::from(!chance.is_zero()),
            nothing: chance.clone(),
            chance,
            damage: Enclosure::ZERO,
            value: Enclosure::ZERO,
            outcomes: Numbered::default(),
        }
    }

    fn add(&self, sum: &mut Sums, chance: &Enclosure, mass: &Sums) -> Result<()> {
        let add = |sum: &mut Enclosure, term: &Enclosure| self.quota.add_product(sum, chance, term);
        add(&mut sum.chance, &mass.chance);
        add(&mut sum.nothing, &mass.nothing);
        add(&mut sum.damage, &mass.damage);
        add(&mut sum.value, &mass.value);
        sum.parts += 1;
        for (&outcome, given) in &mass.outcomes {
            let sums = sum.outcomes.entry(outcome).or_default();
            // Where no way gives it twice, the count is the chance.
            let is_single = given.count == given.chance && sums.count == sums.chance;
            add(&mut sums.chance, &given.chance);
            match is_single && sums.chance.exact().is_some() {
                true => sums.count = sums.chance.clone(),
                false => add(&mut sums.count, &given.count),
            }
            sums.sure_parts += u32::from(given.sure_parts == mass.parts);
        }
        Ok(())
    }

    fn then(&self, mut first: Sums, second: &Sums) -> Result<Sums> {
        let (before, after) = (first.chance.clone(), &second.chance);
        if !after.is_one() {
            let is_absent = |outcome: &usize| !second.outcomes.contains_key(outcome);
            for (_, sums) in first.outcomes.iter_mut().filter(|(outcome, _)| is_absent(outcome)) {
                (sums.chance, sums.count) =
                    (self.product(&sums.chance, after), self.product(&sums.count, after));
            }
        }
        for (&outcome, given) in &second.outcomes {
            let sums = first.outcomes.entry(outcome).or_default();
            sums.chance = self.either((&before, &sums.chance), (after, &given.chance));
            sums.count = self.mix(&sums.count, after, &before, &given.count);
            if given.sure_parts == second.parts {
                sums.sure_parts = first.parts;
            }
        }
        first.damage = self.mix(&first.damage, after, &before, &second.damage);
        first.value = self.mix(&first.value, after, &before, &second.value);
        first.nothing = self.product(&first.nothing, &second.nothing);
        first.chance = self.product(&before, after);
        Ok(first)
    }

    fn once(&self, at: At, row: &Row, amounts: Amounts<'_>, inputs: Inputs<'_>) -> Result<Sums> {
        let mut sums = self.idle(Enclosure::ONE);
        if let Some(outcome) = row.outcome {
            sums.nothing = Enclosure::ZERO;
            if self.summed.is_none_or(|summed| summed.outcomes.contains(&outcome)) {
                let given = Given { chance: Enclosure::ONE, count: Enclosure::ONE, sure_parts: 1 };
                sums.outcomes.insert(outcome, given);
            }
        }
        if self.summed.is_none_or(|summed| summed.priced.contains(&at)) {
            (sums.damage, sums.value) =
                (mean(amounts[DAMAGE], inputs)?, mean(amounts[VALUE], inputs)?);
        }
        Ok(sums)
    }

    fn repeated(
        &self,
        once: &Sums,
        count: &Formula<Operand>,
        inputs: Inputs<'_>,
    ) -> Result<Option<Sums>> {
        let (given, mean) = count.repeats(inputs)?;
        let (given, mean) = (Enclosure::from(given), Enclosure::from(mean));
        let mut sums = self.idle(Enclosure::ONE.minus(&given));
        self.add(&mut sums, &given, once)?;
        sums.outcomes.retain(|_, _| !given.is_zero());
        sums.outcomes.values_mut().for_each(|sums| sums.count = mean.clone());
        (sums.damage, sums.value) = (once.damage.times(&mean), once.value.times(&mean));
        Ok(Some(sums))
    }

    fn bytes(&self, mass: &Sums) -> usize {
        let each = mass.outcomes.values().next().map_or(0, |given| 2 * given.count.heap_bytes());
        let own =
            [&mass.chance, &mass.nothing, &mass.damage, &mass.value].map(Enclosure::heap_bytes);
        map_bytes(&mass.outcomes) + mass.outcomes.len() * each + own.iter().sum::<usize>()
    }

    fn complete(&self, mass: &mut Sums) {
        mass.chance = Enclosure::ONE;
    }
}
