//! Long sums of products, whose fractions are seldom reduced.
//!
//! Reducing is most of the cost of a long fraction, and products of decimal chances have next to
//! nothing to cancel. So a fraction is reduced only when its length has doubled since the last time.

use std::borrow::Cow;
use std::sync::Arc;

use dashu_base::{BitTest, DivRem, Gcd};
use dashu_int::{IBig, UBig};

use super::{Arithmetic, EXACT_BITS, Enclosure, ExactQuota, Interval, Ratio};
use crate::budget::block_bytes;

/// Fractions of up to so many bits are as quick to reduce at once.
const SHORT: usize = 128;

/// An [`Enclosure`] whose fraction need not be in lowest terms.
#[derive(Clone)]
pub(crate) enum Unreduced {
    Reduced(Enclosure),
    Raw(Arc<Fraction>),
}

/// A fraction that is not 0.
pub(crate) struct Fraction {
    numerator: IBig,
    denominator: UBig,
    /// The length of the longest fraction in lowest terms that went into it.
    reduced_bits: usize,
}

impl Fraction {
    fn bits(&self) -> usize {
        self.numerator.bit_len().max(self.denominator.bit_len())
    }

    fn reduced(&self) -> Ratio {
        Ratio::from_parts(self.numerator.clone(), self.denominator.clone())
    }
}

/// Adds a fraction to a sum, over their least common denominator. Two denominators mostly differ by
/// short factors, which Euclid finds soon.
pub(super) fn add_fraction((sum, common): (&mut IBig, &mut UBig), above: &IBig, below: &UBig) {
    let (mut times, rest) = (&*common).div_rem(below);
    if !rest.is_zero() {
        let shared = below.gcd(&rest);
        let missing = below / &shared;
        times = &*common / shared;
        *sum *= &missing;
        *common *= missing;
    }
    *sum += above * times;
}

impl Unreduced {
    pub(crate) const ZERO: Self = Self::Reduced(Enclosure::ZERO);
    pub(crate) const ONE: Self = Self::Reduced(Enclosure::ONE);

    #[inline]
    pub(crate) fn is_zero(&self) -> bool {
        matches!(self, Self::Reduced(reduced) if reduced.is_zero())
    }

    #[inline]
    pub(crate) fn is_one(&self) -> bool {
        matches!(self, Self::Reduced(reduced) if reduced.is_one())
    }

    #[inline]
    pub(crate) fn is_exact(&self) -> bool {
        !matches!(self, Self::Reduced(Enclosure::Bounded(_)))
    }

    /// In lowest terms.
    pub(crate) fn reduced(self) -> Enclosure {
        match self {
            Self::Reduced(reduced) => reduced,
            Self::Raw(raw) => raw.reduced().into(),
        }
    }

    /// The bytes that it keeps on the heap.
    #[inline]
    pub(crate) fn heap_bytes(&self) -> usize {
        match self {
            Self::Reduced(reduced) => reduced.heap_bytes(),
            Self::Raw(raw) => {
                block_bytes(16 + size_of::<Fraction>()) + 2 * block_bytes(raw.bits() / 7 + 24)
            }
        }
    }

    /// `self += term`.
    #[inline]
    pub(crate) fn add(&mut self, term: &Self, quota: &ExactQuota) {
        self.add_product(term, &Self::ONE, quota);
    }

    /// `self += a * b`.
    #[inline]
    pub(crate) fn add_product(&mut self, a: &Self, b: &Self, quota: &ExactQuota) {
        if a.is_zero() || b.is_zero() {
            return;
        }
        let is_exact = self.is_exact() && a.is_exact() && b.is_exact() && quota.left() > 0;
        let is_long = is_exact && self.bits().0.max(a.bits().0 + b.bits().0) > SHORT;
        match (&mut *self, a, b) {
            _ if is_long => *self = self.with_product(a, b, quota),
            (Self::Reduced(sum), Self::Reduced(a), Self::Reduced(b)) => {
                quota.add_product(sum, a, b)
            }
            _ => {
                let sum = self.interval().plus(&a.interval().times(&b.interval()));
                *self = Self::Reduced(sum.into());
            }
        }
    }

    /// The divisor is positive.
    pub(crate) fn over(self, divisor: &Enclosure, quota: &ExactQuota) -> Self {
        match self {
            _ if divisor.is_one() => self,
            Self::Raw(_) if quota.left() == 0 || divisor.exact().is_none() => {
                Self::Reduced(self.interval().over(&divisor.interval()).into())
            }
            _ => Self::Reduced(self.reduced().over(divisor)),
        }
    }

    fn interval(&self) -> Interval {
        match self {
            Self::Reduced(reduced) => reduced.interval(),
            Self::Raw(raw) => Interval::quotient(raw.numerator.clone(), raw.denominator.clone()),
        }
    }

    /// Its length, and that of the longest fraction in lowest terms that went into it.
    #[inline]
    fn bits(&self) -> (usize, usize) {
        match self {
            Self::Reduced(reduced) => reduced.exact().map_or((0, 0), |it| (it.bits(), it.bits())),
            Self::Raw(raw) => (raw.bits(), raw.reduced_bits),
        }
    }

    /// The numerator and the denominator of one that is exact.
    fn parts(&self) -> (Cow<'_, IBig>, Cow<'_, UBig>) {
        match self {
            Self::Raw(raw) => (Cow::Borrowed(&raw.numerator), Cow::Borrowed(&raw.denominator)),
            Self::Reduced(reduced) => match reduced.exact().expect("the caller looked").big() {
                Cow::Borrowed(big) => {
                    (Cow::Borrowed(big.numerator()), Cow::Borrowed(big.denominator()))
                }
                Cow::Owned(small) => {
                    let (numerator, denominator) = small.into_parts();
                    (Cow::Owned(numerator), Cow::Owned(denominator))
                }
            },
        }
    }

    /// `self + a * b`, where all three are exact.
    fn with_product(&self, a: &Self, b: &Self, quota: &ExactQuota) -> Self {
        if self.is_zero() && (a.is_one() || b.is_one()) {
            return if a.is_one() { b } else { a }.clone();
        }
        let reduced_bits = self.bits().1.max(a.bits().1).max(b.bits().1);
        let (a, b) = (a.parts(), b.parts());
        let mut sum =
            Fraction { numerator: &*a.0 * &*b.0, denominator: &*a.1 * &*b.1, reduced_bits };
        if !self.is_zero() {
            let (numerator, denominator) = self.parts();
            add_fraction((&mut sum.numerator, &mut sum.denominator), &numerator, &denominator);
        }
        let bits = sum.bits();
        // In lowest terms it might be half as long, and so no more is asked for it.
        quota.spend(bits.min(2 * reduced_bits + SHORT) / 2);
        if sum.numerator.as_ubig() == Some(&sum.denominator) {
            return Self::ONE;
        }
        if !sum.numerator.is_zero() && bits > SHORT && bits <= (2 * reduced_bits).min(EXACT_BITS) {
            return Self::Raw(Arc::new(sum));
        }
        // A long number that the user wrote stays exact for as long as it does not grow.
        let sum = sum.reduced();
        quota.spend(if bits > EXACT_BITS { sum.bits() * 3 / 4 } else { 0 });
        let is_kept = sum.bits() <= EXACT_BITS.max(reduced_bits);
        Self::Reduced(if is_kept { sum.into() } else { Interval::of(&sum).into() })
    }
}

impl Default for Unreduced {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<Enclosure> for Unreduced {
    #[inline]
    fn from(reduced: Enclosure) -> Self {
        Self::Reduced(reduced)
    }
}

impl From<&Enclosure> for Unreduced {
    #[inline]
    fn from(reduced: &Enclosure) -> Self {
        Self::Reduced(reduced.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_of_products_are_the_fractions_or_hold_them() {
        let factors = ["0.994", "7/2100", "2100/7", "1", "1/3", "3", "1e-30", "0.051", "0"];
        let factors = factors.map(|factor| factor.parse::<Ratio>().unwrap());
        for (steps, stays_exact) in [(u64::MAX, true), (100_000, false)] {
            let (quota, mut seed) = (ExactQuota::of(steps), 1usize);
            let mut below = |bound: usize| {
                seed = seed * 75 % 65_537;
                seed % bound
            };
            let mut all = vec![(Unreduced::ONE, Ratio::ONE); 5];
            for _ in 0..1500 {
                let ((term, truth), factor) = (all[below(5)].clone(), &factors[below(9)]);
                let (is_new, sum) = (below(3) == 0 && !factor.is_zero(), &mut all[below(5)]);
                if is_new {
                    *sum = (term.over(&Enclosure::of(factor), &quota), truth / factor);
                } else {
                    sum.0.add_product(&term, &Enclosure::of(factor).into(), &quota);
                    sum.1 += truth * factor;
                }
            }
            for (sum, truth) in all {
                let (sum, truth) = (sum.reduced(), Enclosure::from(truth));
                assert_eq!(sum == truth, stays_exact);
                assert!(sum.order(&truth).is_none_or(|order| order.is_eq()));
                assert!(sum.minus(&truth).over(&truth).roughly() < 1e-30);
            }
        }
    }
}
