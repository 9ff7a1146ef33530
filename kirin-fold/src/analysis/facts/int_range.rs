//! What an integer lies between.

use std::fmt;

use kirin_core::{Datum, Int, Orders, SIGNED, Type, UNSIGNED};

use super::Fact;
use super::words::Words;

/// The least and the greatest value of the lanes that are not poison, read both as unsigned and as signed numbers. Nothing is
/// known past 128 bits.
///
/// ```
/// # use kirin_fold::prelude::*;
/// let range = IntRange::between(Int::new(8, -2), Int::new(8, 5));
/// assert_eq!(range.least(SIGNED), Int::new(8, -2));
/// // Read as unsigned, it wraps around, and so may be anything.
/// assert_eq!(range.most(UNSIGNED), Int::new(8, 255));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct IntRange(pub(super) Words<4>);

impl IntRange {
    /// The numbers from `start` up to `end`, wrapping around if need be.
    pub fn between(start: Int, end: Int) -> Self {
        Self(Words::zeros(start.width())).spanning(start, end)
    }

    fn spanning(self, start: Int, end: Int) -> Self {
        self.with_bounds(|is_signed| match end.is_less(&start, is_signed) {
            true => self.extremes(is_signed),
            false => (start.clone(), end.clone()),
        })
    }

    #[inline]
    fn extremes(self, is_signed: bool) -> (Int, Int) {
        (Int::least(self.0.width, is_signed), Int::most(self.0.width, is_signed))
    }

    #[inline]
    fn with_bounds(self, bounds: impl Fn(bool) -> (Int, Int)) -> Self {
        let (unsigned, signed) = (bounds(UNSIGNED), bounds(SIGNED));
        Self(self.0.with([unsigned.0, unsigned.1, signed.0, signed.1]))
    }

    fn all(self) -> Self {
        self.with_bounds(|is_signed| self.extremes(is_signed))
    }

    /// The least value.
    #[inline]
    pub fn least(self, is_signed: bool) -> Int {
        if self.0.is_tracked { self.0.get(2 * usize::from(is_signed)) } else { self.extremes(is_signed).0 }
    }

    /// The greatest value.
    #[inline]
    pub fn most(self, is_signed: bool) -> Int {
        if self.0.is_tracked { self.0.get(2 * usize::from(is_signed) + 1) } else { self.extremes(is_signed).1 }
    }

    /// How a value of this range can stand to one of `other`.
    pub fn orders_to(self, other: Self, is_signed: bool) -> Orders {
        let (low, high) =
            ((self.least(is_signed), other.most(is_signed)), (other.least(is_signed), self.most(is_signed)));
        let (less, greater) = (low.0.is_less(&low.1, is_signed), high.0.is_less(&high.1, is_signed));
        Orders { less, equal: (less || low.0 == low.1) && (greater || high.0 == high.1), greater }
    }

    /// Whether the top bit is never set.
    pub fn is_non_negative(self) -> bool {
        !self.least(SIGNED).is_negative()
    }

    /// The value, if there is only one.
    pub fn value(self) -> Option<Int> {
        Some(self.least(UNSIGNED)).filter(|least| *least == self.most(UNSIGNED))
    }
}

impl Fact for IntRange {
    fn arbitrary(ty: &Type, unknown: &mut dyn FnMut() -> Int) -> Option<Self> {
        Some(Self(Words::for_type(ty).with([(); 4].map(|()| unknown()))))
    }

    fn admits(&self, _: &Type, lane: &Datum) -> bool {
        // One question for the prover, not four.
        let outside = |value: &Int, sign| value.greater(&self.least(sign), sign) ^ value.lesser(&self.most(sign), sign);
        lane.as_int()
            .is_none_or(|value| !self.0.is_tracked || (outside(value, UNSIGNED) | outside(value, SIGNED)).is_zero())
    }
    fn widen(&self, _: &Type, next: &Self) -> Self {
        self.with_bounds(|sign| {
            let (least, most) = self.extremes(sign);
            let kept = |old: Int, new: Int, extreme: Int| if old == new { old } else { extreme };
            (kept(self.least(sign), next.least(sign), least), kept(self.most(sign), next.most(sign), most))
        })
    }

    fn refine(&self, orders: Orders, is_signed: bool, other: &Self) -> Self {
        if !self.0.is_tracked {
            return *self;
        }
        let (mut least, mut most) = (self.least(is_signed), self.most(is_signed));
        // A bound that wraps around is one that no value meets, so any range is right.
        let gap = least.like((!orders.equal).into());
        if !orders.less {
            least = least.greater(&(other.least(is_signed) + &gap), is_signed);
        }
        if !orders.greater {
            most = most.lesser(&(other.most(is_signed) - gap), is_signed);
        }
        Self::between(least, most).meet(self)
    }

    fn only_lane(&self) -> Option<Datum> {
        self.value().map(Datum::from)
    }

    fn unknown(ty: &Type) -> Self {
        Self(Words::for_type(ty)).all()
    }

    fn of_lane(ty: &Type, lane: &Datum) -> Self {
        let blank = Self(Words::for_type(ty));
        lane.as_int().map_or_else(|| blank.all(), |value| blank.with_bounds(|_| (value.clone(), value.clone())))
    }

    fn join(&self, other: &Self) -> Self {
        self.with_bounds(|sign| {
            (self.least(sign).lesser(&other.least(sign), sign), self.most(sign).greater(&other.most(sign), sign))
        })
    }

    fn meet(&self, other: &Self) -> Self {
        self.with_bounds(|sign| {
            (self.least(sign).greater(&other.least(sign), sign), self.most(sign).lesser(&other.most(sign), sign))
        })
    }
}

impl fmt::Debug for IntRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (least, most) = (self.least(UNSIGNED).to_unsigned_string(), self.most(UNSIGNED).to_unsigned_string());
        write!(f, "unsigned {least} to {most}, signed {} to {}", self.least(SIGNED), self.most(SIGNED))
    }
}
