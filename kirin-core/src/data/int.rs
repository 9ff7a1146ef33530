//! Two's complement integers of any width.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Sub};
use std::sync::Arc;

use num_bigint::{BigInt, BigUint, Sign};

/// A pattern of bits of a fixed width, with no sign of its own: each operation says how it reads the bits.
///
/// The operators wrap around. Up to 64 bits nothing is allocated.
///
/// # Panics
///
/// An operation on two integers panics if their widths differ.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

/// The bits above `width` are zero, and `Wide` is used exactly when `width` is over 64.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small { width: u32, bits: u64 },
    Wide { width: u32, bits: Arc<BigUint> },
}

#[inline]
fn mask(width: u32) -> u64 {
    u64::MAX.unbounded_shr(64 - width)
}

#[inline]
fn extend_sign(bits: u64, width: u32) -> i64 {
    (bits.unbounded_shl(64 - width) as i64).unbounded_shr(64 - width)
}

impl Int {
    /// `value`, wrapped or sign-extended to `width` bits.
    #[inline]
    pub fn new(width: u32, value: i128) -> Self {
        if width <= 64 { Self::small(width, value as u64) } else { Self::from_big(width, value.into()) }
    }

    /// `bits`, cut or zero-extended to `width` bits.
    #[inline]
    pub fn from_bits(width: u32, bits: u128) -> Self {
        if width <= 64 { Self::small(width, bits as u64) } else { Self::from_big(width, bits.into()) }
    }

    /// No bit set.
    pub fn zero(width: u32) -> Self {
        Self::new(width, 0)
    }

    /// Every bit set.
    pub fn ones(width: u32) -> Self {
        Self::new(width, -1)
    }

    /// The least signed value: only the top bit set.
    pub fn min_signed(width: u32) -> Self {
        Self::new(width, 1).shift_left(width.saturating_sub(1))
    }

    /// The greatest signed value: all but the top bit set.
    pub fn max_signed(width: u32) -> Self {
        !Self::min_signed(width)
    }

    #[inline]
    fn small(width: u32, bits: u64) -> Self {
        Self(Repr::Small { width, bits: bits & mask(width) })
    }

    /// The width and the bits, if they fit a machine word.
    #[inline(always)]
    pub(super) fn as_word(&self) -> Option<(u32, u64)> {
        if let Repr::Small { width, bits } = self.0 { Some((width, bits)) } else { None }
    }

    /// Puts together what [`Int::as_word`] gave.
    #[inline(always)]
    pub(super) fn from_word(width: u32, bits: u64) -> Self {
        Self(Repr::Small { width, bits })
    }

    pub(crate) fn from_big(width: u32, value: BigInt) -> Self {
        let (_, bits) = (value & ((BigInt::from(1) << width) - 1u8)).into_parts();
        if width <= 64 {
            return Self::small(width, bits.iter_u64_digits().next().unwrap_or(0));
        }
        Self(Repr::Wide { width, bits: Arc::new(bits) })
    }

    pub(crate) fn unsigned_big(&self) -> BigInt {
        match &self.0 {
            Repr::Small { bits, .. } => (*bits).into(),
            Repr::Wide { bits, .. } => BigInt::from_biguint(Sign::Plus, (**bits).clone()),
        }
    }

    pub(crate) fn signed_big(&self) -> BigInt {
        let unsigned = self.unsigned_big();
        if self.is_negative() { unsigned - (BigInt::from(1) << self.width()) } else { unsigned }
    }

    /// The number of bits.
    #[inline]
    pub fn width(&self) -> u32 {
        match self.0 {
            Repr::Small { width, .. } | Repr::Wide { width, .. } => width,
        }
    }

    /// `value` at this integer's width.
    #[inline]
    pub fn like(&self, value: i128) -> Self {
        Self::new(self.width(), value)
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u128(&self) -> Option<u128> {
        match &self.0 {
            Repr::Small { bits, .. } => Some((*bits).into()),
            Repr::Wide { bits, .. } => (&**bits).try_into().ok(),
        }
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i128(&self) -> Option<i128> {
        match self.0 {
            Repr::Small { width, bits } => Some(extend_sign(bits, width).into()),
            Repr::Wide { .. } => self.signed_big().try_into().ok(),
        }
    }

    /// The unsigned value, if it is less than `limit`: a shift amount that is in range, say.
    #[inline]
    pub fn below(&self, limit: u32) -> Option<u32> {
        self.to_u128().filter(|&value| value < limit.into()).map(|value| value as u32)
    }

    /// Whether no bit is set.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_u128() == Some(0)
    }

    /// Whether the unsigned value is 1. At one bit that is also -1.
    #[inline]
    pub fn is_one(&self) -> bool {
        self.to_u128() == Some(1)
    }

    /// Whether every bit is set.
    #[inline]
    pub fn is_ones(&self) -> bool {
        match self.0 {
            Repr::Small { width, bits } => bits == mask(width),
            Repr::Wide { width, .. } => self.count_ones() == width,
        }
    }

    /// Whether the top bit is set.
    #[inline]
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small { width, bits } => extend_sign(*bits, *width) < 0,
            Repr::Wide { width, bits } => bits.bit(u64::from(width - 1)),
        }
    }

    /// Whether this is the least signed value.
    pub fn is_min_signed(&self) -> bool {
        self.is_negative() && self.count_ones() == 1
    }

    /// Whether this is the greatest signed value.
    pub fn is_max_signed(&self) -> bool {
        (!self).is_min_signed()
    }

    /// `n`, if the unsigned value is 2 to the `n`.
    pub fn exact_log2(&self) -> Option<u32> {
        (self.count_ones() == 1).then(|| self.trailing_zeros())
    }

    /// The number of bits that are set.
    pub fn count_ones(&self) -> u32 {
        match &self.0 {
            Repr::Small { bits, .. } => bits.count_ones(),
            Repr::Wide { bits, .. } => bits.count_ones() as u32,
        }
    }

    /// The number of zeros above the highest set bit: the width, for 0.
    pub fn leading_zeros(&self) -> u32 {
        match &self.0 {
            Repr::Small { width, bits } => bits.leading_zeros() + width - 64,
            Repr::Wide { width, bits } => width - bits.bits() as u32,
        }
    }

    /// The number of zeros below the lowest set bit: the width, for 0.
    pub fn trailing_zeros(&self) -> u32 {
        match &self.0 {
            Repr::Small { width, bits } => bits.trailing_zeros().min(*width),
            Repr::Wide { width, bits } => bits.trailing_zeros().map_or(*width, |count| count as u32),
        }
    }

    /// Cuts the top bits off, or extends with zeros.
    pub fn resize_unsigned(&self, width: u32) -> Self {
        match self.to_u128() {
            Some(bits) => Self::from_bits(width, bits),
            None => Self::from_big(width, self.unsigned_big()),
        }
    }

    /// Cuts the top bits off, or extends with copies of the sign.
    pub fn resize_signed(&self, width: u32) -> Self {
        match self.to_i128() {
            Some(value) => Self::new(width, value),
            None => Self::from_big(width, self.signed_big()),
        }
    }

    /// Shifts towards the top. The width or more gives 0.
    pub fn shift_left(&self, amount: u32) -> Self {
        match self.0 {
            Repr::Small { width, bits } => Self::small(width, bits.unbounded_shl(amount)),
            Repr::Wide { width, .. } => Self::from_big(width, self.unsigned_big() << amount.min(width)),
        }
    }

    /// Shifts towards the bottom, bringing in zeros. The width or more gives 0.
    pub fn shift_right_unsigned(&self, amount: u32) -> Self {
        match self.0 {
            Repr::Small { width, bits } => Self::small(width, bits.unbounded_shr(amount)),
            Repr::Wide { width, .. } => Self::from_big(width, self.unsigned_big() >> amount),
        }
    }

    /// Shifts towards the bottom, bringing in copies of the sign.
    pub fn shift_right_signed(&self, amount: u32) -> Self {
        match self.0 {
            Repr::Small { width, bits } => Self::small(width, extend_sign(bits, width).unbounded_shr(amount) as u64),
            Repr::Wide { width, .. } => Self::from_big(width, self.signed_big() >> amount),
        }
    }

    /// Both patterns and their width, if they are small.
    #[inline]
    #[track_caller]
    fn small_pair(&self, other: &Self) -> Option<(u64, u64, u32)> {
        assert!(self.width() == other.width(), "the two integers differ in width");
        match (&self.0, &other.0) {
            (Repr::Small { width, bits: a }, Repr::Small { bits: b, .. }) => Some((*a, *b, *width)),
            _ => None,
        }
    }

    /// Orders the unsigned values.
    #[inline]
    pub fn cmp_unsigned(&self, other: &Self) -> Ordering {
        match self.small_pair(other) {
            Some((a, b, _)) => a.cmp(&b),
            None => self.unsigned_big().cmp(&other.unsigned_big()),
        }
    }

    /// Orders the signed values.
    #[inline]
    pub fn cmp_signed(&self, other: &Self) -> Ordering {
        other.is_negative().cmp(&self.is_negative()).then_with(|| self.cmp_unsigned(other))
    }

    /// The unsigned quotient and remainder; `None` for a divisor of 0.
    pub fn div_rem_unsigned(&self, divisor: &Self) -> Option<(Self, Self)> {
        (!divisor.is_zero()).then(|| match self.small_pair(divisor) {
            Some((a, b, width)) => (Self::small(width, a / b), Self::small(width, a % b)),
            None => self.div_rem_big(&self.unsigned_big(), &divisor.unsigned_big()),
        })
    }

    /// The signed quotient, rounded towards 0, and the remainder; `None` for a divisor of 0 and on overflow.
    pub fn div_rem_signed(&self, divisor: &Self) -> Option<(Self, Self)> {
        let undefined = divisor.is_zero() || (divisor.is_ones() && self.is_min_signed());
        (!undefined).then(|| match self.small_pair(divisor) {
            Some((a, b, width)) => {
                let (a, b) = (extend_sign(a, width), extend_sign(b, width));
                (Self::small(width, (a / b) as u64), Self::small(width, (a % b) as u64))
            }
            None => self.div_rem_big(&self.signed_big(), &divisor.signed_big()),
        })
    }

    fn div_rem_big(&self, a: &BigInt, b: &BigInt) -> (Self, Self) {
        (Self::from_big(self.width(), a / b), Self::from_big(self.width(), a % b))
    }

    /// The unsigned value in decimal. `Display` gives the signed one.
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

macro_rules! binary_operator {
    ($operator:ident, $method:ident, $small:expr) => {
        impl $operator<&Int> for &Int {
            type Output = Int;
            #[inline]
            #[track_caller]
            fn $method(self, other: &Int) -> Int {
                match self.small_pair(other) {
                    Some((a, b, width)) => Int::small(width, $small(a, b)),
                    None => Int::from_big(self.width(), self.unsigned_big().$method(other.unsigned_big())),
                }
            }
        }
        binary_operator!(@owned $operator, $method, Int, Int);
        binary_operator!(@owned $operator, $method, Int, &Int);
        binary_operator!(@owned $operator, $method, &Int, Int);
    };
    (@owned $operator:ident, $method:ident, $lhs:ty, $rhs:ty) => {
        impl $operator<$rhs> for $lhs {
            type Output = Int;
            #[inline]
            #[track_caller]
            fn $method(self, other: $rhs) -> Int {
                <&Int as $operator<&Int>>::$method(&self, &other)
            }
        }
    };
}

binary_operator!(Add, add, u64::wrapping_add);
binary_operator!(Sub, sub, u64::wrapping_sub);
binary_operator!(Mul, mul, u64::wrapping_mul);
binary_operator!(BitAnd, bitand, u64::bitand);
binary_operator!(BitOr, bitor, u64::bitor);
binary_operator!(BitXor, bitxor, u64::bitxor);

macro_rules! unary_operators {
    ($operand:ty) => {
        impl Neg for $operand {
            type Output = Int;
            fn neg(self) -> Int {
                self.like(0) - self
            }
        }
        impl Not for $operand {
            type Output = Int;
            fn not(self) -> Int {
                self.like(-1) ^ self
            }
        }
    };
}

unary_operators!(Int);
unary_operators!(&Int);

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Repr::Small { width, bits } => extend_sign(bits, width).fmt(f),
            Repr::Wide { .. } => self.signed_big().fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} : i{}", self.width())
    }
}
