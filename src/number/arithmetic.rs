//! What formulas, picks and solvers ask of a kind of number, so that each is written once.

use std::cmp::Ordering;

use super::{MAX_BITS, Ratio};
use crate::budget::MAX_DIGITS;

/// Numbers that can be added, multiplied and divided: exactly, rounded or within true bounds.
pub(crate) trait Arithmetic: Clone {
    fn of(exact: &Ratio) -> Self;
    fn plus(&self, other: &Self) -> Self;
    fn minus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    /// The divisor is not 0.
    fn over(&self, other: &Self) -> Self;
    /// `None` if bounds overlap.
    fn order(&self, other: &Self) -> Option<Ordering>;

    #[inline]
    fn zero() -> Self {
        Self::of(&Ratio::ZERO)
    }

    #[inline]
    fn one() -> Self {
        Self::of(&Ratio::ONE)
    }

    /// Whether this is known to be 0.
    #[inline]
    fn is_zero(&self) -> bool {
        self.order(&Self::zero()) == Some(Ordering::Equal)
    }

    fn power(&self, exponent: u64) -> Self {
        let Some(bits) = exponent.checked_ilog2() else { return Self::one() };
        (0..bits).rev().fold(self.clone(), |half, bit| {
            let square = half.times(&half);
            if exponent >> bit & 1 == 1 { square.times(self) } else { square }
        })
    }

    fn total<'a>(terms: impl IntoIterator<Item = &'a Self>) -> Self
    where
        Self: 'a,
    {
        terms.into_iter().fold(Self::zero(), |sum, term| sum.plus(term))
    }
}

/// Exact numbers, in which formulas are evaluated.
pub(crate) trait Scalar: Arithmetic {
    fn compare(&self, other: &Self) -> Ordering;
    fn floor(&self) -> Self;
    /// The value, for a function that is not piecewise linear.
    fn ratio(&self) -> Ratio;
    /// Whether it has passed the limit on digits.
    fn is_too_long(&self) -> bool;
    /// The length of its numerator or its denominator, whichever is longer.
    fn bits(&self) -> usize;

    /// The present value of a number that follows a moving stat.
    #[inline]
    fn moving(&self) -> Option<Ratio> {
        None
    }
}

macro_rules! by_operators {
    ($($Number:ty, of $convert:expr;)*) => {$(
        impl Arithmetic for $Number {
            #[inline]
            fn of(exact: &Ratio) -> Self {
                $convert(exact)
            }

            #[inline]
            fn plus(&self, other: &Self) -> Self {
                self + other
            }

            #[inline]
            fn minus(&self, other: &Self) -> Self {
                self - other
            }

            #[inline]
            fn times(&self, other: &Self) -> Self {
                self * other
            }

            #[inline]
            fn over(&self, other: &Self) -> Self {
                self / other
            }

            #[inline]
            fn order(&self, other: &Self) -> Option<Ordering> {
                self.partial_cmp(other)
            }

            #[inline]
            fn zero() -> Self {
                0.into()
            }

            #[inline]
            fn one() -> Self {
                1.into()
            }
        }
    )*};
}

by_operators! {
    Ratio, of Ratio::clone;
    f64, of Ratio::to_f64;
}

impl Scalar for Ratio {
    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    fn floor(&self) -> Self {
        self.floor()
    }

    fn ratio(&self) -> Ratio {
        self.clone()
    }

    #[inline]
    fn bits(&self) -> usize {
        self.bits()
    }

    #[inline]
    fn is_too_long(&self) -> bool {
        let is_past = |part: Ratio| part.abs().to_string().len() > MAX_DIGITS;
        self.bits() >= MAX_BITS
            && (self.bits() > MAX_BITS || is_past(self.numerator()) || is_past(self.denominator()))
    }
}
