//! Values by elimination, row after row in the order given.
//!
//! A strategy iteration solves a great many small systems, so this keeps no index of columns and
//! allocates nothing. The rows come in depth-first order, which keeps most of them sparse.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::equations::{Row, System, span};
use crate::markov::effort::{Effort, Stop};
use crate::number::{MAX_BITS, Rounding};

/// The most bytes that the rows may fill.
const MAX_FILL: usize = 1 << 30;

/// Columns, the least first.
type Heap = BinaryHeap<Reverse<u32>>;

/// Each state in terms of later states only.
#[derive(Default)]
pub(super) struct Elimination<N> {
    rows: Vec<Row<N>>,
    entries: Vec<(u32, N)>,
    /// The row that is being reduced, by column.
    open: Vec<Option<N>>,
    earlier: Heap,
    later: Vec<u32>,
}

impl<N: Rounding> Elimination<N> {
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
            let mut add = |open: &mut [Option<N>], earlier: &mut Heap, column: u32, term: N| {
                let entry = &mut open[column as usize];
                match entry {
                    Some(sum) => *sum = sum.plus(&term),
                    None if column == row => {}
                    None => {
                        *entry = Some(term);
                        if column < row {
                            earlier.push(Reverse(column))
                        } else {
                            later.push(column)
                        }
                    }
                }
            };
            for edge in system.edges_of(row as usize) {
                add(open, earlier, edge.target, chances[edge.chance as usize].clone());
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
            let is_too_big = taken > steps || bytes > MAX_FILL || gain.bits() > MAX_BITS;
            if is_too_big || !onward.exceeds(&N::zero(), 0.0) {
                return Ok(false);
            }
            effort.fit(bytes)?;
            steps -= taken;
            entries[start..].iter_mut().for_each(|(_, chance)| *chance = chance.over(&onward));
            let (gain, exit) = (gain.over(&onward), exit.over(&onward));
            rows.push(Row { gain, exit, end: entries.len() });
        }
        for row in (0..rows.len()).rev() {
            let terms = span(rows, entries, row);
            let pairs = terms.iter().map(|(next, chance)| (chance, &solution[*next as usize]));
            let value = N::dot(&rows[row].gain, pairs);
            effort.spend(terms.len() as u64 * value.cost())?;
            solution[row] = value;
        }
        Ok(true)
    }
}
