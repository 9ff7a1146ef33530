//! Selections that are something simpler, and statements on selected constants.

use super::*;

pub static RULES: RuleSet =
    RuleSet::new("arith.selects", &[&SELECT, &INTO_ARMS, &DIVIDED, &MASKED, &FLAGGED, &MUL, &SUB, &CMP]);

/// `predicate(x, bound) ? x : y` as a minimum or a maximum, if `y` is the bound, or as good: `x < 5 ? x : 4`.
fn extremum(predicate: IntPredicate, x: Any, bound: Any, y: Any) -> Option<Draft> {
    let is_signed = predicate.is_signed();
    let keeps = (predicate.orders() | Orders::EQUAL).predicate(is_signed);
    let operator = [MinS, MaxS, MinU, MaxU].into_iter().find(|operator| operator.keeps_if() == keeps)?;
    // `y` is as good as the bound if it is its neighbour, and the predicate changes between the two.
    let is_across = |(bound, y): (Int, Int)| {
        let distance = bound.greater(&y, is_signed) - bound.lesser(&y, is_signed);
        distance.is_one() && predicate.holds(&y, &bound) != predicate.orders().equal
    };
    let is_extremum = bound == y || bound.splat().zip(y.splat()).is_some_and(is_across);
    is_extremum.then(|| operator.draft(x, y))
}

static SELECT: StaticFolder<Select> = folder![
    // (c ? x op k : y op k) = (c ? x : y) op k
    #[rule(name = "factor_arms", exact, explore)]
    |c, Binary { operator, x, other: k }, Binary { operator, x: y, other: k }| operator.draft(Select::new(c, x, y), k),
    // (a < b ? a : b) = min(a, b), and likewise for the other orders and arms.
    #[rule(name = "extremum", exact)]
    |c @ CmpI(a, b), x, y| {
        // a == 0 is a <=u 0, and a != 0 is a >u 0.
        let order = match c.predicate {
            Eq if b.splat()?.is_zero() => Ule,
            Ne if b.splat()?.is_zero() => Ugt,
            other => other,
        };
        if x == a {
            extremum(order, x, b, y)
        } else if y == a {
            extremum(order.negated(), y, b, x)
        }
    },
    // (c ? x + a : b + a) = (c ? x : b) + a, where c compares x with b. So x > 5 ? x - 5 : 0 becomes max(x, 5) - 5.
    #[rule(name = "factor_addend", exact, explore)]
    |c @ CmpI(x, bound @ Splat(b)), AddI(x, addend @ Splat(a)), Splat(k)| if a + b == k {
        AddI::new(Select::new(c, x, bound), addend)
    },
    // (c ? x - y : 0) = (c ? x : y) - y, where c compares x with y.
    #[rule(name = "factor_difference", exact, explore)]
    |c @ CmpI(x, y), SubI(x, y), Zero| SubI::new(Select::new(c, x, y), y),
    // (x <s 0 ? -1 : 0) = x >>s (width - 1)
    #[rule(name = "sign_mask", exact)]
    |CmpI { predicate: Slt, lhs: x, rhs: Zero }, ones @ Ones, Zero| if x.ty() == ones.ty() {
        ShRSI::new(x, x.number(i128::from(x.width()) - 1))
    },
    // (c ? x : y) = (!c ? y : x)
    #[rule(name = "negate_comparison", exact, explore)]
    |c @ CmpI(a, b), x, y| Select::new(CmpI::new(c.predicate.negated(), a, b), y, x),
];

static INTO_ARMS: RuleSet = for_each!(
    [AddI, SubI, MulI, AndI, OrI, XOrI, ShLI, ShRUI, ShRSI, MinSI, MaxSI, MinUI, MaxUI],
    folder![
        // (c ? a : b) op k = (c ? a op k : b op k), where both arms fold.
        #[rule(name = "of_constant_arms", exact)]
        |Sole(Select(c, a @ Const, b @ Const)), k @ Const| Select::new(c, This::new(a, k), This::new(b, k)),
        // The same, where the second arm folds.
        #[rule(name = "into_constant_arms", exact, explore)]
        |Select(c, a, b @ Const), k @ Const| Select::new(c, This::new(a, k), This::new(b, k)),
        // The same, where both operands are chosen by one condition.
        #[rule(name = "of_same_choice", exact, explore)]
        |Select(c, a, b), Select(c, x, y)| Select::new(c, This::new(a, x), This::new(b, y)),
        // The same, where the other operand is one of the arms, so that x op x may fold.
        #[rule(name = "into_both_arms", explore)]
        |Select(c, a, b), x| if a == x || b == x {
            Select::new(c, This::new(a, x), This::new(b, x))
        },
    ]
);

/// A division may trap, so it goes into the arms only if both fold.
static DIVIDED: RuleSet = for_each!(
    [DivUI, DivSI, RemUI],
    folder![
        #[rule(name = "of_constant_arms")]
        |Sole(Select(c, a @ Const, b @ Const)), k @ Const, build @ Build| {
            Select::new(c, build.evaluate(This::new(a, k))?, build.evaluate(This::new(b, k))?)
        }
    ]
);

/// An operand that is an extended `i1`, with what it is if that holds.
#[derive(Clone, Copy)]
struct Flag<'a>(Any<'a>, i128);

matcher! {
    Flag<'a> {
        ExtUI(c) if c.width() == 1 => Self(c, 1),
        ExtSI(c) if c.width() == 1 => Self(c, -1),
    }
}

static MASKED: RuleSet = for_each!(
    [AndI, OrI],
    folder![
        // sext(c) & x = (c ? x : 0), and sext(c) | x = (c ? -1 : x), for an i1.
        #[rule(name = "of_condition_mask")]
        |Sole(ExtSI(c)), x| if *c.ty().element() == Type::I1 {
            Select::new(c, This::new(x, x.number(-1)), This::new(x, x.number(0)))
        }
    ]
);

static FLAGGED: RuleSet = for_each!(
    [AddI, ShLI, ShRUI],
    folder![
        // zext(c) op k = (c ? 1 op k : 0 op k), and likewise for sext.
        #[rule(name = "of_condition", exact, explore)]
        |Flag(c, set), k @ Const| Select::new(c, This::new(k.number(set), k), This::new(k.number(0), k))
    ]
);

static MUL: StaticFolder<MulI> = folder![
    #[rule(name = "of_condition", explore)]
    |Flag(c, set), x| Select::new(c, MulI::new(x, x.number(set)), x.number(0))
];

static SUB: StaticFolder<SubI> = folder![
    // k - (c ? a : b) = (c ? k - a : k - b)
    #[rule(name = "from_constant_arms", exact, explore)]
    |k @ Const, Select(c, a @ Const, b @ Const)| Select::new(c, SubI::new(k, a), SubI::new(k, b)),
    #[rule(name = "of_condition", exact, explore)]
    |k @ Const, Flag(c, set)| Select::new(c, SubI::new(k, k.number(set)), k),
];

static CMP: StaticFolder<CmpI> = folder![
    // cmp(c ? a : b, k) = (c ? cmp(a, k) : cmp(b, k))
    #[rule(name = "of_constant_arms")]
    |Select(c, a @ Const, b @ Const), k @ Const, Op(cmp)| {
        Select::new(c, CmpI::new(cmp.predicate, a, k), CmpI::new(cmp.predicate, b, k))
    }
];
