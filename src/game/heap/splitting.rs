//! The Grundy values of octal games and of Grundy's game.
//!
//! A heap's value is the least that no move reaches, and a heap of n has about n / 2 splits. Three
//! things avoid trying them all.
//!
//! 1. A common value is reached only by a split with a rare heap (`sparse`), and those are few.
//! 2. Any other value needs just one witness, and nearly always has one among a few likely splits.
//! 3. Both are tried for a batch of heaps at once (`sieve`).
//!
//! What is still in doubt for a heap is then decided by looking at every split.

use std::ops::Range;

use super::moves::{Leaves, Octal};
use super::sieve::{Bundle, LANES, Lanes, REACH, Sieve, Split};
use super::sparse::SparseSpace;
use crate::error::{Error, Result};
use crate::game::vector::{set_bits, vectorised};

/// The small heaps of each value that are kept as witnesses.
const WITNESSES: usize = 32;
/// The most witnesses that are tried for one value in a batch.
const TRIES: usize = 512;
/// The heaps for which splits within the batch are tried together.
const GROUP: usize = 16;

pub struct OctalValues {
    pub values: Vec<u16>,
    /// The amounts that a move may take, by the number of heaps that it leaves.
    to_nothing: Vec<usize>,
    to_one: Vec<usize>,
    to_two: Vec<usize>,
    unequal: bool,
    /// How many even heaps and how many odd heaps have each value. Its length is a power of two,
    /// so no split reaches a value past it.
    counts: Vec<[u64; 2]>,
    /// The heap at which the plan is made again.
    next_plan: usize,
    space: Option<SparseSpace>,
    /// The splits of every rare heap, by ascending `back`.
    rare: Vec<Split>,
    /// The same, as far as the sieve reaches. They are made again when there are more.
    rare_bundles: Option<Vec<Bundle>>,
    /// For each value that the sieve looks for, the splits that most likely reach it.
    likely: Vec<Vec<Bundle>>,
    sieve: Sieve,
    /// For each 64 values and each heap of the batch, those that the sieve did not find.
    unsieved: Vec<[u64; LANES]>,
    /// For each value, the last heap that was seen to reach it outside the sieve.
    reached_by: Vec<u32>,
    work: u64,
}

/// Those of some sorted splits that go back at most `most`.
fn within(splits: &[Split], most: usize) -> &[Split] {
    &splits[..splits.partition_point(|split| split.back as usize <= most)]
}

fn too_large(size: usize) -> Error {
    Error::limit(format!("the Grundy value of heap {size} passes the limit of {}", u16::MAX))
        .cure("use smaller heaps")
}

impl OctalValues {
    pub fn new(octal: &Octal) -> Self {
        Self {
            values: Vec::new(),
            to_nothing: octal.amounts(Leaves::Nothing).collect(),
            to_one: octal.amounts(Leaves::One).collect(),
            to_two: octal.amounts(Leaves::Two).collect(),
            unequal: octal.unequal,
            counts: vec![[0; 2]],
            next_plan: LANES,
            space: None,
            rare: Vec::new(),
            rare_bundles: None,
            likely: Vec::new(),
            sieve: Sieve::default(),
            unsieved: Vec::new(),
            reached_by: vec![0; 1 << 16],
            work: 0,
        }
    }

    /// Finds the next batch of values, and gives the work that it took.
    pub fn extend(&mut self) -> Result<u64> {
        let first = self.values.len();
        if !first.is_multiple_of(LANES) {
            // The last batch ended at a value that was too large.
            return Err(too_large(first));
        }
        if first >= self.next_plan && !self.to_two.is_empty() {
            self.plan();
            self.next_plan = first + first / 2;
        }
        self.sieve.begin(first);
        vectorised(
            #[inline(always)]
            || {
                self.sift();
                self.find_values(first)
            },
        )?;
        Ok(std::mem::take(&mut self.work))
    }

    /// Chooses the sparse space and the likely splits from the values so far.
    fn plan(&mut self) {
        let known = self.values.len();
        let (space, rare) = SparseSpace::best(&self.counts, &self.to_two);
        // Past this share of rare heaps, looking at every split costs less than keeping the list.
        // From the third batch on, a split within a batch never leaves two equal heaps.
        self.space = (rare * 4 <= known as u64 && known >= 2 * LANES).then_some(space);
        self.rare.clear();
        self.rare_bundles = None;
        for size in 1..known {
            self.list_if_rare(size);
        }

        let mut recent = vec![0; self.counts.len()];
        let sample = &self.values[known - (known / 2).min(REACH)..];
        sample.iter().for_each(|&value| recent[usize::from(value)] += 1);
        // The few heaps with larger values than this are cheaper to finish one by one.
        let mut above = 0;
        let largest = recent.iter().rposition(|count| {
            above += count;
            above > sample.len() / 256
        });
        let mut popular: Vec<usize> =
            (0..recent.len()).filter(|&value| recent[value] > 0).collect();
        popular.sort_by_key(|&value| std::cmp::Reverse(recent[value]));
        // A heap below half of any later one never splits it into equal heaps.
        let mut witnesses = vec![Vec::new(); self.counts.len()];
        for size in (1..known.min(REACH) / 2).rev() {
            let value = self.values[size];
            let list = &mut witnesses[usize::from(value)];
            let room = WITNESSES.saturating_sub(list.len());
            let backs = self.to_two.iter().map(|taken| (size + taken) as u32);
            list.extend(backs.map(|back| Split { back, value }).take(room));
        }
        let likely = |target: usize| {
            let splits = popular.iter().flat_map(|value| &witnesses[value ^ target]);
            let tries = if self.common_lanes(target as u16) == u64::MAX { 0 } else { TRIES };
            let splits: Vec<Split> = splits.copied().take(tries).collect();
            splits.chunks(TRIES / 2).flat_map(Bundle::all).collect()
        };
        self.likely = (0..=largest.unwrap_or(0)).map(likely).collect();
    }

    #[inline(always)]
    fn list_if_rare(&mut self, size: usize) {
        let value = self.values[size];
        if self.space.is_some_and(|space| !space.is_common(value, size)) {
            let backs = self.to_two.iter().map(|taken| (size + taken) as u32);
            self.rare.extend(backs.map(|back| Split { back, value }));
            self.rare_bundles = None;
        }
    }

    /// Those of 64 heaps, from an even one on, at which a value is common.
    #[inline(always)]
    fn common_lanes(&self, value: u16) -> u64 {
        const EVEN: u64 = 0x5555_5555_5555_5555;
        let is_common = |size| self.space.is_some_and(|space| space.is_common(value, size));
        (if is_common(0) { EVEN } else { 0 }) | (if is_common(1) { !EVEN } else { 0 })
    }

    /// Fills `unsieved`. For a common value the sieve tries every rare split within its reach.
    #[inline(always)]
    fn sift(&mut self) {
        let rare = self.rare_bundles.take().unwrap_or_else(|| {
            self.rare.sort_by_key(|split| split.back);
            Bundle::all(within(&self.rare, REACH)).collect()
        });
        self.unsieved.clear();
        self.unsieved.resize(self.likely.len().div_ceil(64), [0; LANES]);
        for (likely, target) in self.likely.iter().zip(0..=u16::MAX) {
            let common = self.common_lanes(target);
            // Each search starts with the other's lanes marked as found.
            let (mut by_rare, mut by_likely): (Lanes, Lanes) = ([!common; _], [common; _]);
            self.work += self.sieve.search(&mut by_rare, &rare, target);
            self.work += self.sieve.search(&mut by_likely, likely, target);
            let unsieved = &mut self.unsieved[usize::from(target / 64)];
            for ((lanes, by_rare), by_likely) in unsieved.chunks_mut(64).zip(by_rare).zip(by_likely)
            {
                let missing = !(by_rare & by_likely);
                if missing != 0 {
                    for (lane, values) in lanes.iter_mut().enumerate() {
                        *values |= (missing >> lane & 1) << (target % 64);
                    }
                }
            }
        }
        self.rare_bundles = Some(rare);
    }

    /// Finds the value of each heap of the batch in turn. The sieve knew neither the heaps of this
    /// batch nor those far back, so the rare splits that leave one of those are tried here.
    #[inline(always)]
    fn find_values(&mut self, first: usize) -> Result<()> {
        let listed = self.rare.len();
        let [nearest, far] = [GROUP - 1, REACH].map(|most| within(&self.rare, most).len());
        for start in (0..LANES).step_by(GROUP) {
            let near = within(&self.rare[..listed], start + GROUP - 1).len();
            self.sift_group(start, nearest..near);
            for lane in start..start + GROUP {
                let size = first + lane;
                self.mark(size, [0..nearest, far..self.rare.len()]);
                let value = self.least_unreached(size, lane).ok_or_else(|| too_large(size))?;
                self.push(value);
            }
        }
        Ok(())
    }

    /// Strikes from `unsieved` what the next group of heaps reaches by some rare splits, all of
    /// which leave a heap from before the group.
    #[inline(always)]
    fn sift_group(&mut self, start: usize, rare: Range<usize>) {
        for (word, unsieved) in self.unsieved.iter_mut().enumerate() {
            let mut reached = [0u64; GROUP];
            for &Split { back, value } in &self.rare[rare.clone()] {
                let rests = &self.values[self.values.len() - back as usize..][..GROUP];
                let offset = u64::from(value) ^ (64 * word as u64);
                for (reached, &rest) in reached.iter_mut().zip(rests) {
                    let bit = u64::from(rest) ^ offset;
                    *reached |= if bit < 64 { 1 << bit } else { 0 };
                }
            }
            unsieved[start..]
                .iter_mut()
                .zip(reached)
                .for_each(|(values, reached)| *values &= !reached);
            self.work += 8 * rare.len() as u64;
        }
    }

    #[inline(always)]
    fn least_unreached(&mut self, size: usize, lane: usize) -> Option<u16> {
        for word in 0..self.unsieved.len() {
            for bit in set_bits(self.unsieved[word][lane]) {
                let value = (64 * word + bit) as u16;
                if !self.is_reached(size, value, true) {
                    return Some(value);
                }
            }
        }
        let mut value = u16::try_from(self.likely.len()).ok()?;
        while self.is_reached(size, value, false) {
            value = value.checked_add(1)?;
        }
        Some(value)
    }

    /// Notes the values that `size` reaches without a split, and by some of the rare splits.
    #[inline(always)]
    fn mark(&mut self, size: usize, rare: [Range<usize>; 2]) {
        let reached_by: &mut [u32; 1 << 16] =
            (&mut self.reached_by[..]).try_into().expect("it is so long");
        let (values, stamp) = (&self.values[..size], size as u32 + 1);
        if self.to_nothing.last().is_some_and(|&most| size <= most)
            && self.to_nothing.contains(&size)
        {
            reached_by[0] = stamp;
        }
        for taken in self.to_one.iter().take_while(|&&taken| taken < size) {
            reached_by[usize::from(values[size - taken])] = stamp;
        }
        // Equal heaps add up to 0, so where they are not allowed that value is left in doubt.
        let zero = reached_by[0];
        let rests = values.get(1..).unwrap_or_default();
        for splits in rare {
            self.work += splits.len() as u64 + 20;
            for split in &self.rare[splits] {
                if let Some(rest) = rests.get(rests.len().wrapping_sub(split.back as usize)) {
                    reached_by[usize::from(rest ^ split.value)] = stamp;
                }
            }
        }
        if self.unequal && size.is_multiple_of(2) {
            reached_by[0] = zero;
        }
    }

    /// Whether a move from `size` reaches a value that the sieve did not find, if it `sought` it.
    #[inline(always)]
    fn is_reached(&mut self, size: usize, value: u16, sought: bool) -> bool {
        if self.reached_by[usize::from(value)] == size as u32 + 1 {
            return true;
        }
        if self.space.is_some_and(|space| space.is_common(value, size)) {
            if sought {
                return false;
            }
            self.work += self.rare.len() as u64;
            return self.rare.iter().any(|&Split { back, value: parted }| {
                (back as usize) < size && self.values[size - back as usize] ^ parted == value
            });
        }
        usize::from(value) < self.counts.len() && self.any_split_reaches(size, value)
    }

    #[inline(always)]
    fn any_split_reaches(&mut self, size: usize, value: u16) -> bool {
        const CHUNK: usize = 128;
        for taken in self.to_two.iter().take_while(|&&taken| taken + 2 <= size) {
            let rest = size - taken;
            let splits = (rest - usize::from(self.unequal)) / 2;
            let (smaller, larger) = (&self.values[1..=splits], &self.values[rest - splits..rest]);
            for (smaller, larger) in smaller.chunks(CHUNK).zip(larger.rchunks(CHUNK)) {
                self.work += CHUNK as u64 / 3;
                let sums = smaller.iter().zip(larger.iter().rev()).map(|(a, b)| a ^ b ^ value);
                if sums.fold(u16::MAX, u16::min) == 0 {
                    return true;
                }
            }
        }
        false
    }

    #[inline(always)]
    fn push(&mut self, value: u16) {
        let size = self.values.len();
        self.values.push(value);
        if size == 0 {
            return;
        }
        if usize::from(value) >= self.counts.len() {
            self.counts.resize((usize::from(value) + 1).next_power_of_two(), [0; 2]);
        }
        self.counts[usize::from(value)][size % 2] += 1;
        self.sieve.insert(size, value);
        self.list_if_rare(size);
    }
}
