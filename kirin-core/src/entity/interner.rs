//! Gives equal things one 32-bit id.

use std::hash::{BuildHasher, Hash};
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Things by id, in the order in which they were first seen.
#[derive(Clone)]
pub struct Interner<T> {
    items: Vec<T>,
    /// Each id with its hash, so that growing reads no item.
    table: HashTable<(u32, u32)>,
}

/// Spreads a stored hash over the bits that the table looks at.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<T: Hash + Eq> Interner<T> {
    /// The id of `item`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, item: T) -> u32 {
        let hash = FxBuildHasher.hash_one(&item) as u32;
        if let Some(&(id, _)) = self.table.find(widen(hash), |&(id, seen)| seen == hash && self[id] == item) {
            return id;
        }
        let id = self.items.len() as u32;
        self.items.push(item);
        self.table.insert_unique(widen(hash), (id, hash), |&(_, hash)| widen(hash));
        id
    }

    /// Frees the items whose ids are not among `used`. Those ids are never given again.
    pub(crate) fn keep_only(&mut self, used: &rustc_hash::FxHashSet<u32>)
    where
        T: Default,
    {
        for (id, _) in self.table.extract_if(|(id, _)| !used.contains(id)) {
            self.items[id as usize] = T::default();
        }
    }

    pub(crate) fn shrink(&mut self) {
        self.items.shrink_to_fit();
    }
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { items: Vec::new(), table: HashTable::new() }
    }
}

impl<T> Index<u32> for Interner<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: u32) -> &T {
        &self.items[id as usize]
    }
}
