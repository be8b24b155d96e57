//! The limits on a solve, and the memory that a pass counts against its budget.

use super::graph::{Graph, Obstacle};
use crate::markov::{Effort, Stop};

/// The work that fractions may take when nobody asked for them, and the most states for which
/// they are then tried: a moment's worth.
pub(super) const CASUAL_WORK: u64 = 40_000_000;
pub(super) const CASUAL_STATES: usize = 20_000;
/// The work after which longer numbers are given up: some minutes' worth.
pub(super) const PATIENT_WORK: u64 = 100_000_000_000;
/// The most bytes that fractions may fill.
pub(super) const MAX_HEAP: usize = 1 << 30;
/// The most edges within one part.
const MAX_EDGES: usize = 400_000_000;

#[inline]
pub(super) fn check_edges(graph: &dyn Graph, edges: usize) -> Result<(), Stop> {
    if edges > MAX_EDGES {
        return Err(graph.refusal(Obstacle::TooManyEdges(MAX_EDGES)).into());
    }
    Ok(())
}

/// The bytes of a pass. Buffers serve again, so none shrinks.
#[derive(Default)]
pub(super) struct Footprint {
    /// Of the graph and the lists by state.
    fixed: usize,
    /// The most that the search for parts, and that a part, has taken.
    search: usize,
    part: usize,
    /// Of the values' digits.
    pub(super) heap: usize,
    /// How many states the search has entered and not yet solved.
    pub(super) entered: usize,
}

impl Footprint {
    pub(super) fn new(fixed: usize, effort: &mut Effort<'_>) -> Result<Self, Stop> {
        effort.hold(fixed).map(|()| Self { fixed, ..Self::default() })
    }

    /// Notes that the search enters a state, and now has so many `edges` to follow.
    #[inline]
    pub(super) fn enter(&mut self, edges: usize, effort: &mut Effort<'_>) -> Result<(), Stop> {
        self.entered += 1;
        self.search = self.search.max(4 * edges + 36 * self.entered);
        self.hold_part(0, effort)
    }

    #[inline]
    pub(super) fn hold_part(&mut self, bytes: usize, effort: &mut Effort<'_>) -> Result<(), Stop> {
        self.part = self.part.max(bytes);
        effort.hold(self.fixed + self.search + self.part + self.heap)
    }
}
