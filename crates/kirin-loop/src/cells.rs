//! Arrays that are being filled, and accumulators. These statements are not pure, so no pass merges or moves them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kirin_core::prelude::*;
use kirin_core::{FromDatum, Object};

use crate::types::Immutable;
use crate::{Data, Kernel, LoopType};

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

    fn load(self) -> Data {
        self.contents().clone().unwrap_or(Data::NULL)
    }

    fn update(&self, change: impl FnOnce(Option<Data>) -> Data) {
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

/// A new, empty array.
#[derive(Statement, Clone, Debug)]
#[statement(format = "attr-dict", meaning = || Cell::new(Some(Data::array(Vec::new()))))]
pub struct ArrayInit {
    /// The array.
    #[result(= Type::from(LoopType::Array))]
    pub result: Value,
}

/// Adds an item at the end of an array.
#[derive(Statement, Clone, Debug)]
#[statement(format = "$array, $value attr-dict : type($value)")]
#[statement(meaning = |array: Cell, value: Data| array.update(|items| items.unwrap_or(Data::NULL).pushed(value)))]
pub struct ArrayPush {
    /// The array.
    #[operand(= Type::from(LoopType::Array))]
    pub array: Value,
    /// The item.
    #[operand(Immutable)]
    pub value: Value,
}

/// What an array holds now, as an immutable value. Nothing is copied unless the array grows afterwards.
#[derive(Statement, Clone, Debug)]
#[statement(format = "$array attr-dict", meaning = Cell::load)]
pub struct ArrayLoad {
    /// The array.
    #[operand(= Type::from(LoopType::Array))]
    pub array: Value,
    /// Its items.
    #[result(= Type::from(LoopType::Any))]
    pub result: Value,
}

/// A new accumulator.
#[derive(Statement, Clone, Debug)]
#[statement(format = "$kernel attr-dict", check_type = |this, _| this.kernel.check_reducer())]
#[statement(meaning = |this: &Self| Cell::new((!this.nil_init).then(|| this.init.clone())))]
pub struct AccInit {
    /// The reducer.
    #[attribute]
    pub kernel: Kernel,
    /// What it starts from.
    #[attribute]
    pub init: Data,
    /// Whether it starts from its first element instead, and gives `null` on none.
    #[attribute(unit)]
    pub nil_init: bool,
    /// The accumulator.
    #[result(= Type::from(LoopType::Accumulator))]
    pub result: Value,
}

/// Folds an element into an accumulator.
#[derive(Statement, Clone, Debug)]
#[statement(format = "$kernel $acc, $value attr-dict : type($value)", check_type = |this, _| this.kernel.check_reducer())]
#[statement(meaning = |this: &Self, acc: Cell, value: Data| {
    acc.update(|total| this.kernel.step(total.filter(|total| !(this.nil_init && total.is_null())), value));
})]
pub struct AccStep {
    /// The accumulator.
    #[operand(= Type::from(LoopType::Accumulator))]
    pub acc: Value,
    /// The element.
    #[operand(Immutable)]
    pub value: Value,
    /// The reducer.
    #[attribute]
    pub kernel: Kernel,
    /// Whether an accumulator that holds `null` starts from this element.
    #[attribute(unit)]
    pub nil_init: bool,
}

/// What an accumulator holds now.
#[derive(Statement, Clone, Debug)]
#[statement(format = "$acc attr-dict", meaning = Cell::load)]
pub struct AccLoad {
    /// The accumulator.
    #[operand(= Type::from(LoopType::Accumulator))]
    pub acc: Value,
    /// Its value.
    #[result(= Type::from(LoopType::Any))]
    pub result: Value,
}
