//! Foresees that a search will find too many states, long before it has found them.
//!
//! Both estimates err on the low side. Their walks are seeded, so every machine foresees the same.

use rustc_hash::FxHashMap;

use super::slice::State;
use crate::error::Result;

const WALKS: u32 = 8;
/// Walks that meet go on together for a while, so this many meetings may be missing by luck.
const LUCK: u64 = 200;
const TARGETS: u32 = 200;

/// A state's successors in order, and the work that those took.
type Onward<'a> = &'a mut dyn FnMut(&[u64]) -> Result<(Vec<State>, u64)>;

/// About the fewest states that `start` can reach, found with about twice so much `work`. `ranges`
/// has the position of each counter in a state, and the number of its values.
pub(super) fn fewest_states(
    start: &[u64],
    ranges: &[(usize, u64)],
    work: u64,
    onward: Onward<'_>,
) -> Result<u64> {
    let aimed = if ranges.len() > 1 { by_aiming(start, ranges, work, onward)? } else { 0 };
    Ok(aimed.max(by_meeting(start, work, onward)?))
}

/// Knuth's linear congruential generator from MMIX.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((u128::from(self.0) * u128::from(bound)) >> 64) as u64
    }
}

/// Draws values for all counters, and steers a walk to them by resetting each at the right move.
/// At least the share that is hit can be reached.
fn by_aiming(start: &[u64], ranges: &[(usize, u64)], work: u64, onward: Onward<'_>) -> Result<u64> {
    let (mut random, mut spent, mut tried, mut hit) = (Random(0), 0, 0, 0.0f64);
    while tried < TARGETS && spent < work {
        let target: Vec<_> = ranges.iter().map(|range| random.below(range.1)).collect();
        let (mut state, mut is_hit) = (State::from(start), true);
        for left in (0..=target.iter().copied().max().unwrap_or(0)).rev() {
            let (ends, cost) = onward(&state)?;
            spent += cost.max(1);
            let is_on_course = |end: &State| {
                let mut counters = ranges.iter().zip(&target);
                counters
                    .all(|(range, &aim)| aim.checked_sub(left).is_none_or(|it| end[range.0] == it))
            };
            // A counter that runs full would force its own reset, at the move that another needs.
            let fullness = |end: &State| -> f64 {
                ranges.iter().map(|range| end[range.0] as f64 / range.1 as f64).sum()
            };
            let ends = ends.into_iter().filter(|end| spent < work && is_on_course(end));
            let Some(best) = ends.min_by(|a, b| fullness(a).total_cmp(&fullness(b))) else {
                is_hit = false;
                break;
            };
            state = best;
        }
        (tried, hit) = (tried + 1, hit + f64::from(is_hit));
    }
    // Two standard deviations, and two hits more, are put down to luck.
    let share = (hit - 2.0 * hit.sqrt() - 2.0).max(0.0) / f64::from(tried);
    Ok(ranges.iter().fold(share, |all, range| all * range.1 as f64) as u64)
}

/// The fewer states that random walks have in common, the more there must be. Chao's estimate of
/// unseen species is a lower bound on average, however unevenly the walks are spread.
fn by_meeting(start: &[u64], work: u64, onward: Onward<'_>) -> Result<u64> {
    // By a state's number in a wide range, the walks that came by it.
    let (mut seen, mut random) = (FxHashMap::<u64, u8>::default(), Random(0));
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
            // last, in which nothing is reset.
            if step % 128 == 0 {
                favourite = if random.below(8) == 0 { random.below(1 << 16) } else { 0 };
                whim = 4 << random.below(6);
            }
            let count = ends.len() as u64;
            let back =
                if random.below(whim) == 0 { random.below(count) } else { favourite % count };
            state = ends.swap_remove((count - 1 - back) as usize);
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Counters of which one move resets at most one, and the first that is full must be that.
    fn pity(sizes: &[u64], state: &[u64]) -> Vec<State> {
        let full = (0..sizes.len()).find(|&it| state[it] + 1 == sizes[it]);
        let after = |reset| {
            let value = |it: usize| u64::from(it != reset) * (state[it] + 1).min(sizes[it] - 1);
            (0..sizes.len()).map(value).collect()
        };
        (0..=full.unwrap_or(sizes.len())).map(after).collect()
    }

    #[test]
    fn the_estimate_is_a_little_below_the_count() {
        for sizes in [&[150, 200][..], &[300, 12, 8], &[30, 12, 10, 8]] {
            let start = State::from(vec![0; sizes.len()]);
            let (mut all, mut open) = (rustc_hash::FxHashSet::default(), vec![start.clone()]);
            while let Some(state) = open.pop() {
                open.extend(pity(sizes, &state).into_iter().filter(|it| all.insert(it.clone())));
            }
            let ranges = Vec::from_iter(sizes.iter().copied().enumerate());
            let onward = &mut |state: &[u64]| Ok((pity(sizes, state), 1));
            let share =
                by_aiming(&start, &ranges, 40_000, onward).unwrap() as f64 / all.len() as f64;
            assert!((0.6..1.0).contains(&share), "{sizes:?}: {share}");
            assert!(by_meeting(&start, 8_000, onward).unwrap() < all.len() as u64);
        }
    }
}
