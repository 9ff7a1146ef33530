//! The aliases that a file has defined.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Attr;

#[derive(Default)]
pub(super) struct Aliases<'a> {
    /// By name, with its sigil.
    pub defined: Arc<FxHashMap<&'a str, Alias>>,
    /// Those that text which is kept as it was written refers to.
    pub mentions: FxHashSet<&'a str>,
    /// Where each alias further down has its value. MLIR writes those of locations after their uses. Filled on
    /// first need.
    pub later: Option<FxHashMap<&'a str, usize>>,
    /// The bytes that writing out aliases has added so far.
    pub expansion: usize,
}

#[derive(Clone)]
pub(super) struct Alias {
    /// A type is held as `Attr::Type`.
    pub value: Attr,
    /// Where the value is written.
    pub offset: usize,
    pub length: usize,
    pub depth: usize,
}

impl Aliases<'_> {
    /// The definitions that must be written back, in their order.
    pub fn mentioned(&self) -> Vec<(String, String)> {
        let mut mentioned: Vec<_> = self.defined.iter().filter(|(name, _)| self.mentions.contains(*name)).collect();
        mentioned.sort_by_key(|(_, alias)| alias.offset);
        mentioned.into_iter().map(|(name, alias)| ((*name).to_owned(), alias.value.to_string())).collect()
    }
}
