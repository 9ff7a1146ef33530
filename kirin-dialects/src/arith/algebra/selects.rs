//! Selections that are something simpler, and statements on selected constants.

use kirin_fold::prelude::*;

use super::operator::{Binary, Operator, is_less, splat};
use crate::arith::IntPredicate::{self, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use crate::arith::{
    AddI, AndI, CmpI, DivSI, DivUI, MaxSI, MaxUI, MinSI, MinUI, MulI, OrI, RemUI, Select, ShLI, ShRSI, ShRUI, SubI,
    XOrI,
};

/// The statement that gives `x` if `predicate` holds of `x` and `y`, and otherwise `y`.
fn extremum(predicate: IntPredicate, x: Any<'_>, y: Any<'_>) -> Option<Operand> {
    match predicate {
        Slt | Sle => Some(MinSI::new(x, y).into()),
        Sgt | Sge => Some(MaxSI::new(x, y).into()),
        Ult | Ule => Some(MinUI::new(x, y).into()),
        Ugt | Uge => Some(MaxUI::new(x, y).into()),
        _ => None,
    }
}

/// `predicate` against `bound`, as an order if it can be one: only zero is at most zero.
fn as_order(predicate: IntPredicate, bound: Any<'_>) -> IntPredicate {
    let is_zero = || splat(bound).is_some_and(|bound| bound.is_zero());
    match predicate {
        IntPredicate::Eq if is_zero() => Ule,
        IntPredicate::Ne if is_zero() => Ugt,
        _ => predicate,
    }
}

/// Whether comparing with `arm` picks the same number as comparing with `bound` does: `x < 5 ? x : 4`.
fn is_same_limit(predicate: IntPredicate, bound: Any<'_>, arm: Any<'_>) -> bool {
    bound == arm
        || splat(bound).zip(splat(arm)).is_some_and(|(bound, arm)| {
            let is_next = bound.width() == arm.width() && ((&arm - &bound).is_one() || (&bound - &arm).is_one());
            let is_adjacent =
                is_next && arm.width() > 1 && is_less(&arm, &bound, predicate.is_signed()) == (&bound - &arm).is_one();
            is_adjacent && predicate.holds(&arm, &bound) != predicate.holds(&bound, &bound)
        })
}

pub static SELECT: StaticFolder<Select> = folder![
    #[rule(name = "factor_arms", exact, explore)]
    |c: Any, x: Binary, y: Binary| (x.operator == y.operator && x.other == y.other)
        .then(|| x.with(Select::new(c, x.x, y.x))),
    #[rule(name = "extremum", exact)]
    |Of(cmp, (a, b)): Of<CmpI, (Any, Any)>, x: Any, y: Any| match as_order(cmp.predicate, b) {
        predicate if x == a && is_same_limit(predicate, b, y) => extremum(predicate, x, y),
        predicate if y == a && is_same_limit(predicate.negated(), b, x) => extremum(predicate.negated(), y, x),
        _ => None,
    },
    #[rule(name = "sign_mask", exact)]
    |Of(cmp, (x, _)): Of<CmpI, (Any, Zero)>, ones: Ones, _: Zero| {
        (cmp.predicate == Slt && x.ty() == ones.ty()).then(|| ShRSI::new(x, x.number(i128::from(x.width()) - 1)))
    },
    #[rule(name = "negate_comparison", exact, explore)]
    |Def(cmp): Def<CmpI>, x: Any, y: Any| Select::new(CmpI::new(cmp.predicate.negated(), cmp.lhs, cmp.rhs), y, x),
];

/// A statement on a selection between constants folds into the selection.
macro_rules! into_arms {
    ($statement:ident) => {
        folder![
            #[rule(name = "of_constant_arms", exact)]
            |Sole(Of(_, (c, a, b))): Sole<Of<Select, (Any, Const, Const)>>, k: Const| {
                Select::new(c, $statement::new(a, k), $statement::new(b, k))
            },
            #[rule(name = "into_constant_arms", exact, explore)]
            |Of(_, (c, a, b)): Of<Select, (Any, Any, Const)>, k: Const| {
                Select::new(c, $statement::new(a, k), $statement::new(b, k))
            },
            #[rule(name = "into_both_arms", explore)]
            |Of(_, (c, a, b)): Of<Select, (Any, Any, Any)>, x: Any| {
                (a == x || b == x).then(|| Select::new(c, $statement::new(a, x), $statement::new(b, x)))
            },
        ]
    };
}

pub static ADD: StaticFolder<AddI> = into_arms!(AddI);
pub static SUB: StaticFolder<SubI> = folder![
    ..into_arms!(SubI),
    #[rule(name = "from_constant_arms", exact, explore)]
    |k: Const, Of(_, (c, a, b)): Of<Select, (Any, Const, Const)>| Select::new(c, SubI::new(k, a), SubI::new(k, b)),
];
pub static MUL: StaticFolder<MulI> = into_arms!(MulI);
pub static AND: StaticFolder<AndI> = into_arms!(AndI);
pub static OR: StaticFolder<OrI> = into_arms!(OrI);
pub static XOR: StaticFolder<XOrI> = into_arms!(XOrI);
pub static LEFT: StaticFolder<ShLI> = into_arms!(ShLI);
pub static RIGHT_UNSIGNED: StaticFolder<ShRUI> = into_arms!(ShRUI);
pub static RIGHT_SIGNED: StaticFolder<ShRSI> = into_arms!(ShRSI);
pub static MIN_SIGNED: StaticFolder<MinSI> = into_arms!(MinSI);
pub static MAX_SIGNED: StaticFolder<MaxSI> = into_arms!(MaxSI);
pub static MIN_UNSIGNED: StaticFolder<MinUI> = into_arms!(MinUI);
pub static MAX_UNSIGNED: StaticFolder<MaxUI> = into_arms!(MaxUI);

/// A division may trap, so it goes into the arms only if both fold.
macro_rules! divided_arms {
    ($operator:ident) => {
        folder![
            #[rule(name = "of_constant_arms")]
            |Sole(Of(_, (c, Splat(a), Splat(b)))): Sole<Of<Select, (Any, Splat, Splat)>>,
             Both(by, Splat(k)): Both<Any, Splat>| {
                let divided = |arm: &Int| Some(by.like(Operator::$operator.apply(arm, &k)?));
                Some(Select::new(c, divided(&a)?, divided(&b)?))
            },
        ]
    };
}

pub static DIV_UNSIGNED: StaticFolder<DivUI> = divided_arms!(DivUnsigned);
pub static DIV_SIGNED: StaticFolder<DivSI> = divided_arms!(DivSigned);
pub static REM_UNSIGNED: StaticFolder<RemUI> = divided_arms!(RemUnsigned);

pub static CMP: StaticFolder<CmpI> = folder![
    #[rule(name = "of_constant_arms")]
    |Of(_, (c, Splat(a), Splat(b))): Of<Select, (Any, Splat, Splat)>, Splat(k): Splat, Op(cmp): Op<_>, build: Build| {
        let answer = |arm: &Int| Constant::new(build.result_type().clone(), cmp.predicate.holds(arm, &k));
        Select::new(c, answer(&a), answer(&b))
    },
];
