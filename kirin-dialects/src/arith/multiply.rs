//! Multiplication.

use kirin_fold::prelude::*;

use super::ShRSI;

binary! {
    /// Integer multiplication.
    #[statement(name = "muli", commutative, cost = 3)]
    #[statement(meaning = |mul: &Self, a: Int, b: Int| mul.overflow.apply(&a, &b, &a * &b, Int::checked_mul))]
    MulI with overflow
}

static MUL: StaticFolder<MulI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "zero")]
    |_, zero @ Zero| zero,
    #[rule(name = "one", exact)]
    |x, One| x,
    // (x * a) * b = x * (a * b). A flag stays if both multiplications have it, and a * b does not violate it.
    #[rule(name = "merge_constants", exact)]
    |inner @ MulI(x, a @ Const), b @ Const, Op(mul)| {
        let flags = (inner.overflow & mul.overflow).kept_by_constants(a, b, Int::checked_mul);
        MulI::new_with(x, MulI::new(a, b), flags)
    },
];

/// The low and the high half of the product of `a` and `b`.
fn full_product(a: &Int, b: &Int, is_signed: bool) -> (Int, Int) {
    let width = a.width();
    let low = a * b;
    let wide = a.resize(2 * width, is_signed) * b.resize(2 * width, is_signed);
    let high = wide.shift_right_unsigned(width).resize(width, UNSIGNED);
    (low, high)
}

/// Declares a multiplication that gives both halves of the product.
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

/// The rules of both such multiplications.
macro_rules! extended_rules {
    () => {
        folder![
            ..poison_in_poison_out(),
            #[rule(name = "zero")]
            |_, zero @ Zero| (zero, zero),
            #[rule(name = "unused_high", exact)]
            |x, y| (MulI::new(x, y), Unused),
        ]
    };
}

extended! {
    /// Signed multiplication to twice the width.
    #[statement(name = "mulsi_extended", meaning = |a: Int, b: Int| full_product(&a, &b, SIGNED))]
    MulSIExtended
}

static MUL_SIGNED: StaticFolder<MulSIExtended> = folder![
    ..extended_rules!(),
    // The high half of x * 1 is copies of the sign of x. In an i1, though, 1 is -1.
    #[rule(name = "one", exact)]
    |x, One| if x.width() > 1 {
        (x, ShRSI::new(x, x.number(i128::from(x.width()) - 1)))
    },
];

extended! {
    /// Unsigned multiplication to twice the width.
    #[statement(name = "mului_extended", meaning = |a: Int, b: Int| full_product(&a, &b, UNSIGNED))]
    MulUIExtended
}

static MUL_UNSIGNED: StaticFolder<MulUIExtended> = folder![
    ..extended_rules!(),
    #[rule(name = "one")]
    |x, One| (x, x.number(0)),
];

pub(super) static RULES: RuleSet = RuleSet::new("arith.multiply", &[&MUL, &MUL_SIGNED, &MUL_UNSIGNED]);
