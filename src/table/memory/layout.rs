//! What each number of a player's memory holds.

use std::ops::Index;

/// The most that a counter or a bag holds, so that every JSON reader keeps a save exact.
pub(crate) const MAX_COUNT: u64 = 1 << 53;

/// One number of a player's memory. Match it without a wildcard, so that the compiler finds each
/// place that a new kind concerns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slot {
    /// The rolls of a table since it last gave an outcome.
    Since { table: usize, outcome: usize },
    /// How many of a row's `cards` have been drawn from a bag.
    Drawn { table: usize, row: usize, cards: u64 },
}

impl Slot {
    /// The one table whose rolls read and write it.
    pub(crate) fn table(self) -> usize {
        match self {
            Self::Since { table, .. } | Self::Drawn { table, .. } => table,
        }
    }

    /// The most that it can hold.
    pub(crate) fn most(self) -> u64 {
        match self {
            Self::Since { .. } => MAX_COUNT,
            Self::Drawn { cards, .. } => cards,
        }
    }
}

/// The slots of all tables, by their index in a player's memory.
#[derive(Default)]
pub(crate) struct Layout(pub(super) Vec<Slot>);

impl Layout {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.0.iter().copied()
    }

    /// A new player's memory.
    pub(crate) fn fresh(&self) -> Box<[u64]> {
        vec![0; self.len()].into()
    }
}

impl Index<usize> for Layout {
    type Output = Slot;

    fn index(&self, slot: usize) -> &Slot {
        &self.0[slot]
    }
}
