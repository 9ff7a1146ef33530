//! A list of values that is owned.

use std::fmt;
use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::Value;

type Storage = SmallVec<[Value; 4]>;

/// A list of values that does not borrow the IR, and allocates nothing while it is short. It derefs to a slice.
///
/// ```
/// # use kirin_core::prelude::*;
/// let mut ir = Ir::new(&Group::new());
/// let region = ir.create_region();
/// let block = ir.append_block(region, [Type::INDEX]);
/// let mut values: kirin_core::ValueList = ir.arguments(block).collect();
/// values.push(values[0]);
/// assert_eq!(values.len(), 2);
/// ```
#[derive(Default, PartialEq, Eq, Hash)]
pub struct ValueList(Storage);

impl ValueList {
    /// Adds a value at the end.
    #[inline]
    pub fn push(&mut self, value: Value) {
        self.0.push(value);
    }

    /// Keeps the values that `keep` picks, in their order.
    pub fn retain(&mut self, mut keep: impl FnMut(&Value) -> bool) {
        self.0.retain(|value| keep(value));
    }
}

impl Clone for ValueList {
    #[inline]
    fn clone(&self) -> Self {
        Self(Storage::from_slice(self))
    }
}

impl Deref for ValueList {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.0
    }
}

impl DerefMut for ValueList {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Value] {
        &mut self.0
    }
}

impl Extend<Value> for ValueList {
    #[inline]
    fn extend<I: IntoIterator<Item = Value>>(&mut self, values: I) {
        for value in values {
            self.push(value);
        }
    }
}

impl FromIterator<Value> for ValueList {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut list = Self::default();
        list.extend(values);
        list
    }
}

impl From<Vec<Value>> for ValueList {
    fn from(values: Vec<Value>) -> Self {
        Self(Storage::from_vec(values))
    }
}

impl IntoIterator for ValueList {
    type Item = Value;
    type IntoIter = <Storage as IntoIterator>::IntoIter;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a ValueList {
    type Item = &'a Value;
    type IntoIter = std::slice::Iter<'a, Value>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for ValueList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
