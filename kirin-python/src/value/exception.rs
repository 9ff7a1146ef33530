//! Raised exceptions.

use std::fmt;

/// A raised Python exception. One boxed word, so that a `Result` holding it stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exception(Box<(&'static str, String)>);

impl Exception {
    /// An exception of the class called `name`.
    #[cold]
    pub fn new(name: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new((name, message.into())))
    }

    /// The name of its class, such as `ZeroDivisionError`.
    pub fn name(&self) -> &'static str {
        let (name, _) = &*self.0;
        name
    }

    /// Its message, which may be empty.
    pub fn message(&self) -> &str {
        let (_, message) = &*self.0;
        message
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.message() {
            "" => f.write_str(self.name()),
            message => write!(f, "{}: {message}", self.name()),
        }
    }
}

impl std::error::Error for Exception {}

pub(super) fn memory_error() -> Exception {
    Exception::new("MemoryError", "")
}

pub(super) fn recursion_error(during: &str) -> Exception {
    Exception::new("RecursionError", format!("maximum recursion depth exceeded {during}"))
}

pub(crate) fn type_error(message: impl Into<String>) -> Exception {
    Exception::new("TypeError", message)
}

pub(super) fn value_error(message: impl Into<String>) -> Exception {
    Exception::new("ValueError", message)
}

pub(super) fn index_error(message: impl Into<String>) -> Exception {
    Exception::new("IndexError", message)
}

pub(super) fn overflow_error(message: impl Into<String>) -> Exception {
    Exception::new("OverflowError", message)
}

pub(super) fn zero_division_error(message: impl Into<String>) -> Exception {
    Exception::new("ZeroDivisionError", message)
}
