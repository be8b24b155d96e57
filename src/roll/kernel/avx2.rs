//! The kernel for AVX2.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::array::from_fn;

use super::philox::{KEY_STEPS, MULTIPLIERS, ROUNDS};
use super::{GROUP, Group, GuideTable, Key, block_at, padded};

const LANES: usize = 8;
/// Sets of 8 blocks that are computed side by side, to hide the multiplier's latency.
const SETS: usize = GROUP / (4 * LANES);
const EVEN: i32 = 0b1000_1000;
const ODD: i32 = 0b1101_1101;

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
    for (index, group) in groups.iter_mut().enumerate() {
        philox(key, block_at(first, GROUP * index), group);
    }
}

/// Two lanes from each half of `front`, and two from each half of `back`.
#[inline]
#[target_feature(enable = "avx2")]
fn weave<const WHICH: i32>(front: __m256i, back: __m256i) -> __m256i {
    let [front, back] = [front, back].map(|vector| _mm256_castsi256_ps(vector));
    _mm256_castps_si256(_mm256_shuffle_ps::<WHICH>(front, back))
}

/// The low and the high halves of eight products, with the middle two of each four swapped.
#[inline]
#[target_feature(enable = "avx2")]
fn multiply(words: __m256i, by: u32) -> [__m256i; 2] {
    let even = _mm256_mul_epu32(words, splat(by));
    let odd = _mm256_mul_epu32(_mm256_srli_epi64::<32>(words), splat(by));
    [weave::<EVEN>(even, odd), weave::<ODD>(even, odd)]
}

/// A round makes `a` and `b` from the product of `c`, and `c` and `d` from that of `a`. So the
/// swap in [`multiply`] needs no undoing, if `a` and `b` hold their blocks in swapped order.
#[inline]
#[target_feature(enable = "avx2")]
fn philox(key: Key, block: u64, group: &mut Group) {
    // In this order the blocks come out of the final weaving in sequence.
    let order = _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7);
    let mut sets: [_; SETS] = from_fn(|set| {
        let low = _mm256_add_epi32(splat(block as u32 + (LANES * set) as u32), order);
        [low, splat((block >> 32) as u32), splat(0), splat(key.number)]
    });
    let mut keys = key.halves().map(|half| splat(half));
    for _ in 0..ROUNDS {
        for set in &mut sets {
            let [a, b, c, d] = *set;
            let [left_low, left_high] = multiply(a, MULTIPLIERS[0]);
            let [right_low, right_high] = multiply(c, MULTIPLIERS[1]);
            let a = _mm256_xor_si256(right_high, _mm256_xor_si256(b, keys[0]));
            let c = _mm256_xor_si256(left_high, _mm256_xor_si256(d, keys[1]));
            *set = [a, right_low, c, left_low];
        }
        keys = from_fn(|half| _mm256_add_epi32(keys[half], splat(KEY_STEPS[half])));
    }
    for ([a, b, c, d], words) in sets.into_iter().zip(group.as_chunks_mut::<{ 4 * LANES }>().0) {
        let (front, back) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
        let (even, odd) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
        let blocks = [
            _mm256_unpacklo_epi64(front, even),
            weave::<0b0100_1110>(front, odd),
            weave::<0b1110_0100>(back, even),
            _mm256_unpackhi_epi64(back, odd),
        ];
        words.as_chunks_mut().0.iter_mut().zip(blocks).for_each(|(words, two)| store(words, two));
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn place(guide: &GuideTable, groups: &mut [Group], doubts: &mut [u64]) {
    match guide.thresholds().len() {
        0..4 => bisect::<2>(guide, groups, doubts),
        4..8 => bisect::<3>(guide, groups, doubts),
        _ => place_by(groups, doubts, guided(guide)),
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

/// Binary search among fewer than 2^`STEPS` thresholds, by the top 16 bits alone, so that a vector
/// holds twice as many words. In the rare group where that is not enough, all are in doubt.
#[inline]
#[target_feature(enable = "avx2")]
fn bisect<const STEPS: usize>(guide: &GuideTable, groups: &mut [Group], doubts: &mut [u64]) {
    // AVX2 compares only signed numbers.
    let tops = |even, odd| {
        let both = _mm256_blend_epi16::<0xaa>(_mm256_srli_epi32::<16>(even), odd);
        _mm256_xor_si256(both, _mm256_set1_epi16(i16::MIN))
    };
    let thresholds = padded::<LANES>(guide.thresholds());
    let [even, odd] = [0, 1].map(|odd| load(&from_fn(|lane| thresholds[(2 * lane + odd) % LANES])));
    let thresholds = tops(even, odd);
    // The threshold at an index is fetched by the numbers of its two bytes.
    let bytes = |index: i16| _mm256_set1_epi16(0x0202 * index);
    let threshold_at = |at| _mm256_shuffle_epi8(thresholds, at);
    for (group, doubts) in groups.iter_mut().zip(doubts) {
        let pairs = group.as_chunks_mut().0.as_chunks_mut().0;
        let mut tied = splat(0);
        let found: [_; GROUP / LANES / 2] = from_fn(|pair| {
            let [even, odd] = &pairs[pair];
            let words = tops(load(even), load(odd));
            let mut at = _mm256_set1_epi16(0x0100);
            for step in (0..STEPS).rev().map(|bit| 1 << bit) {
                let probe = threshold_at(_mm256_or_si256(at, bytes(step - 1)));
                let passed = _mm256_cmpgt_epi16(words, probe);
                at = _mm256_or_si256(at, _mm256_and_si256(passed, bytes(step)));
            }
            tied = _mm256_or_si256(tied, _mm256_cmpeq_epi16(threshold_at(at), words));
            at
        });
        if _mm256_movemask_epi8(tied) != 0 {
            *doubts = u64::MAX;
            continue;
        }
        *doubts = 0;
        for (at, [even, odd]) in found.into_iter().zip(pairs) {
            store(even, _mm256_and_si256(_mm256_srli_epi32::<9>(at), splat(7)));
            store(odd, _mm256_srli_epi32::<25>(at));
        }
    }
}

/// [`GuideTable::find`]'s reading of the guide.
#[inline]
#[target_feature(enable = "avx2")]
fn guided(guide: &GuideTable) -> impl Fn(&[u32; LANES]) -> [__m256i; 2] {
    let (entries, shift) = guide.entries();
    assert!((u32::MAX >> shift) < entries.len() as u32);
    let (shifts, fraction) = (splat(shift), splat((1 << shift) - 1));
    move |slots| {
        let words = load(slots);
        // SAFETY: the assertion shows that the guide has a cell for every word.
        let cells = unsafe {
            _mm256_i32gather_epi32::<4>(entries.as_ptr().cast(), _mm256_srlv_epi32(words, shifts))
        };
        let sums = _mm256_add_epi32(cells, words);
        let tied = _mm256_cmpeq_epi32(_mm256_and_si256(sums, fraction), splat(0));
        [_mm256_srlv_epi32(sums, shifts), _mm256_or_si256(sums, tied)]
    }
}
