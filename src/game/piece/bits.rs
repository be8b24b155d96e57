//! A row of squares, a bit each.

use std::ops::Range;

/// A set of places in a row. It knows which words may hold any, so a sparse row costs little.
#[derive(Clone, Default)]
pub struct Bits {
    /// With a word of zeros at each end, for shifts to read.
    padded: Vec<u64>,
    /// The words outside this range are zero.
    live: Range<usize>,
}

/// The words that hold some places.
#[inline(always)]
pub fn words_of(places: &Range<u64>) -> Range<usize> {
    if places.is_empty() {
        return 0..0;
    }
    (places.start / 64) as usize..places.end.div_ceil(64) as usize
}

/// The bits of a word that stand for some of `places`.
#[inline(always)]
pub fn mask(places: &Range<u64>, word: usize) -> u64 {
    let below =
        |place: u64| !u64::MAX.unbounded_shl(place.saturating_sub(word as u64 * 64).min(64) as u32);
    below(places.end) & !below(places.start)
}

impl Bits {
    pub fn new(width: u64) -> Self {
        Self { padded: vec![0; width.div_ceil(64) as usize + 2], live: 0..0 }
    }

    /// The memory that a row of this width takes.
    pub fn bytes(width: u64) -> u128 {
        u128::from(width / 8) + 80
    }

    #[inline(always)]
    pub fn word(&self, word: usize) -> u64 {
        self.padded[word + 1]
    }

    #[inline(always)]
    pub fn words(&self, words: Range<usize>) -> &[u64] {
        &self.padded[words.start + 1..words.end + 1]
    }

    #[inline(always)]
    fn words_mut(&mut self, words: Range<usize>) -> &mut [u64] {
        if self.live.is_empty() {
            self.live = words.clone();
        } else if !words.is_empty() {
            self.live = self.live.start.min(words.start)..self.live.end.max(words.end);
        }
        &mut self.padded[words.start + 1..words.end + 1]
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.words_mut(self.live.clone()).fill(0);
        self.live = 0..0;
    }

    #[inline(always)]
    pub fn insert(&mut self, places: Range<u64>) {
        let words = words_of(&places);
        for (bits, word) in self.words_mut(words.clone()).iter_mut().zip(words) {
            *bits |= mask(&places, word);
        }
    }

    /// Adds the places of `source`, each moved up by `shift`, that land in the words `within`.
    #[inline(always)]
    pub fn add_shifted(&mut self, source: &Bits, shift: i64, within: &Range<usize>) {
        let (whole, part) = (shift.div_euclid(64), shift.rem_euclid(64) as u32);
        let start = (source.live.start as i64 + whole).max(within.start as i64);
        let end = (source.live.end as i64 + whole + i64::from(part > 0)).min(within.end as i64);
        if source.live.is_empty() || start >= end {
            return;
        }
        let from = &source.padded[(start - whole) as usize..=(end - whole) as usize];
        let into = self.words_mut(start as usize..end as usize);
        if part == 0 {
            into.iter_mut().zip(&from[1..]).for_each(|(into, from)| *into |= from);
        } else {
            for ((into, low), high) in into.iter_mut().zip(from).zip(&from[1..]) {
                *into |= high << part | low >> (64 - part);
            }
        }
    }

    /// Becomes those of `places` whose bit is set in `combine` of the words of `a` and `b`.
    #[inline(always)]
    pub fn assign(
        &mut self,
        places: &Range<u64>,
        [a, b]: [&Bits; 2],
        combine: impl Fn(u64, u64) -> u64,
    ) {
        self.clear();
        let words = words_of(places);
        let into = self.words_mut(words.clone());
        for ((into, &a), &b) in
            into.iter_mut().zip(a.words(words.clone())).zip(b.words(words.clone()))
        {
            *into = combine(a, b);
        }
        into[0] &= mask(places, words.start);
        into[words.len() - 1] &= mask(places, words.end - 1);
        self.trim();
    }

    /// Narrows the live words, by whole blocks because those are tested in one instruction.
    #[inline(always)]
    fn trim(&mut self) {
        const BLOCK: usize = 8;
        let is_zero = |block: &&[u64; BLOCK]| block.iter().fold(0, |any, word| any | word) == 0;
        let blocks = self.words(self.live.clone()).as_chunks().0.iter();
        self.live.start += BLOCK * blocks.take_while(is_zero).count();
        let blocks = self.words(self.live.clone()).as_rchunks().1.iter();
        self.live.end -= BLOCK * blocks.rev().take_while(is_zero).count();
    }

    /// How many of `places` are in the set.
    #[inline(always)]
    pub fn count(&self, places: &Range<u64>) -> u64 {
        let words = words_of(places);
        let words = words.start.max(self.live.start)..words.end.min(self.live.end);
        if words.is_empty() {
            return 0;
        }
        let all: u64 = self.words(words.clone()).iter().map(|w| u64::from(w.count_ones())).sum();
        let before = self.word(words.start) & mask(&(0..places.start), words.start);
        let after = self.word(words.end - 1) & !mask(&(0..places.end), words.end - 1);
        all - u64::from(before.count_ones() + after.count_ones())
    }
}
