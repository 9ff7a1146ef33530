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
    fn meaning(&self, value: Int, amount: Int) -> Option<Int> {
        let shifted = &value << &amount;
        let loses_bits = |is_signed| shifted.shift_right(&amount, is_signed) != value;
        let is_poison = !amount.is_below(value.width())
            || (self.overflow.nsw && loses_bits(SIGNED))
            || (self.overflow.nuw && loses_bits(UNSIGNED));
        (!is_poison).then_some(shifted)
    }
}

static LEFT: StaticFolder<ShLI> = shift_rules!();

fn shift_right(value: &Int, amount: &Int, must_be_exact: bool, is_signed: bool) -> Option<Int> {
    let shifted = value.shift_right(amount, is_signed);
    let loses_bits = || &shifted << amount != *value;
    let is_poison = !amount.is_below(value.width()) || (must_be_exact && loses_bits());
    (!is_poison).then_some(shifted)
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
