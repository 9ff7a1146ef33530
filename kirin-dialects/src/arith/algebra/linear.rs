//! Gathers the multiples of one value, and the constants added to them.
//!
//! Sums, products, left shifts and complements with a constant are all affine functions `scale * x + offset`. Integers
//! that wrap around form a ring, so such functions of one `x` can be added and scaled whatever overflows. A rule that
//! simplifies fires if the result takes at most one statement; one that explores, if it takes two.

use super::*;

pub static RULES: RuleSet = RuleSet::new("arith.linear", &[&ADD, &SUB, &MUL, &SHL, &XOR, &AND, &OR, &CMP]);

/// The function `scale * x + offset`.
#[derive(Clone)]
struct Line {
    scale: Int,
    offset: Int,
}

impl Line {
    fn new(x: Any, scale: i128, offset: i128) -> Self {
        let width = x.width();
        Self { scale: Int::new(width, scale), offset: Int::new(width, offset) }
    }

    fn times(self, factor: Int) -> Self {
        Self { scale: self.scale * &factor, offset: self.offset * factor }
    }

    fn negated(self) -> Self {
        Self { scale: -self.scale, offset: -self.offset }
    }

    fn plus(self, other: Self) -> Self {
        Self { scale: self.scale + other.scale, offset: self.offset + other.offset }
    }

    fn plus_constant(self, by: Int) -> Self {
        Self { scale: self.scale, offset: self.offset + by }
    }

    /// The sum with `count * x`.
    fn plus_multiple(self, count: i128) -> Self {
        Self { scale: self.scale.like(count) + self.scale, offset: self.offset }
    }

    /// Whether `other` is `~self`, which is `-1 - self`.
    fn complements(self, other: Self) -> bool {
        let sum = self.plus(other);
        sum.scale.is_zero() && sum.offset.is_ones()
    }

    /// Its value at `x`, if at most one statement gives that.
    fn in_one_statement(self, x: Any) -> Option<Operand> {
        let Self { scale, offset } = self;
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

    /// Its value at `x`, if that takes two statements.
    fn in_two_statements(self, x: Any) -> Option<Draft<AddI>> {
        let Self { scale, offset } = self;
        // One is enough without an offset, or with a scale of -1, 0 or 1.
        if offset.is_zero() || (&scale + scale.like(1)).is_below(3) {
            return None;
        }
        Some(AddI::new(MulI::new(x, x.like(scale)), x.like(offset)))
    }
}

/// An operand that is `f(x)`.
#[derive(Clone)]
struct Affine<'a> {
    x: Any<'a>,
    f: Line,
}

matcher! {
    Affine<'a> {
        AddI(x, Splat(c)) => Self { x, f: Line { scale: c.like(1), offset: c } },
        SubI(Splat(c), x) => Self { x, f: Line { scale: c.like(-1), offset: c } },
        // ~x = -x - 1
        XOrI(x, Ones) => Self { x, f: Line::new(x, -1, -1) },
        MulI(x, Splat(c)) => Self { x, f: Line { offset: c.like(0), scale: c } },
        ShLI(x, Splat(n)) => Self { x, f: Line { offset: n.like(0), scale: power_of_two(n)? } },
        AddI(x, x) => Self { x, f: Line::new(x, 2, 0) },
    }
}

static ADD: StaticFolder<AddI> = folder![
    // (s*x + o) + c = s*x + (o + c). If s is 0, x and its poison drop out, so the rule only refines.
    #[rule(name = "gather_constant", exact)]
    |Affine { x, f }, Splat(c)| ExactIf(!f.scale.is_zero(), f.plus_constant(c).in_one_statement(x)),
    // (s*x + o) + x = (s + 1)*x + o
    #[rule(name = "gather_once")]
    |Affine { x, f }, x| f.plus_multiple(1).in_one_statement(x),
    // (s*x + o) + (t*x + p) = (s + t)*x + (o + p)
    #[rule(name = "gather")]
    |Affine { x, f }, Affine { x, f: g }| f.plus(g).in_one_statement(x),
    // The same two, where the sum takes two statements.
    #[rule(name = "expand_once", exact, explore)]
    |Affine { x, f }, x| f.plus_multiple(1).in_two_statements(x),
    #[rule(name = "expand", exact, explore)]
    |Affine { x, f }, Affine { x, f: g }| f.plus(g).in_two_statements(x),
    #[rule(name = "double", exact, explore)]
    |x, x| MulI::new(x, x.number(2)),
    // ~x + y = (y - x) - 1
    #[rule(name = "add_complement", exact, explore)]
    |XOrI(x, ones @ Ones), y| AddI::new(SubI::new(y, x), ones),
];

static SUB: StaticFolder<SubI> = folder![
    // c - (s*x + o) = -s*x + (c - o). If s is 0, x and its poison drop out, so the rule only refines.
    #[rule(name = "gather_constant", exact)]
    |Splat(c), Affine { x, f }| ExactIf(!f.scale.is_zero(), f.negated().plus_constant(c).in_one_statement(x)),
    // (s*x + o) - x = (s - 1)*x + o
    #[rule(name = "gather_left")]
    |Affine { x, f }, x| f.plus_multiple(-1).in_one_statement(x),
    // x - (s*x + o) = (1 - s)*x - o
    #[rule(name = "gather_right")]
    |x, Affine { x, f }| f.negated().plus_multiple(1).in_one_statement(x),
    // (s*x + o) - (t*x + p) = (s - t)*x + (o - p)
    #[rule(name = "gather")]
    |Affine { x, f }, Affine { x, f: g }| f.plus(g.negated()).in_one_statement(x),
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
    |Affine { x, f }, Splat(c)| f.times(c).in_one_statement(x),
    #[rule(name = "minus_one", exact)]
    |x, Ones| SubI::new(x.number(0), x),
    // The same, where the product takes two statements.
    #[rule(name = "distribute", exact, explore)]
    |Affine { x, f }, Splat(c)| f.times(c).in_two_statements(x),
    // (s*x) * y = (x * y) * s
    #[rule(name = "pull_scale", exact, explore)]
    |Affine { x, f }, y| if f.offset.is_zero() && y.as_constant().is_none() {
        MulI::new(MulI::new(x, y), y.like(f.scale))
    },
];

static SHL: StaticFolder<ShLI> = folder![
    // (s*x + o) << n = (s << n)*x + (o << n)
    #[rule(name = "gather")]
    |Affine { x, f }, Splat(n)| f.times(power_of_two(n)?).in_one_statement(x),
    // x << n = x * 2^n
    #[rule(name = "as_product", exact, explore)]
    |x, Splat(n)| MulI::new(x, x.like(power_of_two(n)?)),
];

static XOR: StaticFolder<XOrI> = folder![
    // ~(s*x + o) = -s*x - o - 1
    #[rule(name = "gather_complement")]
    |Affine { x, f }, ones @ Ones| f.negated().plus_constant(Int::ones(ones.width())).in_one_statement(x)
];

static AND: StaticFolder<AndI> = folder![
    // a & ~a = 0, however the two are written: (x - 1) & -x, for instance.
    #[rule(name = "complementary_sums", explore)]
    |Affine { x, f }, Affine { x, f: g }| if f.complements(g) {
        x.number(0)
    }
];

static OR: StaticFolder<OrI> = folder![
    // a | ~a = -1, however the two are written.
    #[rule(name = "complementary_sums", explore)]
    |Affine { x, f }, Affine { x, f: g }| if f.complements(g) {
        x.number(-1)
    }
];

static CMP: StaticFolder<CmpI> = folder![
    // s*x + o != x, if o has a one below the lowest one of s - 1: no multiple of s - 1 can cancel that bit.
    #[rule(name = "no_solution", explore)]
    |Affine { x, f }, x, Op(cmp)| {
        let Line { scale, offset } = f.plus_multiple(-1);
        if !(offset & !scale.filled_up()).is_zero() {
            cmp.predicate.decided_by(Orders::DIFFERENT)
        }
    }
];
