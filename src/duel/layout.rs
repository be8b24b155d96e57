//! States packed into a few words, and the set of those that were found.
//!
//! Nobody says how far a variable ranges, so it is given one more bit whenever it needs one: the
//! next free bit of the key. Earlier keys have 0 there and keep their meaning.

use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitXor};

/// The bits of a key that say whose turn it is, and that `each_turn` is still to come.
pub(super) const SECOND_SIDE: u64 = 1;
pub(super) const BEFORE_TURN: u64 = 2;
const FLAG_BITS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Key<WORDS> {
    pub(super) const ZERO: Self = Self([0; WORDS]);

    #[inline]
    pub(super) fn flip(mut self, flags: u64) -> Self {
        self.0[0] ^= flags;
        self
    }

    #[inline]
    pub(super) fn has(self, flag: u64) -> bool {
        self.0[0] & flag != 0
    }

    #[inline]
    pub(super) fn side(self) -> usize {
        usize::from(self.has(SECOND_SIDE))
    }

    #[inline]
    fn mixed(self) -> u64 {
        self.0.iter().fold(0, |hash, word| {
            let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            (product as u64).rotate_left(32) ^ (product >> 64) as u64
        })
    }
}

impl<const WORDS: usize> Hash for Key<WORDS> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

impl<const WORDS: usize> BitXor for Key<WORDS> {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }
}

impl<const WORDS: usize> BitAnd for Key<WORDS> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

/// Which bits of a key hold each variable's distance from its origin.
pub(super) struct Layout {
    origins: Vec<i64>,
    /// For each variable, its bits from the lowest up.
    bits: Vec<Vec<u16>>,
    pub(super) used: usize,
}

impl Layout {
    pub(super) fn new(origins: Vec<i64>) -> Self {
        Self { bits: vec![Vec::new(); origins.len()], origins, used: FLAG_BITS }
    }

    /// Distances 0, -1, 1, -2, ... have the codes 0, 1, 2, 3, ...
    #[inline]
    fn code(&self, variable: usize, value: i64) -> u64 {
        let distance = value.wrapping_sub(self.origins[variable]);
        (distance << 1 ^ distance >> 63) as u64
    }

    #[inline]
    pub(super) fn read<const WORDS: usize>(&self, key: Key<WORDS>, variable: usize) -> i64 {
        let bits = self.bits[variable].iter().rev().map(|&bit| usize::from(bit));
        let code = bits.fold(0, |code, bit| code << 1 | key.0[bit / 64 % WORDS] >> (bit % 64) & 1);
        self.origins[variable].wrapping_add((code >> 1) as i64 ^ -((code & 1) as i64))
    }

    pub(super) fn unpack<const WORDS: usize>(&self, key: Key<WORDS>, state: &mut Vec<i64>) {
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
            let mut flips = self.code(variable, before) ^ self.code(variable, after);
            let bits = &mut self.bits[variable];
            while bits.len() < (u64::BITS - flips.leading_zeros()) as usize {
                if self.used == 64 * WORDS {
                    return None;
                }
                bits.push(self.used as u16);
                self.used += 1;
            }
            while flips != 0 {
                let bit = usize::from(bits[flips.trailing_zeros() as usize]);
                key.0[bit / 64 % WORDS] |= 1 << (bit % 64);
                flips &= flips - 1;
            }
        }
        Some(key)
    }

    pub(super) fn pack<const WORDS: usize>(&mut self, state: &[i64]) -> Option<Key<WORDS>> {
        self.difference(&self.origins.clone(), state)
    }

    /// The bits of these variables.
    pub(super) fn mask<const WORDS: usize>(&self, variables: &[usize]) -> Key<WORDS> {
        let mut mask = Key::ZERO;
        for bit in
            variables.iter().flat_map(|&variable| &self.bits[variable]).map(|&bit| usize::from(bit))
        {
            mask.0[bit / 64] |= 1 << (bit % 64);
        }
        mask
    }
}

/// Keys, numbered in the order in which they were added.
pub(super) struct Keys<const WORDS: usize> {
    pub(super) keys: Vec<Key<WORDS>>,
    /// Open addressing: the numbers of keys, and 0 in a free slot.
    slots: Vec<u32>,
    reserved: u32,
}

impl<const WORDS: usize> Keys<WORDS> {
    /// The first numbers, at least one, are `reserved` and have no key.
    pub(super) fn new(reserved: u32) -> Self {
        Self { keys: vec![Key::ZERO; reserved as usize], slots: vec![0; 64], reserved }
    }

    /// Finds the keys that lie in their first slot, which most do. Nothing here branches on what
    /// it loads, so the waits for memory overlap.
    #[inline]
    pub(super) fn glance(&self, searches: &mut [Search<WORDS>]) {
        for search in &mut *searches {
            search.number = self.slots[search.key.mixed() as usize & (self.slots.len() - 1)];
        }
        for search in searches {
            search.number *= u32::from(self.keys[search.number as usize] == search.key);
        }
    }

    /// The slot that holds a key, or else the free one for it.
    #[inline]
    fn slot(&self, key: Key<WORDS>, may_be_there: bool) -> usize {
        let mut slot = key.mixed() as usize & (self.slots.len() - 1);
        while self.slots[slot] != 0
            && !(may_be_there && self.keys[self.slots[slot] as usize] == key)
        {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    /// A key's number. It is added if it is new.
    pub(super) fn number(&mut self, key: Key<WORDS>) -> u32 {
        let (slot, number) = (self.slot(key, true), self.keys.len() as u32);
        if self.slots[slot] != 0 {
            return self.slots[slot];
        }
        self.slots[slot] = number;
        self.keys.push(key);
        if 3 * self.keys.len() > self.slots.len() {
            self.slots = vec![0; 2 * self.slots.len()];
            for each in self.reserved..=number {
                let slot = self.slot(self.keys[each as usize], false);
                self.slots[slot] = each;
            }
        }
        number
    }
}

/// A key that is being looked for, and its number once that is found, or else 0.
#[derive(Clone, Copy)]
pub(super) struct Search<const WORDS: usize> {
    pub(super) key: Key<WORDS>,
    pub(super) tag: u32,
    pub(super) number: u32,
}

impl<const WORDS: usize> Search<WORDS> {
    #[inline]
    pub(super) fn new(key: Key<WORDS>, tag: usize) -> Self {
        Self { key, tag: tag as u32, number: 0 }
    }
}
