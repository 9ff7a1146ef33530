//! Selections that are something simpler, and statements on selected constants.

use kirin_fold::prelude::*;

use crate::arith::IntPredicate::{self, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use crate::arith::{AddI, AndI, CmpI, MaxSI, MaxUI, MinSI, MinUI, MulI, OrI, Select, ShLI, ShRSI, ShRUI, SubI, XOrI};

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

/// Whether comparing with `arm` picks the same number as comparing with `bound` does: `x < 5 ? x : 4`.
fn is_same_limit(predicate: IntPredicate, bound: Any<'_>, arm: Any<'_>) -> bool {
    let splat = |operand: Any<'_>| operand.as_constant()?.splat::<Int>();
    bound == arm
        || splat(bound).zip(splat(arm)).is_some_and(|(bound, arm)| {
            let is_next = bound.width() == arm.width() && ((&arm - &bound).is_one() || (&bound - &arm).is_one());
            let is_adjacent = is_next && (Ult.holds(&arm, &bound) == Slt.holds(&arm, &bound)) && arm.width() > 1;
            is_adjacent && predicate.holds(&arm, &bound) != predicate.holds(&bound, &bound)
        })
}

/// An operand that is some statement on `x` and one other value.
#[derive(Clone, Copy)]
struct Binary<'a> {
    x: Any<'a>,
    other: Any<'a>,
    /// Tells the statement, and on which side `x` stands.
    shape: u8,
}

impl Binary<'_> {
    fn with(self, x: impl Into<Operand>) -> Draft {
        match self.shape {
            0 => AddI::new(x, self.other).erase(),
            1 => SubI::new(x, self.other).erase(),
            2 => SubI::new(self.other, x).erase(),
            3 => MulI::new(x, self.other).erase(),
            4 => AndI::new(x, self.other).erase(),
            5 => OrI::new(x, self.other).erase(),
            6 => XOrI::new(x, self.other).erase(),
            7 => MinSI::new(x, self.other).erase(),
            8 => MaxSI::new(x, self.other).erase(),
            9 => MinUI::new(x, self.other).erase(),
            10 => MaxUI::new(x, self.other).erase(),
            11 => ShLI::new(x, self.other).erase(),
            12 => ShRUI::new(x, self.other).erase(),
            _ => ShRSI::new(x, self.other).erase(),
        }
    }
}

type Pair<'a> = (Any<'a>, Any<'a>);

matcher! {
    Binary<'a> {
        Of(_, (x, other)): Of<AddI, Pair<'a>> => Some(Self { x, other, shape: 0 }),
        Of(_, (x, other)): Of<SubI, Pair<'a>> => Some(Self { x, other, shape: 1 }),
        Of(_, (other, x)): Of<SubI, Pair<'a>> => Some(Self { x, other, shape: 2 }),
        Of(_, (x, other)): Of<MulI, Pair<'a>> => Some(Self { x, other, shape: 3 }),
        Of(_, (x, other)): Of<AndI, Pair<'a>> => Some(Self { x, other, shape: 4 }),
        Of(_, (x, other)): Of<OrI, Pair<'a>> => Some(Self { x, other, shape: 5 }),
        Of(_, (x, other)): Of<XOrI, Pair<'a>> => Some(Self { x, other, shape: 6 }),
        Of(_, (x, other)): Of<MinSI, Pair<'a>> => Some(Self { x, other, shape: 7 }),
        Of(_, (x, other)): Of<MaxSI, Pair<'a>> => Some(Self { x, other, shape: 8 }),
        Of(_, (x, other)): Of<MinUI, Pair<'a>> => Some(Self { x, other, shape: 9 }),
        Of(_, (x, other)): Of<MaxUI, Pair<'a>> => Some(Self { x, other, shape: 10 }),
        Of(_, (x, other)): Of<ShLI, Pair<'a>> => Some(Self { x, other, shape: 11 }),
        Of(_, (x, other)): Of<ShRUI, Pair<'a>> => Some(Self { x, other, shape: 12 }),
        Of(_, (x, other)): Of<ShRSI, Pair<'a>> => Some(Self { x, other, shape: 13 }),
    }
}

pub static SELECT: StaticFolder<Select> = folder![
    #[rule(name = "equal_in_arm", exact, explore)]
    |Both(c, Of(cmp, (a, k))): Both<Any, Of<CmpI, (Any, Const)>>, x: Any, y: Any| {
        (cmp.predicate == IntPredicate::Eq && a == x).then(|| Select::new(c, k, y))
    },
    #[rule(name = "equal_inside_arm", exact, explore)]
    |Both(c, Of(cmp, (a, b))): Both<Any, Of<CmpI, Pair>>, arm: Binary, y: Any| {
        (cmp.predicate == IntPredicate::Eq && a == arm.x).then(|| Select::new(c, arm.with(b), y))
    },
    #[rule(name = "factor_arms", exact, explore)]
    |c: Any, x: Binary, y: Binary| (x.shape == y.shape && x.other == y.other).then(|| x.with(Select::new(c, x.x, y.x))),
    #[rule(name = "extremum", exact)]
    |Of(cmp, (a, b)): Of<CmpI, (Any, Any)>, x: Any, y: Any| match cmp.predicate {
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
            #[rule(name = "into_constant_arms", exact, explore)]
            |Of(_, (c, a, b)): Of<Select, (Any, Any, Const)>, k: Const| Select::new(
                c,
                $statement::new(a, k),
                $statement::new(b, k)
            ),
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

pub static CMP: StaticFolder<CmpI> = folder![
    #[rule(name = "of_constant_arms")]
    |Of(_, (c, Splat(a), Splat(b))): Of<Select, (Any, Splat, Splat)>, Splat(k): Splat, Op(cmp): Op<_>, build: Build| {
        let answer = |arm: &Int| Constant::new(build.result_type().clone(), cmp.predicate.holds(arm, &k));
        Select::new(c, answer(&a), answer(&b))
    },
];
