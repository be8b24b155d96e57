//! The set of states that were found.

use super::layout::Key;

/// Keys, numbered in the order in which they were added.
pub(crate) struct Keys<const WORDS: usize> {
    pub(crate) keys: Vec<Key<WORDS>>,
    /// Open addressing: the numbers of keys, and 0 in a free slot.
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

    /// Finds the keys that lie in their first slot, which most do. Nothing here branches on what
    /// it loads, so the waits for memory overlap.
    #[inline]
    pub(crate) fn glance(&self, searches: &mut [Search<WORDS>]) {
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

    /// A key's number, or else 0.
    #[inline]
    pub(crate) fn find(&self, key: Key<WORDS>) -> u32 {
        self.slots[self.slot(key, true)]
    }

    /// A key's number. It is added if it is new.
    pub(crate) fn number(&mut self, key: Key<WORDS>) -> u32 {
        let (slot, number) = (self.slot(key, true), self.keys.len() as u32);
        if self.slots[slot] != 0 {
            return self.slots[slot];
        }
        self.slots[slot] = number;
        self.keys.push(key);
        if 3 * self.keys.len() > self.slots.len() {
            // The old slots go first, so that the two are never held at once.
            let slots = 2 * std::mem::take(&mut self.slots).len();
            self.slots = vec![0; slots];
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
pub(crate) struct Search<const WORDS: usize> {
    pub(crate) key: Key<WORDS>,
    /// The edge that leads to it.
    pub(crate) edge: u32,
    pub(crate) number: u32,
}
