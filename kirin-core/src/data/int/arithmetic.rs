//! [`Int`] as a number: operators, order, division and overflow.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};

use super::primitive::Primitive;
use super::{Int, SIGNED, UNSIGNED, extend_sign, mask};

impl Int {
    /// Whether no bit is set.
    #[inline]
    pub fn is_zero(&self) -> bool {
        match self.as_word() {
            Some((_, bits)) => bits == 0,
            None => self.is_number(0),
        }
    }

    /// Whether the unsigned value is 1. At one bit that is also -1.
    #[inline]
    pub fn is_one(&self) -> bool {
        match self.as_word() {
            Some((_, bits)) => bits == 1,
            None => self.is_number(1),
        }
    }

    /// Whether every bit is set.
    #[inline]
    pub fn is_ones(&self) -> bool {
        match self.as_word() {
            Some((width, bits)) => bits == mask(width),
            None => self.is_number(-1),
        }
    }

    #[cold]
    #[inline(never)]
    fn is_number(&self, value: i128) -> bool {
        *self == self.like(value)
    }

    /// Whether the top bit is set.
    #[inline]
    pub fn is_negative(&self) -> bool {
        #[cold]
        #[inline(never)]
        fn slow(int: &Int) -> bool {
            int.is_less(&int.like(0), SIGNED)
        }
        match self.as_word() {
            Some((width, bits)) => extend_sign(bits, width) < 0,
            None => slow(self),
        }
    }

    /// Whether this is the least signed value.
    #[inline]
    pub fn is_min_signed(&self) -> bool {
        #[cold]
        #[inline(never)]
        fn slow(int: &Int) -> bool {
            int.width() > 0 && *int == Int::min_signed(int.width())
        }
        match self.as_word() {
            Some((width, bits)) => bits.wrapping_shl(width.wrapping_neg()) == 1 << 63,
            None => slow(self),
        }
    }

    /// Whether this is the greatest signed value.
    pub fn is_max_signed(&self) -> bool {
        (!self).is_min_signed()
    }

    /// Whether the unsigned value is less than `limit`.
    #[inline]
    pub fn is_below(&self, limit: u32) -> bool {
        #[cold]
        #[inline(never)]
        fn slow(int: &Int, limit: u32) -> bool {
            limit.unbounded_shr(int.width()) > 0 || int.is_less(&int.like(limit.into()), UNSIGNED)
        }
        match self.as_word() {
            Some((_, bits)) => bits < limit.into(),
            None => slow(self, limit),
        }
    }

    /// Whether this is less than `other`.
    #[inline]
    #[track_caller]
    pub fn is_less(&self, other: &Self, is_signed: bool) -> bool {
        Primitive::Less(is_signed).holds(self, other)
    }

    /// The lesser of the two.
    #[inline]
    #[track_caller]
    pub fn lesser(&self, other: &Self, is_signed: bool) -> Self {
        Primitive::Lesser(is_signed).apply(self, other)
    }

    /// The greater of the two.
    #[inline]
    #[track_caller]
    pub fn greater(&self, other: &Self, is_signed: bool) -> Self {
        Primitive::Greater(is_signed).apply(self, other)
    }

    #[inline]
    #[track_caller]
    fn compare(&self, other: &Self, is_signed: bool) -> Ordering {
        if self.is_less(other, is_signed) {
            Ordering::Less
        } else if self == other {
            Ordering::Equal
        } else {
            Ordering::Greater
        }
    }

    /// Orders the unsigned values.
    #[inline]
    #[track_caller]
    pub fn cmp_unsigned(&self, other: &Self) -> Ordering {
        self.compare(other, UNSIGNED)
    }

    /// Orders the signed values.
    #[inline]
    #[track_caller]
    pub fn cmp_signed(&self, other: &Self) -> Ordering {
        self.compare(other, SIGNED)
    }

    /// The sum, unless it wraps around.
    #[inline]
    pub fn checked_add(&self, other: &Self, is_signed: bool) -> Option<Self> {
        let sum = self + other;
        // A signed sum overflows if its sign differs from those of both operands.
        let wraps =
            if is_signed { ((&sum ^ self) & (&sum ^ other)).is_negative() } else { sum.is_less(self, UNSIGNED) };
        if wraps { None } else { Some(sum) }
    }

    /// The difference, unless it wraps around.
    #[inline]
    pub fn checked_sub(&self, other: &Self, is_signed: bool) -> Option<Self> {
        let difference = self - other;
        // A signed difference overflows if the operands differ in sign, and it has the sign of the second.
        let wraps = if is_signed {
            ((self ^ other) & (self ^ &difference)).is_negative()
        } else {
            self.is_less(other, UNSIGNED)
        };
        if wraps { None } else { Some(difference) }
    }

    /// The product, unless it wraps around.
    #[inline]
    pub fn checked_mul(&self, other: &Self, is_signed: bool) -> Option<Self> {
        if Primitive::ProductFits(is_signed).holds(self, other) { Some(self * other) } else { None }
    }

    /// The quotient, rounded towards 0, and the remainder; `None` for a divisor of 0 and on overflow.
    pub fn div_rem(&self, divisor: &Self, is_signed: bool) -> Option<(Self, Self)> {
        if divisor.is_zero() || (is_signed && divisor.is_ones() && self.is_min_signed()) {
            return None;
        }
        let quotient = Primitive::Quotient(is_signed).apply(self, divisor);
        let remainder = Primitive::Remainder(is_signed).apply(self, divisor);
        Some((quotient, remainder))
    }
}

macro_rules! binary_operator {
    ($operator:ident, $method:ident, $primitive:expr) => {
        binary_operator!($operator, $method, $primitive, &Int, &Int);
        binary_operator!($operator, $method, $primitive, Int, Int);
        binary_operator!($operator, $method, $primitive, Int, &Int);
        binary_operator!($operator, $method, $primitive, &Int, Int);
    };
    ($operator:ident, $method:ident, $primitive:expr, $lhs:ty, $rhs:ty) => {
        impl $operator<$rhs> for $lhs {
            type Output = Int;

            #[inline]
            #[track_caller]
            fn $method(self, other: $rhs) -> Int {
                $primitive.operate(self, other)
            }
        }
    };
}

binary_operator!(Add, add, Primitive::Add);
binary_operator!(Sub, sub, Primitive::Sub);
binary_operator!(Mul, mul, Primitive::Mul);
binary_operator!(BitAnd, bitand, Primitive::And);
binary_operator!(BitOr, bitor, Primitive::Or);
binary_operator!(BitXor, bitxor, Primitive::Xor);
binary_operator!(Shl, shl, Primitive::ShiftLeft);
binary_operator!(Shr, shr, Primitive::ShiftRight(UNSIGNED));

/// `number` at the width of `int`, combined with `int`: the slow path of a unary operator.
#[cold]
#[inline(never)]
fn with_number(primitive: Primitive, number: i128, int: impl Borrow<Int>) -> Int {
    let int = int.borrow();
    primitive.apply(&int.like(number), int)
}

macro_rules! unary_operators {
    ($operand:ty) => {
        impl Neg for $operand {
            type Output = Int;

            #[inline]
            fn neg(self) -> Int {
                match self.as_word() {
                    Some((width, bits)) => Int::small(width, bits.wrapping_neg()),
                    None => with_number(Primitive::Sub, 0, self),
                }
            }
        }

        impl Not for $operand {
            type Output = Int;

            #[inline]
            fn not(self) -> Int {
                match self.as_word() {
                    Some((width, bits)) => Int::small(width, !bits),
                    None => with_number(Primitive::Xor, -1, self),
                }
            }
        }
    };
}

unary_operators!(Int);
unary_operators!(&Int);
