//! The kernel for any CPU.

use super::{Group, GuideTable, Key, block_at};
use crate::roll::buckets::Buckets;

pub(super) fn fill(key: Key, first: u64, groups: &mut [Group]) {
    for (index, words) in groups.as_flattened_mut().as_chunks_mut().0.iter_mut().enumerate() {
        *words = key.block(block_at(first, 4 * index), 0);
    }
}

pub(super) fn place(guide: &GuideTable, groups: &mut [Group], doubts: &mut [u64]) {
    for (group, doubts) in groups.iter_mut().zip(doubts) {
        *doubts = place_by(group, |w0| guide.find(w0));
    }
}

pub(super) fn place_by_buckets(buckets: &Buckets, groups: &mut [Group], doubts: &mut [u64]) {
    for (group, doubts) in groups.iter_mut().zip(doubts) {
        buckets.warm(group);
        *doubts = place_by(group, |w0| buckets.find(w0).ok());
    }
}

#[inline]
fn place_by(group: &mut Group, find: impl Fn(u32) -> Option<usize>) -> u64 {
    let mut doubts = 0;
    for (lane, slot) in group.iter_mut().enumerate() {
        match find(*slot) {
            Some(interval) => *slot = interval as u32,
            None => doubts |= 1 << lane,
        }
    }
    doubts
}
