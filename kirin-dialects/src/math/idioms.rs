//! Finds the functions of integers where `arith` spells them out. These rules fire only in a group that has `math`.

use kirin_fold::prelude::*;

use super::{AbsI, CountTrailingZeros, CtPop};
use crate::arith::IntPredicate::*;
use crate::arith::{AddI, AndI, CmpI, MaxSI, MulI, Select, ShRSI, ShRUI, SubI, XOrI};

pub(super) static RULES: RuleSet = RuleSet::new("math.idioms", &[&SELECT, &MAX, &SUB, &XOR, &CMP, &SHR, &COUNT]);

fn is_sign_shift(by: &Int) -> bool {
    *by == by.like(i128::from(by.width()) - 1)
}

/// What a comparison with `bound` gives on every negative number, if it gives the opposite on every positive one.
fn on_negatives(predicate: crate::arith::IntPredicate, bound: &Int) -> Option<bool> {
    let [below, above] = [-1, 1].map(|number| predicate.holds(&bound.like(number), bound));
    (predicate.is_signed() && bound.width() > 1 && below != above).then_some(below)
}

static SELECT: StaticFolder<Select> = folder![
    #[rule(name = "magnitude_if_true", explore)]
    |c @ CmpI(x, Splat(k)), SubI(Zero, x), x| if on_negatives(c.predicate, &k)? {
        AbsI::new(x)
    },
    #[rule(name = "magnitude_if_false", explore)]
    |c @ CmpI(x, Splat(k)), x, SubI(Zero, x)| if !on_negatives(c.predicate, &k)? {
        AbsI::new(x)
    },
];

static MAX: StaticFolder<MaxSI> = folder![
    #[rule(name = "magnitude", explore)]
    |SubI(Zero, x), x| AbsI::new(x)
];

static SUB: StaticFolder<SubI> = folder![
    #[rule(name = "magnitude", explore)]
    |XOrI(x, sign), sign @ ShRSI(x, Splat(n))| if is_sign_shift(&n) {
        AbsI::new(x)
    }
];

static XOR: StaticFolder<XOrI> = folder![
    #[rule(name = "magnitude", explore)]
    |AddI(x, sign), sign @ ShRSI(x, Splat(n))| if is_sign_shift(&n) {
        AbsI::new(x)
    }
];

static CMP: StaticFolder<CmpI> = folder![
    #[rule(name = "at_most_one_bit", explore)]
    |AndI(x, AddI(x, Ones)), Zero, Op(cmp)| if cmp.predicate.is_equality() {
        CmpI::new(if cmp.predicate == Eq { Ule } else { Ugt }, CtPop::new(x), x.number(1))
    }
];

/// Whether `mask` is whole bytes, each of them `byte`.
fn repeats(mask: &Int, byte: i128) -> bool {
    mask.width().is_multiple_of(8)
        && *mask == (0..mask.width() / 8).fold(mask.like(0), |all, _| all.shift_left(8) | mask.like(byte))
}

/// An operand that has, in each two bits, the count of the ones of a value there.
#[derive(Clone, Copy)]
struct PairCounts<'a>(Any<'a>);

matcher! {
    PairCounts<'a> {
        SubI(x, AndI(ShRUI(x, One), Splat(mask))) if repeats(&mask, 0x55) => Self(x),
    }
}

/// The same for each four bits.
#[derive(Clone, Copy)]
struct NibbleCounts<'a>(Any<'a>);

matcher! {
    NibbleCounts<'a> {
        AddI(AndI(pairs @ x @ PairCounts, mask @ Splat(m)), AndI(ShRUI(pairs, Splat(n)), mask)) if repeats(&m, 0x33) && n == n.like(2) => Self(x.0),
    }
}

static SHR: StaticFolder<ShRUI> = folder![
    #[rule(name = "count_of_ones", explore)]
    |MulI(AndI(AddI(nibbles @ x @ NibbleCounts, ShRUI(nibbles, Splat(four))), Splat(mask)), Splat(ones)), Splat(n)| {
        let is_sum_of_bytes = repeats(&ones, 1) && n.width() < 256 && n == n.like(i128::from(n.width()) - 8);
        if is_sum_of_bytes && repeats(&mask, 0x0f) && four == four.like(4) {
            CtPop::new(x.0)
        }
    }
];

static COUNT: StaticFolder<CtPop> = folder![
    #[rule(name = "below_lowest")]
    |AndI(XOrI(x, Ones), AddI(x, Ones))| CountTrailingZeros::new(x),
    #[rule(name = "lowest_less_one")]
    |AddI(AndI(x, SubI(Zero, x)), Ones)| CountTrailingZeros::new(x),
];
