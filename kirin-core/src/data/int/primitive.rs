//! The few operations that all others on [`Int`] are made of, and so all that a prover must know.

#![allow(missing_docs, reason = "plumbing for the prover")]

use num_bigint::BigInt;

use super::{Int, Repr, SIGNED, UNSIGNED, extend_sign, mask, trace};

/// An operation on two integers of one width. One that needs only the first is given it twice. A `bool` says whether they are
/// read as signed. Each is total: a division by zero gives zero, and leaves all as the remainder.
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

impl Primitive {
    #[inline(always)]
    pub fn result_width(self, width: u32) -> u32 {
        match self {
            Self::Resize(width, _) => width,
            Self::Equal | Self::Less(_) | Self::ProductFits(_) => 1,
            _ => width,
        }
    }

    #[inline(always)]
    #[track_caller]
    pub fn apply(self, a: &Int, b: &Int) -> Int {
        match (&a.0, &b.0) {
            (&Repr::Small { width, bits: a }, &Repr::Small { width: other, bits: b })
                if width == other && !matches!(self, Self::Resize(65.., _)) =>
            {
                Int::small(self.result_width(width), self.apply_to_words(width, a, b))
            }
            _ => self.apply_slow(a, b),
        }
    }

    /// Whether an operation that gives one bit sets it.
    #[inline(always)]
    #[track_caller]
    pub(super) fn holds(self, a: &Int, b: &Int) -> bool {
        match (&a.0, &b.0) {
            (&Repr::Small { width, bits: a }, &Repr::Small { width: other, bits: b }) if width == other => {
                self.apply_to_words(width, a, b) == 1
            }
            _ => self.holds_slow(a, b),
        }
    }

    /// The fast path, for up to 64 bits. The caller masks the result.
    #[inline]
    fn apply_to_words(self, width: u32, a: u64, b: u64) -> u64 {
        let signed_a = extend_sign(a, width);
        let signed_b = extend_sign(b, width);
        let amount = b.min(64) as u32;
        let is_less = |is_signed| if is_signed { signed_a < signed_b } else { a < b };
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.unbounded_shl(amount),
            Self::ShiftRight(UNSIGNED) => a.unbounded_shr(amount),
            Self::ShiftRight(SIGNED) => signed_a.unbounded_shr(amount) as u64,
            Self::Quotient(_) if b == 0 => 0,
            Self::Remainder(_) if b == 0 => a,
            Self::Quotient(UNSIGNED) => a / b,
            Self::Quotient(SIGNED) => signed_a.wrapping_div(signed_b) as u64,
            Self::Remainder(UNSIGNED) => a % b,
            Self::Remainder(SIGNED) => signed_a.wrapping_rem(signed_b) as u64,
            Self::Lesser(is_signed) => [b, a][usize::from(is_less(is_signed))],
            Self::Greater(is_signed) => [a, b][usize::from(is_less(is_signed))],
            Self::CountOnes => a.count_ones().into(),
            Self::FillDown => u64::MAX.unbounded_shr(a.leading_zeros()),
            Self::Resize(_, UNSIGNED) => a,
            Self::Resize(_, SIGNED) => signed_a as u64,
            Self::Equal => (a == b).into(),
            Self::Less(is_signed) => is_less(is_signed).into(),
            Self::ProductFits(UNSIGNED) => a.checked_mul(b).is_some_and(|product| product <= mask(width)).into(),
            Self::ProductFits(SIGNED) => signed_a
                .checked_mul(signed_b)
                .is_some_and(|product| extend_sign(product as u64, width) == product)
                .into(),
        }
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
