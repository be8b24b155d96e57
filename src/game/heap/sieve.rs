//! Finds the values that splits reach for a batch of consecutive heaps at once.
//!
//! For each value there is a row of bits that marks the recent heaps which have it. Splitting one
//! small heap of value g off each heap of the batch leaves consecutive heaps, so one read of the
//! row for v xor g shows which of them reach v that way.

/// The heaps in a batch.
pub const LANES: usize = 768;
/// How far before a batch the rows reach.
pub const REACH: usize = 1 << 15;

/// A bit for each heap of a batch.
pub type Lanes = [u64; LANES / 64];

/// A row holds twice what it must, so that it slides only now and then. Its length is an odd
/// number of cache lines, which keeps the rows from competing for the same ones.
const ROW: usize = 2 * REACH / 8 + 192;

/// A heap of this value is split off, and some amount taken: what is left is `back` smaller.
#[derive(Clone, Copy)]
pub struct Split {
    pub back: u32,
    pub value: u16,
}

/// Splits within the sieve's reach whose reads all start at the same bit of a byte. They are
/// combined as whole bytes, and only the result is shifted.
pub struct Bundle {
    shift: usize,
    /// For each split, how many bytes back its read starts, and its value.
    reads: Vec<[u32; 2]>,
}

impl Bundle {
    pub fn all(splits: &[Split]) -> impl Iterator<Item = Self> {
        let mut bundles: [Self; 8] = std::array::from_fn(|shift| Self { shift, reads: Vec::new() });
        for &Split { back, value } in splits {
            bundles[back.wrapping_neg() as usize % 8].reads.push([back.div_ceil(8), value.into()]);
        }
        bundles.into_iter().filter(|bundle| !bundle.reads.is_empty())
    }
}

#[derive(Default)]
pub struct Sieve {
    rows: Vec<[u8; ROW]>,
    /// Heap n is bit n + REACH - slid.
    slid: usize,
    /// The byte of the batch's first heap.
    batch: usize,
}

impl Sieve {
    /// Notes a heap's value. Heaps come in order, from 1.
    #[inline(always)]
    pub fn insert(&mut self, size: usize, value: u16) {
        if self.rows.len() <= value.into() {
            self.rows.resize(usize::from(value) + 1, [0; ROW]);
        }
        let bit = size + REACH - self.slid;
        self.rows[usize::from(value)][bit / 8] |= 1 << (bit % 8);
    }

    /// Starts the batch whose first heap is `first`.
    pub fn begin(&mut self, first: usize) {
        if first - self.slid >= REACH {
            self.slid += REACH;
            for row in &mut self.rows {
                row.copy_within(REACH / 8.., 0);
                row[ROW - REACH / 8..].fill(0);
            }
        }
        self.batch = (first + REACH - self.slid) / 8;
    }

    /// Adds to `found` the heaps of the batch that reach `target` by one of some splits, and
    /// leave a heap from before the batch. It gives the work that this took.
    #[inline(always)]
    pub fn search(&self, found: &mut Lanes, bundles: &[Bundle], target: u16) -> u64 {
        let mut work = 0;
        for bundle in bundles {
            if found.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX {
                break;
            }
            self.add(found, bundle, target);
            work += 5 * bundle.reads.len() as u64 + 20;
        }
        work
    }

    #[inline(always)]
    fn add(&self, found: &mut Lanes, bundle: &Bundle, target: u16) {
        let (mut any, mut last) = ([0u8; LANES / 8], 0u8);
        let (rows, batch) = (&self.rows[..], self.batch);
        for &[back, value] in &bundle.reads {
            let Some(row) = rows.get(value as usize ^ usize::from(target)) else { continue };
            // The remainder changes nothing, but shows the compiler that the read is in bounds.
            let read = &row[(batch - back as usize) % (2 * REACH / 8)..][..=LANES / 8];
            any.iter_mut().zip(read).for_each(|(any, byte)| *any |= byte);
            last |= read[LANES / 8];
        }
        let word =
            |index| any.as_chunks().0.get(index).map_or(last.into(), |&w| u64::from_le_bytes(w));
        for (index, found) in found.iter_mut().enumerate() {
            *found |= word(index) >> bundle.shift | word(index + 1) << 1 << (63 - bundle.shift);
        }
    }
}
