//! A rounded result with its proved error, which later sums carry along.

use super::{Quantity, Ratio};

/// A number that lies within `error` of `middle`.
#[derive(Clone)]
pub(crate) struct Estimate {
    pub(crate) middle: Ratio,
    pub(crate) error: f64,
}

impl Estimate {
    pub(crate) fn exactly(middle: Ratio) -> Self {
        Self { middle, error: 0.0 }
    }

    /// This plus `factor` times `other`.
    pub(crate) fn plus(&self, factor: &Ratio, other: &Self) -> Self {
        let error = match other.error {
            0.0 => self.error,
            error => (self.error + (factor.abs().to_f64_bounds().1 * error).next_up()).next_up(),
        };
        Self { middle: &self.middle + factor * &other.middle, error }
    }

    pub(crate) fn is_exactly(&self, value: &Ratio) -> bool {
        self.error == 0.0 && self.middle == *value
    }

    /// As a quantity that is known to lie between these ends.
    pub(crate) fn within(&self, least: f64, most: f64) -> Quantity {
        if self.error == 0.0 {
            return self.middle.clone().into();
        }
        let (low, high) = self.middle.to_f64_bounds();
        Quantity::between(
            (low - self.error).next_down().max(least),
            (high + self.error).next_up().min(most),
        )
    }

    pub(crate) fn chance(&self) -> Quantity {
        self.within(0.0, 1.0)
    }
}
