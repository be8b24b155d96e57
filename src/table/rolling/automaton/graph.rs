//! An automaton as it was explored, before it is laid out for speed.

use std::ops::Range;

use crate::table::rolling::take::Take;

pub(in crate::table::rolling) struct Graph {
    /// The slots of a player's memory on which its rolls depend, or which they change.
    pub(super) slots: Box<[usize]>,
    /// The first is a new player's.
    pub(super) states: Vec<State>,
    /// Transitions number them from 1.
    pub(super) takes: Vec<Take>,
}

pub(super) struct State {
    /// The values of the slots, if a roll starts here.
    pub start: Option<Box<[u64]>>,
    /// For each interval of the next draw, the first word of its end, and where it leads. It is
    /// empty if the state was not explored.
    pub intervals: Vec<(u32, Option<Transition>)>,
}

#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub to: usize,
    /// The take's number, or 0.
    pub take: usize,
}

impl State {
    /// The first words of the boundaries between its intervals.
    pub fn thresholds(&self) -> impl Iterator<Item = u32> + Clone {
        self.intervals.iter().take(self.intervals.len().saturating_sub(1)).map(|it| it.0)
    }

    /// The transition that most draws take, if there is one, and the first words that are sure to.
    pub fn usual(&self) -> Option<(Range<u32>, Transition)> {
        let starts = [0].into_iter().chain(self.thresholds());
        let mut intervals = starts.zip(&self.intervals);
        let (start, &(end, to)) = intervals.find(|&(start, &(end, _))| end - start > 1 << 31)?;
        Some((start + 1..end, to?))
    }

    pub fn is_complete(&self) -> bool {
        !self.intervals.is_empty() && self.intervals.iter().all(|it| it.1.is_some())
    }
}
