//! One strongly connected part of a graph, with all that lies beyond it folded into its moves.
//!
//! A value is Max's P(win) - P(lose), so endless play is worth 0.

use std::ops::Range;

use super::graph::Chooser;
use crate::markov::Edge;
use crate::number::Rounding;

/// The rank of what an end cannot be forced from.
pub(super) const UNRANKED: u32 = u32::MAX;

/// What the reported strategies are proved to secure from a state, whatever the other chooser does.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Secured(u8);

impl Secured {
    pub(super) const EVERYTHING: Self = Self(0b1111);

    /// That `chooser` wins with certainty.
    pub(super) fn win(chooser: Chooser) -> Self {
        Self(0b11 << (2 * chooser as u8))
    }

    /// That `chooser` scores at least a half.
    pub(super) fn half(chooser: Chooser) -> Self {
        Self(0b01 << (2 * chooser as u8))
    }

    #[inline]
    pub(super) fn both(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// With the choosers' places changed, if `is_mirrored`.
    #[inline]
    pub(super) fn mirrored(self, is_mirrored: bool) -> Self {
        let places = 2 * u8::from(is_mirrored);
        Self((self.0 << places | self.0 >> places) & Self::EVERYTHING.0)
    }

    pub(super) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn includes(self, other: Self) -> bool {
        self.both(other) == other
    }
}

pub(super) struct Move<N> {
    pub(super) state: u32,
    pub(super) label: u16,
    /// The edges that stay in the part.
    pub(super) edges: Range<u32>,
    /// The number of all its edges, on which the rounding of its value depends.
    pub(super) terms: u32,
    /// The chance of leaving the part.
    pub(super) exit: N,
    /// The sum of chance times value over the edges that leave.
    pub(super) gain: N,
    /// One more than the least rank of a state that it leaves to; [`UNRANKED`] if it never leaves.
    pub(super) rank: u32,
    /// What is secured in every state that it leaves to.
    pub(super) secured: Secured,
}

impl<N: Rounding> Move<N> {
    #[inline]
    pub(super) fn leaves(&self) -> bool {
        self.rank != UNRANKED
    }

    /// A bound on the rounding in its value, and in that value's difference from a state's.
    #[inline]
    pub(super) fn rounding(&self) -> f64 {
        f64::from(self.terms + 4) * N::UNIT
    }
}

#[derive(Default)]
pub(super) struct Part<N> {
    /// All the chances of the graph, which edges refer to.
    pub(super) chances: Vec<N>,
    /// Each state's chooser, and its moves.
    pub(super) states: Vec<(Chooser, Range<usize>)>,
    pub(super) moves: Vec<Move<N>>,
    pub(super) edges: Vec<Edge>,
    /// The widest error of a state that it leaves to.
    pub(super) inherited: f64,
    /// If moves have rewards, a bound on the size of every value and gain. Only play that ends
    /// then counts.
    pub(super) size: Option<f64>,
    /// Whether it holds the mirror of each of its states, so that Min can play as Max does.
    pub(super) is_doubled: bool,
    /// The moves that lead to state s are `sources[source_starts[s]..source_starts[s + 1]]`.
    sources: Vec<u32>,
    source_starts: Vec<u32>,
}

impl<N: Rounding> Part<N> {
    pub(super) fn clear(&mut self) {
        self.states.clear();
        self.moves.clear();
        self.edges.clear();
        self.inherited = 0.0;
    }

    /// Indexes the edges by where they lead, once all are in.
    pub(super) fn finish(&mut self) {
        let starts = &mut self.source_starts;
        starts.clear();
        starts.resize(self.states.len() + 1, 0);
        self.edges.iter().for_each(|edge| starts[edge.target as usize] += 1);
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        self.sources.resize(self.edges.len(), 0);
        for (index, each) in self.moves.iter().enumerate() {
            for edge in &self.edges[each.edges.start as usize..each.edges.end as usize] {
                starts[edge.target as usize] -= 1;
                self.sources[starts[edge.target as usize] as usize] = index as u32;
            }
        }
    }

    /// The memory of its lists.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.states[..]) + size_of_val(&self.moves[..]) + size_of_val(&self.edges[..])
    }

    /// The same with the `heap_bytes` of its numbers, and with the buffers that improving a policy
    /// takes but for an elimination's.
    pub(super) fn bytes_to_improve(&self, heap_bytes: usize) -> usize {
        let (states, moves, edges) = (self.len(), self.moves.len().max(1), self.edges.len());
        // A policy takes one of a state's moves, and its equations copy the edges of that.
        let taken = edges.div_ceil(moves) * states;
        let numbers = 10 * states * (size_of::<N>() + heap_bytes / moves / 2);
        self.bytes() + heap_bytes + 200 * states + 24 * moves + 4 * edges + 12 * taken + numbers
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    /// The greatest [`rounding`](Move::rounding) of a move.
    #[inline]
    pub(super) fn rounding(&self) -> f64 {
        self.moves.iter().max_by_key(|each| each.terms).map_or(0.0, Move::rounding)
    }

    #[inline]
    pub(super) fn chooser(&self, state: usize) -> Chooser {
        self.states[state].0
    }

    #[inline]
    pub(super) fn moves_of(&self, state: usize) -> Range<usize> {
        self.states[state].1.clone()
    }

    /// A state's move with this label, or else its first.
    pub(super) fn labelled(&self, state: usize, label: Option<u16>) -> usize {
        let found = self.moves_of(state).find(|&each| Some(self.moves[each].label) == label);
        found.unwrap_or(self.moves_of(state).start)
    }

    #[inline]
    pub(super) fn state_of(&self, of_move: usize) -> usize {
        self.moves[of_move].state as usize
    }

    #[inline]
    pub(super) fn edges_of(&self, of_move: usize) -> &[Edge] {
        let edges = &self.moves[of_move].edges;
        &self.edges[edges.start as usize..edges.end as usize]
    }

    #[inline]
    pub(super) fn sources_of(&self, state: usize) -> &[u32] {
        &self.sources[self.source_starts[state] as usize..self.source_starts[state + 1] as usize]
    }

    /// `reward` plus the mean of `values` over the states of the part that a move leads to.
    #[inline]
    pub(super) fn after(&self, of_move: usize, reward: &N, values: &[N]) -> N {
        let edges = self.edges_of(of_move).iter();
        N::dot(
            reward,
            edges.map(|edge| (&self.chances[edge.chance as usize], &values[edge.target as usize])),
        )
    }

    /// What a move is worth, if the states of the part are worth `values`.
    #[inline]
    pub(super) fn worth(&self, of_move: usize, values: &[N]) -> N {
        self.after(of_move, &self.moves[of_move].gain, values)
    }
}
