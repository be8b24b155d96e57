//! Keeps the results of work that can fail.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::error::Result;

pub(super) fn cached<K: Eq + Hash, V: Clone>(
    known: &mut FxHashMap<K, V>,
    key: K,
    find: impl FnOnce() -> Result<V>,
) -> Result<V> {
    Ok(match known.entry(key) {
        Entry::Occupied(old) => old.get().clone(),
        Entry::Vacant(new) => new.insert(find()?).clone(),
    })
}
