//! What the condition of a selection says about its arms.

use kirin_fold::prelude::*;

use super::bounds::always;
use super::operator::{Binary, Operator, splat};
use crate::arith::facts::narrowed;
use crate::arith::{CmpI, IntPredicate, Select};

type Pair<'a> = (Any<'a>, Any<'a>);

/// A comparison that is known to hold: the predicate and its operands.
type Guard<'a> = (IntPredicate, Any<'a>, Any<'a>);

/// What an arm comes to where a guard holds.
#[derive(PartialEq)]
enum Arm {
    Value(Value),
    Number(Int),
}

impl Arm {
    fn of(operand: Any<'_>) -> Self {
        splat(operand).map_or(Self::Value(operand.value()), Self::Number)
    }

    fn under((holds, a, b): Guard<'_>, arm: Binary<'_>) -> Option<Self> {
        let Binary { operator, x, other } = Some(arm).filter(|arm| arm.x == a)?;
        let range = || narrowed(a.fact(), holds, b.fact());
        if let Some(keeps) = operator.keeps_if() {
            let is_said = |wanted: IntPredicate| {
                other == b && holds.is_signed() == wanted.is_signed() && holds.orders() & !wanted.orders() == 0
            };
            let choices = [(keeps, x), (keeps.swapped(), other)];
            let picked = choices.into_iter().find(|&(when, _)| is_said(when) || always(when, range(), other.fact()));
            return picked.map(|(_, operand)| Self::of(operand));
        }
        let constant = splat(other)?;
        let (is_signed, range) = (operator.rises(&constant, true), range());
        let (least, most) = range.bounds(is_signed)?;
        let at = |x: i128| operator.apply(&constant.like(x), &constant);
        if least == most || (operator.rises(&constant, is_signed) && at(least) == at(most)) {
            return at(least).map(Self::Number);
        }
        let is_kept = u128::from(KnownBits::from(range).possible_ones()) & !constant.to_u128()? == 0;
        (operator == Operator::And && is_kept).then(|| Self::of(x))
    }

    fn operand(self, like: Any<'_>) -> Operand {
        match self {
            Self::Value(value) => value.into(),
            Self::Number(number) => like.like(number).into(),
        }
    }
}

pub static SELECT: StaticFolder<Select> = folder![
    #[rule(name = "equal_in_arm", exact, explore)]
    |Both(c, Of(cmp, (a, k))): Both<Any, Of<CmpI, (Any, Const)>>, x: Any, y: Any| {
        (cmp.predicate == IntPredicate::Eq && a == x).then(|| Select::new(c, k, y))
    },
    #[rule(name = "guarded_if_true", explore)]
    |Both(c, Of(cmp, (a, b))): Both<Any, Of<CmpI, Pair>>, x: Binary, y: Any| {
        Some(Select::new(c, Arm::under((cmp.predicate, a, b), x)?.operand(y), y))
    },
    #[rule(name = "guarded_if_false", explore)]
    |Both(c, Of(cmp, (a, b))): Both<Any, Of<CmpI, Pair>>, x: Any, y: Binary| {
        Some(Select::new(c, x, Arm::under((cmp.predicate.negated(), a, b), y)?.operand(x)))
    },
    #[rule(name = "true_arm_covers", explore)]
    |Of(cmp, (a, b)): Of<CmpI, Pair>, arm: Binary, y: Any| {
        let is_same = Arm::under((cmp.predicate.negated(), a, b), arm)? == Arm::of(y);
        (is_same && splat(arm.other).is_some()).then(|| arm.with(a))
    },
    #[rule(name = "false_arm_covers", explore)]
    |Of(cmp, (a, b)): Of<CmpI, Pair>, x: Any, arm: Binary| {
        let is_same = Arm::under((cmp.predicate, a, b), arm)? == Arm::of(x);
        (is_same && splat(arm.other).is_some()).then(|| arm.with(a))
    },
    #[rule(name = "equal_inside_arm", exact, explore)]
    |Both(c, Of(cmp, (a, b))): Both<Any, Of<CmpI, Pair>>, arm: Binary, y: Any| {
        (cmp.predicate == IntPredicate::Eq && a == arm.x).then(|| Select::new(c, arm.with(b), y))
    },
];
