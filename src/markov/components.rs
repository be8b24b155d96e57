//! Strongly connected components, each before any that leads to it.
//!
//! This is Tarjan's search in Pearce's form, without recursion. It asks for a state's successors
//! once, when it first meets the state, so the graph need not be stored.

use std::convert::Infallible;
use std::ops::Range;

const UNSEEN: u32 = 0;
const DONE: u32 = u32::MAX;

/// A search that hands out one component at a time. Its buffers serve again after a reset.
#[derive(Default)]
pub(crate) struct Components {
    /// For an open state, the earliest visit that it is known to reach.
    marks: Vec<u32>,
    visits: u32,
    path: Vec<Frame>,
    /// The successors that the states on the path have yet to try.
    untried: Vec<u32>,
    /// States that were left and are in no component yet, then the last component.
    left: Vec<u32>,
    handed_out: usize,
}

/// What a recursive search would keep on its stack for one state.
struct Frame {
    state: u32,
    visit: u32,
    untried: usize,
    left: usize,
}

impl Components {
    /// Starts afresh on a graph whose states are numbered below `states`.
    pub(crate) fn reset(&mut self, states: usize) {
        self.marks.clear();
        self.marks.resize(states, UNSEEN);
        self.path.clear();
        self.untried.clear();
        self.left.clear();
        (self.visits, self.handed_out) = (0, 0);
    }

    /// The next component that `root` reaches, with its states in the order in which the search
    /// left them. Call it with one root until it gives `None`, and only then with another.
    ///
    /// `successors` appends those of a state to the list.
    pub(crate) fn next<E>(
        &mut self,
        root: u32,
        mut successors: impl FnMut(u32, &mut Vec<u32>) -> Result<(), E>,
    ) -> Result<Option<&[u32]>, E> {
        self.left.truncate(self.left.len() - std::mem::take(&mut self.handed_out));
        let mut entering = Some(root).filter(|&root| self.marks[root as usize] == UNSEEN);
        loop {
            if let Some(state) = entering.take() {
                self.visits += 1;
                self.marks[state as usize] = self.visits;
                let (untried, left) = (self.untried.len(), self.left.len());
                self.path.push(Frame { state, visit: self.visits, untried, left });
                successors(state, &mut self.untried)?;
            }
            let Some(frame) = self.path.last() else { return Ok(None) };
            let mut earliest = self.marks[frame.state as usize];
            while let Some(&next) = self.untried[frame.untried..].last() {
                if self.marks[next as usize] == UNSEEN {
                    // It stays on the list, so that its mark is read when the search returns.
                    entering = Some(next);
                    break;
                }
                earliest = earliest.min(self.marks[next as usize]);
                self.untried.pop();
            }
            self.marks[frame.state as usize] = earliest;
            if entering.is_some() {
                continue;
            }
            self.left.push(frame.state);
            let (is_first, start) = (earliest == frame.visit, frame.left);
            self.path.pop();
            if is_first {
                let component = &self.left[start..];
                component.iter().for_each(|&state| self.marks[state as usize] = DONE);
                self.handed_out = component.len();
                return Ok(Some(component));
            }
        }
    }
}

/// Components that are kept: each after all that it leads to, with its states ascending.
#[derive(Default)]
pub(super) struct Classes {
    states: Vec<u32>,
    ends: Vec<u32>,
}

impl Classes {
    /// Those that the `roots` reach, among so many states.
    pub(super) fn of(
        states: usize,
        roots: Range<u32>,
        successors: impl Fn(u32, &mut Vec<u32>),
    ) -> Self {
        let (mut search, mut classes) = (Components::default(), Self::default());
        search.reset(states);
        let successors = |state, list: &mut Vec<u32>| {
            successors(state, list);
            Ok::<(), Infallible>(())
        };
        for root in roots {
            while let Ok(Some(component)) = search.next(root, successors) {
                let start = classes.states.len();
                classes.states.extend(component);
                classes.states[start..].sort_unstable();
                classes.ends.push(classes.states.len() as u32);
            }
        }
        classes
    }

    pub(super) fn states(&self, class: u32) -> &[u32] {
        let start = class.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.states[start as usize..self.ends[class as usize] as usize]
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> {
        (0..self.ends.len() as u32).map(|class| self.states(class))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_are_the_classes_of_mutual_reach_in_order() {
        const STATES: usize = 4;
        let mut search = Components::default();
        for graph in 0..1u32 << (STATES * STATES) {
            let has = |from: usize, to: usize| graph >> (from * STATES + to) & 1 == 1;
            let mut reach: [[bool; STATES]; STATES] =
                std::array::from_fn(|from| std::array::from_fn(|to| from == to || has(from, to)));
            for via in 0..STATES {
                for (from, to) in (0..STATES * STATES).map(|pair| (pair / STATES, pair % STATES)) {
                    reach[from][to] |= reach[from][via] && reach[via][to];
                }
            }
            let successors = |from: u32, list: &mut Vec<u32>| {
                list.extend((0..STATES as u32).filter(|&to| has(from as usize, to as usize)));
                Ok::<(), ()>(())
            };
            let (mut turn, mut turns) = ([0; STATES], 0);
            search.reset(STATES);
            for root in 0..STATES as u32 {
                while let Some(component) = search.next(root, successors).unwrap() {
                    turns += 1;
                    for &state in component {
                        assert_eq!(std::mem::replace(&mut turn[state as usize], turns), 0);
                    }
                }
            }
            for (a, b) in (0..STATES * STATES).map(|pair| (pair / STATES, pair % STATES)) {
                assert_eq!(turn[a] == turn[b], reach[a][b] && reach[b][a], "{graph:x}");
                assert!(!reach[a][b] || turn[b] <= turn[a], "{graph:x}");
            }
        }
    }
}
