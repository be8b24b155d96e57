//! The kernel for AVX2.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::array::from_fn;

use super::philox::{KEY_STEPS, MULTIPLIERS, ROUNDS};
use super::{Group, Key, Ladder, block_at, padded};

const LANES: usize = 8;
/// Sets of 4 blocks that are computed side by side, to hide the multiplier's latency.
const SETS: usize = 4;

#[inline]
#[target_feature(enable = "avx2")]
fn splat(word: u32) -> __m256i {
    _mm256_set1_epi32(word as i32)
}

#[inline]
#[target_feature(enable = "avx2")]
fn load(words: &[u32; LANES]) -> __m256i {
    // SAFETY: the array is as long as a vector, and the load needs no alignment.
    unsafe { _mm256_loadu_si256(words.as_ptr().cast()) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn store(words: &mut [u32; LANES], vector: __m256i) {
    // SAFETY: the array is as long as a vector, and the store needs no alignment.
    unsafe { _mm256_storeu_si256(words.as_mut_ptr().cast(), vector) }
}

#[target_feature(enable = "avx2")]
pub(super) fn fill(key: Key, first: u64, groups: &mut [Group]) {
    for (index, words) in groups.as_flattened_mut().as_chunks_mut().0.iter_mut().enumerate() {
        philox(key, block_at(first, 2 * LANES * SETS * index), words);
    }
}

/// Each word of a counter is the low half of a 64-bit lane, whose high half is never read.
#[inline]
#[target_feature(enable = "avx2")]
fn philox(key: Key, block: u64, words: &mut [u32; 2 * LANES * SETS]) {
    // In this order the blocks come out of the final unpacking in sequence.
    let order = _mm256_setr_epi64x(0, 2, 1, 3);
    let mut sets: [_; SETS] = from_fn(|set| {
        let low = _mm256_add_epi32(splat(block as u32 + 4 * set as u32), order);
        [low, splat((block >> 32) as u32), splat(0), splat(key.number)]
    });
    let mut keys = key.halves().map(|half| splat(half));
    let high = |product| _mm256_shuffle_epi32::<0b1111_0101>(product);
    for _ in 0..ROUNDS {
        for set in &mut sets {
            let [a, b, c, d] = *set;
            let left = _mm256_mul_epu32(a, splat(MULTIPLIERS[0]));
            let right = _mm256_mul_epu32(c, splat(MULTIPLIERS[1]));
            let a = _mm256_xor_si256(high(right), _mm256_xor_si256(b, keys[0]));
            let c = _mm256_xor_si256(high(left), _mm256_xor_si256(d, keys[1]));
            *set = [a, right, c, left];
        }
        keys = from_fn(|half| _mm256_add_epi32(keys[half], splat(KEY_STEPS[half])));
    }
    let join = |low, high| _mm256_blend_epi32::<0xaa>(low, _mm256_slli_epi64::<32>(high));
    let vectors = words.as_chunks_mut().0.as_chunks_mut().0;
    for ([a, b, c, d], [front, back]) in sets.into_iter().zip(vectors) {
        let (ab, cd) = (join(a, b), join(c, d));
        store(front, _mm256_unpacklo_epi64(ab, cd));
        store(back, _mm256_unpackhi_epi64(ab, cd));
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn place(ladder: &Ladder, groups: &mut [Group], doubts: &mut [u64]) {
    match ladder.floors().len() {
        0..4 => place_by(groups, doubts, bisect::<2>(ladder)),
        4..8 => place_by(groups, doubts, bisect::<3>(ladder)),
        _ => place_by(groups, doubts, guided(ladder)),
    }
}

/// `find` gives the intervals, and sets the top bit of each lane that is in doubt.
#[inline]
#[target_feature(enable = "avx2")]
fn place_by(
    groups: &mut [Group],
    doubts: &mut [u64],
    find: impl Fn(&[u32; LANES]) -> [__m256i; 2],
) {
    let floats = |vector| _mm256_castsi256_ps(vector);
    for (group, doubts) in groups.iter_mut().zip(doubts) {
        let mut mask = 0;
        for (index, slots) in group.as_chunks_mut().0.iter_mut().enumerate() {
            let [intervals, doubtful] = find(slots).map(floats);
            let placed = _mm256_blendv_ps(intervals, floats(load(slots)), doubtful);
            store(slots, _mm256_castps_si256(placed));
            mask |= (_mm256_movemask_ps(doubtful) as u64) << (LANES * index);
        }
        *doubts = mask;
    }
}

/// Binary search among fewer than 2^`STEPS` floors, which stay in a register.
#[inline]
#[target_feature(enable = "avx2")]
fn bisect<const STEPS: usize>(ladder: &Ladder) -> impl Fn(&[u32; LANES]) -> [__m256i; 2] {
    // AVX2 compares only signed numbers.
    let signed = |words| _mm256_xor_si256(words, splat(1 << 31));
    let floors = signed(load(&padded(ladder.floors())));
    let floor_at = move |index| _mm256_permutevar8x32_epi32(floors, index);
    move |words| {
        let words = signed(load(words));
        let mut below = splat(0);
        for step in (0..STEPS).rev().map(|bit| 1 << bit) {
            let probe = floor_at(_mm256_or_si256(below, splat(step - 1)));
            let passed = _mm256_cmpgt_epi32(words, probe);
            below = _mm256_or_si256(below, _mm256_and_si256(passed, splat(step)));
        }
        [below, _mm256_cmpeq_epi32(floor_at(below), words)]
    }
}

/// [`Ladder::find`]'s reading of the guide.
#[inline]
#[target_feature(enable = "avx2")]
fn guided(ladder: &Ladder) -> impl Fn(&[u32; LANES]) -> [__m256i; 2] {
    let (guide, shift) = ladder.guide();
    assert!((u32::MAX >> shift) < guide.len() as u32);
    let (shifts, fraction) = (splat(shift), splat((1 << shift) - 1));
    move |slots| {
        let words = load(slots);
        // SAFETY: the assertion shows that the guide has a cell for every word.
        let cells = unsafe {
            _mm256_i32gather_epi32::<4>(guide.as_ptr().cast(), _mm256_srlv_epi32(words, shifts))
        };
        let sums = _mm256_add_epi32(cells, words);
        let tied = _mm256_cmpeq_epi32(_mm256_and_si256(sums, fraction), splat(0));
        [_mm256_srlv_epi32(sums, shifts), _mm256_or_si256(sums, tied)]
    }
}
