//! A finite Markov chain that starts in state 0, and the shape of its graph.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::components::Classes;
use crate::budget::{grow, map_bytes, vec_bytes};
use crate::number::{Enclosure, gcd};

/// The target of a move that reaches the goal.
pub(crate) const GOAL: u32 = u32::MAX;
/// The target of a move after which the goal cannot be reached.
pub(super) const NEVER: u32 = u32::MAX - 1;

/// Distinct chances. Few occur, so edges hold their numbers.
#[derive(Clone, Default)]
pub(crate) struct Chances<N = Enclosure> {
    pub(crate) list: Vec<N>,
    numbers: FxHashMap<N, u32>,
    heap_bytes: usize,
}

impl<N: Clone + Eq + Hash + Into<Enclosure>> Chances<N> {
    /// The memory that they take.
    pub(crate) fn bytes(&self) -> usize {
        vec_bytes(&self.list) + map_bytes(&self.numbers) + self.heap_bytes
    }

    pub(crate) fn number(&mut self, chance: &N) -> u32 {
        self.numbers.get(chance).copied().unwrap_or_else(|| {
            // The list and the map share a fraction, but each has its own bounds.
            let kept: Enclosure = chance.clone().into();
            self.heap_bytes += kept.heap_bytes() * if kept.exact().is_some() { 1 } else { 2 };
            self.numbers.insert(chance.clone(), self.list.len() as u32);
            self.list.push(chance.clone());
            self.list.len() as u32 - 1
        })
    }
}

/// A transition, with the number of its chance, which is above 0. Several may have one target.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) target: u32,
    pub(crate) chance: u32,
}

/// Where a row stands in a flat list, given where each row ends.
#[inline]
pub(super) fn span(ends: &[usize], row: usize) -> Range<usize> {
    row.checked_sub(1).map_or(0, |before| ends[before])..ends[row]
}

/// It is built state by state: push a state's moves, and then end it.
#[derive(Default)]
pub(crate) struct Chain {
    pub(crate) chances: Chances,
    pub(crate) moves: Vec<Edge>,
    ends: Vec<usize>,
}

impl Chain {
    pub(crate) fn end_state(&mut self) {
        // There is room for the next state, if it has about as many moves as this one.
        let moves = self.moves.len() - self.ends.last().unwrap_or(&0);
        grow(&mut self.moves, 2 * moves + 64);
        grow(&mut self.ends, 1);
        self.ends.push(self.moves.len());
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        vec_bytes(&self.moves) + vec_bytes(&self.ends) + self.chances.bytes()
    }

    /// Where a state's moves are in `moves`.
    #[inline]
    pub(crate) fn span(&self, state: usize) -> Range<usize> {
        span(&self.ends, state)
    }

    #[inline]
    pub(super) fn moves_of(&self, state: u32) -> &[Edge] {
        &self.moves[self.span(state as usize)]
    }

    pub(crate) fn chance(&self, edge: &Edge) -> &Enclosure {
        &self.chances.list[edge.chance as usize]
    }

    /// The strongly connected components that the start reaches, each after all that it leads to.
    pub(super) fn components(&self) -> Classes {
        Classes::of(self.len(), 0..1, |state, list| {
            let targets = self.moves_of(state).iter().map(|edge| edge.target);
            list.extend(targets.filter(|&target| target < NEVER));
        })
    }

    /// The classes that the chain never leaves.
    pub(crate) fn closed_classes(&self) -> Vec<Vec<u32>> {
        let is_closed = |class: &&[u32]| {
            let mut edges = class.iter().flat_map(|&state| self.moves_of(state));
            edges.all(|edge| class.binary_search(&edge.target).is_ok())
        };
        self.components().iter().filter(is_closed).map(Vec::from).collect()
    }

    /// The period of each closed class: the gcd of its cycles' lengths.
    pub(crate) fn periods(&self) -> Vec<u64> {
        let mut levels = vec![u64::MAX; self.len()];
        let period_of = |class: Vec<u32>| {
            let (mut period, mut open) = (0, vec![class[0]]);
            levels[class[0] as usize] = 0;
            while let Some(state) = open.pop() {
                let next = levels[state as usize] + 1;
                for edge in self.moves_of(state) {
                    if levels[edge.target as usize] == u64::MAX {
                        levels[edge.target as usize] = next;
                        open.push(edge.target);
                    }
                    period = gcd(period, next.abs_diff(levels[edge.target as usize]));
                }
            }
            period
        };
        self.closed_classes().into_iter().map(period_of).collect()
    }

    /// Turns every move to a state from which the goal is out of reach into one to [`NEVER`].
    pub(super) fn prune(&mut self) -> Reachability {
        const DOOMED: u64 = 0;
        const ENDLESS: u64 = u64::MAX;
        let mut longest = vec![DOOMED; self.len()];
        for class in self.components().iter() {
            let moves = || class.iter().flat_map(|&state| self.moves_of(state));
            let after = |edge: &Edge| match edge.target {
                GOAL => 1,
                next if longest[next as usize] == DOOMED => DOOMED,
                next => longest[next as usize].saturating_add(1),
            };
            let most = moves().map(after).max().unwrap_or(DOOMED);
            let loops = class.len() > 1 || moves().any(|edge| edge.target == class[0]);
            class.iter().for_each(|&state| {
                longest[state as usize] = if loops && most != DOOMED { ENDLESS } else { most }
            });
        }
        for edge in &mut self.moves {
            if edge.target != GOAL && longest[edge.target as usize] == DOOMED {
                edge.target = NEVER;
            }
        }
        let mut is_sure = vec![true; self.len()];
        for class in self.components().iter() {
            let mut edges = class.iter().flat_map(|&state| self.moves_of(state));
            if edges
                .any(|edge| edge.target != GOAL && is_sure.get(edge.target as usize) != Some(&true))
            {
                class.iter().for_each(|&state| is_sure[state as usize] = false);
            }
        }
        Reachability { is_sure, longest: Some(longest[0]).filter(|&longest| longest != ENDLESS) }
    }
}

/// What the graph alone says of reaching the goal.
pub(super) struct Reachability {
    /// By state, whether it is certain. This holds only for the states that the start reaches.
    pub(super) is_sure: Vec<bool>,
    /// The most moves in a run that reaches it, if there is a most.
    pub(super) longest: Option<u64>,
}
