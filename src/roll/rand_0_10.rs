//! Rolling from the generators of rand 0.10, and sampling tables as its distributions.

use rand::Rng;
use rand::distr::Distribution;

use super::draws::{Draws, Sealed, Words};
use super::{DynamicTable, RoundTable};

impl<R: Rng + ?Sized> Sealed for R {}

impl<R: Rng + ?Sized> Draws for R {
    #[inline]
    fn first_word(&mut self) -> u32 {
        self.next_u32()
    }

    #[inline]
    fn later_word(&mut self, _: u32) -> u32 {
        self.next_u32()
    }
}

impl Distribution<usize> for RoundTable {
    #[inline]
    fn sample<R: Rng + ?Sized>(&self, generator: &mut R) -> usize {
        self.roll(&mut Words(|| generator.next_u32()))
    }
}

impl Distribution<usize> for DynamicTable {
    #[inline]
    fn sample<R: Rng + ?Sized>(&self, generator: &mut R) -> usize {
        self.roll(&mut Words(|| generator.next_u32()))
    }
}
