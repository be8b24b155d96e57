//! Exact fractions: two machine words that grow when they must.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::num::NonZeroU64;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};
use std::sync::Arc;

use dashu_base::{BitTest, Gcd, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::budget::{MAX_DIGITS, block_bytes};

/// The bits that [`MAX_DIGITS`] decimal digits can fill.
pub(crate) const MAX_BITS: usize = (MAX_DIGITS as u64 * 332_193 / 100_000) as usize;

/// An exact fraction of any size, in lowest terms.
///
/// It parses numbers as people type them, and displays as `7/10` or `3`. With a precision it
/// displays as a decimal, rounded half away from zero.
///
/// ```
/// use oddsmith::Ratio;
///
/// let dodge: Ratio = "20%".parse()?;
/// assert_eq!(dodge, "0.2".parse()?);
/// assert_eq!((&dodge + Ratio::new(1, 128)).to_string(), "133/640");
/// assert_eq!(format!("{:.3}", Ratio::new(2, 3)), "0.667");
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Ratio(Repr);

/// A value is `Small` whenever both its parts fit 63 bits, so equal values are represented alike.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64, NonZeroU64),
    Big(Arc<RBig>),
}

/// The greatest common divisor, by Stein's method after one division.
pub(crate) fn gcd(a: u64, b: u64) -> u64 {
    let (mut a, larger) = (a.min(b), a.max(b));
    if a <= 1 {
        return if a == 0 { larger } else { 1 };
    }
    let mut b = larger % a;
    if b == 0 {
        return a;
    }
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    while b != 0 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), a.abs_diff(b));
    }
    a << twos
}

impl Ratio {
    /// Zero.
    pub const ZERO: Self = Self(Repr::Small(0, NonZeroU64::MIN));
    /// One, which as a chance is certainty.
    pub const ONE: Self = Self(Repr::Small(1, NonZeroU64::MIN));

    /// `numerator / denominator`.
    ///
    /// # Panics
    /// If the denominator is 0, as integer division does. [`checked_div`](Self::checked_div)
    /// does not.
    pub fn new(numerator: impl Into<Ratio>, denominator: impl Into<Ratio>) -> Self {
        numerator.into() / denominator.into()
    }

    /// So many hundredths: `Ratio::percent(70)` is 7/10.
    pub fn percent(hundredths: impl Into<Ratio>) -> Self {
        Self::new(hundredths, 100)
    }

    /// Whether this is 0.
    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Repr::Small(0, _))
    }

    /// Whether this is below 0.
    #[inline]
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small(numerator, _) => *numerator < 0,
            Repr::Big(big) => big.sign() == Sign::Negative,
        }
    }

    /// Whether this is a whole number.
    #[inline]
    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Repr::Small(_, denominator) => denominator.get() == 1,
            Repr::Big(big) => big.is_int(),
        }
    }

    /// The numerator in lowest terms, which carries the sign.
    pub fn numerator(&self) -> Ratio {
        Self::from_integer(self.big().numerator().clone())
    }

    /// The denominator in lowest terms, which is positive.
    pub fn denominator(&self) -> Ratio {
        Self::from_integer(self.big().denominator().clone())
    }

    /// The greatest whole number that is not above this.
    #[must_use]
    pub fn floor(&self) -> Ratio {
        match self.small() {
            Some((numerator, denominator)) => numerator.div_euclid(denominator).into(),
            None => Self::from_integer(self.big().floor()),
        }
    }

    /// The distance from 0.
    #[must_use]
    pub fn abs(&self) -> Ratio {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// `self / divisor`, unless the divisor is 0.
    pub fn checked_div(&self, divisor: &Ratio) -> Option<Ratio> {
        (!divisor.is_zero()).then(|| self / divisor)
    }

    /// The value, if it is a whole number that fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match &self.0 {
            Repr::Small(numerator, denominator) => (denominator.get() == 1).then_some(*numerator),
            Repr::Big(big) => i64::try_from(big.numerator()).ok().filter(|_| big.is_int()),
        }
    }

    /// The nearest float.
    #[inline]
    pub fn to_f64(&self) -> f64 {
        const EXACT: u64 = 1 << f64::MANTISSA_DIGITS;
        match self.small() {
            Some((n, d)) if n.unsigned_abs() <= EXACT && d as u64 <= EXACT => n as f64 / d as f64,
            _ => self.long_to_f64(),
        }
    }

    #[inline(never)]
    fn long_to_f64(&self) -> f64 {
        self.big().to_f64().value()
    }

    /// The greatest float that is not above this, and the least that is not below it.
    pub(crate) fn to_f64_bounds(&self) -> (f64, f64) {
        let nearest = self.to_f64();
        let side = match RBig::try_from(nearest) {
            Ok(exact) => exact.cmp(&self.big()),
            Err(_) => nearest.total_cmp(&0.0),
        };
        match side {
            Ordering::Less => (nearest, nearest.next_up()),
            Ordering::Equal => (nearest, nearest),
            Ordering::Greater => (nearest.next_down(), nearest),
        }
    }

    /// The numerator and the positive denominator, if both fit 63 bits.
    #[inline]
    pub(crate) fn small(&self) -> Option<(i64, i64)> {
        match self.0 {
            Repr::Small(numerator, denominator) => Some((numerator, denominator.get() as i64)),
            Repr::Big(_) => None,
        }
    }

    pub(crate) fn big(&self) -> Cow<'_, RBig> {
        match &self.0 {
            Repr::Small(n, d) => Cow::Owned(RBig::from_parts((*n).into(), d.get().into())),
            Repr::Big(big) => Cow::Borrowed(big),
        }
    }

    pub(crate) fn from_big(big: RBig) -> Self {
        match (i128::try_from(big.numerator()), i64::try_from(big.denominator())) {
            (Ok(n), Ok(d)) if n.unsigned_abs() <= i64::MAX as u128 => Self::lowest(n, d.into()),
            _ => Self(Repr::Big(Arc::new(big))),
        }
    }

    pub(crate) fn from_integer(integer: impl Into<IBig>) -> Self {
        Self::from_big(integer.into().into())
    }

    /// Reduces a fraction whose denominator is not 0.
    pub(crate) fn from_parts(numerator: impl Into<IBig>, denominator: UBig) -> Self {
        Self::from_big(RBig::from_parts(numerator.into(), denominator))
    }

    /// The greatest number of which both are whole multiples. This one is above 0.
    pub(crate) fn gcd(self, other: &Self) -> Self {
        if (other / &self).is_integer() {
            return self;
        }
        let (a, b) = (self.big(), other.big());
        let below = a.denominator() / a.denominator().gcd(b.denominator()) * b.denominator();
        Self::from_parts(a.numerator().gcd(b.numerator()), below)
    }

    /// The length in bits of the longer of the numerator and the denominator.
    #[inline]
    pub(crate) fn bits(&self) -> usize {
        match &self.0 {
            Repr::Small(n, d) => (n.unsigned_abs() | d.get()).bit_len(),
            Repr::Big(big) => big.numerator().bit_len().max(big.denominator().bit_len()),
        }
    }

    /// The bytes that it keeps on the heap, which its clones share.
    #[inline]
    pub(crate) fn heap_bytes(&self) -> usize {
        let Repr::Big(big) = &self.0 else { return 0 };
        // Two words lie in place, and more are given an eighth to spare.
        let part = |bits: usize| if bits <= 128 { 0 } else { block_bytes(bits / 7 + 24) };
        block_bytes(16 + size_of::<RBig>())
            + part(big.numerator().bit_len())
            + part(big.denominator().bit_len())
    }

    /// From parts in lowest terms, with a positive denominator.
    #[inline]
    fn lowest(numerator: i128, denominator: i128) -> Self {
        let fits = (numerator.unsigned_abs() | denominator as u128) <= i64::MAX as u128;
        match NonZeroU64::new(denominator as u64) {
            Some(denominator) if fits => Self(Repr::Small(numerator as i64, denominator)),
            _ => Self::grown(numerator, denominator),
        }
    }

    #[cold]
    fn grown(numerator: i128, denominator: i128) -> Self {
        Self(Repr::Big(Arc::new(RBig::from_parts_signed(numerator.into(), denominator.into()))))
    }

    /// a/b + c/d. Only the denominators' common factor can divide the sum (Knuth, 4.5.1).
    #[inline]
    fn small_sum((a, b): (i64, i64), (c, d): (i64, i64)) -> Self {
        let common = gcd(b as u64, d as u64) as i64;
        let wide = i128::from;
        if common == 1 {
            return Self::lowest(wide(a) * wide(d) + wide(c) * wide(b), wide(b) * wide(d));
        }
        let sum = wide(a) * wide(d / common) + wide(c) * wide(b / common);
        let Ok(sum) = i64::try_from(sum) else {
            return Self::from_parts(sum, ((wide(b / common) * wide(d)) as u128).into());
        };
        let shared = gcd(sum.unsigned_abs(), common as u64) as i64;
        Self::lowest(wide(sum / shared), wide(b / common) * wide(d / shared))
    }

    /// a/b * c/d.
    #[inline]
    fn small_product((a, b): (i64, i64), (c, d): (i64, i64)) -> Self {
        let cancel = |n: i64, d: i64| match gcd(n.unsigned_abs(), d as u64) as i64 {
            1 => (i128::from(n), i128::from(d)),
            shared => (i128::from(n / shared), i128::from(d / shared)),
        };
        let ((a, d), (c, b)) = (cancel(a, d), cancel(c, b));
        Self::lowest(a * c, b * d)
    }

    fn small_quotient(dividend: (i64, i64), (c, d): (i64, i64)) -> Self {
        assert!(c != 0, "attempt to divide a ratio by zero");
        Self::small_product(dividend, (d * c.signum(), c.abs()))
    }

    fn to_decimal(&self, places: usize) -> String {
        let scaled = (&*self.big() * RBig::from(UBig::from(10u8).pow(places))).round();
        let sign = if scaled.sign() == Sign::Negative { "-" } else { "" };
        let digits = scaled.unsigned_abs().to_string();
        let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
        let (whole, fraction) = digits.split_at(digits.len() - places);
        format!("{sign}{whole}{}{fraction}", if places == 0 { "" } else { "." })
    }
}

macro_rules! operators {
    ($($Trait:ident::$method:ident by $small:expr;)*) => {$(
        impl $Trait<&Ratio> for &Ratio {
            type Output = Ratio;
            #[inline]
            fn $method(self, other: &Ratio) -> Ratio {
                match (self.small(), other.small()) {
                    (Some(a), Some(b)) => $small(a, b),
                    _ => Ratio::from_big((&*self.big()).$method(&*other.big())),
                }
            }
        }
        impl $Trait<Ratio> for &Ratio {
            type Output = Ratio;
            fn $method(self, other: Ratio) -> Ratio {
                self.$method(&other)
            }
        }
        impl $Trait<&Ratio> for Ratio {
            type Output = Ratio;
            fn $method(self, other: &Ratio) -> Ratio {
                (&self).$method(other)
            }
        }
        impl $Trait<Ratio> for Ratio {
            type Output = Ratio;
            fn $method(self, other: Ratio) -> Ratio {
                (&self).$method(&other)
            }
        }
    )*};
}

operators! {
    Add::add by Ratio::small_sum;
    Sub::sub by |a, (c, d): (i64, i64)| Ratio::small_sum(a, (-c, d));
    Mul::mul by Ratio::small_product;
    Div::div by Ratio::small_quotient;
}

macro_rules! assignments {
    ($($Trait:ident::$method:ident by $operator:ident;)*) => {$(
        impl $Trait<&Ratio> for Ratio {
            fn $method(&mut self, other: &Ratio) {
                *self = (&*self).$operator(other);
            }
        }
        impl $Trait<Ratio> for Ratio {
            fn $method(&mut self, other: Ratio) {
                self.$method(&other);
            }
        }
    )*};
}

assignments! {
    AddAssign::add_assign by add;
    SubAssign::sub_assign by sub;
    MulAssign::mul_assign by mul;
}

impl Neg for &Ratio {
    type Output = Ratio;
    fn neg(self) -> Ratio {
        match &self.0 {
            Repr::Small(numerator, denominator) => Ratio(Repr::Small(-numerator, *denominator)),
            Repr::Big(big) => Ratio(Repr::Big(Arc::new(-&**big))),
        }
    }
}

impl Neg for Ratio {
    type Output = Ratio;
    fn neg(self) -> Ratio {
        -&self
    }
}

impl Sum for Ratio {
    fn sum<I: Iterator<Item = Ratio>>(terms: I) -> Ratio {
        terms.fold(Ratio::ZERO, |sum, term| sum + term)
    }
}

impl<'a> Sum<&'a Ratio> for Ratio {
    fn sum<I: Iterator<Item = &'a Ratio>>(terms: I) -> Ratio {
        terms.cloned().sum()
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Ratio {
            #[inline]
            fn from(integer: $integer) -> Self {
                match i128::try_from(integer) {
                    Ok(integer) => Self::lowest(integer, 1),
                    Err(_) => Self::from_integer(integer),
                }
            }
        }
        impl From<&$integer> for Ratio {
            #[inline]
            fn from(integer: &$integer) -> Self {
                Self::from(*integer)
            }
        }
    )*};
}

from_integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

impl From<&Ratio> for Ratio {
    #[inline]
    fn from(ratio: &Ratio) -> Self {
        ratio.clone()
    }
}

impl Default for Ratio {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Ord for Ratio {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let wide = i128::from;
        match (self.small(), other.small()) {
            (Some((a, b)), Some((c, d))) => (wide(a) * wide(d)).cmp(&(wide(c) * wide(b))),
            _ => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Ratio {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some((above, below)), None, None, false) =
            (self.small(), f.precision(), f.width(), f.sign_plus())
        {
            above.fmt(f)?;
            return if below == 1 { Ok(()) } else { f.write_str("/").and_then(|()| below.fmt(f)) };
        }
        let text = match (f.precision(), &self.0) {
            (Some(places), _) => self.to_decimal(places),
            (None, Repr::Small(numerator, NonZeroU64::MIN)) => numerator.to_string(),
            (None, Repr::Small(numerator, denominator)) => format!("{numerator}/{denominator}"),
            (None, Repr::Big(big)) => big.to_string(),
        };
        f.pad_integral(!text.starts_with('-'), "", text.trim_start_matches('-'))
    }
}

impl fmt::Debug for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fractions around every edge of the small representation.
    fn edges() -> Vec<RBig> {
        let parts =
            [1, 2, 6, 35, 1 << 32, i64::MAX as i128 - 1, i64::MAX as i128, 1 << 63, 3 << 70];
        let mut edges = vec![RBig::ZERO];
        for numerator in parts {
            for denominator in parts {
                let edge = RBig::from_parts_signed(numerator.into(), denominator.into());
                edges.extend([-&edge, edge]);
            }
        }
        edges
    }

    #[test]
    fn small_arithmetic_equals_big_arithmetic() {
        let edges = edges();
        for (a, b) in edges.iter().flat_map(|a| edges.iter().map(move |b| (a, b))) {
            let (x, y) = (Ratio::from_big(a.clone()), Ratio::from_big(b.clone()));
            assert_eq!(&x + &y, Ratio::from_big(a + b), "{a} + {b}");
            assert_eq!(&x - &y, Ratio::from_big(a - b), "{a} - {b}");
            assert_eq!(&x * &y, Ratio::from_big(a * b), "{a} * {b}");
            assert_eq!(x.checked_div(&y), (!b.is_zero()).then(|| Ratio::from_big(a / b)));
            assert_eq!(x.cmp(&y), a.cmp(b));
        }
    }

    #[test]
    fn float_bounds_hold_the_value() {
        for edge in edges() {
            let (low, high) = Ratio::from_big(edge.clone()).to_f64_bounds();
            assert!(RBig::try_from(low).unwrap() <= edge && edge <= RBig::try_from(high).unwrap());
            assert!(high <= low.next_up());
        }
    }

    #[test]
    fn decimals_round_half_away_from_zero() {
        assert_eq!(format!("{:.1}", Ratio::new(-1, 4)), "-0.3");
        assert_eq!(format!("{:.2}", Ratio::new(-1, 1000)), "0.00");
        assert_eq!(format!("{:>5.0}", Ratio::new(5, 2)), "    3");
    }
}
