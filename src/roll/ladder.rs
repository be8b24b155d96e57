//! Finds a draw's interval from its first word alone.

/// The first words of the ascending inner boundaries between intervals of [0, 1).
#[derive(Clone, Debug)]
pub(crate) struct Ladder {
    floors: Vec<u32>,
}

impl Ladder {
    pub(crate) fn new(floors: Vec<u32>) -> Self {
        Self { floors }
    }

    /// The interval of a draw that starts with `w0`, unless a boundary starts with it too.
    #[inline]
    pub(crate) fn find(&self, w0: u32) -> Option<usize> {
        self.floors.binary_search(&w0).err()
    }
}
