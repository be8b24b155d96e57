//! Finds the values that splits reach for 256 consecutive heaps at once.
//!
//! For each value there is a row of bits that marks the recent heaps which have it. Parting a
//! fixed small heap of value g from each of 256 heaps leaves 256 consecutive heaps, so one shifted
//! read of the row for v xor g shows which of them reach v that way.

/// The heaps in a batch.
pub const LANES: usize = 256;
/// How far before a batch the rows reach.
pub const REACH: usize = 1 << 15;

/// A bit for each heap of a batch.
pub type Lanes = [u64; LANES / 64];

/// A row holds twice what it must, so that it slides only now and then. Its length is an odd
/// number of cache lines, which keeps the rows from competing for the same ones.
const ROW: usize = 2 * REACH / 64 + 8;

#[derive(Default)]
pub struct Sieve {
    rows: Vec<[u64; ROW]>,
    /// Heap n is bit n + REACH - slid.
    slid: usize,
}

impl Sieve {
    /// Notes a heap's value. Heaps come in order, from 1.
    #[inline(always)]
    pub fn insert(&mut self, size: usize, value: u16) {
        if self.rows.len() <= value.into() {
            self.rows.resize(usize::from(value) + 1, [0; ROW]);
        }
        let bit = size + REACH - self.slid;
        self.rows[usize::from(value)][bit / 64] |= 1 << (bit % 64);
    }

    /// Makes room for the batch that starts at heap `first`.
    pub fn begin(&mut self, first: usize) {
        if first - self.slid >= REACH {
            self.slid += REACH;
            for row in &mut self.rows {
                row.copy_within(REACH / 64.., 0);
                row[ROW - REACH / 64..].fill(0);
            }
        }
    }

    /// Adds to `lanes` the heaps from `first` on that have a heap of this value `back` below them,
    /// which is at most `REACH`. Heaps that are not noted yet have no value.
    #[inline(always)]
    pub fn add(&self, lanes: &mut Lanes, first: usize, back: usize, value: u16) {
        let Some(row) = self.rows.get(usize::from(value)) else { return };
        let bit = (first + REACH - self.slid - back) % (2 * REACH);
        let (words, shift) = (&row[bit / 64..][..LANES / 64 + 1], bit % 64);
        for (index, lanes) in lanes.iter_mut().enumerate() {
            *lanes |= words[index] >> shift | words[index + 1] << 1 << (63 - shift);
        }
    }
}

#[inline(always)]
pub fn are_all(lanes: &Lanes) -> bool {
    lanes.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX
}
