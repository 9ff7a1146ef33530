//! The `arith` dialect: MLIR's arithmetic, on scalars and lane by lane on vectors and tensors.
//!
//! Poison and undefined behaviour are LLVM's. A poison operand makes the result poison, except in the arm of a
//! [`Select`] that is not chosen. Dividing by zero or by poison is undefined, as is signed division that overflows.

/// Declares an elementwise statement with two operands and a result of one type. Other fields follow in braces.
macro_rules! binary {
    ($(#[$meta:meta])* $name:ident: $constraint:ident { $($fields:tt)* }) => {
        #[derive(Statement, Clone, Debug)]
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
                #[attribute(name = "overflowFlags", default)]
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
                #[attribute(name = "isExact", unit)]
                pub exact: bool,
            }
        }
    };
}

mod add;
mod bitwise;
mod cast;
mod compare;
mod constant;
mod divide;
mod min_max;
mod multiply;
mod overflow;
mod select;
mod shift;

use kirin_core::dialect;

pub use add::{AddI, AddUIExtended, SubI};
pub use bitwise::{AndI, OrI, XOrI};
pub use cast::{ExtSI, ExtUI, IndexCast, IndexCastUI, TruncI};
pub use compare::{CmpI, IntPredicate};
pub use constant::Constant;
pub use divide::{CeilDivSI, CeilDivUI, DivSI, DivUI, FloorDivSI, RemSI, RemUI};
pub use min_max::{MaxSI, MaxUI, MinSI, MinUI};
pub use multiply::{MulI, MulSIExtended, MulUIExtended};
pub use overflow::Overflow;
pub use select::Select;
pub use shift::{ShLI, ShRSI, ShRUI};

use crate::ub;

/// The `arith` dialect.
#[dialect(
    name = "arith",
    requires(ub::Ub),
    constants(Constant, ub::Poison),
    attributes(Overflow),
    statements(
        Constant,
        AddI,
        SubI,
        AddUIExtended,
        MulI,
        MulSIExtended,
        MulUIExtended,
        DivUI,
        DivSI,
        CeilDivUI,
        CeilDivSI,
        FloorDivSI,
        RemUI,
        RemSI,
        AndI,
        OrI,
        XOrI,
        ShLI,
        ShRUI,
        ShRSI,
        MinSI,
        MaxSI,
        MinUI,
        MaxUI,
        CmpI,
        Select,
        ExtUI,
        ExtSI,
        TruncI,
        IndexCast,
        IndexCastUI,
    ),
    folders(
        add::ADD,
        add::SUB,
        add::ADD_EXTENDED,
        multiply::MUL,
        multiply::MUL_SIGNED,
        multiply::MUL_UNSIGNED,
        divide::DIV_UNSIGNED,
        divide::DIV_SIGNED,
        divide::CEIL_UNSIGNED,
        divide::CEIL_SIGNED,
        divide::FLOOR_SIGNED,
        divide::REM_UNSIGNED,
        divide::REM_SIGNED,
        bitwise::AND,
        bitwise::OR,
        bitwise::XOR,
        shift::LEFT,
        shift::RIGHT_UNSIGNED,
        shift::RIGHT_SIGNED,
        min_max::MIN_SIGNED,
        min_max::MAX_SIGNED,
        min_max::MIN_UNSIGNED,
        min_max::MAX_UNSIGNED,
        compare::CMP,
        select::SELECT,
        cast::EXT_UNSIGNED,
        cast::EXT_SIGNED,
        cast::TRUNC,
        cast::INDEX_SIGNED,
        cast::INDEX_UNSIGNED,
    )
)]
#[derive(Clone, Copy, Debug)]
pub struct Arith;
