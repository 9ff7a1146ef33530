//! And, or and exclusive or.

use kirin_fold::prelude::*;

use super::{CmpF, CmpI, ExtSI, ExtUI};

/// The rules that the three share: each gathers its constants, and commutes with extension.
macro_rules! bitwise_rules {
    ($statement:ident, $operator:tt) => {
        folder![
            #[rule(name = "merge_constants", exact)]
            |Of(_, (x, a)): Of<$statement, (Any, Const)>, b: Const| Some($statement::new(x, a.zip(b, |a: Int, b| a $operator b)?)),
            #[rule(name = "narrow_unsigned", exact)]
            |Sole(Of(_, x)): Sole<Of<ExtUI, Any>>, Of(_, y): Of<ExtUI, Any>, build: Build| {
                (x.ty() == y.ty()).then(|| ExtUI::new($statement::new(x, y), build.result_type().clone()))
            },
            #[rule(name = "narrow_signed", exact)]
            |Sole(Of(_, x)): Sole<Of<ExtSI, Any>>, Of(_, y): Of<ExtSI, Any>, build: Build| {
                (x.ty() == y.ty()).then(|| ExtSI::new($statement::new(x, y), build.result_type().clone()))
            },
        ]
    };
}

binary! {
    /// Bitwise and.
    #[statement(name = "andi", commutative, meaning = |a: Int, b: Int| a & b)]
    AndI
}

pub(super) static AND: StaticFolder<AndI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "same", exact)]
    |x: Any, y: Any| (x == y).then_some(x),
    #[rule(name = "zero")]
    |_: Any, zero: Zero| zero,
    #[rule(name = "ones", exact)]
    |x: Any, _: Ones| x,
    #[rule(name = "complement")]
    |x: Any, Of(_, (y, _)): Of<XOrI, (Any, Ones)>| (x == y).then(|| x.number(0)),
    #[rule(name = "twice", exact)]
    |x: Any, Def(and): Def<AndI>| (and.lhs == x).then_some(and.result),
    #[rule(name = "absorb")]
    |x: Any, Def(or): Def<OrI>| (or.lhs == x).then_some(x),
    ..bitwise_rules!(AndI, &),
];

binary! {
    /// Bitwise or.
    #[statement(name = "ori", commutative, meaning = |a: Int, b: Int| a | b)]
    OrI
}

pub(super) static OR: StaticFolder<OrI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "same", exact)]
    |x: Any, y: Any| (x == y).then_some(x),
    #[rule(name = "zero", exact)]
    |x: Any, _: Zero| x,
    #[rule(name = "ones")]
    |_: Any, ones: Ones| ones,
    #[rule(name = "complement")]
    |x: Any, Of(_, (y, ones)): Of<XOrI, (Any, Ones)>| (x == y).then_some(ones),
    #[rule(name = "twice", exact)]
    |x: Any, Def(or): Def<OrI>| (or.lhs == x).then_some(or.result),
    #[rule(name = "absorb")]
    |x: Any, Def(and): Def<AndI>| (and.lhs == x).then_some(x),
    ..bitwise_rules!(OrI, |),
];

binary! {
    /// Bitwise exclusive or.
    #[statement(name = "xori", commutative, meaning = |a: Int, b: Int| a ^ b)]
    XOrI
}

pub(super) static XOR: StaticFolder<XOrI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "same")]
    |x: Any, y: Any| (x == y).then(|| x.number(0)),
    #[rule(name = "zero", exact)]
    |x: Any, _: Zero| x,
    #[rule(name = "cancel")]
    |Of(_, (x, y)): Of<XOrI, (Any, Any)>, z: Any| (y == z).then_some(x),
    #[rule(name = "negate_comparison", exact)]
    |Def(cmp): Def<CmpI>, _: Ones| CmpI::new(cmp.predicate.negated(), cmp.lhs, cmp.rhs),
    #[rule(name = "negate_float_comparison", exact)]
    |Def(cmp): Def<CmpF>, _: Ones| CmpF::new_with(cmp.predicate.negated(), cmp.lhs, cmp.rhs, cmp.fastmath),
    ..bitwise_rules!(XOrI, ^),
];
