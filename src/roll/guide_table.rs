//! Finds a draw's interval from its first word alone.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::buckets::Buckets;
use super::draws::Draws;

/// The most thresholds for which a guide, which grows out of the cache, beats buckets.
const MOST_GUIDED: usize = 1 << 16;
const CROWDED: u32 = 1 << 31;

/// The thresholds, or first words, of the ascending inner boundaries between intervals of [0, 1).
///
/// A guide table cuts the words into equal cells (Chen and Asau's method). Adding a word to its
/// cell's entry gives a fixed-point number whose whole part is the interval: the entry is chosen so
/// that the sum carries just where the cell's threshold lies. So most draws take one load and no
/// branch that is hard to predict. Two kinds of sum need a look at the thresholds: one without a
/// fraction, which may be on a threshold, and one with the top bit set, which marks a cell that
/// is crowded with several thresholds and gives the first of them.
///
/// The default guide table finds nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct GuideTable {
    thresholds: Box<[u32]>,
    /// Empty if there are buckets instead.
    entries: Box<[u32]>,
    /// The bits of a word that vary within a cell of the guide.
    shift: u32,
    /// The top bit of a sum, and the bits of its fraction.
    doubt_mask: u32,
    buckets: Option<Box<Buckets>>,
}

impl GuideTable {
    pub(crate) fn new(thresholds: Vec<u32>) -> Self {
        debug_assert!(thresholds.is_sorted());
        let (entries, shift, buckets) = if thresholds.len() > MOST_GUIDED {
            (Box::default(), 0, Some(Box::new(Buckets::new(&thresholds))))
        } else {
            let shift = 32 - guide_bits(&thresholds);
            (entries(&thresholds, shift), shift, None)
        };
        let doubt_mask = CROWDED | ((1 << shift) - 1);
        Self { thresholds: thresholds.into(), entries, shift, doubt_mask, buckets }
    }

    /// The interval of a draw that starts with `w0`, unless a boundary starts with it too.
    #[inline]
    pub(crate) fn find(&self, w0: u32) -> Option<usize> {
        self.look_up(w0).or_else(|| self.find_closely(w0))
    }

    /// The interval, if the guide alone shows it.
    #[inline]
    pub(crate) fn look_up(&self, w0: u32) -> Option<usize> {
        let sum = self.sum(w0)?;
        // One test for both: a crowded cell makes this negative, and no fraction makes it 0.
        ((sum & self.doubt_mask) as i32 > 0).then_some((sum >> self.shift) as usize)
    }

    #[inline]
    fn sum(&self, w0: u32) -> Option<u32> {
        Some(self.entries.get((w0 >> self.shift) as usize)?.wrapping_add(w0))
    }

    /// [`find`](Self::find) for a word that takes more than one look-up.
    #[inline]
    fn find_closely(&self, w0: u32) -> Option<usize> {
        match &self.buckets {
            Some(buckets) => buckets.find(w0).map_or_else(|cell| self.find_among(cell, w0), Some),
            None => self.find_near(self.sum(w0)?, w0),
        }
    }

    #[cold]
    #[inline(never)]
    fn find_near(&self, sum: u32, w0: u32) -> Option<usize> {
        const NEAR: usize = 4;
        // A sum that has carried points one past its cell's threshold.
        let first = ((sum & !CROWDED) >> self.shift).saturating_sub(u32::from(sum < CROWDED));
        let first = first as usize;
        match self.thresholds[first..].first_chunk::<NEAR>() {
            Some(near) if w0 < near[NEAR - 1] => {
                let below = near.iter().filter(|&&threshold| threshold < w0).count();
                (near[below] != w0).then_some(first + below)
            }
            _ => self.find_among(first..self.thresholds.len(), w0),
        }
    }

    #[cold]
    fn find_among(&self, some: Range<usize>, w0: u32) -> Option<usize> {
        self.thresholds[some.clone()].binary_search(&w0).err().map(|below| some.start + below)
    }

    /// Starts the next draw, and prepares to find those that a stream computes along with it.
    #[inline]
    pub(crate) fn first_word(&self, draws: &mut impl Draws) -> u32 {
        let Some(stream) = draws.as_stream() else { return draws.first_word() };
        stream.first_word_with(|words| self.buckets.iter().for_each(|buckets| buckets.warm(words)))
    }

    /// The boundaries that start with `w0`.
    pub(super) fn tied(&self, w0: u32) -> Range<usize> {
        let start = self.thresholds.partition_point(|&threshold| threshold < w0);
        start..start + self.thresholds[start..].partition_point(|&threshold| threshold == w0)
    }

    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    pub(super) fn thresholds(&self) -> &[u32] {
        &self.thresholds
    }

    pub(super) fn buckets(&self) -> Option<&Buckets> {
        self.buckets.as_deref()
    }

    /// The guide's entries, and the shift that takes a word to its cell.
    #[cfg(target_arch = "x86_64")]
    pub(super) fn entries(&self) -> (&[u32], u32) {
        (&self.entries, self.shift)
    }
}

fn entries(thresholds: &[u32], shift: u32) -> Box<[u32]> {
    // First each cell counts its thresholds; then the count gives way to the entry.
    let mut entries = vec![0_u32; 1 << (32 - shift)];
    thresholds.iter().for_each(|threshold| entries[(threshold >> shift) as usize] += 1);
    let mut below = 0_u32;
    for (entry, cell) in entries.iter_mut().zip(0_u32..) {
        let count = *entry;
        let threshold = thresholds.get(below as usize).copied().unwrap_or(0);
        let alone = ((below + 1) << shift).wrapping_sub(threshold);
        let other = (below << shift | (u32::from(count > 1) * CROWDED)).wrapping_sub(cell << shift);
        *entry = select_unpredictable(count == 1, alone, other);
        below += count;
    }
    entries.into()
}

/// The base-2 logarithm of the number of cells. Two cells an interval leave the top bit of a
/// sum free; more are taken while they spare many draws a crowded cell and stay in the cache.
fn guide_bits(thresholds: &[u32]) -> u32 {
    const CACHED_BITS: u32 = 13;
    const RARELY: usize = 128;
    let least = (thresholds.len() + 1).next_power_of_two().ilog2() + 1;
    let most = (least + 4).min(CACHED_BITS.max(least + 1));
    let crowding = |bits: u32| {
        let neighbours = thresholds.iter().zip(thresholds.get(1..).unwrap_or_default());
        neighbours.map(|(low, high)| u32::from((low ^ high) >> (32 - bits) == 0)).sum::<u32>()
    };
    (least..most).find(|&bits| crowding(bits) as usize * RARELY <= 1 << bits).unwrap_or(most)
}
