//! The picks of a table with counters, each kept from the first time that any player needs it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

/// A hash table from counters to floors: the first words of the rows' ends. Its room is set aside
/// at the start and each slot is written once, so threads share it without locks or allocation.
/// What finds no room is worked out afresh each time.
pub(super) struct Memo {
    /// By slot: `FREE`, `BUSY`, or the counters whose floors it holds.
    keys: Box<[AtomicU64]>,
    floors: Box<[AtomicU32]>,
    rows: usize,
    /// The bits of a key for each counter.
    bits: u32,
    /// The bits of a hash that do not choose a slot.
    shift: u32,
}

const FREE: u64 = 0;
const BUSY: u64 = 1;
const PROBES: usize = 4;

impl Memo {
    /// A memo that takes its bytes out of `room`, if that is enough for a useful one.
    pub fn new(counters: usize, rows: usize, room: &mut usize) -> Option<Self> {
        const FEWEST: usize = 16;
        let (wanted, bytes) = (if counters == 1 { 1 << 11 } else { 1 << 13 }, 8 + 4 * rows);
        let fitting = Some(wanted.min(*room / 4 / bytes)).filter(|&slots| slots >= FEWEST)?;
        let slots = (1 << fitting.ilog2()) + PROBES;
        *room -= slots * bytes;
        Some(Self {
            keys: (0..slots).map(|_| AtomicU64::new(FREE)).collect(),
            floors: (0..slots * rows).map(|_| AtomicU32::new(0)).collect(),
            rows,
            bits: (62 / counters) as u32,
            shift: 64 - fitting.ilog2(),
        })
    }

    /// The key of some counters, and its first slot.
    #[inline]
    fn locate(&self, counters: &[u64]) -> Option<(u64, usize)> {
        // Knuth's multiplicative hash, which keeps consecutive counts apart.
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let pack =
            |key: u64, &count: &u64| (count >> self.bits == 0).then(|| key << self.bits | count);
        let packed =
            if let [count] = counters { *count } else { counters.iter().try_fold(0, pack)? };
        Some((packed + 2, (packed.wrapping_mul(GOLDEN) >> self.shift) as usize))
    }

    /// The floors for these counters, if they are kept.
    #[inline]
    pub fn get(&self, counters: &[u64]) -> Option<&[AtomicU32]> {
        let (key, first) = self.locate(counters)?;
        let slot = (first..first + PROBES).find(|&slot| self.keys[slot].load(Acquire) == key)?;
        Some(&self.floors[slot * self.rows..][..self.rows])
    }

    /// Keeps a floor for each row, if there is room and they are not kept already. It fails just
    /// if it would have kept them, but one is unknown.
    pub fn put<F: Iterator<Item = Option<u32>>>(
        &self,
        counters: &[u64],
        floors: impl Fn() -> F,
    ) -> Option<()> {
        let Some((key, first)) = self.locate(counters) else { return Some(()) };
        let fits = |&slot: &usize| [FREE, key].contains(&self.keys[slot].load(Relaxed));
        let Some(slot) = (first..first + PROBES).find(fits) else { return Some(()) };
        floors().try_for_each(|floor| floor.map(drop))?;
        if self.keys[slot].compare_exchange(FREE, BUSY, Relaxed, Relaxed).is_ok() {
            let kept = self.floors[slot * self.rows..].iter().zip(floors().flatten());
            kept.for_each(|(kept, floor)| kept.store(floor, Relaxed));
            self.keys[slot].store(key, Release);
        }
        Some(())
    }
}

/// How many of the ascending floors are below `w0`, unless one equals it.
#[inline]
pub(super) fn find(floors: &[AtomicU32], w0: u32) -> Option<usize> {
    let below = floors.partition_point(|floor| floor.load(Relaxed) < w0);
    floors.get(below).is_none_or(|next| next.load(Relaxed) != w0).then_some(below)
}
