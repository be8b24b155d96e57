//! How a roll changes a table's own memory: its counters, and the cards drawn from its bag.
//!
//! A roll calls [`enter`](TableRules::enter) once, and then [`take`](TableRules::take) for each
//! row that it picks. Its formulas read the memory as it was before both.

use std::ops::Range;

use super::draft::Mode;
use super::rules::{Row, TableRules};

/// The most that a counter or a bag holds, so that every JSON reader keeps a save exact.
pub(crate) const MAX_COUNT: u64 = 1 << 53;

impl Row {
    /// The cards of a bag's row.
    pub(crate) fn cards(&self) -> u64 {
        let cards = self.share.as_ref().and_then(|share| share.plain()?.to_i64());
        cards.map_or(0, i64::unsigned_abs)
    }
}

impl TableRules {
    /// The slots of its own memory that hold the cards drawn, by row. Only a bag has any.
    #[inline]
    pub(crate) fn bag(&self) -> Range<usize> {
        self.counters.len()..self.slots.len()
    }

    fn is_used_up(&self, memory: &[u64]) -> bool {
        self.mode == Mode::Bag
            && self.rows.iter().zip(&memory[self.bag()]).all(|(row, &drawn)| drawn >= row.cards())
    }

    /// The cards that the coming roll of a bag finds in each row.
    pub(crate) fn cards_left<'a>(
        &'a self,
        memory: &'a [u64],
    ) -> impl Iterator<Item = u64> + Clone + 'a {
        let refilled = self.is_used_up(memory);
        self.rows
            .iter()
            .zip(&memory[self.bag()])
            .map(move |(row, &drawn)| row.cards() - if refilled { 0 } else { drawn })
    }

    /// Counts a roll, and refills a bag that it finds empty.
    #[inline]
    pub(crate) fn enter(&self, memory: &mut [u64]) {
        if self.is_used_up(memory) {
            memory[self.bag()].fill(0);
        }
        memory[..self.counters.len()]
            .iter_mut()
            .for_each(|counter| *counter = (*counter + 1).min(MAX_COUNT));
    }

    /// Records that the roll took a row.
    #[inline]
    pub(crate) fn take(&self, row: usize, memory: &mut [u64]) {
        if let Some(counter) = self.rows[row].resets {
            memory[counter] = 0;
        }
        if let Some(drawn) = memory[self.bag()].get_mut(row) {
            *drawn += 1;
        }
    }
}
