//! IEEE 754 numbers, rounded as LLVM rounds them.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use rustc_apfloat::{Float as _, FloatConvert, Round, Status, ieee};

use super::{Int, UNSIGNED};

/// A float type that has arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
// A `Datum` keeps its tag in here, and one that is narrower than a word stalls each copy.
#[repr(u64)]
pub enum FloatFormat {
    /// Half precision.
    F16,
    /// The top half of an `f32`.
    BF16,
    /// Single precision.
    F32,
    /// Double precision.
    F64,
    /// The x87's extended precision.
    F80,
    /// Quadruple precision.
    F128,
}

impl FloatFormat {
    /// Every format.
    pub const ALL: &[Self] = &[Self::F16, Self::BF16, Self::F32, Self::F64, Self::F80, Self::F128];

    /// The number of bits.
    pub fn width(self) -> u32 {
        match self {
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
            Self::F80 => 80,
            Self::F128 => 128,
        }
    }

    /// The number of significant bits, the leading one included.
    pub fn precision(self) -> u32 {
        match self {
            Self::F16 => 11,
            Self::BF16 => 8,
            Self::F32 => 24,
            Self::F64 => 53,
            Self::F80 => 64,
            Self::F128 => 113,
        }
    }

    /// The type's name in text.
    pub fn name(self) -> &'static str {
        match self {
            Self::F16 => "f16",
            Self::BF16 => "bf16",
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::F80 => "f80",
            Self::F128 => "f128",
        }
    }
}

/// The direction in which an inexact result is rounded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rounding {
    /// To the nearest, a tie to the even one.
    #[default]
    NearestEven,
    /// Towards negative infinity.
    Downward,
    /// Towards positive infinity.
    Upward,
    /// Towards zero.
    TowardZero,
    /// To the nearest, a tie away from zero.
    NearestAway,
}

impl Rounding {
    fn mode(self) -> Round {
        match self {
            Self::NearestEven => Round::NearestTiesToEven,
            Self::Downward => Round::TowardNegative,
            Self::Upward => Round::TowardPositive,
            Self::TowardZero => Round::TowardZero,
            Self::NearestAway => Round::NearestTiesToAway,
        }
    }
}

/// Runs `$body` with `$soft` naming the software float type of `$format`.
macro_rules! in_format {
    ($format:expr, $soft:ident => $body:expr) => {
        in_format!(@arms $format, $soft, $body, F16 Half, BF16 BFloat, F32 Single, F64 Double, F80 X87DoubleExtended, F128 Quad)
    };
    (@arms $format:expr, $soft:ident, $body:expr, $($variant:ident $ty:ident),*) => {
        match $format {
            $(FloatFormat::$variant => {
                type $soft = ieee::$ty;
                $body
            })*
        }
    };
}

/// A float of some [`FloatFormat`], as LLVM's `APFloat`.
///
/// `==` compares bits, so `0.0` differs from `-0.0` and a NaN equals itself; [`Float::compare`] is IEEE's order.
/// The operators round to the nearest, ties to even, and `%` is C's `fmod`.
///
/// ```
/// # use kirin_core::prelude::*;
/// let half = Float::new(kirin_core::FloatFormat::F16, 0.5);
/// assert_eq!((half + half).to_f64(), 1.0);
/// assert_ne!(Float::from(0.0), Float::from(-0.0));
/// ```
///
/// # Panics
///
/// An operation on two floats panics if their formats differ.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Float {
    format: FloatFormat,
    // Two halves, because a `u128` would raise the alignment of every value.
    low: u64,
    high: u64,
}

impl Float {
    /// The float with these bits. Bits beyond the format's width are ignored.
    #[inline]
    pub fn from_bits(format: FloatFormat, bits: u128) -> Self {
        let bits = bits & (u128::MAX >> (128 - format.width()));
        Self { format, low: bits as u64, high: (bits >> 64) as u64 }
    }

    /// The float of `format` nearest to `value`.
    pub fn new(format: FloatFormat, value: f64) -> Self {
        Self::from(value).convert(format, Rounding::NearestEven)
    }

    /// The quiet NaN with no payload.
    pub fn nan(format: FloatFormat) -> Self {
        Self::from_bits(format, in_format!(format, Soft => Soft::NAN.to_bits()))
    }

    /// The float nearest to `int`, read as signed or unsigned.
    pub fn from_int(format: FloatFormat, int: &Int, is_signed: bool) -> Self {
        let negative = is_signed && int.is_negative();
        let magnitude = if negative { -int } else { int.clone() };
        // Only 128 bits can be converted: the lowest kept bit stands for all that are dropped.
        let dropped = (magnitude.width() - magnitude.leading_zeros()).saturating_sub(128);
        let sticky = dropped > 0 && magnitude.trailing_zeros() < dropped;
        let top = magnitude.shift_right_unsigned(dropped).to_u128().unwrap_or_default() | u128::from(sticky);
        let bits = in_format!(format, Soft => Soft::from_u128(top).value.scalbn(dropped as i32).to_bits());
        let float = Self::from_bits(format, bits);
        if negative { -float } else { float }
    }

    /// The format.
    #[inline]
    pub fn format(self) -> FloatFormat {
        self.format
    }

    /// The bits.
    #[inline]
    pub fn to_bits(self) -> u128 {
        u128::from(self.high) << 64 | u128::from(self.low)
    }

    /// The nearest `f64`.
    #[inline]
    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.convert(FloatFormat::F64, Rounding::NearestEven).low)
    }

    /// The value in another format.
    #[inline]
    pub fn convert(self, format: FloatFormat, rounding: Rounding) -> Self {
        if format == self.format { self } else { self.convert_between(format, rounding) }
    }

    fn convert_between(self, format: FloatFormat, rounding: Rounding) -> Self {
        let bits = in_format!(self.format, From => in_format!(format, To => {
            FloatConvert::<To>::convert_r(From::from_bits(self.to_bits()), rounding.mode(), &mut false).value.to_bits()
        }));
        Self::from_bits(format, bits)
    }

    /// The value rounded towards zero, if it is finite and fits `width` bits.
    pub fn to_int(self, width: u32, is_signed: bool) -> Option<Int> {
        if self.is_nan() || self.is_infinite() {
            return None;
        }
        // Only 128 bits can be converted at once, so a larger magnitude is taken as `top << shift`.
        let (top, shift) = in_format!(self.format, Soft => {
        let magnitude = Soft::from_bits(self.to_bits()).abs();
        let shift = magnitude.ilogb().saturating_sub(126).max(0);
        let top = magnitude.scalbn(-shift).to_u128_r(128, Round::TowardZero, &mut false);
        if top.status.contains(Status::INVALID_OP) {
            return None;
        }
        (top.value, shift as u32)
        });
        let magnitude = Int::from_bits((130 + shift).max(width + 1), top).shift_left(shift);
        let exact = if self.is_negative() { -magnitude } else { magnitude };
        // It fits if truncating and extending again loses nothing.
        let truncated = exact.resize(width, UNSIGNED);
        let extended = truncated.resize(exact.width(), is_signed);
        (extended == exact).then_some(truncated)
    }

    /// Whether this is a NaN.
    pub fn is_nan(self) -> bool {
        in_format!(self.format, Soft => Soft::from_bits(self.to_bits()).is_nan())
    }

    /// Whether this is an infinity.
    pub fn is_infinite(self) -> bool {
        in_format!(self.format, Soft => Soft::from_bits(self.to_bits()).is_infinite())
    }

    /// Whether this is `0.0` or `-0.0`.
    pub fn is_zero(self) -> bool {
        self.to_bits() & !self.sign_bit() == 0
    }

    /// Whether the sign bit is set.
    pub fn is_negative(self) -> bool {
        self.to_bits() & self.sign_bit() != 0
    }

    fn sign_bit(self) -> u128 {
        1 << (self.format.width() - 1)
    }

    /// IEEE's order: `None` if either is a NaN, and the two zeros are equal.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        self.expect_format(other);
        in_format!(self.format, Soft => Soft::from_bits(self.to_bits()).partial_cmp(&Soft::from_bits(other.to_bits())))
    }

    #[track_caller]
    fn expect_format(self, other: Self) {
        assert!(self.format == other.format, "the two floats differ in format");
    }
}

impl From<f64> for Float {
    #[inline]
    fn from(value: f64) -> Self {
        Self { format: FloatFormat::F64, low: value.to_bits(), high: 0 }
    }
}

impl Float {
    /// `self * factor + addend`, rounded once.
    #[track_caller]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        self.expect_format(factor);
        self.expect_format(addend);
        let [a, b, c] = [self, factor, addend].map(Self::to_bits);
        let bits = in_format!(self.format, Soft => Soft::from_bits(a).mul_add(Soft::from_bits(b), Soft::from_bits(c)).value.to_bits());
        Self::from_bits(self.format, bits)
    }

    /// The whole number next to it in this direction, with its sign.
    pub fn round(self, rounding: Rounding) -> Self {
        let bits = in_format!(self.format, Soft => Soft::from_bits(self.to_bits()).round_to_integral(rounding.mode()).value.to_bits());
        let whole = Self::from_bits(self.format, bits);
        if whole.is_negative() == self.is_negative() { whole } else { -whole }
    }

    /// Whether it is neither zero, subnormal, infinite nor a NaN.
    pub fn is_normal(self) -> bool {
        in_format!(self.format, Soft => Soft::from_bits(self.to_bits()).is_normal())
    }
}

macro_rules! binary_operator {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Float {
            type Output = Self;
            #[track_caller]
            fn $method(self, other: Self) -> Self {
                self.expect_format(other);
                let a = self.to_bits();
                let b = other.to_bits();
                let bits = in_format!(self.format, Soft => Soft::from_bits(a).$method(Soft::from_bits(b)).value.to_bits());
                Self::from_bits(self.format, bits)
            }
        }
    )*};
}

binary_operator!(Add add, Sub sub, Mul mul, Div div, Rem rem);

impl Neg for Float {
    type Output = Self;
    fn neg(self) -> Self {
        Self::from_bits(self.format, self.to_bits() ^ self.sign_bit())
    }
}

/// Writes a literal that reads back to the same bits. MLIR reads a decimal through an `f64`, so what an `f64` cannot
/// hold is written as hexadecimal bits, like infinities and NaNs.
impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.to_f64();
        let reads_back = |text: &String| text.parse().is_ok_and(|read| Self::new(self.format, read) == *self);
        let candidates = [format!("{value:.6e}"), format!("{:e}", value as f32), format!("{value:e}")];
        let decimal = if value.is_finite() { candidates.into_iter().find(reads_back) } else { None };
        let parts = decimal.as_ref().and_then(|text| text.split_once('e'));
        match parts.and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
            Some((digits, exponent)) if digits.contains('.') => write!(f, "{digits}e{exponent:+03}"),
            Some((digits, exponent)) => write!(f, "{digits}.0e{exponent:+03}"),
            None => write!(f, "0x{:01$X}", self.to_bits(), self.format.width() as usize / 4),
        }
    }
}

impl fmt::Debug for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} : {}", self.format.name())
    }
}
