//! Comparisons, minima and maxima of values whose order follows from how they were made.

use super::*;

pub static RULES: RuleSet = RuleSet::new("arith.order", &[&ORDERED, &CMP]);

/// An operand for which `holds(operand, bound)`, as `x & y <=u x`.
#[derive(Clone, Copy)]
struct Ordered<'a> {
    holds: IntPredicate,
    bound: Any<'a>,
}

/// How `operand` stands to `bound` with the signedness of `asked`, given that `holds(operand, bound)`.
fn order_as(asked: IntPredicate, holds: IntPredicate, operand: Any, bound: Any) -> Option<IntPredicate> {
    let as_asked = holds.orders().predicate(asked.is_signed())?;
    // Signed and unsigned order agree if neither value is negative. It is enough to know that of the greater in an
    // unsigned order, or of the lesser in a signed one.
    let witness = if holds.orders().less == asked.is_signed() { bound } else { operand };
    (as_asked == holds || witness.range().is_non_negative()).then_some(as_asked)
}

/// How `x + c` stands to `x`, if the sum cannot wrap.
fn order_of_sum(x: Any, c: Int, is_signed: bool) -> Option<IntPredicate> {
    let goes_down = c.is_negative();
    let extreme_sum = if !goes_down {
        x.range().most(is_signed).checked_add(&c, is_signed)
    } else if is_signed {
        x.range().least(SIGNED).checked_add(&c, SIGNED)
    } else {
        x.range().least(UNSIGNED).checked_sub(&-c, UNSIGNED)
    };
    let orders = if goes_down { Orders::AT_MOST } else { Orders::AT_LEAST };
    if extreme_sum.is_some() { orders.predicate(is_signed) } else { None }
}

matcher! {
    Ordered<'a> {
        AndI(x, _) => Self { holds: Ule, bound: x },
        OrI(x, _) => Self { holds: Uge, bound: x },
        ShRUI(x, _) | DivUI(x, _) | RemUI(x, _) => Self { holds: Ule, bound: x },
        // Clearing bits lowers a signed number, if its sign stays.
        AndI(x, Splat(c)) if c.is_negative() => Self { holds: Sle, bound: x },
        AddI(x, Splat(c)) => Self { holds: order_of_sum(x, c, UNSIGNED)?, bound: x },
        AddI(x, Splat(c)) => Self { holds: order_of_sum(x, c, SIGNED)?, bound: x },
        AddI { lhs: x, overflow: Overflow::NUW | Overflow::BOTH } => Self { holds: Uge, bound: x },
        MaxSI(x, Zero) => Self { holds: Ule, bound: x },
        // Setting bits raises a signed number, if its sign stays.
        OrI(x, y) if y.range().is_non_negative() => Self { holds: Sge, bound: x },
        Extremum { picks, x, .. } => Self { holds: picks, bound: x },
    }
}

/// An operand that is a minimum or a maximum: `picks(x, y) ? x : y`.
#[derive(Clone, Copy)]
struct Extremum<'a> {
    picks: IntPredicate,
    x: Any<'a>,
    y: Any<'a>,
}

matcher! {
    Extremum<'a> {
        MinSI(x, y) => Self { picks: Sle, x, y },
        MaxSI(x, y) => Self { picks: Sge, x, y },
        MinUI(x, y) => Self { picks: Ule, x, y },
        MaxUI(x, y) => Self { picks: Uge, x, y },
    }
}

/// An operand that equals `original` exactly if `by` is zero.
#[derive(Clone, Copy)]
struct Changed<'a> {
    original: Any<'a>,
    by: Any<'a>,
}

matcher! {
    Changed<'a> {
        AddI(x, y) | SubI(x, y) | XOrI(x, y) => Self { original: x, by: y },
        // Only zero is left as it is by these.
        ShLI(x, Splat(n)) | ShRUI(x, Splat(n)) if !n.is_zero() => Self { original: x, by: x },
        DivUI(x, Splat(c)) if !c.is_one() => Self { original: x, by: x },
    }
}

static ORDERED: RuleSet = for_each!(
    [MinSI, MaxSI, MinUI, MaxUI],
    folder![
        // min(x, y) = x, if x <= t <= y for some t; and likewise for max.
        #[rule(name = "decided_through_third", explore)]
        |x @ Ordered { holds: a, bound: t }, y @ Ordered { holds: b, bound: t }| {
            let picks = This::PREDICATE;
            if order_as(picks, a, x, t)? == picks && order_as(picks, b, y, t)? == picks.swapped() {
                x
            }
        },
        // For instance, minu(y & z, y) = y & z, and maxu(y & z, y) = y.
        #[rule(name = "decided_by_order")]
        |x @ Ordered { holds, bound: y }, y| {
            if order_as(This::PREDICATE, holds, x, y)? == This::PREDICATE { x } else { y }
        },
        // min(x ^ bit, x) = x & ~bit, and max(x ^ bit, x) = x | bit. For the sign of a signed number it is the reverse.
        #[rule(name = "one_bit_apart", exact)]
        |XOrI(x, Splat(bit)), x| if bit.is_power_of_two() {
            let is_maximum = This::PREDICATE.holds(&bit, &bit.like(0));
            if is_maximum { OrI::new(x, x.like(bit)).erase() } else { AndI::new(x, x.like(!bit)).erase() }
        },
    ]
);

/// `asked(picks(x, y) ? x : y, x)` as a comparison of `x` and `y`.
fn of_extremum(asked: IntPredicate, picks: IntPredicate, x: Any, y: Any) -> Option<Draft<CmpI>> {
    if !asked.agrees_in_sign(picks) {
        return None;
    }
    // In these orders of `y` to `x`, the extremum is `y`. In the others it equals `x`.
    let picks_y = picks.orders() & Orders::DIFFERENT;
    let orders = if asked.orders().equal { asked.orders() | !picks_y } else { asked.orders() & picks_y };
    Some(CmpI::new(orders.predicate(picks.is_signed())?, y, x))
}

/// `asked(x + c, x)`, which tells only whether the sum wraps: `x + c > x` is `x < least - c`, unless `c` is zero.
fn of_sum(asked: IntPredicate, x: Any, c: Int) -> Option<Draft<CmpI>> {
    if asked.is_equality() || c.is_zero() {
        return None;
    }
    let is_signed = asked.is_signed();
    let orders = if asked.orders().greater { Orders::LESS } else { Orders::AT_LEAST };
    Some(CmpI::new(orders.predicate(is_signed)?, x, x.like(Int::least(c.width(), is_signed) - c)))
}

/// The same comparison of `x` and `y`, if it is `==` or `!=`.
fn equality(cmp: CmpI, x: impl Into<Operand>, y: impl Into<Operand>) -> Option<Draft<CmpI>> {
    cmp.predicate.is_equality().then(|| CmpI::new(cmp.predicate, x, y))
}

static CMP: StaticFolder<CmpI> = folder![
    // For instance, (y & z) <=u y is true.
    #[rule(name = "ordered_left")]
    |x @ Ordered { holds, bound: y }, y, Op(cmp)| {
        cmp.predicate.decided_by(order_as(cmp.predicate, holds, x, y)?.orders())
    },
    #[rule(name = "ordered_right")]
    |x, y @ Ordered { holds, bound: x }, Op(cmp)| {
        cmp.predicate.decided_by(order_as(cmp.predicate, holds, y, x)?.orders().swapped())
    },
    // For instance, min(x, y) < x is y < x, and min(x, y) == x is y >= x.
    #[rule(name = "extremum_left", exact)]
    |Extremum { picks, x, y }, x, Op(cmp)| of_extremum(cmp.predicate, picks, x, y),
    #[rule(name = "extremum_right", exact)]
    |x, Extremum { picks, x, y }, Op(cmp)| of_extremum(cmp.predicate.swapped(), picks, x, y),
    // cmp(min(x, y), z) = cmp(x, z), if y > z, and cmp is an equality or has the signedness of the min; and likewise
    // for max. So min(x, 9) < 5 is x < 5.
    #[rule(name = "beaten_operand")]
    |Extremum { picks, x, y }, z, Op(cmp)| {
        if cmp.predicate.agrees_in_sign(picks) && picks.negated().always(y.range(), z.range()) {
            CmpI::new(cmp.predicate, x, z)
        }
    },
    // For instance, x + 3 >u x is x <u -3.
    #[rule(name = "sum_left", exact)]
    |AddI(x, Splat(c)), x, Op(cmp)| of_sum(cmp.predicate, x, c),
    #[rule(name = "sum_right", exact)]
    |x, AddI(x, Splat(c)), Op(cmp)| of_sum(cmp.predicate.swapped(), x, c),
    // x < y is x != y, and x >= y is x == y, if x <= y is known. So (y & z) <u y is (y & z) != y.
    #[rule(name = "strictly_ordered", exact, explore)]
    |x @ Ordered { holds, bound: y }, y, Op(CmpI { predicate, .. })| {
        let is_undecided = predicate.decided_by(holds.orders()).is_none();
        if predicate.is_signed() == holds.is_signed() && is_undecided {
            CmpI::new(if predicate.orders().equal { Eq } else { Ne }, x, y)
        }
    },
    // (x & mask) == x is x <=u mask, if mask is a run of low bits.
    #[rule(name = "fits_mask", exact)]
    |AndI(x, mask @ Splat(c)), x, Op(cmp)| if cmp.predicate.is_equality() && is_low_mask(&c) {
        CmpI::new(if cmp.predicate == Eq { Ule } else { Ugt }, x, mask)
    },
    // x + y == x is y == 0, and likewise for - and ^.
    #[rule(name = "unchanged_left")]
    |Changed { original: x, by: y }, x, Op(cmp)| equality(cmp, y, y.number(0)),
    #[rule(name = "unchanged_right")]
    |x, Changed { original: x, by: y }, Op(cmp)| equality(cmp, y, y.number(0)),
    // x - y >u x is y >u x: both say that the subtraction wraps.
    #[rule(name = "borrows", exact, explore)]
    |SubI(x, y), x, Op(CmpI { predicate: predicate @ (Ule | Ugt), .. })| CmpI::new(predicate, y, x),
    // x + a == b is x == b - a.
    #[rule(name = "undo_add", exact)]
    |AddI(x, a @ Const), b @ Const, Op(cmp)| equality(cmp, x, SubI::new(b, a)),
    // a - x == b is x == a - b.
    #[rule(name = "undo_sub", exact)]
    |SubI(a @ Const, x), b @ Const, Op(cmp)| equality(cmp, x, SubI::new(a, b)),
    // (x ^ a) == b is x == (a ^ b).
    #[rule(name = "undo_xor", exact)]
    |XOrI(x, a @ Const), b @ Const, Op(cmp)| equality(cmp, x, XOrI::new(a, b)),
    // x - y == 0 is x == y, and likewise for ^.
    #[rule(name = "no_difference", exact)]
    |(SubI(x, y) | XOrI(x, y)), Zero, Op(cmp)| equality(cmp, x, y),
    // ~x < c is x > ~c, since ~ reverses both orders.
    #[rule(name = "undo_complement", exact)]
    |XOrI(x, ones @ Ones), c @ Const, Op(cmp)| CmpI::new(cmp.predicate.swapped(), x, XOrI::new(c, ones)),
    // x < y is y > x. A constant stays on the right.
    #[rule(name = "swap", exact, explore)]
    |x, y, Op(cmp)| if y.as_constant().is_none() {
        CmpI::new(cmp.predicate.swapped(), y, x)
    },
];
