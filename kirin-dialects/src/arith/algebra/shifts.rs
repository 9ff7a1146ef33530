//! Shifts, masks, and divisions by constants.

use super::linear::two_to_the;
use super::*;

pub static RULES: RuleSet =
    RuleSet::new("arith.shifts", &[&SHL, &MUL, &SHR_U, &SHR_S, &AND, &DIV_U, &DIV_S, &REM_U, &SUB, &EXT_S, &EXT_U]);

/// An operand that is a value divided by a constant, as unsigned numbers.
#[derive(Clone)]
struct Divided<'a>(Any<'a>, Int);

matcher! {
    Divided<'a> {
        DivUI(x, Splat(c)) if !c.is_zero() => Self(x, c),
        ShRUI(x, Splat(n)) => Self(x, two_to_the(n)?),
    }
}

/// (x / a) / b is x / (a * b), or 0 if no number is that large.
fn divide_twice(Divided(x, a): Divided, b: Int) -> Operand {
    a.checked_mul(&b, false).map_or_else(|| x.number(0).into(), |product| DivUI::new(x, x.like(product)).into())
}

/// `x` shifted up and down, in either order, as one shift and a mask.
fn masked_shift(x: Any, up: &Int, down: &Int, right: Operator, mask: Int) -> Option<Draft<AndI>> {
    let (operator, by) = if down.is_less(up, false) { (Shl, up - down) } else { (right, down - up) };
    up.greater(down, false).is_below(x.width()).then(|| AndI::new(operator.draft(x, x.like(by)), x.like(mask)))
}

static SHL: StaticFolder<ShLI> = folder![
    #[rule(name = "before_or", exact, explore)]
    |OrI(x, c @ Const), n @ Const| OrI::new(ShLI::new(x, n), ShLI::new(c, n)),
    #[rule(name = "before_xor", exact, explore)]
    |XOrI(x, c @ Const), n @ Const| XOrI::new(ShLI::new(x, n), ShLI::new(c, n)),
    #[rule(name = "before_mask", exact, explore)]
    |AndI(x, c @ Const), n @ Const| AndI::new(ShLI::new(x, n), ShLI::new(c, n)),
    #[rule(name = "after_unsigned_shift", exact, explore)]
    |ShRUI(x, Splat(down)), Splat(up)| masked_shift(x, &up, &down, ShrU, up.like(-1) << &up),
    #[rule(name = "after_signed_shift", exact, explore)]
    |ShRSI(x, Splat(down)), Splat(up)| masked_shift(x, &up, &down, ShrS, up.like(-1) << &up),
    #[rule(name = "clear_low_bits", exact)]
    |ShRUI(x, n @ Const), n| AndI::new(x, ShLI::new(x.number(-1), n)),
    #[rule(name = "clear_low_bits_signed", exact)]
    |ShRSI(x, n @ Const), n| AndI::new(x, ShLI::new(x.number(-1), n)),
];

static MUL: StaticFolder<MulI> = folder![
    #[rule(name = "as_shift", exact, explore)]
    |x, Splat(c)| ShLI::new(x, x.number(c.exact_log2()?.into()))
];

static SHR_U: StaticFolder<ShRUI> = folder![
    #[rule(name = "of_quotient")]
    |x @ Divided, Splat(n)| divide_twice(x, two_to_the(n)?),
    #[rule(name = "clear_high_bits", exact)]
    |ShLI(x, n @ Const), n| AndI::new(x, ShRUI::new(x.number(-1), n)),
    #[rule(name = "before_or", exact, explore)]
    |OrI(x, c @ Const), n @ Const| OrI::new(ShRUI::new(x, n), ShRUI::new(c, n)),
    #[rule(name = "before_xor", exact, explore)]
    |XOrI(x, c @ Const), n @ Const| XOrI::new(ShRUI::new(x, n), ShRUI::new(c, n)),
    #[rule(name = "after_left_shift", exact, explore)]
    |ShLI(x, Splat(up)), Splat(down)| masked_shift(x, &up, &down, ShrU, up.like(-1) >> &down),
    #[rule(name = "before_mask", exact, explore)]
    |AndI(x, c @ Const), n @ Const| AndI::new(ShRUI::new(x, n), ShRUI::new(c, n)),
];

static SHR_S: StaticFolder<ShRSI> = folder![
    #[rule(name = "twice", exact)]
    |ShRSI(x, Splat(a)), Splat(b)| if a.greater(&b, false).is_below(x.width()) {
        ShRSI::new(x, x.like(a.like(i128::from(x.width()) - 1).lesser(&(a + b), false)))
    }
];

static AND: StaticFolder<AndI> = folder![
    #[rule(name = "sign_is_masked")]
    |Sole(ShRSI(x, by @ Splat(n))), mask @ Splat(c)| if (&c << &n) >> n == c {
        AndI::new(ShRUI::new(x, by), mask)
    },
    #[rule(name = "mask_before_shift", exact, explore)]
    |ShLI(x, n @ Const), mask @ Const| ShLI::new(AndI::new(x, ShRUI::new(mask, n)), n),
];

static DIV_U: StaticFolder<DivUI> = folder![
    #[rule(name = "of_quotient")]
    |x @ Divided, Splat(c)| if !c.is_zero() {
        divide_twice(x, c)
    },
    #[rule(name = "power_of_two", exact)]
    |x, Splat(c), Op(div)| ShRUI::new_with(x, x.number(c.exact_log2()?.into()), div.exact),
];

static DIV_S: StaticFolder<DivSI> = folder![
    #[rule(name = "of_quotient")]
    |DivSI(x, Splat(a)), Splat(b)| DivSI::new(x, x.like(a.checked_mul(&b, true).filter(|c| !c.is_ones())?))
];

static REM_U: StaticFolder<RemUI> = folder![
    #[rule(name = "power_of_two", exact)]
    |x, Splat(c)| if c.is_power_of_two() {
        AndI::new(x, x.like(!-c))
    }
];

static SUB: StaticFolder<SubI> = folder![
    #[rule(name = "unsigned_remainder", explore)]
    |x, MulI(DivUI(x, y), y)| RemUI::new(x, y),
    #[rule(name = "signed_remainder", explore)]
    |x, MulI(DivSI(x, y), y)| RemSI::new(x, y),
];

static EXT_S: StaticFolder<ExtSI> = folder![
    #[rule(name = "as_shifts", exact, explore)]
    |cut @ TruncI(x), build @ Build| if x.ty() == build.result_type() && cut.width() > 0 {
        let n = x.number((x.width() - cut.width()).into());
        ShRSI::new(ShLI::new(x, n.clone()), n)
    }
];

static EXT_U: StaticFolder<ExtUI> = folder![
    #[rule(name = "as_mask", exact)]
    |cut @ TruncI(x), build @ Build| if x.ty() == build.result_type() {
        AndI::new(x, x.like(Int::ones(cut.width()).resize(x.width(), false)))
    }
];
