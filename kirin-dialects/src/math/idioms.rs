//! Finds the functions of integers where `arith` spells them out. These rules fire only in a group that has `math`.

use kirin_fold::OperandMatcher;
use kirin_fold::prelude::*;

use super::{AbsI, CountTrailingZeros, CtPop};
use crate::arith::IntPredicate::*;
use crate::arith::{AddI, AndI, CmpI, MaxSI, MulI, Select, ShRSI, ShRUI, SubI, XOrI};

pub(super) static RULES: RuleSet = RuleSet::new("math.idioms", &[&SELECT, &MAX, &SUB, &XOR, &CMP, &SHR, &COUNT]);

/// Whether `x >>s by` is the sign of `x`, in every bit.
fn is_sign_shift(by: &Int) -> bool {
    *by == by.like(i128::from(by.width()) - 1)
}

/// What a comparison with `bound` gives on every negative number, if it gives the opposite on every positive one.
fn on_negatives(predicate: crate::arith::IntPredicate, bound: &Int) -> Option<bool> {
    let on_negative = predicate.holds(&bound.like(-1), bound);
    let on_positive = predicate.holds(&bound.like(1), bound);
    (predicate.is_signed() && bound.width() > 1 && on_negative != on_positive).then_some(on_negative)
}

static SELECT: StaticFolder<Select> = folder![
    // (x < 0 ? -x : x) = abs(x), for any comparison that tells negative from positive: zero may go either way.
    #[rule(name = "magnitude_if_true", explore)]
    |c @ CmpI(x, Splat(k)), SubI(Zero, x), x| if on_negatives(c.predicate, &k)? {
        AbsI::new(x)
    },
    // (x > 0 ? x : -x) = abs(x)
    #[rule(name = "magnitude_if_false", explore)]
    |c @ CmpI(x, Splat(k)), x, SubI(Zero, x)| if !on_negatives(c.predicate, &k)? {
        AbsI::new(x)
    },
];

static MAX: StaticFolder<MaxSI> = folder![
    // max(-x, x) = abs(x)
    #[rule(name = "magnitude", explore)]
    |SubI(Zero, x), x| AbsI::new(x)
];

static SUB: StaticFolder<SubI> = folder![
    // (x ^ sign) - sign = abs(x), where sign is x >>s (width - 1).
    #[rule(name = "magnitude", explore)]
    |XOrI(x, sign), sign @ ShRSI(x, Splat(n))| if is_sign_shift(&n) {
        AbsI::new(x)
    }
];

static XOR: StaticFolder<XOrI> = folder![
    // (x + sign) ^ sign = abs(x), where sign is x >>s (width - 1).
    #[rule(name = "magnitude", explore)]
    |AddI(x, sign), sign @ ShRSI(x, Splat(n))| if is_sign_shift(&n) {
        AbsI::new(x)
    }
];

static CMP: StaticFolder<CmpI> = folder![
    // (x & (x - 1)) == 0 is ctpop(x) <=u 1.
    #[rule(name = "at_most_one_bit", explore)]
    |AndI(x, AddI(x, Ones)), Zero, Op(cmp)| if cmp.predicate.is_equality() {
        CmpI::new(if cmp.predicate == Eq { Ule } else { Ugt }, CtPop::new(x), x.number(1))
    }
];

// The rest finds the parallel (SWAR) population count, here for 32 bits:
//
//     pairs   = x - ((x >> 1) & 0x55555555)
//     nibbles = (pairs & 0x33333333) + ((pairs >> 2) & 0x33333333)
//     bytes   = (nibbles + (nibbles >> 4)) & 0x0f0f0f0f
//     count   = (bytes * 0x01010101) >> 24

/// Declares matchers of the one constant that `$of_width` gives for the operand's width.
macro_rules! magic {
    ($($name:ident: $of_width:expr;)*) => {$(
        #[derive(Clone)]
        struct $name;

        impl OperandMatcher<'_> for $name {
            fn matches(operand: Any<'_>) -> Option<Self> {
                let actual: Int = operand.splat()?;
                let expected = magic_number(actual.width(), $of_width)?;
                (expected == actual).then_some(Self)
            }

            fn samples(ty: &Type) -> Vec<Constant> {
                match ty.int_width().and_then(|width| magic_number(width, $of_width)) {
                    Some(number) => vec![Constant::new(ty.clone(), number)],
                    None => Vec::new(),
                }
            }
        }
    )*};
}

/// `of_width(width)`, if the idiom works at that width: it needs whole bytes, and a count that fits in one.
fn magic_number(width: u32, of_width: fn(u32) -> Int) -> Option<Int> {
    (width.is_multiple_of(8) && (8..256).contains(&width)).then(|| of_width(width))
}

/// `byte` in each byte.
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

/// An operand that has, in each two bits, the count of the ones of `input` there.
#[derive(Clone, Copy)]
struct PairCounts<'a> {
    input: Any<'a>,
}

matcher! {
    PairCounts<'a> {
        SubI(x, AndI(ShRUI(x, One), LowOfTwo)) => Self { input: x },
    }
}

/// The same for each four bits.
#[derive(Clone, Copy)]
struct NibbleCounts<'a> {
    input: Any<'a>,
}

matcher! {
    NibbleCounts<'a> {
        AddI(AndI(pairs @ x @ PairCounts, LowOfFour), AndI(ShRUI(pairs, Two), LowOfFour)) => Self { input: x.input },
    }
}

static SHR: StaticFolder<ShRUI> = folder![
    #[rule(name = "count_of_ones", explore)]
    |MulI(AndI(AddI(nibbles @ x @ NibbleCounts, ShRUI(nibbles, Four)), LowOfEight), EachByte), ToTopByte| {
        CtPop::new(x.input)
    }
];

static COUNT: StaticFolder<CtPop> = folder![
    // ctpop(~x & (x - 1)) = cttz(x)
    #[rule(name = "below_lowest")]
    |AndI(XOrI(x, Ones), AddI(x, Ones))| CountTrailingZeros::new(x),
    // ctpop((x & -x) - 1) = cttz(x)
    #[rule(name = "lowest_less_one")]
    |AddI(AndI(x, SubI(Zero, x)), Ones)| CountTrailingZeros::new(x),
];
