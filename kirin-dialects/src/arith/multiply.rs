//! Multiplication.

use kirin_fold::prelude::*;

use super::ShRSI;
use super::add::merged_flags;

binary! {
    /// Integer multiplication.
    #[statement(name = "muli", commutative, cost = 3)]
    #[statement(meaning = |mul: &Self, a: Int, b: Int| mul.overflow.apply(a, b, |a, b| a * b))]
    MulI with overflow
}

pub(super) static MUL: StaticFolder<MulI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "zero")]
    |_: Any, zero: Zero| zero,
    #[rule(name = "one", exact)]
    |x: Any, _: One| x,
    #[rule(name = "merge_constants", exact)]
    |Of(inner, (x, a)): Of<MulI, (Any, Const)>, b: Const, Op(mul): Op<_>| {
        let flags = merged_flags(inner.overflow & mul.overflow, a, b, |a, b| a * b);
        let product = MulI::new_with(x, a.zip(b, |a: Int, b| a * b)?, flags);
        Some(product)
    },
];

/// Both halves of the product of `a` and `b`, which `extend` widens.
fn full_product(a: &Int, b: &Int, extend: fn(&Int, u32) -> Int) -> (Int, Int) {
    let width = a.width();
    (a * b, (extend(a, 2 * width) * extend(b, 2 * width)).shift_right_unsigned(width).resize_unsigned(width))
}

macro_rules! extended {
    ($(#[$meta:meta])* $name:ident) => {
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(pure, elementwise, commutative, cost = 4, format = "$lhs, $rhs : type($lhs)")]
        $(#[$meta])*
        pub struct $name {
            /// The left operand.
            #[operand(T: IntLike)]
            pub lhs: Value,
            /// The right operand.
            #[operand(T)]
            pub rhs: Value,
            /// The low half of the product.
            #[result(T)]
            pub low: Value,
            /// The high half.
            #[result(T)]
            pub high: Value,
        }
    };
}

macro_rules! extended_rules {
    () => {
        folder![
            ..poison_in_poison_out(),
            #[rule(name = "zero")]
            |_: Any, zero: Zero| (zero, zero),
            #[rule(name = "unused_high", exact)]
            |x: Any, y: Any| (MulI::new(x, y), Unused),
        ]
    };
}

extended! {
    /// Signed multiplication to twice the width.
    #[statement(name = "mulsi_extended", meaning = |a: Int, b: Int| full_product(&a, &b, Int::resize_signed))]
    MulSIExtended
}

pub(super) static MUL_SIGNED: StaticFolder<MulSIExtended> = folder![
    ..extended_rules!(),
    // At one bit, 1 is -1.
    #[rule(name = "one", exact)]
    |x: Any, _: One| (x.width() > 1).then(|| (x, ShRSI::new(x, x.number(i128::from(x.width()) - 1)))),
];

extended! {
    /// Unsigned multiplication to twice the width.
    #[statement(name = "mului_extended", meaning = |a: Int, b: Int| full_product(&a, &b, Int::resize_unsigned))]
    MulUIExtended
}

pub(super) static MUL_UNSIGNED: StaticFolder<MulUIExtended> = folder![
    ..extended_rules!(),
    #[rule(name = "one")]
    |x: Any, _: One| (x, x.number(0)),
];
