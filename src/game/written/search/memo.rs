//! What is known of each position that a search has met.

use super::layout::Layout;

/// The cell of a position that has not been met.
pub const UNKNOWN: u32 = 0;
/// The cell of one whose moves are being searched.
pub const OPEN: u32 = 1;
/// A value is kept as so much more.
pub const KNOWN: u32 = 2;

/// A cell of `BITS` bits for each key.
///
/// While keys are short or dense, a key is its cell's index. Otherwise they are hashed, and the
/// cell shares the key's first word, so that a look-up touches one line of the cache.
pub struct Memo<const BITS: u32> {
    pub layout: Layout,
    words: Vec<u64>,
    /// The binary logarithm of the number of entries, or 0 if keys are indices.
    hashed: u32,
    count: usize,
}

impl<const BITS: u32> Memo<BITS> {
    const CELL: u64 = (1 << BITS) - 1;
    const IN_A_WORD: u64 = (u64::BITS / BITS) as u64;

    pub fn new(groups: impl Iterator<Item = std::ops::Range<usize>>) -> Self {
        Self::with_room(Layout::new(groups, BITS), 0)
    }

    fn with_room(layout: Layout, count: usize) -> Self {
        const FEW_WORDS: u64 = 1 << 17;
        let entries = (count * 8 / 5 + 1).next_power_of_two().max(1 << 8);
        let indexed = (layout.words == 1).then(|| (1u64 << layout.bits).div_ceil(Self::IN_A_WORD));
        let (words, hashed) = match indexed {
            Some(words) if words <= FEW_WORDS.max(2 * entries as u64) => (words as usize, 0),
            _ => (entries * layout.words, entries.ilog2()),
        };
        Self { layout, words: vec![0; words], hashed, count: 0 }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn bytes(&self) -> usize {
        8 * self.words.len()
    }

    /// Where the entry of a key starts, or else the free one that it would take.
    #[inline(always)]
    fn entry(&self, key: &[u64]) -> usize {
        let mix = |hash: u64, word: &u64| {
            let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            (product >> 64) as u64 ^ product as u64
        };
        let last = (1 << self.hashed) - 1;
        if let [word] = key {
            let mut entry = (mix(0, word) >> (u64::BITS - self.hashed)) as usize;
            while self.words[entry] >> BITS != *word && self.words[entry] != 0 {
                entry = (entry + 1) & last;
            }
            return entry;
        }
        let mut entry = (key.iter().fold(0, mix) >> (u64::BITS - self.hashed)) as usize;
        loop {
            let held = &self.words[entry * key.len()..][..key.len()];
            if held[0] == 0 || held[0] >> BITS == key[0] && held[1..].iter().eq(&key[1..]) {
                return entry * key.len();
            }
            entry = (entry + 1) & last;
        }
    }

    /// The word that holds a key's cell, and the cell's shift.
    #[inline(always)]
    fn cell(&self, key: &[u64]) -> (usize, u32) {
        match self.hashed {
            0 => ((key[0] / Self::IN_A_WORD) as usize, (key[0] % Self::IN_A_WORD) as u32 * BITS),
            _ => (self.entry(key), 0),
        }
    }

    #[inline(always)]
    pub fn get(&self, key: &[u64]) -> u32 {
        let (word, shift) = self.cell(key);
        (self.words[word] >> shift & Self::CELL) as u32
    }

    /// Changes the cell of a key that it has.
    #[inline(always)]
    pub fn set(&mut self, key: &[u64], cell: u32) {
        let (word, shift) = self.cell(key);
        self.words[word] = self.words[word] & !(Self::CELL << shift) | u64::from(cell) << shift;
    }

    /// Adds a key that it lacks.
    #[inline(always)]
    pub fn add(&mut self, key: &[u64], cell: u32) {
        if self.hashed > 0 && 8 * self.count as u64 >= 5 << self.hashed {
            self.grow();
        }
        self.count += 1;
        let (word, shift) = self.cell(key);
        self.words[word] |= u64::from(cell) << shift;
        if self.hashed > 0 {
            self.words[word] |= key[0] << BITS;
            (1..key.len()).for_each(|rest| self.words[word + rest] = key[rest]);
        }
    }

    pub fn for_each(&self, mut visit: impl FnMut(&[u64], u32)) {
        if self.hashed > 0 {
            let mut key = vec![0; self.layout.words];
            for entry in self.words.chunks(key.len()).filter(|entry| entry[0] != 0) {
                key.copy_from_slice(entry);
                key[0] >>= BITS;
                visit(&key, (entry[0] & Self::CELL) as u32);
            }
            return;
        }
        for (index, word) in (0..).zip(&self.words).filter(|(_, word)| **word != 0) {
            for place in 0..Self::IN_A_WORD {
                let cell = (word >> (place as u32 * BITS) & Self::CELL) as u32;
                if cell != UNKNOWN {
                    visit(&[index * Self::IN_A_WORD + place], cell);
                }
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        let mut larger = Self::with_room(self.layout.clone(), self.count + 1);
        self.for_each(|key, cell| larger.add(key, cell));
        *self = larger;
    }

    /// Forgets the open positions, and makes room for `state` in the keys.
    #[cold]
    pub fn repack(&mut self, state: &[i64]) {
        let mut new = Self::with_room(self.layout.widened(state), self.count);
        let (mut state, mut packed) = (state.to_vec(), Vec::new());
        self.for_each(|key, cell| {
            if cell != OPEN {
                self.layout.unpack(key, &mut state);
                new.layout.pack(&state, &mut packed);
                new.add(&packed, cell);
            }
        });
        *self = new;
    }
}
