//! The periodicity theorems, which turn a long enough repeat into a proof.

/// G(n + length) = G(n) for all n from `start` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub start: u64,
    pub length: u64,
}

impl Period {
    /// The least heap that is known to have the same value.
    #[inline]
    pub(super) fn reduce(self, size: u64) -> u64 {
        if size < self.start { size } else { self.start + (size - self.start) % self.length }
    }
}

/// Why a repeat must go on.
#[derive(Clone, Copy, Debug)]
pub enum Theorem {
    /// Each value follows from the `window` before it, so one repeat of a window is enough.
    Subtraction { window: u64 },
    /// Guy and Smith (1956): if a move takes at most k, and G(n + p) = G(n) for
    /// n0 <= n < 2 n0 + p + k with n0 >= 1, then it holds for all n >= n0. Past there, the larger
    /// heap of any split is in the repeat, and can give up p without changing the split's value.
    Octal { most_taken: u64 },
    /// The same, with room for the larger heap to give up 2 p where p would make the two equal.
    Unequal,
}

/// What some values prove.
pub enum Evidence {
    Proves(Period),
    /// No proof is possible with fewer values than this.
    Needs(u64),
}

impl Theorem {
    /// How many values, from heap 0, prove this period.
    pub fn values_needed(self, Period { start, length }: Period) -> u64 {
        match self {
            Self::Subtraction { window } => start + length + window,
            Self::Octal { most_taken } => 2 * (start.max(1) + length) + most_taken,
            Self::Unequal => 2 * start.max(1) + 4 * length,
        }
    }

    /// The least period that `values` prove, with the least start.
    ///
    /// Every true period is a multiple of the least and has the same start, so the least is also
    /// the first to be proved.
    pub fn apply<T: PartialEq>(self, values: &[T]) -> Evidence {
        let count = values.len();
        let from_end = |back: usize| &values[count - 1 - back];
        // The Z algorithm, run from the end: how many last values repeat at each distance.
        let mut repeats = vec![0u32; count.min(1)];
        let (mut left, mut right) = (0, 0);
        let mut needs = self
            .values_needed(Period { start: 0, length: count as u64 })
            .min(self.values_needed(Period { start: count as u64, length: 1 }));
        for length in 1..count {
            if self.values_needed(Period { start: 0, length: length as u64 }) >= needs {
                break;
            }
            let mut run = if length < right {
                (right - length).min(repeats[length - left] as usize)
            } else {
                0
            };
            while length + run < count && from_end(run) == from_end(length + run) {
                run += 1;
            }
            if length + run > right {
                (left, right) = (length, length + run);
            }
            repeats.push(run as u32);
            let period = Period { start: (count - length - run) as u64, length: length as u64 };
            needs = needs.min(self.values_needed(period));
            if needs <= count as u64 {
                return Evidence::Proves(period);
            }
        }
        Evidence::Needs(needs)
    }
}
