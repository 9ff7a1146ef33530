//! The shapes that most Python statements share.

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
        #[non_exhaustive]
        #[statement(check_type = |$this, lookup| $crate::infer::check_typed(lookup, &$operands, &[$this.result]))]
        $(#[$meta])*
        pub struct $name {
            $($fields)*
            /// The result.
            #[result(= PyType::Any)]
            pub result: Value,
        }
    };
}
