//! Gathers the multiples of one value, and the constants added to them.

use super::*;

pub static RULES: RuleSet = RuleSet::new("arith.linear", &[&ADD, &SUB, &MUL, &SHL, &XOR, &AND, &OR, &CMP]);

/// An operand that is `scale * x + offset`.
#[derive(Clone)]
struct Affine<'a> {
    x: Any<'a>,
    scale: Int,
    offset: Int,
}

fn affine(x: Any, scale: i128, offset: i128) -> Affine {
    Affine { x, scale: Int::new(x.width(), scale), offset: Int::new(x.width(), offset) }
}

impl Affine<'_> {
    fn times(self, factor: Int) -> Self {
        Self { x: self.x, scale: self.scale * &factor, offset: self.offset * factor }
    }

    fn negated(self) -> Self {
        Self { x: self.x, scale: -self.scale, offset: -self.offset }
    }

    fn shifted(self, by: Int) -> Self {
        Self { offset: self.offset + by, ..self }
    }

    fn plus(self, Self { x, scale, offset }: Self) -> Option<Self> {
        (self.x == x).then(|| Self { x, scale: self.scale + scale, offset: self.offset + offset })
    }

    fn complements(self, other: Self) -> bool {
        self.plus(other).is_some_and(|sum| sum.scale.is_zero() && sum.offset.is_ones())
    }

    /// The value, if at most one statement gives it.
    fn simple(self) -> Option<Operand> {
        let Self { x, scale, offset } = self;
        Some(match offset.is_zero() {
            _ if scale.is_zero() => x.like(offset).into(),
            true if scale.is_one() => x.into(),
            false if scale.is_one() => AddI::new(x, x.like(offset)).into(),
            _ if scale.is_ones() => SubI::new(x.like(offset), x).into(),
            true => MulI::new(x, x.like(scale)).into(),
            false => return None,
        })
    }

    /// The value, if it takes two statements.
    fn expanded(self) -> Option<Draft<AddI>> {
        let Self { x, scale, offset } = self;
        let is_simple = offset.is_zero() || (&scale + scale.like(1)).is_below(3);
        (!is_simple).then(|| AddI::new(MulI::new(x, x.like(scale)), x.like(offset)))
    }
}

matcher! {
    Affine<'a> {
        AddI(x, Splat(c)) => affine(x, 1, 0).shifted(c),
        SubI(Splat(c), x) => affine(x, -1, 0).shifted(c),
        XOrI(x, Ones) => affine(x, -1, -1),
        MulI(x, Splat(c)) => affine(x, 1, 0).times(c),
        ShLI(x, Splat(n)) => affine(x, 1, 0).times(two_to_the(n)?),
        AddI(x, x) => affine(x, 2, 0),
    }
}

pub fn two_to_the(n: Int) -> Option<Int> {
    n.is_below(n.width()).then(|| n.like(1) << n)
}

static ADD: StaticFolder<AddI> = folder![
    #[rule(name = "gather_constant", exact)]
    |a @ Affine, Splat(c)| ExactIf(!a.scale.is_zero(), a.shifted(c).simple()),
    #[rule(name = "gather_once")]
    |a @ Affine, x| a.plus(affine(x, 1, 0))?.simple(),
    #[rule(name = "gather")]
    |a @ Affine, b @ Affine| a.plus(b)?.simple(),
    #[rule(name = "expand_once", exact, explore)]
    |a @ Affine, x| a.plus(affine(x, 1, 0))?.expanded(),
    #[rule(name = "expand", exact, explore)]
    |a @ Affine, b @ Affine| a.plus(b)?.expanded(),
    #[rule(name = "double", exact, explore)]
    |x, x| MulI::new(x, x.number(2)),
    #[rule(name = "add_complement", exact, explore)]
    |XOrI(x, ones @ Ones), y| AddI::new(SubI::new(y, x), ones),
];

static SUB: StaticFolder<SubI> = folder![
    #[rule(name = "gather_constant", exact)]
    |Splat(c), a @ Affine| ExactIf(!a.scale.is_zero(), a.negated().shifted(c).simple()),
    #[rule(name = "gather_left")]
    |a @ Affine, x| a.plus(affine(x, -1, 0))?.simple(),
    #[rule(name = "gather_right")]
    |x, a @ Affine| a.negated().plus(affine(x, 1, 0))?.simple(),
    #[rule(name = "gather")]
    |a @ Affine, b @ Affine| a.plus(b.negated())?.simple(),
    #[rule(name = "subtract_complement", exact, explore)]
    |x, XOrI(y, Ones)| AddI::new(AddI::new(x, y), x.number(1)),
    #[rule(name = "from_complement", exact, explore)]
    |XOrI(x, ones @ Ones), y| SubI::new(ones, AddI::new(x, y)),
];

static MUL: StaticFolder<MulI> = folder![
    #[rule(name = "gather")]
    |a @ Affine, Splat(c)| a.times(c).simple(),
    #[rule(name = "minus_one", exact)]
    |x, Ones| SubI::new(x.number(0), x),
    #[rule(name = "distribute", exact, explore)]
    |a @ Affine, Splat(c)| a.times(c).expanded(),
    #[rule(name = "pull_scale", exact, explore)]
    |a @ Affine, y| if a.offset.is_zero() && y.as_constant().is_none() {
        MulI::new(MulI::new(a.x, y), y.like(a.scale))
    },
];

static SHL: StaticFolder<ShLI> = folder![
    #[rule(name = "gather")]
    |a @ Affine, Splat(n)| a.times(two_to_the(n)?).simple(),
    #[rule(name = "as_product", exact, explore)]
    |x, Splat(n)| MulI::new(x, x.like(two_to_the(n)?)),
];

static XOR: StaticFolder<XOrI> = folder![
    #[rule(name = "gather_complement")]
    |a @ Affine, ones @ Ones| a.negated().shifted(Int::ones(ones.width())).simple()
];

static AND: StaticFolder<AndI> = folder![
    #[rule(name = "complementary_sums", explore)]
    |x @ a @ Affine, b @ Affine| if a.complements(b) {
        x.number(0)
    }
];

static OR: StaticFolder<OrI> = folder![
    #[rule(name = "complementary_sums", explore)]
    |x @ a @ Affine, b @ Affine| if a.complements(b) {
        x.number(-1)
    }
];

static CMP: StaticFolder<CmpI> = folder![
    // The difference is never zero if its offset has a bit below all that the multiples reach.
    #[rule(name = "no_solution", explore)]
    |a @ Affine, x, Op(cmp)| {
        let Affine { scale, offset, .. } = a.plus(affine(x, -1, 0))?;
        if !(offset & !scale.filled_up()).is_zero() {
            cmp.predicate.decided_by(Orders::DIFFERENT)
        }
    }
];
