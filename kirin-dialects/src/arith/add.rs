//! Addition and subtraction.

use kirin_fold::prelude::*;

use super::Overflow;

binary! {
    /// Integer addition.
    #[statement(name = "addi", commutative, meaning = |add: &Self, a: Int, b: Int| add.overflow.apply(a, b, |a, b| a + b))]
    AddI with overflow
}

/// The flags that survive when two constants of a chain are combined by `operation`.
pub(super) fn merged_flags(flags: Overflow, a: Const<'_>, b: Const<'_>, operation: fn(Int, Int) -> Int) -> Overflow {
    let splats = a.constant().splat().zip(b.constant().splat());
    splats.map_or(Overflow::NONE, |(a, b)| flags.kept_by(&a, &b, operation))
}

pub(super) static ADD: StaticFolder<AddI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "zero", exact)]
    |x: Any, _: Zero| x,
    #[rule(name = "cancel_sub")]
    |Of(_, (x, y)): Of<SubI, (Any, Any)>, z: Any| (y == z).then_some(x),
    #[rule(name = "merge_constants", exact)]
    |Of(inner, (x, a)): Of<AddI, (Any, Const)>, b: Const, Op(add): Op<_>| {
        let flags = merged_flags(inner.overflow & add.overflow, a, b, |a, b| a + b);
        let sum = AddI::new_with(x, a.zip(b, |a: Int, b| a + b)?, flags);
        Some(sum)
    },
    #[rule(name = "merge_minuend", exact)]
    |Of(_, (a, x)): Of<SubI, (Const, Any)>, b: Const| { Some(SubI::new(a.zip(b, |a: Int, b| a + b)?, x)) },
    #[rule(name = "add_negated", exact)]
    |x: Any, Of(_, (_, y)): Of<SubI, (Zero, Any)>| { SubI::new(x, y) },
];

binary! {
    /// Integer subtraction.
    #[statement(name = "subi", meaning = |sub: &Self, a: Int, b: Int| sub.overflow.apply(a, b, |a, b| a - b))]
    SubI with overflow
}

pub(super) static SUB: StaticFolder<SubI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "zero", exact)]
    |x: Any, _: Zero| x,
    #[rule(name = "same")]
    |x: Any, y: Any| (x == y).then(|| x.number(0)),
    #[rule(name = "cancel_add")]
    |Of(_, (x, y)): Of<AddI, (Any, Any)>, z: Any| (y == z).then_some(x),
    #[rule(name = "cancel_minuend")]
    |x: Any, Of(_, (y, z)): Of<SubI, (Any, Any)>| (x == y).then_some(z),
    #[rule(name = "negate_subtrahend")]
    |Of(_, (x, y)): Of<SubI, (Any, Any)>, z: Any| (x == z).then(|| SubI::new(x.number(0), y)),
    // With constants always added, one rule merges them and more twins are found.
    #[rule(name = "add_negative", exact)]
    |x: Any, c: Const, Op(sub): Op<_>| {
        let flags = Overflow { nsw: sub.overflow.nsw && c.all(|c: Int| !c.is_min_signed()), nuw: false };
        Some(AddI::new_with(x, c.map(|c: Int| -c)?, flags))
    },
    #[rule(name = "merge_addend", exact)]
    |a: Const, Of(_, (x, b)): Of<AddI, (Any, Const)>| { Some(SubI::new(a.zip(b, |a: Int, b| a - b)?, x)) },
    #[rule(name = "merge_minuend", exact)]
    |a: Const, Of(_, (b, x)): Of<SubI, (Const, Any)>| { Some(AddI::new(x, a.zip(b, |a: Int, b| a - b)?)) },
];

/// Unsigned addition with its carry.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(name = "addui_extended", pure, elementwise, commutative)]
#[statement(format = "$lhs, $rhs : type($sum), type($overflow)")]
#[statement(meaning = |a: Int, b: Int| (&a + &b, (&a + b).cmp_unsigned(&a).is_lt()))]
pub struct AddUIExtended {
    /// The left operand.
    #[operand(T: IntLike)]
    pub lhs: Value,
    /// The right operand.
    #[operand(T)]
    pub rhs: Value,
    /// The wrapped sum.
    #[result(T)]
    pub sum: Value,
    /// Whether it wrapped.
    #[result(= T.with_element(Type::I1))]
    pub overflow: Value,
}

pub(super) static ADD_EXTENDED: StaticFolder<AddUIExtended> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "zero")]
    |x: Any, _: Zero| (x, false),
    #[rule(name = "unused_carry", exact)]
    |x: Any, y: Any| (AddI::new(x, y), Unused),
];
