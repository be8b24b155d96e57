//! Where rolls get their randomness.

use super::stream::Stream;

/// A source of draws: real numbers in [0, 1), read 32 bits at a time.
///
/// [`Stream`] is one, and [`Words`] makes one of any source of 32-bit words. With the feature
/// `rand_0_10`, so is each of rand's generators. The trait is sealed.
pub trait Draws: Sealed {
    /// Starts the next draw, and gives its first 32 bits.
    fn first_word(&mut self) -> u32;

    /// Word `j` of the draw that was started last, asked for in order from 1.
    fn later_word(&mut self, j: u32) -> u32;
}

/// Keeps [`Draws`] free to grow.
pub trait Sealed {
    /// The stream, if this is one. Only a stream can be read ahead in batches: in any other
    /// source, a draw's later words come before the next draw's first.
    #[inline]
    fn as_stream(&mut self) -> Option<&mut Stream> {
        None
    }
}

impl Sealed for Stream {
    #[inline]
    fn as_stream(&mut self) -> Option<&mut Stream> {
        Some(self)
    }
}

impl Draws for Stream {
    #[inline]
    fn first_word(&mut self) -> u32 {
        self.first_word_with(|_| ())
    }

    fn later_word(&mut self, j: u32) -> u32 {
        self.word(self.position().wrapping_sub(1), j)
    }
}

/// Draws from any source of uniformly random 32-bit words.
///
/// A roll takes one word, and more only while those that it has taken leave the row open. A
/// source that stays on a boundary, as a constant can, gets the row that starts there.
///
/// ```
/// use oddsmith::{RoundTable, Words};
///
/// let mut state = 1_u64;
/// let mut generator = Words(|| {
///     state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
///     (state >> 32) as u32
/// });
/// assert_eq!(RoundTable::new([20, 5, 30, 45])?.roll(&mut generator), 2);
/// # Ok::<(), oddsmith::Error>(())
/// ```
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
