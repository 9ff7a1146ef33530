//! Python's run-time values, with the semantics of CPython 3.11.

mod binary;
pub(crate) mod builtins;
pub(crate) mod class;
mod compare;
mod exception;
pub(crate) mod function;
mod identity;
mod limit;
mod nesting;
mod number;
mod operator;
mod sequence;
#[cfg(test)]
mod tests;
mod text;

use std::any::Any;
use std::fmt::Display;
use std::sync::Arc;

pub(crate) use compare::satisfies;
pub use exception::Exception;
pub(crate) use limit::SizeLimit;
pub use nesting::Tuple;
use num_bigint::BigInt as Wide;
pub(crate) use number::float::machine_binary;
pub use number::integer::BigInt;
pub(crate) use number::integer::small_binary;
pub use operator::{BinaryOp, CompareOp, UnaryOp};
pub(crate) use sequence::items::Items;
pub use sequence::list::List;
pub(crate) use sequence::list::ListStorage;
pub(crate) use sequence::position_in;
pub use sequence::range::Range;

/// A result, or the exception raised instead.
pub(crate) type Outcome<T = PyValue> = Result<T, Exception>;

/// A Python value.
///
/// `Display` and `Debug` give Python's `repr`. `Eq` and `Hash` tell constants apart, and are not Python's `==`:
/// `1`, `1.0` and `True` differ, floats compare by bits and mutable lists by address.
#[derive(Clone)]
#[non_exhaustive]
// With a one-byte tag, moves are unaligned and stall the interpreter.
#[repr(u64)]
pub enum PyValue {
    /// `None`.
    None,
    /// A `bool`.
    Bool(bool),
    /// An `int` that fits 64 bits.
    Int(i64),
    /// An `int` that does not fit 64 bits.
    BigInt(BigInt),
    /// A `float`.
    Float(f64),
    /// A `str`.
    Str(Arc<str>),
    /// A `tuple`; build one with [`PyValue::tuple`].
    Tuple(Tuple),
    /// A `list`.
    List(List),
    /// A `range`.
    Range(Range),
    /// A `slice`: start, stop and step.
    Slice(Arc<[PyValue; 3]>),
    /// A value of a user's type.
    Object(Arc<dyn PyObject>),
    /// What a local holds before it is assigned.
    Unbound,
}

/// A user's type of value. Its `Display` is its `repr`.
pub trait PyObject: Any + Display + Send + Sync {
    /// The name of the type, as error messages give it.
    fn type_name(&self) -> &str;

    /// Whether `self == other`.
    fn equals(&self, other: &dyn PyObject) -> bool;

    /// `self op other`, or with `is_reflected` `other op self`. `None` (the default) gives `TypeError`.
    fn binary(&self, op: BinaryOp, other: &PyValue, is_reflected: bool) -> Option<Result<PyValue, Exception>> {
        let _ = (op, other, is_reflected);
        None
    }

    /// `op self`. `None` (the default) gives `TypeError`. `not` never asks.
    fn unary(&self, op: UnaryOp) -> Option<Result<PyValue, Exception>> {
        let _ = op;
        None
    }

    /// `len(self)`. `None` (the default) gives `TypeError`. An object is true unless this is zero.
    fn length(&self) -> Option<usize> {
        None
    }

    /// `self[index]`. `None` (the default) gives `TypeError`.
    fn item(&self, index: &PyValue) -> Option<Result<PyValue, Exception>> {
        let _ = index;
        None
    }

    /// What a `for` over it gives. By default those are its items from 0 up to its length; `None` gives `TypeError`.
    fn items(&self) -> Option<Result<Vec<PyValue>, Exception>> {
        (0..self.length()?).map(|index| self.item(&PyValue::Int(index as i64))).collect()
    }

    /// `self.name`. `None` (the default) gives `AttributeError`.
    fn attribute(&self, name: &str) -> Option<Result<PyValue, Exception>> {
        let _ = name;
        None
    }
}

impl PyValue {
    /// The tuple of `items`.
    pub fn tuple(items: Vec<PyValue>) -> PyValue {
        PyValue::Tuple(Tuple::new(items))
    }

    /// `type(self).__name__`.
    pub fn type_name(&self) -> &str {
        match self {
            Self::None => "NoneType",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::BigInt(_) => "int",
            Self::Float(_) => "float",
            Self::Str(_) => "str",
            Self::Tuple(_) => "tuple",
            Self::List(_) => "list",
            Self::Range(_) => "range",
            Self::Slice(_) => "slice",
            Self::Object(object) => object.type_name(),
            Self::Unbound => "unbound",
        }
    }

    /// `bool(self)`.
    #[inline]
    pub fn is_true(&self) -> bool {
        match self {
            Self::None | Self::Unbound => false,
            Self::Bool(value) => *value,
            Self::Int(value) => *value != 0,
            Self::Float(value) => *value != 0.0,
            Self::Str(text) => !text.is_empty(),
            Self::Tuple(items) => !items.is_empty(),
            Self::List(list) => !list.is_empty(),
            Self::Range(range) => !range.is_empty(),
            Self::Object(object) => object.length() != Some(0),
            Self::BigInt(_) | Self::Slice(_) => true,
        }
    }

    /// The user's value inside, if it is a `T`.
    pub fn downcast_ref<T: PyObject>(&self) -> Option<&T> {
        let Self::Object(object) = self else { return None };
        (&**object as &dyn Any).downcast_ref()
    }
}

impl From<bool> for PyValue {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for PyValue {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

impl From<f64> for PyValue {
    fn from(value: f64) -> Self {
        Self::Float(value)
    }
}

impl From<&str> for PyValue {
    fn from(text: &str) -> Self {
        Self::Str(text.into())
    }
}
