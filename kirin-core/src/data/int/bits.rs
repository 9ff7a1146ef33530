//! [`Int`] as bits: shifts, masks, counts and other widths.

use super::primitive::Primitive;
use super::{Int, Repr, SIGNED, UNSIGNED};

/// The least number below `limit` of which `is_reached` holds, or else `limit`. A symbolic integer cannot be read as a
/// number, but it can be compared with one, so the prover forks on each test of this search.
#[cold]
fn binary_search(limit: u32, is_reached: impl Fn(u32) -> bool) -> u32 {
    let mut low = 0;
    let mut high = limit;
    while low < high {
        let middle = low.midpoint(high);
        if is_reached(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}

impl Int {
    /// The unsigned value, if it is less than `limit`: a shift amount that is in range, say.
    #[inline]
    pub fn below(&self, limit: u32) -> Option<u32> {
        match self.as_word() {
            Some((_, bits)) if bits < limit.into() => Some(bits as u32),
            Some(_) => None,
            None => self.below_slow(limit),
        }
    }

    #[cold]
    #[inline(never)]
    fn below_slow(&self, limit: u32) -> Option<u32> {
        if !self.is_below(limit) {
            return None;
        }
        Some(binary_search(limit - 1, |number| self.is_below(number + 1)))
    }

    /// Whether exactly one bit is set.
    #[inline]
    pub fn is_power_of_two(&self) -> bool {
        #[cold]
        #[inline(never)]
        fn slow(int: &Int) -> bool {
            // `x ^ (x - 1)` is the lowest set bit and all below it. That exceeds `x - 1` only if `x` has that bit and
            // no other.
            let predecessor = int - int.like(1);
            predecessor.is_less(&(int ^ &predecessor), UNSIGNED)
        }
        match self.as_word() {
            Some((_, bits)) => bits.is_power_of_two(),
            None => slow(self),
        }
    }

    /// `n`, if the unsigned value is 2 to the `n`.
    pub fn exact_log2(&self) -> Option<u32> {
        if self.is_power_of_two() { Some(self.trailing_zeros()) } else { None }
    }

    /// The number of bits that are set: the population count.
    pub fn count_ones(&self) -> u32 {
        self.ctpop().below(self.width() + 1).unwrap_or_default()
    }

    /// [`Int::count_ones`] as an integer of this width. In a meaning it is one operation, where a `u32` is a branch for
    /// each answer.
    pub fn ctpop(&self) -> Self {
        Primitive::CountOnes.apply(self, self)
    }

    /// [`Int::leading_zeros`] as an integer of this width.
    pub fn ctlz(&self) -> Self {
        (!self.filled_down()).ctpop()
    }

    /// [`Int::trailing_zeros`] as an integer of this width.
    pub fn cttz(&self) -> Self {
        (!self.filled_up()).ctpop()
    }

    /// The number of zeros above the highest set bit: the width, for 0.
    pub fn leading_zeros(&self) -> u32 {
        match &self.0 {
            Repr::Small { width, bits } => bits.leading_zeros() + width - 64,
            Repr::Wide { width, bits } => width - bits.bits() as u32,
            Repr::Traced { width, .. } => {
                width - binary_search(*width, |length| self.shift_right_unsigned(length).is_zero())
            }
        }
    }

    /// The number of zeros below the lowest set bit: the width, for 0.
    pub fn trailing_zeros(&self) -> u32 {
        match &self.0 {
            Repr::Small { width, bits } => bits.trailing_zeros().min(*width),
            Repr::Wide { width, bits } => bits.trailing_zeros().map_or(*width, |count| count as u32),
            Repr::Traced { width, .. } => binary_search(*width, |count| !self.shift_left(width - 1 - count).is_zero()),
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

    /// Truncates, zero-extends or sign-extends to `width` bits.
    #[inline]
    pub fn resize(&self, width: u32, is_signed: bool) -> Self {
        Primitive::Resize(width, is_signed).apply(self, self)
    }

    #[inline(always)]
    fn shift(&self, shift: Primitive, amount: u32) -> Self {
        #[cold]
        #[inline(never)]
        fn slow(int: &Int, shift: Primitive, amount: u32) -> Int {
            shift.apply(int, &int.like(amount.min(int.width()).into()))
        }
        match self.as_word() {
            Some((width, bits)) => Self::from_word(width, shift.apply_to_words(width, bits, amount.into())),
            None => slow(self, shift, amount),
        }
    }

    /// Shifts left. The width or more gives 0.
    #[inline]
    pub fn shift_left(&self, amount: u32) -> Self {
        self.shift(Primitive::ShiftLeft, amount)
    }

    /// A logical shift right, which brings in zeros. The width or more gives 0.
    #[inline]
    pub fn shift_right_unsigned(&self, amount: u32) -> Self {
        self.shift(Primitive::ShiftRight(UNSIGNED), amount)
    }

    /// An arithmetic shift right, which brings in copies of the sign.
    #[inline]
    pub fn shift_right_signed(&self, amount: u32) -> Self {
        self.shift(Primitive::ShiftRight(SIGNED), amount)
    }

    /// Shifts right by an unsigned amount: arithmetically if `is_signed`, and otherwise logically.
    #[inline]
    #[track_caller]
    pub fn shift_right(&self, amount: &Self, is_signed: bool) -> Self {
        Primitive::ShiftRight(is_signed).apply(self, amount)
    }
}
