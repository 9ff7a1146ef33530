//! The mutable state behind an array that is being filled, or an accumulator.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kirin_core::{Datum, FromDatum, Object};

use crate::Data;

/// It holds nothing until an accumulator that starts from its first element has one.
#[derive(Clone)]
pub(crate) struct Cell(Arc<Mutex<Option<Data>>>);

impl Cell {
    pub fn new(contents: Option<Data>) -> Self {
        Self(Arc::new(contents.into()))
    }

    fn contents(&self) -> MutexGuard<'_, Option<Data>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn load(self) -> Data {
        self.contents().clone().unwrap_or(Data::NULL)
    }

    pub fn update(&self, change: impl FnOnce(Option<Data>) -> Data) {
        let mut contents = self.contents();
        *contents = Some(change(contents.take()));
    }
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Cell {}

impl Hash for Cell {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cell{}", self.clone().load())
    }
}

impl From<Cell> for Datum {
    fn from(cell: Cell) -> Self {
        Self::Object(Object::new(cell))
    }
}

impl FromDatum for Cell {
    fn from_datum(datum: &Datum) -> Option<Self> {
        datum.downcast_ref().cloned()
    }
}
