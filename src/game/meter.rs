//! What a search of positions has used of its budget, and why one stops.

use crate::budget::Budget;
use crate::error::{Error, Result};

/// Why a search ended without a value.
pub(super) enum Stop {
    /// This position does not fit the keys.
    Unfit(Vec<i64>),
    /// Play can come back to this position.
    Loop(Vec<i64>),
    /// The position has no value of the kind that is sought.
    NoValue(Error),
    Fault(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

impl Stop {
    pub fn error(self) -> Error {
        match self {
            Stop::NoValue(error) | Stop::Fault(error) => error,
            Stop::Unfit(_) | Stop::Loop(_) => unreachable!("a search deals with these itself"),
        }
    }
}

/// Work is counted in steps of about one instruction of a game's code.
pub(super) struct Meter {
    budget: Budget,
    spent: u64,
    most: u64,
    /// When next to look at the limit and to report.
    due: u64,
    positions: u64,
    bytes: u64,
}

impl Meter {
    pub fn new(budget: &Budget) -> Self {
        // Positions are numbered in 32 bits, with room for a mark.
        let positions = budget.max_cells.unwrap_or(budget.max_states).min(1 << 30);
        let budget = budget.clone().max_states(positions.max(budget.max_states));
        Self { spent: 0, most: budget.affords(1), due: 0, positions, bytes: budget.bytes(), budget }
    }

    /// A meter for work that is not worth more than so many steps.
    pub fn rationed(&self, steps: u64) -> Self {
        Self { most: self.most.min(steps), ..Self::new(&self.budget) }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The steps that are left.
    #[inline(always)]
    pub fn left(&self) -> u64 {
        self.most.saturating_sub(self.spent)
    }

    #[inline(always)]
    pub fn spend(&mut self, steps: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(steps);
        if self.spent < self.due { Ok(()) } else { self.checkpoint() }
    }

    /// The limit on work, once that has been passed.
    pub fn overspent(&self) -> Option<Limit> {
        let limit = Limit { most: self.most, unit: "steps of work", name: "max_work" };
        (self.spent > self.most).then_some(limit)
    }

    #[cold]
    fn checkpoint(&mut self) -> Result<()> {
        if let Some(limit) = self.overspent() {
            return Err(limit.error("use smaller numbers"));
        }
        self.due = self.spent.saturating_add(1 << 20).min(self.most.saturating_add(1));
        self.budget.report("searching positions", self.spent, None)
    }

    /// Refuses to hold so many positions, in so many bytes.
    #[inline(always)]
    pub fn hold(&self, positions: usize, bytes: usize) -> Result<(), Limit> {
        let name = if self.budget.max_cells.is_some() { "max_cells" } else { "max_states" };
        if positions as u64 > self.positions {
            return Err(Limit { most: self.positions, unit: "positions", name });
        }
        if bytes as u64 > self.bytes {
            return Err(Limit { most: self.bytes, unit: "bytes", name: "max_bytes" });
        }
        Ok(())
    }
}

/// A limit that was passed.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    most: u64,
    unit: &'static str,
    name: &'static str,
}

impl Limit {
    pub fn error(self, advice: &str) -> Error {
        Error::limit(format!("the search passes the limit of {} {}", self.most, self.unit))
            .cure_or_raise(advice, self.name)
    }
}
