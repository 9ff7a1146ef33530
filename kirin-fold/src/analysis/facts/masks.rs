//! The arithmetic of known bits, as in LLVM's `KnownBits`.
//!
//! Each operation gives bits that hold of its result for all operands that agree with the masks. The prover shows that
//! for the statements whose transfer functions use it.

use kirin_core::UNSIGNED;

use super::number::{Bits, Number};

/// A shift by an unknown amount below this is worked out for each amount that it may be.
const ENUMERATED_AMOUNTS: u32 = 8;

/// The bits that are known to be 0, and those that are known to be 1.
#[derive(Clone, Copy)]
pub(super) struct Masks<B> {
    pub zeros: Number<B>,
    pub ones: Number<B>,
}

impl<B: Bits> Masks<B> {
    #[inline(always)]
    pub fn unknown(width: u32) -> Self {
        Self { zeros: Number::new(width, 0), ones: Number::new(width, 0) }
    }

    /// The bits of `value` that are among `known`.
    #[inline(always)]
    pub fn of_part(value: Number<B>, known: Number<B>) -> Self {
        Self { zeros: !value & known, ones: value & known }
    }

    #[inline(always)]
    pub fn maybe_ones(self) -> Number<B> {
        !self.zeros
    }

    #[inline(always)]
    pub fn known(self) -> Number<B> {
        self.zeros | self.ones
    }

    /// The masks after an operation that only moves, copies and clears bits.
    #[inline(always)]
    pub fn moved(self, operation: impl Fn(Number<B>) -> Number<B>) -> Self {
        Self { zeros: !operation(self.maybe_ones()), ones: operation(self.ones) }
    }

    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones }
    }

    #[inline(always)]
    pub fn meet(self, other: Self) -> Self {
        Self { zeros: self.zeros | other.zeros, ones: self.ones | other.ones }
    }

    /// In a sum, a bit that is lost takes one above it along on each trip. So all of those go at once.
    #[inline(always)]
    pub fn widen(self, next: Self) -> Self {
        let kept = !(self.known() ^ next.known()).filled_up();
        Self { zeros: next.zeros & kept, ones: next.ones & kept }
    }

    #[inline(always)]
    pub fn complement(self) -> Self {
        Self { zeros: self.ones, ones: self.zeros }
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self { zeros: self.zeros | other.zeros, ones: self.ones & other.ones }
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self { zeros: self.zeros & other.zeros, ones: self.ones | other.ones }
    }

    #[inline(always)]
    pub fn xor(self, other: Self) -> Self {
        Self::of_part(self.ones ^ other.ones, self.known() & other.known())
    }

    #[inline(always)]
    pub fn sum(self, other: Self, carry: i64) -> Self {
        let carry = self.ones.like(carry);
        let most = self.maybe_ones() + other.maybe_ones() + carry;
        let least = self.ones + other.ones + carry;
        // A carry is known where even the greatest sum has none, or even the least has one.
        let known_carries = !(most ^ self.zeros ^ other.zeros) | (least ^ self.ones ^ other.ones);
        let known = self.known() & other.known() & known_carries;
        Self { zeros: !most & known, ones: least & known }
    }

    #[inline(always)]
    pub fn product(self, other: Self) -> Self {
        let known_low = !(self.open_in_product(other) | other.open_in_product(self));
        let low = Self::of_part(self.ones * other.ones, known_low);
        match self.maybe_ones().checked_mul(other.maybe_ones(), UNSIGNED) {
            Some(most) => Self { zeros: low.zeros | !most.filled_down(), ones: low.ones },
            None => low,
        }
    }

    /// The bits of a product that this factor's unknown bits can reach. The trailing zeros of `other` lift them.
    #[inline(always)]
    fn open_in_product(self, other: Self) -> Number<B> {
        (lowest_bit(!self.known()) * lowest_bit(other.maybe_ones())).filled_up()
    }

    /// The masks after `shift` by `amount`. `spread` gives all the bits that further shifting can reach.
    #[inline(always)]
    pub fn shifted(
        self,
        amount: Self,
        shift: impl Fn(Number<B>, Number<B>) -> Number<B>,
        spread: impl Fn(Number<B>) -> Number<B>,
    ) -> Self {
        let least = amount.ones;
        let most = amount.maybe_ones();
        let mut known = self.moved(|bits| shift(bits, least));
        if most == least {
            return known;
        }
        if !most.is_below(ENUMERATED_AMOUNTS) {
            // It is shifted by at least `least`, and only the bits that no one can reach from there are known.
            return Self { zeros: !spread(shift(self.maybe_ones(), least)), ones: least.like(0) };
        }
        for candidate in 0..ENUMERATED_AMOUNTS {
            // Force the candidate to agree with the known bits of the amount.
            let possible = (least.like(candidate.into()) & most) | least;
            known = known.join(self.moved(|bits| shift(bits, possible)));
        }
        known
    }
}

#[inline(always)]
fn lowest_bit<B: Bits>(bits: Number<B>) -> Number<B> {
    -bits & bits
}
