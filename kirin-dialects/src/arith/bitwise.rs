//! And, or and exclusive or.

use kirin_fold::prelude::*;

use super::{CmpF, CmpI, ExtSI, ExtUI};

/// The rules that the three share: each gathers its constants, and commutes with extension.
macro_rules! bitwise_rules {
    ($statement:ident) => {
        folder![
            // (x op a) op b = x op (a op b)
            #[rule(name = "merge_constants", exact)]
            |$statement(x, a @ Const), b @ Const| $statement::new(x, $statement::new(a, b)),
            // ext(x) op ext(y) = ext(x op y). One extension must become unused, or the program would grow.
            #[rule(name = "narrow_unsigned", exact)]
            |Sole(ExtUI(x)), ExtUI(y), build @ Build| if x.ty() == y.ty() {
                ExtUI::new($statement::new(x, y), build.result_type().clone())
            },
            #[rule(name = "narrow_signed", exact)]
            |Sole(ExtSI(x)), ExtSI(y), build @ Build| if x.ty() == y.ty() {
                ExtSI::new($statement::new(x, y), build.result_type().clone())
            },
        ]
    };
}

binary! {
    /// Bitwise and.
    #[statement(name = "andi", commutative, meaning = |a: Int, b: Int| a & b)]
    AndI
}

static AND: StaticFolder<AndI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "same", exact)]
    |x, x| x,
    #[rule(name = "zero")]
    |_, zero @ Zero| zero,
    #[rule(name = "ones", exact)]
    |x, Ones| x,
    // x & ~x = 0
    #[rule(name = "complement")]
    |x, XOrI(x, Ones)| x.number(0),
    // x & (x & y) = x & y
    #[rule(name = "twice", exact)]
    |x, and @ AndI(x, _)| and,
    // x & (x | y) = x
    #[rule(name = "absorb")]
    |x, OrI(x, _)| x,
    ..bitwise_rules!(AndI),
];

binary! {
    /// Bitwise or.
    #[statement(name = "ori", commutative, meaning = |a: Int, b: Int| a | b)]
    OrI
}

static OR: StaticFolder<OrI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "same", exact)]
    |x, x| x,
    #[rule(name = "zero", exact)]
    |x, Zero| x,
    #[rule(name = "ones")]
    |_, ones @ Ones| ones,
    // x | ~x = -1
    #[rule(name = "complement")]
    |x, XOrI(x, ones @ Ones)| ones,
    // x | (x | y) = x | y
    #[rule(name = "twice", exact)]
    |x, or @ OrI(x, _)| or,
    // x | (x & y) = x
    #[rule(name = "absorb")]
    |x, AndI(x, _)| x,
    ..bitwise_rules!(OrI),
];

binary! {
    /// Bitwise exclusive or.
    #[statement(name = "xori", commutative, meaning = |a: Int, b: Int| a ^ b)]
    XOrI
}

static XOR: StaticFolder<XOrI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "same")]
    |x, x| x.number(0),
    #[rule(name = "zero", exact)]
    |x, Zero| x,
    // (x ^ y) ^ y = x
    #[rule(name = "cancel")]
    |XOrI(x, y), y| x,
    // !(x < y) is x >= y, and so on.
    #[rule(name = "negate_comparison", exact)]
    |cmp @ CmpI(x, y), Ones| CmpI::new(cmp.predicate.negated(), x, y),
    // The same for floats, where an ordered predicate becomes an unordered one.
    #[rule(name = "negate_float_comparison", exact)]
    |cmp @ CmpF(x, y), Ones| CmpF::new_with(cmp.predicate.negated(), x, y, cmp.fastmath),
    ..bitwise_rules!(XOrI),
];

pub(super) static RULES: RuleSet = RuleSet::new("arith.bitwise", &[&AND, &OR, &XOR]);
