//! Shifts, masks, and divisions by constants.

use super::*;

pub static RULES: RuleSet = RuleSet::new(
    "arith.shifts",
    &[&ANY_SHIFT, &RIGHT_SHIFT, &SHL, &MUL, &SHR_U, &SHR_S, &AND, &DIV_U, &DIV_S, &REM_U, &SUB, &CMP, &EXT_S, &EXT_U],
);

/// An operand that is `dividend /u divisor`.
#[derive(Clone)]
struct Divided<'a> {
    dividend: Any<'a>,
    divisor: Int,
}

matcher! {
    Divided<'a> {
        DivUI(x, Splat(c)) if !c.is_zero() => Self { dividend: x, divisor: c },
        ShRUI(x, Splat(n)) => Self { dividend: x, divisor: power_of_two(n)? },
    }
}

/// `(x /u a) /u b = x /u (a * b)`. If the product overflows, it exceeds every `x`, and the quotient is 0.
fn divide_twice(Divided { dividend: x, divisor: a }: Divided, b: Int) -> Operand {
    match a.checked_mul(&b, UNSIGNED) {
        Some(product) => DivUI::new(x, x.like(product)).into(),
        None => x.number(0).into(),
    }
}

/// `x` shifted left by `up - down`, or right by `down - up`.
pub fn shift_by_difference(x: Any, up: Int, down: Int, right_shift: Operator) -> Draft {
    if down.is_less(&up, UNSIGNED) { Shl.draft(x, x.like(up - down)) } else { right_shift.draft(x, x.like(down - up)) }
}

/// `x` shifted left by `up` and right by `down`, in either order, as one shift by the difference and a `mask`.
fn masked_shift(x: Any, up: &Int, down: &Int, right_shift: Operator, mask: Int) -> Option<Draft<AndI>> {
    let are_in_range = up.greater(down, UNSIGNED).is_below(x.width());
    are_in_range.then(|| AndI::new(shift_by_difference(x, up.clone(), down.clone(), right_shift), x.like(mask)))
}

static ANY_SHIFT: RuleSet = for_each!(
    [ShLI, ShRUI, ShRSI],
    folder![
        // c << (x + k) = (c << k) << x, if the sum does not wrap; and likewise to the right.
        #[rule(name = "by_sum")]
        |c @ Const, sum @ AddI(x, k @ Const)| if sum.overflow.nuw {
            This::new(This::new(c, k), x)
        },
        // (x op c) << n = (x << n) op (c << n), for a bitwise op; and likewise to the right.
        #[rule(name = "before_bitwise", exact, explore)]
        |Bitwise(op, x, c), n| if c.as_constant().is_some() {
            op.draft(This::new(x, n), This::new(c, n))
        },
    ]
);

static RIGHT_SHIFT: RuleSet = for_each!(
    [ShRUI, ShRSI],
    folder![
        // x >> (width - 1) = (x <s 0 ? -1 >> (width - 1) : 0)
        #[rule(name = "sign_as_choice", exact, explore)]
        |x, by @ Splat(n)| if n == n.like(i128::from(x.width()) - 1) {
            Select::new(CmpI::new(Slt, x, x.number(0)), This::new(x.number(-1), by), x.number(0))
        }
    ]
);

static SHL: StaticFolder<ShLI> = folder![
    // (x >> down) << up = (x shifted by the difference) & (-1 << up), for either right shift.
    #[rule(name = "after_unsigned_shift", exact, explore)]
    |ShRUI(x, Splat(down)), Splat(up)| masked_shift(x, &up, &down, ShrU, up.like(-1) << &up),
    #[rule(name = "after_signed_shift", exact, explore)]
    |ShRSI(x, Splat(down)), Splat(up)| masked_shift(x, &up, &down, ShrS, up.like(-1) << &up),
    // (x >> n) << n = x & (-1 << n), for either right shift.
    #[rule(name = "clear_low_bits", exact)]
    |(ShRUI(x, n @ Const) | ShRSI(x, n @ Const)), n| AndI::new(x, ShLI::new(x.number(-1), n)),
];

static MUL: StaticFolder<MulI> = folder![
    // x * 2^n = x << n
    #[rule(name = "as_shift", exact, explore)]
    |x, Splat(c)| ShLI::new(x, x.number(c.exact_log2()?.into())),
    // (c << n) * x = (c * x) << n
    #[rule(name = "shift_last", exact, explore)]
    |ShLI(c @ Const, n), x| ShLI::new(MulI::new(x, c), n),
];

static SHR_U: StaticFolder<ShRUI> = folder![
    // (x /u a) >>u n = x /u (a * 2^n)
    #[rule(name = "of_quotient")]
    |x @ Divided, Splat(n)| divide_twice(x, power_of_two(n)?),
    // (x << n) >>u n = x & (-1 >>u n)
    #[rule(name = "clear_high_bits", exact)]
    |ShLI(x, n @ Const), n| AndI::new(x, ShRUI::new(x.number(-1), n)),
    // (x << up) >>u down = (x shifted by the difference) & (-1 >>u down)
    #[rule(name = "after_left_shift", exact, explore)]
    |ShLI(x, Splat(up)), Splat(down)| masked_shift(x, &up, &down, ShrU, up.like(-1) >> &down),
];

static SHR_S: StaticFolder<ShRSI> = folder![
    // (x >>s a) >>s b = x >>s min(a + b, width - 1), if both amounts are below the width.
    #[rule(name = "twice", exact)]
    |ShRSI(x, Splat(a)), Splat(b)| if a.greater(&b, UNSIGNED).is_below(x.width()) {
        let sign_position = a.like(i128::from(x.width()) - 1);
        ShRSI::new(x, x.like(sign_position.lesser(&(a + b), UNSIGNED)))
    },
    // (x - y) >>s (width - 1) = sext(x <s y), if the difference does not overflow.
    #[rule(name = "sign_of_difference")]
    |Sole(difference @ SubI(x, y)), Splat(n)| {
        if difference.overflow.nsw && n == n.like(i128::from(x.width()) - 1) {
            Select::new(CmpI::new(Slt, x, y), x.number(-1), x.number(0))
        }
    },
];

static AND: StaticFolder<AndI> = folder![
    // (x >>s n) & c = (x >>u n) & c, if c has none of the top n bits.
    #[rule(name = "sign_is_masked")]
    |Sole(ShRSI(x, by @ Splat(n))), mask @ Splat(c)| if (&c << &n) >> n == c {
        AndI::new(ShRUI::new(x, by), mask)
    },
    // (x << n) & mask = (x & (mask >>u n)) << n
    #[rule(name = "mask_before_shift", exact, explore)]
    |ShLI(x, n @ Const), mask @ Const| ShLI::new(AndI::new(x, ShRUI::new(mask, n)), n),
];

static DIV_U: StaticFolder<DivUI> = folder![
    // (x /u a) /u c = x /u (a * c)
    #[rule(name = "of_quotient")]
    |x @ Divided, Splat(c)| if !c.is_zero() {
        divide_twice(x, c)
    },
    // x /u 2^n = x >>u n
    #[rule(name = "power_of_two", exact)]
    |x, Splat(c), Op(div)| ShRUI::new_with(x, x.number(c.exact_log2()?.into()), div.exact),
    #[rule(name = "by_shifted_one")]
    |x, ShLI(One, n)| ShRUI::new(x, n),
];

static DIV_S: StaticFolder<DivSI> = folder![
    // (x /s a) /s b = x /s (a * b), unless the product overflows, or is -1, by which a division can overflow.
    #[rule(name = "of_quotient")]
    |DivSI(x, Splat(a)), Splat(b)| {
        let product = a.checked_mul(&b, SIGNED)?;
        if !product.is_ones() {
            DivSI::new(x, x.like(product))
        }
    }
];

static REM_U: StaticFolder<RemUI> = folder![
    // x %u c = x & (c - 1), if c is a power of two.
    #[rule(name = "power_of_two", exact)]
    |x, Splat(c)| if c.is_power_of_two() {
        AndI::new(x, x.like(!-c))
    }
];

static SUB: StaticFolder<SubI> = folder![
    // x - (x / y) * y = x % y
    #[rule(name = "unsigned_remainder", explore)]
    |x, MulI(DivUI(x, y), y)| RemUI::new(x, y),
    #[rule(name = "signed_remainder", explore)]
    |x, MulI(DivSI(x, y), y)| RemSI::new(x, y),
];

/// `predicate(c << n, k)`, or the same for a shift to the right, as a test of `n`.
fn test_of_amount(predicate: IntPredicate, n: Any, c: Int, k: Int, is_left: bool) -> Option<Operand> {
    if !predicate.is_equality() || c.is_zero() {
        return None;
    }
    let distance = if is_left { k.cttz() - c.cttz() } else { k.ctlz() - c.ctlz() };
    let shifted = if is_left { c << &distance } else { c >> &distance };
    if shifted != k {
        return Some(truth(n, predicate == Ne));
    }
    let if_equal = if k.is_zero() { Uge } else { Eq };
    Some(CmpI::new(if predicate == Eq { if_equal } else { if_equal.negated() }, n, distance).into())
}

static CMP: StaticFolder<CmpI> = folder![
    // 1 << n == 16 is n == 4, and likewise to the right. A negative number is shifted as its complement is.
    #[rule(name = "of_left_amount")]
    |ShLI(Splat(c), n), Splat(k), Op(cmp)| test_of_amount(cmp.predicate, n, c, k, true),
    #[rule(name = "of_unsigned_amount")]
    |ShRUI(Splat(c), n), Splat(k), Op(cmp)| test_of_amount(cmp.predicate, n, c, k, false),
    #[rule(name = "of_signed_amount")]
    |ShRSI(Splat(c), n), Splat(k), Op(cmp)| {
        let sign = c.like(if c.is_negative() { -1 } else { 0 });
        test_of_amount(cmp.predicate, n, c ^ &sign, k ^ sign, false)
    },
    // x /u y == 0 is x <u y.
    #[rule(name = "no_quotient")]
    |DivUI(x, y), Zero, Op(cmp)| if cmp.predicate.is_equality() {
        CmpI::new(if cmp.predicate == Eq { Ult } else { Uge }, x, y)
    },
];

static EXT_S: StaticFolder<ExtSI> = folder![
    // sext(trunc(x)) = (x << n) >>s n, where n bits were cut off.
    #[rule(name = "as_shifts", exact, explore)]
    |cut @ TruncI(x), build @ Build| if x.ty() == build.result_type() && cut.width() > 0 {
        let n = x.number((x.width() - cut.width()).into());
        ShRSI::new(ShLI::new(x, n.clone()), n)
    }
];

static EXT_U: StaticFolder<ExtUI> = folder![
    // zext(trunc(x)) = x & mask, where mask has the bits that were kept.
    #[rule(name = "as_mask", exact)]
    |cut @ TruncI(x), build @ Build| if x.ty() == build.result_type() {
        AndI::new(x, x.like(Int::ones(cut.width()).resize(x.width(), UNSIGNED)))
    }
];
