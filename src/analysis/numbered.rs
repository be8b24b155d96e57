//! Maps by the numbers of outcomes, which mostly come in order.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// Neighbours stay neighbours in memory, so a million of them are met without waiting for it.
pub(super) type Numbered<V> = HashMap<usize, V, BuildHasherDefault<InOrder>>;

#[derive(Default)]
pub(crate) struct InOrder(u64);

impl Hasher for InOrder {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.0 = self.0 << 8 | u64::from(byte));
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.0 = number as u64;
    }

    /// The low bits place an entry, and the highest of a word tell it from those around it.
    #[inline]
    fn finish(&self) -> u64 {
        self.0 ^ ((self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 57) << (usize::BITS - 7))
    }
}
