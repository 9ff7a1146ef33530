//! Rounds an exact number to a format.

use kirin_core::{Int, Rounding, SIGNED, UNSIGNED};

use super::{Bit, Layout, field, is_zero, less, padded, select, shift_amount};

/// The number `significand * 2^exponent`, with a sign. The lowest bit may be *sticky*: set for any bits that were
/// dropped below it.
#[derive(Clone)]
pub(super) struct Finite {
    pub sign: Bit,
    pub significand: Int,
    pub exponent: Int,
}

impl Finite {
    pub fn select(condition: &Bit, a: &Self, b: &Self) -> Self {
        Self {
            sign: select(condition, &a.sign, &b.sign),
            significand: select(condition, &a.significand, &b.significand),
            exponent: select(condition, &a.exponent, &b.exponent),
        }
    }

    /// The same number with the top bit of its significand set, unless it is zero. The distance is found by binary
    /// search.
    pub fn normalized(&self) -> Self {
        let width = self.significand.width();
        let mut significand = self.significand.clone();
        let mut distance = self.exponent.like(0);
        for stage in (0..width.next_power_of_two().ilog2()).rev() {
            let step = 1 << stage;
            let has_room = is_zero(&field(&significand, width - step, step));
            significand = select(&has_room, &significand.shift_left(step), &significand);
            distance = &distance | has_room.resize(distance.width(), UNSIGNED).shift_left(stage);
        }
        Self { sign: self.sign.clone(), significand, exponent: &self.exponent - distance }
    }
}

/// `bits >> amount`, with the lowest bit sticky.
pub(super) fn shift_right_sticky(bits: &Int, amount: &Int) -> Int {
    let amount = shift_amount(amount, bits.width());
    let lost = bits & !(bits.like(-1) << &amount);
    (bits >> amount) | (!is_zero(&lost)).resize(bits.width(), UNSIGNED)
}

/// Whether a magnitude is rounded away from zero. Its two lowest `bits`, the guard bit and the sticky one, are to be
/// dropped.
pub(super) fn rounds_up(rounding: Rounding, sign: &Bit, bits: &Int) -> Bit {
    let [sticky, guard, is_odd] = [0, 1, 2].map(|place| field(bits, place, 1));
    match rounding {
        Rounding::NearestEven => guard & (sticky | is_odd),
        Rounding::NearestAway => guard,
        Rounding::Upward => !sign & (guard | sticky),
        Rounding::Downward => sign & (guard | sticky),
        _ => false.into(),
    }
}

impl Layout {
    /// The magnitude of the float to which `number` rounds.
    pub(super) fn round(self, number: &Finite, rounding: Rounding) -> Int {
        let Finite { sign, significand, exponent } = number.normalized();
        let biased = &exponent + exponent.like(i128::from(significand.width()) - 1 + self.bias());

        // Keep the precision, a guard bit and a sticky bit. A subnormal result has fewer.
        let kept = self.precision + 2;
        let bits = match significand.width().checked_sub(kept) {
            Some(spare) => shift_right_sticky(&significand, &exponent.like(spare.into())).resize(kept, UNSIGNED),
            None => padded(&significand, kept - significand.width()),
        };
        let one = biased.like(1);
        let is_subnormal = less(&biased, &one, SIGNED);
        let bits = shift_right_sticky(&bits, &select(&is_subnormal, &(&one - &biased), &one.like(0)));

        // The leading bit adds one to the exponent, and so does a carry out of the fraction.
        let below = padded(&select(&is_subnormal, &one.like(0), &(&biased - &one)), self.precision - 1);
        let width = below.width();
        let magnitude = below
            + field(&bits, 2, self.precision).resize(width, UNSIGNED)
            + rounds_up(rounding, &sign, &bits).resize(width, UNSIGNED);

        // A number that is too large goes the way of one that lies just below infinity.
        let infinity = self.infinity();
        let too_large = select(&rounds_up(rounding, &sign, &Int::ones(3)), &infinity, &(&infinity - infinity.like(1)));
        let fits = less(&magnitude, &infinity.resize(width, UNSIGNED), UNSIGNED);
        let magnitude = select(&fits, &magnitude.resize(infinity.width(), UNSIGNED), &too_large);
        select(&is_zero(&number.significand), &magnitude.like(0), &magnitude)
    }
}
