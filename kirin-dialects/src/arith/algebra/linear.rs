//! Gathers the multiples of one value, and the constants added to them.
//!
//! Sums, products, left shifts and complements with a constant are all affine functions `scale * x + offset`. Integers
//! that wrap around form a ring, so such functions of one `x` can be added and scaled whatever overflows. A rule that
//! simplifies fires if the result takes at most one statement; one that explores, if it takes two.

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

    fn plus_constant(self, by: Int) -> Self {
        Self { offset: self.offset + by, ..self }
    }

    /// The sum, if both are functions of the same value.
    fn plus(self, Self { x, scale, offset }: Self) -> Option<Self> {
        (self.x == x).then(|| Self { x, scale: self.scale + scale, offset: self.offset + offset })
    }

    /// Whether `other` is `~self`, which is `-1 - self`.
    fn complements(self, other: Self) -> bool {
        self.plus(other).is_some_and(|sum| sum.scale.is_zero() && sum.offset.is_ones())
    }

    /// The value, if at most one statement gives it.
    fn into_one_statement(self) -> Option<Operand> {
        let Self { x, scale, offset } = self;
        let has_offset = !offset.is_zero();
        if scale.is_zero() {
            Some(x.like(offset).into())
        } else if scale.is_one() {
            Some(if has_offset { AddI::new(x, x.like(offset)).into() } else { x.into() })
        } else if scale.is_ones() {
            Some(SubI::new(x.like(offset), x).into())
        } else if has_offset {
            None
        } else {
            Some(MulI::new(x, x.like(scale)).into())
        }
    }

    /// The value, if it takes two statements.
    fn into_two_statements(self) -> Option<Draft<AddI>> {
        let Self { x, scale, offset } = self;
        // One is enough without an offset, or with a scale of -1, 0 or 1.
        if offset.is_zero() || (&scale + scale.like(1)).is_below(3) {
            return None;
        }
        Some(AddI::new(MulI::new(x, x.like(scale)), x.like(offset)))
    }
}

matcher! {
    Affine<'a> {
        AddI(x, Splat(c)) => affine(x, 1, 0).plus_constant(c),
        SubI(Splat(c), x) => affine(x, -1, 0).plus_constant(c),
        // ~x = -x - 1
        XOrI(x, Ones) => affine(x, -1, -1),
        MulI(x, Splat(c)) => affine(x, 1, 0).times(c),
        ShLI(x, Splat(n)) => affine(x, 1, 0).times(power_of_two(n)?),
        AddI(x, x) => affine(x, 2, 0),
    }
}

static ADD: StaticFolder<AddI> = folder![
    // (s*x + o) + c = s*x + (o + c). If s is 0, x and its poison drop out, so the rule only refines.
    #[rule(name = "gather_constant", exact)]
    |a @ Affine, Splat(c)| ExactIf(!a.scale.is_zero(), a.plus_constant(c).into_one_statement()),
    // (s*x + o) + x = (s + 1)*x + o
    #[rule(name = "gather_once")]
    |a @ Affine, x| a.plus(affine(x, 1, 0))?.into_one_statement(),
    // (s*x + o) + (t*x + p) = (s + t)*x + (o + p)
    #[rule(name = "gather")]
    |a @ Affine, b @ Affine| a.plus(b)?.into_one_statement(),
    // The same two, where the sum takes two statements.
    #[rule(name = "expand_once", exact, explore)]
    |a @ Affine, x| a.plus(affine(x, 1, 0))?.into_two_statements(),
    #[rule(name = "expand", exact, explore)]
    |a @ Affine, b @ Affine| a.plus(b)?.into_two_statements(),
    #[rule(name = "double", exact, explore)]
    |x, x| MulI::new(x, x.number(2)),
    // ~x + y = (y - x) - 1
    #[rule(name = "add_complement", exact, explore)]
    |XOrI(x, ones @ Ones), y| AddI::new(SubI::new(y, x), ones),
];

static SUB: StaticFolder<SubI> = folder![
    // c - (s*x + o) = -s*x + (c - o). If s is 0, x and its poison drop out, so the rule only refines.
    #[rule(name = "gather_constant", exact)]
    |Splat(c), a @ Affine| ExactIf(!a.scale.is_zero(), a.negated().plus_constant(c).into_one_statement()),
    // (s*x + o) - x = (s - 1)*x + o
    #[rule(name = "gather_left")]
    |a @ Affine, x| a.plus(affine(x, -1, 0))?.into_one_statement(),
    // x - (s*x + o) = (1 - s)*x - o
    #[rule(name = "gather_right")]
    |x, a @ Affine| a.negated().plus(affine(x, 1, 0))?.into_one_statement(),
    // (s*x + o) - (t*x + p) = (s - t)*x + (o - p)
    #[rule(name = "gather")]
    |a @ Affine, b @ Affine| a.plus(b.negated())?.into_one_statement(),
    // x - ~y = (x + y) + 1
    #[rule(name = "subtract_complement", exact, explore)]
    |x, XOrI(y, Ones)| AddI::new(AddI::new(x, y), x.number(1)),
    // ~x - y = -1 - (x + y)
    #[rule(name = "from_complement", exact, explore)]
    |XOrI(x, ones @ Ones), y| SubI::new(ones, AddI::new(x, y)),
];

static MUL: StaticFolder<MulI> = folder![
    // (s*x + o) * c = (s*c)*x + o*c
    #[rule(name = "gather")]
    |a @ Affine, Splat(c)| a.times(c).into_one_statement(),
    #[rule(name = "minus_one", exact)]
    |x, Ones| SubI::new(x.number(0), x),
    // The same, where the product takes two statements.
    #[rule(name = "distribute", exact, explore)]
    |a @ Affine, Splat(c)| a.times(c).into_two_statements(),
    // (s*x) * y = (x * y) * s
    #[rule(name = "pull_scale", exact, explore)]
    |a @ Affine, y| if a.offset.is_zero() && y.as_constant().is_none() {
        MulI::new(MulI::new(a.x, y), y.like(a.scale))
    },
];

static SHL: StaticFolder<ShLI> = folder![
    // (s*x + o) << n = (s << n)*x + (o << n)
    #[rule(name = "gather")]
    |a @ Affine, Splat(n)| a.times(power_of_two(n)?).into_one_statement(),
    // x << n = x * 2^n
    #[rule(name = "as_product", exact, explore)]
    |x, Splat(n)| MulI::new(x, x.like(power_of_two(n)?)),
];

static XOR: StaticFolder<XOrI> = folder![
    // ~(s*x + o) = -s*x - o - 1
    #[rule(name = "gather_complement")]
    |a @ Affine, ones @ Ones| a.negated().plus_constant(Int::ones(ones.width())).into_one_statement()
];

static AND: StaticFolder<AndI> = folder![
    // a & ~a = 0, however the two are written: (x - 1) & -x, for instance.
    #[rule(name = "complementary_sums", explore)]
    |x @ a @ Affine, b @ Affine| if a.complements(b) {
        x.number(0)
    }
];

static OR: StaticFolder<OrI> = folder![
    // a | ~a = -1, however the two are written.
    #[rule(name = "complementary_sums", explore)]
    |x @ a @ Affine, b @ Affine| if a.complements(b) {
        x.number(-1)
    }
];

static CMP: StaticFolder<CmpI> = folder![
    // s*x + o != x, if o has a one below the lowest one of s - 1: no multiple of s - 1 can cancel that bit.
    #[rule(name = "no_solution", explore)]
    |a @ Affine, x, Op(cmp)| {
        let Affine { scale, offset, .. } = a.plus(affine(x, -1, 0))?;
        if !(offset & !scale.filled_up()).is_zero() {
            cmp.predicate.decided_by(Orders::DIFFERENT)
        }
    }
];
