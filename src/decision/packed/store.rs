//! The moves of the first states, as many as there is room for, so that they are made only once.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHasher};

use crate::budget::map_bytes;
use crate::decision::graph::{Chooser, Moves};
use crate::markov::Edge;

/// The most shapes that later moves are compared with.
const MAX_SHARED: usize = 1 << 16;

/// All of a move but its targets. Most moves have one of a few, so an edge takes four bytes.
struct Shape {
    chooser: Chooser,
    label: u16,
    chances: Range<u32>,
}

#[derive(Default)]
pub(crate) struct Store {
    /// Where the words of each state end.
    ends: Vec<u32>,
    /// For each move, the number of its shape and then its targets.
    words: Vec<u32>,
    shapes: Vec<Shape>,
    chances: Vec<u32>,
    by_hash: FxHashMap<u64, u32>,
    is_closed: bool,
}

impl Store {
    /// How many states it has, which are numbered from 0.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        let words = self.ends.len() + self.words.len() + self.chances.len();
        4 * words + size_of_val(&self.shapes[..]) + map_bytes(&self.by_hash)
    }

    /// Frees all for good, and tells whether there was anything.
    pub(crate) fn close(&mut self) -> bool {
        std::mem::replace(self, Self { is_closed: true, ..Self::default() }).len() > 0
    }

    /// Adds a state's moves, if it is the next and there is `room`, which is below 2^32.
    pub(crate) fn offer(&mut self, state: usize, moves: &Moves, room: usize) {
        if state != self.len() || self.is_closed || self.bytes() >= room {
            return;
        }
        for (label, edges) in moves.iter() {
            let shape = self.shape(moves.chooser, label, edges);
            self.words.push(shape);
            self.words.extend(edges.iter().map(|edge| edge.target));
        }
        self.ends.push(self.words.len() as u32);
    }

    fn shape(&mut self, chooser: Chooser, label: u16, edges: &[Edge]) -> u32 {
        let chances = || edges.iter().map(|edge| edge.chance);
        let mut hasher = FxHasher::default();
        (chooser, label).hash(&mut hasher);
        // A sum, since its terms do not wait for each other.
        let term = |(chance, place): (u32, u32)| {
            let mixed = (chance ^ place << 20).wrapping_mul(0x9e37_79b9);
            mixed ^ mixed >> 15
        };
        hasher.write_u32(chances().zip(0..edges.len() as u32).map(term).fold(0, u32::wrapping_add));
        if let Some(&number) = self.by_hash.get(&hasher.finish()) {
            let shape = &self.shapes[number as usize];
            if (shape.chooser, shape.label) == (chooser, label)
                && shape.chances.len() == edges.len()
                && self.chances_of(shape).iter().zip(chances()).fold(0, |bits, (a, b)| bits | a ^ b)
                    == 0
            {
                return number;
            }
        }
        let (number, start) = (self.shapes.len() as u32, self.chances.len() as u32);
        self.chances.extend(chances());
        self.shapes.push(Shape { chooser, label, chances: start..self.chances.len() as u32 });
        if self.by_hash.len() < MAX_SHARED {
            self.by_hash.insert(hasher.finish(), number);
        }
        number
    }

    #[inline]
    fn chances_of(&self, shape: &Shape) -> &[u32] {
        &self.chances[shape.chances.start as usize..shape.chances.end as usize]
    }

    /// Replaces `moves` with those of a state, or with `only` the one of a label, and tells
    /// whether it had any.
    #[inline]
    pub(crate) fn recall(&self, state: usize, only: Option<u16>, moves: &mut Moves) -> bool {
        let Some(&end) = self.ends.get(state) else { return false };
        let start = state.checked_sub(1).map_or(0, |before| self.ends[before]);
        let mut words = &self.words[start as usize..end as usize];
        moves.ends.clear();
        moves.edges.clear();
        while let Some((&shape, rest)) = words.split_first() {
            let shape = &self.shapes[shape as usize];
            let chances = self.chances_of(shape);
            if only.is_none_or(|only| only == shape.label) {
                let edges = rest.iter().zip(chances);
                moves.edges.extend(edges.map(|(&target, &chance)| Edge { target, chance }));
                moves.ends.push((shape.label, moves.edges.len()));
                moves.chooser = shape.chooser;
            }
            words = &rest[chances.len()..];
        }
        !moves.ends.is_empty()
    }
}
