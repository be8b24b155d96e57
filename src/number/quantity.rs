//! An answer that is exact, or that lies between true bounds.

use std::fmt;

use super::Ratio;

/// An answer: an exact fraction or, where that would grow too long, true bounds on it.
///
/// It displays as the fraction, or as `low..high`.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity(Known);

#[derive(Clone, Debug, PartialEq)]
enum Known {
    Exact(Ratio),
    Between(f64, Option<f64>),
}

impl Quantity {
    /// A value that is proven to lie in `low..=high`. An infinite `high` is no bound.
    pub(crate) fn between(low: f64, high: f64) -> Self {
        debug_assert!(low <= high, "bounds {low} and {high} cross");
        Self(Known::Between(low.min(f64::MAX), high.is_finite().then_some(high)))
    }

    /// The value as a float: the nearest to the fraction, or the middle of the bounds.
    pub fn value(&self) -> f64 {
        match self.0 {
            Known::Exact(ref exact) => exact.to_f64(),
            Known::Between(low, high) => high.map_or(low, |high| low.midpoint(high)),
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
            Known::Between(low, _) => low,
        }
    }

    /// A float that the true value is not above, if one is known.
    pub fn high(&self) -> Option<f64> {
        match self.0 {
            Known::Exact(ref exact) => {
                Some(exact.to_f64_bounds().1).filter(|high| high.is_finite())
            }
            Known::Between(_, high) => high,
        }
    }
}

impl From<Ratio> for Quantity {
    fn from(exact: Ratio) -> Self {
        Self(Known::Exact(exact))
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Known::Exact(exact) => exact.fmt(f),
            Known::Between(low, Some(high)) => write!(f, "{low:?}..{high:?}"),
            Known::Between(low, None) => write!(f, "{low:?}.."),
        }
    }
}
