//! Solves a chain's equations by taking out one state after another.
//!
//! The chance of moving on from a state is found as a sum, and never as one minus the chance of
//! staying (Grassmann, Taksar and Heyman), so a tiny chance of leaving loses no digits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::effort::{Effort, Stop};
use super::graph::Edge;
use super::value::Value;
use crate::number::MAX_BITS;

/// The most bytes that the rows may fill.
const MAX_FILL: usize = 1 << 30;

/// For each state x: (exit + the sum of its edges' chances) x = gain + the sum of chance times
/// the state that the edge leads to. A state's edges to itself cancel, and are left out.
pub(super) struct System<N> {
    pub(super) rows: Vec<Row<N>>,
    pub(super) edges: Vec<Edge>,
}

pub(super) struct Row<N> {
    pub(super) gain: N,
    pub(super) exit: N,
    /// Where its edges end.
    end: usize,
}

impl<N> System<N> {
    /// Ends a row, which has the edges that were pushed since the last.
    pub(super) fn push_row(&mut self, gain: N, exit: N) {
        self.rows.push(Row { gain, exit, end: self.edges.len() });
    }

    #[inline]
    pub(super) fn edges_of(&self, row: usize) -> &[Edge] {
        span(&self.rows, &self.edges, row)
    }
}

impl<N: Value> System<N> {
    /// Each state's chance of moving on, in floats.
    pub(super) fn onward(&self, chances: &[f64]) -> Vec<f64> {
        let inner =
            |row| self.edges_of(row).iter().map(|edge| chances[edge.chance as usize]).sum::<f64>();
        self.rows.iter().enumerate().map(|(row, given)| inner(row) + given.exit.float()).collect()
    }
}

#[inline]
fn span<'a, N, T>(rows: &[Row<N>], entries: &'a [T], row: usize) -> &'a [T] {
    &entries[row.checked_sub(1).map_or(0, |before| rows[before].end)..rows[row].end]
}

/// Each state in terms of later states only.
pub(super) struct Elimination<N> {
    rows: Vec<Row<N>>,
    entries: Vec<(u32, N)>,
    /// The row that is being reduced, by column.
    open: Vec<Option<N>>,
    earlier: BinaryHeap<Reverse<u32>>,
    later: Vec<u32>,
}

impl<N: Value> Elimination<N> {
    pub(super) fn new() -> Self {
        Self {
            rows: vec![],
            entries: vec![],
            open: vec![],
            earlier: BinaryHeap::new(),
            later: vec![],
        }
    }

    /// Writes the `solution` and gives true, unless that takes more than so many `steps`, or more
    /// digits than the numbers have.
    pub(super) fn solve(
        &mut self,
        system: &System<N>,
        chances: &[N],
        mut steps: u64,
        solution: &mut [N],
        effort: &mut Effort<'_>,
    ) -> Result<bool, Stop> {
        let Self { rows, entries, open, earlier, later } = self;
        rows.clear();
        entries.clear();
        open.clear();
        open.resize(system.rows.len(), None);
        let mut bytes = 0;
        for (row, given) in (0..).zip(&system.rows) {
            let mut add =
                |open: &mut [Option<N>], earlier: &mut BinaryHeap<_>, column: u32, term: N| {
                    match &mut open[column as usize] {
                        Some(sum) => *sum = sum.plus(&term),
                        _ if column == row => {}
                        empty => {
                            *empty = Some(term);
                            if column < row {
                                earlier.push(Reverse(column))
                            } else {
                                later.push(column)
                            }
                        }
                    }
                };
            for edge in system.edges_of(row as usize) {
                add(open, earlier, edge.to, chances[edge.chance as usize].clone());
            }
            let (mut gain, mut exit, mut taken) = (given.gain.clone(), given.exit.clone(), 2);
            while let Some(Reverse(column)) = earlier.pop() {
                let Some(share) = open[column as usize].take() else { continue };
                gain = gain.plus(&share.times(&rows[column as usize].gain));
                exit = exit.plus(&share.times(&rows[column as usize].exit));
                let substitutes = span(rows, entries, column as usize);
                for (next, chance) in substitutes {
                    add(open, earlier, *next, share.times(chance));
                }
                taken += 2 + substitutes.len() as u64;
            }
            let start = entries.len();
            entries.extend(
                later.drain(..).filter_map(|column| Some((column, open[column as usize].take()?))),
            );
            let onward =
                entries[start..].iter().fold(exit.clone(), |sum, (_, chance)| sum.plus(chance));
            effort.spend(taken * gain.cost().max(onward.cost()))?;
            bytes += (entries.len() - start) * (size_of::<(u32, N)>() + onward.heap_bytes());
            if !onward.exceeds(&N::zero(), 0.0)
                || taken > steps
                || bytes > MAX_FILL
                || gain.bits() > MAX_BITS
            {
                return Ok(false);
            }
            steps -= taken;
            entries[start..].iter_mut().for_each(|(_, chance)| *chance = chance.over(&onward));
            rows.push(Row {
                gain: gain.over(&onward),
                exit: exit.over(&onward),
                end: entries.len(),
            });
        }
        for row in (0..rows.len()).rev() {
            let terms = span(rows, entries, row);
            let value = N::dot(
                &rows[row].gain,
                terms.iter().map(|(next, chance)| (chance, &solution[*next as usize])),
            );
            effort.spend(terms.len() as u64 * value.cost())?;
            solution[row] = value;
        }
        Ok(true)
    }
}
