//! What an integer lies between. The arithmetic is in `intervals.rs`.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use kirin_core::{Datum, Int, Orders, SIGNED, Type, UNSIGNED};

use super::intervals::{Interval, Intervals};
use super::number::{Bits, General, Number, out_of_line, with_bits};
use super::packed::{Packed, compute, tracked_width, word_of};
use super::{Fact, KnownBits};

/// The least and the greatest value of the lanes that are not poison, read both as unsigned and as signed numbers.
/// Nothing is known past 128 bits.
///
/// The operators give a range that holds the results of the same operation on the values.
///
/// ```
/// # use kirin_fold::prelude::*;
/// let range = IntRange::between(Int::new(8, -2), Int::new(8, 5));
/// assert_eq!(range.least(SIGNED), Int::new(8, -2));
/// // Read as unsigned, it wraps around, and so may be anything.
/// assert_eq!(range.most(UNSIGNED), Int::new(8, 255));
/// assert_eq!((range + range).most(SIGNED), Int::new(8, 10));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct IntRange(Packed<4>);

impl IntRange {
    /// The numbers from `start` up to `end`, wrapping around if need be.
    #[inline]
    pub fn between(start: Int, end: Int) -> Self {
        match (word_of(&start), word_of(&end)) {
            (Some(start), Some(end)) if start.width == end.width => Self::pack(Intervals::between(start, end)),
            _ => Self::between_general(start, end),
        }
    }

    #[cold]
    fn between_general(start: Int, end: Int) -> Self {
        assert!(start.width() == end.width(), "the two integers differ in width");
        let ends = Packed::of_ints([&start, &end]);
        if !ends.is_tracked {
            return Self(Packed::untracked(ends.width));
        }
        Self::pack(Intervals::<General>::between(ends.number(0), ends.number(1)))
    }

    #[inline(always)]
    fn pack<B: Bits>(Intervals { unsigned, signed }: Intervals<B>) -> Self {
        Self(Packed::new([unsigned.least, unsigned.most, signed.least, signed.most]))
    }

    #[inline(always)]
    fn unpack<B: Bits>(&self) -> Intervals<B> {
        debug_assert!(self.0.is_tracked);
        Intervals {
            unsigned: Interval { least: self.0.number(0), most: self.0.number(1) },
            signed: Interval { least: self.0.number(2), most: self.0.number(3) },
        }
    }

    /// The least value.
    #[inline]
    pub fn least(self, is_signed: bool) -> Int {
        if !self.0.is_tracked {
            return out_of_line(|| Int::least(self.0.width, is_signed));
        }
        self.0.int(2 * usize::from(is_signed))
    }

    /// The greatest value.
    #[inline]
    pub fn most(self, is_signed: bool) -> Int {
        if !self.0.is_tracked {
            return out_of_line(|| Int::most(self.0.width, is_signed));
        }
        self.0.int(2 * usize::from(is_signed) + 1)
    }

    /// How a value of this range can stand to one of `other`.
    pub fn orders_to(self, other: Self, is_signed: bool) -> Orders {
        if !self.0.is_tracked || !other.0.is_tracked {
            return Orders { less: true, equal: true, greater: true };
        }
        with_bits!(self.0.fits_words_with(&other.0), |B| self.unpack::<B>().orders_to(other.unpack(), is_signed))
    }

    /// Whether the top bit is never set.
    #[inline]
    pub fn is_non_negative(self) -> bool {
        self.0.is_tracked && with_bits!(self.0.fits_words, |B| !self.unpack::<B>().signed.least.is_negative())
    }

    /// The value, if there is only one.
    #[inline]
    pub fn value(self) -> Option<Int> {
        if !self.0.is_tracked {
            return None;
        }
        let is_single = with_bits!(self.0.fits_words, |B| {
            let Interval { least, most } = self.unpack::<B>().unsigned;
            least == most
        });
        if is_single { Some(self.least(UNSIGNED)) } else { None }
    }

    /// The range of the lesser of two values.
    pub fn lesser(self, other: Self, is_signed: bool) -> Self {
        compute!(|a = self, b = other| a.extremum(b, is_signed, Number::lesser))
    }

    /// The range of the greater of two values.
    pub fn greater(self, other: Self, is_signed: bool) -> Self {
        compute!(|a = self, b = other| a.extremum(b, is_signed, Number::greater))
    }

    /// The range of a quotient that is rounded towards 0, where the divisor is not 0 and nothing overflows.
    pub fn quotient(self, divisor: Self, is_signed: bool) -> Self {
        compute!(|a = self, b = divisor| a.quotient(b, is_signed))
    }

    /// The range of the remainder of that division.
    pub fn remainder(self, divisor: Self, is_signed: bool) -> Self {
        compute!(|a = self, b = divisor| a.remainder(b, is_signed))
    }

    /// The range after a shift towards the bottom, by any amount in the range `amount`.
    pub fn shift_right_by(self, amount: Self, is_signed: bool) -> Self {
        compute!(|a = self, n = amount| a.shift_right(n, is_signed))
    }

    /// The range after an extension or a cut to the integer type `ty`.
    pub fn resize(self, ty: &Type, is_signed: bool) -> Self {
        match tracked_width(ty) {
            Some(width) if self.0.is_tracked => with_bits!(self.0.fits_words && width <= 64, |B| {
                Self::pack(self.unpack::<B>().resize(width, is_signed))
            }),
            _ => Self::unknown(ty),
        }
    }
}

impl Fact for IntRange {
    #[inline]
    fn unknown(ty: &Type) -> Self {
        match tracked_width(ty) {
            Some(width) => with_bits!(width <= 64, |B| Self::pack(Intervals::<B>::full(width))),
            None => Self(Packed::of_untracked_type(ty)),
        }
    }

    #[inline]
    fn of_lane(ty: &Type, lane: &Datum) -> Self {
        match lane.as_int() {
            Some(value) if tracked_width(ty).is_some() => match word_of(value) {
                Some(word) => Self(Packed::new([word; 4])),
                None => Self(Packed::of_ints([value; 4])),
            },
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
        let Some(value) = lane.as_int() else { return true };
        if !self.0.is_tracked {
            return true;
        }
        match word_of(value) {
            Some(word) if self.0.fits_words => self.unpack().contains(word),
            _ => out_of_line(|| self.unpack().contains(Number { bits: General::of(value), width: self.0.width })),
        }
    }

    fn widen(&self, _: &Type, next: &Self) -> Self {
        compute!(|a = self, b = next| a.widen(b))
    }

    fn refine(&self, orders: Orders, is_signed: bool, other: &Self) -> Self {
        compute!(|a = self, b = other| a.refine(orders, is_signed, b))
    }

    #[inline]
    fn only_lane(&self) -> Option<Datum> {
        self.value().map(Datum::from)
    }

    fn arbitrary(ty: &Type, unknown: &mut dyn FnMut() -> Int) -> Option<Self> {
        let any = Self(Packed::of_ints([&unknown(), &unknown(), &unknown(), &unknown()]));
        Some(if tracked_width(ty).is_some() { any } else { Self::unknown(ty) })
    }
}

impl From<IntRange> for KnownBits {
    fn from(range: IntRange) -> Self {
        if !range.0.is_tracked {
            return Self(Packed::untracked(range.0.width));
        }
        with_bits!(range.0.fits_words, |B| Self::pack(range.unpack::<B>().to_masks()))
    }
}

impl From<KnownBits> for IntRange {
    fn from(bits: KnownBits) -> Self {
        if !bits.0.is_tracked {
            return Self(Packed::untracked(bits.0.width));
        }
        with_bits!(bits.0.fits_words, |B| Self::pack(Intervals::of_masks(bits.unpack::<B>())))
    }
}

impl Add for IntRange {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        compute!(|a = self, b = other| a.sum(b))
    }
}

impl Sub for IntRange {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        compute!(|a = self, b = other| a.difference(b))
    }
}

impl Mul for IntRange {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        compute!(|a = self, b = other| a.product(b))
    }
}

impl fmt::Debug for IntRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let least = self.least(UNSIGNED).to_unsigned_string();
        let most = self.most(UNSIGNED).to_unsigned_string();
        write!(f, "unsigned {least} to {most}, signed {} to {}", self.least(SIGNED), self.most(SIGNED))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What each operation gives for two ranges, and for two sets of bits.
    fn results([a, b]: [IntRange; 2], [x, y]: [KnownBits; 2], ty: &Type) -> String {
        let mut ranges = vec![a + b, a - b, a * b, a.join(&b), a.meet(&b), a.widen(ty, &b), x.into()];
        let mut bits = vec![x + y, x - y, x * y, x & y, x | y, x ^ y, !x, x.join(&y), x.meet(&y), x.widen(ty, &y)];
        bits.extend([x.shift_left(3), x.shift_left_by(y), a.into()]);
        let mut orders = Vec::new();
        for is_signed in [UNSIGNED, SIGNED] {
            let binary = [IntRange::lesser, IntRange::greater, IntRange::quotient, IntRange::remainder];
            ranges.extend(binary.map(|operation| operation(a, b, is_signed)));
            ranges.extend([a.shift_right_by(b, is_signed), a.refine(Orders::LESS, is_signed, &b)]);
            bits.extend([x.shift_right(3, is_signed), x.shift_right_by(y, is_signed)]);
            for width in [1, 5, 64] {
                ranges.push(a.resize(&Type::int(width), is_signed));
                bits.push(x.resize(&Type::int(width), is_signed));
            }
            orders.push(a.orders_to(b, is_signed));
        }
        format!("{ranges:?} {bits:?} {orders:?} {:?} {:?} {}", a.value(), x.value(), a.is_non_negative())
    }

    /// The prover runs only the general code.
    #[test]
    fn the_code_for_words_agrees_with_the_general_code() {
        let spans = [(0, 0), (3, 3), (1, 6), (-2, 5), (-9, -1), (0, -1), (60, 70), (1 << 31, 1 << 62), (-1 << 63, 0)];
        for width in [0, 1, 2, 8, 33, 64] {
            let ty = Type::int(width);
            let ranges = spans.map(|(start, end)| IntRange::between(Int::new(width, start), Int::new(width, end)));
            for a in ranges {
                for b in ranges {
                    let mut ranges = [a, b];
                    let mut bits = ranges.map(KnownBits::from);
                    let on_words = results(ranges, bits, &ty);
                    ranges[0].0.fits_words = false;
                    bits[0].0.fits_words = false;
                    assert_eq!(on_words, results(ranges, bits, &ty), "for {a:?} and {b:?}");
                }
            }
        }
    }
}
