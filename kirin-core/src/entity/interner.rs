//! Gives equal things one 32-bit id.

use std::hash::{Hash, Hasher};
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// Things by id, in the order in which they were first seen.
#[derive(Clone)]
pub struct Interner<T> {
    items: Vec<T>,
    table: HashTable<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    id: u32,
    /// It is kept so that growing the table reads no item.
    hash: u32,
}

#[inline(always)]
fn short_hash(key: &impl Hash) -> u32 {
    let mut hasher = FxHasher::default();
    key.hash(&mut hasher);
    hasher.finish() as u32
}

/// Spreads a stored hash over the bits that the table looks at.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<T: Hash + Eq> Interner<T> {
    /// The id of `item`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, item: T) -> u32 {
        let hash = short_hash(&item);
        match self.find(hash, |known| *known == item) {
            Some(id) => id,
            None => self.add(hash, item),
        }
    }

    /// The id of the item that `is_wanted` accepts. Only if it is new does `make` build it.
    ///
    /// Equal items must always be hashed alike: as a whole, or by equal keys.
    #[inline]
    pub fn intern_by(&mut self, key: &impl Hash, is_wanted: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> u32 {
        let hash = short_hash(key);
        match self.find(hash, is_wanted) {
            Some(id) => id,
            None => self.add(hash, make()),
        }
    }

    #[inline]
    fn find(&self, hash: u32, is_wanted: impl Fn(&T) -> bool) -> Option<u32> {
        let entry = self.table.find(widen(hash), |entry| entry.hash == hash && is_wanted(&self[entry.id]))?;
        Some(entry.id)
    }

    #[inline(never)]
    fn add(&mut self, hash: u32, item: T) -> u32 {
        let id = self.items.len() as u32;
        self.items.push(item);
        self.table.insert_unique(widen(hash), Entry { id, hash }, |entry| widen(entry.hash));
        id
    }

    /// The item with this id, if there is one.
    #[inline]
    pub(crate) fn get(&self, id: u32) -> Option<&T> {
        self.items.get(id as usize)
    }

    /// All the items, by id.
    #[inline]
    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    /// Makes room for this many more items.
    pub fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional);
        self.table.reserve(additional, |entry| widen(entry.hash));
    }

    /// Frees the items whose ids are not among `used`. Those ids are never given again.
    pub(crate) fn keep_only(&mut self, used: &rustc_hash::FxHashSet<u32>)
    where
        T: Default,
    {
        for entry in self.table.extract_if(|entry| !used.contains(&entry.id)) {
            self.items[entry.id as usize] = T::default();
        }
    }

    pub(crate) fn shrink(&mut self) {
        super::compact(&mut self.items);
        self.table.shrink_to_fit(|entry| widen(entry.hash));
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
