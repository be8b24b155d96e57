//! What the solver is given: numbered states, their moves, and where those lead.

use crate::error::{Error, Result};
use crate::markov::Edge;
use crate::number::{Estimate, Ratio, Rounding};

/// The states below this number are the ends: Max's win, Min's win and the draw.
pub(crate) const ENDS: u32 = 3;
pub(crate) const DRAW: u32 = 2;

/// The state in which the choosers have changed places, in a graph that
/// [`is_mirrored`](Graph::is_mirrored).
#[inline]
pub(crate) fn mirror(state: u32) -> u32 {
    state ^ u32::from(state != DRAW)
}

/// Who picks a state's move: the one who wants its value high, or the one who wants it low.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Chooser {
    #[default]
    Max,
    Min,
}

impl Chooser {
    pub(crate) const BOTH: [Self; 2] = [Self::Max, Self::Min];

    /// A value as this chooser sees it, to whom more is better.
    #[inline]
    pub(super) fn view<N: Rounding>(self, value: &N) -> N {
        if self == Self::Max { value.clone() } else { N::zero().minus(value) }
    }

    /// Whether it would rather have the value `a` than `b`, by more than `margin`.
    #[inline]
    pub(super) fn prefers<N: Rounding>(self, a: &N, b: &N, margin: f64) -> bool {
        if self == Self::Max { a.exceeds(b, margin) } else { b.exceeds(a, margin) }
    }

    /// Its P(win) + P(draw) / 2, where the value is Max's P(win) - P(lose).
    pub(crate) fn score(self, value: &Estimate) -> Estimate {
        let half = Ratio::new(1, 2);
        Estimate::exactly(half.clone()).plus(&self.view(&half), value)
    }

    #[inline]
    pub(super) fn other(self) -> Self {
        if self == Self::Max { Self::Min } else { Self::Max }
    }
}

/// Why a graph cannot be solved.
pub(crate) enum Obstacle {
    /// The states that lead back to each other have more than so many edges.
    TooManyEdges(usize),
    /// Play can last so long that bounds on its value take too much work.
    LongPlay,
}

/// The moves of one state, of which there is at least one.
#[derive(Default)]
pub(crate) struct Moves {
    pub(crate) chooser: Chooser,
    /// Each move's label, and where its edges end.
    pub(crate) ends: Vec<(u16, usize)>,
    pub(crate) edges: Vec<Edge>,
}

impl Moves {
    /// Becomes the moves of the state's [`mirror`].
    #[inline]
    pub(crate) fn mirror(&mut self) {
        self.chooser = self.chooser.other();
        self.edges.iter_mut().for_each(|edge| edge.target = mirror(edge.target));
    }

    /// Drops the move of a label, if there is one.
    pub(crate) fn remove(&mut self, label: u16) {
        let Some(place) = self.ends.iter().position(|end| end.0 == label) else { return };
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before].1);
        let length = self.edges.drain(start..self.ends.remove(place).1).len();
        self.ends[place..].iter_mut().for_each(|end| end.1 -= length);
    }

    /// Each move's label and edges, whose chances are above 0 and total 1.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u16, &[Edge])> {
        let mut start = 0;
        (self.ends.iter())
            .map(move |&(label, end)| (label, &self.edges[std::mem::replace(&mut start, end)..end]))
    }
}

/// A game whose states are all known, and whose moves are made again whenever they are asked for.
pub(crate) trait Graph {
    /// The number of states, the ends included.
    fn states(&self) -> usize;
    /// The chances whose numbers the edges hold.
    fn chances(&self) -> &[Ratio];
    /// Replaces `moves` with those of a state that is no end, or with `only` the one of a label.
    fn moves(&mut self, state: u32, only: Option<u16>, moves: &mut Moves) -> Result<()>;
    /// The cause and the cure, in the words of what the graph stands for.
    fn refusal(&self, obstacle: Obstacle) -> Error;

    /// Whether each state has a [`mirror`], whose moves are the mirrors of its own. Max then
    /// chooses in the even states, the first of which is twice [`ENDS`].
    fn is_mirrored(&self) -> bool {
        false
    }

    /// The memory that it takes, unless the budget has counted that.
    fn bytes(&self) -> usize {
        0
    }

    /// Frees the memory that only saves time, and tells whether there was any.
    fn shed(&mut self) -> bool {
        false
    }
}
