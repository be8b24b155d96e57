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

impl LongRun {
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
