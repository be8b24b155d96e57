//! Counting a solver's work, to show progress and to give up on one kind of number in time.

use crate::budget::Budget;
use crate::error::Error;

/// Why a solve in one kind of number ended early.
pub(crate) enum Stop {
    /// These numbers are too coarse, or have grown too long.
    GaveUp,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) fn unless_given_up<T>(result: Result<T, Stop>) -> Result<Option<T>, Error> {
    match result {
        Ok(found) => Ok(Some(found)),
        Err(Stop::GaveUp) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}

/// Work in the units of [`cost`](crate::number::Rounding::cost). Limits are on work, and never
/// on time, so that an answer is the same on every machine.
pub(crate) struct Effort<'a> {
    budget: &'a Budget,
    stage: &'static str,
    pub(crate) solved: u64,
    states: u64,
    spent: u64,
    limit: u64,
    next_report: u64,
}

impl<'a> Effort<'a> {
    pub(crate) fn new(budget: &'a Budget, stage: &'static str, states: usize, limit: u64) -> Self {
        Self { budget, stage, solved: 0, states: states as u64, spent: 0, limit, next_report: 0 }
    }

    #[inline]
    pub(crate) fn spend(&mut self, work: u64) -> Result<(), Stop> {
        self.spent += work;
        if self.spent < self.next_report { Ok(()) } else { self.report() }
    }

    fn report(&mut self) -> Result<(), Stop> {
        self.next_report = self.spent + (1 << 18);
        self.budget.report(self.stage, self.solved, Some(self.states))?;
        self.expect(0)
    }

    /// Gives up now if so much more work would pass the limit.
    pub(crate) fn expect(&self, work: u64) -> Result<(), Stop> {
        if self.spent.saturating_add(work) > self.limit { Err(Stop::GaveUp) } else { Ok(()) }
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent
    }

    pub(crate) fn unsolved(&self) -> u64 {
        self.states - self.solved
    }
}
