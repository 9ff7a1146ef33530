//! And, or and exclusive or.

use kirin_core::meaning::ResultType;
use kirin_fold::prelude::*;

use crate::support::lanes::{Bits, lane, zeros};

/// Declares a commutative statement with two operands and a result of one type.
macro_rules! gate {
    ($(#[$meta:meta])* $name:ident) => {
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(pure, commutative, elementwise, format = "$lhs, $rhs : type($result)")]
        $(#[$meta])*
        pub struct $name {
            /// The left operand.
            #[operand(T: BitsLike)]
            pub lhs: Value,
            /// The right operand.
            #[operand(T)]
            pub rhs: Value,
            /// The result.
            #[result(T)]
            pub result: Value,
        }
    };
}

/// `operation` on two lanes, each of which is `None` if it is poison. An operand that `decides` is the result even
/// then.
fn decided(a: Option<Bits>, b: Option<Bits>, decides: fn(&Int) -> bool, operation: fn(Int, Int) -> Int) -> Option<Int> {
    match (a, b) {
        (Some(Bits(a)), Some(Bits(b))) => Some(operation(a, b)),
        (Some(Bits(only)), None) | (None, Some(Bits(only))) if decides(&only) => Some(only),
        _ => None,
    }
}

gate! {
    /// Bitwise and. An operand with no bit set decides it.
    #[statement(meaning = |a: Option<Bits>, b: Option<Bits>, ResultType(ty): ResultType| {
        decided(a, b, Int::is_zero, |a, b| a & b).map(|bits| lane(&ty, bits))
    })]
    And
}

pub(super) static AND: StaticFolder<And> = folder![
    #[rule(name = "same", exact)]
    |x, x| x,
    #[rule(name = "zero", exact)]
    |_, zero @ Zero| zero,
    #[rule(name = "ones", exact)]
    |x, Ones| x,
    // x & (x | y) = x
    #[rule(name = "absorb")]
    |x, Or(x, _)| x,
];

gate! {
    /// Bitwise or. An operand with every bit set decides it.
    #[statement(meaning = |a: Option<Bits>, b: Option<Bits>, ResultType(ty): ResultType| {
        decided(a, b, Int::is_ones, |a, b| a | b).map(|bits| lane(&ty, bits))
    })]
    Or
}

pub(super) static OR: StaticFolder<Or> = folder![
    #[rule(name = "same", exact)]
    |x, x| x,
    #[rule(name = "ones", exact)]
    |_, ones @ Ones| ones,
    #[rule(name = "zero", exact)]
    |x, Zero| x,
    // x | (x & y) = x
    #[rule(name = "absorb")]
    |x, And(x, _)| x,
];

gate! {
    /// Bitwise exclusive or.
    #[statement(meaning = |Bits(a): Bits, Bits(b): Bits, ResultType(ty): ResultType| lane(&ty, a ^ b))]
    Xor
}

pub(super) static XOR: StaticFolder<Xor> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "same")]
    |x, y| if x == y {
        zeros(x)
    },
    #[rule(name = "zero", exact)]
    |x, Zero| x,
    // ~~x = x
    #[rule(name = "not_twice", exact)]
    |Xor(x, Ones), Ones| x,
    // (x ^ y) ^ y = x
    #[rule(name = "cancel")]
    |Xor(x, y), y| x,
];
