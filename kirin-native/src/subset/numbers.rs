//! Arithmetic that machines lack, and whose meaning cannot be traced into `arith`.

use kirin_core::{FloatFormat, Result};
use kirin_dialects::arith::FloatPredicate::{Oeq, Ogt, Olt};
use kirin_dialects::arith::IntPredicate::{Eq, Ne, Slt};
use kirin_dialects::arith::{
    AddI, AndI, Bitcast, CmpF, CmpI, DivF, ExtF, MulF, MulI, RoundingMode, Select, ShRUI, SubF, SubI, TruncF,
};
use kirin_dialects::math::{AbsF, AbsI, Cos, FPowI, IPowI, Rsqrt, Sin, SinCos, Sqrt};
use kirin_dialects::scf::For;
use kirin_fold::prelude::*;

use super::{Backend, Expansion, current, index};

pub(super) fn expansion(opcode: &str, stmt: StmtRef<'_>, backend: Backend) -> Option<Expansion> {
    let ty = stmt.ir().ty(stmt.results().next()?);
    let format = ty.element().float_format();
    if (ty.is_shaped() && !ty.is_vector()) || (ty.element().is_float() && format.is_none()) {
        return None;
    }
    let is_directed = |truncate: TruncF| truncate.rounding.is_some_and(|mode| mode != RoundingMode::ToNearestEven);
    Some(match opcode {
        "math.sincos" => sine_and_cosine,
        "math.rsqrt" => reciprocal_root,
        // Hosted code calls the meaning, which stops early and has the faults.
        "math.ipowi" if backend == Backend::Standalone => integer_power,
        "math.fpowi" if backend == Backend::Standalone => float_power,
        // The bits of an `f80` do not count its values in order.
        "arith.truncf" if stmt.cast().is_some_and(is_directed) && format != Some(FloatFormat::F80) => directed_rounding,
        _ => return None,
    })
}

/// `value` in each lane of a constant of type `ty`.
fn number(ty: &Type, value: i32) -> Constant {
    match ty.element().float_format() {
        Some(format) => Constant::new(ty.clone(), Float::new(format, value.into())),
        None => Constant::new(ty.clone(), Int::new(ty.element().int_width().unwrap_or_default(), value.into())),
    }
}

fn sine_and_cosine(ir: &mut Rewriter<'_>, _: Backend) -> Result<()> {
    let SinCos { input, fastmath, .. } = current(ir)?;
    let results = [ir.value(Sin::new_with(input, fastmath))?, ir.value(Cos::new_with(input, fastmath))?];
    ir.replace_with_values(&results)
}

fn reciprocal_root(ir: &mut Rewriter<'_>, _: Backend) -> Result<()> {
    let Rsqrt { input, fastmath, .. } = current(ir)?;
    let one = number(ir.ty(input), 1);
    ir.replace_with(DivF::new_with(one, Sqrt::new_with(input, fastmath), fastmath)).map(drop)
}

/// Exponentiation by squaring, with one round for each bit of the unsigned `exponent`, so that all lanes go in step.
fn power<S>(
    ir: &mut Rewriter<'_>,
    base: Value,
    exponent: Value,
    multiply: fn(Value, Value) -> Draft<S>,
) -> Result<Value> {
    let bits = ir.ty(exponent).clone();
    let rounds = bits.element().int_width().unwrap_or_default();
    let one = number(ir.ty(base), 1);
    let initial = [ir.value(one)?, base, exponent];
    let squaring = For::build_carrying(index(0), index(rounds.into()), index(1), initial, |body, _, carried| {
        let (product, square, rest) = (carried[0], carried[1], carried[2]);
        let is_odd = CmpI::new(Ne, AndI::new(rest, number(&bits, 1)), number(&bits, 0));
        Ok(vec![
            body.value(Select::new(is_odd, multiply(product, square), product))?,
            body.value(multiply(square, square))?,
            body.value(ShRUI::new(rest, number(&bits, 1)))?,
        ])
    });
    Ok(ir.builder().build(squaring)?.results[0])
}

fn integer_power(ir: &mut Rewriter<'_>, _: Backend) -> Result<()> {
    let IPowI { lhs: base, rhs: exponent, .. } = current(ir)?;
    let ty = ir.ty(base).clone();
    let power = power(ir, base, exponent, MulI::new)?;
    // A reciprocal is rounded to 0, except those of 1 and -1, where only the exponent's parity counts.
    let reciprocal = Select::new(CmpI::new(Eq, AbsI::new(base), number(&ty, 1)), power, number(&ty, 0));
    ir.replace_with(Select::new(CmpI::new(Slt, exponent, number(&ty, 0)), reciprocal, power)).map(drop)
}

fn float_power(ir: &mut Rewriter<'_>, _: Backend) -> Result<()> {
    let FPowI { lhs: mut base, rhs: exponent, .. } = current(ir)?;
    let ty = ir.ty(base).clone();
    let is_narrow = ty.element().bit_width() < Some(32);
    if is_narrow {
        base = ir.value(ExtF::new(base, ty.with_element(FloatFormat::F32.into())))?;
    }
    let magnitude = ir.value(AbsI::new(exponent))?;
    let power = power(ir, base, magnitude, MulF::new)?;
    let is_negative = CmpI::new(Slt, exponent, number(ir.ty(exponent), 0));
    let result = Select::new(is_negative, DivF::new(number(ir.ty(base), 1), power), power);
    if is_narrow { ir.replace_with(TruncF::new(result, ty, None)).map(drop) } else { ir.replace_with(result).map(drop) }
}

/// Rounds to the nearest, and steps to the neighbour if that was the wrong way. One more in the bits is the next value
/// away from 0.
fn directed_rounding(ir: &mut Rewriter<'_>, _: Backend) -> Result<()> {
    let TruncF { input, result, rounding, .. } = current(ir)?;
    let wide = ir.ty(input).clone();
    let narrow = ir.ty(result).clone();
    let integer = narrow.with_element(Type::int(narrow.element().bit_width().unwrap_or_default()));
    let nearest = ir.value(TruncF::new(input, narrow.clone(), None))?;
    let bits = ir.value(Bitcast::new(nearest, integer.clone()))?;
    let larger = ir.value(Bitcast::new(AddI::new(bits, number(&integer, 1)), narrow.clone()))?;
    let smaller = ir.value(Bitcast::new(SubI::new(bits, number(&integer, 1)), narrow))?;
    let rounded = ir.value(ExtF::new(nearest, wide.clone()))?;
    let is_negative = CmpI::new(Slt, bits, number(&integer, 0));
    let (is_wrong, neighbour): (Operand, Operand) = match rounding {
        Some(RoundingMode::Upward) => {
            (CmpF::new(Olt, rounded, input).into(), Select::new(is_negative, smaller, larger).into())
        }
        Some(RoundingMode::Downward) => {
            (CmpF::new(Ogt, rounded, input).into(), Select::new(is_negative, larger, smaller).into())
        }
        Some(RoundingMode::TowardZero) => (CmpF::new(Ogt, AbsF::new(rounded), AbsF::new(input)).into(), smaller.into()),
        // A tie lies as far from the next larger value.
        _ => {
            (CmpF::new(Oeq, SubF::new(input, rounded), SubF::new(ExtF::new(larger, wide), input)).into(), larger.into())
        }
    };
    ir.replace_with(Select::new(is_wrong, neighbour, nearest)).map(drop)
}
