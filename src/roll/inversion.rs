//! The exact place of a draw among boundaries, reading no more of its words than that takes.

use std::ops::Range;

use dashu_base::{BitTest, DivRem};
use dashu_int::UBig;

use super::draws::Draws;
use crate::number::Ratio;

/// A fraction in [0, 1), written in base 2^32.
pub(super) trait Boundary {
    /// Word `j`, and whether all the words after it are 0.
    fn word(&self, j: u32) -> (u32, bool);

    /// The length of the denominator.
    fn bits(&self) -> usize;
}

/// A numerator and a denominator.
impl Boundary for (u64, u64) {
    #[inline]
    fn word(&self, j: u32) -> (u32, bool) {
        let (numerator, denominator) = (u128::from(self.0), u128::from(self.1));
        let shifted = (0..j).fold(numerator << 32, |shifted, _| (shifted % denominator) << 32);
        let word = shifted / denominator;
        (word as u32, word * denominator == shifted)
    }

    fn bits(&self) -> usize {
        self.1.bit_len()
    }
}

/// A numerator and a denominator.
impl Boundary for (UBig, &UBig) {
    fn word(&self, j: u32) -> (u32, bool) {
        let (words, rest) = (&self.0 << (32 * (j as usize + 1))).div_rem(self.1);
        (words & u32::MAX, rest.is_zero())
    }

    fn bits(&self) -> usize {
        self.1.bit_len()
    }
}

impl Boundary for &Ratio {
    #[inline]
    fn word(&self, j: u32) -> (u32, bool) {
        if let Some((numerator, denominator)) = self.small() {
            return (numerator as u64, denominator as u64).word(j);
        }
        let big = self.big();
        (big.numerator().clone().into_parts().1, big.denominator()).word(j)
    }

    fn bits(&self) -> usize {
        Ratio::bits(self)
    }
}

/// The first word of a boundary in [0, 1]; that of 1 is the greatest word.
#[inline]
pub(crate) fn first_word_of(boundary: &Ratio) -> u32 {
    if *boundary == Ratio::ONE { u32::MAX } else { boundary.word(0).0 }
}

/// The first word of a fraction in [0, 1], which need not be in lowest terms.
#[inline]
pub(crate) fn first_word_over(numerator: u64, denominator: u64) -> u32 {
    let word = match u32::try_from(numerator) {
        Ok(_) => (numerator << 32) / denominator,
        Err(_) => ((u128::from(numerator) << 32) / u128::from(denominator)) as u64,
    };
    word.min(u32::MAX.into()) as u32
}

/// The interval that holds the draw which started with `w0`, given the ascending inner
/// boundaries in [0, 1].
pub(crate) fn find_exactly(
    w0: u32,
    draws: &mut (impl Draws + ?Sized),
    boundaries: &[Ratio],
) -> usize {
    let below_one = boundaries.partition_point(|boundary| *boundary != Ratio::ONE);
    passed(w0, draws, 0..below_one as u64, |index| &boundaries[index as usize]) as usize
}

/// floor(u * n) for the next draw u, where n is at least 1.
#[inline]
pub(crate) fn uniform(draws: &mut (impl Draws + ?Sized), n: u64) -> u64 {
    let w0 = draws.first_word();
    let (least, greatest) = scaled(w0, n);
    if least == greatest {
        return least;
    }
    passed(w0, draws, least..greatest, |index| (index + 1, n))
}

/// The least and the greatest value of floor(u * n) for a draw u that starts with `w0`.
#[inline]
pub(crate) fn scaled(w0: u32, n: u64) -> (u64, u64) {
    let product = u128::from(w0) * u128::from(n);
    ((product >> 32) as u64, ((product + u128::from(n - 1)) >> 32) as u64)
}

/// The first of the ascending boundaries in `open` that lies above the draw, or else the end.
#[cold]
pub(super) fn passed<B: Boundary>(
    w0: u32,
    draws: &mut (impl Draws + ?Sized),
    mut open: Range<u64>,
    boundary: impl Fn(u64) -> B,
) -> u64 {
    // A source that follows a boundary this much further than any two boundaries can agree is
    // stuck, as a constant is, and is taken to be on it. A random one does so once in 2^2048.
    const STUCK: usize = 64;
    let (mut j, mut word) = (0, w0);
    loop {
        open.end = first_failing(open.clone(), |index| boundary(index).word(j).0 <= word);
        open.start = first_failing(open.clone(), |index| {
            let (theirs, ends) = boundary(index).word(j);
            theirs < word || ends
        });
        let stuck = |index| j as usize > STUCK + boundary(index).bits() / 16;
        if open.is_empty() || stuck(open.start) && stuck(open.end - 1) {
            return open.end;
        }
        j += 1;
        word = draws.later_word(j);
    }
}

/// Binary search, where all that pass the test come first.
fn first_failing(Range { mut start, mut end }: Range<u64>, test: impl Fn(u64) -> bool) -> u64 {
    while start < end {
        let middle = start.midpoint(end);
        if test(middle) {
            start = middle + 1;
        } else {
            end = middle;
        }
    }
    start
}
