//! A hash map for the names of values and blocks.
//!
//! A name of up to eight bytes is its own key, as a number, so finding it reads no text. Names that differ only in their last
//! character lie side by side. Programs number their values in order, so a large function misses the cache for one name in ten.

use std::fmt;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::token::is_name_byte;

/// The name of a value or a block.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    /// With its sigil.
    pub bytes: &'a [u8],
    /// The last eight bytes after the sigil, of which the very last is lowest.
    packed: u64,
}

impl<'a> Name<'a> {
    /// The name at the start of `text`, if that is `sigil` and at least one more byte of a name.
    #[inline(always)]
    pub fn scan(text: &'a [u8], sigil: u8) -> Option<Self> {
        if *text.first()? != sigil {
            return None;
        }
        let mut length = 1;
        let mut packed = 0;
        while let Some(&byte) = text.get(length)
            && is_name_byte(byte)
        {
            packed = packed << 8 | u64::from(byte);
            length += 1;
        }
        if length > 1 { Some(Self { bytes: &text[..length], packed }) } else { None }
    }

    /// Whether `packed` tells it from every other short name. No byte of a name is zero.
    #[inline]
    fn is_short(self) -> bool {
        self.bytes.len() <= 1 + size_of::<u64>()
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bytes.escape_ascii().fmt(f)
    }
}

impl fmt::Debug for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The table takes a position from the low bits of a hash, and tells neighbours apart by the top seven.
#[inline]
fn beside(stem_hash: u64, last: u8) -> u64 {
    stem_hash.wrapping_add(u64::from(last) << 57 | u64::from(last))
}

#[inline]
fn hash_short(packed: u64) -> u64 {
    beside(FxBuildHasher.hash_one(packed >> 8), packed as u8)
}

fn hash_long(name: &[u8]) -> u64 {
    match name.split_last() {
        Some((&last, stem)) => beside(FxBuildHasher.hash_one(stem), last),
        None => 0,
    }
}

/// All its names have one sigil.
pub(super) struct NameMap<'a, T> {
    short: HashTable<(u64, T)>,
    long: HashTable<(&'a [u8], T)>,
}

impl<T> Default for NameMap<'_, T> {
    fn default() -> Self {
        Self { short: HashTable::new(), long: HashTable::new() }
    }
}

impl<'a, T> NameMap<'a, T> {
    /// Makes room for so many short names.
    #[inline]
    pub fn reserve(&mut self, count: usize) {
        self.short.reserve(count, |&(key, _)| hash_short(key));
    }

    #[inline(always)]
    pub fn get(&self, name: Name<'_>) -> Option<&T> {
        if !name.is_short() {
            return self.get_long(name.bytes);
        }
        let (_, value) = self.short.find(hash_short(name.packed), |&(key, _)| key == name.packed)?;
        Some(value)
    }

    #[inline(never)]
    fn get_long(&self, name: &[u8]) -> Option<&T> {
        let (_, value) = self.long.find(hash_long(name), |&(key, _)| key == name)?;
        Some(value)
    }

    /// Adds `name`, unless it is there already. Tells whether it was added.
    #[inline]
    pub fn insert(&mut self, name: Name<'a>, value: T) -> bool {
        if !name.is_short() {
            return self.insert_long(name.bytes, value);
        }
        match self.short.entry(hash_short(name.packed), |&(key, _)| key == name.packed, |&(key, _)| hash_short(key)) {
            Entry::Occupied(_) => false,
            Entry::Vacant(entry) => {
                entry.insert((name.packed, value));
                true
            }
        }
    }

    #[inline(never)]
    fn insert_long(&mut self, name: &'a [u8], value: T) -> bool {
        match self.long.entry(hash_long(name), |&(key, _)| key == name, |&(key, _)| hash_long(key)) {
            Entry::Occupied(_) => false,
            Entry::Vacant(entry) => {
                entry.insert((name, value));
                true
            }
        }
    }

    pub fn remove(&mut self, name: Name<'_>) {
        if name.is_short() {
            if let Ok(entry) = self.short.find_entry(hash_short(name.packed), |&(key, _)| key == name.packed) {
                entry.remove();
            }
        } else if let Ok(entry) = self.long.find_entry(hash_long(name.bytes), |&(key, _)| key == name.bytes) {
            entry.remove();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_end_alike_are_told_apart() {
        let text = "%0 %00 %1234567 %12345678 %012345678 %112345678 %a.very-long_name$ %b.very-long_name$";
        let names: Vec<Name<'_>> = text.split(' ').map(|name| Name::scan(name.as_bytes(), b'%').unwrap()).collect();
        let mut map = NameMap::default();
        for (index, &name) in names.iter().enumerate() {
            assert!(map.insert(name, index));
            assert!(!map.insert(name, usize::MAX));
        }
        for (index, &name) in names.iter().enumerate() {
            assert_eq!(map.get(name), Some(&index));
            map.remove(name);
            assert_eq!(map.get(name), None);
        }
    }
}
