//! What is found of the rolls of a slice.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::analysis::cache::cached;
use crate::analysis::numbered::Numbered;
use crate::analysis::sums::Sums;
use crate::analysis::wait::Wait;
use crate::budget::Budget;
use crate::error::Result;
use crate::markov::Passage;
use crate::number::Enclosure;

/// Which rolls the odds are of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Span {
    Next,
    LongRun,
    /// The long run, and each outcome's wait too.
    WithWaits,
}

/// One outcome's odds.
#[derive(Clone)]
pub(crate) struct Found {
    pub(crate) chance: Enclosure,
    pub(crate) next: Enclosure,
    pub(crate) expected: Enclosure,
    pub(crate) wait: Option<Arc<Wait>>,
}

/// Means for a roll.
#[derive(Default)]
pub(crate) struct LongRun {
    pub(crate) outcomes: Numbered<Found>,
    pub(crate) nothing: Enclosure,
    pub(crate) damage: Enclosure,
    pub(crate) value: Enclosure,
    /// The periods of the cycles that the memory can settle in.
    pub(crate) periods: Vec<u64>,
}

impl Found {
    fn has_exact_wait(&self) -> bool {
        let mean = self.wait.as_ref().and_then(|wait| wait.mean());
        mean.is_none_or(|mean| mean.exact().is_some())
    }
}

impl LongRun {
    pub(super) fn is_exact(&self) -> bool {
        let figures = self.outcomes.values().flat_map(|it| [&it.chance, &it.next, &it.expected]);
        figures.chain([&self.nothing, &self.damage, &self.value]).all(|it| it.exact().is_some())
            && self.outcomes.values().all(Found::has_exact_wait)
    }

    /// Takes each figure that it has only bounds on from another way of finding the same.
    pub(super) fn with_fractions_of(mut self, other: Self) -> Self {
        let mend = |own: &mut Enclosure, other: Enclosure| {
            if other.exact().is_some() {
                *own = other;
            }
        };
        for (outcome, other) in other.outcomes {
            let Some(own) = self.outcomes.get_mut(&outcome) else { continue };
            if !own.has_exact_wait() {
                own.wait = other.wait;
            }
            mend(&mut own.chance, other.chance);
            mend(&mut own.next, other.next);
            mend(&mut own.expected, other.expected);
        }
        mend(&mut self.nothing, other.nothing);
        mend(&mut self.damage, other.damage);
        mend(&mut self.value, other.value);
        self
    }

    /// For rolls that all have these sums.
    pub(super) fn of_every_roll(sums: Sums, span: Span, budget: &Budget) -> Result<Self> {
        let (mut waits, mut outcomes) = (FxHashMap::default(), Numbered::default());
        outcomes.reserve(sums.outcomes().len());
        for (outcome, chance, expected) in sums.outcomes() {
            let (chance, expected) = (chance.clone().within_unit(), expected.clone());
            let solve = || Ok(Arc::new(Wait::of(&Passage::geometric(&chance, budget)?)));
            let wait = (span == Span::WithWaits).then(|| cached(&mut waits, chance.clone(), solve));
            let wait = wait.transpose()?;
            outcomes.insert(outcome, Found { next: chance.clone(), chance, expected, wait });
        }
        let Sums { nothing, damage, value, .. } = sums;
        Ok(Self { outcomes, nothing, damage, value, periods: Vec::new() })
    }
}
