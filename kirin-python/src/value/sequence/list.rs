//! Lists and everything that changes one.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use kirin_core::{Datum, Object};

use super::slice::Selection;
use super::{position_in, repeat_count};
use crate::value::exception::{index_error, overflow_error, type_error, value_error};
use crate::value::nesting::drop_nested;
use crate::value::{Exception, Items, Outcome, PyValue, SizeLimit};

/// A Python `list`. Clones share their items.
#[derive(Clone)]
pub struct List(Repr);

#[derive(Clone)]
enum Repr {
    /// It holds a [`ListStorage`], so that handing a list to the interpreter allocates nothing.
    Mutable(Object),
    /// A constant, which is compared by its items, and so cannot stand for itself as an [`Object`].
    Frozen(Arc<ListStorage>),
}

/// The items of a list. Threads may share it, so it has a lock. Take no other list's while holding it:
/// that may be the same.
pub(crate) struct ListStorage(RwLock<Items>);

impl ListStorage {
    /// The mutable list that `datum` is.
    #[inline(always)]
    pub fn of(datum: &Datum) -> Option<&Self> {
        datum.downcast_ref()
    }

    #[inline(always)]
    pub fn read(&self) -> RwLockReadGuard<'_, Items> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    pub fn write(&self) -> RwLockWriteGuard<'_, Items> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// The items that may hold others.
    fn items_mut(&mut self) -> &mut [PyValue] {
        match self.0.get_mut().unwrap_or_else(PoisonError::into_inner) {
            Items::Values(values) => values,
            _ => &mut [],
        }
    }
}

impl PartialEq for ListStorage {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for ListStorage {}

impl std::hash::Hash for ListStorage {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl std::fmt::Display for ListStorage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let items = self.read().to_vec();
        write!(f, "#py<{}>", PyValue::List(List::new(items)))
    }
}

impl Drop for ListStorage {
    fn drop(&mut self) {
        drop_nested(self.items_mut());
    }
}

impl std::fmt::Debug for List {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        PyValue::List(self.clone()).fmt(f)
    }
}

impl List {
    /// A mutable list of `items`.
    pub fn new(items: Vec<PyValue>) -> Self {
        Self::of_items(Items::Values(items))
    }

    pub(in crate::value) fn of_items(items: Items) -> Self {
        Self(Repr::Mutable(Object::new(ListStorage(RwLock::new(items)))))
    }

    pub(in crate::value) fn new_frozen(items: Vec<PyValue>) -> Self {
        Self(Repr::Frozen(Arc::new(ListStorage(RwLock::new(Items::Values(items))))))
    }

    #[inline(always)]
    fn storage(&self) -> &ListStorage {
        match &self.0 {
            Repr::Mutable(object) => object.downcast_ref().expect("only a `ListStorage` is made a list"),
            Repr::Frozen(storage) => storage,
        }
    }

    /// The list that `object` is.
    #[inline]
    pub(crate) fn of(object: &Object) -> Option<Self> {
        object.downcast_ref::<ListStorage>().map(|_| Self(Repr::Mutable(object.clone())))
    }

    /// The object that it is, unless it is frozen.
    #[inline]
    pub(crate) fn into_object(self) -> Result<Object, Self> {
        match self.0 {
            Repr::Mutable(object) => Ok(object),
            frozen => Err(Self(frozen)),
        }
    }

    /// Like [`List::into_object`], by reference.
    #[inline]
    pub(crate) fn as_object(&self) -> Option<&Object> {
        if let Repr::Mutable(object) = &self.0 { Some(object) } else { None }
    }

    /// The items it holds now.
    pub fn to_vec(&self) -> Vec<PyValue> {
        self.read().to_vec()
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.read().len()
    }

    /// Whether it has no items.
    pub fn is_empty(&self) -> bool {
        self.read().is_empty()
    }

    /// Whether it is a constant, so that changing it raises `TypeError`.
    #[inline]
    pub fn is_frozen(&self) -> bool {
        matches!(self.0, Repr::Frozen(_))
    }

    pub(in crate::value) fn address(&self) -> usize {
        std::ptr::from_ref(self.storage()).addr()
    }

    #[inline]
    pub(in crate::value) fn get(&self, position: usize) -> Option<PyValue> {
        self.read().get(position)
    }

    pub(in crate::value) fn unshared_items(&mut self) -> Option<&mut [PyValue]> {
        let storage = match &mut self.0 {
            Repr::Mutable(object) => object.unshared::<ListStorage>()?,
            Repr::Frozen(storage) => Arc::get_mut(storage)?,
        };
        Some(storage.items_mut())
    }

    #[inline]
    pub(in crate::value) fn read(&self) -> RwLockReadGuard<'_, Items> {
        self.storage().read()
    }

    #[inline]
    pub(in crate::value) fn lock_to_change(&self) -> Outcome<RwLockWriteGuard<'_, Items>> {
        if self.is_frozen() {
            Err(type_error("a list at module level is a constant"))
        } else {
            Ok(self.storage().write())
        }
    }

    pub(in crate::value) fn extend(&self, iterable: &PyValue, limit: SizeLimit) -> Outcome<()> {
        let added = iterable.collect(limit)?;
        let mut items = self.lock_to_change()?;
        limit.check_elements(items.len() + added.len())?;
        items.unpacked().extend(added);
        Ok(())
    }

    pub(in crate::value) fn repeat(&self, count: &PyValue, limit: SizeLimit) -> Outcome<()> {
        let count = repeat_count(count)?;
        let mut items = self.lock_to_change()?;
        *items = items.repeated(count, limit)?;
        Ok(())
    }

    fn set_slice(&self, slice: &[PyValue; 3], value: &PyValue) -> Outcome<()> {
        // A bad slice is reported before a bad value.
        let is_contiguous = Selection::new(slice, 0)?.is_contiguous();
        if !value.is_iterable() && !matches!(value, PyValue::Object(_)) {
            let message =
                if is_contiguous { "can only assign an iterable" } else { "must assign iterable to extended slice" };
            return Err(type_error(message));
        }
        let added = value.collect(SizeLimit::Running)?;
        let mut items = self.lock_to_change()?;
        let selection = Selection::new(slice, items.len())?;
        let given = added.len();
        let replaced = selection.count;
        if is_contiguous {
            SizeLimit::Running.check_elements(items.len() - replaced + given)?;
            items.unpacked().splice(selection.start..selection.start + replaced, added);
        } else if given == replaced {
            for (position, item) in selection.positions().zip(added) {
                items.set(position, &item);
            }
        } else {
            return Err(value_error(format!(
                "attempt to assign sequence of size {given} to extended slice of size {replaced}"
            )));
        }
        Ok(())
    }
}

impl PyValue {
    /// `self[index] = value`.
    #[inline]
    pub(crate) fn set_item(&self, index: &PyValue, value: &PyValue) -> Outcome<()> {
        let Self::List(list) = self else {
            // CPython converts an integer index before it finds the sequence immutable.
            if self.is_iterable() && matches!(index, Self::BigInt(_)) {
                self.require_index(index)?;
            }
            return Err(type_error(format!("'{}' object does not support item assignment", self.type_name())));
        };
        if let Self::Slice(slice) = index {
            return list.set_slice(slice, value);
        }
        let index = self.require_index(index)?;
        let mut items = list.lock_to_change()?;
        let position =
            position_in(items.len(), index).ok_or_else(|| index_error("list assignment index out of range"))?;
        items.set(position, value);
        Ok(())
    }

    /// `self.append(item)`.
    pub(crate) fn append(&self, item: &PyValue) -> Outcome<()> {
        let mut items = self.list_with_method("append")?.lock_to_change()?;
        SizeLimit::Running.check_elements(items.len() + 1)?;
        items.push(item);
        Ok(())
    }

    /// `self.pop()` or `self.pop(index)`.
    pub(crate) fn pop(&self, index: Option<&PyValue>) -> Outcome {
        let list = self.list_with_method("pop")?;
        let index = index.unwrap_or(&Self::Int(-1));
        let Some(index) = index.as_small() else {
            index.require_integer()?;
            return Err(overflow_error("Python int too large to convert to C ssize_t"));
        };
        let mut items = list.lock_to_change()?;
        match position_in(items.len(), index) {
            Some(position) => Ok(items.remove(position)),
            None if items.is_empty() => Err(index_error("pop from empty list")),
            None => Err(index_error("pop index out of range")),
        }
    }

    pub(in crate::value) fn list_with_method(&self, method: &str) -> Outcome<&List> {
        match self {
            Self::List(list) => Ok(list),
            _ => Err(self.no_such_method(method)),
        }
    }

    /// The error for calling a method that this value does not have.
    pub(in crate::value) fn no_such_method(&self, method: &str) -> Exception {
        Exception::new("AttributeError", format!("'{}' object has no attribute '{method}'", self.type_name()))
    }
}
