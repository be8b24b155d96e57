//! Bounds on a chance, as whole numbers over a denominator that many chances share.

use dashu_base::{BitTest, PowerOfTwo, UnsignedAbs};
use dashu_int::UBig;

use super::{Enclosure, Interval, Ratio};

/// The lower and the upper numerator. Each method is told the denominator, as `one`.
#[derive(Clone)]
pub(crate) struct ScaledBounds(pub(crate) UBig, pub(crate) UBig);

impl ScaledBounds {
    /// Whether it is at least `share`, if the bounds can tell.
    pub(crate) fn reaches(&self, one: &UBig, share: &Ratio) -> Option<bool> {
        let share = share.big();
        let (mark, below) = (one * share.numerator().unsigned_abs(), share.denominator());
        if &self.1 * below < mark { Some(false) } else { (&self.0 * below >= mark).then_some(true) }
    }

    /// It is exact if the bounds agree and the denominator has at most `exact_bits`.
    pub(crate) fn enclosure(&self, one: &UBig, exact_bits: usize) -> Enclosure {
        const PLACES: usize = 192;
        if self.0 == self.1 && (one.bit_len() <= exact_bits || self.0.is_zero() || self.0 == *one) {
            return Ratio::from_parts(self.0.clone(), one.clone()).into();
        }
        let bounds = match one.is_power_of_two() {
            true => Interval::from_scaled(self.0.clone(), self.1.clone(), one.bit_len() - 1),
            false => Interval::from_scaled(
                (&self.0 << PLACES) / one,
                (&self.1 << PLACES) / one + 1u8,
                PLACES,
            ),
        };
        bounds.within_unit().into()
    }
}
