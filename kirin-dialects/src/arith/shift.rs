//! Shifts. An amount of the width or more gives poison.

use kirin_fold::prelude::*;

/// The rules of every shift.
macro_rules! shift_rules {
    () => {
        folder![
            ..poison_in_poison_out(),
            #[rule(name = "by_zero", exact)]
            |x: Any, _: Zero| x,
            #[rule(name = "too_far", exact)]
            |x: Any, amount: Const| amount
                .all(|amount: Int| amount.below(x.width()).is_none())
                .then_some(Datum::Poison),
            #[rule(name = "of_zero")]
            |zero: Zero, _: Any| zero,
        ]
    };
}

binary! {
    /// Shifts towards the top.
    #[statement(name = "shli", meaning = Self::meaning)]
    ShLI with overflow
}

impl ShLI {
    fn meaning(&self, value: Int, amount: Int) -> Option<Int> {
        let amount = amount.below(value.width())?;
        let shifted = value.shift_left(amount);
        let loses_bits = (self.overflow.nsw && shifted.shift_right_signed(amount) != value)
            || (self.overflow.nuw && shifted.shift_right_unsigned(amount) != value);
        (!loses_bits).then_some(shifted)
    }
}

pub(super) static LEFT: StaticFolder<ShLI> = shift_rules!();

fn shift_right(value: &Int, amount: &Int, must_be_exact: bool, shift: fn(&Int, u32) -> Int) -> Option<Int> {
    let amount = amount.below(value.width()).filter(|&amount| !must_be_exact || value.trailing_zeros() >= amount)?;
    Some(shift(value, amount))
}

binary! {
    /// Shifts towards the bottom, bringing in zeros.
    #[statement(name = "shrui")]
    #[statement(meaning = |shift: &Self, a: Int, n: Int| shift_right(&a, &n, shift.exact, Int::shift_right_unsigned))]
    ShRUI with exact
}

pub(super) static RIGHT_UNSIGNED: StaticFolder<ShRUI> = shift_rules!();

binary! {
    /// Shifts towards the bottom, bringing in copies of the sign.
    #[statement(name = "shrsi")]
    #[statement(meaning = |shift: &Self, a: Int, n: Int| shift_right(&a, &n, shift.exact, Int::shift_right_signed))]
    ShRSI with exact
}

pub(super) static RIGHT_SIGNED: StaticFolder<ShRSI> = folder![
    ..shift_rules!(),
    #[rule(name = "of_ones")]
    |ones: Ones, _: Any| ones,
];
