//! The integers that [`KnownBits`](super::KnownBits) and [`IntRange`](super::IntRange) compute with.
//!
//! Their arithmetic is written once, on [`Number`], and compiled twice. With `u64` for its bits it is straight-line
//! code on machine words. With [`General`] it serves up to 128 bits, and the symbolic integers of a proof. Both are
//! made of the primitives of [`Int`], so what the prover shows of one holds of the other.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Sub};

use kirin_core::__prover::{Primitive, trace};
use kirin_core::{Int, SIGNED, UNSIGNED};

/// How a [`Number`] holds its bits. Those above its width are zero.
pub(super) trait Bits: Copy {
    fn from_general(bits: General) -> Self;

    fn to_general(self) -> General;

    /// `value`, wrapped or sign-extended to `width` bits.
    fn constant(width: u32, value: i64) -> Self;

    /// The second operand of a shift by `amount`.
    fn amount(width: u32, amount: u32) -> Self;

    fn apply(primitive: Primitive, width: u32, a: Self, b: Self) -> Self;

    fn holds(primitive: Primitive, width: u32, a: Self, b: Self) -> bool;
}

impl Bits for u64 {
    #[inline(always)]
    fn from_general(bits: General) -> Self {
        bits.low
    }

    #[inline(always)]
    fn to_general(self) -> General {
        General { low: self, high: 0, is_term: false }
    }

    #[inline(always)]
    fn constant(width: u32, value: i64) -> Self {
        value as u64 & !u64::MAX.unbounded_shl(width)
    }

    #[inline(always)]
    fn amount(_: u32, amount: u32) -> Self {
        amount.into()
    }

    #[inline(always)]
    fn apply(primitive: Primitive, width: u32, a: Self, b: Self) -> Self {
        primitive.apply_to_words(width, a, b)
    }

    #[inline(always)]
    fn holds(primitive: Primitive, width: u32, a: Self, b: Self) -> bool {
        primitive.apply_to_words(width, a, b) == 1
    }
}

/// Up to 128 bits; or, in a proof, the number of a term.
#[derive(Clone, Copy)]
pub(super) struct General {
    pub low: u64,
    pub high: u64,
    pub is_term: bool,
}

impl General {
    fn concrete(bits: u128) -> Self {
        Self { low: bits as u64, high: (bits >> 64) as u64, is_term: false }
    }

    fn to_u128(self) -> u128 {
        u128::from(self.high) << 64 | u128::from(self.low)
    }

    /// `int` has at most 128 bits.
    pub fn of(int: &Int) -> Self {
        match trace::term_of(int) {
            Some(term) => Self { low: term, high: 0, is_term: true },
            None => Self::concrete(int.to_u128().unwrap_or_default()),
        }
    }

    #[inline(never)]
    pub fn to_int(self, width: u32) -> Int {
        if self.is_term { trace::traced(width, self.low) } else { Int::from_bits(width, self.to_u128()) }
    }
}

impl Bits for General {
    fn from_general(bits: General) -> Self {
        bits
    }

    fn to_general(self) -> General {
        self
    }

    #[inline(never)]
    fn constant(width: u32, value: i64) -> Self {
        Self::concrete(i128::from(value) as u128 & !u128::MAX.unbounded_shl(width))
    }

    fn amount(width: u32, amount: u32) -> Self {
        Self::concrete(amount.min(width).into())
    }

    #[inline(never)]
    fn apply(primitive: Primitive, width: u32, a: Self, b: Self) -> Self {
        if a.is_term || b.is_term {
            return Self::of(&primitive.apply(&a.to_int(width), &b.to_int(width)));
        }
        Self::concrete(primitive.apply_to_double_words(width, a.to_u128(), b.to_u128()))
    }

    #[inline(never)]
    fn holds(primitive: Primitive, width: u32, a: Self, b: Self) -> bool {
        if a.is_term || b.is_term {
            return primitive.holds(&a.to_int(width), &b.to_int(width));
        }
        primitive.apply_to_double_words(width, a.to_u128(), b.to_u128()) == 1
    }
}

/// Evaluates `$body` with `$bits` standing for `u64` if `$fits_words`, and otherwise for [`General`].
macro_rules! with_bits {
    ($fits_words:expr, |$bits:ident| $body:expr) => {
        if $fits_words {
            type $bits = u64;
            $body
        } else {
            type $bits = $crate::analysis::facts::number::General;
            $crate::analysis::facts::number::out_of_line(|| $body)
        }
    };
}

pub(super) use with_bits;

#[cold]
#[inline(never)]
pub(super) fn out_of_line<T>(body: impl FnOnce() -> T) -> T {
    body()
}

/// An [`Int`] of up to 128 bits that is `Copy`. Its methods do as those of `Int` with their names.
#[derive(Clone, Copy)]
pub(super) struct Number<B> {
    pub bits: B,
    pub width: u32,
}

impl<B: Bits> Number<B> {
    #[inline(always)]
    pub fn new(width: u32, value: i64) -> Self {
        Self { bits: B::constant(width, value), width }
    }

    #[inline(always)]
    pub fn like(self, value: i64) -> Self {
        Self::new(self.width, value)
    }

    #[inline(always)]
    pub fn least(width: u32, is_signed: bool) -> Self {
        !Self::most(width, is_signed)
    }

    #[inline(always)]
    pub fn most(width: u32, is_signed: bool) -> Self {
        let ones = Self::new(width, -1);
        ones.shift_right(ones.amount(is_signed.into()), UNSIGNED)
    }

    #[inline(always)]
    fn apply(self, primitive: Primitive, other: Self) -> Self {
        let bits = B::apply(primitive, self.width, self.bits, other.bits);
        Self { bits, width: primitive.result_width(self.width) }
    }

    #[inline(always)]
    fn holds(self, primitive: Primitive, other: Self) -> bool {
        B::holds(primitive, self.width, self.bits, other.bits)
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self == self.like(0)
    }

    #[inline(always)]
    pub fn is_ones(self) -> bool {
        self == self.like(-1)
    }

    #[inline(always)]
    pub fn is_negative(self) -> bool {
        self.is_less(self.like(0), SIGNED)
    }

    #[inline(always)]
    pub fn is_below(self, limit: u32) -> bool {
        limit.unbounded_shr(self.width) > 0 || self.is_less(self.like(limit.into()), UNSIGNED)
    }

    #[inline(always)]
    pub fn is_less(self, other: Self, is_signed: bool) -> bool {
        self.holds(Primitive::Less(is_signed), other)
    }

    #[inline(always)]
    pub fn lesser(self, other: Self, is_signed: bool) -> Self {
        self.apply(Primitive::Lesser(is_signed), other)
    }

    #[inline(always)]
    pub fn greater(self, other: Self, is_signed: bool) -> Self {
        self.apply(Primitive::Greater(is_signed), other)
    }

    #[inline(always)]
    pub fn checked_mul(self, other: Self, is_signed: bool) -> Option<Self> {
        if self.holds(Primitive::ProductFits(is_signed), other) { Some(self * other) } else { None }
    }

    /// The quotient, rounded towards 0; `None` for a divisor of 0 and on overflow.
    #[inline(always)]
    pub fn checked_div(self, divisor: Self, is_signed: bool) -> Option<Self> {
        if divisor.is_zero() || (is_signed && divisor.is_ones() && self == Self::least(self.width, SIGNED)) {
            return None;
        }
        Some(self.apply(Primitive::Quotient(is_signed), divisor))
    }

    /// What shifts this number by `amount`. It is fit for nothing else.
    #[inline(always)]
    pub fn amount(self, amount: u32) -> Self {
        Self { bits: B::amount(self.width, amount), width: self.width }
    }

    #[inline(always)]
    pub fn shift_right(self, amount: Self, is_signed: bool) -> Self {
        self.apply(Primitive::ShiftRight(is_signed), amount)
    }

    #[inline(always)]
    pub fn filled_down(self) -> Self {
        self.apply(Primitive::FillDown, self)
    }

    #[inline(always)]
    pub fn filled_up(self) -> Self {
        self | -self
    }

    #[inline(always)]
    pub fn resize(self, width: u32, is_signed: bool) -> Self {
        self.apply(Primitive::Resize(width, is_signed), self)
    }
}

impl<B: Bits> PartialEq for Number<B> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.holds(Primitive::Equal, *other)
    }
}

macro_rules! binary_operators {
    ($($operator:ident $method:ident $primitive:ident;)*) => {$(
        impl<B: Bits> $operator for Number<B> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.apply(Primitive::$primitive, other)
            }
        }
    )*};
}

binary_operators! {
    Add add Add;
    Sub sub Sub;
    Mul mul Mul;
    BitAnd bitand And;
    BitOr bitor Or;
    BitXor bitxor Xor;
    Shl shl ShiftLeft;
}

impl<B: Bits> Neg for Number<B> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.like(0) - self
    }
}

impl<B: Bits> Not for Number<B> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.like(-1) ^ self
    }
}
