//! The shapes that most statements of `arith` share.

/// Declares an elementwise statement with two operands and a result of one type. Other fields follow in braces.
macro_rules! binary {
    ($(#[$meta:meta])* $name:ident: $constraint:ident { $($fields:tt)* }) => {
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(pure, elementwise)]
        $(#[$meta])*
        pub struct $name {
            /// The left operand.
            #[operand(T: $constraint)]
            pub lhs: Value,
            /// The right operand.
            #[operand(T)]
            pub rhs: Value,
            /// The result.
            #[result(T)]
            pub result: Value,
            $($fields)*
        }
    };
    ($(#[$meta:meta])* $name:ident) => {
        binary!($(#[$meta])* #[statement(format = "$lhs, $rhs : type($result)")] $name: IntLike {});
    };
    ($(#[$meta:meta])* $name:ident with overflow) => {
        binary! {
            $(#[$meta])*
            #[statement(format = "$lhs, $rhs (overflow$overflow)? : type($result)")]
            $name: IntLike {
                /// Which overflows make the result poison.
                #[attribute(name = "overflowFlags", default, adds_poison)]
                pub overflow: $crate::arith::Overflow,
            }
        }
    };
    ($(#[$meta:meta])* $name:ident with exact) => {
        binary! {
            $(#[$meta])*
            #[statement(format = "$lhs, $rhs (exact$exact)? : type($result)")]
            $name: IntLike {
                /// Whether the result is poison if anything is rounded away.
                #[attribute(name = "isExact", unit, adds_poison)]
                pub exact: bool,
            }
        }
    };
}

/// Declares an elementwise conversion. `$relation` must hold of the two lane types, as `$expected` says in words.
macro_rules! cast {
    ($(#[$meta:meta])* $name:ident: $from:ident => $to:ident, $expected:literal, $relation:expr $(, { $($fields:tt)* })?) => {
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(pure, elementwise)]
        #[statement(check_type = |cast, lookup| {
            $crate::support::lanes::check_cast(lookup.ty(cast.input), lookup.ty(cast.result), $expected, $relation)
        })]
        $(#[$meta])*
        pub struct $name {
            /// The value to convert.
            #[operand($from)]
            pub input: Value,
            /// What it becomes.
            #[result($to)]
            pub result: Value,
            $($($fields)*)?
        }
    };
}
