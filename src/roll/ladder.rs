//! Finds a draw's interval from its first word alone.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::digest::Digest;
use super::draws::Draws;

/// The most floors for which a guide, which grows out of the cache, beats a digest.
const MOST_GUIDED: usize = 1 << 16;
const CROWDED: u32 = 1 << 31;

/// The first words, or floors, of the ascending inner boundaries between intervals of [0, 1).
///
/// A guide cuts the words into equal cells (Chen and Asau's method). Adding a word to its cell's
/// entry gives a fixed-point number whose whole part is the interval: the entry is chosen so
/// that the sum carries just where the cell's floor lies. So most draws take one load and no
/// branch that is hard to predict. Two kinds of sum need a look at the floors: one without a
/// fraction, which may be on a floor, and one with the top bit set, which marks a cell that
/// is crowded with several floors and gives the first of them.
///
/// The default ladder finds nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ladder {
    floors: Box<[u32]>,
    /// Empty if there is a digest instead.
    guide: Box<[u32]>,
    /// The bits of a word that vary within a cell of the guide.
    shift: u32,
    /// The top bit of a sum, and the bits of its fraction.
    telltale: u32,
    digest: Option<Box<Digest>>,
}

impl Ladder {
    pub(crate) fn new(floors: Vec<u32>) -> Self {
        debug_assert!(floors.is_sorted());
        let (guide, shift, digest) = if floors.len() > MOST_GUIDED {
            (Box::default(), 0, Some(Box::new(Digest::new(&floors))))
        } else {
            let shift = 32 - guide_bits(&floors);
            (guide(&floors, shift), shift, None)
        };
        Self { floors: floors.into(), guide, shift, telltale: CROWDED | ((1 << shift) - 1), digest }
    }

    /// The interval of a draw that starts with `w0`, unless a boundary starts with it too.
    #[inline]
    pub(crate) fn find(&self, w0: u32) -> Option<usize> {
        self.glance(w0).or_else(|| self.find_closely(w0))
    }

    /// The interval, if the guide alone shows it.
    #[inline]
    pub(crate) fn glance(&self, w0: u32) -> Option<usize> {
        let sum = self.sum(w0)?;
        // One test for both: a crowded cell makes this negative, and no fraction makes it 0.
        ((sum & self.telltale) as i32 > 0).then_some((sum >> self.shift) as usize)
    }

    #[inline]
    fn sum(&self, w0: u32) -> Option<u32> {
        Some(self.guide.get((w0 >> self.shift) as usize)?.wrapping_add(w0))
    }

    /// [`find`](Self::find) for a word that takes more than a glance.
    #[inline]
    fn find_closely(&self, w0: u32) -> Option<usize> {
        match &self.digest {
            Some(digest) => digest.find(w0).map_or_else(|cell| self.find_among(cell, w0), Some),
            None => self.find_near(self.sum(w0)?, w0),
        }
    }

    #[cold]
    #[inline(never)]
    fn find_near(&self, sum: u32, w0: u32) -> Option<usize> {
        const NEAR: usize = 4;
        // A sum that has carried points one past its cell's floor.
        let first = ((sum & !CROWDED) >> self.shift).saturating_sub(u32::from(sum < CROWDED));
        let first = first as usize;
        match self.floors[first..].first_chunk::<NEAR>() {
            Some(near) if w0 < near[NEAR - 1] => {
                let below = near.iter().filter(|&&floor| floor < w0).count();
                (near[below] != w0).then_some(first + below)
            }
            _ => self.find_among(first..self.floors.len(), w0),
        }
    }

    #[cold]
    fn find_among(&self, some: Range<usize>, w0: u32) -> Option<usize> {
        self.floors[some.clone()].binary_search(&w0).err().map(|below| some.start + below)
    }

    /// Starts the next draw, and prepares to find those that a stream computes along with it.
    #[inline]
    pub(crate) fn first_word(&self, draws: &mut impl Draws) -> u32 {
        match draws.as_stream() {
            Some(stream) => stream
                .first_word_with(|words| self.digest.iter().for_each(|digest| digest.warm(words))),
            None => draws.first_word(),
        }
    }

    /// The boundaries that start with `w0`.
    pub(super) fn tied(&self, w0: u32) -> Range<usize> {
        let start = self.floors.partition_point(|&floor| floor < w0);
        start..start + self.floors[start..].partition_point(|&floor| floor == w0)
    }

    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    pub(super) fn floors(&self) -> &[u32] {
        &self.floors
    }

    pub(super) fn digest(&self) -> Option<&Digest> {
        self.digest.as_deref()
    }

    /// The guide's entries, and the shift that takes a word to its cell.
    #[cfg(target_arch = "x86_64")]
    pub(super) fn guide(&self) -> (&[u32], u32) {
        (&self.guide, self.shift)
    }
}

fn guide(floors: &[u32], shift: u32) -> Box<[u32]> {
    // First each cell counts its floors; then the count gives way to the entry.
    let mut guide = vec![0_u32; 1 << (32 - shift)];
    floors.iter().for_each(|floor| guide[(floor >> shift) as usize] += 1);
    let mut below = 0_u32;
    for (entry, cell) in guide.iter_mut().zip(0_u32..) {
        let count = *entry;
        let floor = floors.get(below as usize).copied().unwrap_or(0);
        let alone = ((below + 1) << shift).wrapping_sub(floor);
        let other = (below << shift | (u32::from(count > 1) * CROWDED)).wrapping_sub(cell << shift);
        *entry = select_unpredictable(count == 1, alone, other);
        below += count;
    }
    guide.into()
}

/// The base-2 logarithm of the number of cells. Two cells an interval leave the top bit of a
/// sum free; more are taken while they spare many draws a crowded cell and stay in the cache.
fn guide_bits(floors: &[u32]) -> u32 {
    const CACHED_BITS: u32 = 13;
    const RARELY: usize = 128;
    let least = (floors.len() + 1).next_power_of_two().ilog2() + 1;
    let most = (least + 4).min(CACHED_BITS.max(least + 1));
    let crowding = |bits: u32| {
        let neighbours = floors.iter().zip(floors.get(1..).unwrap_or_default());
        neighbours.map(|(low, high)| u32::from((low ^ high) >> (32 - bits) == 0)).sum::<u32>()
    };
    (least..most).find(|&bits| crowding(bits) as usize * RARELY <= 1 << bits).unwrap_or(most)
}
