//! Lowers rounding divisions, minima and maxima to statements that more targets have.

use kirin_fold::Conversion;
use kirin_fold::prelude::*;

use super::IntPredicate::*;
use super::*;

/// The pass `arith-expand`. It leaves tensors of unknown shape, which have no constants, and floats that have no meaning here.
pub fn expand() -> Conversion {
    let is_out_of_reach = |ty: &Type| {
        !crate::support::lanes::has_constants(ty) || (ty.element().is_float() && ty.element().float_format().is_none())
    };
    Conversion::new(&RULES, "Lower rounding divisions, minima and maxima to simpler statements")
        .with_illegal_if(|stmt| stmt.is::<CeilDivUI>() || stmt.is::<CeilDivSI>() || stmt.is::<FloorDivSI>())
        .with_illegal_if(|stmt| stmt.is::<MinSI>() || stmt.is::<MaxSI>() || stmt.is::<MinUI>() || stmt.is::<MaxUI>())
        .with_illegal_if(|stmt| {
            stmt.is::<MinimumF>() || stmt.is::<MaximumF>() || stmt.is::<MinNumF>() || stmt.is::<MaxNumF>()
        })
        .with_legal_if(move |stmt| stmt.results().any(|result| is_out_of_reach(stmt.ir().ty(result))))
}

static RULES: RuleSet = RuleSet::new(
    "arith-expand",
    &[&CEIL_UNSIGNED, &CEIL_SIGNED, &FLOOR, &INTEGER_EXTREMA, &MINIMUM, &MAXIMUM, &MIN_NUMBER, &MAX_NUMBER],
);

/// The quotient, moved by `step` if it is not exact and `signs` holds of `x ^ y` and zero.
fn rounded<S>(x: Any<'_>, y: Any<'_>, divide: Draft<S>, signs: Option<IntPredicate>, step: i128) -> Draft<Select> {
    let quotient = x.build().value(divide);
    let is_inexact = CmpI::new(Ne, MulI::new(quotient, y), x);
    let moves: Operand = match signs {
        Some(signs) => AndI::new(is_inexact, CmpI::new(signs, XOrI::new(x, y), x.number(0))).into(),
        None => is_inexact.into(),
    };
    Select::new(moves, AddI::new(quotient, x.number(step)), quotient)
}

static CEIL_UNSIGNED: StaticFolder<CeilDivUI> = folder![
    #[rule(name = "expand")]
    |x, y| rounded(x, y, DivUI::new(x, y), None, 1)
];
static CEIL_SIGNED: StaticFolder<CeilDivSI> = folder![
    #[rule(name = "expand")]
    |x, y| rounded(x, y, DivSI::new(x, y), Some(Sge), 1)
];
static FLOOR: StaticFolder<FloorDivSI> = folder![
    #[rule(name = "expand")]
    |x, y| rounded(x, y, DivSI::new(x, y), Some(Slt), -1)
];

static INTEGER_EXTREMA: RuleSet = for_each!(
    [MinSI, MaxSI, MinUI, MaxUI],
    folder![
        #[rule(name = "expand")]
        |x, y| Select::new(CmpI::new(This::PREDICATE, x, y), x, y)
    ]
);

/// `x` if `prefers` holds, and else `y`; but `x` or `y` as `nan_wins` says where `y` is NaN. Equal floats differ at most in the sign
/// of zero, which `merge` settles on their bits.
fn extremum<S>(
    x: Any<'_>,
    y: Any<'_>,
    prefers: FloatPredicate,
    nan_wins: bool,
    merge: fn(Operand, Operand) -> Draft<S>,
) -> Draft<Select> {
    let bits = |float: Any<'_>| Bitcast::new(float, x.ty().with_element(Type::int(x.width()))).into();
    let merged = Bitcast::new(merge(bits(x), bits(y)), x.ty().clone());
    let picked = Select::new(CmpF::new(FloatPredicate::Oeq, x, y), merged, Select::new(CmpF::new(prefers, x, y), x, y));
    Select::new(CmpF::new(FloatPredicate::Uno, y, y), if nan_wins { y } else { x }, picked)
}

static MINIMUM: StaticFolder<MinimumF> = folder![
    #[rule(name = "expand")]
    |x, y| extremum(x, y, FloatPredicate::Ult, true, OrI::new)
];
static MAXIMUM: StaticFolder<MaximumF> = folder![
    #[rule(name = "expand")]
    |x, y| extremum(x, y, FloatPredicate::Ugt, true, AndI::new)
];
static MIN_NUMBER: StaticFolder<MinNumF> = folder![
    #[rule(name = "expand")]
    |x, y| extremum(x, y, FloatPredicate::Olt, false, OrI::new)
];
static MAX_NUMBER: StaticFolder<MaxNumF> = folder![
    #[rule(name = "expand")]
    |x, y| extremum(x, y, FloatPredicate::Ogt, false, AndI::new)
];
