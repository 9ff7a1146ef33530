//! Lowers this dialect to `arith`.

use kirin_fold::Conversion;
use kirin_fold::prelude::*;

use super::{And, Cast, Clz, Cmp, Count, Ctz, Freeze, Or, Predicate, Shl, Shr, Xor};
use crate::arith::IntPredicate::{Eq, Ne, Ult};
use crate::arith::{self, AddI, AndI, Bitcast, CmpI, IndexCastUI, OrI, Select, ShLI, ShRUI, SubI, XOrI};

/// The pass `convert-bit-to-arith`.
///
/// `bit.freeze` stays, since nothing in `arith` stops poison; and an `and` or `or` of two unknown values needs it, since either
/// may hide the other's poison. Statements on types that `arith` has no constants of stay too: integers with a sign, and tensors of
/// unknown shape.
pub fn convert_to_arith() -> Conversion {
    let is_out_of_reach =
        |ty: &Type| !crate::support::lanes::has_constants(ty) || !(IntLike::accepts(ty) || FloatLike::accepts(ty));
    Conversion::new(&RULES, "Lower the bit dialect to arith").with_illegal_dialect::<super::Bit>().with_legal_if(
        move |stmt| {
            stmt.is::<Freeze>()
                || stmt.operands().chain(stmt.results()).any(|value| is_out_of_reach(stmt.ir().ty(value)))
        },
    )
}

static RULES: RuleSet = RuleSet::new(
    "convert-bit-to-arith",
    &[&CONSTANT, &CAST, &CMP, &SELECT, &AND, &OR, &XOR, &LEFT, &RIGHT, &COUNT, &LEADING, &TRAILING],
);

/// The integer type with the shape and width of `x`.
fn integer(x: Any<'_>) -> Type {
    x.ty().with_element(Type::int(x.width()))
}

fn number(x: Any<'_>, value: Int) -> Constant {
    Constant::new(integer(x), value)
}

fn bits(x: Any<'_>) -> Operand {
    if IntLike::accepts(x.ty()) { x.into() } else { Bitcast::new(x, integer(x)).into() }
}

/// `bits` as a value of the type of `x`.
fn like(x: Any<'_>, bits: impl Into<Operand>) -> Operand {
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
    |x, y| like(x, XOrI::new(bits(x), bits(y)))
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
        Some(known) if known == known.like(decisive) => like(x, number(x, known)),
        Some(_) => like(x, new(bits(x), bits(y))),
        None => like(x, new(Freeze::new(bits(x)).into(), Freeze::new(bits(y)).into())),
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

/// Selections keep out the poison of a half that gives no bit, and that of a shift by too much.
fn funnel<A, B>(
    (x, amount, fill): (Any<'_>, Any<'_>, Option<Any<'_>>),
    out: fn(Operand, Value) -> Draft<A>,
    back: fn(Operand, Value) -> Draft<B>,
) -> Operand {
    let (build, width) = (x.build(), i128::from(x.width()));
    let (constant, below) =
        (|value| number(x, Int::new(x.width(), value)), |limit| CmpI::new(Ult, amount, amount.number(limit)));
    let by = build.value(if amount.ty().has_shape_of(x.ty()) {
        IndexCastUI::new(amount, integer(x)).into()
    } else {
        // Nothing in `arith` spreads a number over lanes, but one condition can choose between vectors.
        let places = (0..).map(|place| 1 << place).take_while(|&bit| bit < 2 * width);
        let is_clear = |bit| CmpI::new(Eq, AndI::new(amount, amount.number(bit)), amount.number(0));
        let add = |sum, bit| OrI::new(sum, Select::new(is_clear(bit), constant(0), constant(bit))).into();
        places.fold(Operand::from(constant(0)), add)
    });
    let Some(fill) = fill else { return like(x, Select::new(below(width), out(bits(x), by), constant(0))) };
    let both = OrI::new(out(bits(x), by), back(bits(fill), build.value(SubI::new(constant(width), by))));
    let only_fill =
        Select::new(below(2 * width), out(bits(fill), build.value(SubI::new(by, constant(width)))), constant(0));
    like(x, Select::new(below(width), Select::new(below(1), bits(x), both), only_fill))
}

static LEFT: StaticFolder<Shl> = folder![
    #[rule(name = "to_arith")]
    |x, n, fill: Option<Any>| funnel((x, n, fill), ShLI::new, ShRUI::new)
];
static RIGHT: StaticFolder<Shr> = folder![
    #[rule(name = "to_arith")]
    |x, n, fill: Option<Any>| funnel((x, n, fill), ShRUI::new, ShLI::new)
];

/// 1, 2, 4 and so on, below the width of `x`.
fn strides(x: Any<'_>) -> impl Iterator<Item = u32> {
    (0..u32::BITS).map(|place| 1 << place).take_while(move |&stride| stride < x.width())
}

/// Counts the ones of `bits`, which has the width of `x`, by adding neighbouring fields.
fn count(x: Any<'_>, bits: impl Into<Operand>) -> Draft<IndexCastUI> {
    let (build, ones) = (x.build(), Int::ones(x.width()));
    let sum = strides(x).fold(build.value(bits), |fields, stride| {
        let repeats = strides(x).filter(|&wider| wider > stride);
        let mask = number(x, repeats.fold(!ones.shift_left(stride), |mask, wider| mask.shift_left(wider) | mask));
        let upper = ShRUI::new(fields, number(x, ones.like(stride.into())));
        build.value(AddI::new(AndI::new(fields, mask.clone()), AndI::new(upper, mask)))
    });
    IndexCastUI::new(sum, build.result_type().clone())
}

static COUNT: StaticFolder<Count> = folder![
    #[rule(name = "to_arith")]
    |x| count(x, bits(x))
];

static LEADING: StaticFolder<Clz> = folder![
    #[rule(name = "to_arith")]
    |x, build @ Build| {
        let fill = |high, stride: u32| {
            build.value(OrI::new(high, ShRUI::new(high, number(x, Int::new(x.width(), stride.into())))))
        };
        count(x, XOrI::new(strides(x).fold(build.value(bits(x)), fill), number(x, Int::ones(x.width()))))
    }
];

static TRAILING: StaticFolder<Ctz> = folder![
    #[rule(name = "to_arith")]
    |x, build @ Build| {
        let (bits, ones) = (build.value(bits(x)), number(x, Int::ones(x.width())));
        count(x, AndI::new(AddI::new(bits, ones.clone()), XOrI::new(bits, ones)))
    }
];
