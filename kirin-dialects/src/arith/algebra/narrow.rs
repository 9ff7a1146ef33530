//! Does arithmetic at the width that its values have, which undoes C's integer promotions.

use super::*;

pub static RULES: RuleSet =
    RuleSet::new("arith.narrow", &[&CMP, &TRUNC, &BITWISE, &AND, &SHR_U, &SHR_S, &SELECT, &EXT_U, &EXT_S]);

/// An operand that is a value widened, by its sign or with zeros.
#[derive(Clone, Copy)]
struct Widened<'a>(Any<'a>, bool);

matcher! {
    Widened<'a> {
        ExtUI(x) => Self(x, false),
        ExtSI(x) => Self(x, true),
    }
}

impl Widened<'_> {
    /// The constant that is widened to `c` in the same way.
    fn fit(self, c: &Int) -> Option<Constant> {
        let cut = c.resize(self.0.width(), false);
        (cut.resize(c.width(), self.1) == *c).then(|| self.0.like(cut))
    }

    fn like(self, narrow: impl Into<Operand>, build: Build) -> Draft {
        let ty = build.result_type().clone();
        if self.1 { ExtSI::new(narrow, ty).erase() } else { ExtUI::new(narrow, ty).erase() }
    }
}

/// An operand whose low bits follow from the low bits of its two operands.
#[derive(Clone, Copy)]
struct Modular<'a>(Operator, Any<'a>, Any<'a>);

matcher! {
    Modular<'a> {
        AddI(x, y) => Self(Add, x, y),
        SubI(x, y) => Self(Sub, x, y),
        MulI(x, y) => Self(Mul, x, y),
        AndI(x, y) => Self(And, x, y),
        OrI(x, y) => Self(Or, x, y),
        XOrI(x, y) => Self(Xor, x, y),
    }
}

/// The same, where one of the two is widened.
#[derive(Clone, Copy)]
struct Promoted<'a>(Operator, Widened<'a>, Any<'a>);

matcher! {
    Promoted<'a> {
        AddI(x @ Widened, y) => Self(Add, x, y),
        SubI(x @ Widened, y) => Self(Sub, x, y),
        SubI(y, x @ Widened) => Self(SubFrom, x, y),
        MulI(x @ Widened, y) => Self(Mul, x, y),
        AndI(x @ Widened, y) => Self(And, x, y),
        OrI(x @ Widened, y) => Self(Or, x, y),
        XOrI(x @ Widened, y) => Self(Xor, x, y),
    }
}

fn cut(x: Any, build: Build) -> Draft<TruncI> {
    TruncI::new(x, build.result_type().clone())
}

static CMP: StaticFolder<CmpI> = folder![
    #[rule(name = "narrow_constant", exact)]
    |x @ Widened, Splat(c), Op(cmp)| CmpI::new(
        if x.1 { cmp.predicate } else { cmp.predicate.unsigned() },
        x.0,
        x.fit(&c)?
    ),
    #[rule(name = "lowest_bit", exact, explore)]
    |AndI(x, One), Zero, Op(cmp), build @ Build| if cmp.predicate == Ne
        && x.width() > 1
        && FixedIntLike::accepts(x.ty())
    {
        cut(x, build)
    },
];

static TRUNC: StaticFolder<TruncI> = folder![
    #[rule(name = "promoted", exact)]
    |Sole(Promoted(operator, Widened(x, _), y)): Sole<Promoted>, build: Build| if x.ty() == build.result_type() {
        operator.draft(x, cut(y, build))
    },
    #[rule(name = "cut_operands", exact, explore)]
    |Modular(operator, x, y): Modular, build: Build| operator.draft(cut(x, build), cut(y, build)),
    #[rule(name = "cut_before_shift", exact, explore)]
    |ShLI(x, by @ Splat(n)), build @ Build| if n.is_below(build.result_type().element().bit_width()?) {
        ShLI::new(cut(x, build), cut(by, build))
    },
    #[rule(name = "cut_arms", exact, explore)]
    |Select(c, x, y), build @ Build| Select::new(c, cut(x, build), cut(y, build)),
];

static BITWISE: RuleSet = for_each!(
    [AndI, OrI, XOrI],
    folder![
        #[rule(name = "narrow_constant", exact, explore)]
        |x @ Widened, Splat(c), build @ Build| x.like(This::new(x.0, x.fit(&c)?), build),
    ]
);

static AND: StaticFolder<AndI> = folder![
    #[rule(name = "narrow_mask", exact, explore)]
    |ExtSI(x), Splat(c), build @ Build| Widened(x, false).like(AndI::new(x, Widened(x, false).fit(&c)?), build),
];

static SHR_U: StaticFolder<ShRUI> = folder![
    #[rule(name = "narrow", exact, explore)]
    |ExtUI(x), Splat(n), build @ Build| if n.is_below(x.width()) {
        Widened(x, false).like(ShRUI::new(x, x.like(n.resize(x.width(), false))), build)
    },
];

static SHR_S: StaticFolder<ShRSI> = folder![
    #[rule(name = "narrow", exact, explore)]
    |ExtSI(x), Splat(n), build @ Build| {
        let most = n.like(x.width().checked_sub(1)?.into());
        if n.is_below(n.width()) {
            Widened(x, true).like(ShRSI::new(x, x.like(n.lesser(&most, false).resize(x.width(), false))), build)
        }
    },
];

static SELECT: StaticFolder<Select> = folder![
    #[rule(name = "narrow_arms", exact, explore)]
    |c, x @ Widened, y @ Widened, build @ Build| if x.1 == y.1 && x.0.ty() == y.0.ty() {
        x.like(Select::new(c, x.0, y.0), build)
    },
    #[rule(name = "narrow_if_true", exact, explore)]
    |c, x @ Widened, Splat(k), build @ Build| x.like(Select::new(c, x.0, x.fit(&k)?), build),
    #[rule(name = "narrow_if_false", exact, explore)]
    |c, Splat(k), y @ Widened, build @ Build| y.like(Select::new(c, y.fit(&k)?, y.0), build),
];

/// The rules of both extensions. The sign of a value is a shift by `$shift`.
macro_rules! extension {
    ($extend:ident, $shift:ident) => {
        folder![
            #[rule(name = "widen_bitwise", exact, explore)]
            |Modular(operator, x, y): Modular, build: Build| if matches!(operator, And | Or | Xor)
                && y.as_constant().is_some()
            {
                let [x, y] = [x, y].map(|narrow| $extend::new(narrow, build.result_type().clone()));
                operator.draft(x, y)
            },
            #[rule(name = "of_constant_arms", exact)]
            |Sole(Select(c, a @ Const, b @ Const)), build @ Build| {
                let [a, b] = [a, b].map(|arm| $extend::new(arm, build.result_type().clone()));
                Select::new(c, a, b)
            },
            #[rule(name = "of_sign", exact, explore)]
            |cmp @ CmpI(x, Zero), build @ Build| if cmp.predicate == Slt && x.ty() == build.result_type() {
                $shift::new(x, x.number(i128::from(x.width()) - 1))
            },
        ]
    };
}

static EXT_U: StaticFolder<ExtUI> = folder![
    ..extension!(ExtUI, ShRUI),
    #[rule(name = "of_nonzero", exact, explore)]
    |cmp @ CmpI(x, Zero), build @ Build| if cmp.predicate == Ne && x.ty() == build.result_type() {
        MinUI::new(x, x.number(1))
    },
];
static EXT_S: StaticFolder<ExtSI> = extension!(ExtSI, ShRSI);
