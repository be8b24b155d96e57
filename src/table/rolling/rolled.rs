//! What one roll gave.

use std::fmt;

use super::take::{NO_LABEL, NO_OUTCOME, Take};
use super::takes::{Iter, Listing, Takes};
use crate::number::Ratio;
use crate::table::rules::Checked;

/// What one roll gave: every outcome that it passed through, in order.
#[derive(Clone)]
pub struct Rolled<'a> {
    listing: &'a Listing,
    /// If it has one take only, that one's outcome. For a large table this is cheaper to come by.
    index: u32,
    takes: Takes<'a>,
}

/// A row that a roll took, and that has an outcome and a count above 0.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    rules: &'a Checked,
    outcome: usize,
    take: &'a Take,
}

impl<'a> Rolled<'a> {
    /// `index` is the outcome of a sole take.
    #[inline(always)]
    pub(super) fn with_index(listing: &'a Listing, index: u32, takes: Takes<'a>) -> Self {
        Self { listing, index, takes }
    }

    #[inline(always)]
    pub(super) fn new(listing: &'a Listing, takes: Takes<'a>) -> Self {
        Self { listing, index: takes.last().index, takes }
    }

    #[inline(always)]
    pub(super) fn into_takes(self) -> Takes<'a> {
        self.takes
    }

    /// The outcomes, in the order in which their rows were taken.
    #[inline]
    pub fn hits(&self) -> impl Iterator<Item = Hit<'_>> {
        Hits { rules: &self.listing.rules.0, takes: self.takes.iter(self.listing) }
    }

    /// The first outcome, which for most tables is the only one.
    #[inline]
    pub fn outcome(&self) -> Option<&'a str> {
        self.index().map(|index| &*self.listing.rules.0.outcome_names[index])
    }

    /// The first outcome's place in [`Rules::outcomes`](crate::Rules::outcomes). A patch may
    /// change it.
    #[inline(always)]
    pub fn index(&self) -> Option<usize> {
        let index = self.first();
        (index != NO_OUTCOME).then_some(index as usize)
    }

    /// The first outcome, or [`NO_OUTCOME`].
    #[inline(always)]
    pub(super) fn first(&self) -> u32 {
        if self.takes.sole().is_some() {
            return self.index;
        }
        for take in self.takes.iter(self.listing) {
            if take.index != NO_OUTCOME {
                return take.index;
            }
        }
        NO_OUTCOME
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
    #[inline(always)]
    pub fn damage(&self) -> Ratio {
        self.total(|take| &take.damage)
    }

    /// The value of all rows taken, those without an outcome too.
    #[inline(always)]
    pub fn value(&self) -> Ratio {
        self.total(|take| &take.value)
    }

    #[inline(always)]
    fn total(&self, amount: impl Fn(&Take) -> &Ratio) -> Ratio {
        match self.takes.sole() {
            Some(sole) => amount(sole).clone(),
            None => sum(self.takes.iter(self.listing).map(amount)),
        }
    }
}

#[inline(always)]
fn sum<'a>(mut amounts: impl Iterator<Item = &'a Ratio>) -> Ratio {
    // Most totals are small whole numbers, which need no fractions.
    let mut whole = 0_i64;
    while let Some(amount) = amounts.next() {
        match amount.small().filter(|it| it.1 == 1).and_then(|it| whole.checked_add(it.0)) {
            Some(sum) => whole = sum,
            None => return sum_exactly(whole, amount, amounts),
        }
    }
    whole.into()
}

#[inline(never)]
fn sum_exactly<'a>(whole: i64, next: &Ratio, rest: impl Iterator<Item = &'a Ratio>) -> Ratio {
    rest.fold(next + Ratio::from(whole), |sum, amount| sum + amount)
}

/// Unlike a `filter_map`, it is inlined whole into the caller's loop.
struct Hits<'a> {
    rules: &'a Checked,
    takes: Iter<'a>,
}

impl<'a> Iterator for Hits<'a> {
    type Item = Hit<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Hit<'a>> {
        loop {
            let take = self.takes.next()?;
            if let Some(outcome) = take.outcome() {
                return Some(Hit { rules: self.rules, outcome, take });
            }
        }
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, Hit<'a>) -> B>(self, start: B, mut add: F) -> B {
        let Self { rules, takes } = self;
        takes.fold(start, move |all, take| match take.outcome() {
            Some(outcome) => add(all, Hit { rules, outcome, take }),
            None => all,
        })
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
