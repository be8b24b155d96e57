//! The kernel for AVX-512F.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::array::from_fn;

use super::philox::{KEY_STEPS, MULTIPLIERS, ROUNDS};
use super::{GROUP, Group, GuideTable, Key, block_at, padded};

const LANES: usize = 16;

#[inline]
#[target_feature(enable = "avx512f")]
fn splat(word: u32) -> __m512i {
    _mm512_set1_epi32(word as i32)
}

#[inline]
#[target_feature(enable = "avx512f")]
fn load(words: &[u32; LANES]) -> __m512i {
    // SAFETY: the array is as long as a vector, and the load needs no alignment.
    unsafe { _mm512_loadu_si512(words.as_ptr().cast()) }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn store(words: &mut [u32; LANES], vector: __m512i) {
    // SAFETY: the array is as long as a vector, and the store needs no alignment.
    unsafe { _mm512_storeu_si512(words.as_mut_ptr().cast(), vector) }
}

#[target_feature(enable = "avx512f")]
pub(super) fn fill(key: Key, first: u64, groups: &mut [Group]) {
    let (pairs, last) = groups.as_chunks_mut::<2>();
    for (index, pair) in pairs.iter_mut().enumerate() {
        philox::<4>(key, first.wrapping_add((2 * GROUP * index) as u64), pair.as_flattened_mut());
    }
    if let [last] = last {
        philox::<2>(key, first.wrapping_add((2 * GROUP * pairs.len()) as u64), last);
    }
}

/// `SETS` times 8 blocks, side by side to hide the multiplier's latency. Each word of a counter
/// is the low half of a 64-bit lane, whose high half is never read.
#[inline]
#[target_feature(enable = "avx512f")]
fn philox<const SETS: usize>(key: Key, first: u64, words: &mut [u32]) {
    const XOR: i32 = 0x96;
    // In this order the blocks come out of the final unpacking in sequence.
    let order = _mm512_setr_epi64(0, 4, 1, 5, 2, 6, 3, 7);
    let mut sets: [_; SETS] = from_fn(|set| {
        let block = block_at(first, 2 * LANES * set);
        let low = _mm512_add_epi32(splat(block as u32), order);
        [low, splat((block >> 32) as u32), splat(0), splat(key.number)]
    });
    let mut keys = key.halves().map(|half| splat(half));
    let high = |product| _mm512_shuffle_epi32::<0b1111_0101>(product);
    for _ in 0..ROUNDS {
        for set in &mut sets {
            let [a, b, c, d] = *set;
            let left = _mm512_mul_epu32(a, splat(MULTIPLIERS[0]));
            let right = _mm512_mul_epu32(c, splat(MULTIPLIERS[1]));
            let a = _mm512_ternarylogic_epi32::<XOR>(high(right), b, keys[0]);
            let c = _mm512_ternarylogic_epi32::<XOR>(high(left), d, keys[1]);
            *set = [a, right, c, left];
        }
        keys = from_fn(|half| _mm512_add_epi32(keys[half], splat(KEY_STEPS[half])));
    }
    let join = |low, high| _mm512_mask_shuffle_epi32::<0b1010_0000>(low, 0xaaaa, high);
    let vectors = words.as_chunks_mut().0.as_chunks_mut().0;
    for ([a, b, c, d], [front, back]) in sets.into_iter().zip(vectors) {
        let (ab, cd) = (join(a, b), join(c, d));
        store(front, _mm512_unpacklo_epi64(ab, cd));
        store(back, _mm512_unpackhi_epi64(ab, cd));
    }
}

#[target_feature(enable = "avx512f")]
pub(super) fn place(guide: &GuideTable, groups: &mut [Group], doubts: &mut [u64]) {
    match guide.thresholds().len() {
        0..4 => place_by(groups, doubts, bisect::<2>(guide)),
        4..8 => place_by(groups, doubts, bisect::<3>(guide)),
        8..16 => place_by(groups, doubts, bisect::<4>(guide)),
        16..32 => place_by(groups, doubts, bisect::<5>(guide)),
        _ => place_by(groups, doubts, guided(guide)),
    }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn place_by(
    groups: &mut [Group],
    doubts: &mut [u64],
    find: impl Fn(&[u32; LANES]) -> (__m512i, __mmask16),
) {
    for (group, doubts) in groups.iter_mut().zip(doubts) {
        let mut mask = 0;
        for (index, slots) in group.as_chunks_mut().0.iter_mut().enumerate() {
            let (intervals, doubtful) = find(slots);
            store(slots, _mm512_mask_mov_epi32(intervals, doubtful, load(slots)));
            mask |= u64::from(doubtful) << (LANES * index);
        }
        *doubts = mask;
    }
}

/// Binary search among fewer than 2^`STEPS` thresholds, which stay in two registers.
#[inline]
#[target_feature(enable = "avx512f")]
fn bisect<const STEPS: usize>(
    guide: &GuideTable,
) -> impl Fn(&[u32; LANES]) -> (__m512i, __mmask16) {
    let thresholds = padded::<{ 2 * LANES }>(guide.thresholds());
    let [front, back] = from_fn(|half| load(&thresholds.as_chunks().0[half]));
    let threshold_at = move |index| _mm512_permutex2var_epi32(front, index, back);
    move |words| {
        let words = load(words);
        let mut below = splat(0);
        for step in (0..STEPS).rev().map(|bit| 1 << bit) {
            let probe = threshold_at(_mm512_or_si512(below, splat(step - 1)));
            let passed = _mm512_cmplt_epu32_mask(probe, words);
            below = _mm512_mask_or_epi32(below, passed, below, splat(step));
        }
        (below, _mm512_cmpeq_epi32_mask(threshold_at(below), words))
    }
}

/// [`GuideTable::find`]'s reading of the guide.
#[inline]
#[target_feature(enable = "avx512f")]
fn guided(guide: &GuideTable) -> impl Fn(&[u32; LANES]) -> (__m512i, __mmask16) {
    let (entries, shift) = guide.entries();
    assert!((u32::MAX >> shift) < entries.len() as u32);
    let (shifts, fraction) = (splat(shift), splat((1 << shift) - 1));
    move |slots| {
        let words = load(slots);
        // SAFETY: the assertion shows that the guide has a cell for every word.
        let cells = unsafe {
            _mm512_i32gather_epi32::<4>(_mm512_srlv_epi32(words, shifts), entries.as_ptr().cast())
        };
        let sums = _mm512_add_epi32(cells, words);
        let crowded = _mm512_cmplt_epi32_mask(sums, splat(0));
        (_mm512_srlv_epi32(sums, shifts), crowded | _mm512_testn_epi32_mask(sums, fraction))
    }
}
