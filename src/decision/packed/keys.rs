//! The set of states that were found.

use std::hint::select_unpredictable;

use super::layout::Key;

/// Keys, numbered in the order in which they were added.
pub(crate) struct Keys<const WORDS: usize> {
    pub(crate) keys: Vec<Key<WORDS>>,
    /// Open addressing: the numbers of keys, and 0 in a free slot. The bits that no number needs
    /// hold a *tag* from the key's hash, so that other keys are seldom read.
    slots: Vec<u32>,
    reserved: u32,
}

impl<const WORDS: usize> Keys<WORDS> {
    /// The first numbers, at least one, are `reserved` and have no key.
    pub(crate) fn new(reserved: u32) -> Self {
        Self { keys: vec![Key::ZERO; reserved as usize], slots: vec![0; 64], reserved }
    }

    /// The memory that they take.
    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.keys[..]) + 4 * self.slots.len()
    }

    /// A key's first slot, and its tag.
    #[inline]
    fn home(&self, key: Key<WORDS>) -> (usize, u32) {
        let (hash, mask) = (key.mixed(), self.slots.len() - 1);
        (hash as usize & mask, (hash >> 32) as u32 & !(mask as u32))
    }

    /// Finds the keys that lie in their first two slots, which nearly all do. Nothing here branches
    /// on what it loads, so the waits for memory overlap.
    #[inline]
    pub(crate) fn find_batch(&self, probes: &mut [Probe<WORDS>]) {
        let mask = self.slots.len() - 1;
        for probe in &mut *probes {
            let (slot, tag) = self.home(probe.key);
            let number = (self.slots[slot] ^ tag).min(self.slots[(slot + 1) & mask] ^ tag);
            probe.number = select_unpredictable(number as usize <= mask, number, 0);
        }
        for probe in probes {
            probe.number *= u32::from(self.keys[probe.number as usize] == probe.key);
        }
    }

    /// A key's number, or else the free slot for it and its tag.
    #[inline]
    fn seek(&self, key: Key<WORDS>) -> Result<u32, (usize, u32)> {
        let ((mut slot, tag), mask) = (self.home(key), self.slots.len() - 1);
        while self.slots[slot] != 0 {
            let number = self.slots[slot] ^ tag;
            if number as usize <= mask && self.keys[number as usize] == key {
                return Ok(number);
            }
            slot = (slot + 1) & mask;
        }
        Err((slot, tag))
    }

    /// A key's number, or else 0.
    #[inline]
    pub(crate) fn find(&self, key: Key<WORDS>) -> u32 {
        self.seek(key).unwrap_or(0)
    }

    /// A key's number. It is added if it is new.
    pub(crate) fn number(&mut self, key: Key<WORDS>) -> u32 {
        let (slot, tag) = match self.seek(key) {
            Ok(number) => return number,
            Err(free) => free,
        };
        let number = self.keys.len() as u32;
        self.slots[slot] = number | tag;
        self.keys.push(key);
        if 3 * self.keys.len() > self.slots.len() {
            self.double();
        }
        number
    }

    #[cold]
    fn double(&mut self) {
        // The old slots go first, so that the two are never held at once.
        let slots = 2 * std::mem::take(&mut self.slots).len();
        self.slots = vec![0; slots];
        for number in self.reserved..self.keys.len() as u32 {
            let (mut slot, tag) = self.home(self.keys[number as usize]);
            while self.slots[slot] != 0 {
                slot = (slot + 1) & (slots - 1);
            }
            self.slots[slot] = number | tag;
        }
    }
}

/// A key that is being looked for, and its number once that is found, or else 0.
#[derive(Clone, Copy)]
pub(crate) struct Probe<const WORDS: usize> {
    pub(crate) key: Key<WORDS>,
    /// The edge that leads to it.
    pub(crate) edge: u32,
    pub(crate) number: u32,
}
