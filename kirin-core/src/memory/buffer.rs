//! The cells of one allocation, while a program runs.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::meaning::Fault;
use crate::{Datum, FromDatum, Object};

/// A row of cells that a meaning can take, read and write. A clone is the same buffer.
///
/// Only cells that were written take memory.
#[derive(Clone, Debug)]
pub struct Buffer {
    length: u64,
    /// `None` once it is freed.
    cells: Arc<Mutex<Option<Cells>>>,
}

/// What a buffer holds.
#[derive(Clone, Debug)]
pub struct Cells {
    /// What the cells hold until they are written, over and over. It is not empty.
    pub pattern: SmallVec<[Datum; 1]>,
    /// By index.
    pub written: FxHashMap<u64, Datum>,
}

impl Cells {
    /// What the cell at `index` holds.
    pub fn get(&self, index: u64) -> &Datum {
        match self.written.get(&index) {
            Some(value) => value,
            None => &self.pattern[(index % self.pattern.len() as u64) as usize],
        }
    }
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
        Self::with_cells(length, Cells { pattern: [value].into(), written: FxHashMap::default() })
    }

    fn with_cells(length: u64, cells: Cells) -> Self {
        Self { length, cells: Arc::new(Mutex::new(Some(cells))) }
    }

    /// The number of cells.
    pub fn length(&self) -> u64 {
        self.length
    }

    fn lock(&self) -> MutexGuard<'_, Option<Cells>> {
        self.cells.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn cell<T>(&self, index: i128, access: impl FnOnce(&mut Cells, u64) -> T) -> Result<T, Fault> {
        let mut cells = self.lock();
        let cells = cells.as_mut().ok_or_else(|| Fault::undefined("the buffer has been freed"))?;
        match u64::try_from(index) {
            Ok(index) if index < self.length => Ok(access(cells, index)),
            _ => Err(Fault::undefined(format!("the index {index} is out of bounds for a buffer of {}", self.length))),
        }
    }

    /// What a cell holds. An index out of bounds, or a freed buffer, is undefined behaviour.
    pub fn read(&self, index: i128) -> Result<Datum, Fault> {
        self.cell(index, |cells, index| cells.get(index).clone())
    }

    /// Sets a cell, with the faults of [`Buffer::read`].
    pub fn write(&self, index: i128, value: impl Into<Datum>) -> Result<(), Fault> {
        self.cell(index, |cells, index| {
            cells.written.insert(index, value.into());
        })
    }

    /// Deallocates it. A double free is undefined behaviour.
    pub fn free(&self) -> Result<(), Fault> {
        let cells = self.lock().take();
        if cells.is_none() {
            return Err(Fault::undefined("the buffer is freed twice"));
        }
        Ok(())
    }

    pub(crate) fn is_freed(&self) -> bool {
        self.lock().is_none()
    }

    /// A copy of what it holds, unless it is freed.
    pub(crate) fn cells(&self) -> Option<Cells> {
        self.lock().clone()
    }

    /// Sets all cells to `pattern`, which is not empty, over and over. A freed buffer stays so.
    pub(crate) fn refill(&self, pattern: Vec<Datum>) {
        if let Some(cells) = self.lock().as_mut() {
            *cells = Cells { pattern: pattern.into(), written: FxHashMap::default() };
        }
    }
}

impl FromIterator<Datum> for Buffer {
    fn from_iter<I: IntoIterator<Item = Datum>>(values: I) -> Self {
        let written: FxHashMap<u64, Datum> = (0..).zip(values).collect();
        Self::with_cells(written.len() as u64, Cells { pattern: [Datum::Poison].into(), written })
    }
}

impl PartialEq for Buffer {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cells, &other.cells)
    }
}

impl Eq for Buffer {}

impl Hash for Buffer {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.cells).hash(state);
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
