//! Which bits of an integer are known.

use std::fmt;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Sub};

use kirin_core::{Datum, Int, Type, UNSIGNED};

use super::words::Words;
use super::{Fact, IntRange};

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
pub struct KnownBits(Words<2>);

impl KnownBits {
    /// The bits of `zeros` are 0, and those of `ones` are 1.
    #[inline]
    pub fn new(zeros: Int, ones: Int) -> Self {
        Self(Words::zeros(zeros.width()).with([zeros, ones]))
    }

    #[inline]
    fn set(self, zeros: Int, ones: Int) -> Self {
        Self(self.0.with([zeros, ones]))
    }

    /// The bits that are 0.
    #[inline]
    pub fn known_zeros(self) -> Int {
        self.0.get(0)
    }

    /// The bits that are 1.
    #[inline]
    pub fn known_ones(self) -> Int {
        self.0.get(1)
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

    #[inline]
    fn known(self) -> Int {
        self.known_zeros() | self.known_ones()
    }

    /// The value, if every bit is known.
    pub fn value(self) -> Option<Int> {
        (self.0.is_tracked && self.known().is_ones()).then(|| self.known_ones())
    }

    /// What is known after a shift towards the top.
    pub fn shift_left(self, amount: u32) -> Self {
        self.set(!self.maybe_ones().shift_left(amount), self.known_ones().shift_left(amount))
    }

    /// What is known after a shift towards the bottom.
    pub fn shift_right(self, amount: u32, is_signed: bool) -> Self {
        let amount = Int::new(self.0.width, amount.min(self.0.width).into());
        self.set(!self.maybe_ones().shift_right(&amount, is_signed), self.known_ones().shift_right(&amount, is_signed))
    }

    /// What is known after an extension or a cut to the integer type `ty`.
    pub fn resize(self, ty: &Type, is_signed: bool) -> Self {
        let (unknown, resize) = (Self::unknown(ty), |bits: Int, width| bits.resize(width, is_signed));
        match self.0.is_tracked {
            true => {
                unknown.set(!resize(self.maybe_ones(), unknown.0.width), resize(self.known_ones(), unknown.0.width))
            }
            false => unknown,
        }
    }

    fn sum(self, other: Self, carry: i128) -> Self {
        let carry = Int::new(self.0.width, carry);
        let (most, least) =
            (self.maybe_ones() + other.maybe_ones() + &carry, self.known_ones() + other.known_ones() + carry);
        // A carry is known where even the greatest sum has none, or even the least has one.
        let carries =
            !(&most ^ self.known_zeros() ^ other.known_zeros()) | (&least ^ self.known_ones() ^ other.known_ones());
        let known = self.known() & other.known() & carries;
        self.set(!most & &known, least & known)
    }

    fn product(self, other: Self) -> Self {
        // Each factor's trailing zeros lift the known low bits of the other.
        let lowest = |bits: Int| -&bits & bits;
        let open = |a: Self, b: Self| (lowest(!a.known()) * lowest(b.maybe_ones())).filled_up();
        let (low, product) = (!(open(self, other) | open(other, self)), self.known_ones() * other.known_ones());
        let top = self
            .maybe_ones()
            .checked_mul(&other.maybe_ones(), UNSIGNED)
            .map_or(low.like(0), |most| !most.filled_down());
        self.set(!&product & &low | top, product & low)
    }
}

impl Fact for KnownBits {
    fn arbitrary(ty: &Type, unknown: &mut dyn FnMut() -> Int) -> Option<Self> {
        Some(Self::unknown(ty).set(unknown(), unknown()))
    }

    fn admits(&self, _: &Type, lane: &Datum) -> bool {
        lane.as_int()
            .is_none_or(|bits| !self.0.is_tracked || (self.known_zeros() & bits | self.known_ones() & !bits).is_zero())
    }
    /// In a sum, a bit that is lost takes one above it along on each trip.
    fn widen(&self, _: &Type, next: &Self) -> Self {
        let kept = !(self.known() ^ next.known()).filled_up();
        self.set(next.known_zeros() & &kept, next.known_ones() & kept)
    }

    fn only_lane(&self) -> Option<Datum> {
        self.value().map(Datum::from)
    }

    fn unknown(ty: &Type) -> Self {
        Self(Words::for_type(ty))
    }

    fn of_lane(ty: &Type, lane: &Datum) -> Self {
        let unknown = Self::unknown(ty);
        lane.as_int().map_or(unknown, |bits| unknown.set(!bits, bits.clone()))
    }

    fn join(&self, other: &Self) -> Self {
        self.set(self.known_zeros() & other.known_zeros(), self.known_ones() & other.known_ones())
    }

    fn meet(&self, other: &Self) -> Self {
        self.set(self.known_zeros() | other.known_zeros(), self.known_ones() | other.known_ones())
    }
}

impl From<Int> for KnownBits {
    fn from(value: Int) -> Self {
        Self::new(!&value, value)
    }
}

impl From<IntRange> for KnownBits {
    fn from(range: IntRange) -> Self {
        let least = range.least(UNSIGNED);
        let shared = !(&least ^ range.most(UNSIGNED)).filled_down();
        Self(range.0.blank()).set(!&least & &shared, least & shared)
    }
}

impl From<KnownBits> for IntRange {
    fn from(bits: KnownBits) -> Self {
        let (least, most, open_sign) =
            (bits.known_ones(), bits.maybe_ones(), Int::min_signed(bits.0.width) & !bits.known());
        let (signed_least, signed_most) = (&least | &open_sign, &most & !open_sign);
        Self(bits.0.blank().with([least, most, signed_least, signed_most]))
    }
}

impl Not for KnownBits {
    type Output = Self;

    fn not(self) -> Self {
        self.set(self.known_ones(), self.known_zeros())
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl $operator for KnownBits {
            type Output = Self;

            #[allow(clippy::suspicious_arithmetic_impl, reason = "it works on masks")]
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $result
            }
        }
    )*};
}

operators! {
    BitAnd bitand |a, b| a.set(a.known_zeros() | b.known_zeros(), a.known_ones() & b.known_ones());
    BitOr bitor |a, b| a.set(a.known_zeros() & b.known_zeros(), a.known_ones() | b.known_ones());
    BitXor bitxor |a, b| {
        let (known, ones) = (a.known() & b.known(), a.known_ones() ^ b.known_ones());
        a.set(&known & !&ones, known & ones)
    };
    Add add |a, b| a.sum(b, 0);
    Sub sub |a, b| a.sum(!b, 1);
    Mul mul |a, b| a.product(b);
}

impl fmt::Debug for KnownBits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has = |bits: Int, bit| usize::from(bits.shift_right_unsigned(bit).resize(1, UNSIGNED).is_one());
        let digit = |bit| ["?", "0", "1", "!"][has(self.known_zeros(), bit) + 2 * has(self.known_ones(), bit)];
        f.write_str("bits ")?;
        (0..if self.0.is_tracked { self.0.width } else { 1 }).rev().try_for_each(|bit| f.write_str(digit(bit)))
    }
}
