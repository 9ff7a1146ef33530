//! Lowers rounding divisions, minima and maxima to statements that more targets have.

use kirin_fold::Conversion;
use kirin_fold::prelude::*;

use super::IntPredicate::*;
use super::*;

/// The pass `arith-expand`. It leaves tensors of unknown shape, which have no constants, and floats that have no
/// meaning here.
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

/// The truncated quotient `divide`, plus `step` where truncation rounded it the wrong way.
///
/// That is where it is inexact and, for signed numbers, `wrong_sign(x ^ y, 0)` holds: `x ^ y` has the sign of the exact
/// quotient.
fn rounded<S>(x: Any<'_>, y: Any<'_>, divide: Draft<S>, wrong_sign: Option<IntPredicate>, step: i128) -> Draft<Select> {
    let quotient = x.build().value(divide);
    let is_inexact = CmpI::new(Ne, MulI::new(quotient, y), x);
    let needs_step: Operand = match wrong_sign {
        Some(predicate) => AndI::new(is_inexact, CmpI::new(predicate, XOrI::new(x, y), x.number(0))).into(),
        None => is_inexact.into(),
    };
    Select::new(needs_step, AddI::new(quotient, x.number(step)), quotient)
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

/// What a minimum or a maximum gives if just one operand is a NaN.
enum IfNaN {
    Propagate,
    Ignore,
}

/// A minimum or a maximum of floats: `prefers(x, y) ? x : y`, with two special cases.
///
/// Equal floats differ at most in the sign of zero, which `merge` decides on their bits. A NaN in `y` is tested for.
/// One in `x` is left to `prefers`, which must be unordered to propagate it, and ordered to ignore it.
fn extremum<S>(
    x: Any<'_>,
    y: Any<'_>,
    prefers: FloatPredicate,
    if_nan: IfNaN,
    merge: fn(Operand, Operand) -> Draft<S>,
) -> Draft<Select> {
    let bits = |float: Any<'_>| Bitcast::new(float, x.ty().with_element(Type::int(x.width()))).into();
    let if_equal = Bitcast::new(merge(bits(x), bits(y)), x.ty().clone());
    let if_different = Select::new(CmpF::new(prefers, x, y), x, y);
    let if_y_is_number = Select::new(CmpF::new(FloatPredicate::Oeq, x, y), if_equal, if_different);
    let if_y_is_nan = match if_nan {
        IfNaN::Propagate => y,
        IfNaN::Ignore => x,
    };
    Select::new(CmpF::new(FloatPredicate::Uno, y, y), if_y_is_nan, if_y_is_number)
}

static MINIMUM: StaticFolder<MinimumF> = folder![
    #[rule(name = "expand")]
    |x, y| extremum(x, y, FloatPredicate::Ult, IfNaN::Propagate, OrI::new)
];
static MAXIMUM: StaticFolder<MaximumF> = folder![
    #[rule(name = "expand")]
    |x, y| extremum(x, y, FloatPredicate::Ugt, IfNaN::Propagate, AndI::new)
];
static MIN_NUMBER: StaticFolder<MinNumF> = folder![
    #[rule(name = "expand")]
    |x, y| extremum(x, y, FloatPredicate::Olt, IfNaN::Ignore, OrI::new)
];
static MAX_NUMBER: StaticFolder<MaxNumF> = folder![
    #[rule(name = "expand")]
    |x, y| extremum(x, y, FloatPredicate::Ogt, IfNaN::Ignore, AndI::new)
];
