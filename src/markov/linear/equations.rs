//! What the solvers are given: a [`Class`] for visits, and a [`System`] for values.

use crate::budget::vec_bytes;
use crate::markov::chain::{self, Edge};
use crate::number::{Arithmetic, Enclosure};

/// One strongly connected component, with its states numbered from 0.
#[derive(Default)]
pub(crate) struct Class<'a> {
    pub(crate) chances: &'a [Enclosure],
    /// State by state, its moves to other states of the class, and where those end.
    pub(crate) moves: Vec<Edge>,
    pub(crate) ends: Vec<usize>,
    /// By state, the chance of leaving the class.
    pub(crate) leaks: Vec<Enclosure>,
    /// By state, the chance of entering the class there.
    pub(crate) inflows: Vec<Enclosure>,
}

impl Class<'_> {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.leaks.iter().all(Enclosure::is_zero)
    }

    pub(crate) fn bytes(&self) -> usize {
        let long = self.leaks.iter().chain(&self.inflows).map(Enclosure::heap_bytes).sum::<usize>();
        vec_bytes(&self.moves) + vec_bytes(&self.ends) + 2 * vec_bytes(&self.leaks) + long
    }

    #[inline]
    pub(super) fn moves_of(&self, state: usize) -> &[Edge] {
        &self.moves[chain::span(&self.ends, state)]
    }

    #[inline]
    pub(super) fn chance(&self, edge: &Edge) -> &Enclosure {
        &self.chances[edge.chance as usize]
    }

    /// Adds a state, from its moves to other states. Each comes with its target's place in the class,
    /// or else adds to the `leak`.
    pub(crate) fn push_state<'e>(
        &mut self,
        mut leak: Enclosure,
        moves: impl Iterator<Item = (&'e Edge, Option<u32>)>,
    ) {
        for (edge, place) in moves {
            match place {
                Some(target) => self.moves.push(Edge { target, ..*edge }),
                None => leak = leak.plus(self.chance(edge)),
            }
        }
        self.ends.push(self.moves.len());
        self.leaks.push(leak);
    }

    /// Its first states alone, entered at the very first. Moves to the others leak.
    pub(super) fn first(&self, states: usize) -> Self {
        let mut part = Self { chances: self.chances, ..Self::default() };
        for (state, leak) in self.leaks[..states].iter().enumerate() {
            let place = |edge: &Edge| Some(edge.target).filter(|&it| (it as usize) < states);
            part.push_state(leak.clone(), self.moves_of(state).iter().map(|it| (it, place(it))));
            part.inflows.push(if state == 0 { Enclosure::ONE } else { Enclosure::ZERO });
        }
        part
    }
}

/// The cure for a chain that is too large, whatever its states hold.
pub(crate) const SMALLER: &str =
    "use fewer or shorter counters and variables, fewer cards, or a nearer goal if there is one";

/// What passes the limit on memory when a class is solved, and the cure.
pub(crate) fn too_tangled(states: usize) -> (String, &'static str) {
    let what = format!("the equations of {states} states that all lead to each other");
    (what, SMALLER)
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
