//! What the dialects' files share.

/// Declares a dialect whose constants are Python's.
macro_rules! python_dialect {
    ($(#[$meta:meta])* $name:ident = $text:literal, $($lists:tt)*) => {
        $(#[$meta])*
        #[kirin_core::dialect(name = $text, requires($crate::dialects::base::Base), constants($crate::dialects::constant::Constant, kirin_dialects::arith::Constant), $($lists)*)]
        #[derive(Clone, Copy, Debug)]
        pub struct $name;
    };
}

/// What every dialect's file needs.
pub(super) mod prelude {
    pub use kirin_core::FromDatum;
    pub use kirin_core::interp::{Lattice, Table};
    pub use kirin_core::meaning::{self, Borrowed, Either, IsFolding, Output, SlowPath};
    pub use kirin_fold::prelude::*;

    pub(crate) use crate::fast_path::{Scalar, both, has_poison, list_and_index, on_values};
    pub(crate) use crate::infer::{self, by_member};
    pub use crate::julia::Emitters;
    pub use crate::syntax::{Expr, ExprKind, StmtKind};
    pub(crate) use crate::types::kinds::{self, *};
    pub use crate::{INFER, Lowering, Lowerings, PyType, PyValue, PythonCall};

    /// Matches a constant, and gives its value.
    pub type Literal = Splat<PyValue>;

    /// What a meaning gives.
    pub type Outcome<T = PyValue> = Result<T, Fault>;

    /// The Python value that `value` is known to be.
    pub fn known(lookup: &dyn Lookup, value: Value) -> Option<PyValue> {
        PyValue::from_datum(lookup.constant(value)?.datum())
    }

    /// Whether the type of `value` is among `K`.
    pub fn is<K: TypeConstraint>(lookup: &dyn Lookup, value: Value) -> bool {
        K::accepts(lookup.ty(value))
    }

    /// `value`, as a rule's answer.
    pub fn answer(value: impl Into<PyValue>) -> Datum {
        value.into().into()
    }
}
