//! Does arithmetic at the width that its values have, which undoes C's integer promotions.
//!
//! Two facts carry most rules. The low bits of a sum, difference, product or bitwise operation depend only on the low
//! bits of its operands, so a truncation moves into them. Bitwise operations and selections treat all the bits that an
//! extension adds alike, so an extension moves out of them.

use super::*;

pub static RULES: RuleSet =
    RuleSet::new("arith.narrow", &[&CMP, &TRUNC, &BITWISE, &AND, &SHR_U, &SHR_S, &SELECT, &EXT_U, &EXT_S]);

/// An operand that is `sext(narrow)` or `zext(narrow)`.
#[derive(Clone, Copy)]
struct Widened<'a> {
    narrow: Any<'a>,
    is_signed: bool,
}

matcher! {
    Widened<'a> {
        ExtUI(narrow) => Self { narrow, is_signed: UNSIGNED },
        ExtSI(narrow) => Self { narrow, is_signed: SIGNED },
    }
}

impl Widened<'_> {
    /// The narrow constant that the same extension turns into `c`, if there is one.
    fn narrow_constant(self, c: &Int) -> Option<Constant> {
        let truncated = c.resize(self.narrow.width(), UNSIGNED);
        (truncated.resize(c.width(), self.is_signed) == *c).then(|| self.narrow.like(truncated))
    }
}

/// `narrow`, extended to the type of the result.
fn extend(narrow: impl Into<Operand>, is_signed: bool, build: Build) -> Draft {
    let ty = build.result_type().clone();
    if is_signed { ExtSI::new(narrow, ty).erase() } else { ExtUI::new(narrow, ty).erase() }
}

/// An operand whose low bits follow from the low bits of `x` and `y`.
#[derive(Clone, Copy)]
struct Modular<'a> {
    operator: Operator,
    x: Any<'a>,
    y: Any<'a>,
}

matcher! {
    Modular<'a> {
        AddI(x, y) => Self { operator: Add, x, y },
        SubI(x, y) => Self { operator: Sub, x, y },
        MulI(x, y) => Self { operator: Mul, x, y },
        AndI(x, y) => Self { operator: And, x, y },
        OrI(x, y) => Self { operator: Or, x, y },
        XOrI(x, y) => Self { operator: Xor, x, y },
    }
}

/// The same, for an extension of `narrow` and the value `other`.
#[derive(Clone, Copy)]
struct Promoted<'a> {
    operator: Operator,
    narrow: Any<'a>,
    other: Any<'a>,
}

matcher! {
    Promoted<'a> {
        AddI(x @ Widened, other) => Self { operator: Add, narrow: x.narrow, other },
        SubI(x @ Widened, other) => Self { operator: Sub, narrow: x.narrow, other },
        SubI(other, x @ Widened) => Self { operator: SubFrom, narrow: x.narrow, other },
        MulI(x @ Widened, other) => Self { operator: Mul, narrow: x.narrow, other },
        AndI(x @ Widened, other) => Self { operator: And, narrow: x.narrow, other },
        OrI(x @ Widened, other) => Self { operator: Or, narrow: x.narrow, other },
        XOrI(x @ Widened, other) => Self { operator: Xor, narrow: x.narrow, other },
    }
}

/// `x`, truncated to the type of the result.
fn truncate(x: Any, build: Build) -> Draft<TruncI> {
    TruncI::new(x, build.result_type().clone())
}

static CMP: StaticFolder<CmpI> = folder![
    // cmp(ext(x), ext(k)) = cmp(x, k). Values widened with zeros are not negative, so their order is the unsigned one.
    #[rule(name = "narrow_constant", exact)]
    |x @ Widened, Splat(c), Op(cmp)| {
        let predicate = if x.is_signed { cmp.predicate } else { cmp.predicate.unsigned() };
        CmpI::new(predicate, x.narrow, x.narrow_constant(&c)?)
    },
    // trunc(x) <u k is x <u zext(k), if only zeros were cut off.
    #[rule(name = "nothing_was_cut", explore)]
    |cut @ TruncI(x), Splat(k), Op(cmp)| {
        if !cmp.predicate.is_signed() && x.range().most(UNSIGNED).shift_right_unsigned(cut.width()).is_zero() {
            CmpI::new(cmp.predicate, x, k.resize(x.width(), UNSIGNED))
        }
    },
    // (x & 1) != 0 is trunc(x) to an i1.
    #[rule(name = "lowest_bit", exact, explore)]
    |AndI(x, One), Zero, Op(cmp), build @ Build| {
        if cmp.predicate == Ne && x.width() > 1 && FixedIntLike::accepts(x.ty()) {
            truncate(x, build)
        }
    },
];

static TRUNC: StaticFolder<TruncI> = folder![
    // trunc(ext(x) op y) = x op trunc(y), if the result has the type of x.
    #[rule(name = "promoted", exact)]
    |Sole(Promoted { operator, narrow: x, other: y }), build @ Build| if x.ty() == build.result_type() {
        operator.draft(x, truncate(y, build))
    },
    // trunc(x op y) = trunc(x) op trunc(y)
    #[rule(name = "cut_operands", exact, explore)]
    |Modular { operator, x, y }, build @ Build| operator.draft(truncate(x, build), truncate(y, build)),
    // trunc(x << n) = trunc(x) << n, if n is below the narrow width.
    #[rule(name = "cut_before_shift", exact, explore)]
    |ShLI(x, by @ Splat(n)), build @ Build| if n.is_below(build.result_type().element().bit_width()?) {
        ShLI::new(truncate(x, build), truncate(by, build))
    },
    // trunc(sext(x) >>u n) = x >>s min(n, width - 1), if the zeros that the shift brings in are cut off.
    #[rule(name = "of_shifted_extension")]
    |ShRUI(wide @ ExtSI(x), Splat(n)), build @ Build| {
        if x.ty() == build.result_type() && n.is_below(wide.width() - x.width() + 1) {
            let amount = n.lesser(&n.like(i128::from(x.width()) - 1), UNSIGNED);
            ShRSI::new(x, x.like(amount.resize(x.width(), UNSIGNED)))
        }
    },
    // trunc(c ? x : y) = (c ? trunc(x) : trunc(y))
    #[rule(name = "cut_arms", exact, explore)]
    |Select(c, x, y), build @ Build| Select::new(c, truncate(x, build), truncate(y, build)),
];

static BITWISE: RuleSet = for_each!(
    [AndI, OrI, XOrI],
    folder![
        // ext(x) op ext(k) = ext(x op k)
        #[rule(name = "narrow_constant", exact, explore)]
        |x @ Widened, Splat(c), build @ Build| extend(This::new(x.narrow, x.narrow_constant(&c)?), x.is_signed, build),
    ]
);

static AND: StaticFolder<AndI> = folder![
    // sext(x) & zext(k) = zext(x & k)
    #[rule(name = "narrow_mask", exact, explore)]
    |ExtSI(x), Splat(c), build @ Build| {
        let mask = Widened { narrow: x, is_signed: UNSIGNED }.narrow_constant(&c)?;
        extend(AndI::new(x, mask), UNSIGNED, build)
    },
];

static SHR_U: StaticFolder<ShRUI> = folder![
    // zext(x) >>u n = zext(x >>u n), if n is below the narrow width.
    #[rule(name = "narrow", exact, explore)]
    |ExtUI(x), Splat(n), build @ Build| if n.is_below(x.width()) {
        extend(ShRUI::new(x, x.like(n.resize(x.width(), UNSIGNED))), UNSIGNED, build)
    },
];

static SHR_S: StaticFolder<ShRSI> = folder![
    // sext(x) >>s n = sext(x >>s min(n, narrow width - 1)), if n is below the wide width.
    #[rule(name = "narrow", exact, explore)]
    |ExtSI(x), Splat(n), build @ Build| {
        let sign_position = n.like(x.width().checked_sub(1)?.into());
        if n.is_below(n.width()) {
            let amount = n.lesser(&sign_position, UNSIGNED).resize(x.width(), UNSIGNED);
            extend(ShRSI::new(x, x.like(amount)), SIGNED, build)
        }
    },
];

static SELECT: StaticFolder<Select> = folder![
    // (c ? ext(x) : ext(y)) = ext(c ? x : y), for one kind of extension from one type.
    #[rule(name = "narrow_arms", exact, explore)]
    |c, x @ Widened, y @ Widened, build @ Build| if x.is_signed == y.is_signed && x.narrow.ty() == y.narrow.ty() {
        extend(Select::new(c, x.narrow, y.narrow), x.is_signed, build)
    },
    // The same, where one arm is a constant that the narrow type holds.
    #[rule(name = "narrow_if_true", exact, explore)]
    |c, x @ Widened, Splat(k), build @ Build| {
        let k = x.narrow_constant(&k)?;
        extend(Select::new(c, x.narrow, k), x.is_signed, build)
    },
    #[rule(name = "narrow_if_false", exact, explore)]
    |c, Splat(k), y @ Widened, build @ Build| {
        let k = y.narrow_constant(&k)?;
        extend(Select::new(c, k, y.narrow), y.is_signed, build)
    },
];

/// The rules of both extensions. The sign of a value is a shift by `$shift`.
macro_rules! extension {
    ($extend:ident, $shift:ident) => {
        folder![
            // ext(x op k) = ext(x) op ext(k), for a bitwise op and a constant k.
            #[rule(name = "widen_bitwise", exact, explore)]
            |Bitwise(operator, x, y), build @ Build| if y.as_constant().is_some() {
                let [x, y] = [x, y].map(|narrow| $extend::new(narrow, build.result_type().clone()));
                operator.draft(x, y)
            },
            // ext(c ? a : b) = (c ? ext(a) : ext(b))
            #[rule(name = "of_constant_arms", exact)]
            |Sole(Select(c, a @ Const, b @ Const)), build @ Build| {
                let [a, b] = [a, b].map(|arm| $extend::new(arm, build.result_type().clone()));
                Select::new(c, a, b)
            },
            // zext(x <s 0) = x >>u (width - 1), and sext(x <s 0) = x >>s (width - 1)
            #[rule(name = "of_sign", exact, explore)]
            |CmpI { predicate: Slt, lhs: x, rhs: Zero }, build @ Build| if x.ty() == build.result_type() {
                $shift::new(x, x.number(i128::from(x.width()) - 1))
            },
        ]
    };
}

static EXT_U: StaticFolder<ExtUI> = folder![
    ..extension!(ExtUI, ShRUI),
    // zext(x != 0) = minu(x, 1)
    #[rule(name = "of_nonzero", exact, explore)]
    |CmpI { predicate: Ne, lhs: x, rhs: Zero }, build @ Build| if x.ty() == build.result_type() {
        MinUI::new(x, x.number(1))
    },
];
static EXT_S: StaticFolder<ExtSI> = extension!(ExtSI, ShRSI);
