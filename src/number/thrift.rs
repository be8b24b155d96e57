//! A ration of exact arithmetic.

use std::cell::Cell;

use super::Real;

/// Keeps results exact until reducing long fractions has cost about half a second in all, and
/// from then on gives bounds for those that are long. The cost is counted, never timed, so every
/// machine gives the same answer.
#[derive(Default)]
pub(crate) struct Thrift(Cell<u64>);

impl Thrift {
    const RATION: u64 = 500_000_000;

    #[inline]
    pub(crate) fn keep(&self, result: Real) -> Real {
        let words = result.exact().map_or(0, |exact| exact.bits() as u64 / 64);
        if words == 0 {
            return result;
        }
        self.0.set(self.0.get().saturating_add(600 * words + 6 * words * words));
        if self.0.get() < Self::RATION { result } else { result.interval().into() }
    }
}
