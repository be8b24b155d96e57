//! Refuses early a search in which a counter, a variable or a total grows without end.

use super::horizon::Horizon;
use super::slice::Slice;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result, brief};
use crate::markov::too_many_states;
use crate::table::Slot;

/// For how many rolls something that nothing is seen to stop is followed.
pub(super) const LONGEST_RUN: u64 = 20_000;
/// The same, as the product of its rolls and the states so far, for wide searches.
pub(super) const WIDEST_RUN: u64 = 200_000_000;
/// For how many rolls a counter is followed towards a horizon that the states cannot reach.
const HOPELESS_RUN: u64 = 1 << 17;

/// How far something has gone from its start in one direction.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    distance: u64,
    /// The most by which the distance has grown at once.
    stride: u64,
}

impl Run {
    /// Notes a distance, and says whether that is too far after so many states.
    pub(super) fn passes_limit(&mut self, distance: u64, states: usize) -> bool {
        self.stride = self.stride.max(distance.saturating_sub(self.distance));
        self.distance = self.distance.max(distance);
        let rolls = distance / self.stride.max(1);
        rolls > LONGEST_RUN || rolls * states as u64 > WIDEST_RUN
    }
}

/// By position in a state, the runs up and down.
pub(super) struct Growth<'a> {
    slice: &'a Slice,
    runs: Vec<[Run; 2]>,
    /// Whether something else is likely to end the search, so that only a long run counts.
    is_patient: bool,
}

impl<'a> Growth<'a> {
    pub(super) fn new(slice: &'a Slice, is_patient: bool) -> Self {
        Self { slice, runs: vec![Default::default(); slice.start.len()], is_patient }
    }

    /// Refuses a state in which something has run too far, after so many states.
    pub(super) fn check(&mut self, state: &[u64], states: usize, budget: &Budget) -> Result<()> {
        let rules = self.slice.table.checked();
        for (at, followed) in self.slice.followed.iter().enumerate() {
            let (start, value) = (self.slice.start[at].cast_signed(), state[at].cast_signed());
            let (distance, side) = (value.abs_diff(start), usize::from(value < start));
            let (slot, up) = (followed.slot, followed.horizons[0]);
            let is_variable = matches!(rules.layout[slot], Slot::Variable { .. });
            let width = if is_variable && self.is_patient { 0 } else { states };
            if followed.is_open[side] && self.runs[at][side].passes_limit(distance, width) {
                return Err(self.endless(slot, start, value));
            }
            let is_far = || up != Horizon::NONE && up.at.abs_diff(start) > budget.max_states;
            if !is_variable && side == 0 && distance > HOPELESS_RUN && is_far() {
                let growing = format!("{}, which matters up to {}", rules.slot_called(slot), up.at);
                return Err(too_many_states(budget, &growing));
            }
        }
        Ok(())
    }

    fn endless(&self, slot: usize, start: i64, value: i64) -> Error {
        let rules = self.slice.table.checked();
        let (called, name) = (rules.slot_called(slot), brief(rules.slot_name(slot)));
        let rolled = "the table can be rolled as it is";
        let Some(table) = rules.layout[slot].table() else {
            let (moves, cap) = if value < start { ("falls", "max") } else { ("grows", "min") };
            let end = start + 100 * (value - start).signum();
            return Error::limit(format!(
                "{called} {moves} without end and keeps mattering: it has gone from {start} to {value}"
            ))
            .cure(format!("cap it with a step such as {name} = {cap}({name}, {end}); {rolled}"))
            .at(&rules.variables[slot].place);
        };
        Error::limit(format!("{called} grows without end and keeps changing the odds"))
            .cure(format!("cap it, as in min({name}, 1000); {rolled}"))
            .at(&rules.tables[table].place)
    }
}

/// Whether work was cancelled or passed the budget. Any other error is the rules' own, as when
/// something grows without end.
pub(super) fn is_of_budget(error: &Error) -> bool {
    let is_limit = ["max_states", "max_work", "max_bytes"].iter().any(|it| error.names(it));
    is_limit || error.kind() == ErrorKind::Cancelled
}
