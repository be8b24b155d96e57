//! Floats, long fixed-point numbers and fractions, as numbers whose rounding has a known bound.

use std::cmp::Ordering;

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};

use super::unreduced::add_fraction;
use super::{Arithmetic, Ratio};

/// A number whose rounding is bounded, so that a result can be proved after it was found.
pub(crate) trait Rounding: Arithmetic + Default {
    /// Twice the most by which converting a fraction, or one sum or product, can be off when all
    /// numbers involved lie within [-2, 2]. For larger numbers it grows in proportion.
    const UNIT: f64;
    const IS_EXACT: bool = Self::UNIT == 0.0;

    /// The value, to 15 digits.
    fn float(&self) -> f64;
    /// For a fraction, the very value of a finite float, and not its shortest decimal.
    fn from_float(float: f64) -> Self;
    fn to_ratio(&self) -> Ratio;
    /// The time that an operation with it takes, in about that of one with floats.
    fn cost(&self) -> u64;

    /// Its length in bits, if that can grow.
    fn bits(&self) -> usize {
        0
    }

    /// About the memory that it takes outside itself.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// Whether it is more than `margin` above `other`. Fractions need no margin.
    #[inline]
    fn exceeds(&self, other: &Self, margin: f64) -> bool {
        if Self::IS_EXACT {
            self.order(other) == Some(Ordering::Greater)
        } else {
            self.minus(other).float() > margin
        }
    }

    /// `start` plus the sum of the products.
    #[inline]
    fn dot<'a>(start: &Self, pairs: impl Iterator<Item = (&'a Self, &'a Self)>) -> Self
    where
        Self: 'a,
    {
        pairs.fold(start.clone(), |sum, (a, b)| sum.plus(&a.times(b)))
    }
}

impl Rounding for f64 {
    const UNIT: f64 = f64::EPSILON;

    #[inline]
    fn float(&self) -> f64 {
        *self
    }

    #[inline]
    fn from_float(float: f64) -> Self {
        float
    }

    fn to_ratio(&self) -> Ratio {
        Ratio::from_float(*self)
    }

    #[inline]
    fn cost(&self) -> u64 {
        1
    }
}

/// A whole number of steps of 2^-PLACES.
#[derive(Clone, Default)]
pub(crate) struct Fixed<const PLACES: usize>(IBig);

impl<const PLACES: usize> Arithmetic for Fixed<PLACES> {
    fn of(exact: &Ratio) -> Self {
        let exact = exact.big();
        Self((exact.numerator() << PLACES) / exact.denominator())
    }

    fn plus(&self, other: &Self) -> Self {
        Self(&self.0 + &other.0)
    }

    fn minus(&self, other: &Self) -> Self {
        Self(&self.0 - &other.0)
    }

    fn times(&self, other: &Self) -> Self {
        Self((&self.0 * &other.0) >> PLACES)
    }

    fn over(&self, other: &Self) -> Self {
        Self((&self.0 << PLACES) / &other.0)
    }

    fn order(&self, other: &Self) -> Option<Ordering> {
        Some(self.0.cmp(&other.0))
    }

    fn zero() -> Self {
        Self(IBig::ZERO)
    }

    fn one() -> Self {
        Self(IBig::ONE << PLACES)
    }
}

impl<const PLACES: usize> Rounding for Fixed<PLACES> {
    const UNIT: f64 = f64::from_bits((1023 + 2 - PLACES as u64) << 52);

    fn float(&self) -> f64 {
        let dropped = self.0.bit_len().saturating_sub(100);
        libm::scalbn((&self.0 >> dropped).to_f64().value(), dropped as i32 - PLACES as i32)
    }

    fn from_float(float: f64) -> Self {
        let (fraction, exponent) = libm::frexp(float);
        let mantissa = IBig::from(libm::scalbn(fraction, 53) as i64);
        let shift = PLACES as isize + exponent as isize - 53;
        Self(if shift < 0 { mantissa >> shift.unsigned_abs() } else { mantissa << shift as usize })
    }

    fn to_ratio(&self) -> Ratio {
        Ratio::from_parts(self.0.clone(), UBig::ONE << PLACES)
    }

    fn cost(&self) -> u64 {
        16 + PLACES as u64 / 12
    }

    fn heap_bytes(&self) -> usize {
        if PLACES < 128 { 0 } else { 32 + PLACES / 8 }
    }
}

impl Rounding for Ratio {
    const UNIT: f64 = 0.0;

    fn float(&self) -> f64 {
        self.to_f64()
    }

    fn from_float(float: f64) -> Self {
        Self::from_big(float.try_into().unwrap_or_default())
    }

    fn to_ratio(&self) -> Ratio {
        self.clone()
    }

    fn cost(&self) -> u64 {
        match self.bits() as u64 / 64 {
            0 => 30,
            words => 150 + 100 * words + 2 * words * words,
        }
    }

    fn bits(&self) -> usize {
        self.bits()
    }

    fn heap_bytes(&self) -> usize {
        Ratio::heap_bytes(self)
    }

    /// Keeps one common denominator, and reduces once.
    fn dot<'a>(start: &Self, pairs: impl Iterator<Item = (&'a Self, &'a Self)>) -> Self {
        let (mut sum, mut common) = start.big().into_owned().into_parts();
        for (a, b) in pairs.filter(|(_, b)| !b.is_zero()) {
            let (a, b) = (a.big(), b.big());
            let (above, below) = (a.numerator() * b.numerator(), a.denominator() * b.denominator());
            add_fraction((&mut sum, &mut common), &above, &below);
        }
        Self::from_parts(sum, common)
    }
}
