//! The split of an octal game's heaps into a few rare ones and the common rest.
//!
//! In many games nearly every value has an odd number of bits in some mask (Berlekamp, Conway and
//! Guy's "sparse space"). Two such values add up to one with an even number, so a common value can
//! only be reached by a split that has a rare heap. Sometimes the heap's own parity counts as one
//! more bit, which works if all the amounts that a split takes have the same parity.
//!
//! The choice of mask affects only the speed, never a value.

/// Which values are common at which heaps.
#[derive(Clone, Copy, Debug)]
pub struct SparseSpace {
    mask: u16,
    /// 1 if the heap's parity counts, and else 0.
    by_parity: usize,
    /// The parity that the bits of a common value have.
    common: usize,
}

impl SparseSpace {
    #[inline(always)]
    pub fn is_common(self, value: u16, size: usize) -> bool {
        ((value & self.mask).count_ones() as usize + size * self.by_parity) % 2 == self.common
    }

    /// The space with the fewest rare heaps, and their number. `counts` says how many even heaps
    /// and how many odd heaps have each value, and `taken` what a split may take.
    pub fn best(counts: &[[u64; 2]], taken: &[usize]) -> (Self, u64) {
        let total: u64 = counts.iter().flatten().sum();
        let mut sums: Vec<i64> = counts.iter().flatten().map(|&count| count as i64).collect();
        sums.resize(sums.len().next_power_of_two(), 0);
        walsh_hadamard(&mut sums);
        let shared_parity = taken.iter().all(|amount| amount % 2 == taken[0] % 2);
        let spaces = sums.iter().enumerate().filter_map(|(bits, &even_less_odd)| {
            let by_parity = bits % 2;
            let common = (1 + by_parity * taken[0]) % 2;
            let lead = if common == 0 { even_less_odd } else { -even_less_odd };
            let space = Self { mask: (bits / 2) as u16, by_parity, common };
            (by_parity == 0 || shared_parity).then_some((space, (total as i64 - lead) as u64 / 2))
        });
        spaces.min_by_key(|&(_, rare)| rare).expect("the empty mask is always there")
    }
}

/// Turns counts into, for each mask, the count at even bit parity less the count at odd.
fn walsh_hadamard(sums: &mut [i64]) {
    let mut half = 1;
    while half < sums.len() {
        for pair in sums.chunks_mut(2 * half) {
            let (low, high) = pair.split_at_mut(half);
            for (low, high) in low.iter_mut().zip(high) {
                (*low, *high) = (*low + *high, *low - *high);
            }
        }
        half *= 2;
    }
}
