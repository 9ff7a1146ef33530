//! Two's complement integers of any width.
//!
//! Each operation is a few inlined instructions on a machine word, and one call for a wide or symbolic integer. So that
//! callers can inline it, nothing but that call may stand on the second path.

mod arithmetic;
mod bits;
pub mod primitive;
pub mod trace;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::{BigInt, BigUint, Sign};
use primitive::Primitive;

/// For a parameter `is_signed`: the bits are read as two's complement.
///
/// ```
/// # use kirin_core::{Int, SIGNED};
/// assert_eq!(Int::new(8, -1).resize(16, SIGNED), Int::new(16, -1));
/// ```
pub const SIGNED: bool = true;

/// For a parameter `is_signed`: the bits are read as a natural number.
///
/// ```
/// # use kirin_core::{Int, UNSIGNED};
/// assert_eq!(Int::new(8, -1).resize(16, UNSIGNED), Int::new(16, 255));
/// ```
pub const UNSIGNED: bool = false;

/// An integer of a fixed width, as LLVM's `APInt`. It has no sign of its own: each operation says how it reads
/// the bits.
///
/// The operators wrap around; `>>` brings in zeros, and a shift by the width or more leaves no bit. Up to 64 bits
/// nothing is allocated.
///
/// The prover's symbolic execution follows every operation but `to_u128`, `to_i128`, formatting and hashing, so a rule
/// does best without those.
///
/// ```
/// # use kirin_core::prelude::*;
/// let max = Int::new(8, 127);
/// let wrapped = &max + max.like(1);
/// assert_eq!(wrapped, Int::min_signed(8));
/// assert!(wrapped.is_less(&max, SIGNED));
/// assert!(max.is_less(&wrapped, UNSIGNED));
/// ```
///
/// # Panics
///
/// An operation on two integers panics if their widths differ.
#[derive(Clone, PartialEq, Eq)]
pub struct Int(Repr);

/// The bits above `width` are zero, and `Wide` is used exactly when `width` is over 64.
#[derive(Clone)]
enum Repr {
    Small {
        width: u32,
        bits: u64,
    },
    Wide {
        width: u32,
        bits: Arc<BigUint>,
    },
    /// A symbolic value of the prover, which the thread's [`trace::Tracer`] knows by its number.
    Traced {
        width: u32,
        term: u64,
    },
}

/// The lowest `width` bits of a word.
#[inline]
fn mask(width: u32) -> u64 {
    !u64::MAX.unbounded_shl(width)
}

#[inline]
fn extend_sign(bits: u64, width: u32) -> i64 {
    // Without any bit the shifts wrap around to 0, which leaves the value 0 as it is.
    (bits.wrapping_shl(width.wrapping_neg()) as i64).wrapping_shr(width.wrapping_neg())
}

impl Int {
    /// `value`, wrapped or sign-extended to `width` bits.
    #[inline]
    pub fn new(width: u32, value: i128) -> Self {
        if width <= 64 { Self::small(width, value as u64) } else { Self::wide_signed(width, value) }
    }

    /// `bits`, truncated or zero-extended to `width` bits.
    #[inline]
    pub fn from_bits(width: u32, bits: u128) -> Self {
        if width <= 64 { Self::small(width, bits as u64) } else { Self::wide(width, bits) }
    }

    /// No bit set.
    #[inline]
    pub fn zero(width: u32) -> Self {
        Self::new(width, 0)
    }

    /// Every bit set.
    #[inline]
    pub fn ones(width: u32) -> Self {
        Self::new(width, -1)
    }

    /// The least signed value: only the top bit set.
    #[inline]
    pub fn min_signed(width: u32) -> Self {
        #[cold]
        fn wide(width: u32) -> Int {
            Int::new(width, 1).shift_left(width - 1)
        }
        if width <= 64 { Self::from_word(width, mask(width) ^ (mask(width) >> 1)) } else { wide(width) }
    }

    /// The greatest signed value: all but the top bit set.
    #[inline]
    pub fn max_signed(width: u32) -> Self {
        !Self::min_signed(width)
    }

    /// The least value, signed or unsigned.
    #[inline]
    pub fn least(width: u32, is_signed: bool) -> Self {
        if is_signed { Self::min_signed(width) } else { Self::zero(width) }
    }

    /// The greatest value, signed or unsigned.
    #[inline]
    pub fn most(width: u32, is_signed: bool) -> Self {
        !Self::least(width, is_signed)
    }

    #[inline]
    fn small(width: u32, bits: u64) -> Self {
        Self(Repr::Small { width, bits: bits & mask(width) })
    }

    /// The width and the bits, if they fit a machine word.
    #[inline(always)]
    pub(crate) fn as_word(&self) -> Option<(u32, u64)> {
        if let Repr::Small { width, bits } = self.0 { Some((width, bits)) } else { None }
    }

    /// Puts together what [`Int::as_word`] gave.
    #[inline(always)]
    pub(super) fn from_word(width: u32, bits: u64) -> Self {
        Self(Repr::Small { width, bits })
    }

    #[cold]
    #[inline(never)]
    fn wide(width: u32, bits: u128) -> Self {
        let bits = bits & !u128::MAX.unbounded_shl(width);
        Self(Repr::Wide { width, bits: Arc::new(bits.into()) })
    }

    #[cold]
    #[inline(never)]
    fn wide_signed(width: u32, value: i128) -> Self {
        if width <= 128 || value >= 0 { Self::wide(width, value as u128) } else { Self::from_big(width, value.into()) }
    }

    pub(crate) fn from_big(width: u32, value: BigInt) -> Self {
        let (_, bits) = (value & ((BigInt::from(1) << width) - 1u8)).into_parts();
        if width <= 64 {
            return Self::small(width, bits.iter_u64_digits().next().unwrap_or(0));
        }
        Self(Repr::Wide { width, bits: Arc::new(bits) })
    }

    #[track_caller]
    pub(crate) fn unsigned_big(&self) -> BigInt {
        match &self.0 {
            Repr::Small { bits, .. } => (*bits).into(),
            Repr::Wide { bits, .. } => BigInt::from_biguint(Sign::Plus, (**bits).clone()),
            Repr::Traced { .. } => trace::reveal(self).unsigned_big(),
        }
    }

    #[track_caller]
    pub(crate) fn signed_big(&self) -> BigInt {
        let unsigned = self.unsigned_big();
        let width = self.width();
        if width > 0 && unsigned.bit(u64::from(width - 1)) { unsigned - (BigInt::from(1) << width) } else { unsigned }
    }

    /// The number of bits.
    #[inline]
    pub fn width(&self) -> u32 {
        match self.0 {
            Repr::Small { width, .. } | Repr::Wide { width, .. } | Repr::Traced { width, .. } => width,
        }
    }

    /// `value` at this integer's width.
    #[inline]
    pub fn like(&self, value: i128) -> Self {
        Self::new(self.width(), value)
    }

    /// The unsigned value, if it fits.
    #[inline]
    #[track_caller]
    pub fn to_u128(&self) -> Option<u128> {
        match &self.0 {
            Repr::Small { bits, .. } => Some((*bits).into()),
            _ => self.to_u128_slow(),
        }
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn to_u128_slow(&self) -> Option<u128> {
        match &self.0 {
            Repr::Wide { bits, .. } => u128::try_from(&**bits).ok(),
            _ => self.unsigned_big().try_into().ok(),
        }
    }

    /// The signed value, if it fits.
    #[inline]
    #[track_caller]
    pub fn to_i128(&self) -> Option<i128> {
        match self.0 {
            Repr::Small { width, bits } => Some(extend_sign(bits, width).into()),
            _ => self.to_i128_slow(),
        }
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn to_i128_slow(&self) -> Option<i128> {
        self.signed_big().try_into().ok()
    }

    /// The unsigned value in decimal. `Display` gives the signed one.
    #[track_caller]
    pub fn to_unsigned_string(&self) -> String {
        self.unsigned_big().to_string()
    }
}

impl From<bool> for Int {
    #[inline]
    fn from(bit: bool) -> Self {
        Self::small(1, bit.into())
    }
}

/// Whether it is this number, read as signed or as unsigned. So the `i8` with all bits set is both -1 and 255, and no
/// `i1` is 2.
impl PartialEq<i128> for Int {
    fn eq(&self, &number: &i128) -> bool {
        let wrapped = self.like(number);
        let width = self.width().max(128) + 1;
        wrapped.resize(width, number < 0) == Self::new(width, number) && *self == wrapped
    }
}

impl PartialEq for Repr {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        #[cold]
        #[inline(never)]
        fn are_equal(a: &Repr, b: &Repr) -> bool {
            let a = Int(a.clone());
            let b = Int(b.clone());
            a.width() == b.width() && Primitive::Equal.holds(&a, &b)
        }
        match (self, other) {
            (Self::Small { width, bits }, Self::Small { width: other_width, bits: other_bits }) => {
                bits == other_bits && width == other_width
            }
            _ => are_equal(self, other),
        }
    }
}

impl Eq for Repr {}

#[allow(clippy::derived_hash_with_manual_eq)]
impl Hash for Int {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Repr::Small { width, bits } => (width, bits).hash(state),
            Repr::Wide { width, bits } => (width, bits).hash(state),
            Repr::Traced { width, term } => (width, trace::hashed(*term)).hash(state),
        }
    }
}

impl fmt::Display for Int {
    #[track_caller]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Repr::Small { width, bits } => extend_sign(bits, width).fmt(f),
            _ => self.signed_big().fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} : i{}", self.width())
    }
}
