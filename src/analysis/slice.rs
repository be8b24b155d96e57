//! The part of a player's memory that a question depends on, with all memories merged that it
//! cannot tell apart.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::horizon::{LONGEST_RUN, NO_HORIZON, WIDEST_RUN, counter_horizon};
use super::needs::{Depth, Links, Needs};
use crate::error::{Error, Result};
use crate::table::{Frame, Slot, Table};

/// The values of a slice's slots.
pub(crate) type State = Box<[u64]>;

pub(crate) struct Slice {
    pub(super) table: Table,
    pub(super) tables: FxHashMap<usize, Kept>,
    /// By position in a state: its slot and, for a counter, the count from which all are alike.
    slots: Vec<(usize, Option<u64>)>,
    pub(crate) start: State,
    /// The whole memory at the start, which stands in for the slots that are not in the state.
    background: Arc<[u64]>,
}

/// A table that matters.
pub(super) struct Kept {
    /// By row, how much of it matters.
    pub(super) rows: Vec<Option<Depth>>,
    /// The values of its frame that are in a state: the index of each, and its position.
    own: Vec<(usize, usize)>,
    /// The positions that it, or any table that it rolls, reads or writes.
    pub(super) below: Vec<usize>,
}

impl Slice {
    pub(crate) fn new(table: &Table, links: &Links<'_>, needs: &Needs) -> Self {
        let (rules, values) = (table.checked(), &table.scenario.0.values);
        let mut rows = FxHashMap::<usize, Vec<Option<Depth>>>::default();
        for (&(number, row), &depth) in &needs.rows {
            rows.entry(number).or_insert_with(|| vec![None; rules.tables[number].rows.len()])
                [row] = Some(depth);
        }
        let (mut tables, mut slots) = (FxHashMap::<usize, Kept>::default(), Vec::new());
        for (number, rows) in links.reached.iter().filter_map(|number| rows.remove_entry(number)) {
            let mut own = Vec::new();
            for (index, slot) in rules.tables[number].frame.slots().enumerate() {
                let horizon = match rules.layout[slot] {
                    Slot::Since { .. } if !needs.slots.contains(&slot) => continue,
                    Slot::Since { .. } => {
                        Some(counter_horizon(rules, values, number, &rows, index))
                    }
                    // Each card's chance depends on how many are left in all.
                    Slot::Drawn { .. } => None,
                };
                own.push((index, slots.len()));
                slots.push((slot, horizon));
            }
            let mut rolled: Vec<_> =
                rules.tables[number].rows.iter().flat_map(|row| row.then).collect();
            rolled.sort_unstable();
            rolled.dedup();
            let deeper =
                rolled.iter().filter_map(|then| tables.get(then)).flat_map(|then| &then.below);
            let mut below: Vec<_> = deeper.chain(own.iter().map(|own| &own.1)).copied().collect();
            below.sort_unstable();
            below.dedup();
            tables.insert(number, Kept { rows, own, below });
        }
        let (start, background) = (State::default(), table.start());
        let slice = Self { table: table.clone(), tables, slots, start, background };
        Self { start: slice.state_of(&slice.background), ..slice }
    }

    /// The slice in which every row and slot matters.
    pub(crate) fn whole(table: &Table) -> Self {
        let links = Links::new(table);
        Self::new(table, &links, &links.needs(links.rows().map(|(at, _)| (at, Depth::Priced))))
    }

    /// Each slot that holds a counter that matters, with its horizon.
    pub(crate) fn horizons(&mut self) -> impl Iterator<Item = (usize, &mut u64)> {
        self.slots.iter_mut().filter_map(|(slot, horizon)| Some((*slot, horizon.as_mut()?)))
    }

    /// The state that stands for a player's whole memory.
    pub(crate) fn state_of(&self, memory: &[u64]) -> State {
        let state = self.slots.iter().map(|&(slot, _)| memory[slot]).collect();
        self.tables.keys().fold(state, |state, &number| self.after(number, state, |_, _| {}))
    }

    /// Writes a state over its part of a player's whole memory.
    pub(crate) fn write(&self, state: &[u64], memory: &mut [u64]) {
        self.slots.iter().zip(state).for_each(|(&(slot, _), &value)| memory[slot] = value);
    }

    /// The values of a table's frame in a state.
    pub(super) fn values(&self, number: usize, state: &[u64]) -> Vec<u64> {
        let frame = &self.table.checked().tables[number].frame;
        let mut values = self.background[frame.slots()].to_vec();
        self.tables[&number].own.iter().for_each(|&(index, at)| values[index] = state[at]);
        values
    }

    /// The state that stands for all like the one after a change to a table's frame: counters stop
    /// at their horizons, and the cards that do not matter are pooled.
    pub(super) fn after(
        &self,
        number: usize,
        mut state: State,
        change: impl FnOnce(&Frame, &mut [u64]),
    ) -> State {
        let (frame, kept) = (&self.table.checked().tables[number].frame, &self.tables[&number]);
        if kept.own.is_empty() {
            return state;
        }
        let mut values = self.values(number, &state);
        change(frame, &mut values);
        frame.pool(&mut values, |row| kept.rows[row].is_none());
        for &(index, at) in &kept.own {
            state[at] = values[index].min(self.slots[at].1.unwrap_or(NO_HORIZON));
        }
        state
    }

    /// Refuses a state in which a counter without a horizon has run far, after so many states.
    pub(super) fn check_finite(&self, state: &[u64], states: usize) -> Result<()> {
        let rules = self.table.checked();
        for (at, &(slot, horizon)) in self.slots.iter().enumerate() {
            let run = state[at].saturating_sub(self.start[at]);
            if horizon == Some(NO_HORIZON)
                && (run > LONGEST_RUN || run * states as u64 > WIDEST_RUN)
            {
                let (called, name) = (rules.slot_called(slot), rules.slot_name(slot));
                return Err(Error::limit(format!(
                    "{called} grows without end and keeps changing the odds"
                ))
                .cure(format!("cap it, as in min({name}, 1000); the table can be rolled as it is"))
                .at(&rules.tables[rules.layout[slot].table()].place));
            }
        }
        Ok(())
    }

    /// The counter or the bag that stands highest in a state.
    pub(super) fn highest(&self, state: &[u64]) -> Option<String> {
        let mut totals = BTreeMap::<String, u64>::new();
        for (&(slot, _), value) in self.slots.iter().zip(state) {
            *totals.entry(self.table.checked().slot_called(slot)).or_default() += value;
        }
        totals.into_iter().max_by_key(|&(_, total)| total).map(|(called, _)| called)
    }
}
