//! The kernel for any CPU.

use super::{Group, Key, Ladder, block_at};
use crate::roll::digest::Digest;

pub(super) fn fill(key: Key, first: u64, groups: &mut [Group]) {
    for (index, words) in groups.as_flattened_mut().as_chunks_mut().0.iter_mut().enumerate() {
        *words = key.block(block_at(first, 4 * index), 0);
    }
}

pub(super) fn place(ladder: &Ladder, groups: &mut [Group], doubts: &mut [u64]) {
    for (group, doubts) in groups.iter_mut().zip(doubts) {
        *doubts = place_by(group, |w0| ladder.find(w0));
    }
}

pub(super) fn place_by_digest(digest: &Digest, groups: &mut [Group], doubts: &mut [u64]) {
    for (group, doubts) in groups.iter_mut().zip(doubts) {
        digest.warm(group);
        *doubts = place_by(group, |w0| digest.find(w0).ok());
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
