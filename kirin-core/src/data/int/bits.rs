//! [`Int`] as bits: shifts, masks, counts and other widths.

use super::primitive::Primitive;
use super::{Int, Repr};

/// The least number below `limit` of which `is_reached` holds, or else `limit`. A proof follows a search, where it could not
/// follow the reading of a number.
#[cold]
fn first(limit: u32, is_reached: impl Fn(u32) -> bool) -> u32 {
    let (mut low, mut high) = (0, limit);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if is_reached(middle) { (low, middle) } else { (middle + 1, high) };
    }
    low
}

impl Int {
    /// The unsigned value, if it is less than `limit`: a shift amount that is in range, say.
    #[inline]
    pub fn below(&self, limit: u32) -> Option<u32> {
        self.is_below(limit).then(|| match self.0 {
            Repr::Small { bits, .. } => bits as u32,
            _ => first(limit - 1, |number| self.is_below(number + 1)),
        })
    }

    /// Whether exactly one bit is set.
    #[inline]
    pub fn is_power_of_two(&self) -> bool {
        let less = self - self.like(1);
        less.is_less(&(self ^ &less), false)
    }

    /// `n`, if the unsigned value is 2 to the `n`.
    pub fn exact_log2(&self) -> Option<u32> {
        self.is_power_of_two().then(|| self.trailing_zeros())
    }

    /// The number of bits that are set.
    pub fn count_ones(&self) -> u32 {
        Primitive::CountOnes.apply(self, self).below(self.width() + 1).unwrap_or_default()
    }

    /// The number of zeros above the highest set bit: the width, for 0.
    pub fn leading_zeros(&self) -> u32 {
        match &self.0 {
            Repr::Small { width, bits } => bits.leading_zeros() + width - 64,
            Repr::Wide { width, bits } => width - bits.bits() as u32,
            Repr::Traced { width, .. } => width - first(*width, |length| self.shift_right_unsigned(length).is_zero()),
        }
    }

    /// The number of zeros below the lowest set bit: the width, for 0.
    pub fn trailing_zeros(&self) -> u32 {
        match &self.0 {
            Repr::Small { width, bits } => bits.trailing_zeros().min(*width),
            Repr::Wide { width, bits } => bits.trailing_zeros().map_or(*width, |count| count as u32),
            Repr::Traced { width, .. } => first(*width, |count| !self.shift_left(width - 1 - count).is_zero()),
        }
    }

    /// The highest set bit and all below it; none, for 0.
    #[inline]
    pub fn filled_down(&self) -> Self {
        Primitive::FillDown.apply(self, self)
    }

    /// The lowest set bit and all above it; none, for 0.
    #[inline]
    pub fn filled_up(&self) -> Self {
        self | -self
    }

    /// Cuts the top bits off, or extends with zeros or with copies of the sign.
    #[inline]
    pub fn resize(&self, width: u32, is_signed: bool) -> Self {
        Primitive::Resize(width, is_signed).apply(self, self)
    }

    #[inline]
    fn amount(&self, amount: u32) -> Self {
        self.like(amount.min(self.width()).into())
    }

    /// Shifts towards the top. The width or more gives 0.
    #[inline]
    pub fn shift_left(&self, amount: u32) -> Self {
        self << self.amount(amount)
    }

    /// Shifts towards the bottom, bringing in zeros. The width or more gives 0.
    #[inline]
    pub fn shift_right_unsigned(&self, amount: u32) -> Self {
        self >> self.amount(amount)
    }

    /// Shifts towards the bottom, bringing in copies of the sign.
    #[inline]
    pub fn shift_right_signed(&self, amount: u32) -> Self {
        self.shift_right(&self.amount(amount), true)
    }

    /// Shifts towards the bottom by an unsigned amount, bringing in zeros or copies of the sign.
    #[inline]
    #[track_caller]
    pub fn shift_right(&self, amount: &Self, is_signed: bool) -> Self {
        Primitive::ShiftRight(is_signed).apply(self, amount)
    }
}
