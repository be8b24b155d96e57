//! What the solver knows of a duel: numbered states, their moves, and where those lead.

use crate::error::Result;
use crate::number::Ratio;

/// The states below this number are the ends: the first side's win, the second's, and the draw.
pub(crate) const ENDS: u32 = 3;
pub(crate) const DRAW: u32 = 2;

/// A way in which a move can turn out.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) to: u32,
    /// An index into [`Graph::chances`].
    pub(crate) chance: u32,
}

/// The moves of one state, of which there is at least one.
#[derive(Default)]
pub(crate) struct Moves {
    /// The side that chooses: 0 for the first mover, 1 for the second.
    pub(crate) side: usize,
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
    fn chances(&self) -> &[Ratio];
    /// Replaces `moves` with those of a state that is no end, or with `only` the one of a label.
    fn moves(&mut self, state: u32, only: Option<u16>, moves: &mut Moves) -> Result<()>;
}
