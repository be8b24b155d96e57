//! What one roll gave.

use std::fmt;

use super::scratch::Scratch;
use super::take::{NO_LABEL, NO_OUTCOME, Take};
use crate::number::Ratio;
use crate::table::rules::{Checked, Rules};

/// What one roll gave: every outcome that it passed through, in order.
#[derive(Clone)]
pub struct Rolled<'a> {
    pub(super) rules: &'a Rules,
    /// The first outcome, or [`NO_OUTCOME`].
    pub(super) index: u32,
    pub(super) takes: Takes<'a>,
}

/// The takes of a roll. Most rolls have one, which stays where the compiled table keeps it.
pub(super) struct Takes<'a> {
    sole: &'a Take,
    /// If it holds buffers, all takes are there instead.
    several: Scratch,
}

impl<'a> Takes<'a> {
    #[inline]
    pub(super) fn one(sole: &'a Take) -> Self {
        Self { sole, several: Scratch::NONE }
    }

    /// Adds a take that outlives the roll.
    #[inline]
    pub(super) fn lend(&mut self, take: &'a Take) {
        if self.several.get().is_none() && self.sole.is_blank() {
            self.sole = take;
        } else if !take.is_blank() {
            self.owned().push(take.clone());
        }
    }

    /// The takes so far, to add to or to change.
    #[inline]
    pub(super) fn owned(&mut self) -> &mut Vec<Take> {
        if self.several.get().is_none() {
            self.several = Scratch::new();
            if !self.sole.is_blank() {
                self.several.takes.push(self.sole.clone());
            }
        }
        &mut self.several.takes
    }

    /// The first outcome, or [`NO_OUTCOME`].
    #[inline]
    pub(super) fn index(&self) -> u32 {
        let Some(several) = self.several.get() else { return self.sole.index };
        several
            .takes
            .iter()
            .map(|take| take.index)
            .find(|&it| it != NO_OUTCOME)
            .unwrap_or(NO_OUTCOME)
    }

    #[inline]
    fn iter(&self) -> std::slice::Iter<'_, Take> {
        self.several.get().map_or(std::slice::from_ref(self.sole), |several| &several.takes).iter()
    }
}

impl Default for Takes<'_> {
    #[inline]
    fn default() -> Self {
        static NOTHING: Take = Take::NOTHING;
        Self::one(&NOTHING)
    }
}

impl Clone for Takes<'_> {
    fn clone(&self) -> Self {
        let mut clone = Self::one(self.sole);
        if let Some(several) = self.several.get() {
            clone.owned().clone_from(&several.takes);
        }
        clone
    }
}

/// A row that a roll took, and that has an outcome and a count above 0.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    rules: &'a Checked,
    outcome: usize,
    take: &'a Take,
}

impl<'a> Rolled<'a> {
    /// The outcomes, in the order in which their rows were taken.
    #[inline]
    pub fn hits(&self) -> impl Iterator<Item = Hit<'_>> {
        self.takes
            .iter()
            .filter_map(|take| Some(Hit { rules: &self.rules.0, outcome: take.outcome()?, take }))
    }

    /// The first outcome, which for most tables is the only one.
    #[inline]
    pub fn outcome(&self) -> Option<&'a str> {
        self.index().map(|index| &*self.rules.0.outcome_names[index])
    }

    /// The first outcome's place in [`Rules::outcomes`](crate::Rules::outcomes). A patch may
    /// change it.
    #[inline]
    pub fn index(&self) -> Option<usize> {
        (self.index != NO_OUTCOME).then_some(self.index as usize)
    }

    /// Whether it gave no outcome.
    #[inline]
    pub fn is_nothing(&self) -> bool {
        self.index().is_none()
    }

    /// How many of an outcome it gave.
    pub fn got(&self, outcome: &str) -> u64 {
        self.hits()
            .filter(|hit| hit.outcome() == outcome)
            .fold(0, |got, hit| got.saturating_add(hit.count()))
    }

    /// The damage of all rows taken, those without an outcome too.
    #[inline]
    pub fn damage(&self) -> Ratio {
        self.total(|take| &take.damage)
    }

    /// The value of all rows taken, those without an outcome too.
    #[inline]
    pub fn value(&self) -> Ratio {
        self.total(|take| &take.value)
    }

    #[inline]
    fn total(&self, amount: impl Fn(&Take) -> &Ratio) -> Ratio {
        match self.takes.iter().as_slice() {
            [sole] => amount(sole).clone(),
            takes => takes.iter().map(amount).sum(),
        }
    }
}

impl<'a> Hit<'a> {
    /// The outcome's name.
    #[inline]
    pub fn outcome(&self) -> &'a str {
        &self.rules.outcome_names[self.outcome]
    }

    /// The outcome's place in [`Rules::outcomes`](crate::Rules::outcomes). A patch may change it.
    #[inline]
    pub fn index(&self) -> usize {
        self.outcome
    }

    /// The row's `label`. A row without one has that on which its outcome's other rows agree.
    pub fn label(&self) -> Option<&'a str> {
        (self.take.label != NO_LABEL).then(|| &*self.rules.labels[self.take.label as usize])
    }

    /// The row's count.
    #[inline]
    pub fn count(&self) -> u64 {
        self.take.count
    }

    /// The row's own damage, over all its repeats.
    #[inline]
    pub fn damage(&self) -> &'a Ratio {
        &self.take.damage
    }

    /// The row's own value, over all its repeats.
    #[inline]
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
