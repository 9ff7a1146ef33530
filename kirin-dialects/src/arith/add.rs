//! Addition and subtraction.

use kirin_fold::prelude::*;

use super::Overflow;

binary! {
    /// Integer addition.
    #[statement(name = "addi", commutative)]
    #[statement(meaning = |add: &Self, a: Int, b: Int| add.overflow.apply(&a, &b, &a + &b, Int::checked_add))]
    AddI with overflow
}

static ADD: StaticFolder<AddI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "zero", exact)]
    |x, Zero| x,
    // (x - y) + y = x
    #[rule(name = "cancel_sub")]
    |SubI(x, y), y| x,
    // (x + a) + b = x + (a + b). A flag stays if both additions have it, and a + b does not violate it.
    #[rule(name = "merge_constants", exact)]
    |inner @ AddI(x, a @ Const), b @ Const, Op(add)| {
        let flags = (inner.overflow & add.overflow).kept_by_constants(a, b, Int::checked_add);
        AddI::new_with(x, AddI::new(a, b), flags)
    },
    // (a - x) + b = (a + b) - x
    #[rule(name = "merge_minuend", exact)]
    |SubI(a @ Const, x), b @ Const| SubI::new(AddI::new(a, b), x),
    // x + (0 - y) = x - y
    #[rule(name = "add_negated", exact)]
    |x, SubI(Zero, y)| SubI::new(x, y),
];

binary! {
    /// Integer subtraction.
    #[statement(name = "subi")]
    #[statement(meaning = |sub: &Self, a: Int, b: Int| sub.overflow.apply(&a, &b, &a - &b, Int::checked_sub))]
    SubI with overflow
}

static SUB: StaticFolder<SubI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "zero", exact)]
    |x, Zero| x,
    #[rule(name = "same")]
    |x, x| x.number(0),
    // (x + y) - y = x
    #[rule(name = "cancel_add")]
    |AddI(x, y), y| x,
    // x - (x - z) = z
    #[rule(name = "cancel_minuend")]
    |x, SubI(x, z)| z,
    // (x - y) - x = 0 - y
    #[rule(name = "negate_subtrahend")]
    |SubI(x, y), x| SubI::new(x.number(0), y),
    // x - c = x + (-c). This is the canonical form: one rule merges added constants, and CSE finds more equal
    // statements. `nsw` stays unless -c overflows; `nuw` never does.
    #[rule(name = "add_negative", exact)]
    |x, c @ Const, Op(sub)| {
        let flags = Overflow { nsw: sub.overflow.nsw && c.all(|c: Int| !c.is_min_signed()), nuw: false };
        AddI::new_with(x, SubI::new(c.number(0), c), flags)
    },
    // a - (x + b) = (a - b) - x
    #[rule(name = "merge_addend", exact)]
    |a @ Const, AddI(x, b @ Const)| SubI::new(SubI::new(a, b), x),
    // a - (b - x) = x + (a - b)
    #[rule(name = "merge_minuend", exact)]
    |a @ Const, SubI(b @ Const, x)| AddI::new(x, SubI::new(a, b)),
];

/// Unsigned addition with its carry.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(name = "addui_extended", pure, elementwise, commutative)]
#[statement(format = "$lhs, $rhs : type($sum), type($overflow)")]
#[statement(meaning = |a: Int, b: Int| (&a + &b, a.checked_add(&b, UNSIGNED).is_none()))]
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

static ADD_EXTENDED: StaticFolder<AddUIExtended> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "zero")]
    |x, Zero| (x, false),
    #[rule(name = "unused_carry", exact)]
    |x, y| (AddI::new(x, y), Unused),
];

pub(super) static RULES: RuleSet = RuleSet::new("arith.add", &[&ADD, &SUB, &ADD_EXTENDED]);
