//! Fractions that are reduced only when they outgrow a machine word.
//!
//! Most of the time of exact arithmetic goes to common divisors, and a roll seldom needs them.

use std::cmp::Ordering;
use std::num::NonZeroU64;

use crate::number::{Arithmetic, Ratio, Real, Scalar};
use crate::roll::{first_word_of, first_word_over};

/// A number that equals the `T` which the same operations would give.
#[derive(Clone)]
pub(super) enum Loose<T = Ratio> {
    /// The denominator fits 63 bits.
    Small(i64, NonZeroU64),
    Grown(Box<T>),
}

/// What a [`Loose`] number falls back on.
pub(super) trait Tight: Arithmetic {
    fn small(&self) -> Option<Parts>;
}

impl Tight for Ratio {
    fn small(&self) -> Option<Parts> {
        self.small()
    }
}

impl Tight for Real {
    fn small(&self) -> Option<Parts> {
        self.exact()?.small()
    }
}

/// A numerator, and a denominator above 0.
type Parts = (i64, i64);

impl<T: Tight> Loose<T> {
    #[inline]
    fn new((numerator, denominator): Parts) -> Self {
        Self::Small(numerator, NonZeroU64::new(denominator as u64).unwrap_or(NonZeroU64::MIN))
    }

    #[inline]
    fn parts(&self) -> Option<Parts> {
        match self {
            Self::Small(numerator, denominator) => Some((*numerator, denominator.get() as i64)),
            Self::Grown(_) => None,
        }
    }

    #[inline]
    fn tight(&self) -> T {
        match self {
            Self::Small(whole, NonZeroU64::MIN) => T::of(&whole.into()),
            Self::Small(numerator, denominator) => T::of(&Ratio::new(numerator, denominator.get())),
            Self::Grown(grown) => T::clone(grown),
        }
    }

    #[cold]
    fn loosened(tight: T) -> Self {
        tight.small().map_or_else(|| Self::Grown(Box::new(tight)), Self::new)
    }

    #[inline]
    fn combine(
        &self,
        other: &Self,
        loosely: impl Fn(Parts, Parts) -> Option<Parts>,
        tightly: fn(&T, &T) -> T,
    ) -> Self {
        match self.parts().zip(other.parts()).and_then(|(a, b)| loosely(a, b)) {
            Some(parts) => Self::new(parts),
            None => self.combine_tightly(other, tightly),
        }
    }

    #[cold]
    fn combine_tightly(&self, other: &Self, tightly: fn(&T, &T) -> T) -> Self {
        Self::loosened(tightly(&self.tight(), &other.tight()))
    }

    #[cold]
    fn order_tightly(&self, other: &Self) -> Option<Ordering> {
        self.tight().order(&other.tight())
    }
}

/// Two numerators over one denominator.
#[inline]
fn level((a, b): Parts, (c, d): Parts) -> Option<(i64, i64, i64)> {
    // A long sum soon has a denominator that those of its next terms divide.
    const LONG: i64 = 1 << 24;
    if b == d {
        Some((a, c, b))
    } else if b > LONG && b % d == 0 {
        Some((a, c.checked_mul(b / d)?, b))
    } else {
        Some((a.checked_mul(d)?, c.checked_mul(b)?, b.checked_mul(d)?))
    }
}

impl<T: Tight> Arithmetic for Loose<T> {
    #[inline]
    fn of(exact: &Ratio) -> Self {
        exact.small().map_or_else(|| Self::loosened(T::of(exact)), Self::new)
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        let sum = |a, b| level(a, b).and_then(|(a, c, below)| Some((a.checked_add(c)?, below)));
        self.combine(other, sum, T::plus)
    }

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        let gap = |a, b| level(a, b).and_then(|(a, c, below)| Some((a.checked_sub(c)?, below)));
        self.combine(other, gap, T::minus)
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self.combine(other, |(a, b), (c, d)| a.checked_mul(c).zip(b.checked_mul(d)), T::times)
    }

    #[inline]
    fn over(&self, other: &Self) -> Self {
        let quotient = |(a, b): Parts, (c, d): Parts| {
            a.checked_mul(d * c.signum()).zip(b.checked_mul(c.checked_abs()?))
        };
        self.combine(other, quotient, T::over)
    }

    #[inline]
    fn order(&self, other: &Self) -> Option<Ordering> {
        let wide = i128::from;
        match self.parts().zip(other.parts()) {
            Some(((a, b), (c, d))) => Some((wide(a) * wide(d)).cmp(&(wide(c) * wide(b)))),
            None => self.order_tightly(other),
        }
    }

    #[inline]
    fn zero() -> Self {
        Self::new((0, 1))
    }

    #[inline]
    fn one() -> Self {
        Self::new((1, 1))
    }

    #[inline]
    fn is_zero(&self) -> bool {
        matches!(self, Self::Small(0, _))
    }
}

impl Scalar for Loose {
    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        self.order(other).expect("ratios are ordered")
    }

    fn floor(&self) -> Self {
        match self.parts() {
            Some((numerator, denominator)) => Self::new((numerator.div_euclid(denominator), 1)),
            None => Self::loosened(self.tight().floor()),
        }
    }

    #[inline]
    fn ratio(&self) -> Ratio {
        self.tight()
    }

    #[inline]
    fn is_too_long(&self) -> bool {
        matches!(self, Self::Grown(grown) if grown.is_too_long())
    }
}

impl Loose<Real> {
    /// The first word of a boundary in [0, 1], unless only bounds on it are known.
    #[inline]
    pub(super) fn first_word(&self) -> Option<u32> {
        match self {
            Self::Small(above, below) => Some(first_word_over(*above as u64, below.get())),
            Self::Grown(grown) => grown.exact().map(first_word_of),
        }
    }
}

impl From<Loose> for Loose<Real> {
    #[inline]
    fn from(loose: Loose) -> Self {
        match loose {
            Loose::Small(numerator, denominator) => Self::Small(numerator, denominator),
            Loose::Grown(grown) => Self::loosened((*grown).into()),
        }
    }
}

impl From<Loose> for Ratio {
    fn from(loose: Loose) -> Self {
        loose.tight()
    }
}

impl From<Loose> for Real {
    fn from(loose: Loose) -> Self {
        loose.tight().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loose_arithmetic_equals_exact_arithmetic() {
        let sizes = [1, 2, 6, 3 << 24, 1 << 32, i64::MAX - 1, i64::MAX];
        let numerators = sizes.into_iter().flat_map(|size| [size, -size]).chain([0, i64::MIN]);
        let mut edges: Vec<Loose> =
            numerators.flat_map(|above| sizes.map(|below| Loose::new((above, below)))).collect();
        edges.push(Loose::of(&Ratio::new(u128::MAX, 7)));
        for (a, b) in edges.iter().flat_map(|a| edges.iter().map(move |b| (a, b))) {
            let (x, y) = (a.ratio(), b.ratio());
            assert_eq!(
                [a.plus(b), a.minus(b), a.times(b)].map(Ratio::from),
                [&x + &y, &x - &y, &x * &y]
            );
            assert_eq!((!b.is_zero()).then(|| a.over(b).ratio()), x.checked_div(&y));
            assert_eq!((a.compare(b), a.floor().ratio()), (x.cmp(&y), x.floor()));
        }
    }
}
