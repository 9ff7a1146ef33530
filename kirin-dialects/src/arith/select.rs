//! `arith.select`.

use kirin_fold::prelude::*;

use super::{CmpI, ExtSI, ExtUI, IntPredicate, XOrI};
use crate::support::lanes;

/// Picks one of two values. The other may be poison without harm.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, elementwise, syntax, cost = 2, check_type = Self::check_type, traits(traits::AnyTypes::new(0), traits::KeepsNans))]
#[statement(meaning = |condition: bool, a: Option<Datum>, b: Option<Datum>| if condition { a } else { b })]
pub struct Select {
    /// An `i1`, or one for each lane.
    #[operand(BoolLike)]
    pub condition: Value,
    /// The result where the condition holds.
    #[operand(T: AnyType)]
    pub if_true: Value,
    /// The result elsewhere.
    #[operand(T)]
    pub if_false: Value,
    /// The result.
    #[result(T)]
    pub result: Value,
}

impl Select {
    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        lanes::check_condition(lookup.ty(self.condition), lookup.ty(self.result))
    }
}

impl Syntax for Select {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
        let lanes::ParsedSelect { condition, if_true, if_false, attributes } = lanes::parse_select(parser)?;
        Ok(Self::new(condition, if_true, if_false).with_attributes(&attributes))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        lanes::print_select(printer, self.condition, self.result);
    }
}

/// `bit`, widened to the type of `like` by `extend`.
fn widened<S>(bit: Operand, like: Any<'_>, extend: fn(Operand, Type) -> Draft<S>) -> Operand {
    if like.width() == 1 { bit } else { extend(bit, like.ty().clone()).into() }
}

/// Whether `condition` can be widened to the type of `arm`.
fn can_widen(condition: Any<'_>, arm: Any<'_>) -> bool {
    FixedIntLike::accepts(arm.ty()) && condition.ty().has_shape_of(arm.ty())
}

pub(super) static SELECT: StaticFolder<Select> = folder![
    #[rule(name = "same")]
    |_, x, x| x,
    #[rule(name = "true", exact)]
    |Ones, x, _| x,
    #[rule(name = "false", exact)]
    |Zero, _, y| y,
    #[rule(name = "poison_condition", exact)]
    |Poison, _, _| Datum::Poison,
    // Poison may be refined to the other arm.
    #[rule(name = "poison_if_true")]
    |_, Poison, y| y,
    #[rule(name = "poison_if_false")]
    |_, x, Poison| x,
    // (!c ? x : y) = (c ? y : x)
    #[rule(name = "negated_condition", exact)]
    |XOrI(c, Ones), x, y| Select::new(c, y, x),
    // (x == y ? x : y) = y, and (x != y ? x : y) = x
    #[rule(name = "equal_arms")]
    |cmp @ CmpI(a, b), x, y| if cmp.predicate.is_equality() && ((a, b) == (x, y) || (a, b) == (y, x)) {
        if cmp.predicate == IntPredicate::Eq { y } else { x }
    },
    // (c ? (c ? x : z) : y) = (c ? x : y)
    #[rule(name = "decided_if_true", exact)]
    |c, Select(c, x, _), y| Select::new(c, x, y),
    // (c ? x : (c ? z : y)) = (c ? x : y)
    #[rule(name = "decided_if_false", exact)]
    |c, x, Select(c, _, y)| Select::new(c, x, y),
    // (c ? c : y) = (c ? true : y)
    #[rule(name = "itself_if_true", exact)]
    |c, c, y| Select::new(c, c.like(true), y),
    // (c ? x : c) = (c ? x : false)
    #[rule(name = "itself_if_false", exact)]
    |c, x, c| Select::new(c, x, c.like(false)),
    // (c ? 1 : 0) = zext(c)
    #[rule(name = "one_or_zero", exact)]
    |c, one @ One, Zero| if can_widen(c, one.any()) {
        widened(c.into(), one.any(), ExtUI::new)
    },
    // (c ? -1 : 0) = sext(c)
    #[rule(name = "ones_or_zero", exact)]
    |c, ones @ Ones, Zero| if can_widen(c, ones.any()) {
        widened(c.into(), ones.any(), ExtSI::new)
    },
    // (c ? false : true) = !c
    #[rule(name = "false_or_true", exact)]
    |c, Zero, ones @ Ones| if c.ty() == ones.ty() {
        XOrI::new(c, ones)
    },
];
