//! All the states that a duel or a plan can reach, as a graph for `decision`.
//!
//! `moves` makes a state's moves, with `actions` for a plan's actions. `search` finds the states with
//! them, and `merge` joins those that differ only in what no longer matters.

mod actions;
mod merge;
mod moves;
mod packed;
mod search;

use super::growth::Sample;
use super::referee::Referee;
use crate::budget::Budget;
use crate::decision::{ENDS, Graph, Moves, Solved, Task};
use crate::error::{Error, Result};
use crate::markov::Edge;

pub(super) use search::explore;

/// Why, and what to do, if [`Explored::always_ties`].
pub(super) const ALWAYS_TIES: [&str; 2] = [
    "both sides always win at once, which is a draw",
    "make `win` tell them apart: if the last to act wins, add `state = { moved = 0 }`, give each action the steps `me.moved = 1` and `foe.moved = 0`, and add `and me.moved == 1` to `win`",
];

/// The graph of a duel, with the meaning of its states.
pub(super) trait Space: Graph + Send + Sync {
    fn referee(&self) -> &Referee;
    /// Writes a state's variables, and gives the side that acts in it. That is none for a state
    /// that waits for the dice of `each_turn`.
    fn unpack(&self, state: u32, variables: &mut Vec<i64>) -> Option<usize>;
    /// The states that were found, the ends included.
    fn found(&self) -> u32;
    /// One of those, in the order in which they were found. Unlike sides' are numbered so.
    fn nth(&self, number: u32) -> u32;

    /// Lets one state stand for all that differ from it only in what no longer matters. Moves then
    /// lead to no others. It tells whether there are any such.
    fn merge(&mut self, budget: &Budget) -> Result<bool>;
    fn standing_for(&self, state: u32) -> u32;

    /// As [`Graph::moves`], if they were kept.
    fn recall(&self, state: u32, only: Option<u16>, moves: &mut Moves) -> bool;
    fn has_all_moves(&self) -> bool;

    fn sample(&self) -> Sample<'_> {
        let unpack = |number, variables: &mut _| _ = self.unpack(self.nth(number), variables);
        Sample::new(self.referee(), self.found(), Box::new(unpack))
    }

    /// Adds to the solver's error what multiplies the states, if they are its cause.
    fn blame(&self, error: Error) -> Error {
        if error.names("max_bytes") { self.sample().too_large(&error) } else { error }
    }
}

pub(super) struct Explored {
    pub(super) space: Box<dyn Space>,
    /// Where the first `each_turn` leads.
    pub(super) start: Vec<Edge>,
    /// The states that the start reaches are the [`nth`](Space::nth) of the numbers below this.
    pub(super) reached: u32,
    /// The same start with other values of one variable.
    pub(super) others: Vec<(i64, Vec<Edge>)>,
    /// Whether `win` comes true in some play from the start, but only ever for both sides at once.
    pub(super) always_ties: bool,
}

impl Explored {
    /// Solves a duel's states, of which it first merges those that are alike.
    pub(super) fn solve(&mut self, wants_exact: bool, budget: &Budget) -> Result<Solved> {
        let Self { space, start, others, .. } = self;
        let is_merged = space.merge(budget).map_err(|error| space.blame(error))?;
        let mut from = Vec::new();
        for edge in start.iter_mut().chain(others.iter_mut().flat_map(|other| &mut other.1)) {
            edge.target = space.standing_for(edge.target);
            from.push(*edge);
        }
        let states = (space.found() - ENDS) as usize;
        let task = Task { from: is_merged.then_some(&from), states, wants_exact, hint: None };
        Solved::of(&mut **space, task, budget).map_err(|error| space.blame(error))
    }
}
