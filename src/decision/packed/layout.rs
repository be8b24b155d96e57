//! States packed into a few words.
//!
//! Nobody says how far a variable ranges, so it is given one more bit whenever it needs one: the
//! next free bit of the key. Earlier keys have 0 there and keep their meaning. Twins, the same
//! variable of two like sides, get their bits in pairs, so that two shifts swap the sides.

use std::hash::{Hash, Hasher};

/// A state. Its lowest bits are flags, which mean what the caller likes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Key<WORDS> {
    pub(crate) const ZERO: Self = Self([0; WORDS]);

    #[inline]
    pub(crate) fn flip(mut self, flags: u64) -> Self {
        self.0[0] ^= flags;
        self
    }

    #[inline]
    pub(crate) fn xor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }

    #[inline]
    pub(crate) fn masked(self, mask: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & mask.0[word]))
    }

    /// With each bit of `lower` and the bit above it swapped.
    #[inline]
    pub(super) fn swapped(self, lower: Self) -> Self {
        Self(std::array::from_fn(|word| {
            let differing = (self.0[word] ^ self.0[word] >> 1) & lower.0[word];
            self.0[word] ^ differing ^ differing << 1
        }))
    }

    #[inline]
    pub(crate) fn has(self, flag: u64) -> bool {
        self.0[0] & flag != 0
    }

    #[inline]
    pub(super) fn mixed(self) -> u64 {
        self.0.iter().fold(0, |hash, word| {
            let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            (product as u64).rotate_left(32) ^ (product >> 64) as u64
        })
    }
}

impl<const WORDS: usize> Default for Key<WORDS> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const WORDS: usize> Hash for Key<WORDS> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

/// Which bits of a key hold each variable's distance from its origin.
#[derive(Default)]
pub(crate) struct Layout {
    pub(super) origins: Vec<i64>,
    /// For each variable, its bits from the lowest up.
    bits: Vec<Vec<u16>>,
    /// For each variable, its twin or else itself.
    pub(super) twins: Vec<usize>,
    pub(super) used: usize,
}

impl Layout {
    /// For states near `start` with so many `flags`.
    pub(crate) fn new(start: &[i64], flags: usize, twins: Option<&[usize]>) -> Self {
        let twins = twins.map_or_else(|| (0..start.len()).collect(), <[_]>::to_vec);
        let origins = (0..start.len()).map(|it| start[it.min(twins[it])]).collect();
        Self { bits: vec![Vec::new(); start.len()], origins, twins, used: flags }
    }

    /// Gives a variable and its twin one more bit, unless that passes so many.
    fn widen(&mut self, variable: usize, most: usize) -> Option<()> {
        let twin = self.twins[variable];
        let width = 1 + usize::from(twin != variable);
        let first = self.used.next_multiple_of(width);
        if first + width > most {
            return None;
        }
        for (bit, owner) in (first..first + width).zip([variable.min(twin), variable.max(twin)]) {
            self.bits[owner].push(bit as u16);
        }
        self.used = first + width;
        Some(())
    }

    /// Distances 0, -1, 1, -2, ... have the codes 0, 1, 2, 3, ...
    #[inline]
    fn code(&self, variable: usize, value: i64) -> u64 {
        let distance = value.wrapping_sub(self.origins[variable]);
        (distance << 1 ^ distance >> 63) as u64
    }

    #[inline]
    pub(crate) fn read<const WORDS: usize>(&self, key: Key<WORDS>, variable: usize) -> i64 {
        let bits = self.bits[variable].iter().rev().map(|&bit| usize::from(bit));
        let code = bits.fold(0, |code, bit| code << 1 | key.0[bit / 64 % WORDS] >> (bit % 64) & 1);
        self.origins[variable].wrapping_add((code >> 1) as i64 ^ -((code & 1) as i64))
    }

    pub(crate) fn unpack<const WORDS: usize>(&self, key: Key<WORDS>, state: &mut Vec<i64>) {
        state.clear();
        state.extend((0..self.origins.len()).map(|variable| self.read(key, variable)));
    }

    /// The bits in which the keys of two states differ, unless a key has too few. `before` is the
    /// origin or has been packed.
    #[inline]
    pub(super) fn difference<const WORDS: usize>(
        &mut self,
        before: &[i64],
        after: &[i64],
    ) -> Option<Key<WORDS>> {
        let mut key = Key::ZERO;
        for (variable, (&before, &after)) in
            before.iter().zip(after).enumerate().filter(|(_, (a, b))| a != b)
        {
            key = key.xor(self.flips(variable, before, after)?);
        }
        Some(key)
    }

    /// The same for two values of one variable.
    #[inline]
    pub(super) fn flips<const WORDS: usize>(
        &mut self,
        variable: usize,
        before: i64,
        after: i64,
    ) -> Option<Key<WORDS>> {
        let mut flips = self.code(variable, before) ^ self.code(variable, after);
        while self.bits[variable].len() < (u64::BITS - flips.leading_zeros()) as usize {
            self.widen(variable, 64 * WORDS)?;
        }
        let (bits, mut key) = (&self.bits[variable], Key::ZERO);
        while flips != 0 {
            let bit = usize::from(bits[flips.trailing_zeros() as usize]);
            key.0[bit / 64 % WORDS] |= 1 << (bit % 64);
            flips &= flips - 1;
        }
        Some(key)
    }

    /// The bits of these variables.
    pub(crate) fn mask<const WORDS: usize>(&self, variables: &[usize]) -> Key<WORDS> {
        let mut mask = Key::ZERO;
        for bit in
            variables.iter().flat_map(|&variable| &self.bits[variable]).map(|&bit| usize::from(bit))
        {
            mask.0[bit / 64] |= 1 << (bit % 64);
        }
        mask
    }
}
