//! What flags such as `reassoc` allow of a fold: results that are close, where no number is extreme.

use kirin_core::traits::Approximate;
use kirin_core::{Datum, Float, FloatFormat, Rounding, StmtRef};

use crate::check::outcomes::RunResults;

/// Whether some of the statements can be approximate, and all of those are.
pub(in crate::check) fn is_allowed<'a>(stmts: impl Iterator<Item = StmtRef<'a>>) -> bool {
    let allowed = stmts.filter_map(|stmt| Some(stmt.get_trait::<Approximate>()?.0(stmt)));
    allowed.reduce(|all, next| all && next).unwrap_or(false)
}

fn floats(data: &[Datum]) -> impl Iterator<Item = (f64, FloatFormat)> {
    let number =
        |float: &Float| f64::from_bits(float.convert(FloatFormat::F64, Rounding::NearestEven).to_bits() as u64);
    data.iter().flat_map(Datum::lanes).filter_map(move |lane| {
        if let Datum::Float(float) = lane { Some((number(float), float.format())) } else { None }
    })
}

/// `registers` has every value of both sides. Overflow, cancellation and the sign of zero can change a result by any
/// amount, so nothing is asked where a number is extreme.
pub(in crate::check) fn is_close_enough(registers: &[Datum], before: &RunResults, after: &RunResults) -> bool {
    let Some(Ok(old)) = before.first() else { return false };
    let Some(Ok(new)) = after.first() else { return false };
    let is_extreme = |(number, format): (f64, FloatFormat)| {
        format.precision() < 24 || !(1.0 / 64.0..=4096.0).contains(&number.abs())
    };
    let adds_poison = new.iter().any(Datum::has_poison) && !old.iter().any(Datum::has_poison);
    let largest = floats(registers).map(|(number, _)| number.abs()).fold(0.0, f64::max);
    let is_close = |((a, _), (b, _)): ((f64, _), (f64, _))| (a - b).abs() <= largest / 4096.0;
    floats(registers).any(is_extreme) || (!adds_poison && floats(old).zip(floats(new)).all(is_close))
}
