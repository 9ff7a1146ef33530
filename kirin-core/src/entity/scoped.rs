//! A hash table for walks down the dominator tree.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A map whose latest insertions can be taken back, as LLVM's `ScopedHashTable`.
///
/// ```
/// let mut known = kirin_core::ScopedMap::new();
/// known.insert("x", 1);
/// let outer = known.mark();
/// known.insert("x", 2);
/// known.roll_back(outer);
/// assert_eq!(known.get("x"), Some(1));
/// ```
#[derive(Clone, Debug)]
pub struct ScopedMap<K, V> {
    map: FxHashMap<K, V>,
    /// Each insertion, with what it replaced.
    undo_log: Vec<(K, Option<V>)>,
}

impl<K: Hash + Eq + Copy, V: Copy> ScopedMap<K, V> {
    /// An empty map.
    pub fn new() -> Self {
        Self { map: FxHashMap::default(), undo_log: Vec::new() }
    }

    /// The value that was last inserted for `key`, and not taken back.
    pub fn get(&self, key: K) -> Option<V> {
        self.map.get(&key).copied()
    }

    /// Sets the value of `key`.
    pub fn insert(&mut self, key: K, value: V) {
        self.undo_log.push((key, self.map.insert(key, value)));
    }

    /// Names the present state, for [`ScopedMap::roll_back`].
    pub fn mark(&self) -> usize {
        self.undo_log.len()
    }

    /// Takes back every insertion since `mark`.
    pub fn roll_back(&mut self, mark: usize) {
        for (key, old) in self.undo_log.drain(mark..).rev() {
            match old {
                Some(old) => self.map.insert(key, old),
                None => self.map.remove(&key),
            };
        }
    }
}

impl<K: Hash + Eq + Copy, V: Copy> Default for ScopedMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}
