//! Lowers this dialect to `arith`.

use kirin_fold::Conversion;
use kirin_fold::prelude::*;

use super::{And, Cast, Clz, Cmp, Count, Ctz, Freeze, Or, Predicate, Shl, Shr, Xor};
use crate::arith::IntPredicate::{Eq, Ne, Ult};
use crate::arith::{self, AddI, AndI, Bitcast, CmpI, IndexCastUI, OrI, Select, ShLI, ShRUI, SubI, XOrI};
use crate::support::lanes::has_constants;

/// The pass `convert-bit-to-arith`.
///
/// `bit.freeze` stays, since nothing in `arith` stops poison; and an `and` or `or` of two unknown values needs it,
/// since either may hide the other's poison. Statements on types that `arith` has no constants of stay too: integers
/// with a sign, and tensors of unknown shape.
pub fn convert_to_arith() -> Conversion {
    Conversion::new(&RULES, "Lower the bit dialect to arith")
        .with_illegal_dialect::<super::Bit>()
        .with_legal_if(must_stay)
}

fn must_stay(stmt: StmtRef<'_>) -> bool {
    let is_arith_type = |ty: &Type| has_constants(ty) && (IntLike::accepts(ty) || FloatLike::accepts(ty));
    let mut values = stmt.operands().chain(stmt.results());
    stmt.is::<Freeze>() || values.any(|value| !is_arith_type(stmt.ir().ty(value)))
}

static RULES: RuleSet = RuleSet::new(
    "convert-bit-to-arith",
    &[&CONSTANT, &CAST, &CMP, &SELECT, &AND, &OR, &XOR, &LEFT, &RIGHT, &COUNT, &LEADING, &TRAILING],
);

/// The integer type with the shape and width of `x`.
fn integer_type(x: Any<'_>) -> Type {
    x.ty().with_element(Type::int(x.width()))
}

/// A constant of that type.
fn number(x: Any<'_>, value: Int) -> Constant {
    Constant::new(integer_type(x), value)
}

/// `x` as a value of that type.
fn bits(x: Any<'_>) -> Operand {
    if IntLike::accepts(x.ty()) { x.into() } else { Bitcast::new(x, integer_type(x)).into() }
}

/// `bits` as a value of the type of `x`.
fn cast_back(x: Any<'_>, bits: impl Into<Operand>) -> Operand {
    if IntLike::accepts(x.ty()) { bits.into() } else { Bitcast::new(bits, x.ty().clone()).into() }
}

static CONSTANT: StaticFolder<super::Constant> = folder![
    #[rule(name = "to_arith")]
    |Op(constant)| arith::Constant::new(constant.value)
];
static CAST: StaticFolder<Cast> = folder![
    #[rule(name = "to_arith")]
    |x, build @ Build| Bitcast::new(x, build.result_type().clone())
];
static SELECT: StaticFolder<super::Select> = folder![
    #[rule(name = "to_arith")]
    |c, x, y| Select::new(c, x, y)
];
static XOR: StaticFolder<Xor> = folder![
    #[rule(name = "to_arith")]
    |x, y| cast_back(x, XOrI::new(bits(x), bits(y)))
];

static CMP: StaticFolder<Cmp> = folder![
    #[rule(name = "decided")]
    |_, _, Op(cmp)| cmp.predicate.answer(None),
    #[rule(name = "to_arith")]
    |x, y, Op(cmp)| if cmp.predicate.answer(None).is_none() {
        CmpI::new(if cmp.predicate == Predicate::Eq { Eq } else { Ne }, bits(x), bits(y))
    },
];

/// A gate whose result is `decisive` if either operand is, even if the other is poison.
fn gate<S>(x: Any<'_>, y: Any<'_>, decisive: i128, new: fn(Operand, Operand) -> Draft<S>) -> Operand {
    let splat = |operand: Any<'_>| operand.as_constant()?.datum().to_bits();
    match splat(y).or_else(|| splat(x)) {
        // A constant that does not decide the result hides no poison, so only two unknown operands need freezing.
        Some(known) if known == known.like(decisive) => cast_back(x, number(x, known)),
        Some(_) => cast_back(x, new(bits(x), bits(y))),
        None => cast_back(x, new(Freeze::new(bits(x)).into(), Freeze::new(bits(y)).into())),
    }
}

static AND: StaticFolder<And> = folder![
    #[rule(name = "to_arith")]
    |x, y| gate(x, y, 0, AndI::new)
];
static OR: StaticFolder<Or> = folder![
    #[rule(name = "to_arith")]
    |x, y| gate(x, y, -1, OrI::new)
];

/// The shift `amount` as a value of the integer type of `x`. It is right wherever it is below twice the width.
fn amount_by_lane(x: Any<'_>, amount: Any<'_>) -> Operand {
    if amount.ty().has_shape_of(x.ty()) {
        return IndexCastUI::new(amount, integer_type(x)).into();
    }
    // Nothing in `arith` broadcasts a number to lanes, but one condition can choose between vectors. So go bit by bit.
    let constant = |value| number(x, Int::new(x.width(), value));
    let mut broadcast = Operand::from(constant(0));
    let mut bit = 1;
    while bit < 2 * i128::from(x.width()) {
        let is_clear = CmpI::new(Eq, AndI::new(amount, amount.number(bit)), amount.number(0));
        broadcast = OrI::new(broadcast, Select::new(is_clear, constant(0), constant(bit))).into();
        bit *= 2;
    }
    broadcast
}

/// A shift by `forward`, of which `backward` is the opposite. For `bit.shl` with a fill, that is:
///
/// | Amount `n` | Result |
/// |---|---|
/// | 0 | `x` |
/// | below the width | `x << n` or-ed with `fill >> (width - n)` |
/// | below twice the width | `fill << (n - width)` |
/// | any other | 0 |
///
/// The selections keep out the poison of an operand that gives no bit, and that of an `arith` shift by too much.
fn funnel<A, B>(
    x: Any<'_>,
    amount: Any<'_>,
    fill: Option<Any<'_>>,
    forward: fn(Operand, Value) -> Draft<A>,
    backward: fn(Operand, Value) -> Draft<B>,
) -> Operand {
    let build = x.build();
    let width = i128::from(x.width());
    let constant = |value| number(x, Int::new(x.width(), value));
    let is_below = |limit| CmpI::new(Ult, amount, amount.number(limit));
    let n = build.value(amount_by_lane(x, amount));
    let Some(fill) = fill else {
        return cast_back(x, Select::new(is_below(width), forward(bits(x), n), constant(0)));
    };
    let from_both = OrI::new(forward(bits(x), n), backward(bits(fill), build.value(SubI::new(constant(width), n))));
    let from_fill = forward(bits(fill), build.value(SubI::new(n, constant(width))));
    let if_short = Select::new(is_below(1), bits(x), from_both);
    let if_long = Select::new(is_below(2 * width), from_fill, constant(0));
    cast_back(x, Select::new(is_below(width), if_short, if_long))
}

static LEFT: StaticFolder<Shl> = folder![
    #[rule(name = "to_arith")]
    |x, n, fill: Option<Any>| funnel(x, n, fill, ShLI::new, ShRUI::new)
];
static RIGHT: StaticFolder<Shr> = folder![
    #[rule(name = "to_arith")]
    |x, n, fill: Option<Any>| funnel(x, n, fill, ShRUI::new, ShLI::new)
];

/// 1, 2, 4 and so on, below the width of `x`.
fn strides(x: Any<'_>) -> impl Iterator<Item = u32> {
    (0..u32::BITS).map(|place| 1 << place).take_while(move |&stride| stride < x.width())
}

/// The population count of `bits`, which has the width of `x`.
///
/// This is the parallel (SWAR) sum: fields of `stride` bits each hold the count of their own ones, and each round adds
/// neighbours into fields of twice the size.
fn count(x: Any<'_>, bits: impl Into<Operand>) -> Draft<IndexCastUI> {
    let build = x.build();
    let ones = Int::ones(x.width());
    let mut fields = build.value(bits);
    for stride in strides(x) {
        // Every other field: 0x55.., then 0x33.., then 0x0f.., and so on.
        let mut mask = !ones.shift_left(stride);
        for wider in strides(x).filter(|&wider| wider > stride) {
            mask = mask.shift_left(wider) | mask;
        }
        let mask = number(x, mask);
        let upper = ShRUI::new(fields, number(x, ones.like(stride.into())));
        fields = build.value(AddI::new(AndI::new(fields, mask.clone()), AndI::new(upper, mask)));
    }
    IndexCastUI::new(fields, build.result_type().clone())
}

static COUNT: StaticFolder<Count> = folder![
    #[rule(name = "to_arith")]
    |x| count(x, bits(x))
];

static LEADING: StaticFolder<Clz> = folder![
    #[rule(name = "to_arith")]
    |x, build @ Build| {
        // Copy the highest one into every bit below it. Only the leading zeros remain.
        let mut smeared = build.value(bits(x));
        for stride in strides(x) {
            let lower = ShRUI::new(smeared, number(x, Int::new(x.width(), stride.into())));
            smeared = build.value(OrI::new(smeared, lower));
        }
        count(x, XOrI::new(smeared, number(x, Int::ones(x.width()))))
    }
];

static TRAILING: StaticFolder<Ctz> = folder![
    #[rule(name = "to_arith")]
    |x, build @ Build| {
        // (x - 1) & ~x has a one for each trailing zero.
        let bits = build.value(bits(x));
        let ones = number(x, Int::ones(x.width()));
        count(x, AndI::new(AddI::new(bits, ones.clone()), XOrI::new(bits, ones)))
    }
];
