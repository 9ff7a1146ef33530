//! A hash map for the names of values.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};

use rustc_hash::FxBuildHasher;

pub(in crate::text) type NameMap<'a, T> = HashMap<&'a str, T, BuildHasherDefault<NameHasher>>;

/// Puts names that differ only in their last character side by side. Programs number their values in order, so a large
/// function then misses the cache for one name in ten.
#[derive(Default)]
pub(in crate::text) struct NameHasher(u64);

impl Hasher for NameHasher {
    #[inline]
    fn write(&mut self, name: &[u8]) {
        if let Some((&last, stem)) = name.split_last() {
            // The table takes its position from the low bits, and tells neighbours apart by the top seven.
            self.0 = FxBuildHasher.hash_one(stem).wrapping_add(u64::from(last) << 57 | u64::from(last));
        }
    }

    /// A `str` adds only a mark of its end this way.
    #[inline]
    fn write_u8(&mut self, _: u8) {}

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
