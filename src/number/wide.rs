//! Numbers to be shown, which may be too small or too large for a float.

use std::cmp::Ordering;

use super::{Arithmetic, Interval, Ratio};

/// The greatest power of ten, either way, for which a plain float is kept.
const PLAIN: i64 = 300;

/// `digits * 10^power`, to a float's precision. The power is 0 unless it passes [`PLAIN`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wide {
    pub(crate) digits: f64,
    pub(crate) power: i64,
    /// How the true number compares with this one, if this is only a bound on it.
    pub(crate) truth: Ordering,
}

impl Wide {
    fn new(digits: f64, power: i64) -> Self {
        let (digits, own) = split(digits);
        let (digits, power) = match power + own {
            _ if digits == 0.0 => (0.0, 0),
            power if power.abs() <= PLAIN => (digits * libm::exp10(power as f64), 0),
            power => (digits, power),
        };
        Self { digits, power, truth: Ordering::Equal }
    }

    /// The low end of bounds, unless its exponent is so far out that it may have saturated.
    pub(super) fn of_low_end(bounds: Interval) -> Option<Self> {
        let Some(exponent) = bounds.low_exponent() else { return Some(0.0.into()) };
        if exponent.abs() > 1 << 50 {
            return None;
        }
        let power = (exponent as f64 * std::f64::consts::LOG10_2) as i64;
        let mut factor = Interval::of(&if power < 0 { Ratio::from(10) } else { Ratio::new(1, 10) });
        let mut scaled = bounds;
        for bit in 0..u64::BITS - power.unsigned_abs().leading_zeros() {
            if power.unsigned_abs() >> bit & 1 == 1 {
                scaled = scaled.times(&factor);
            }
            factor = factor.times(&factor);
        }
        Some(Self::new(scaled.to_f64_bounds().0, power))
    }

    /// A figure that was worked out from chances which were raised to the least float.
    #[cfg(feature = "sheets")]
    pub(crate) fn floored(value: f64) -> Self {
        if value > 0.0 && value < 1e-290 {
            Self::from(1e-290).bounding(Ordering::Less)
        } else {
            value.into()
        }
    }

    pub(super) fn power_of_ten(power: i64) -> Self {
        Self::new(1.0, power)
    }

    pub(crate) fn bounding(self, truth: Ordering) -> Self {
        Self { truth, ..self }
    }

    pub(crate) fn is_bound(self) -> bool {
        self.truth.is_ne()
    }

    /// The digits from 1 to 10, and their power of ten.
    pub(crate) fn scientific(self) -> (f64, i64) {
        if self.power == 0 { split(self.digits) } else { (self.digits, self.power) }
    }

    /// It divided by 10^`power`, as a float.
    pub(crate) fn in_units(self, power: i64) -> f64 {
        if self.digits == 0.0 {
            return 0.0;
        }
        self.digits * libm::exp10((self.power - power) as f64)
    }

    pub(crate) fn float(self) -> f64 {
        self.in_units(0)
    }

    /// For a factor that is positive and of moderate size.
    pub(crate) fn times(self, factor: f64) -> Self {
        let product = self.digits * factor;
        (if self.power == 0 { product.into() } else { Self::new(product, self.power) })
            .bounding(self.truth)
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        let powers = [self, other].into_iter().filter(|term| term.digits != 0.0);
        match powers.map(|term| term.power).max().unwrap_or(0) {
            0 => (self.float() - other.float()).into(),
            power => Self::new(self.in_units(power) - other.in_units(power), power),
        }
    }

    /// The quotient, unless the divisor is 0 or both are only bounds.
    pub(crate) fn over(self, other: Self) -> Option<Self> {
        if other.digits == 0.0 || self.is_bound() && other.is_bound() {
            return None;
        }
        let (plain, (above, below)) =
            (self.digits / other.digits, (self.scientific(), other.scientific()));
        let quotient = match (self.power, other.power) {
            (0, 0) if plain.is_normal() => plain.into(),
            _ => Self::new(above.0 / below.0, above.1 - below.1),
        };
        Some(quotient.bounding(self.truth.then(other.truth.reverse())))
    }
}

/// A float's decimal digits, from 1 to 10, and their power of ten.
fn split(value: f64) -> (f64, i64) {
    let text = format!("{value:e}");
    let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.parse().unwrap_or(value), power.parse().unwrap_or(0))
}

pub(super) fn is_plain(value: f64) -> bool {
    (1e-300..1e301).contains(&value.abs())
}

impl From<f64> for Wide {
    fn from(value: f64) -> Self {
        if value.is_infinite() {
            let truth = value.total_cmp(&0.0);
            return Self { digits: value.signum(), power: 308, truth };
        }
        let (digits, power) =
            if is_plain(value) || value == 0.0 { (value, 0) } else { split(value) };
        Self { digits, power, truth: Ordering::Equal }
    }
}

impl From<&Ratio> for Wide {
    fn from(exact: &Ratio) -> Self {
        let value = exact.to_f64();
        let far = (!is_plain(value)).then(|| Self::of_low_end(Interval::of(exact)));
        far.flatten().unwrap_or(value.into())
    }
}
