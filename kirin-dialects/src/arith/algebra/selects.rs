//! Selections that are something simpler, and statements on selected constants.

use super::*;

pub static RULES: RuleSet = RuleSet::new("arith.selects", &[&SELECT, &INTO_ARMS, &DIVIDED, &SUB, &CMP]);

/// `predicate(x, bound) ? x : y` as a minimum or a maximum, if `y` is the bound, or as good: `x < 5 ? x : 4`.
fn extremum(predicate: IntPredicate, x: Any, bound: Any, y: Any) -> Option<Draft> {
    let sign = predicate.is_signed();
    let keeps = (predicate.orders() | Orders::EQUAL).predicate(sign);
    let operator = [MinS, MaxS, MinU, MaxU].into_iter().find(|operator| operator.keeps_if() == keeps)?;
    let is_across = |(bound, y): (Int, Int)| {
        (bound.greater(&y, sign) - bound.lesser(&y, sign)).is_one()
            && predicate.holds(&y, &bound) != predicate.orders().equal
    };
    (bound == y || bound.splat().zip(y.splat()).is_some_and(is_across)).then(|| operator.draft(x, y))
}

static SELECT: StaticFolder<Select> = folder![
    #[rule(name = "factor_arms", exact, explore)]
    |c, x @ Binary, y @ Binary| if x.operator == y.operator && x.other == y.other {
        x.with(Select::new(c, x.x, y.x))
    },
    #[rule(name = "extremum", exact)]
    |c @ CmpI(a, b), x, y| {
        // Only zero is at most zero.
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
    // x > 5 ? x - 5 : 0 is max(x, 5) - 5.
    #[rule(name = "factor_addend", exact, explore)]
    |c @ CmpI(x, bound @ Splat(b)), AddI(x, addend @ Splat(a)), Splat(k)| if a + b == k {
        AddI::new(Select::new(c, x, bound), addend)
    },
    #[rule(name = "factor_difference", exact, explore)]
    |c @ CmpI(x, y), SubI(x, y), Zero| SubI::new(Select::new(c, x, y), y),
    #[rule(name = "sign_mask", exact)]
    |c @ CmpI(x, Zero), ones @ Ones, Zero| if c.predicate == Slt && x.ty() == ones.ty() {
        ShRSI::new(x, x.number(i128::from(x.width()) - 1))
    },
    #[rule(name = "negate_comparison", exact, explore)]
    |c @ CmpI(a, b), x, y| Select::new(CmpI::new(c.predicate.negated(), a, b), y, x),
];

static INTO_ARMS: RuleSet = for_each!(
    [AddI, SubI, MulI, AndI, OrI, XOrI, ShLI, ShRUI, ShRSI, MinSI, MaxSI, MinUI, MaxUI],
    folder![
        #[rule(name = "of_constant_arms", exact)]
        |Sole(Select(c, a @ Const, b @ Const)), k @ Const| Select::new(c, This::new(a, k), This::new(b, k)),
        #[rule(name = "into_constant_arms", exact, explore)]
        |Select(c, a, b @ Const), k @ Const| Select::new(c, This::new(a, k), This::new(b, k)),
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

static SUB: StaticFolder<SubI> = folder![
    #[rule(name = "from_constant_arms", exact, explore)]
    |k @ Const, Select(c, a @ Const, b @ Const)| Select::new(c, SubI::new(k, a), SubI::new(k, b))
];

static CMP: StaticFolder<CmpI> = folder![
    #[rule(name = "of_constant_arms")]
    |Select(c, a @ Const, b @ Const), k @ Const, Op(cmp)| {
        Select::new(c, CmpI::new(cmp.predicate, a, k), CmpI::new(cmp.predicate, b, k))
    }
];
