//! What each number of a player's memory holds.

use std::ops::Index;

/// The most that a counter or a bag holds, so that every JSON reader keeps a save exact.
pub(crate) const MAX_COUNT: u64 = 1 << 53;

/// A variable whose start reads stats, until a scenario gives it one.
const UNSTARTED: u64 = i64::MIN.cast_unsigned();

/// One number of a player's memory. Match it without a wildcard, so that the compiler finds each
/// place that a new kind concerns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slot {
    /// A variable of the state, as an `i64`, with its start unless that depends on the scenario.
    /// The variables come first, so the number of each is its slot.
    Variable { start: Option<i64> },
    /// The rolls of a table since it last gave an outcome.
    Since { table: usize, outcome: usize },
    /// How many of a row's `cards` have been drawn from a bag.
    Drawn { table: usize, row: usize, cards: u64 },
    /// 1 if a table without repeats has taken the family whose first row this is.
    Taken { table: usize, row: usize },
    /// A copy of a variable as a table was last entered, which its pick reads. It is written
    /// before each reading, so nothing need keep it.
    Entered { table: usize, variable: usize },
}

impl Slot {
    /// The table whose frame has it. All tables share the variables.
    pub(crate) fn table(self) -> Option<usize> {
        match self {
            Self::Variable { .. } => None,
            Self::Since { table, .. }
            | Self::Drawn { table, .. }
            | Self::Taken { table, .. }
            | Self::Entered { table, .. } => Some(table),
        }
    }

    /// The most that it can hold.
    pub(crate) fn most(self) -> u64 {
        match self {
            Self::Variable { .. } | Self::Since { .. } | Self::Entered { .. } => MAX_COUNT,
            Self::Taken { .. } => 1,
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

    pub(in crate::table) fn add_variable(&mut self, start: Option<i64>) {
        self.0.push(Slot::Variable { start });
    }

    /// A new player's memory, before [`start_variables`].
    pub(crate) fn fresh(&self) -> Box<[u64]> {
        let fresh = |slot| match slot {
            Slot::Variable { start } => start.map_or(UNSTARTED, i64::cast_unsigned),
            Slot::Since { .. } | Slot::Drawn { .. } | Slot::Taken { .. } | Slot::Entered { .. } => {
                0
            }
        };
        self.slots().map(fresh).collect()
    }
}

/// The value in a variable's slot, unless it has none yet.
#[inline]
pub(crate) fn started(value: u64) -> Option<i64> {
    (value != UNSTARTED).then_some(value.cast_signed())
}

/// Gives a scenario's starts to the variables that have no value yet.
#[inline]
pub(crate) fn start_variables(starts: &[i64], memory: &mut [u64]) {
    for (value, start) in memory.iter_mut().zip(starts).filter(|(value, _)| **value == UNSTARTED) {
        *value = start.cast_unsigned();
    }
}

impl Index<usize> for Layout {
    type Output = Slot;

    fn index(&self, slot: usize) -> &Slot {
        &self.0[slot]
    }
}
