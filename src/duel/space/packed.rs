//! A duel's states as keys of so many words.
//!
//! Like sides have one key for a state and its mirror: that of the one in which the first side acts.
//! The key of number `n` then stands for the states `2n` and `2n + 1`, either of which may be out
//! of reach.

use super::Space;
use super::merge::merged;
use super::moves::{BEFORE_TURN, MoveGen, failure, mirror, side_of};
use crate::budget::Budget;
use crate::decision::packed::{Keys, Store};
use crate::decision::{ENDS, Graph, Moves, Obstacle};
use crate::duel::growth::refusal;
use crate::duel::referee::Referee;
use crate::error::{Error, Result};
use crate::number::Ratio;

/// The most bytes of moves that are kept.
const MAX_STORED: u64 = 1 << 31;

pub(super) struct Packed<const WORDS: usize> {
    pub(super) movegen: MoveGen<WORDS>,
    pub(super) keys: Keys<WORDS>,
    pub(super) store: Store,
    /// For like sides, the states in the order in which they were found, and by state whether it was.
    order: Vec<u32>,
    is_found: Vec<bool>,
    /// By key, the one that stands for it, if any differs.
    merged: Vec<u32>,
}

impl<const WORDS: usize> Packed<WORDS> {
    pub(super) fn new(referee: Referee, budget: &Budget) -> Self {
        let movegen = MoveGen::new(referee, (budget.room() / 4).min(MAX_STORED) as usize);
        let ends = ENDS * movegen.fold;
        Self {
            movegen,
            keys: Keys::new(ENDS),
            store: Store::default(),
            order: (0..ends).collect(),
            is_found: vec![true; 2 * ends as usize],
            merged: Vec::new(),
        }
    }

    /// For like sides, lists the new states among the targets of some moves, or of their mirrors if
    /// `odd` is 1.
    #[inline]
    pub(super) fn note(&mut self, moves: &Moves, odd: u32) {
        if self.movegen.fold == 0 {
            return;
        }
        self.is_found.resize(2 * self.keys.keys.len(), false);
        for state in moves.edges.iter().map(|edge| edge.target ^ odd) {
            if !self.is_found[state as usize] {
                self.is_found[state as usize] = true;
                self.order.push(state);
            }
        }
    }

    /// Makes the moves of a state's key those of the state.
    #[inline]
    fn adapt(&self, state: u32, moves: &mut Moves) {
        if state & self.movegen.fold == 1 {
            moves.mirror();
        }
        if !self.merged.is_empty() {
            moves.edges.iter_mut().for_each(|edge| edge.target = self.standing_for(edge.target));
        }
    }
}

impl<const WORDS: usize> Graph for Packed<WORDS> {
    fn states(&self) -> usize {
        self.keys.keys.len() << self.movegen.fold
    }

    fn chances(&self) -> &[Ratio] {
        &self.movegen.changes.chances.list
    }

    fn moves(&mut self, state: u32, only: Option<u16>, moves: &mut Moves) -> Result<()> {
        if !self.recall(state, only, moves) {
            // Every move was made once before, when the states were found.
            let key = self.keys.keys[(state >> self.movegen.fold) as usize];
            self.movegen.expand(&mut self.keys, key, only, moves).map_err(failure)?;
            self.adapt(state, moves);
        }
        Ok(())
    }

    fn refusal(&self, obstacle: Obstacle) -> Error {
        refusal(&self.movegen.referee.setup.duel, obstacle)
    }

    fn is_mirrored(&self) -> bool {
        self.movegen.fold == 1
    }

    #[inline]
    fn bytes(&self) -> usize {
        let lists = 4 * (self.order.len() + self.merged.len()) + self.is_found.len();
        let memos = self.movegen.changes.bytes() + self.movegen.referee.bytes();
        self.keys.bytes() + self.store.bytes() + memos + lists
    }

    fn shed(&mut self) -> bool {
        self.store.close()
    }
}

impl<const WORDS: usize> Space for Packed<WORDS> {
    fn referee(&self) -> &Referee {
        &self.movegen.referee
    }

    fn unpack(&self, state: u32, variables: &mut Vec<i64>) -> Option<usize> {
        let key = self.keys.keys[(state >> self.movegen.fold) as usize];
        let key =
            if state & self.movegen.fold == 1 { mirror(&self.movegen.changes, key) } else { key };
        self.movegen.changes.layout.unpack(key, variables);
        (!key.has(BEFORE_TURN)).then_some(side_of(key))
    }

    #[inline]
    fn found(&self) -> u32 {
        (if self.movegen.fold == 1 { self.order.len() } else { self.keys.keys.len() }) as u32
    }

    #[inline]
    fn nth(&self, number: u32) -> u32 {
        if self.movegen.fold == 1 { self.order[number as usize] } else { number }
    }

    fn merge(&mut self, budget: &Budget) -> Result<bool> {
        let (setup, layout) = (&self.movegen.referee.setup, &self.movegen.changes.layout);
        match merged(setup, layout, &self.keys.keys, &budget.beside(self.bytes())) {
            Err(error) if error.names("max_bytes") && self.shed() => return self.merge(budget),
            merged => self.merged = merged?,
        }
        Ok(!self.merged.is_empty())
    }

    #[inline]
    fn standing_for(&self, state: u32) -> u32 {
        let first = self.merged.get((state >> self.movegen.fold) as usize);
        first.map_or(state, |first| first << self.movegen.fold | state & self.movegen.fold)
    }

    #[inline]
    fn recall(&self, state: u32, only: Option<u16>, moves: &mut Moves) -> bool {
        let is_kept =
            self.store.recall(((state >> self.movegen.fold) - ENDS) as usize, only, moves);
        if is_kept {
            self.adapt(state, moves);
        }
        is_kept
    }

    fn has_all_moves(&self) -> bool {
        self.store.len() + ENDS as usize == self.keys.keys.len()
    }
}
