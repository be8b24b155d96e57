//! The part of a player's memory that one table reads and writes, and the one transition on it.
//!
//! A roll [opens](crate::table::TableRules::open) the frame, calls [`enter`](Frame::enter) once, and
//! then [`take`](Frame::take) for each row that it picks. Its formulas read the values as they were
//! between the first two.

use std::ops::Range;

use super::layout::{Layout, MAX_COUNT, Slot};

/// A table's slots. Their values, in order, are what its formulas and its transition work on.
#[derive(Clone)]
pub(crate) struct Frame {
    /// The counters; then the cards drawn from each row, or the families that were taken; and then
    /// the copies of variables, from the last to the first.
    slots: Range<usize>,
    counters: usize,
    /// By row and then for nothing, the counter that it sets to 0. It is empty without counters.
    resets: Box<[Option<u32>]>,
    /// By row. It is empty unless the table is a bag.
    cards: Box<[u64]>,
    all_cards: u64,
    /// By row, its family. It is empty if rows may repeat.
    families: Box<[u32]>,
    /// The variables that its pick reads.
    entered: Box<[usize]>,
}

/// What a table needs remembered.
#[derive(Default)]
pub(in crate::table) struct Needed {
    /// The outcomes since which it counts rolls.
    pub counted: Vec<usize>,
    /// By row, for a bag.
    pub cards: Box<[u64]>,
    /// By row, for a table without repeats, numbered as they first appear.
    pub families: Box<[u32]>,
    /// The variables that its pick reads.
    pub entered: Box<[usize]>,
}

impl Layout {
    /// Adds the slots of a table whose rows have these outcomes.
    pub(in crate::table) fn add(
        &mut self,
        table: usize,
        outcomes: impl Iterator<Item = Option<usize>>,
        Needed { counted, cards, families, entered }: Needed,
    ) -> Frame {
        let (start, slots) = (self.len(), &mut self.0);
        slots.extend(counted.iter().map(|&outcome| Slot::Since { table, outcome }));
        slots.extend((0..).zip(&cards).map(|(row, &cards)| Slot::Drawn { table, row, cards }));
        for (row, &family) in families.iter().enumerate() {
            if slots.len() == start + counted.len() + family as usize {
                slots.push(Slot::Taken { table, row });
            }
        }
        slots.extend(entered.iter().rev().map(|&variable| Slot::Entered { table, variable }));
        let counters: rustc_hash::FxHashMap<_, u32> = counted.iter().zip(0..).collect();
        let resets = outcomes.chain([None]).take_while(|_| !counted.is_empty());
        let resets = resets.map(|outcome| counters.get(&outcome?).copied()).collect();
        let all_cards = cards.iter().fold(0, |all, &cards| cards.saturating_add(all));
        let (slots, counters) = (start..self.len(), counted.len());
        Frame { slots, counters, resets, cards, all_cards, families, entered }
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

    /// The variables that its pick reads, by [`Operand::Entered`](crate::table::Operand::Entered).
    #[inline]
    pub(crate) fn entered(&self) -> &[usize] {
        &self.entered
    }

    /// The copy of one of those among its values.
    #[inline]
    pub(crate) fn copy_of(entered: usize, values: &[u64]) -> i64 {
        values[values.len() - 1 - entered].cast_signed()
    }

    /// Takes copies of the variables that its pick reads.
    #[inline]
    pub(in crate::table) fn copy(&self, variables: &[u64], values: &mut [u64]) {
        for (copy, &variable) in values.iter_mut().rev().zip(&self.entered) {
            *copy = variables[variable];
        }
    }

    /// The slots that a refill sets to 0: the cards that were drawn, or the families that were taken.
    #[inline]
    pub(crate) fn refilled(&self) -> Range<usize> {
        self.slots.start + self.counters..self.slots.end - self.entered.len()
    }

    #[inline]
    pub(in crate::table) fn refill(&self, values: &mut [u64]) {
        values[self.counters..][..self.refilled().len()].fill(0);
    }

    /// The index of the value that says whether a row was taken, in a table without repeats.
    #[inline]
    pub(crate) fn family(&self, row: usize) -> Option<usize> {
        self.families.get(row).map(|&family| self.counters + family as usize)
    }

    #[inline]
    pub(crate) fn has_taken(&self, row: usize, values: &[u64]) -> bool {
        self.family(row).is_some_and(|family| values[family] != 0)
    }

    #[inline]
    pub(crate) fn has_counters(&self) -> bool {
        self.counters > 0
    }

    /// Whether it has counters and nothing else.
    pub(crate) fn is_all_counters(&self) -> bool {
        self.has_counters() && self.counters == self.slots.len()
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

    /// The counter and the card that end up otherwise if a row is taken than if it is not.
    pub(crate) fn written_by(&self, row: usize) -> impl Iterator<Item = usize> {
        self.reset_by(row).into_iter().chain(self.read_by(row)).map(|index| self.slot(index))
    }

    /// How many cards a bag has left, unless it is empty and so is refilled.
    #[inline]
    fn undrawn(&self, values: &[u64]) -> Option<u64> {
        let drawn: u64 = values[self.counters..].iter().sum();
        (drawn < self.all_cards).then(|| self.all_cards - drawn)
    }

    /// The cards that the coming roll of a bag finds in all, and in each row.
    #[inline]
    pub(crate) fn cards_left(&self, values: &[u64]) -> (u64, impl Iterator<Item = u64>) {
        let undrawn = self.undrawn(values);
        let rows = self.cards.iter().zip(&values[self.counters..]);
        let left = rows.map(move |(cards, &drawn)| cards - undrawn.map_or(0, |_| drawn));
        (undrawn.unwrap_or(self.all_cards), left)
    }

    /// Counts a roll, and refills a bag that it finds empty.
    #[inline]
    pub(crate) fn enter(&self, values: &mut [u64]) {
        if !self.cards.is_empty() && self.undrawn(values).is_none() {
            self.refill(values);
        }
        values[..self.counters].iter_mut().for_each(|count| *count = one_more(*count));
    }

    /// Records that the roll took a row, or nothing for a row past the last. A log may claim a
    /// card that has run out, which stays so.
    #[inline]
    pub(crate) fn take(&self, row: usize, values: &mut [u64]) {
        if let Some(counter) = self.reset_by(row) {
            values[counter] = 0;
        }
        if let Some(drawn) = self.read_by(row) {
            values[drawn] = self.cards[row].min(values[drawn] + 1);
        }
        if let Some(family) = self.family(row) {
            values[family] = 1;
        }
    }

    /// The whole roll of a table that picks once.
    #[inline]
    pub(crate) fn record(&self, row: usize, values: &mut [u64]) {
        if !values.is_empty() {
            self.enter(values);
            self.take(row, values);
        }
    }

    /// The same for a frame that [is all counters](Self::is_all_counters), in one pass that does
    /// not branch on the row.
    #[inline(always)]
    pub(crate) fn record_in_counters(&self, row: usize, counters: &mut [u64]) {
        let reset = self.reset_by(row).unwrap_or(usize::MAX);
        for (counter, count) in counters.iter_mut().enumerate() {
            *count = if counter == reset { 0 } else { one_more(*count) };
        }
    }

    /// Counts the cards drawn from rows that need not be told apart as drawn from the first of them.
    pub(crate) fn pool(&self, values: &mut [u64], is_pooled: impl Fn(usize) -> bool) {
        let drawn = &mut values[self.counters..][..self.cards.len()];
        let pooled = (0..drawn.len()).filter(|&row| is_pooled(row));
        let mut total: u64 = pooled.clone().map(|row| drawn[row]).sum();
        for row in pooled {
            drawn[row] = self.cards[row].min(total);
            total -= drawn[row];
        }
    }
}

#[inline(always)]
fn one_more(count: u64) -> u64 {
    count + u64::from(count < MAX_COUNT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_pass_over_counters_is_the_transition() {
        let outcomes = [Some(7), None, Some(3), Some(5), Some(7)];
        let needed = Needed { counted: vec![3, 7], ..Needed::default() };
        let frame = Layout::default().add(0, outcomes.into_iter(), needed);
        for row in 0..=outcomes.len() {
            for before in [[0, 9], [MAX_COUNT - 1, MAX_COUNT]] {
                let (mut plain, mut fast) = (before, before);
                frame.record(row, &mut plain);
                frame.record_in_counters(row, &mut fast);
                assert_eq!(fast, plain, "row {row}");
            }
        }
    }
}
