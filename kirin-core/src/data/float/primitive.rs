//! The operations that all others on [`Float`] are made of, and so all that a prover must know of floats.

#![allow(missing_docs, reason = "the variants are named after their operations")]

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::{Float, FloatFormat, Rounding};
use crate::Int;
use crate::data::int::trace;

/// An operation on the bits of floats of one format. A `bool` says whether an integer is signed. Each is total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatPrimitive {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    MulAdd,
    Negate,
    /// To a whole number.
    Round(Rounding),
    Convert(FloatFormat, Rounding),
    /// Its operand is an integer of any width, and the format is that of the result.
    FromInt(bool),
    /// To an integer of this width, towards zero. It gives 0 where that does not fit.
    ToInt(u32, bool),
    // The rest give one bit.
    FitsInt(u32, bool),
    IsNan,
    IsInfinite,
    IsZero,
    IsNormal,
    IsNegative,
    Less,
    Equal,
}

impl FloatPrimitive {
    #[doc(hidden)]
    pub fn result_width(self, format: FloatFormat) -> u32 {
        match self {
            Self::ToInt(width, _) => width,
            Self::Negate | Self::FromInt(_) => format.width(),
            _ => self.nan_format(format).map_or(1, FloatFormat::width),
        }
    }

    /// The format of its result, if that may be a NaN whose sign and payload are not specified.
    #[doc(hidden)]
    pub fn nan_format(self, format: FloatFormat) -> Option<FloatFormat> {
        match self {
            Self::Add | Self::Sub | Self::Mul | Self::Div | Self::Rem | Self::MulAdd | Self::Round(_) => Some(format),
            Self::Convert(to, _) => Some(to),
            _ => None,
        }
    }

    /// The bits of the result, for operands that may be symbolic. It does not branch on them.
    #[cold]
    #[doc(hidden)]
    pub fn apply(self, format: FloatFormat, operands: &[Int]) -> Int {
        if operands.iter().any(|operand| trace::term_of(operand).is_some()) {
            return trace::tracer().apply_float(self, format, operands);
        }
        let float = |index: usize| Float::with_bits(format, &operands[index]);
        match self {
            Self::Add => (float(0) + float(1)).bits(),
            Self::Sub => (float(0) - float(1)).bits(),
            Self::Mul => (float(0) * float(1)).bits(),
            Self::Div => (float(0) / float(1)).bits(),
            Self::Rem => (float(0) % float(1)).bits(),
            Self::MulAdd => float(0).mul_add(float(1), float(2)).bits(),
            Self::Negate => (-float(0)).bits(),
            Self::Round(rounding) => float(0).round(rounding).bits(),
            Self::Convert(to, rounding) => float(0).convert(to, rounding).bits(),
            Self::FromInt(is_signed) => Float::from_int(format, &operands[0], is_signed).bits(),
            Self::ToInt(width, is_signed) => float(0).to_int(width, is_signed).unwrap_or(Int::zero(width)),
            Self::FitsInt(width, is_signed) => float(0).to_int(width, is_signed).is_some().into(),
            Self::IsNan => float(0).is_nan().into(),
            Self::IsInfinite => float(0).is_infinite().into(),
            Self::IsZero => float(0).is_zero().into(),
            Self::IsNormal => float(0).is_normal().into(),
            Self::IsNegative => float(0).is_negative().into(),
            Self::Less => (float(0).compare(float(1)) == Some(Ordering::Less)).into(),
            Self::Equal => (float(0).compare(float(1)) == Some(Ordering::Equal)).into(),
        }
    }

    /// [`FloatPrimitive::apply`] on one or more floats.
    #[cold]
    #[doc(hidden)]
    pub fn on(self, floats: &[Float]) -> Int {
        let operands: SmallVec<[Int; 3]> = floats.iter().map(|float| float.bits()).collect();
        self.apply(floats[0].format(), &operands)
    }

    /// For an operation that keeps the format.
    #[cold]
    pub(super) fn compute(self, floats: &[Float]) -> Float {
        Float::with_bits(floats[0].format(), &self.on(floats))
    }

    /// For an operation that gives one bit. On symbolic floats, execution branches.
    #[cold]
    pub(super) fn holds(self, floats: &[Float]) -> bool {
        self.on(floats).is_one()
    }
}
