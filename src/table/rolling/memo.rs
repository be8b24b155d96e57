//! The picks of a table with memory, each kept from the first time that any player needs it.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

/// A hash table from a frame's values to thresholds: the first words of the rows' ends. Its room is
/// set aside at the start and each slot is written once, so threads share it without locks or
/// allocation. What finds no room is worked out afresh each time.
///
/// The default memo has no room.
#[derive(Default)]
pub(super) struct Memo {
    /// By slot: `FREE`, `BUSY`, or the values whose thresholds it holds.
    keys: Box<[AtomicU64]>,
    thresholds: Box<[AtomicU32]>,
    rows: usize,
    /// The bits of a key for each value.
    bits: u32,
    /// The bits of a hash that do not choose a slot.
    shift: u32,
}

const FREE: u64 = 0;
const BUSY: u64 = 1;
const PROBES: usize = 4;

impl Memo {
    /// A memo that takes its bytes out of `room`, if that is enough for a useful one.
    pub fn new(values: usize, rows: usize, room: &mut usize) -> Option<Self> {
        const FEWEST: usize = 16;
        let (wanted, bytes) = (if values == 1 { 1 << 11 } else { 1 << 13 }, 8 + 4 * rows);
        let fitting = Some(wanted.min(*room / 4 / bytes)).filter(|&slots| slots >= FEWEST)?;
        let slots = (1 << fitting.ilog2()) + PROBES;
        *room -= slots * bytes;
        Some(Self {
            keys: (0..slots).map(|_| AtomicU64::new(FREE)).collect(),
            thresholds: (0..slots * rows).map(|_| AtomicU32::new(0)).collect(),
            rows,
            bits: (62 / values) as u32,
            shift: 64 - fitting.ilog2(),
        })
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The key of some values, and the slots in which it may be. A lone value is its own slot.
    #[inline(always)]
    fn locate(&self, values: &[u64]) -> Option<(u64, Range<usize>)> {
        // Knuth's multiplicative hash.
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        if let &[count] = values {
            let slot = usize::try_from(count).ok().filter(|&slot| slot < self.keys.len())?;
            return Some((count + 2, slot..slot + 1));
        }
        let (packed, all) =
            values.iter().fold((0, 0), |(key, all), count| (key << self.bits | count, all | count));
        let first = (packed.wrapping_mul(GOLDEN) >> self.shift) as usize;
        (all >> self.bits == 0 && !self.is_empty()).then(|| (packed + 2, first..first + PROBES))
    }

    /// The thresholds for these values, if they are kept.
    #[inline(always)]
    pub fn get(&self, values: &[u64]) -> Option<&[AtomicU32]> {
        let (key, mut slots) = self.locate(values)?;
        let slot = slots.find(|&slot| self.keys[slot].load(Acquire) == key)?;
        self.thresholds.get(slot * self.rows..)?.get(..self.rows)
    }

    /// Keeps a threshold for each row, if there is room and they are not kept already. It fails
    /// just if it would have kept them, but one is unknown.
    pub fn put<F: Iterator<Item = Option<u32>>>(
        &self,
        values: &[u64],
        thresholds: impl Fn() -> F,
    ) -> Option<()> {
        let Some((key, mut slots)) = self.locate(values) else { return Some(()) };
        let fits = |&slot: &usize| [FREE, key].contains(&self.keys[slot].load(Relaxed));
        let Some(slot) = slots.find(fits) else { return Some(()) };
        thresholds().try_for_each(|threshold| threshold.map(drop))?;
        if self.keys[slot].compare_exchange(FREE, BUSY, Relaxed, Relaxed).is_ok() {
            let kept = self.thresholds[slot * self.rows..].iter().zip(thresholds().flatten());
            kept.for_each(|(kept, threshold)| kept.store(threshold, Relaxed));
            self.keys[slot].store(key, Release);
        }
        Some(())
    }
}

/// How many of the ascending thresholds are below `w0`, unless one equals it.
#[inline(always)]
pub(super) fn find(thresholds: &[AtomicU32], w0: u32) -> Option<usize> {
    const FEW: usize = 4;
    // Among few rows a scan lets the CPU guess, and start on the next roll before it knows.
    let mut below = if thresholds.len() > FEW { skip(thresholds, w0) } else { 0 };
    while let Some(threshold) = thresholds.get(below).map(|threshold| threshold.load(Relaxed)) {
        if threshold >= w0 {
            return (threshold > w0).then_some(below);
        }
        below += 1;
    }
    Some(below)
}

#[inline(never)]
fn skip(thresholds: &[AtomicU32], w0: u32) -> usize {
    thresholds.partition_point(|threshold| threshold.load(Relaxed) < w0)
}
