//! The shapes that most Python statements share.

/// Declares a dialect whose constants are Python's.
macro_rules! python_dialect {
    ($(#[$meta:meta])* $name:ident = $text:literal, $($lists:tt)*) => {
        $(#[$meta])*
        #[kirin_core::dialect(name = $text, requires($crate::dialects::base::Base), constants($crate::dialects::constant::Constant), $($lists)*)]
        #[derive(Clone, Copy, Debug)]
        pub struct $name;
    };
}

/// Declares a statement on Python values with one result, which is `Any` until it is inferred.
macro_rules! operation {
    ($(#[$meta:meta])* $name:ident(value) $({ $($fields:tt)* })?) => {
        operation!($(#[$meta])* #[statement(format = "$value attr-dict : type($value) -> type($result)")]
            $name: |this| [this.value], { #[doc = "The operand."] #[operand(PyType)] pub value: Value, $($($fields)*)? });
    };
    ($(#[$meta:meta])* $name:ident(lhs, rhs) $({ $($fields:tt)* })?) => {
        operation!($(#[$meta])* #[statement(format = "$lhs, $rhs attr-dict : type($lhs), type($rhs) -> type($result)")]
            $name: |this| [this.lhs, this.rhs], {
                #[doc = "The left operand."] #[operand(PyType)] pub lhs: Value,
                #[doc = "The right operand."] #[operand(PyType)] pub rhs: Value,
                $($($fields)*)?
            });
    };
    ($(#[$meta:meta])* $name:ident(..items)) => {
        operation!($(#[$meta])* #[statement(format = "($items : type($items))? attr-dict -> type($result)")]
            $name: |this| this.items, { #[doc = "The operands."] #[operand(PyType)] pub items: Vec<Value>, });
    };
    ($(#[$meta:meta])* $name:ident: |$this:ident| $operands:expr, { $($fields:tt)* }) => {
        #[derive(Statement, Clone, Debug)]
        #[statement(check_type = |$this, lookup| $crate::infer::check_typed(lookup, &$operands, &[$this.result]))]
        $(#[$meta])*
        pub struct $name {
            $($fields)*
            /// The result.
            #[result(= Type::from(PyType::Any))]
            pub result: Value,
        }
    };
}

/// What every dialect's file needs.
pub(super) mod prelude {
    pub use kirin_core::FromDatum;
    pub use kirin_core::interp::{Lattice, Table};
    pub use kirin_core::meaning::{self, IsFolding};
    pub use kirin_fold::prelude::*;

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
