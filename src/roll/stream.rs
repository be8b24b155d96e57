//! The seeded stream of draws, whose definition never changes.

use super::draws::{Draws, Sealed};
use super::philox::philox;

/// A seeded sequence of draws, the same on every machine and in every release.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stream {
    seed: u64,
    number: u32,
    position: u64,
}

impl Stream {
    /// Stream number 0 of this seed, at its first draw.
    pub fn new(seed: u64) -> Self {
        Self { seed, number: 0, position: 0 }
    }

    /// The independent stream of the same seed that has this number, at the same position.
    #[must_use]
    pub fn with_number(self, number: u32) -> Self {
        Self { number, ..self }
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Which of the seed's streams this is.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// The next draw, counted from 0.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Makes `draw` the next draw, in constant time.
    pub fn seek(&mut self, draw: u64) {
        self.position = draw;
    }

    fn word(&self, draw: u64, j: u32) -> u32 {
        let block = draw / 4;
        let counter = [block as u32, (block >> 32) as u32, j, self.number];
        philox(counter, [self.seed as u32, (self.seed >> 32) as u32])[(draw % 4) as usize]
    }
}

impl Sealed for Stream {}

impl Draws for Stream {
    fn first_word(&mut self) -> u32 {
        self.position = self.position.wrapping_add(1);
        self.later_word(0)
    }

    fn later_word(&mut self, j: u32) -> u32 {
        self.word(self.position.wrapping_sub(1), j)
    }
}
