//! Skips a statement that changes only bits which its user ignores.

use super::*;

pub static RULES: RuleSet = RuleSet::new("arith.demand", &[&AND, &OR, &MUL, &SHL, &SHR, &TRUNC]);

/// An operand that equals the value, except perhaps in these bits.
#[derive(Clone)]
struct Near<'a>(Any<'a>, Int);

impl<'a> Near<'a> {
    /// The value, if it agrees with the operand in the bits `demanded`.
    fn within(self, demanded: Int) -> Option<Any<'a>> {
        (self.1 & demanded).is_zero().then_some(self.0)
    }
}

/// All but the `count` top bits of `x`.
fn low(x: Any, count: u32) -> Int {
    Int::ones(x.width()).shift_right_unsigned(count)
}

matcher! {
    Near<'a> {
        AndI(x, y) => Self(x, x.bits().maybe_ones() & y.bits().maybe_zeros()),
        OrI(x, y) => Self(x, x.bits().maybe_zeros() & y.bits().maybe_ones()),
        XOrI(x, y) => Self(x, y.bits().maybe_ones()),
        // A carry can reach every bit above the lowest that is added.
        AddI(x, y) | SubI(x, y) => Self(x, y.bits().maybe_ones().filled_up()),
        // x * y is x + x * (y - 1).
        MulI(x, y) => Self(x, (y.bits() - KnownBits::from(Int::new(x.width(), 1))).maybe_ones().filled_up()),
        MulI(x, x) => Self(x, Int::new(x.width(), -2)),
        SubI(y, x) => Self(x, y.bits().maybe_ones() | Int::new(x.width(), -2)),
        wide @ ExtSI(cut @ TruncI(x)) if x.ty() == wide.ty() => Self(x, !low(x, x.width() - cut.width())),
    }
}

static AND: StaticFolder<AndI> = folder![
    #[rule(name = "masked_change")]
    |x @ Near, y| AndI::new(x.within(y.bits().maybe_ones())?, y),
];

static OR: StaticFolder<OrI> = folder![
    #[rule(name = "covered_change")]
    |x @ Near, y| OrI::new(x.within(y.bits().maybe_zeros())?, y),
];

static MUL: StaticFolder<MulI> = folder![
    #[rule(name = "lost_change")]
    |x @ Near, y @ Splat(c)| MulI::new(x.within(low(y, c.trailing_zeros()))?, y),
];

static SHL: StaticFolder<ShLI> = folder![
    #[rule(name = "lost_change")]
    |x @ Near, y @ Splat(n)| ShLI::new(x.within(n.like(-1) >> n)?, y)
];

static SHR: RuleSet = for_each!(
    [ShRUI, ShRSI],
    folder![
        #[rule(name = "lost_change")]
        |x @ Near, y @ Splat(n)| This::new(x.within(n.like(-1) << n)?, y),
    ]
);

static TRUNC: StaticFolder<TruncI> = folder![
    #[rule(name = "lost_change")]
    |wide @ x @ Near, build @ Build| {
        let ty = build.result_type();
        TruncI::new(x.within(low(wide, wide.width() - ty.element().bit_width()?))?, ty.clone())
    }
];
