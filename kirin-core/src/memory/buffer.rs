//! The cells of one allocation, while a program runs.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::meaning::Fault;
use crate::{Datum, FromDatum, Object};

/// A row of cells that a meaning can take, read and write. A clone is the same buffer.
///
/// Only cells that were written take room.
#[derive(Clone, Debug)]
pub struct Buffer {
    length: u64,
    /// What a cell holds until it is written.
    blank: Datum,
    /// `None` once it is freed.
    written: Arc<Mutex<Option<FxHashMap<u64, Datum>>>>,
}

impl Buffer {
    /// The most cells that it displays.
    const SHOWN: u64 = 1 << 16;

    /// `length` cells that hold poison.
    pub fn new(length: u64) -> Self {
        Self::filled(length, Datum::Poison)
    }

    /// `length` cells that hold `value`.
    pub fn filled(length: u64, value: Datum) -> Self {
        Self { length, blank: value, written: Arc::new(Mutex::new(Some(FxHashMap::default()))) }
    }

    /// The number of cells.
    pub fn length(&self) -> u64 {
        self.length
    }

    fn cell<T>(&self, index: i128, access: impl FnOnce(&mut FxHashMap<u64, Datum>, u64) -> T) -> Result<T, Fault> {
        let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        let written = written.as_mut().ok_or_else(|| Fault::undefined("the buffer has been freed"))?;
        match u64::try_from(index) {
            Ok(index) if index < self.length => Ok(access(written, index)),
            _ => Err(Fault::undefined(format!("the index {index} is out of bounds for a buffer of {}", self.length))),
        }
    }

    /// What a cell holds. An index out of bounds, or a freed buffer, is undefined behaviour.
    pub fn read(&self, index: i128) -> Result<Datum, Fault> {
        self.cell(index, |written, index| written.get(&index).unwrap_or(&self.blank).clone())
    }

    /// Sets a cell, with the faults of [`Buffer::read`].
    pub fn write(&self, index: i128, value: impl Into<Datum>) -> Result<(), Fault> {
        self.cell(index, |written, index| drop(written.insert(index, value.into())))
    }

    /// Ends its life. Doing so twice is undefined behaviour.
    pub fn free(&self) -> Result<(), Fault> {
        let cells = self.written.lock().unwrap_or_else(PoisonError::into_inner).take();
        cells.map(drop).ok_or_else(|| Fault::undefined("the buffer is freed twice"))
    }
}

impl FromIterator<Datum> for Buffer {
    fn from_iter<I: IntoIterator<Item = Datum>>(values: I) -> Self {
        let written: FxHashMap<u64, Datum> = (0..).zip(values).collect();
        Self { length: written.len() as u64, blank: Datum::Poison, written: Arc::new(Mutex::new(Some(written))) }
    }
}

impl PartialEq for Buffer {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.written, &other.written)
    }
}

impl Eq for Buffer {}

impl Hash for Buffer {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.written).hash(state);
    }
}

impl fmt::Display for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A buffer may hold itself.
        let show = |cell: Datum| if matches!(cell, Datum::Object(_)) { "..".into() } else { cell.to_string() };
        let cells = (0..self.length.min(Self::SHOWN)).map(|index| self.read(index.into()).map(show));
        match cells.collect::<Result<Vec<String>, _>>() {
            Ok(cells) => write!(f, "[{}{}]", cells.join(", "), if self.length > Self::SHOWN { ", .." } else { "" }),
            Err(_) => f.write_str("freed"),
        }
    }
}

impl From<Buffer> for Datum {
    fn from(buffer: Buffer) -> Self {
        Object::new(buffer).into()
    }
}

impl FromDatum for Buffer {
    fn from_datum(datum: &Datum) -> Option<Self> {
        datum.downcast_ref().cloned()
    }
}
