//! The bounds of an integer.

use std::fmt;

use kirin_core::{Datum, Int, Type};

use super::{Fact, low_mask, tracked_width};

/// The least and the greatest value of an integer, read as unsigned and as signed.
///
/// Nothing is known about a type that is no integer of 1 to 64 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct IntRange {
    pub(super) unsigned: (u64, u64),
    signed: (i64, i64),
    /// 0 for a type that is not tracked.
    pub(super) width: u8,
}

impl IntRange {
    #[inline]
    pub(super) fn all(width: u8) -> Self {
        let most = low_mask(if width == 0 { 64 } else { width.into() });
        Self { unsigned: (0, most), signed: (!(most >> 1) as i64, (most >> 1) as i64), width }
    }

    /// The least and the greatest value, unless the type is not tracked.
    #[inline]
    pub fn bounds(self, is_signed: bool) -> Option<(i128, i128)> {
        let Self { signed, unsigned, width } = self;
        (width > 0).then(|| {
            if is_signed { (signed.0.into(), signed.1.into()) } else { (unsigned.0.into(), unsigned.1.into()) }
        })
    }

    /// The range, in this one's type, of the numbers from `least` to `most` once they have wrapped around.
    #[inline]
    #[must_use]
    pub fn wrapping(self, least: i128, most: i128) -> Self {
        let (all, mask) = (Self::all(self.width), low_mask(self.width.into()));
        if self.width == 0 || most.checked_sub(least).is_none_or(|span| !(0..=mask.into()).contains(&span)) {
            return all;
        }
        let (unsigned, spare) = ((least as u64 & mask, most as u64 & mask), 64 - self.width);
        let signed = ((least as i64) << spare >> spare, (most as i64) << spare >> spare);
        Self {
            unsigned: if unsigned.0 <= unsigned.1 { unsigned } else { all.unsigned },
            signed: if signed.0 <= signed.1 { signed } else { all.signed },
            width: self.width,
        }
    }

    /// The range of `operation` on this and `other`, if its extremes lie at their bounds. `None` is an overflow.
    #[inline]
    #[must_use]
    pub fn at_corners(self, other: Self, is_signed: bool, operation: impl Fn(i128, i128) -> Option<i128>) -> Self {
        let corners = || {
            let (a, b) = (self.bounds(is_signed)?, other.bounds(is_signed)?);
            let [p, q, r, s] = [operation(a.0, b.0)?, operation(a.0, b.1)?, operation(a.1, b.0)?, operation(a.1, b.1)?];
            Some(self.wrapping(p.min(q).min(r).min(s), p.max(q).max(r).max(s)))
        };
        corners().unwrap_or(Self::all(self.width))
    }

    /// Whether the value is known not to be negative.
    #[inline]
    pub fn is_non_negative(self) -> bool {
        self.signed.0 >= 0
    }

    /// The value, if there is just one.
    #[inline]
    pub fn value(self) -> Option<Int> {
        (self.unsigned.0 == self.unsigned.1).then(|| Int::from_bits(self.width.into(), self.unsigned.0.into()))
    }
}

impl Fact for IntRange {
    #[inline]
    fn unknown(ty: &Type) -> Self {
        Self::all(tracked_width(ty))
    }

    #[inline]
    fn of_lane(ty: &Type, lane: &Datum) -> Self {
        let unknown = Self::unknown(ty);
        lane.as_int().and_then(Int::to_i128).map_or(unknown, |value| unknown.wrapping(value, value))
    }

    fn join(&self, other: &Self) -> Self {
        let unsigned = (self.unsigned.0.min(other.unsigned.0), self.unsigned.1.max(other.unsigned.1));
        Self {
            unsigned,
            signed: (self.signed.0.min(other.signed.0), self.signed.1.max(other.signed.1)),
            width: self.width,
        }
    }

    #[inline]
    fn meet(&self, other: &Self) -> Self {
        let unsigned = (self.unsigned.0.max(other.unsigned.0), self.unsigned.1.min(other.unsigned.1));
        Self {
            unsigned,
            signed: (self.signed.0.max(other.signed.0), self.signed.1.min(other.signed.1)),
            width: self.width,
        }
    }
}

impl fmt::Debug for IntRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { signed, unsigned, .. } = self;
        write!(f, "unsigned {} to {}, signed {} to {}", unsigned.0, unsigned.1, signed.0, signed.1)
    }
}
