//! Values that hold values: walking, freezing and dropping them at any depth.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use super::exception::recursion_error;
use super::{List, Outcome, PyValue};

/// CPython's default recursion limit.
pub(super) const MAX_DEPTH: usize = 1000;

/// The items of a `tuple`. Dropping one takes constant stack, however deeply it nests.
#[derive(Clone, Debug)]
pub struct Tuple(Arc<[PyValue]>);

impl Tuple {
    pub(super) fn new(items: Vec<PyValue>) -> Self {
        Self(items.into())
    }
}

impl Deref for Tuple {
    type Target = [PyValue];

    #[inline]
    fn deref(&self) -> &[PyValue] {
        &self.0
    }
}

impl Drop for Tuple {
    fn drop(&mut self) {
        if let Some(items) = Arc::get_mut(&mut self.0) {
            drop_nested(items);
        }
    }
}

/// Drops the containers among `items` with a loop, where the default drop would recurse.
pub(super) fn drop_nested(items: &mut [PyValue]) {
    fn detach(items: &mut [PyValue], pending: &mut Vec<PyValue>) {
        let containers = items.iter_mut().filter(|item| item.address().is_some());
        pending.extend(containers.map(|item| std::mem::replace(item, PyValue::None)));
    }
    let mut pending = Vec::new();
    detach(items, &mut pending);
    while let Some(mut value) = pending.pop() {
        let unshared = match &mut value {
            PyValue::Tuple(tuple) => Arc::get_mut(&mut tuple.0),
            PyValue::List(list) => list.unshared_items(),
            PyValue::Slice(parts) => Arc::get_mut(parts).map(|parts| parts.as_mut_slice()),
            _ => None,
        };
        detach(unshared.unwrap_or_default(), &mut pending);
    }
}

impl PyValue {
    /// What identifies a tuple, list or slice while it lives; `None` for any other value.
    pub(super) fn address(&self) -> Option<usize> {
        match self {
            Self::Tuple(items) => Some(items.as_ptr().addr()),
            Self::List(list) => Some(list.address()),
            Self::Slice(parts) => Some(parts.as_ptr().addr()),
            _ => None,
        }
    }

    pub(super) fn child_count(&self) -> usize {
        match self {
            Self::Tuple(items) => items.len(),
            Self::List(list) => list.len(),
            Self::Slice(parts) => parts.len(),
            _ => 0,
        }
    }

    /// The values held directly. No lock is held between items, so a list may hold itself.
    pub(super) fn children(&self) -> impl Iterator<Item = PyValue> {
        (0..).map_while(move |position| match self {
            Self::Tuple(items) => items.get(position).cloned(),
            Self::List(list) => list.get(position),
            Self::Slice(parts) => parts.get(position).cloned(),
            _ => None,
        })
    }

    /// Whether it is a list or may hold one.
    pub(crate) fn has_list(&self) -> bool {
        matches!(self, Self::List(_)) || self.children().any(|child| child.address().is_some())
    }

    /// A deep copy in which no list can be changed. A list that holds itself raises `RecursionError`.
    pub(crate) fn frozen(&self) -> Outcome {
        self.freeze(0, &mut HashMap::new())
    }

    fn freeze(&self, depth: usize, copies: &mut HashMap<usize, PyValue>) -> Outcome {
        let Some(address) = self.address() else { return Ok(self.clone()) };
        if let Some(copy) = copies.get(&address) {
            return Ok(copy.clone());
        }
        if depth >= MAX_DEPTH {
            return Err(recursion_error("while freezing a constant"));
        }
        let mut items = Vec::new();
        for child in self.children() {
            items.push(child.freeze(depth + 1, copies)?);
        }
        let copy = match self {
            Self::List(_) => Self::List(List::new_frozen(items)),
            Self::Slice(_) => Self::Slice(Arc::new(std::array::from_fn(|part| items[part].clone()))),
            _ => Self::tuple(items),
        };
        copies.insert(address, copy.clone());
        Ok(copy)
    }
}
