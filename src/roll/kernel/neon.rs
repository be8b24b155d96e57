//! The kernel for NEON.

#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::array::from_fn;

use super::philox::{KEY_STEPS, MULTIPLIERS, ROUNDS};
use super::{GROUP, Group, GuideTable, Key, block_at, padded, portable};

const LANES: usize = 4;
/// Sets of 4 blocks that are computed side by side, to hide the multiplier's latency.
const SETS: usize = GROUP / (4 * LANES);

#[inline]
#[target_feature(enable = "neon")]
fn load(words: &[u32; LANES]) -> uint32x4_t {
    // SAFETY: the array is as long as a vector.
    unsafe { vld1q_u32(words.as_ptr()) }
}

#[target_feature(enable = "neon")]
pub(super) fn fill(key: Key, first: u64, groups: &mut [Group]) {
    for (index, group) in groups.iter_mut().enumerate() {
        philox(key, block_at(first, GROUP * index), group);
    }
}

/// The low and the high halves of four products.
#[inline]
#[target_feature(enable = "neon")]
fn multiply(words: uint32x4_t, by: u32) -> [uint32x4_t; 2] {
    let front = vreinterpretq_u32_u64(vmull_n_u32(vget_low_u32(words), by));
    let back = vreinterpretq_u32_u64(vmull_high_n_u32(words, by));
    [vuzp1q_u32(front, back), vuzp2q_u32(front, back)]
}

#[inline]
#[target_feature(enable = "neon")]
fn philox(key: Key, block: u64, group: &mut Group) {
    let mut sets: [_; SETS] = from_fn(|set| {
        let low = load(&from_fn(|lane| block as u32 + (LANES * set + lane) as u32));
        [low, vdupq_n_u32((block >> 32) as u32), vdupq_n_u32(0), vdupq_n_u32(key.number)]
    });
    let mut keys = key.halves().map(|half| vdupq_n_u32(half));
    for _ in 0..ROUNDS {
        for set in &mut sets {
            let [a, b, c, d] = *set;
            let [left_low, left_high] = multiply(a, MULTIPLIERS[0]);
            let [right_low, right_high] = multiply(c, MULTIPLIERS[1]);
            let a = veorq_u32(right_high, veorq_u32(b, keys[0]));
            let c = veorq_u32(left_high, veorq_u32(d, keys[1]));
            *set = [a, right_low, c, left_low];
        }
        keys = from_fn(|half| vaddq_u32(keys[half], vdupq_n_u32(KEY_STEPS[half])));
    }
    for ([a, b, c, d], words) in sets.into_iter().zip(group.as_chunks_mut::<{ 4 * LANES }>().0) {
        // SAFETY: the array is as long as the four vectors that are interleaved into it.
        unsafe { vst4q_u32(words.as_mut_ptr(), uint32x4x4_t(a, b, c, d)) }
    }
}

/// NEON cannot gather, so it helps only a guide table whose thresholds stay in registers.
#[target_feature(enable = "neon")]
pub(super) fn place(guide: &GuideTable, groups: &mut [Group], doubts: &mut [u64]) {
    match guide.thresholds().len() {
        0..4 => count::<3>(guide, groups, doubts),
        4..8 => count::<7>(guide, groups, doubts),
        _ => portable::place(guide, groups, doubts),
    }
}

/// Counts the thresholds below each word, of `THRESHOLDS` at most.
#[inline]
#[target_feature(enable = "neon")]
fn count<const THRESHOLDS: usize>(guide: &GuideTable, groups: &mut [Group], doubts: &mut [u64]) {
    let thresholds =
        padded::<THRESHOLDS>(guide.thresholds()).map(|threshold| vdupq_n_u32(threshold));
    for (group, doubts) in groups.iter_mut().zip(doubts) {
        let original = *group;
        let mut tied = vdupq_n_u32(0);
        for slots in group.as_chunks_mut().0 {
            let words = load(slots);
            let mut below = vdupq_n_u32(0);
            for threshold in thresholds {
                // A comparison that holds gives -1.
                below = vsubq_u32(below, vcgtq_u32(words, threshold));
                tied = vorrq_u32(tied, vceqq_u32(words, threshold));
            }
            // SAFETY: the array is as long as a vector.
            unsafe { vst1q_u32(slots.as_mut_ptr(), below) }
        }
        *doubts = 0;
        if vmaxvq_u32(tied) != 0 {
            (*group, *doubts) = (original, u64::MAX);
        }
    }
}
