//! Numbers states in the order in which they are found.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::budget::{grow, vec_bytes};

const FREE: u32 = u32::MAX;

/// Distinct lists of words. They are mostly small, so each takes seven bits to a byte.
pub(crate) struct States {
    bytes: Vec<u8>,
    starts: Vec<usize>,
    /// Open addressing, at most half full.
    slots: Vec<u32>,
}

impl States {
    pub(crate) fn new() -> Self {
        Self { bytes: Vec::new(), starts: vec![0], slots: vec![FREE; 16] }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The memory that they take.
    pub(crate) fn bytes(&self) -> usize {
        vec_bytes(&self.bytes) + vec_bytes(&self.starts) + vec_bytes(&self.slots)
    }

    fn packed(&self, state: u32) -> &[u8] {
        &self.bytes[self.starts[state as usize]..self.starts[state as usize + 1]]
    }

    fn slot_of(&self, packed: &[u8]) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = FxBuildHasher.hash_one(packed) as usize & mask;
        while self.slots[slot] != FREE && self.packed(self.slots[slot]) != packed {
            slot = (slot + 1) & mask;
        }
        slot
    }

    /// The number of this state, which is the next free one if the state is new.
    pub(crate) fn number(&mut self, words: &[u64]) -> u32 {
        let start = self.bytes.len();
        grow(&mut self.bytes, 10 * words.len());
        for &(mut word) in words {
            while word >= 0x80 {
                self.bytes.push(word as u8 | 0x80);
                word >>= 7;
            }
            self.bytes.push(word as u8);
        }
        let slot = self.slot_of(&self.bytes[start..]);
        if self.slots[slot] != FREE {
            self.bytes.truncate(start);
            return self.slots[slot];
        }
        let new = self.len() as u32;
        self.slots[slot] = new;
        grow(&mut self.starts, 1);
        self.starts.push(self.bytes.len());
        if 2 * self.len() > self.slots.len() {
            // The old slots go first, so that both are never held.
            let count = 2 * std::mem::take(&mut self.slots).len();
            self.slots = vec![FREE; count];
            for state in 0..=new {
                let slot = self.slot_of(self.packed(state));
                self.slots[slot] = state;
            }
        }
        new
    }

    pub(crate) fn words(&self, state: usize) -> Vec<u64> {
        let words = self.packed(state as u32).split_inclusive(|byte| byte & 0x80 == 0);
        words
            .map(|bytes| {
                bytes.iter().rev().fold(0, |word, byte| word << 7 | u64::from(byte & 0x7f))
            })
            .collect()
    }
}
