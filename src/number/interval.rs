//! True bounds on a number, as two binary floats of 125 bits that are rounded outwards.

use std::cmp::Ordering;
use std::ops::Neg;

use dashu_base::{BitTest, DivEuclid};
use dashu_int::{IBig, UBig};

use super::{Arithmetic, Ratio};

const BITS: i64 = 125;
/// Exponents saturate here, where adding two cannot overflow.
const FARTHEST: i64 = 1 << 60;

/// `mantissa * 2^exponent`. Every operation rounds down; negating around it rounds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Float {
    mantissa: i128,
    exponent: i64,
}

impl Float {
    const ZERO: Self = Self { mantissa: 0, exponent: -2 * FARTHEST };

    #[inline]
    fn new(mantissa: i128, exponent: i64) -> Self {
        if mantissa == 0 || (mantissa > 0 && exponent < -FARTHEST) {
            return Self::ZERO;
        }
        let excess = 128 - i64::from(mantissa.unsigned_abs().leading_zeros()) - BITS;
        let mantissa = if excess > 0 { mantissa >> excess } else { mantissa << -excess };
        Self { mantissa, exponent: (exponent + excess).clamp(-FARTHEST, FARTHEST) }
    }

    /// `above / below * 2^exponent`, for a positive `below`.
    fn quotient(above: IBig, below: IBig, exponent: i64) -> Self {
        let shift = BITS + below.bit_len() as i64 - above.bit_len() as i64;
        let (above, below) = match usize::try_from(shift) {
            Ok(shift) => (above << shift, below),
            Err(_) => (above, below << shift.unsigned_abs() as usize),
        };
        let mantissa = i128::try_from(above.div_euclid(below));
        Self::new(mantissa.expect("the shift leaves at most 126 bits"), exponent - shift)
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        let (large, small) =
            if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        let shift = (large.exponent - small.exponent).min(127);
        Self::new(large.mantissa + (small.mantissa >> shift), large.exponent)
    }

    #[inline]
    fn times(self, other: Self) -> Self {
        let (low, high) =
            self.mantissa.unsigned_abs().carrying_mul(other.mantissa.unsigned_abs(), 0);
        let size = (high << 4 | low >> 124) as i128;
        let negative = (self.mantissa < 0) != (other.mantissa < 0);
        let mantissa = if negative { -size - i128::from(low << 4 != 0) } else { size };
        Self::new(mantissa, self.exponent + other.exponent + 124)
    }

    /// Division by a bound that is not positive has no bound, for which the farthest float stands.
    fn over(self, other: Self) -> Self {
        if other.mantissa <= 0 {
            return Self::new(self.mantissa.min(0), FARTHEST);
        }
        Self::quotient(self.mantissa.into(), other.mantissa.into(), self.exponent - other.exponent)
    }

    #[inline]
    fn is_below(self, other: Self) -> bool {
        self.plus(-other).mantissa < 0
    }

    fn to_f64(self) -> f64 {
        let leading = (self.mantissa >> (BITS - 53)) as i64 as f64;
        let exponent = (self.exponent + BITS - 53).clamp(-2000, 2000) as i32;
        let float = libm::scalbn(leading, exponent);
        match (float.abs() < f64::MIN_POSITIVE, self.mantissa < 0) {
            (true, true) => -f64::MIN_POSITIVE,
            (true, false) => 0.0,
            (false, _) => float.min(f64::MAX),
        }
    }

    /// `floor(self * 2^places)`.
    fn scaled(self, places: usize) -> IBig {
        match self.exponent + places as i64 {
            shift @ 0.. => IBig::from(self.mantissa) << shift as usize,
            shift => IBig::from(self.mantissa >> (-shift).min(127)),
        }
    }
}

impl Neg for Float {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { mantissa: -self.mantissa, ..self }
    }
}

/// A number that is known to lie between two bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interval {
    low: Float,
    high: Float,
}

impl Interval {
    /// Just this float, which is finite.
    #[inline]
    pub(crate) fn of_float(value: f64) -> Self {
        let (field, fraction) =
            ((value.to_bits() >> 52 & 0x7ff) as i64, value.to_bits() << 12 >> 12);
        let size = i128::from(fraction | u64::from(field != 0) << 52);
        let float = Float::new(if value < 0.0 { -size } else { size }, field.max(1) - 1075);
        Self { low: float, high: float }
    }

    /// From `-radius` to `radius`, which is finite and not negative.
    pub(crate) fn around_zero(radius: f64) -> Self {
        Self::of_float(-radius).up_to(Self::of_float(radius))
    }

    /// Narrows the bounds of a value that is known not to be negative.
    pub(crate) fn at_least_zero(self) -> Self {
        Self { low: if self.low.mantissa < 0 { Float::ZERO } else { self.low }, ..self }
    }

    /// From the low end of this to the high end of `other`.
    pub(crate) fn up_to(self, other: Self) -> Self {
        Self { low: self.low, high: other.high }
    }

    /// The two ends, each as an exact point.
    pub(crate) fn ends(self) -> (Self, Self) {
        (Self { low: self.low, high: self.low }, Self { low: self.high, high: self.high })
    }

    /// Narrows the bounds of a value that is known to be a chance.
    pub(crate) fn within_unit(self) -> Self {
        let one = Float::new(1, 0);
        Self { high: if one.is_below(self.high) { one } else { self.high }, ..self.at_least_zero() }
    }

    /// About the binary logarithm of the low end's size, unless that end is 0.
    pub(super) fn low_exponent(self) -> Option<i64> {
        (self.low.mantissa != 0).then_some(self.low.exponent + BITS)
    }

    pub(crate) fn to_f64_bounds(self) -> (f64, f64) {
        (self.low.to_f64(), 0.0 - (-self.high).to_f64())
    }

    /// Whole numbers that hold `self * 2^places` between them, for a value of moderate size.
    pub(crate) fn scaled(self, places: usize) -> (IBig, IBig) {
        (self.low.scaled(places), -(-self.high).scaled(places))
    }

    /// Between two numbers in fixed point.
    #[inline]
    pub(super) fn from_words([low, high]: [i128; 2], places: usize) -> Self {
        let exponent = -(places as i64);
        Self { low: Float::new(low, exponent), high: -Float::new(-high, exponent) }
    }

    /// Of a fraction that need not be in lowest terms.
    pub(super) fn quotient(above: IBig, below: UBig) -> Self {
        let below = IBig::from(below);
        let high = -Float::quotient(-&above, below.clone(), 0);
        Self { low: Float::quotient(above, below, 0), high }
    }

    /// Between `low / 2^places` and `high / 2^places`.
    pub(crate) fn from_scaled(low: UBig, high: UBig, places: usize) -> Self {
        let float = |above: IBig| Float::quotient(above, IBig::ONE, -(places as i64));
        Self { low: float(low.into()), high: -float(-IBig::from(high)) }
    }
}

impl Arithmetic for Interval {
    fn of(exact: &Ratio) -> Self {
        if let Some(whole) = exact.to_i64() {
            let float = Float::new(whole.into(), 0);
            return Self { low: float, high: float };
        }
        if let Some((above @ 1.., below)) = exact.small() {
            // Two divisions give 126 or 127 bits of the quotient.
            let (above, below) = (above as u128, below as u128);
            let shift = 62 + above.leading_zeros() - below.leading_zeros();
            let (whole, rest) = ((above << shift) / below, (above << shift) % below);
            let (fraction, rest) = ((rest << 64) / below, (rest << 64) % below);
            let (mantissa, exponent) = ((whole << 64 | fraction) as i128, -64 - i64::from(shift));
            let high = -Float::new(-mantissa - i128::from(rest != 0), exponent);
            return Self { low: Float::new(mantissa, exponent), high };
        }
        let (above, below) = exact.big().into_owned().into_parts();
        Self::quotient(above, below)
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        Self { low: self.low.plus(other.low), high: -(-self.high).plus(-other.high) }
    }

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        self.plus(&Self { low: -other.high, high: -other.low })
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        if self.low.mantissa >= 0 && other.low.mantissa >= 0 {
            return Self { low: self.low.times(other.low), high: -(-self.high).times(other.high) };
        }
        let least = |a: Float, b: Float| {
            let corners = [a.times(other.high), b.times(other.low), b.times(other.high)];
            corners.into_iter().fold(a.times(other.low), |x, y| if y.is_below(x) { y } else { x })
        };
        Self { low: least(self.low, self.high), high: -least(-self.low, -self.high) }
    }

    /// The divisor is positive.
    fn over(&self, other: &Self) -> Self {
        let one = Float::new(1, 0);
        self.times(&Self { low: one.over(other.high), high: -(-one).over(other.low) })
    }

    fn order(&self, other: &Self) -> Option<Ordering> {
        match (self.low.is_below(other.high), other.low.is_below(self.high)) {
            (false, false) => Some(Ordering::Equal),
            _ if self.high.is_below(other.low) => Some(Ordering::Less),
            _ if other.high.is_below(self.low) => Some(Ordering::Greater),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exactly(float: Float) -> Ratio {
        Ratio::from_parts(float.scaled(1000), UBig::ONE << 1000)
    }

    #[test]
    fn bounds_hold_the_exact_result_tightly() {
        let values = [
            "0",
            "1",
            "-1",
            "1/3",
            "-2/7",
            "1e-30",
            "-1e-45",
            "1e40",
            "0.999999999999",
            "3",
            "3/8",
            "9223372036854775807/2",
            "1/9223372036854775807",
        ];
        let values = values.map(|text| text.parse::<Ratio>().unwrap());
        for (a, b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
            let (x, y) = (Interval::of(a), Interval::of(b));
            let mut results = vec![(x.plus(&y), a + b), (x.minus(&y), a - b), (x.times(&y), a * b)];
            if *b > Ratio::ZERO {
                results.push((x.over(&y), a / b));
            }
            for (bounds, exact) in results {
                let (low, high) = (exactly(bounds.low), exactly(bounds.high));
                assert!(low <= exact && exact <= high, "{a} and {b}");
                let scale = a.abs().max(b.abs()).max(exact.abs());
                assert!(high - low <= scale * Ratio::new(1, 1u128 << 118), "{a} and {b}");
                let (floats, nearest) = (bounds.to_f64_bounds(), exact.to_f64_bounds());
                assert!(floats.0 <= nearest.0 && nearest.1 <= floats.1, "{a} and {b}");
            }
            assert!(x.order(&y).is_none_or(|order| order == a.cmp(b)));
            assert!(a == b || x.order(&y).is_some());
        }
    }

    #[test]
    fn a_vanishing_product_keeps_an_upper_bound() {
        let tiny = (0..200).fold(Interval::of(&Ratio::new(1, 3)), |x, _| x.times(&x));
        assert_eq!(tiny.to_f64_bounds(), (0.0, f64::MIN_POSITIVE));
        assert!(!tiny.is_zero());
    }
}
