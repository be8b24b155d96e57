//! The part of a player's memory that one table reads and writes, and the one transition on it.
//!
//! A roll calls [`enter`](Frame::enter) once, and then [`take`](Frame::take) for each row that it
//! picks. Its formulas read the values as they were before both.

use std::ops::Range;

use super::layout::{Layout, MAX_COUNT, Slot};

/// A table's slots. Their values, in order, are what its formulas and its transition work on.
pub(crate) struct Frame {
    /// The counters, and then the cards drawn from each row. No other file relies on that order.
    slots: Range<usize>,
    counters: usize,
    /// By row, the counter that taking it sets to 0. It is empty without counters.
    resets: Box<[Option<u32>]>,
    /// By row. It is empty unless the table is a bag.
    cards: Box<[u64]>,
}

impl Layout {
    /// Adds the slots of a table that counts the rolls since each of `counted`. `outcomes` and a
    /// bag's `cards` are by row.
    pub(in crate::table) fn add(
        &mut self,
        table: usize,
        counted: &[usize],
        outcomes: impl Iterator<Item = Option<usize>>,
        cards: Box<[u64]>,
    ) -> Frame {
        let start = self.len();
        self.0.extend(counted.iter().map(|&outcome| Slot::Since { table, outcome }));
        self.0.extend(cards.iter().enumerate().map(|(row, &cards)| Slot::Drawn {
            table,
            row,
            cards,
        }));
        let counters: rustc_hash::FxHashMap<_, u32> = counted.iter().zip(0..).collect();
        let resets = outcomes.take_while(|_| !counted.is_empty());
        let resets = resets.map(|outcome| counters.get(&outcome?).copied()).collect();
        Frame { slots: start..self.len(), counters: counted.len(), resets, cards }
    }
}

impl Frame {
    /// Where its values are in a player's memory.
    #[inline]
    pub(crate) fn slots(&self) -> Range<usize> {
        self.slots.clone()
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Where the value at `index` is in a player's memory.
    pub(crate) fn slot(&self, index: usize) -> usize {
        self.slots.start + index
    }

    /// Whether formulas read any of its values.
    #[inline]
    pub(crate) fn has_counters(&self) -> bool {
        self.counters > 0
    }

    /// A bag's cards, by row.
    #[inline]
    pub(crate) fn cards(&self) -> &[u64] {
        &self.cards
    }

    /// The index of the counter that taking a row sets to 0.
    #[inline]
    pub(crate) fn reset_by(&self, row: usize) -> Option<usize> {
        self.resets.get(row)?.map(|counter| counter as usize)
    }

    /// The index of the value that a row's chance depends on without a formula: its cards drawn.
    /// Of the other rows' cards only the total matters to it.
    #[inline]
    pub(crate) fn read_by(&self, row: usize) -> Option<usize> {
        (row < self.cards.len()).then_some(self.counters + row)
    }

    /// The slots that end up otherwise if a row is taken than if it is not.
    pub(crate) fn written_by(&self, row: usize) -> impl Iterator<Item = usize> {
        self.reset_by(row).into_iter().chain(self.read_by(row)).map(|index| self.slot(index))
    }

    #[inline]
    fn is_used_up(&self, values: &[u64]) -> bool {
        self.cards.iter().zip(&values[self.counters..]).all(|(cards, drawn)| drawn >= cards)
    }

    /// The cards that the coming roll of a bag finds in each row.
    #[inline]
    pub(crate) fn cards_left(&self, values: &[u64]) -> impl Iterator<Item = u64> + Clone {
        let is_refilled = self.is_used_up(values);
        let rows = self.cards.iter().zip(&values[self.counters..]);
        rows.map(move |(cards, &drawn)| cards - if is_refilled { 0 } else { drawn })
    }

    /// Counts a roll, and refills a bag that it finds empty.
    #[inline]
    pub(crate) fn enter(&self, values: &mut [u64]) {
        if !self.cards.is_empty() && self.is_used_up(values) {
            values[self.counters..].fill(0);
        }
        values[..self.counters].iter_mut().for_each(|count| *count = (*count + 1).min(MAX_COUNT));
    }

    /// Records that the roll took a row. A log may claim a card that has run out, which stays so.
    #[inline]
    pub(crate) fn take(&self, row: usize, values: &mut [u64]) {
        if let Some(counter) = self.reset_by(row) {
            values[counter] = 0;
        }
        if let Some(drawn) = self.read_by(row) {
            values[drawn] = self.cards[row].min(values[drawn] + 1);
        }
    }

    /// Counts the cards drawn from rows that need not be told apart as drawn from the first of them.
    pub(crate) fn pool(&self, values: &mut [u64], is_pooled: impl Fn(usize) -> bool) {
        let drawn = &mut values[self.counters..];
        let pooled = (0..drawn.len()).filter(|&row| is_pooled(row));
        let mut total: u64 = pooled.clone().map(|row| drawn[row]).sum();
        for row in pooled {
            drawn[row] = self.cards[row].min(total);
            total -= drawn[row];
        }
    }
}
