//! The strict identity of constants, and Python's `is`.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::sync::Arc;

use super::PyValue;
use super::function::Callable;

/// A hash reads this many levels and this many items of each, which bounds its work.
const HASHED_DEPTH: usize = 3;
const HASHED_ITEMS: usize = 16;

impl PyValue {
    /// `self is other`.
    pub(super) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(a), Self::List(b)) => a.address() == b.address(),
            _ if let (Some(a), Some(b)) = (self.downcast_ref::<Callable>(), other.downcast_ref()) => a.is(b),
            (Self::Object(a), Self::Object(b)) => Arc::ptr_eq(a, b) || (a.type_name() == "type" && a.equals(&**b)),
            _ => self == other,
        }
    }

    /// Strict equality of everything but the children.
    fn matches_shallowly(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) | (Self::Unbound, Self::Unbound) | (Self::Slice(_), Self::Slice(_)) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::BigInt(a), Self::BigInt(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Str(a), Self::Str(b)) => a == b,
            (Self::Range(a), Self::Range(b)) => a.bounds() == b.bounds() && a.is_ilist == b.is_ilist,
            (Self::Tuple(a), Self::Tuple(b)) => a.len() == b.len(),
            (Self::List(a), Self::List(b)) => {
                a.address() == b.address() || (a.is_frozen() && b.is_frozen() && a.len() == b.len())
            }
            (Self::Object(a), Self::Object(b)) => {
                Arc::ptr_eq(a, b) || (a.type_name() == b.type_name() && a.equals(&**b))
            }
            _ => false,
        }
    }

    fn hash_to_depth<H: Hasher>(&self, depth: usize, state: &mut H) {
        discriminant(self).hash(state);
        match self {
            Self::None | Self::Unbound => {}
            Self::Bool(value) => value.hash(state),
            Self::Int(value) => value.hash(state),
            Self::BigInt(value) => value.hash(state),
            Self::Float(value) => value.to_bits().hash(state),
            Self::Str(text) => text.hash(state),
            Self::Range(range) => range.bounds().hash(state),
            Self::Object(object) => object.type_name().hash(state),
            Self::List(list) if !list.is_frozen() => list.address().hash(state),
            Self::Tuple(_) | Self::List(_) | Self::Slice(_) => {
                self.child_count().hash(state);
                if depth > 0 {
                    for child in self.children().take(HASHED_ITEMS) {
                        child.hash_to_depth(depth - 1, state);
                    }
                }
            }
        }
    }
}

impl PartialEq for PyValue {
    fn eq(&self, other: &Self) -> bool {
        if !self.matches_shallowly(other) {
            return false;
        }
        if self.address() == other.address() {
            return true;
        }
        let mut pending = vec![(self.clone(), other.clone())];
        // Shared children would otherwise be visited exponentially often.
        let mut visited = HashSet::new();
        while let Some((left, right)) = pending.pop() {
            for (a, b) in left.children().zip(right.children()) {
                if !a.matches_shallowly(&b) {
                    return false;
                }
                if a.address() != b.address() && visited.insert((a.address(), b.address())) {
                    pending.push((a, b));
                }
            }
        }
        true
    }
}

impl Eq for PyValue {}

impl Hash for PyValue {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash_to_depth(HASHED_DEPTH, state);
    }
}
