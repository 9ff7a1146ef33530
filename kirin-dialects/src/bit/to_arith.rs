//! Lowers this dialect to `arith`. Most of it goes by meaning.
//! The counts have rules, since their meanings would give `math`.

use kirin_fold::prelude::*;
use kirin_fold::{Conversion, Lowerings};

use super::{Clz, Count, Ctz, Freeze, Shl, Shr};
use crate::arith::{AddI, AndI, Bitcast, CmpI, IndexCastUI, IntPredicate, OrI, Select, ShRUI, XOrI};
use crate::by_meaning::ByMeaning;
use crate::support::lanes::{has_constants, zeros};

/// The pass `convert-bit-to-arith`.
///
/// `bit.freeze` stays, since nothing in `arith` stops poison; and an `and` or `or` of two unknown values needs it,
/// since either may hide the other's poison. Statements on types that `arith` has no constants of stay too: integers
/// with a sign, and tensors of unknown shape.
pub fn convert_to_arith() -> Conversion {
    let conversion = Conversion::new(&RULES, "Lower the bit dialect to arith");
    ByMeaning::default().complete(conversion.with_illegal_dialect::<super::Bit>().with_legal_if(must_stay))
}

fn must_stay(stmt: StmtRef<'_>) -> bool {
    let is_arith_type = |ty: &Type| has_constants(ty) && (IntLike::accepts(ty) || FloatLike::accepts(ty));
    let mut values = stmt.operands().chain(stmt.results());
    stmt.is::<Freeze>() || values.any(|value| !is_arith_type(stmt.ir().ty(value)))
}

static RULES: RuleSet = RuleSet::new("convert-bit-to-arith", &[&SHIFTS, &COUNT, &LEADING, &TRAILING]);

pub(super) static LOWERINGS: Lowerings = Lowerings(&SHIFTS);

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

// One amount for all lanes becomes one for each. Nothing in `arith` broadcasts a number, but a condition can choose
// between vectors, so this goes bit by bit. The meaning would give the same, for more bits than matter.
static SHIFTS: RuleSet = for_each!(
    [Shl, Shr],
    folder![
        #[rule(name = "broadcast_amount")]
        |x, n, fill: Option<Any>| if x.ty().is_shaped() && !n.ty().is_shaped() && n.as_constant().is_none() {
            let limit = i128::from(x.width()) * if fill.is_some() { 2 } else { 1 };
            let lanes = |value| Constant::number(&x.ty().with_element(Type::INDEX), value);
            let mut amounts = Operand::from(lanes(0)?);
            for bit in (0..i64::BITS).map(|place| 1 << place).take_while(|&bit| bit < limit) {
                let is_clear = CmpI::new(IntPredicate::Eq, AndI::new(n, n.number(bit)), n.number(0));
                amounts = OrI::new(amounts, Select::new(is_clear, lanes(0)?, lanes(bit)?)).into();
            }
            let is_in_range = CmpI::new(IntPredicate::Ult, n, n.number(limit));
            Select::new(is_in_range, This::new(x, amounts, fill.map(Operand::from)), zeros(x)?)
        }
    ]
);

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
