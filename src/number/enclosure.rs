//! The numbers of analysis: exact until they grow too long, and true bounds from then on.

use std::cmp::Ordering;

use dashu_base::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{Arithmetic, Interval, Quantity, Ratio};
use crate::budget::block_bytes;

/// A fraction that grows past this many bits (4,000 digits) gives way to bounds. Longer ones are
/// slow to reduce, and Python by default refuses to read them.
pub(crate) const EXACT_BITS: usize = 13_287;

/// An exact fraction, or true bounds on one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Enclosure {
    Exact(Ratio),
    Bounded(Box<Interval>),
}

impl Enclosure {
    pub(crate) const ZERO: Self = Self::Exact(Ratio::ZERO);
    pub(crate) const ONE: Self = Self::Exact(Ratio::ONE);
    /// What bounds take on the heap.
    pub(crate) const BOUNDS_BYTES: usize = block_bytes(size_of::<Interval>());

    pub(crate) fn exact(&self) -> Option<&Ratio> {
        match self {
            Self::Exact(exact) => Some(exact),
            Self::Bounded(_) => None,
        }
    }

    /// Whether this is known to be 1.
    pub(crate) fn is_one(&self) -> bool {
        matches!(self, Self::Exact(exact) if exact.small() == Some((1, 1)))
    }

    pub(crate) fn interval(&self) -> Interval {
        match self {
            Self::Exact(exact) => Interval::of(exact),
            Self::Bounded(bounds) => **bounds,
        }
    }

    /// The bytes that it keeps on the heap.
    #[inline]
    pub(crate) fn heap_bytes(&self) -> usize {
        self.exact().map_or(Self::BOUNDS_BYTES, Ratio::heap_bytes)
    }

    /// A float near it, for estimates of work that decide no answer.
    pub(crate) fn roughly(&self) -> f64 {
        self.exact().map_or_else(|| self.interval().to_f64_bounds().1, Ratio::to_f64)
    }

    /// The numerators of exact chances over their least common denominator, unless that is long.
    pub(crate) fn over_common<'a>(
        chances: impl Iterator<Item = &'a Self> + Clone,
    ) -> Option<(Vec<UBig>, UBig)> {
        let mut common = UBig::ONE;
        for chance in chances.clone() {
            let chance = chance.exact()?.big();
            common *= chance.denominator() / (&common).gcd(chance.denominator());
            if common.bit_len() > EXACT_BITS {
                return None;
            }
        }
        let numerator = |chance: &Ratio| {
            chance.big().numerator().unsigned_abs() * (&common / chance.big().denominator())
        };
        Some((chances.filter_map(Self::exact).map(numerator).collect(), common))
    }

    /// Narrows the bounds of a value that is known to be a chance.
    pub(crate) fn within_unit(self) -> Self {
        match self {
            Self::Exact(_) => self,
            Self::Bounded(bounds) => bounds.within_unit().into(),
        }
    }

    /// Whole numbers that hold `self * 2^places` between them, for a chance.
    pub(crate) fn scaled(&self, places: usize) -> (UBig, UBig) {
        let (low, high) = match self {
            Self::Exact(exact) => {
                let exact = exact.big();
                let (low, rest) =
                    (exact.numerator() << places).div_rem(IBig::from(exact.denominator().clone()));
                (low.clone(), low + u8::from(!rest.is_zero()))
            }
            Self::Bounded(bounds) => bounds.within_unit().scaled(places),
        };
        (low.try_into().unwrap_or_default(), high.try_into().unwrap_or_default())
    }

    #[inline]
    fn combine(
        &self,
        other: &Self,
        exactly: impl Fn(&Ratio, &Ratio) -> Ratio,
        roughly: impl Fn(&Interval, &Interval) -> Interval,
    ) -> Self {
        let (Self::Exact(a), Self::Exact(b)) = (self, other) else {
            return roughly(&self.interval(), &other.interval()).into();
        };
        let result = exactly(a, b);
        // A long number that the user wrote stays exact for as long as it does not grow.
        if result.bits() > EXACT_BITS && result.bits() > a.bits().max(b.bits()) {
            return Interval::of(&result).into();
        }
        Self::Exact(result)
    }
}

impl Arithmetic for Enclosure {
    #[inline]
    fn of(exact: &Ratio) -> Self {
        Self::Exact(exact.clone())
    }

    fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (zero, term) | (term, zero) if zero.is_zero() => term.clone(),
            _ => self.combine(other, Ratio::plus, Interval::plus),
        }
    }

    fn minus(&self, other: &Self) -> Self {
        self.combine(other, Ratio::minus, Interval::minus)
    }

    fn times(&self, other: &Self) -> Self {
        match (self, other) {
            _ if self.is_zero() || other.is_zero() => Self::ZERO,
            (one, factor) | (factor, one) if one.is_one() => factor.clone(),
            _ => self.combine(other, Ratio::times, Interval::times),
        }
    }

    /// The divisor is positive.
    fn over(&self, other: &Self) -> Self {
        if self.is_zero() { Self::ZERO } else { self.combine(other, Ratio::over, Interval::over) }
    }

    fn order(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Exact(a), Self::Exact(b)) => Some(a.cmp(b)),
            _ => self.interval().order(&other.interval()),
        }
    }

    #[inline]
    fn is_zero(&self) -> bool {
        matches!(self, Self::Exact(exact) if exact.is_zero())
    }
}

impl Default for Enclosure {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<Ratio> for Enclosure {
    fn from(exact: Ratio) -> Self {
        Self::Exact(exact)
    }
}

impl From<Interval> for Enclosure {
    fn from(bounds: Interval) -> Self {
        Self::Bounded(Box::new(bounds))
    }
}

impl From<Enclosure> for Quantity {
    fn from(enclosure: Enclosure) -> Self {
        match enclosure {
            Enclosure::Exact(exact) => exact.into(),
            Enclosure::Bounded(bounds) => Self::within(*bounds),
        }
    }
}
