//! Shifts. An amount of the width or more gives poison.

use kirin_fold::prelude::*;

/// The rules of every shift.
macro_rules! shift_rules {
    () => {
        folder![
            ..poison_in_poison_out(),
            #[rule(name = "by_zero", exact)]
            |x, Zero| x,
            #[rule(name = "too_far", exact)]
            |x, amount @ Const| if amount.all(|amount: Int| !amount.is_below(x.width())) {
                Datum::Poison
            },
            #[rule(name = "of_zero")]
            |zero @ Zero, _| zero,
        ]
    };
}

binary! {
    /// Shifts towards the top.
    #[statement(name = "shli", meaning = Self::meaning)]
    ShLI with overflow
}

impl ShLI {
    #[inline(always)]
    fn meaning(&self, value: Int, amount: Int) -> Option<Int> {
        let shifted = &value << &amount;
        let is_poison = !amount.is_below(value.width())
            || (self.overflow.nsw && shifted.shift_right(&amount, SIGNED) != value)
            || (self.overflow.nuw && shifted.shift_right(&amount, UNSIGNED) != value);
        if is_poison { None } else { Some(shifted) }
    }
}

static LEFT: StaticFolder<ShLI> = shift_rules!();

#[inline(always)]
fn shift_right(value: &Int, amount: &Int, must_be_exact: bool, is_signed: bool) -> Option<Int> {
    let shifted = value.shift_right(amount, is_signed);
    let is_poison = !amount.is_below(value.width()) || (must_be_exact && &shifted << amount != *value);
    if is_poison { None } else { Some(shifted) }
}

binary! {
    /// Shifts towards the bottom, bringing in zeros.
    #[statement(name = "shrui")]
    #[statement(meaning = |shift: &Self, a: Int, n: Int| shift_right(&a, &n, shift.exact, UNSIGNED))]
    ShRUI with exact
}

static RIGHT_UNSIGNED: StaticFolder<ShRUI> = shift_rules!();

binary! {
    /// Shifts towards the bottom, bringing in copies of the sign.
    #[statement(name = "shrsi")]
    #[statement(meaning = |shift: &Self, a: Int, n: Int| shift_right(&a, &n, shift.exact, SIGNED))]
    ShRSI with exact
}

static RIGHT_SIGNED: StaticFolder<ShRSI> = folder![
    ..shift_rules!(),
    #[rule(name = "of_ones")]
    |ones @ Ones, _| ones,
];

pub(super) static RULES: RuleSet = RuleSet::new("arith.shift", &[&LEFT, &RIGHT_UNSIGNED, &RIGHT_SIGNED]);
