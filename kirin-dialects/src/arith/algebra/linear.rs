//! Gathers the multiples of one value, and the constants added to them.

use kirin_fold::prelude::*;

use crate::arith::{AddI, AndI, CmpI, MulI, OrI, ShLI, SubI, XOrI};

/// An operand that is `scale * x + offset`.
#[derive(Clone)]
struct Affine<'a> {
    x: Any<'a>,
    scale: Int,
    offset: Int,
}

impl<'a> Affine<'a> {
    fn new(x: Any<'a>, scale: i128, offset: Int) -> Self {
        Self { x, scale: offset.like(scale), offset }
    }

    fn scaled(x: Any<'a>, scale: Int) -> Self {
        Self { x, offset: scale.like(0), scale }
    }

    fn itself(x: Any<'a>) -> Self {
        Self::new(x, 1, Int::zero(x.width()))
    }

    fn times(self, factor: &Int) -> Self {
        Self { x: self.x, scale: self.scale * factor, offset: self.offset * factor }
    }

    fn negated(self) -> Self {
        let minus_one = self.scale.like(-1);
        self.times(&minus_one)
    }

    fn shifted(self, offset: &Int) -> Self {
        Self { offset: self.offset + offset, ..self }
    }

    fn plus(self, other: Self) -> Option<Self> {
        (self.x == other.x).then(|| Self {
            x: self.x,
            scale: self.scale + other.scale,
            offset: self.offset + other.offset,
        })
    }

    fn complements(self, other: Self) -> bool {
        self.plus(other).is_some_and(|sum| sum.scale.is_zero() && sum.offset.is_ones())
    }

    /// Whether it is zero for no `x`, since its offset has a bit below all that the multiples reach.
    fn is_never_zero(&self) -> bool {
        self.offset.trailing_zeros() < self.scale.trailing_zeros()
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
        let is_simple = offset.is_zero() || scale.is_zero() || scale.is_one() || scale.is_ones();
        (!is_simple).then(|| AddI::new(MulI::new(x, x.like(scale)), x.like(offset)))
    }
}

matcher! {
    Affine<'a> {
        Of(_, (x, Splat(c))): Of<AddI, (Any<'a>, Splat)> => Some(Self::new(x, 1, c)),
        Of(_, (Splat(c), x)): Of<SubI, (Splat, Any<'a>)> => Some(Self::new(x, -1, c)),
        Of(_, (x, _)): Of<XOrI, (Any<'a>, Ones<'a>)> => Some(Self::new(x, -1, Int::ones(x.width()))),
        Of(_, (x, Splat(c))): Of<MulI, (Any<'a>, Splat)> => Some(Self::scaled(x, c)),
        Of(_, (x, Splat(n))): Of<ShLI, (Any<'a>, Splat)> => power_of_two(&n).map(|scale| Self::scaled(x, scale)),
        Of(_, (x, y)): Of<AddI, (Any<'a>, Any<'a>)> => (x == y).then(|| Self::scaled(x, Int::new(x.width(), 2))),
    }
}

fn power_of_two(exponent: &Int) -> Option<Int> {
    Some(exponent.like(1).shift_left(exponent.below(exponent.width())?))
}

pub static ADD: StaticFolder<AddI> = folder![
    #[rule(name = "gather_constant", exact)]
    |a: Affine, Splat(c): Splat| ExactIf(!a.scale.is_zero(), a.shifted(&c).simple()),
    #[rule(name = "gather_once")]
    |a: Affine, x: Any| a.plus(Affine::itself(x))?.simple(),
    #[rule(name = "gather")]
    |a: Affine, b: Affine| a.plus(b)?.simple(),
    #[rule(name = "expand_once", exact, explore)]
    |a: Affine, x: Any| a.plus(Affine::itself(x))?.expanded(),
    #[rule(name = "expand", exact, explore)]
    |a: Affine, b: Affine| a.plus(b)?.expanded(),
    #[rule(name = "double", exact, explore)]
    |x: Any, y: Any| (x == y).then(|| MulI::new(x, x.number(2))),
    #[rule(name = "add_complement", exact, explore)]
    |Of(_, (x, ones)): Of<XOrI, (Any, Ones)>, y: Any| AddI::new(SubI::new(y, x), ones),
];

pub static SUB: StaticFolder<SubI> = folder![
    #[rule(name = "gather_constant", exact)]
    |Splat(c): Splat, a: Affine| ExactIf(!a.scale.is_zero(), a.negated().shifted(&c).simple()),
    #[rule(name = "gather_left")]
    |a: Affine, x: Any| a.plus(Affine::itself(x).negated())?.simple(),
    #[rule(name = "gather_right")]
    |x: Any, a: Affine| a.negated().plus(Affine::itself(x))?.simple(),
    #[rule(name = "gather")]
    |a: Affine, b: Affine| a.plus(b.negated())?.simple(),
    #[rule(name = "subtract_complement", exact, explore)]
    |x: Any, Of(_, (y, _)): Of<XOrI, (Any, Ones)>| AddI::new(AddI::new(x, y), x.number(1)),
    #[rule(name = "from_complement", exact, explore)]
    |Of(_, (x, ones)): Of<XOrI, (Any, Ones)>, y: Any| SubI::new(ones, AddI::new(x, y)),
];

pub static MUL: StaticFolder<MulI> = folder![
    #[rule(name = "gather")]
    |a: Affine, Splat(c): Splat| a.times(&c).simple(),
    #[rule(name = "minus_one", exact)]
    |x: Any, _: Ones| SubI::new(x.number(0), x),
    #[rule(name = "distribute", exact, explore)]
    |a: Affine, Splat(c): Splat| a.times(&c).expanded(),
    #[rule(name = "pull_scale", exact, explore)]
    |a: Affine, y: Any| (a.offset.is_zero() && y.as_constant().is_none())
        .then(|| MulI::new(MulI::new(a.x, y), y.like(a.scale))),
];

pub static SHIFT: StaticFolder<ShLI> = folder![
    #[rule(name = "gather")]
    |a: Affine, Splat(n): Splat| a.times(&power_of_two(&n)?).simple(),
    #[rule(name = "as_product", exact, explore)]
    |x: Any, Splat(n): Splat| Some(MulI::new(x, x.like(power_of_two(&n)?))),
];

pub static XOR: StaticFolder<XOrI> = folder![
    #[rule(name = "gather_complement")]
    |a: Affine, _: Ones| {
        let minus_one = a.scale.like(-1);
        a.negated().shifted(&minus_one).simple()
    },
];

pub static AND: StaticFolder<AndI> = folder![
    #[rule(name = "complementary_sums", explore)]
    |a: Affine, b: Affine| Some(a.x.number(0)).filter(|_| a.complements(b)),
];

pub static OR: StaticFolder<OrI> = folder![
    #[rule(name = "complementary_sums", explore)]
    |a: Affine, b: Affine| Some(a.x.number(-1)).filter(|_| a.complements(b)),
];

pub static CMP: StaticFolder<CmpI> = folder![
    #[rule(name = "no_solution", explore)]
    |a: Affine, x: Any, Op(cmp): Op<_>| {
        let differs = a.plus(Affine::itself(x).negated())?.is_never_zero();
        cmp.predicate.decided_by(0b101).filter(|_| differs)
    },
];
