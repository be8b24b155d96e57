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

/// The units of a solver's work, which are operations on floats, in one of the budget's steps.
const UNITS_IN_A_STEP: u64 = 5;
const COARSER: &str = "use coarser numbers";

/// Work in the units of [`cost`](crate::number::Rounding::cost). Limits are on work, and never
/// on time, so that an answer is the same on every machine.
pub(crate) struct Effort<'a> {
    budget: &'a Budget,
    stage: &'static str,
    pub(crate) solved: u64,
    states: u64,
    spent: u64,
    /// Past this the solver gives up, and past `allowed` it fails.
    limit: u64,
    allowed: u64,
    next_report: u64,
    held: usize,
}

impl<'a> Effort<'a> {
    pub(crate) fn new(budget: &'a Budget, stage: &'static str, states: usize, limit: u64) -> Self {
        let (states, allowed) = (states as u64, u64::MAX);
        Self { budget, stage, solved: 0, states, spent: 0, limit, allowed, next_report: 0, held: 0 }
    }

    /// Makes it count against the budget's limit on work.
    pub(crate) fn limited(self) -> Self {
        Self { allowed: self.budget.affords(1).saturating_mul(UNITS_IN_A_STEP), ..self }
    }

    #[inline]
    pub(crate) fn spend(&mut self, work: u64) -> Result<(), Stop> {
        self.spent += work;
        if self.spent < self.next_report { Ok(()) } else { self.report() }
    }

    fn report(&mut self) -> Result<(), Stop> {
        self.next_report = (self.spent + (1 << 18)).min(self.allowed.saturating_add(1));
        self.budget.report(self.stage, self.solved.min(self.states), Some(self.states))?;
        self.expect(0)?;
        if self.spent > self.allowed {
            let steps = self.budget.affords(1);
            let error = Error::limit(format!("solving passes the limit of {steps} steps of work"));
            return Err(error.cure_or_raise(COARSER, "max_work").into());
        }
        Ok(())
    }

    /// Notes the bytes that the solver holds from now on, if they fit.
    #[inline]
    pub(crate) fn hold(&mut self, bytes: usize) -> Result<(), Stop> {
        self.held = bytes;
        self.fit(0)
    }

    /// Fails unless so many bytes fit beside those that are held.
    #[inline]
    pub(crate) fn fit(&self, bytes: usize) -> Result<(), Stop> {
        let why = || ("the states and their equations".to_owned(), COARSER);
        Ok(self.budget.fit(self.held.saturating_add(bytes), why)?)
    }

    /// Gives up now if so much more work would pass the limit.
    pub(crate) fn expect(&self, work: u64) -> Result<(), Stop> {
        if self.spent.saturating_add(work) > self.limit { Err(Stop::GaveUp) } else { Ok(()) }
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent
    }

    pub(crate) fn unsolved(&self) -> u64 {
        self.states.saturating_sub(self.solved)
    }
}
