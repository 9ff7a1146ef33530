//! Which bits of an integer are known. The arithmetic is in `masks.rs`.

use std::fmt;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Sub};

use kirin_core::{Datum, Int, Type, UNSIGNED};

use super::Fact;
use super::masks::Masks;
use super::number::{Bits, Number, out_of_line, with_bits};
use super::packed::{Packed, compute, tracked_width, word_of};

/// The bits that are 0, and those that are 1, in every lane that is not poison. Nothing is known past 128 bits.
///
/// The operators give what is known of the same operation on the values.
///
/// ```
/// # use kirin_fold::prelude::*;
/// let even = KnownBits::new(Int::new(8, 1), Int::new(8, 0));
/// // The product of two even numbers is a multiple of 4.
/// assert_eq!((even * even).known_zeros(), Int::new(8, 0b11));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct KnownBits(pub(super) Packed<2>);

impl KnownBits {
    /// The bits of `zeros` are 0, and those of `ones` are 1.
    #[inline]
    pub fn new(zeros: Int, ones: Int) -> Self {
        match (word_of(&zeros), word_of(&ones)) {
            (Some(zeros), Some(ones)) => Self::pack(Masks { zeros, ones }),
            _ => Self(Packed::of_ints([&zeros, &ones])),
        }
    }

    #[inline]
    fn exactly(value: &Int) -> Self {
        match word_of(value) {
            Some(value) => Self::pack(Masks { zeros: !value, ones: value }),
            None => out_of_line(|| Self(Packed::of_ints([&!value, value]))),
        }
    }

    #[inline(always)]
    pub(super) fn pack<B: Bits>(masks: Masks<B>) -> Self {
        Self(Packed::new([masks.zeros, masks.ones]))
    }

    #[inline(always)]
    pub(super) fn unpack<B: Bits>(&self) -> Masks<B> {
        Masks { zeros: self.0.number(0), ones: self.0.number(1) }
    }

    /// The bits that are 0.
    #[inline]
    pub fn known_zeros(self) -> Int {
        self.0.int(0)
    }

    /// The bits that are 1.
    #[inline]
    pub fn known_ones(self) -> Int {
        self.0.int(1)
    }

    /// The bits that may be 1.
    #[inline]
    pub fn maybe_ones(self) -> Int {
        !self.known_zeros()
    }

    /// The bits that may be 0.
    #[inline]
    pub fn maybe_zeros(self) -> Int {
        !self.known_ones()
    }

    /// The value, if every bit is known.
    #[inline]
    pub fn value(self) -> Option<Int> {
        let is_known = self.0.is_tracked && with_bits!(self.0.fits_words, |B| self.unpack::<B>().known().is_ones());
        if is_known { Some(self.known_ones()) } else { None }
    }

    /// What is known after a shift towards the top.
    pub fn shift_left(self, amount: u32) -> Self {
        compute!(|a = self| a.moved(|bits| bits << bits.amount(amount)))
    }

    /// What is known after a shift towards the bottom.
    pub fn shift_right(self, amount: u32, is_signed: bool) -> Self {
        compute!(|a = self| a.moved(|bits| bits.shift_right(bits.amount(amount), is_signed)))
    }

    /// What is known after a shift towards the top, by any amount that agrees with `amount`.
    pub fn shift_left_by(self, amount: Self) -> Self {
        compute!(|a = self, n = amount| a.shifted(n, |bits, n| bits << n, Number::filled_up))
    }

    /// What is known after a shift towards the bottom, by any amount that agrees with `amount`.
    pub fn shift_right_by(self, amount: Self, is_signed: bool) -> Self {
        compute!(|a = self, n = amount| a.shifted(n, |bits, n| bits.shift_right(n, is_signed), Number::filled_down))
    }

    /// What is known after an extension or a cut to the integer type `ty`.
    pub fn resize(self, ty: &Type, is_signed: bool) -> Self {
        match tracked_width(ty) {
            Some(width) if self.0.is_tracked => with_bits!(self.0.fits_words && width <= 64, |B| {
                Self::pack(self.unpack::<B>().moved(|bits| bits.resize(width, is_signed)))
            }),
            _ => Self::unknown(ty),
        }
    }
}

impl Fact for KnownBits {
    #[inline]
    fn unknown(ty: &Type) -> Self {
        match tracked_width(ty) {
            Some(width) => Self::pack(Masks::<u64>::unknown(width)),
            None => Self(Packed::of_untracked_type(ty)),
        }
    }

    #[inline]
    fn of_lane(ty: &Type, lane: &Datum) -> Self {
        match lane.as_int() {
            Some(value) if tracked_width(ty).is_some() => Self::exactly(value),
            _ => Self::unknown(ty),
        }
    }

    fn join(&self, other: &Self) -> Self {
        compute!(|a = self, b = other| a.join(b))
    }

    fn meet(&self, other: &Self) -> Self {
        compute!(|a = self, b = other| a.meet(b))
    }

    fn admits(&self, _: &Type, lane: &Datum) -> bool {
        match lane.as_int() {
            Some(bits) if self.0.is_tracked => (self.known_zeros() & bits | self.known_ones() & !bits).is_zero(),
            _ => true,
        }
    }

    fn widen(&self, _: &Type, next: &Self) -> Self {
        compute!(|a = self, b = next| a.widen(b))
    }

    #[inline]
    fn only_lane(&self) -> Option<Datum> {
        self.value().map(Datum::from)
    }

    fn arbitrary(ty: &Type, unknown: &mut dyn FnMut() -> Int) -> Option<Self> {
        let any = Self::new(unknown(), unknown());
        Some(if tracked_width(ty).is_some() { any } else { Self::unknown(ty) })
    }
}

impl From<Int> for KnownBits {
    #[inline]
    fn from(value: Int) -> Self {
        Self::exactly(&value)
    }
}

impl Not for KnownBits {
    type Output = Self;

    fn not(self) -> Self {
        compute!(|a = self| a.complement())
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl $operator for KnownBits {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                compute!(|$a = self, $b = other| $result)
            }
        }
    )*};
}

operators! {
    BitAnd bitand |a, b| a.and(b);
    BitOr bitor |a, b| a.or(b);
    BitXor bitxor |a, b| a.xor(b);
    Add add |a, b| a.sum(b, 0);
    Sub sub |a, b| a.sum(b.complement(), 1);
    Mul mul |a, b| a.product(b);
}

impl fmt::Debug for KnownBits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has = |bits: Int, bit| bits.shift_right_unsigned(bit).resize(1, UNSIGNED).is_one();
        let digits = if self.0.is_tracked { self.0.width } else { 1 };
        f.write_str("bits ")?;
        for bit in (0..digits).rev() {
            f.write_str(match (has(self.known_zeros(), bit), has(self.known_ones(), bit)) {
                (false, false) => "?",
                (true, false) => "0",
                (false, true) => "1",
                (true, true) => "!",
            })?;
        }
        Ok(())
    }
}
