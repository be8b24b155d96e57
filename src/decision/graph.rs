//! What the solver is given: numbered states, their moves, and where those lead.

use crate::error::{Error, Result};
use crate::markov::Edge;
use crate::number::{Estimate, Ratio, Rounding};

/// The states below this number are the ends: Max's win, Min's win and the draw.
pub(crate) const ENDS: u32 = 3;
pub(crate) const DRAW: u32 = 2;

/// Who picks a state's move: the one who wants its value high, or the one who wants it low.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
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
    Tangled(usize),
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
}
