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

    /// One with only so many steps.
    pub(crate) fn of(steps: u64) -> Self {
        Self(Cell::new(Self::STEPS.saturating_sub(steps)))
    }

    pub(crate) fn left(&self) -> u64 {
        Self::STEPS.saturating_sub(self.0.get())
    }

    pub(crate) fn spend_all(&self) {
        self.0.set(Self::STEPS);
    }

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
        let bits = result.exact().map_or(0, |exact| exact.bits());
        self.spend(bits);
        if bits < 64 || self.0.get() < Self::STEPS { result } else { result.interval().into() }
    }

    /// Counts the reduction of a fraction of this length.
    #[inline]
    pub(super) fn spend(&self, bits: usize) {
        let words = bits as u64 / 64;
        self.0.set(self.0.get().saturating_add(600 * words + 6 * words * words));
    }
}

/// Watches how fast a quota is spent, so that work which cannot stay exact does not use it all up.
pub(crate) struct Pace<'a> {
    quota: &'a ExactQuota,
    /// What was left at the last look, and the operations since then.
    left: u64,
    operations: u64,
}

impl<'a> Pace<'a> {
    pub(crate) fn new(quota: &'a ExactQuota) -> Self {
        Self { quota, left: quota.left(), operations: 0 }
    }

    /// Notes some operations. If those to come would take several times what is left, at the rate
    /// of the latest, it spends the quota at once and says so.
    pub(crate) fn overruns(&mut self, done: usize, to_come: usize) -> bool {
        self.operations += done as u64;
        let (left, spent) = (self.quota.left(), self.left - self.quota.left());
        if spent < ExactQuota::STEPS / 100 {
            return false;
        }
        let rate = spent / std::mem::take(&mut self.operations).max(1);
        self.left = left;
        let overruns = rate.saturating_mul(to_come as u64) > 3 * left;
        if overruns {
            self.quota.spend_all();
        }
        overruns
    }
}
