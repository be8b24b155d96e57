//! What one roll gave.

use std::fmt;

use super::rules::Checked;
use crate::number::Ratio;

/// What one roll gave: every outcome that it passed through, in order.
#[derive(Clone)]
pub struct Rolled<'a> {
    pub(super) rules: &'a Checked,
    pub(super) takes: Vec<Take>,
}

/// A row that was taken with a count above 0.
#[derive(Clone)]
pub(super) struct Take {
    pub(super) outcome: Option<usize>,
    pub(super) count: u64,
    pub(super) damage: Ratio,
    pub(super) value: Ratio,
}

/// A row that a roll took, and that has an outcome and a count above 0.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    rules: &'a Checked,
    outcome: usize,
    take: &'a Take,
}

impl Rolled<'_> {
    /// The outcomes, in the order in which their rows were taken.
    pub fn hits(&self) -> impl Iterator<Item = Hit<'_>> {
        self.takes
            .iter()
            .filter_map(|take| Some(Hit { rules: self.rules, outcome: take.outcome?, take }))
    }

    /// Whether it gave no outcome.
    pub fn is_nothing(&self) -> bool {
        self.hits().next().is_none()
    }

    /// How many of an outcome it gave.
    pub fn got(&self, outcome: &str) -> u64 {
        self.hits()
            .filter(|hit| hit.outcome() == outcome)
            .fold(0, |got, hit| got.saturating_add(hit.count()))
    }

    /// The damage of all rows taken, those without an outcome too.
    pub fn damage(&self) -> Ratio {
        self.takes.iter().map(|take| &take.damage).sum()
    }

    /// The value of all rows taken, those without an outcome too.
    pub fn value(&self) -> Ratio {
        self.takes.iter().map(|take| &take.value).sum()
    }
}

impl<'a> Hit<'a> {
    /// The outcome's name.
    pub fn outcome(&self) -> &'a str {
        &self.rules.outcome_names[self.outcome]
    }

    /// The outcome's place in [`Rules::outcomes`](crate::Rules::outcomes). A patch may change it.
    pub fn index(&self) -> usize {
        self.outcome
    }

    /// The row's count.
    pub fn count(&self) -> u64 {
        self.take.count
    }

    /// The row's own damage, over all its repeats.
    pub fn damage(&self) -> &'a Ratio {
        &self.take.damage
    }

    /// The row's own value, over all its repeats.
    pub fn value(&self) -> &'a Ratio {
        &self.take.value
    }
}

impl fmt::Debug for Rolled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.hits()).finish()
    }
}

impl fmt::Debug for Hit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut hit = f.debug_struct("Hit");
        hit.field("outcome", &self.outcome())
            .field("count", &self.count())
            .field("damage", self.damage())
            .finish()
    }
}
