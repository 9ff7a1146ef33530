//! `arith.select`.

use kirin_fold::prelude::*;

use super::{CmpI, ExtSI, ExtUI, IntPredicate, XOrI};

/// Picks one of two values. The other may be poison without harm.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, elementwise, syntax, cost = 2, check_type = Self::check_type)]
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
        crate::lanes::check_condition(lookup.ty(self.condition), lookup.ty(self.result))
    }
}

impl Syntax for Select {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
        let ([condition, if_true, if_false], attributes) = crate::lanes::parse_select(parser)?;
        Ok(Self::new(condition, if_true, if_false).with_attributes(&attributes))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        crate::lanes::print_select(printer, self.condition, self.result);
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
    |_: Any, x: Any, y: Any| (x == y).then_some(x),
    #[rule(name = "true", exact)]
    |_: Ones, x: Any, _: Any| x,
    #[rule(name = "false", exact)]
    |_: Zero, _: Any, y: Any| y,
    #[rule(name = "poison_condition", exact)]
    |_: Poison, _: Any, _: Any| Datum::Poison,
    #[rule(name = "poison_if_true")]
    |_: Any, _: Poison, y: Any| y,
    #[rule(name = "poison_if_false")]
    |_: Any, x: Any, _: Poison| x,
    #[rule(name = "negated_condition", exact)]
    |Of(_, (c, _)): Of<XOrI, (Any, Ones)>, x: Any, y: Any| Select::new(c, y, x),
    #[rule(name = "equal_arms")]
    |Def(cmp): Def<CmpI>, x: Any, y: Any| {
        let compares_arms = (cmp.lhs == x && cmp.rhs == y) || (cmp.lhs == y && cmp.rhs == x);
        (compares_arms && cmp.predicate.is_equality()).then_some(if cmp.predicate == IntPredicate::Eq { y } else { x })
    },
    #[rule(name = "decided_if_true", exact)]
    |c: Any, Def(inner): Def<Select>, y: Any| (inner.condition == c).then(|| Select::new(c, inner.if_true, y)),
    #[rule(name = "decided_if_false", exact)]
    |c: Any, x: Any, Def(inner): Def<Select>| (inner.condition == c).then(|| Select::new(c, x, inner.if_false)),
    #[rule(name = "one_or_zero", exact)]
    |c: Any, one: One, _: Zero| can_widen(c, ***one).then(|| widened(c.into(), ***one, ExtUI::new)),
    #[rule(name = "ones_or_zero", exact)]
    |c: Any, ones: Ones, _: Zero| can_widen(c, ***ones).then(|| widened(c.into(), ***ones, ExtSI::new)),
    #[rule(name = "false_or_true", exact)]
    |c: Any, _: Zero, ones: Ones| (c.ty() == ones.ty()).then(|| XOrI::new(c, ones)),
];
