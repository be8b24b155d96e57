//! The exact numbers that come with a roll.

use oddsmith::Ratio;

/// An exact number: 35% is {35, 100}. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
pub struct OddsmithFraction {
    /// The number above the line.
    numerator: i64,
    /// The number below it, which must not be 0.
    pub denominator: i64,
}

/// A cache of fractions in lowest terms. Reducing one takes as long as a roll, and a game's stats
/// recur.
pub struct LowestTerms(Box<[(OddsmithFraction, Ratio); LowestTerms::SLOTS]>);

impl LowestTerms {
    const SLOTS: usize = 256;

    pub fn new() -> Self {
        const ZERO: OddsmithFraction = OddsmithFraction { numerator: 0, denominator: 1 };
        Self(Box::new([const { (ZERO, Ratio::ZERO) }; Self::SLOTS]))
    }

    /// The denominator is not 0.
    #[inline]
    pub fn of(&mut self, fraction: OddsmithFraction) -> Ratio {
        let OddsmithFraction { numerator, denominator } = fraction;
        if denominator == 1 {
            return numerator.into();
        }
        let slot = &mut self.0[numerator.wrapping_add(denominator) as usize % Self::SLOTS];
        if slot.0 != fraction {
            *slot = (fraction, Ratio::new(numerator, denominator));
        }
        slot.1.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fractions_that_share_a_slot_keep_their_values() {
        let parts = [i64::MIN, -256, -1, 0, 1, 35, 100, 256, 291, 356, i64::MAX];
        let mut lowest = LowestTerms::new();
        for numerator in parts.repeat(2) {
            for denominator in parts.repeat(2).into_iter().filter(|&part| part != 0) {
                let found = lowest.of(OddsmithFraction { numerator, denominator });
                assert_eq!(found, Ratio::new(numerator, denominator));
            }
        }
    }
}
