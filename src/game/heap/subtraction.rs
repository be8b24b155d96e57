//! The values of games in which a move only takes from a heap.
//!
//! In misère play a heap with no move has the value 1. The rest follow as usual, so a heap is
//! still lost just when its value is 0.

use std::ops::RangeInclusive;

/// Taking any amount from some ranges. It counts the values in reach, and as the heap grows by
/// one, each range gains one heap and loses one, however long it is.
pub struct SetValues {
    ranges: Vec<RangeInclusive<u64>>,
    misere: bool,
    pub values: Vec<u32>,
    in_reach: Vec<u32>,
    /// A bit for each value, set if any is in reach.
    present: Vec<u64>,
}

impl SetValues {
    pub fn new(ranges: Vec<RangeInclusive<u64>>, misere: bool) -> Self {
        Self { ranges, misere, values: Vec::new(), in_reach: vec![0; 64], present: vec![0] }
    }

    /// Finds some more values, but none from `end` on, and gives the work that it took.
    pub fn extend(&mut self, end: usize) -> u64 {
        let per_heap = 8 * self.ranges.len() + self.present.len();
        let start = self.values.len();
        let end = end.min(start + 1 + (1 << 21) / per_heap);
        for size in start as u64..end as u64 {
            for range in self.ranges.iter().take_while(|range| *range.start() <= size) {
                let gained = self.values[(size - range.start()) as usize] as usize;
                self.in_reach[gained] += 1;
                self.present[gained / 64] |= 1 << (gained % 64);
                if let Some(heap) = size.checked_sub(range.end() + 1) {
                    let lost = self.values[heap as usize] as usize;
                    self.in_reach[lost] -= 1;
                    self.present[lost / 64] &=
                        !(u64::from(self.in_reach[lost] == 0) << (lost % 64));
                }
            }
            let word = self.present.iter().take_while(|&&word| word == u64::MAX).count();
            if word == self.present.len() {
                self.present.push(0);
                self.in_reach.resize(64 * self.present.len(), 0);
            }
            let is_stuck = size < *self.ranges[0].start();
            let least_missing = 64 * word as u32 + self.present[word].trailing_ones();
            self.values.push(if is_stuck { self.misere.into() } else { least_missing });
        }
        ((end - start) * per_heap) as u64
    }
}

/// The Grundy values of taking a square.
#[derive(Default)]
pub struct SquareValues {
    pub values: Vec<u32>,
    /// For each value, the last heap that reached it.
    reached_by: Vec<usize>,
}

impl SquareValues {
    /// Finds some more values, but none from `end` on, and gives the work that it took.
    pub fn extend(&mut self, end: usize) -> u64 {
        let start = self.values.len();
        let end = end.min(start + 1024);
        self.reached_by.resize(end.isqrt() + 2, usize::MAX);
        for size in start..end {
            for root in 1..=size.isqrt() {
                self.reached_by[self.values[size - root * root] as usize] = size;
            }
            self.values.push(self.reached_by.iter().take_while(|&&by| by == size).count() as u32);
        }
        (2 * (end - start) * end.isqrt()) as u64
    }
}

/// The outcomes of taking a square, as 0 for lost and 1 for won. Lost heaps are few, so it sieves:
/// each marks the heaps that can move to it.
pub struct SquareOutcomes {
    misere: bool,
    pub values: Vec<u8>,
    /// Each lost heap, with the root of the first square that it has not added yet.
    lost: Vec<(usize, usize)>,
}

impl SquareOutcomes {
    pub fn new(misere: bool) -> Self {
        Self { misere, values: Vec::new(), lost: Vec::new() }
    }

    /// Finds some more outcomes, but none from `end` on, and gives the work that it took.
    pub fn extend(&mut self, end: usize) -> u64 {
        let start = self.values.len();
        let end = end.min(start + (1 << 18));
        self.values.resize(end, 0);
        if start == 0 {
            self.values[0] = self.misere.into();
        }
        let mut work = (end - start + self.lost.len()) as u64;
        let mut mark = |values: &mut [u8], (heap, root): &mut (usize, usize)| {
            while let Some(won) = values.get_mut(*heap + *root * *root) {
                *won = 1;
                *root += 1;
                work += 2;
            }
        };
        self.lost.iter_mut().for_each(|lost| mark(&mut self.values, lost));
        for size in start..end {
            if self.values[size] == 0 {
                let mut lost = (size, 1);
                mark(&mut self.values, &mut lost);
                self.lost.push(lost);
            }
        }
        work
    }
}

/// 1, 2, 3, 5, 8, ... as far as they fit.
pub fn fibonacci_numbers() -> impl Iterator<Item = u64> {
    let pairs = std::iter::successors(Some((1u64, 1u64)), |&(a, b)| Some((b, a.checked_add(b)?)));
    pairs.map(|(_, number)| number)
}

/// The Grundy values of taking a Fibonacci number.
pub struct FibonacciValues {
    misere: bool,
    pub values: Vec<u8>,
}

impl FibonacciValues {
    pub fn new(misere: bool) -> Self {
        Self { misere, values: Vec::new() }
    }

    /// Finds some more values, but none from `end` on, and gives the work that it took.
    pub fn extend(&mut self, end: usize) -> u64 {
        let start = self.values.len();
        if start == 0 {
            self.values.push(self.misere.into());
            return 1;
        }
        // A stretch ends where another amount comes into play. A heap that fits in memory has
        // fewer than 64 moves, so a word holds the values that they reach.
        let amounts = fibonacci_numbers().map(|amount| amount as usize);
        let amounts: Vec<usize> = amounts.take_while(|&amount| amount <= start).collect();
        let next = fibonacci_numbers().nth(amounts.len()).map_or(end, |amount| amount as usize);
        let end = end.min(next).min(start + (1 << 16));
        for size in start..end {
            let reached = amounts
                .iter()
                .fold(0u64, |reached, amount| reached | 1 << self.values[size - amount]);
            self.values.push(reached.trailing_ones() as u8);
        }
        (2 * (end - start) * amounts.len()) as u64
    }
}

/// The values of taking a prime.
///
/// Every prime but 2 changes a heap's parity, so a value is looked for among the heaps of the other
/// parity that have it. If those are many, one of the first few is a prime away. If they are few,
/// trying them all is quick.
pub struct PrimeValues {
    misere: bool,
    /// A larger value counts as this one. It is 1 where only outcomes are wanted.
    most: u32,
    pub values: Vec<u32>,
    /// For each value below `most`, the even and the odd heaps that have it.
    heaps: Vec<[Vec<u32>; 2]>,
    /// Bit k is set if 2k + 1 is no prime.
    composites: Vec<u64>,
}

impl PrimeValues {
    pub fn new(misere: bool, most: u32) -> Self {
        Self { misere, most, values: Vec::new(), heaps: Vec::new(), composites: Vec::new() }
    }

    /// Finds some more values, but none from `end` on, and gives the work that it took.
    pub fn extend(&mut self, end: usize) -> u64 {
        let start = self.values.len();
        let end = end.min(start + (1 << 14));
        if 128 * self.composites.len() < end {
            self.sieve(end.div_ceil(64));
        }
        let mut tries = 0;
        for size in start..end {
            let two_back = size.checked_sub(2).map(|left| self.values[left]);
            let mut is_reached = |(value, heaps): &(u32, &[Vec<u32>; 2])| {
                two_back == Some(*value)
                    || heaps[1 - size % 2].iter().any(|&heap| {
                        let bit = (size - heap as usize) / 2;
                        tries += 1;
                        self.composites[bit / 64] >> (bit % 64) & 1 == 0
                    })
            };
            let value = match two_back {
                None => self.misere.into(),
                Some(_) => (0..).zip(&self.heaps).take_while(&mut is_reached).count() as u32,
            };
            self.values.push(value);
            if value < self.most {
                if self.heaps.len() <= value as usize {
                    self.heaps.resize_with(value as usize + 1, Default::default);
                }
                self.heaps[value as usize][size % 2].push(size as u32);
            }
        }
        4 * tries + (end - start) as u64
    }

    fn sieve(&mut self, words: usize) {
        let bits = &mut self.composites;
        *bits = vec![0; words];
        bits[0] = 1;
        for odd in (3..=(128 * words).isqrt()).step_by(2) {
            if bits[odd / 128] >> (odd / 2 % 64) & 1 == 0 {
                (odd * odd / 2..64 * words)
                    .step_by(odd)
                    .for_each(|k| bits[k / 64] |= 1 << (k % 64));
            }
        }
    }
}
