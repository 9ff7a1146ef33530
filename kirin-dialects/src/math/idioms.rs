//! Finds the functions of integers where `arith` spells them out. These rules fire only in a group that has `math`.

use kirin_fold::OperandMatcher;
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

/// Declares matchers of the one constant that `$of_width` gives, for integers of 1 to 31 whole bytes.
macro_rules! magic {
    ($($name:ident: $of_width:expr;)*) => {$(
        #[derive(Clone)]
        struct $name;

        impl OperandMatcher<'_> for $name {
            fn matches(operand: Any<'_>) -> Option<Self> {
                operand.splat().filter(|own| whole_bytes(own.width()).map($of_width).as_ref() == Some(own)).map(|_| Self)
            }

            fn samples(ty: &Type) -> Vec<Constant> {
                Vec::from_iter(ty.int_width().and_then(whole_bytes).map($of_width).map(|own| Constant::new(ty.clone(), own)))
            }
        }
    )*};
}

fn whole_bytes(width: u32) -> Option<u32> {
    Some(width).filter(|width| width.is_multiple_of(8) && (8..256).contains(width))
}

fn repeated(byte: i128, width: u32) -> Int {
    (0..width / 8).fold(Int::zero(width), |all, _| all.shift_left(8) | Int::new(width, byte))
}

magic! {
    LowOfTwo: |width| repeated(0x55, width);
    LowOfFour: |width| repeated(0x33, width);
    LowOfEight: |width| repeated(0x0f, width);
    EachByte: |width| repeated(1, width);
    Two: |width| Int::new(width, 2);
    Four: |width| Int::new(width, 4);
    ToTopByte: |width| Int::new(width, i128::from(width) - 8);
}

/// An operand that has, in each two bits, the count of the ones of a value there.
#[derive(Clone, Copy)]
struct PairCounts<'a>(Any<'a>);

matcher! {
    PairCounts<'a> {
        SubI(x, AndI(ShRUI(x, One), LowOfTwo)) => Self(x),
    }
}

/// The same for each four bits.
#[derive(Clone, Copy)]
struct NibbleCounts<'a>(Any<'a>);

matcher! {
    NibbleCounts<'a> {
        AddI(AndI(pairs @ x @ PairCounts, LowOfFour), AndI(ShRUI(pairs, Two), LowOfFour)) => Self(x.0),
    }
}

static SHR: StaticFolder<ShRUI> = folder![
    #[rule(name = "count_of_ones", explore)]
    |MulI(AndI(AddI(nibbles @ x @ NibbleCounts, ShRUI(nibbles, Four)), LowOfEight), EachByte), ToTopByte| CtPop::new(
        x.0
    )
];

static COUNT: StaticFolder<CtPop> = folder![
    #[rule(name = "below_lowest")]
    |AndI(XOrI(x, Ones), AddI(x, Ones))| CountTrailingZeros::new(x),
    #[rule(name = "lowest_less_one")]
    |AddI(AndI(x, SubI(Zero, x)), Ones)| CountTrailingZeros::new(x),
];
