//! What the solvers are given: a [`Class`] for visits, and a [`System`] for values.

use crate::markov::chain::Edge;
use crate::number::{Arithmetic, Enclosure};

/// One strongly connected component, with its states numbered from 0.
pub(crate) struct Class<'a> {
    /// By state, its moves to other states of the class.
    pub(crate) moves: Vec<Vec<(u32, &'a Enclosure)>>,
    /// By state, the chance of leaving the class.
    pub(crate) leaks: Vec<Enclosure>,
    /// By state, the chance of entering the class there.
    pub(crate) inflows: Vec<Enclosure>,
}

impl Class<'_> {
    pub(crate) fn is_closed(&self) -> bool {
        self.leaks.iter().all(Enclosure::is_zero)
    }
}

/// For each state x: (exit + the sum of its edges' chances) x = gain + the sum of chance times
/// the state that the edge leads to. A state's edges to itself cancel, and are left out.
#[derive(Default)]
pub(crate) struct System<N> {
    pub(crate) rows: Vec<Row<N>>,
    pub(crate) edges: Vec<Edge>,
}

pub(crate) struct Row<N> {
    pub(super) gain: N,
    pub(super) exit: N,
    /// Where its edges end.
    pub(super) end: usize,
}

impl<N> System<N> {
    /// Ends a row, which has the edges that were pushed since the last.
    pub(crate) fn push_row(&mut self, gain: N, exit: N) {
        self.rows.push(Row { gain, exit, end: self.edges.len() });
    }

    #[inline]
    pub(super) fn edges_of(&self, row: usize) -> &[Edge] {
        span(&self.rows, &self.edges, row)
    }
}

#[inline]
pub(super) fn span<'a, N, T>(rows: &[Row<N>], entries: &'a [T], row: usize) -> &'a [T] {
    &entries[row.checked_sub(1).map_or(0, |before| rows[before].end)..rows[row].end]
}
