//! An answer that is exact, or that lies between true bounds.

use std::cmp::Ordering;
use std::fmt;

use super::wide::is_plain;
use super::{Interval, Ratio, Wide};

/// An answer: an exact fraction or, where that would grow too long, true bounds on it.
///
/// It displays as the fraction, or as `low..high`.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity(Known);

#[derive(Clone, Debug, PartialEq)]
enum Known {
    Exact(Ratio),
    /// The last holds the same bounds, if floats are too narrow a type for them.
    Between(f64, Option<f64>, Option<Box<[Wide; 2]>>),
}

impl Quantity {
    /// A value that is proven to lie in `low..=high`. An infinite `high` is no bound.
    pub(crate) fn between(low: f64, high: f64) -> Self {
        debug_assert!(low <= high, "bounds {low} and {high} cross");
        Self(Known::Between(low.min(f64::MAX), high.is_finite().then_some(high), None))
    }

    pub(super) fn within(bounds: Interval) -> Self {
        let (low, high) = bounds.to_f64_bounds();
        let mut quantity = Self::between(low, high);
        if let Known::Between(.., wide) = &mut quantity.0
            && !is_plain(low.abs().max(high.abs()))
        {
            let ends = Wide::of_low_end(bounds).zip(Wide::of_low_end(bounds.ends().1));
            *wide = ends.map(|ends| Box::new(ends.into()));
        }
        quantity
    }

    /// Whether it is proved to be less than `other`.
    pub(crate) fn is_below(&self, other: &Self) -> bool {
        match self.exact().zip(other.exact()) {
            Some((a, b)) => a < b,
            None => self.high().is_some_and(|high| high < other.low()),
        }
    }

    /// The value as a float: the nearest to the fraction, or the middle of the bounds.
    pub fn value(&self) -> f64 {
        match self.0 {
            Known::Exact(ref exact) => exact.to_f64(),
            // The least float stands in for a bound that is nearer to 0.
            Known::Between(low, Some(high), _)
                if low.abs().max(high.abs()) <= f64::MIN_POSITIVE =>
            {
                0f64.clamp(low, high)
            }
            Known::Between(low, high, _) => high.map_or(low, |high| low.midpoint(high)),
        }
    }

    /// The fraction, if the answer is exact.
    pub fn exact(&self) -> Option<&Ratio> {
        match &self.0 {
            Known::Exact(exact) => Some(exact),
            Known::Between(..) => None,
        }
    }

    /// A float that the true value is not below.
    pub fn low(&self) -> f64 {
        match self.0 {
            Known::Exact(ref exact) => exact.to_f64_bounds().0,
            Known::Between(low, ..) => low,
        }
    }

    /// A float that the true value is not above, if one is known.
    pub fn high(&self) -> Option<f64> {
        match self.0 {
            Known::Exact(ref exact) => {
                Some(exact.to_f64_bounds().1).filter(|high| high.is_finite())
            }
            Known::Between(_, high, _) => high,
        }
    }
}

impl From<Ratio> for Quantity {
    fn from(exact: Ratio) -> Self {
        Self(Known::Exact(exact))
    }
}

/// The digits that a quantity proves. One that is too small to have any gives a power of ten that
/// it is below, and one without an upper bound gives its lower one.
impl From<&Quantity> for Wide {
    fn from(quantity: &Quantity) -> Self {
        let [low, high] = match &quantity.0 {
            Known::Exact(exact) => return exact.into(),
            Known::Between(.., Some(ends)) => **ends,
            Known::Between(low, None, _) => return Self::from(*low).bounding(Ordering::Greater),
            Known::Between(low, Some(high), _) => [Self::from(*low), Self::from(*high)],
        };
        let width = high.minus(low);
        let is_vague = width.digits != 0.0
            && high.float().abs().max(low.float().abs()) < 1e-9
            && width.over(high).is_none_or(|share| share.float().abs() > 1e-3);
        if is_vague {
            let ends = [low, high].into_iter().filter(|end| end.digits != 0.0);
            let power = ends.map(|end| end.scientific().1 + 1).max().unwrap_or(0);
            return Self::power_of_ten(power).bounding(Ordering::Less);
        }
        match (low.power, high.power) {
            (0, 0) => quantity.value().into(),
            _ => high.minus(width.times(0.5)),
        }
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Known::Exact(exact) => exact.fmt(f),
            Known::Between(low, Some(high), _) => write!(f, "{low:?}..{high:?}"),
            Known::Between(low, None, _) => write!(f, "{low:?}.."),
        }
    }
}
