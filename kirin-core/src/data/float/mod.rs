//! IEEE 754 numbers, rounded as LLVM rounds them.

mod format;
pub mod primitive;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use rustc_apfloat::{Float as _, FloatConvert, Round, Status, ieee};

pub use format::{FloatFormat, Rounding};
use primitive::FloatPrimitive;

use super::int::trace;
use super::{Int, UNSIGNED};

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
/// The prover's symbolic execution follows every operation but `to_bits`, `to_f64`, formatting and hashing.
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
#[derive(Clone, Copy)]
pub struct Float(Repr);

#[derive(Clone, Copy)]
enum Repr {
    /// The bits are in two halves, because a `u128` would raise the alignment of every value.
    Plain { format: FloatFormat, low: u64, high: u64 },
    /// A symbolic value of the prover. Its bits are the traced integer of this number.
    Traced { format: FloatFormat, term: u64 },
}

impl Float {
    /// The float with these bits. Bits beyond the format's width are ignored.
    #[inline]
    pub fn from_bits(format: FloatFormat, bits: u128) -> Self {
        let bits = bits & (u128::MAX >> (128 - format.width()));
        Self(Repr::Plain { format, low: bits as u64, high: (bits >> 64) as u64 })
    }

    /// The same for the bits of an integer, as a bitcast does it.
    pub fn with_bits(format: FloatFormat, bits: &Int) -> Self {
        let bits = bits.resize(format.width(), UNSIGNED);
        match trace::term_of(&bits) {
            Some(term) => Self(Repr::Traced { format, term }),
            None => Self::from_bits(format, bits.to_u128().unwrap_or_default()),
        }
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
        if trace::term_of(int).is_some() {
            let bits = FloatPrimitive::FromInt(is_signed).apply(format, std::slice::from_ref(int));
            return Self::with_bits(format, &bits);
        }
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
        let (Repr::Plain { format, .. } | Repr::Traced { format, .. }) = self.0;
        format
    }

    /// The bits.
    #[inline]
    #[track_caller]
    pub fn to_bits(self) -> u128 {
        match self.0 {
            Repr::Plain { low, high, .. } => u128::from(high) << 64 | u128::from(low),
            Repr::Traced { .. } => self.reveal().to_bits(),
        }
    }

    /// The bits as an integer of the same width, as a bitcast gives them.
    pub fn bits(self) -> Int {
        match self.0 {
            Repr::Plain { format, .. } => Int::from_bits(format.width(), self.to_bits()),
            Repr::Traced { format, term } => trace::traced(format.width(), term),
        }
    }

    /// The nearest `f64`.
    #[inline]
    #[track_caller]
    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.convert(FloatFormat::F64, Rounding::NearestEven).to_bits() as u64)
    }

    /// The value of an `f64` that is not symbolic.
    #[inline(always)]
    pub(crate) fn as_f64(self) -> Option<f64> {
        if let Repr::Plain { format: FloatFormat::F64, low, .. } = self.0 { Some(f64::from_bits(low)) } else { None }
    }

    #[inline(always)]
    fn is_traced(self) -> bool {
        matches!(self.0, Repr::Traced { .. })
    }

    #[cold]
    #[track_caller]
    fn reveal(self) -> Self {
        Self::with_bits(self.format(), &trace::reveal(&self.bits()))
    }

    /// The value in another format.
    #[inline]
    pub fn convert(self, format: FloatFormat, rounding: Rounding) -> Self {
        if format == self.format() { self } else { self.convert_between(format, rounding) }
    }

    fn convert_between(self, format: FloatFormat, rounding: Rounding) -> Self {
        if self.is_traced() {
            return Self::with_bits(format, &FloatPrimitive::Convert(format, rounding).on(&[self]));
        }
        let bits = in_format!(self.format(), From => in_format!(format, To => {
            FloatConvert::<To>::convert_r(From::from_bits(self.to_bits()), rounding.mode(), &mut false).value.to_bits()
        }));
        Self::from_bits(format, bits)
    }

    /// The value rounded towards zero, if it is finite and fits `width` bits.
    pub fn to_int(self, width: u32, is_signed: bool) -> Option<Int> {
        if self.is_traced() {
            let fits = FloatPrimitive::FitsInt(width, is_signed).holds(&[self]);
            return fits.then(|| FloatPrimitive::ToInt(width, is_signed).on(&[self]));
        }
        if self.is_nan() || self.is_infinite() {
            return None;
        }
        // Only 128 bits can be converted at once, so a larger magnitude is taken as `top << shift`.
        let (top, shift) = in_format!(self.format(), Soft => {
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
        if self.is_traced() {
            return FloatPrimitive::IsNan.holds(&[self]);
        }
        in_format!(self.format(), Soft => Soft::from_bits(self.to_bits()).is_nan())
    }

    /// Whether this is an infinity.
    pub fn is_infinite(self) -> bool {
        if self.is_traced() {
            return FloatPrimitive::IsInfinite.holds(&[self]);
        }
        in_format!(self.format(), Soft => Soft::from_bits(self.to_bits()).is_infinite())
    }

    /// Whether this is `0.0` or `-0.0`.
    pub fn is_zero(self) -> bool {
        if self.is_traced() {
            return FloatPrimitive::IsZero.holds(&[self]);
        }
        self.to_bits() & !self.sign_bit() == 0
    }

    /// Whether the sign bit is set.
    pub fn is_negative(self) -> bool {
        if self.is_traced() {
            return FloatPrimitive::IsNegative.holds(&[self]);
        }
        self.to_bits() & self.sign_bit() != 0
    }

    fn sign_bit(self) -> u128 {
        1 << (self.format().width() - 1)
    }

    /// IEEE's order: `None` if either is a NaN, and the two zeros are equal.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        self.expect_format(other);
        if self.is_traced() || other.is_traced() {
            return self.compare_traced(other);
        }
        in_format!(self.format(), Soft => {
            Soft::from_bits(self.to_bits()).partial_cmp(&Soft::from_bits(other.to_bits()))
        })
    }

    #[cold]
    fn compare_traced(self, other: Self) -> Option<Ordering> {
        if FloatPrimitive::Less.holds(&[self, other]) {
            Some(Ordering::Less)
        } else if FloatPrimitive::Less.holds(&[other, self]) {
            Some(Ordering::Greater)
        } else if FloatPrimitive::Equal.holds(&[self, other]) {
            Some(Ordering::Equal)
        } else {
            None
        }
    }

    #[track_caller]
    fn expect_format(self, other: Self) {
        assert!(self.format() == other.format(), "the two floats differ in format");
    }
}

impl From<f64> for Float {
    #[inline]
    fn from(value: f64) -> Self {
        Self(Repr::Plain { format: FloatFormat::F64, low: value.to_bits(), high: 0 })
    }
}

impl PartialEq for Float {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        if self.format() != other.format() {
            false
        } else if self.is_traced() || other.is_traced() {
            self.bits() == other.bits()
        } else {
            self.to_bits() == other.to_bits()
        }
    }
}

impl Eq for Float {}

impl Hash for Float {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.0 {
            Repr::Plain { format, low, high } => (format, low, high).hash(state),
            Repr::Traced { format, term } => (format, trace::hashed(term)).hash(state),
        }
    }
}

impl Float {
    /// `self * factor + addend`, rounded once.
    #[track_caller]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        self.expect_format(factor);
        self.expect_format(addend);
        if self.is_traced() || factor.is_traced() || addend.is_traced() {
            return FloatPrimitive::MulAdd.compute(&[self, factor, addend]);
        }
        let [a, b, c] = [self, factor, addend].map(Self::to_bits);
        let bits = in_format!(self.format(), Soft => {
            Soft::from_bits(a).mul_add(Soft::from_bits(b), Soft::from_bits(c)).value.to_bits()
        });
        Self::from_bits(self.format(), bits)
    }

    /// The whole number next to it in this direction, with its sign.
    pub fn round(self, rounding: Rounding) -> Self {
        if self.is_traced() {
            return FloatPrimitive::Round(rounding).compute(&[self]);
        }
        let bits = in_format!(self.format(), Soft => {
            Soft::from_bits(self.to_bits()).round_to_integral(rounding.mode()).value.to_bits()
        });
        let whole = Self::from_bits(self.format(), bits);
        if whole.is_negative() == self.is_negative() { whole } else { -whole }
    }

    /// Whether it is neither zero, subnormal, infinite nor a NaN.
    pub fn is_normal(self) -> bool {
        if self.is_traced() {
            return FloatPrimitive::IsNormal.holds(&[self]);
        }
        in_format!(self.format(), Soft => Soft::from_bits(self.to_bits()).is_normal())
    }
}

macro_rules! binary_operator {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Float {
            type Output = Self;
            #[track_caller]
            fn $method(self, other: Self) -> Self {
                self.expect_format(other);
                if self.is_traced() || other.is_traced() {
                    return FloatPrimitive::$operator.compute(&[self, other]);
                }
                let a = self.to_bits();
                let b = other.to_bits();
                let bits = in_format!(self.format(), Soft => {
                    Soft::from_bits(a).$method(Soft::from_bits(b)).value.to_bits()
                });
                Self::from_bits(self.format(), bits)
            }
        }
    )*};
}

binary_operator!(Add add, Sub sub, Mul mul, Div div, Rem rem);

impl Neg for Float {
    type Output = Self;
    fn neg(self) -> Self {
        if self.is_traced() {
            return FloatPrimitive::Negate.compute(&[self]);
        }
        Self::from_bits(self.format(), self.to_bits() ^ self.sign_bit())
    }
}

/// Writes a literal that reads back to the same bits. MLIR reads a decimal through an `f64`, so what an `f64` cannot
/// hold is written as hexadecimal bits, like infinities and NaNs.
impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_traced() {
            return self.reveal().fmt(f);
        }
        let value = self.to_f64();
        let reads_back = |text: &String| text.parse().is_ok_and(|read| Self::new(self.format(), read) == *self);
        let candidates = [format!("{value:.6e}"), format!("{:e}", value as f32), format!("{value:e}")];
        let decimal = if value.is_finite() { candidates.into_iter().find(reads_back) } else { None };
        let parts = decimal.as_ref().and_then(|text| text.split_once('e'));
        match parts.and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
            Some((digits, exponent)) if digits.contains('.') => write!(f, "{digits}e{exponent:+03}"),
            Some((digits, exponent)) => write!(f, "{digits}.0e{exponent:+03}"),
            None => write!(f, "0x{:01$X}", self.to_bits(), self.format().width() as usize / 4),
        }
    }
}

impl fmt::Debug for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} : {}", self.format().name())
    }
}
