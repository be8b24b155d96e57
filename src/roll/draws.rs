//! Where rolls get their randomness.

/// A source of draws: real numbers in [0, 1), read 32 bits at a time.
///
/// [`Stream`](crate::Stream) is one, and [`Words`] makes one of any source of 32-bit words.
/// With the feature `rand_0_10`, so is each of rand's generators. The trait is sealed.
pub trait Draws: Sealed {
    /// Starts the next draw, and gives its first 32 bits.
    fn first_word(&mut self) -> u32;

    /// Word `j` of the draw that was started last, asked for in order from 1.
    fn later_word(&mut self, j: u32) -> u32;
}

/// Keeps [`Draws`] free to grow.
pub trait Sealed {}

/// Draws from any source of uniformly random 32-bit words.
#[derive(Clone, Debug)]
pub struct Words<F>(pub F);

impl<F: FnMut() -> u32> Sealed for Words<F> {}

impl<F: FnMut() -> u32> Draws for Words<F> {
    #[inline]
    fn first_word(&mut self) -> u32 {
        (self.0)()
    }

    #[inline]
    fn later_word(&mut self, _: u32) -> u32 {
        (self.0)()
    }
}
