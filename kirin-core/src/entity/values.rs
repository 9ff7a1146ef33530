//! Lists of values.

use std::ops::Range;

use super::{Id, IdRange, Value, ValueId};

/// A list of values, such as a statement's operands. It is its own iterator.
#[derive(Clone)]
pub struct Values<'a> {
    pub(crate) owner: u32,
    /// Positions in `ids`; or, where there are no `ids`, the ids themselves.
    range: Range<u32>,
    ids: Option<&'a [ValueId]>,
}

impl<'a> Values<'a> {
    #[inline]
    pub(crate) fn from_ids(owner: u32, ids: &'a [ValueId]) -> Self {
        Self { owner, range: 0..ids.len() as u32, ids: Some(ids) }
    }

    #[inline]
    pub(crate) fn from_range(owner: u32, range: IdRange<ValueId>) -> Self {
        Self { owner, range: range.0, ids: None }
    }

    /// The ids of a list that is stored as one.
    #[inline]
    pub(crate) fn ids(&self) -> &'a [ValueId] {
        self.ids.map_or(&[], |ids| &ids[self.range.start as usize..self.range.end as usize])
    }

    #[inline]
    fn stored(&self, position: u32) -> Value {
        let id = match self.ids {
            Some(ids) => ids[position as usize],
            None => ValueId::new(position as usize),
        };
        Value::from_raw(self.owner, id)
    }

    /// The value at `index`, which the list has.
    #[inline]
    pub(crate) fn at(&self, index: usize) -> Value {
        self.stored(self.range.start + index as u32)
    }

    /// The value at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        if index < self.range.len() { Some(self.at(index)) } else { None }
    }

    /// Whether there are no values.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.range.is_empty()
    }

    #[inline]
    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        Self { range: self.range.start + range.start as u32..self.range.start + range.end as u32, ..*self }
    }
}

impl Iterator for Values<'_> {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        self.range.next().map(|position| self.stored(position))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.range.size_hint()
    }
}

impl DoubleEndedIterator for Values<'_> {
    fn next_back(&mut self) -> Option<Value> {
        self.range.next_back().map(|position| self.stored(position))
    }
}

impl ExactSizeIterator for Values<'_> {}

impl std::fmt::Debug for Values<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
