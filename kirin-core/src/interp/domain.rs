//! What an interpreter computes with.

use std::fmt::Debug;

use crate::{Datum, Type};

/// The values that an [`Interpreter`](super::Interpreter) computes with. The usual one is [`Datum`].
///
/// Under the key `main` a statement converts its operands to data, applies its meaning, and converts back. So a domain
/// needs a [`Table`](super::Table) only for the statements that it treats otherwise.
pub trait Domain: Clone + Debug + 'static {
    /// The value that stands for `datum`, which has the type `ty`.
    fn from_datum(datum: Datum, ty: &Type) -> Self;

    /// The one datum that this stands for, if there is one.
    fn to_datum(&self) -> Option<Datum>;
}

impl Domain for Datum {
    #[inline]
    fn from_datum(datum: Datum, _: &Type) -> Self {
        datum
    }

    #[inline]
    fn to_datum(&self) -> Option<Datum> {
        Some(self.clone())
    }
}

/// A domain whose values stand for sets of data, for an [`Analysis`](super::Analysis).
pub trait Lattice: Domain + PartialEq {
    /// The empty set: what code that is never reached computes.
    fn bottom() -> Self;

    /// The set of everything.
    fn top() -> Self;

    /// What is known about a value from its type alone.
    fn of_type(ty: &Type) -> Self {
        let _ = ty;
        Self::top()
    }

    /// An upper bound: a set that holds both.
    #[must_use]
    fn join(&self, other: &Self) -> Self;

    /// Widening: like [`Lattice::join`], for a value that may be on a cycle, such as a block argument. Repeating it
    /// must reach a fixed point.
    #[must_use]
    fn widen(&self, next: &Self) -> Self {
        self.join(next)
    }
}
