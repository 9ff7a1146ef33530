//! The few operations that all others on [`Int`] are made of, and so all that a prover must know.

#![allow(missing_docs, reason = "the variants are named after their operations")]

use std::borrow::Borrow;

use num_bigint::BigInt;

use super::{Int, Repr, SIGNED, UNSIGNED, trace};

/// An operation on two integers of one width. One that needs only the first is given it twice. A `bool` says whether
/// they are read as signed. Each is total: a division by zero gives zero, and leaves all as the remainder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight(bool),
    Quotient(bool),
    Remainder(bool),
    Lesser(bool),
    Greater(bool),
    CountOnes,
    /// Sets every bit below the highest that is set.
    FillDown,
    Resize(u32, bool),
    // The rest give one bit.
    Equal,
    Less(bool),
    ProductFits(bool),
}

/// Defines the primitives on a machine integer that holds `width` bits, and zeros above them.
macro_rules! native_primitives {
    ($(#[$attribute:meta])* fn $name:ident($unsigned:ty, $signed:ty)) => {
        $(#[$attribute])*
        #[doc(hidden)]
        pub fn $name(self, width: u32, a: $unsigned, b: $unsigned) -> $unsigned {
            debug_assert!(width <= <$unsigned>::BITS);
            let mask = !<$unsigned>::MAX.unbounded_shl(width);
            let spare = width.wrapping_neg();
            let signed_a = (a.wrapping_shl(spare) as $signed).wrapping_shr(spare);
            let signed_b = (b.wrapping_shl(spare) as $signed).wrapping_shr(spare);
            let amount = if b < <$unsigned>::BITS as $unsigned { b as u32 } else { <$unsigned>::BITS };
            match self {
                Self::Add => a.wrapping_add(b) & mask,
                Self::Sub => a.wrapping_sub(b) & mask,
                Self::Mul => a.wrapping_mul(b) & mask,
                Self::And => a & b,
                Self::Or => a | b,
                Self::Xor => a ^ b,
                Self::ShiftLeft => a.unbounded_shl(amount) & mask,
                Self::ShiftRight(UNSIGNED) => a.unbounded_shr(amount),
                Self::ShiftRight(SIGNED) => signed_a.unbounded_shr(amount) as $unsigned & mask,
                Self::Quotient(_) if b == 0 => 0,
                Self::Remainder(_) if b == 0 => a,
                Self::Quotient(UNSIGNED) => a / b,
                Self::Quotient(SIGNED) => signed_a.wrapping_div(signed_b) as $unsigned & mask,
                Self::Remainder(UNSIGNED) => a % b,
                Self::Remainder(SIGNED) => signed_a.wrapping_rem(signed_b) as $unsigned & mask,
                Self::Lesser(UNSIGNED) => if a < b { a } else { b },
                Self::Lesser(SIGNED) => if signed_a < signed_b { a } else { b },
                Self::Greater(UNSIGNED) => if a < b { b } else { a },
                Self::Greater(SIGNED) => if signed_a < signed_b { b } else { a },
                Self::CountOnes => a.count_ones().into(),
                Self::FillDown => <$unsigned>::MAX.unbounded_shr(a.leading_zeros()),
                Self::Resize(width, UNSIGNED) => a & !<$unsigned>::MAX.unbounded_shl(width),
                Self::Resize(width, SIGNED) => signed_a as $unsigned & !<$unsigned>::MAX.unbounded_shl(width),
                Self::Equal => (a == b).into(),
                Self::Less(UNSIGNED) => (a < b).into(),
                Self::Less(SIGNED) => (signed_a < signed_b).into(),
                Self::ProductFits(UNSIGNED) => {
                    let (product, overflows) = a.overflowing_mul(b);
                    (!overflows && product <= mask).into()
                }
                Self::ProductFits(SIGNED) => {
                    let (product, overflows) = signed_a.overflowing_mul(signed_b);
                    (!overflows && product.wrapping_shl(spare).wrapping_shr(spare) == product).into()
                }
            }
        }
    };
}

/// The width and the bits of two integers, if they are words of one width.
#[inline(always)]
fn as_words(a: &Int, b: &Int) -> Option<(u32, u64, u64)> {
    match (&a.0, &b.0) {
        (&Repr::Small { width, bits: a }, &Repr::Small { width: other, bits: b }) if width == other => {
            Some((width, a, b))
        }
        _ => None,
    }
}

impl Primitive {
    #[inline(always)]
    #[doc(hidden)]
    pub fn result_width(self, width: u32) -> u32 {
        match self {
            Self::Resize(width, _) => width,
            Self::Equal | Self::Less(_) | Self::ProductFits(_) => 1,
            _ => width,
        }
    }

    #[inline(always)]
    #[track_caller]
    #[doc(hidden)]
    pub fn apply(self, a: &Int, b: &Int) -> Int {
        match as_words(a, b) {
            Some((width, a, b)) if !matches!(self, Self::Resize(65.., _)) => {
                Int::from_word(self.result_width(width), self.apply_to_words(width, a, b))
            }
            _ => self.apply_slow(a, b),
        }
    }

    /// [`Primitive::apply`] for an operator, which keeps the width and may own its operands. Only the slow path has
    /// anything to drop.
    #[inline(always)]
    #[track_caller]
    pub(super) fn operate(self, a: impl Borrow<Int>, b: impl Borrow<Int>) -> Int {
        let Some((width, x, y)) = as_words(a.borrow(), b.borrow()) else { return self.operate_slow(a, b) };
        std::mem::forget(a);
        std::mem::forget(b);
        Int::from_word(width, self.apply_to_words(width, x, y))
    }

    /// Whether an operation that gives one bit sets it.
    #[inline(always)]
    #[track_caller]
    #[doc(hidden)]
    pub fn holds(self, a: &Int, b: &Int) -> bool {
        match as_words(a, b) {
            Some((width, a, b)) => self.apply_to_words(width, a, b) == 1,
            None => self.holds_slow(a, b),
        }
    }

    native_primitives! {
        /// For operands and a result of up to 64 bits. Callers name the primitive, so all but its own arm compiles
        /// to nothing.
        #[inline(always)]
        fn apply_to_words(u64, i64)
    }

    native_primitives! {
        /// For operands and a result of up to 128 bits.
        fn apply_to_double_words(u128, i128)
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn operate_slow(self, a: impl Borrow<Int>, b: impl Borrow<Int>) -> Int {
        self.apply_slow(a.borrow(), b.borrow())
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn holds_slow(self, a: &Int, b: &Int) -> bool {
        match self.apply_slow(a, b).0 {
            Repr::Traced { term, .. } => trace::decide(term),
            bit => matches!(bit, Repr::Small { bits: 1, .. }),
        }
    }

    /// The slow path, for wide and symbolic integers.
    #[cold]
    #[inline(never)]
    #[track_caller]
    fn apply_slow(self, a: &Int, b: &Int) -> Int {
        let width = a.width();
        assert!(width == b.width(), "the two integers differ in width");
        if trace::term_of(a).or(trace::term_of(b)).is_some() {
            return trace::apply(self, a, b);
        }
        let result_width = self.result_width(width);
        if width.max(result_width) <= 128
            && let Some(a) = a.to_u128()
            && let Some(b) = b.to_u128()
        {
            return Int::from_bits(result_width, self.apply_to_double_words(width, a, b));
        }
        self.apply_to_big(a, b)
    }

    /// For integers of any width.
    fn apply_to_big(self, a: &Int, b: &Int) -> Int {
        let width = a.width();
        let read = |int: &Int, is_signed| if is_signed { int.signed_big() } else { int.unsigned_big() };
        let x = a.unsigned_big();
        let y = b.unsigned_big();
        let amount = u32::try_from(&y).map_or(width, |amount| amount.min(width));
        let result = match self {
            Self::Add => x + y,
            Self::Sub => x - y,
            Self::Mul => x * y,
            Self::And => x & y,
            Self::Or => x | y,
            Self::Xor => x ^ y,
            Self::ShiftLeft => x << amount,
            Self::ShiftRight(is_signed) => read(a, is_signed) >> amount,
            Self::Quotient(_) if y == BigInt::ZERO => y,
            Self::Remainder(_) if y == BigInt::ZERO => x,
            Self::Quotient(is_signed) => read(a, is_signed) / read(b, is_signed),
            Self::Remainder(is_signed) => read(a, is_signed) % read(b, is_signed),
            Self::Lesser(is_signed) => read(a, is_signed).min(read(b, is_signed)),
            Self::Greater(is_signed) => read(a, is_signed).max(read(b, is_signed)),
            Self::CountOnes => x.magnitude().count_ones().into(),
            Self::FillDown => (BigInt::from(1) << x.bits()) - 1,
            Self::Resize(_, is_signed) => read(a, is_signed),
            Self::Equal => return (x == y).into(),
            Self::Less(is_signed) => return (read(a, is_signed) < read(b, is_signed)).into(),
            Self::ProductFits(is_signed) => {
                let product = read(a, is_signed) * read(b, is_signed);
                return (read(&Int::from_big(width, product.clone()), is_signed) == product).into();
            }
        };
        Int::from_big(self.result_width(width), result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn machine_integers_agree_with_big_ones() {
        use Primitive::*;
        let mut primitives = vec![Add, Sub, Mul, And, Or, Xor, ShiftLeft, CountOnes, FillDown, Equal];
        for is_signed in [UNSIGNED, SIGNED] {
            let signed = [ShiftRight, Quotient, Remainder, Lesser, Greater, Less, ProductFits];
            primitives.extend(signed.map(|primitive| primitive(is_signed)));
            primitives.extend([0, 1, 7, 64, 65, 128, 129].map(|width| Resize(width, is_signed)));
        }
        for width in [0, 1, 2, 7, 32, 63, 64, 65, 127, 128] {
            let numbers = [0, 1, -1, 3, -7, 63, 64, 127, 128, 1 << 32, 0x1234_5678_9abc_def0_1357_9bdf];
            let mut ints = numbers.map(|number| Int::new(width, number)).to_vec();
            ints.extend([Int::min_signed(width), Int::max_signed(width)]);
            for &primitive in &primitives {
                for a in &ints {
                    for b in &ints {
                        let actual = primitive.apply(a, b);
                        let expected = primitive.apply_to_big(a, b);
                        assert_eq!(actual.width(), expected.width());
                        assert_eq!(actual.unsigned_big(), expected.unsigned_big(), "{primitive:?} of {a:?} and {b:?}");
                    }
                }
            }
        }
    }
}
