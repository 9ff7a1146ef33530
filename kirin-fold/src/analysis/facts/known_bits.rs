//! Which bits of an integer are known.

use std::fmt;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Sub};

use kirin_core::{Datum, Int, Type};

use super::{Fact, IntRange, low_mask, tracked_width};

/// The bits of an integer that are known to be 0, and those known to be 1.
///
/// Nothing is known about a type that is no integer of 1 to 64 bits. The operators give what is known about the wrapped
/// result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct KnownBits {
    zeros: u64,
    ones: u64,
    /// 0 for a type that is not tracked.
    width: u8,
}

impl KnownBits {
    /// Knows that the bits of `zeros` are 0 and those of `ones` are 1, in a value of the same type as this.
    #[inline]
    #[must_use]
    pub fn with(self, zeros: u64, ones: u64) -> Self {
        let mask = low_mask(self.width.into());
        Self { zeros: zeros & mask, ones: ones & mask, width: self.width }
    }

    /// The bits that are 0.
    #[inline]
    pub fn zeros(self) -> u64 {
        self.zeros
    }

    /// The bits that are 1.
    #[inline]
    pub fn ones(self) -> u64 {
        self.ones
    }

    /// The bits of the type: all 64, if it is not tracked.
    #[inline]
    pub fn mask(self) -> u64 {
        if self.width == 0 { !0 } else { low_mask(self.width.into()) }
    }

    /// The bits that may be 1.
    #[inline]
    pub fn possible_ones(self) -> u64 {
        self.mask() & !self.zeros
    }

    /// The bits that may be 0.
    #[inline]
    pub fn possible_zeros(self) -> u64 {
        self.mask() & !self.ones
    }

    /// The value, if every bit is known.
    #[inline]
    pub fn value(self) -> Option<Int> {
        (self.zeros | self.ones == self.mask()).then(|| Int::from_bits(self.width.into(), self.ones.into()))
    }

    fn sign(self) -> u64 {
        self.mask() ^ (self.mask() >> 1)
    }

    /// What is known after a shift towards the top.
    #[must_use]
    pub fn shift_left(self, amount: u32) -> Self {
        self.with(self.zeros.unbounded_shl(amount) | low_mask(amount), self.ones.unbounded_shl(amount))
    }

    /// What is known after a shift towards the bottom, which brings in copies of the sign or else zeros.
    #[must_use]
    pub fn shift_right(self, amount: u32, is_signed: bool) -> Self {
        let top = !self.mask().unbounded_shr(amount);
        let shift = |bits: u64, fills: bool| bits.unbounded_shr(amount) | if fills { top } else { 0 };
        self.with(
            shift(self.zeros, !is_signed || self.zeros & self.sign() != 0),
            shift(self.ones, is_signed && self.ones & self.sign() != 0),
        )
    }

    /// What is known after the value is cut or extended to the scalar type `ty`.
    #[must_use]
    pub fn resize(self, ty: &Type, is_signed: bool) -> Self {
        let extend = |bits: u64, fills: bool| bits | if fills { !self.mask() } else { 0 };
        Self::unknown(ty).with(
            extend(self.zeros, !is_signed || self.zeros & self.sign() != 0),
            extend(self.ones, is_signed && self.ones & self.sign() != 0),
        )
    }

    fn sum(self, other: Self, carry: u64) -> Self {
        let most = self.possible_ones().wrapping_add(other.possible_ones()).wrapping_add(carry);
        let least = self.ones.wrapping_add(other.ones).wrapping_add(carry);
        // A carry is known where even the greatest sum has none, or even the least has one.
        let carries = !(most ^ self.zeros ^ other.zeros) | (least ^ self.ones ^ other.ones);
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & carries;
        self.with(!most & known, least & known)
    }
}

impl Fact for KnownBits {
    #[inline]
    fn unknown(ty: &Type) -> Self {
        Self { zeros: 0, ones: 0, width: tracked_width(ty) }
    }

    #[inline]
    fn of_lane(ty: &Type, lane: &Datum) -> Self {
        let (unknown, bits) = (Self::unknown(ty), lane.as_int().and_then(Int::to_u128));
        bits.map_or(unknown, |bits| unknown.with(!bits as u64, bits as u64))
    }

    fn join(&self, other: &Self) -> Self {
        self.with(self.zeros & other.zeros, self.ones & other.ones)
    }

    fn meet(&self, other: &Self) -> Self {
        self.with(self.zeros | other.zeros, self.ones | other.ones)
    }
}

/// The top bits, on which the whole range agrees.
impl From<IntRange> for KnownBits {
    fn from(range: IntRange) -> Self {
        let (least, most) = (range.unsigned.0, range.unsigned.1);
        let shared = !low_mask(64 - (least ^ most).leading_zeros());
        Self { zeros: 0, ones: 0, width: range.width }.with(!least & shared, least & shared)
    }
}

impl From<KnownBits> for IntRange {
    fn from(bits: KnownBits) -> Self {
        let (all, open_sign) = (Self::all(bits.width), bits.sign() & !(bits.zeros | bits.ones));
        let signed = |value: u64| i128::from(value) - 2 * i128::from(value & bits.sign());
        let by_sign = all.wrapping(signed(bits.ones | open_sign), signed(bits.possible_ones() & !open_sign));
        by_sign.meet(&all.wrapping(bits.ones.into(), bits.possible_ones().into()))
    }
}

impl Not for KnownBits {
    type Output = Self;

    fn not(self) -> Self {
        self.with(self.ones, self.zeros)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl $operator for KnownBits {
            type Output = Self;

            #[inline]
            #[allow(clippy::suspicious_arithmetic_impl, reason = "it works on masks")]
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $result
            }
        }
    )*};
}

operators! {
    BitAnd bitand |a, b| a.with(a.zeros | b.zeros, a.ones & b.ones);
    BitOr bitor |a, b| a.with(a.zeros & b.zeros, a.ones | b.ones);
    BitXor bitxor |a, b| a.with(a.zeros & b.zeros | a.ones & b.ones, a.zeros & b.ones | a.ones & b.zeros);
    Add add |a, b| a.sum(b, 0);
    Sub sub |a, b| a.sum(!b, 1);
    Mul mul |a, b| {
        // Each factor's trailing zeros lift the known low bits of the other.
        let known = |x: KnownBits, y: KnownBits| (x.zeros | x.ones).trailing_ones() + y.zeros.trailing_ones();
        let (low, product) = (low_mask(known(a, b).min(known(b, a))), a.ones.wrapping_mul(b.ones));
        let top = a.possible_ones().checked_mul(b.possible_ones()).map_or(0, |most| !low_mask(64 - most.leading_zeros()));
        a.with(!product & low | top, product & low)
    };
}

/// From the top: `0`, `1`, or `?` for a bit that is not known.
impl fmt::Debug for KnownBits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digit = |bit: u8| ["?", "0", "1", "!"][(self.zeros >> bit & 1 | (self.ones >> bit & 1) << 1) as usize];
        f.write_str("bits ")?;
        (0..self.width.max(1)).rev().try_for_each(|bit| f.write_str(digit(bit)))
    }
}
