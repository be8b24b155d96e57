//! Many picks at once from one guide table, with the same results as one at a time.

use super::draws::{Draws, Words};
use super::guide_table::GuideTable;
use super::kernel::{GROUP, Kernel};
use super::stream::Stream;

/// The groups in one pass, which stay in the first-level cache from their words to their rows.
const PASS: usize = 32;

/// Decides a draw that starts on a threshold, given its first word and its later ones.
type FindExactly<'a> = &'a dyn Fn(u32, &mut dyn Draws) -> usize;

impl GuideTable {
    /// Fills `intervals` from the next draws.
    pub(crate) fn pick_into(
        &self,
        stream: &mut Stream,
        intervals: &mut [u32],
        find_exactly: FindExactly<'_>,
    ) {
        pick_into(Kernel::chosen(), self, stream, intervals, find_exactly);
    }
}

pub(super) fn pick_into(
    kernel: Kernel,
    guide: &GuideTable,
    stream: &mut Stream,
    intervals: &mut [u32],
    find_exactly: FindExactly<'_>,
) {
    for slots in intervals.chunks_mut(PASS * GROUP) {
        let first = stream.position();
        stream.first_words(kernel, slots);
        let find_exactly_at = |offset: usize, w0: u32| {
            let mut j = 0;
            let later = || {
                j += 1;
                stream.word(first.wrapping_add(offset as u64), j)
            };
            find_exactly(w0, &mut Words(later))
        };
        place(kernel, guide, slots, find_exactly_at);
    }
}

/// Replaces each of a pass's first words by its interval.
fn place(
    kernel: Kernel,
    guide: &GuideTable,
    slots: &mut [u32],
    find_exactly_at: impl Fn(usize, u32) -> usize,
) {
    let (groups, tail) = slots.as_chunks_mut();
    let mut doubts = [0; PASS];
    kernel.place(guide, groups, &mut doubts);
    for (index, (group, mut doubts)) in groups.iter_mut().zip(doubts).enumerate() {
        while doubts != 0 {
            let lane = doubts.trailing_zeros() as usize;
            let (offset, w0) = (GROUP * index + lane, group[lane]);
            group[lane] = guide.find(w0).unwrap_or_else(|| find_exactly_at(offset, w0)) as u32;
            doubts &= doubts - 1;
        }
    }
    for (offset, slot) in (GROUP * groups.len()..).zip(tail) {
        *slot = guide.find(*slot).unwrap_or_else(|| find_exactly_at(offset, *slot)) as u32;
    }
}
