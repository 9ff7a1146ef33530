//! The operations on floats, as `arith` and `math`.

use kirin_core::{FloatFormat, Result, Rounding};
use kirin_fold::formula::{FloatPrimitive, TermId};
use kirin_fold::prelude::*;

use super::writer::Writer;
use crate::arith::FloatPredicate::{Oeq, Oge, Ogt, Olt, Uno};
use crate::arith::{
    AddF, AndI, CmpF, CmpI, DivF, ExtF, FPToSI, FPToUI, FloatPredicate, IntPredicate, MulF, NegF, RemF, RoundingMode,
    SIToFP, SubF, TruncF, UIToFP,
};
use crate::math::{AbsF, Ceil, Floor, Fma, Round, RoundEven, Trunc};

impl Writer<'_> {
    pub(super) fn float_operation(
        &mut self,
        primitive: FloatPrimitive,
        format: FloatFormat,
        terms: &[TermId],
    ) -> Result<Value> {
        let float_type = self.shaped(terms, format.into());
        let operand_type = match primitive {
            FloatPrimitive::FromInt(_) | FloatPrimitive::IsNegative => {
                float_type.with_element(Type::int(self.terms.width(terms[0])))
            }
            _ => float_type.clone(),
        };
        let operands = terms.iter().map(|&term| self.get(term, &operand_type)).collect::<Result<Vec<_>>>()?;
        let a = operands[0];
        let infinity = Float::new(format, f64::INFINITY);
        match primitive {
            FloatPrimitive::Add => self.emit(AddF::new(a, operands[1])),
            FloatPrimitive::Sub => self.emit(SubF::new(a, operands[1])),
            FloatPrimitive::Mul => self.emit(MulF::new(a, operands[1])),
            FloatPrimitive::Div => self.emit(DivF::new(a, operands[1])),
            FloatPrimitive::Rem => self.emit(RemF::new(a, operands[1])),
            FloatPrimitive::MulAdd => self.emit(Fma::new(a, operands[1], operands[2])),
            FloatPrimitive::Negate => self.emit(NegF::new(a)),
            FloatPrimitive::Round(Rounding::Downward) => self.emit(Floor::new(a)),
            FloatPrimitive::Round(Rounding::Upward) => self.emit(Ceil::new(a)),
            FloatPrimitive::Round(Rounding::TowardZero) => self.emit(Trunc::new(a)),
            FloatPrimitive::Round(Rounding::NearestAway) => self.emit(Round::new(a)),
            FloatPrimitive::Round(_) => self.emit(RoundEven::new(a)),
            FloatPrimitive::Convert(to, rounding) => self.convert(a, format, to, rounding),
            FloatPrimitive::FromInt(SIGNED) => self.emit(SIToFP::new(a, float_type)),
            FloatPrimitive::FromInt(UNSIGNED) => self.emit(UIToFP::new(a, float_type)),
            FloatPrimitive::ToInt(width, SIGNED) => {
                self.emit(FPToSI::new(a, float_type.with_element(Type::int(width))))
            }
            FloatPrimitive::ToInt(width, UNSIGNED) => {
                self.emit(FPToUI::new(a, float_type.with_element(Type::int(width))))
            }
            FloatPrimitive::FitsInt(width, is_signed) => self.fits(a, format, width, is_signed),
            FloatPrimitive::IsNan => self.emit(CmpF::new(Uno, a, a)),
            FloatPrimitive::IsZero => self.compare(Oeq, a, Float::new(format, 0.0)),
            FloatPrimitive::IsInfinite => {
                let magnitude = self.emit(AbsF::new(a))?;
                self.compare(Oeq, magnitude, infinity)
            }
            FloatPrimitive::IsNormal => {
                let magnitude = self.emit(AbsF::new(a))?;
                let is_large_enough = self.compare(Oge, magnitude, least_normal(format))?;
                let is_finite = self.compare(Olt, magnitude, infinity)?;
                self.emit(AndI::new(is_large_enough, is_finite))
            }
            FloatPrimitive::IsNegative => {
                let zero = self.like(a, Int::zero(format.width()))?;
                self.emit(CmpI::new(IntPredicate::Slt, a, zero))
            }
            FloatPrimitive::Less => self.emit(CmpF::new(Olt, a, operands[1])),
            FloatPrimitive::Equal => self.emit(CmpF::new(Oeq, a, operands[1])),
        }
    }

    fn compare(&mut self, predicate: FloatPredicate, value: Value, bound: Float) -> Result<Value> {
        let bound = self.like(value, bound.bits())?;
        self.emit(CmpF::new(predicate, value, bound))
    }

    fn convert(&mut self, mut value: Value, from: FloatFormat, to: FloatFormat, rounding: Rounding) -> Result<Value> {
        let ty = self.ir.ty(value).with_element(to.into());
        if from.width() < to.width() {
            return self.emit(ExtF::new(value, ty));
        }
        // Neither of `f16` and `bf16` is the narrower, and `f32` holds both.
        if from.width() == to.width() {
            value = self.emit(ExtF::new(value, ty.with_element(FloatFormat::F32.into())))?;
        }
        let mode = RoundingMode::samples().into_iter().find(|&mode| Rounding::from(mode) == rounding);
        self.emit(TruncF::new(value, ty, mode.filter(|_| rounding != Rounding::NearestEven)))
    }

    /// Whether the whole part of `value` is an integer of `width` bits.
    fn fits(&mut self, value: Value, format: FloatFormat, width: u32, is_signed: bool) -> Result<Value> {
        // Both bounds are 0 or a power of two, so they are exact unless they overflow.
        let least = Float::from_int(format, &Int::least(width, is_signed), is_signed);
        let most = Int::most(width, is_signed).resize(width + 1, UNSIGNED);
        let limit = Float::from_int(format, &(most.like(1) + most), UNSIGNED);
        let whole = self.emit(Trunc::new(value))?;
        let is_above = self.compare(if least.is_infinite() { Ogt } else { Oge }, whole, least)?;
        let is_below = self.compare(Olt, whole, limit)?;
        self.emit(AndI::new(is_above, is_below))
    }
}

fn least_normal(format: FloatFormat) -> Float {
    let leading_one = 1 << (format.precision() - 1);
    // Only `f80` stores that bit. In the others its place is the lowest of the exponent.
    Float::from_bits(format, if format == FloatFormat::F80 { leading_one << 1 | leading_one } else { leading_one })
}
