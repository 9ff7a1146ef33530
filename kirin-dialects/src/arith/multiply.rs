//! Multiplication.

use kirin_fold::prelude::*;

use super::ShRSI;
use super::add::merged_flags;

binary! {
    /// Integer multiplication.
    #[statement(name = "muli", commutative, cost = 3)]
    #[statement(meaning = |mul: &Self, a: Int, b: Int| mul.overflow.allows(&a, &b, Int::checked_mul).then(|| a * b))]
    MulI with overflow
}

static MUL: StaticFolder<MulI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "zero")]
    |_, zero @ Zero| zero,
    #[rule(name = "one", exact)]
    |x, One| x,
    #[rule(name = "merge_constants", exact)]
    |inner @ MulI(x, a @ Const), b @ Const, Op(mul)| {
        let flags = merged_flags(inner.overflow & mul.overflow, a, b, Int::checked_mul);
        MulI::new_with(x, MulI::new(a, b), flags)
    },
];

/// Both halves of the product of `a` and `b`, which `extend` widens.
fn full_product(a: &Int, b: &Int, is_signed: bool) -> (Int, Int) {
    let width = a.width();
    (
        a * b,
        (a.resize(2 * width, is_signed) * b.resize(2 * width, is_signed))
            .shift_right_unsigned(width)
            .resize(width, false),
    )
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
            |_, zero @ Zero| (zero, zero),
            #[rule(name = "unused_high", exact)]
            |x, y| (MulI::new(x, y), Unused),
        ]
    };
}

extended! {
    /// Signed multiplication to twice the width.
    #[statement(name = "mulsi_extended", meaning = |a: Int, b: Int| full_product(&a, &b, true))]
    MulSIExtended
}

static MUL_SIGNED: StaticFolder<MulSIExtended> = folder![
    ..extended_rules!(),
    // At one bit, 1 is -1.
    #[rule(name = "one", exact)]
    |x, One| if x.width() > 1 {
        (x, ShRSI::new(x, x.number(i128::from(x.width()) - 1)))
    },
];

extended! {
    /// Unsigned multiplication to twice the width.
    #[statement(name = "mului_extended", meaning = |a: Int, b: Int| full_product(&a, &b, false))]
    MulUIExtended
}

static MUL_UNSIGNED: StaticFolder<MulUIExtended> = folder![
    ..extended_rules!(),
    #[rule(name = "one")]
    |x, One| (x, x.number(0)),
];

pub(super) static RULES: RuleSet = RuleSet::new("arith.multiply", &[&MUL, &MUL_SIGNED, &MUL_UNSIGNED]);
