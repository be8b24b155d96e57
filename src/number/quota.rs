//! A quota of exact arithmetic.

use std::cell::Cell;

use super::{Arithmetic, Enclosure};

/// Keeps results exact until reducing long fractions has cost about half a second in all, and
/// from then on gives bounds for those that are long. The cost is counted, never timed, so every
/// machine gives the same answer.
#[derive(Default)]
pub(crate) struct ExactQuota(Cell<u64>);

impl ExactQuota {
    const STEPS: u64 = 500_000_000;

    /// `sum += a * b`.
    pub(crate) fn add_product(&self, sum: &mut Enclosure, a: &Enclosure, b: &Enclosure) {
        let bits = |factor: &Enclosure| factor.exact().map_or(64, |exact| exact.bits());
        match sum {
            _ if a.is_zero() || b.is_zero() => {}
            Enclosure::Bounded(sum) => **sum = sum.plus(&a.interval().times(&b.interval())),
            _ if self.0.get() >= Self::STEPS && bits(a) + bits(b) > 64 => {
                *sum = sum.interval().plus(&a.interval().times(&b.interval())).into();
            }
            _ => *sum = self.keep(sum.plus(&a.times(b))),
        }
    }

    #[inline]
    pub(crate) fn keep(&self, result: Enclosure) -> Enclosure {
        let words = result.exact().map_or(0, |exact| exact.bits() as u64 / 64);
        if words == 0 {
            return result;
        }
        self.0.set(self.0.get().saturating_add(600 * words + 6 * words * words));
        if self.0.get() < Self::STEPS { result } else { result.interval().into() }
    }
}
