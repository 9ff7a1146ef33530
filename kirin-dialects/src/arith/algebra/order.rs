//! Comparisons, minima and maxima of values whose order follows from how they were made.

use super::*;

pub static RULES: RuleSet = RuleSet::new("arith.order", &[&ORDERED, &CMP]);

/// An operand of which the predicate holds against the value.
#[derive(Clone, Copy)]
struct Ordered<'a>(IntPredicate, Any<'a>);

impl<'a> Ordered<'a> {
    /// How the operand, `made`, stands to `y` when both are read as `asked` reads them.
    fn against(self, made: Any, y: Any, asked: IntPredicate) -> Option<IntPredicate> {
        let Self(holds, x) = self;
        let read = holds.orders().predicate(asked.is_signed()).filter(|_| x == y)?;
        // The two readings agree if neither is negative, and here one being so proves it of the other.
        let witness = if holds.orders().less == asked.is_signed() { x } else { made };
        (read == holds || witness.range().is_non_negative()).then_some(read)
    }

    /// How `x + c` stands to `x`, if the sum cannot wrap.
    fn of_sum(x: Any<'a>, c: Int, sign: bool) -> Option<Self> {
        let (orders, end) = match c.is_negative() {
            true if sign => (Orders::AT_MOST, x.range().least(true).checked_add(&c, true)),
            true => (Orders::AT_MOST, x.range().least(false).checked_sub(&-c, false)),
            false => (Orders::AT_LEAST, x.range().most(sign).checked_add(&c, sign)),
        };
        end.and(Some(Self(orders.predicate(sign)?, x)))
    }
}

matcher! {
    Ordered<'a> {
        AndI(x, _) => Self(Ule, x),
        OrI(x, _) => Self(Uge, x),
        ShRUI(x, _) | DivUI(x, _) | RemUI(x, _) => Self(Ule, x),
        AndI(x, Splat(c)) if c.is_negative() => Self(Sle, x),
        AddI(x, Splat(c)) => Self::of_sum(x, c, false),
        AddI(x, Splat(c)) => Self::of_sum(x, c, true),
        MaxSI(x, Zero) => Self(Ule, x),
        OrI(x, y) if y.range().is_non_negative() => Self(Sge, x),
        picked @ Extremum => Self(picked.0, picked.1),
    }
}

/// An operand that is whichever of two values the predicate prefers.
#[derive(Clone, Copy)]
struct Extremum<'a>(IntPredicate, Any<'a>, Any<'a>);

matcher! {
    Extremum<'a> {
        MinSI(x, y) => Self(Sle, x, y),
        MaxSI(x, y) => Self(Sge, x, y),
        MinUI(x, y) => Self(Ule, x, y),
        MaxUI(x, y) => Self(Uge, x, y),
    }
}

/// An operand that equals the first value exactly if the second is zero.
#[derive(Clone, Copy)]
struct Changed<'a>(Any<'a>, Any<'a>);

matcher! { Changed<'a> { AddI(x, y) | SubI(x, y) | XOrI(x, y) => Self(x, y) } }

static ORDERED: RuleSet = for_each!(
    [MinSI, MaxSI, MinUI, MaxUI],
    folder![
        #[rule(name = "decided_through_third", explore)]
        |x @ a @ Ordered, y @ b @ Ordered| {
            let picks = This::PREDICATE;
            if a.against(x, b.1, picks)? == picks && b.against(y, a.1, picks)? == picks.swapped() {
                x
            }
        },
        #[rule(name = "decided_by_order")]
        |x @ a @ Ordered, y| if a.against(x, y, This::PREDICATE)? == This::PREDICATE { x } else { y },
        // min(x ^ 4, x) is x & !4.
        #[rule(name = "one_bit_apart", exact)]
        |XOrI(x, Splat(bit)), x| if bit.is_power_of_two() {
            let sets = This::PREDICATE.holds(&bit, &bit.like(0));
            if sets { OrI::new(x, x.like(bit)).erase() } else { AndI::new(x, x.like(!bit)).erase() }
        },
    ]
);

/// `asked` of an extremum and its operand `z`, as a comparison of its two operands.
fn of_extremum(asked: IntPredicate, Extremum(picks, x, y): Extremum, z: Any) -> Option<Draft<CmpI>> {
    // Where `y` is not picked, the two are equal.
    let (picked, orders) = (picks.orders() & Orders::DIFFERENT, asked.orders());
    let predicate = if orders.equal { orders | !picked } else { orders & picked }.predicate(picks.is_signed());
    (x == z && asked.reads_as(picks)).then_some(CmpI::new(predicate?, y, x))
}

/// `asked` of `x + c` and `x`, which tells only whether the sum wraps.
fn of_sum(asked: IntPredicate, x: Any, c: Int) -> Option<Draft<CmpI>> {
    let orders = if asked.orders().greater { Orders::LESS } else { Orders::AT_LEAST };
    let sign = Some(asked.is_signed()).filter(|_| !asked.is_equality() && !c.is_zero())?;
    Some(CmpI::new(orders.predicate(sign)?, x, x.like(Int::least(c.width(), sign) - c)))
}

fn equality(cmp: CmpI, x: impl Into<Operand>, y: impl Into<Operand>) -> Option<Draft<CmpI>> {
    cmp.predicate.is_equality().then(|| CmpI::new(cmp.predicate, x, y))
}

static CMP: StaticFolder<CmpI> = folder![
    #[rule(name = "ordered_left")]
    |x @ a @ Ordered, y, Op(cmp)| cmp.predicate.decided_by(a.against(x, y, cmp.predicate)?.orders()),
    #[rule(name = "ordered_right")]
    |x, y @ b @ Ordered, Op(cmp)| cmp.predicate.decided_by(b.against(y, x, cmp.predicate)?.orders().swapped()),
    #[rule(name = "extremum_left", exact)]
    |x @ Extremum, y, Op(cmp)| of_extremum(cmp.predicate, x, y),
    #[rule(name = "extremum_right", exact)]
    |x, y @ Extremum, Op(cmp)| of_extremum(cmp.predicate.swapped(), y, x),
    // min(x, 9) < 5 is x < 5.
    #[rule(name = "beaten_operand")]
    |Extremum(picks, x, y): Extremum, z, Op(cmp)| {
        if cmp.predicate.reads_as(picks) && picks.negated().always(y.range(), z.range()) {
            CmpI::new(cmp.predicate, x, z)
        }
    },
    #[rule(name = "sum_left", exact)]
    |AddI(x, Splat(c)), x, Op(cmp)| of_sum(cmp.predicate, x, c),
    #[rule(name = "sum_right", exact)]
    |x, AddI(x, Splat(c)), Op(cmp)| of_sum(cmp.predicate.swapped(), x, c),
    // (x & y) < x is (x & y) != x.
    #[rule(name = "strictly_ordered", exact, explore)]
    |x @ a @ Ordered, y, Op(CmpI { predicate, .. })| {
        if a.1 == y && predicate.is_signed() == a.0.is_signed() && predicate.decided_by(a.0.orders()).is_none() {
            CmpI::new(if predicate.orders().equal { Eq } else { Ne }, x, y)
        }
    },
    #[rule(name = "fits_mask", exact)]
    |AndI(x, mask @ Splat(c)), x, Op(cmp)| if cmp.predicate.is_equality() && is_low_mask(&c) {
        CmpI::new(if cmp.predicate == Eq { Ule } else { Ugt }, x, mask)
    },
    #[rule(name = "unchanged_left")]
    |Changed(x, y): Changed, x, Op(cmp)| equality(cmp, y, y.number(0)),
    #[rule(name = "unchanged_right")]
    |x, Changed(x, y): Changed, Op(cmp)| equality(cmp, y, y.number(0)),
    #[rule(name = "same_addend")]
    |AddI(x, a), AddI(x, b), Op(cmp)| equality(cmp, a, b),
    #[rule(name = "same_flips")]
    |XOrI(x, a), XOrI(x, b), Op(cmp)| equality(cmp, a, b),
    #[rule(name = "borrows", exact, explore)]
    |SubI(x, y), x, Op(cmp)| if matches!(cmp.predicate, Ule | Ugt) {
        CmpI::new(cmp.predicate, y, x)
    },
    #[rule(name = "undo_add", exact)]
    |AddI(x, a @ Const), b @ Const, Op(cmp)| equality(cmp, x, SubI::new(b, a)),
    #[rule(name = "undo_sub", exact)]
    |SubI(a @ Const, x), b @ Const, Op(cmp)| equality(cmp, x, SubI::new(a, b)),
    #[rule(name = "undo_xor", exact)]
    |XOrI(x, a @ Const), b @ Const, Op(cmp)| equality(cmp, x, XOrI::new(a, b)),
    #[rule(name = "no_difference", exact)]
    |SubI(x, y), Zero, Op(cmp)| equality(cmp, x, y),
    #[rule(name = "no_differing_bit", exact)]
    |XOrI(x, y), Zero, Op(cmp)| equality(cmp, x, y),
    #[rule(name = "undo_complement", exact)]
    |XOrI(x, ones @ Ones), c @ Const, Op(cmp)| CmpI::new(cmp.predicate.swapped(), x, XOrI::new(c, ones)),
    #[rule(name = "swap", exact, explore)]
    |x, y, Op(cmp)| if y.as_constant().is_none() {
        CmpI::new(cmp.predicate.swapped(), y, x)
    },
];
