//! Interval arithmetic on integers that wrap around.
//!
//! A range can be read as signed or as unsigned numbers. Either reading gives a sound result, so where an operation has
//! no sign, both are worked out and intersected. The prover shows each operation right for the statements whose
//! transfer functions use it.

use kirin_core::{Orders, SIGNED, UNSIGNED};

use super::masks::Masks;
use super::number::{Bits, Number};

/// The inclusive ends of a range, in one reading.
#[derive(Clone, Copy)]
pub(super) struct Interval<B> {
    pub least: Number<B>,
    pub most: Number<B>,
}

impl<B: Bits> Interval<B> {
    #[inline(always)]
    fn full(width: u32, is_signed: bool) -> Self {
        Self { least: Number::least(width, is_signed), most: Number::most(width, is_signed) }
    }

    #[inline(always)]
    fn length(self) -> Number<B> {
        self.most - self.least
    }

    /// This interval, unless it wraps around in the given reading.
    #[inline(always)]
    fn read_as(self, is_signed: bool) -> Self {
        if self.most.is_less(self.least, is_signed) { Self::full(self.least.width, is_signed) } else { self }
    }

    #[inline(always)]
    fn join(self, other: Self, is_signed: bool) -> Self {
        Self { least: self.least.lesser(other.least, is_signed), most: self.most.greater(other.most, is_signed) }
    }

    #[inline(always)]
    fn meet(self, other: Self, is_signed: bool) -> Self {
        Self { least: self.least.greater(other.least, is_signed), most: self.most.lesser(other.most, is_signed) }
    }

    /// Zero exactly if `value` lies between the ends.
    #[inline(always)]
    fn excess(self, value: Number<B>, is_signed: bool) -> Number<B> {
        value.greater(self.least, is_signed) ^ value.lesser(self.most, is_signed)
    }

    /// An end that has moved goes as far as it can.
    #[inline(always)]
    fn widen(self, next: Self, is_signed: bool) -> Self {
        let full = Self::full(self.least.width, is_signed);
        Self {
            least: if self.least == next.least { self.least } else { full.least },
            most: if self.most == next.most { self.most } else { full.most },
        }
    }

    /// The range from `start` to `end`, which a sum or a difference with `other` gives. It may wrap around, but not all
    /// the way.
    #[inline(always)]
    fn additive(self, other: Self, start: Number<B>, end: Number<B>) -> Option<Intervals<B>> {
        let laps_itself = (self.length() + other.length()).is_less(self.length(), UNSIGNED);
        if laps_itself { None } else { Some(Intervals::between(start, end)) }
    }

    #[inline(always)]
    fn sum(self, other: Self) -> Option<Intervals<B>> {
        self.additive(other, self.least + other.least, self.most + other.most)
    }

    #[inline(always)]
    fn difference(self, other: Self) -> Option<Intervals<B>> {
        self.additive(other, self.least - other.most, self.most - other.least)
    }

    /// The range of an operation that takes its extremes where both operands take theirs, unless it fails at one
    /// of those.
    #[inline(always)]
    fn at_corners(
        self,
        other: Self,
        is_signed: bool,
        operation: impl Fn(Number<B>, Number<B>) -> Option<Number<B>>,
    ) -> Option<Intervals<B>> {
        let mut least = operation(self.least, other.least)?;
        let mut most = least;
        let corners =
            [operation(self.least, other.most)?, operation(self.most, other.least)?, operation(self.most, other.most)?];
        for corner in corners {
            least = least.lesser(corner, is_signed);
            most = most.greater(corner, is_signed);
        }
        Some(Intervals::between(least, most))
    }

    #[inline(always)]
    fn product(self, other: Self, is_signed: bool) -> Option<Intervals<B>> {
        self.at_corners(other, is_signed, |a, b| a.checked_mul(b, is_signed))
    }
}

/// A range in both readings. Its values are those that lie in both intervals.
#[derive(Clone, Copy)]
pub(super) struct Intervals<B> {
    pub unsigned: Interval<B>,
    pub signed: Interval<B>,
}

impl<B: Bits> Intervals<B> {
    #[inline(always)]
    pub fn full(width: u32) -> Self {
        Self { unsigned: Interval::full(width, UNSIGNED), signed: Interval::full(width, SIGNED) }
    }

    /// The numbers from `start` up to `end`, wrapping around if need be.
    #[inline(always)]
    pub fn between(start: Number<B>, end: Number<B>) -> Self {
        let interval = Interval { least: start, most: end };
        Self { unsigned: interval.read_as(UNSIGNED), signed: interval.read_as(SIGNED) }
    }

    #[inline(always)]
    pub fn of_masks(masks: Masks<B>) -> Self {
        let unsigned = Interval { least: masks.ones, most: masks.maybe_ones() };
        let open_sign = Number::least(masks.ones.width, SIGNED) & !masks.known();
        Self { unsigned, signed: Interval { least: unsigned.least | open_sign, most: unsigned.most & !open_sign } }
    }

    /// The leading bits that both unsigned ends share.
    #[inline(always)]
    pub fn to_masks(self) -> Masks<B> {
        let Interval { least, most } = self.unsigned;
        Masks::of_part(least, !(least ^ most).filled_down())
    }

    #[inline(always)]
    fn width(self) -> u32 {
        self.unsigned.least.width
    }

    #[inline(always)]
    fn reading(self, is_signed: bool) -> Interval<B> {
        if is_signed { self.signed } else { self.unsigned }
    }

    #[inline(always)]
    fn or_full(self, range: Option<Self>) -> Self {
        match range {
            Some(range) => range,
            None => Self::full(self.width()),
        }
    }

    /// The intersection of what an operation gave in either reading.
    #[inline(always)]
    fn in_both_readings(self, unsigned: Option<Self>, signed: Option<Self>) -> Self {
        match (unsigned, signed) {
            (Some(unsigned), Some(signed)) => unsigned.meet(signed),
            (Some(only), None) | (None, Some(only)) => only,
            (None, None) => Self::full(self.width()),
        }
    }

    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        Self { unsigned: self.unsigned.join(other.unsigned, UNSIGNED), signed: self.signed.join(other.signed, SIGNED) }
    }

    #[inline(always)]
    pub fn meet(self, other: Self) -> Self {
        Self { unsigned: self.unsigned.meet(other.unsigned, UNSIGNED), signed: self.signed.meet(other.signed, SIGNED) }
    }

    #[inline(always)]
    pub fn widen(self, next: Self) -> Self {
        Self { unsigned: self.unsigned.widen(next.unsigned, UNSIGNED), signed: self.signed.widen(next.signed, SIGNED) }
    }

    #[inline(always)]
    pub fn refine(self, orders: Orders, is_signed: bool, other: Self) -> Self {
        let Interval { mut least, mut most } = self.reading(is_signed);
        let bound = other.reading(is_signed);
        // A bound that wraps around is one that no value meets, so any range is right.
        let gap = least.like((!orders.equal).into());
        if !orders.less {
            least = least.greater(bound.least + gap, is_signed);
        }
        if !orders.greater {
            most = most.lesser(bound.most - gap, is_signed);
        }
        Self::between(least, most).meet(self)
    }

    #[inline(always)]
    pub fn contains(self, value: Number<B>) -> bool {
        // One question for the prover, not four.
        (self.unsigned.excess(value, UNSIGNED) | self.signed.excess(value, SIGNED)).is_zero()
    }

    #[inline(always)]
    pub fn orders_to(self, other: Self, is_signed: bool) -> Orders {
        let a = self.reading(is_signed);
        let b = other.reading(is_signed);
        let less = a.least.is_less(b.most, is_signed);
        let greater = b.least.is_less(a.most, is_signed);
        let equal = (less || a.least == b.most) && (greater || b.least == a.most);
        Orders { less, equal, greater }
    }

    #[inline(always)]
    pub fn sum(self, other: Self) -> Self {
        self.in_both_readings(self.unsigned.sum(other.unsigned), self.signed.sum(other.signed))
    }

    #[inline(always)]
    pub fn difference(self, other: Self) -> Self {
        self.in_both_readings(self.unsigned.difference(other.unsigned), self.signed.difference(other.signed))
    }

    #[inline(always)]
    pub fn product(self, other: Self) -> Self {
        let unsigned = self.unsigned.product(other.unsigned, UNSIGNED);
        let signed = self.signed.product(other.signed, SIGNED);
        self.in_both_readings(unsigned, signed)
    }

    /// A minimum or a maximum is monotonic in both operands, and is one of them.
    #[inline(always)]
    pub fn extremum(
        self,
        other: Self,
        is_signed: bool,
        pick: impl Fn(Number<B>, Number<B>, bool) -> Number<B>,
    ) -> Self {
        let a = self.reading(is_signed);
        let b = other.reading(is_signed);
        Self::between(pick(a.least, b.least, is_signed), pick(a.most, b.most, is_signed)).meet(self.join(other))
    }

    #[inline(always)]
    pub fn quotient(self, divisor: Self, is_signed: bool) -> Self {
        // If the divisor can have either sign, the extremes lie at 1 and -1, and not at the corners.
        let has_one_sign = !is_signed || !divisor.signed.least.is_negative() || divisor.signed.most.is_negative();
        if !has_one_sign {
            return Self::full(self.width());
        }
        // A divisor of zero gives no result, so 1 stands for it.
        let Interval { least, most } = divisor.reading(is_signed);
        let one = least.like(1);
        let nonzero = Interval { least: least.greater(one, UNSIGNED), most: most.greater(one, UNSIGNED) };
        self.or_full(self.reading(is_signed).at_corners(nonzero, is_signed, |a, b| a.checked_div(b, is_signed)))
    }

    /// A remainder lies between zero and the dividend, and its magnitude is below that of the divisor.
    #[inline(always)]
    pub fn remainder(self, divisor: Self, is_signed: bool) -> Self {
        let dividend = self.reading(is_signed);
        let divisor = divisor.reading(is_signed);
        let zero = dividend.least.like(0);
        let magnitude = |end: Number<B>| if is_signed { end.greater(-end, SIGNED) } else { end };
        let limit = magnitude(divisor.least).greater(magnitude(divisor.most), UNSIGNED) - zero.like(1);
        let least = if is_signed { dividend.least.lesser(zero, SIGNED).greater(-limit, SIGNED) } else { zero };
        let most = dividend.most.greater(zero, is_signed).lesser(limit, is_signed);
        Self::between(least, most)
    }

    #[inline(always)]
    pub fn shift_right(self, amount: Self, is_signed: bool) -> Self {
        let shift = |bits: Number<B>, amount| Some(bits.shift_right(amount, is_signed));
        self.or_full(self.reading(is_signed).at_corners(amount.unsigned, is_signed, shift))
    }

    /// A truncation may wrap a range around, as long as the new width has enough values for it.
    #[inline(always)]
    pub fn resize(self, width: u32, is_signed: bool) -> Self {
        let interval = self.reading(is_signed);
        let length = interval.length();
        if !length.shift_right(length.amount(width), UNSIGNED).is_zero() {
            return Self::full(width);
        }
        Self::between(interval.least.resize(width, is_signed), interval.most.resize(width, is_signed))
    }
}
