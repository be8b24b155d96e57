//! Foresees that a search will find too many states, long before it has found them.
//!
//! A few random walks sample the states. The fewer that two walks have in common, the more there
//! must be: Chao's estimate of unseen species is a lower bound on average, however unevenly the
//! walks are spread. The walks are seeded, so every machine foresees the same.

use rustc_hash::FxHashMap;

use super::slice::State;
use crate::error::Result;

const WALKS: u32 = 8;
/// Walks that meet go on together for a while, so this many meetings may be missing by luck.
const LUCK: u64 = 100;

/// About the fewest states that `start` can reach. `onward` gives a state's successors in order and
/// the work that those took, of which the walks may take `work` in all.
pub(super) fn fewest_states(
    start: &[u64],
    work: u64,
    mut onward: impl FnMut(&[u64]) -> Result<(Vec<State>, u64)>,
) -> Result<u64> {
    let mut seed = 0u64;
    let mut below = |bound: usize| {
        // Knuth's linear congruential generator from MMIX.
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((seed >> 32) * bound as u64) >> 32) as usize
    };
    // By a state's number in a wide range, the walks that came by it.
    let mut seen = FxHashMap::<u64, u8>::default();
    for walk in 0..WALKS {
        let (mut state, mut spent) = (State::from(start), 0);
        let (mut favourite, mut whim) = (0, 1);
        for step in 0.. {
            let (mut ends, cost) = onward(&state)?;
            spent += cost.max(1);
            if ends.is_empty() || spent > work / u64::from(WALKS) {
                break;
            }
            // A walk keeps to one kind of move for a while, which takes it far. Mostly that is the
            // last, in which no counter is reset.
            if step % 64 == 0 {
                (favourite, whim) = (if below(4) == 0 { below(1 << 16) } else { 0 }, 2 << below(5));
            }
            let back = if below(whim) == 0 { below(ends.len()) } else { favourite % ends.len() };
            state = ends.swap_remove(ends.len() - 1 - back);
            *seen.entry(number(&state)).or_default() |= 1 << walk;
        }
    }
    let by = |walks| seen.values().filter(|them| them.count_ones() == walks).count() as u64;
    let unseen = by(1).pow(2) / (2 * (by(2) + LUCK)) * u64::from(WALKS - 1) / u64::from(WALKS);
    Ok(seen.len() as u64 + unseen)
}

/// A hash that is the same on every machine. States that share one only lower the estimate.
fn number(state: &[u64]) -> u64 {
    let mix =
        |hash: u64, word: &u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    state.iter().fold(1, mix)
}
