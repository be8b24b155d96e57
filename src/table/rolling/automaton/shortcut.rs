//! The roll that most draws make from some start, such as a pull that gives nothing rare.
//!
//! One comparison finds it, which the CPU guesses and so need not wait for.

use std::ops::Range;

use crate::table::rolling::take::Take;

pub(super) struct Shortcut {
    least: u32,
    words: u32,
    take: Take,
}

impl Shortcut {
    /// No draw takes it.
    pub const NONE: Self = Self { least: 0, words: 0, take: Take::NOTHING };

    /// For a roll of one draw, that starts with one of these words.
    pub fn new(words: Range<u32>, take: Take) -> Self {
        Self { least: words.start, words: words.end - words.start, take }
    }

    #[inline(always)]
    pub fn take(&self, w0: u32) -> Option<&Take> {
        (w0.wrapping_sub(self.least) < self.words).then_some(&self.take)
    }
}
