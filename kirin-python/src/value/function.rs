//! Functions as values.

use std::any::Any;
use std::fmt;

use kirin_core::Symbol;

use super::{PyObject, PyValue};

/// What ends the name of the function that stands for one of the file as a value.
pub(crate) const AS_VALUE: &str = ".<value>";

/// A function, with what it has captured. Its `==` compares those, so that two runs can be compared; Python's `==` and
/// `is` ask [`Callable::is`].
#[derive(PartialEq)]
pub(crate) struct Callable {
    pub symbol: Symbol,
    pub captures: PyValue,
}

impl Callable {
    /// Each run of a nested `def` or a `lambda` makes a new function, but one of the file is defined once.
    pub(super) fn is(&self, other: &Self) -> bool {
        let is_of_file = self.symbol.root().as_bytes().ends_with(AS_VALUE.as_bytes());
        std::ptr::eq(self, other) || (is_of_file && self.symbol == other.symbol)
    }
}

impl fmt::Display for Callable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<function {}>", self.symbol.root().to_str_lossy().trim_end_matches(AS_VALUE))
    }
}

impl PyObject for Callable {
    fn type_name(&self) -> &str {
        "function"
    }

    fn equals(&self, other: &dyn PyObject) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }
}
