//! The memories that one table can reach, whoever rolls it.
//!
//! That holds for a table whose frame only it reads and writes. One that shares memory with others
//! is followed with them, by the [fold](super::visits).

use super::horizon::Horizon;
use crate::budget::{Budget, block_bytes};
use crate::error::Result;
use crate::markov::Explorer;
use crate::number::{Arithmetic, Enclosure};
use crate::table::{Frame, Pick, Table};

/// A table that `root` rolls, as a root of its own. It takes its rows as often, roll for roll.
pub(super) fn table_alone(root: &Table, number: usize) -> Table {
    let mut alone = root.in_scenario(root.scenario.clone());
    alone.number = number;
    alone
}

/// Explores the values of a table's frame, by which ways are possible and not by their chances.
pub(super) struct Alone<'a> {
    frame: &'a Frame,
    start: &'a [u64],
    /// By value, its horizon, or `None` if it is held as at the start.
    horizons: &'a [Option<Horizon>],
    pub(super) explorer: Explorer,
}

impl<'a> Alone<'a> {
    pub(super) fn new(frame: &'a Frame, start: &'a [u64], horizons: &'a [Option<Horizon>]) -> Self {
        let explorer = Explorer::new(&merged(start.to_vec(), start, horizons));
        Self { frame, start, horizons, explorer }
    }

    /// Ends the pending state, whose values and pick these are, and gives the number of its moves.
    /// No more than `most` are kept. Past the limit on memory it fails, and the state has no moves.
    pub(super) fn roll<W: Arithmetic>(
        &mut self,
        mut values: Vec<u64>,
        pick: &Pick<W>,
        most: usize,
        budget: &Budget,
    ) -> Result<usize> {
        let Self { frame, start, horizons, .. } = *self;
        frame.enter(&mut values);
        let mut ends = vec![merged(values, start, horizons)];
        let is_followed = |slot: usize| horizons[slot - frame.slot(0)].is_some();
        let follows_any = horizons.iter().any(Option::is_some);
        for part in pick.parts().take_while(|_| follows_any) {
            let rows = part.rows.zip(part.widths).filter(|(_, width)| !width.is_zero());
            let writes = |&row: &usize| {
                frame
                    .written_by(row)
                    .chain(frame.family(row).map(|it| frame.slot(it)))
                    .any(is_followed)
            };
            let (writing, others): (Vec<_>, Vec<_>) = rows.map(|(row, _)| row).partition(writes);
            let count = (writing.len() + 1).saturating_mul(ends.len());
            let each = 48 + block_bytes(8 * horizons.len()) + 2 * horizons.len();
            let held = self.explorer.states.bytes() + self.explorer.chain.bytes();
            let fits = budget.fit(count.saturating_mul(each).saturating_add(held), || {
                ("the memories of one table".into(), "give it fewer counters")
            });
            fits.inspect_err(|_| self.explorer.chain.end_state())?;
            let taken = writing.iter().flat_map(|&row| {
                ends.iter().cloned().map(move |mut end| {
                    frame.take(row, &mut end);
                    merged(end, start, horizons)
                })
            });
            let taken: Vec<_> = taken.collect();
            if part.nothing.is_zero() && others.is_empty() {
                ends.clear();
            }
            ends.extend(taken);
            ends.sort_unstable();
            ends.dedup();
            ends.truncate(most);
        }
        ends.iter().for_each(|end| self.explorer.add(end, &Enclosure::ONE));
        self.explorer.chain.end_state();
        Ok(ends.len())
    }
}

fn merged(mut values: Vec<u64>, start: &[u64], horizons: &[Option<Horizon>]) -> Vec<u64> {
    for ((value, start), horizon) in values.iter_mut().zip(start).zip(horizons) {
        *value =
            horizon.map_or(*start, |horizon| horizon.merge(value.cast_signed()).cast_unsigned());
    }
    values
}
