//! What follows from known bits and ranges.

use kirin_fold::prelude::*;

use crate::arith::{
    AddI, AndI, CmpI, DivSI, DivUI, ExtSI, IntPredicate, MaxSI, MaxUI, MinSI, MinUI, MulI, OrI, RemSI, RemUI, ShLI,
    ShRSI, ShRUI, SubI, TruncI, XOrI,
};

type Bits<'a> = Known<'a, KnownBits>;
type Bounded<'a> = Known<'a, IntRange>;

/// The orders in which a value of range `a` can stand to one of range `b`, as [`IntPredicate::orders`] has them.
fn possible_orders(a: IntRange, b: IntRange, is_signed: bool) -> u8 {
    let Some((a, b)) = a.bounds(is_signed).zip(b.bounds(is_signed)) else { return 0b111 };
    u8::from(a.0 < b.1) | u8::from(a.0 <= b.1 && b.0 <= a.1) << 1 | u8::from(a.1 > b.0) << 2
}

pub fn always(predicate: IntPredicate, a: IntRange, b: IntRange) -> bool {
    possible_orders(a, b, predicate.is_signed()) & !predicate.orders() == 0
}

macro_rules! known_bits {
    () => {
        folder![
            #[rule(name = "known_result")]
            |_: Bits, _: Bits, build: Build| build.fact::<KnownBits>(build.result()).value(),
        ]
    };
}

macro_rules! known_range {
    () => {
        folder![
            #[rule(name = "known_result")]
            |_: Bounded, _: Bounded, build: Build| build.fact::<IntRange>(build.result()).value(),
        ]
    };
}

/// Without a bit in common, addition, `or` and `xor` are one.
macro_rules! disjoint {
    ($name:literal, $other:ident) => {
        folder![
            #[rule(name = $name, exact, explore)]
            |Known(x, a): Bits, Known(y, b): Bits| (a.possible_ones() & b.possible_ones() == 0)
                .then(|| $other::new(x, y)),
        ]
    };
}

pub static AND: StaticFolder<AndI> = folder![
    ..known_bits!(),
    #[rule(name = "clears_nothing")]
    |Known(x, a): Bits, Known(_, b): Bits| (a.possible_ones() & b.possible_zeros() == 0).then_some(x),
];

pub static OR: StaticFolder<OrI> = folder![
    ..known_bits!(),
    #[rule(name = "sets_nothing")]
    |Known(x, a): Bits, Known(_, b): Bits| (a.possible_zeros() & b.possible_ones() == 0).then_some(x),
    ..disjoint!("disjoint_sum", AddI),
    ..disjoint!("disjoint_xor", XOrI),
];

pub static XOR: StaticFolder<XOrI> = folder![
    ..disjoint!("disjoint_or", OrI),
    #[rule(name = "flip_known_bits", exact, explore)]
    |Known(x, a): Bits, Splat(c): Splat| {
        let flipped = c.to_u128().filter(|&c| c & !u128::from(a.zeros() | a.ones()) == 0)? as u64;
        Some(AddI::new(x, x.number(i128::from(flipped & a.zeros()) - i128::from(flipped & a.ones()))))
    },
];

pub static ADD: StaticFolder<AddI> = folder![
    ..disjoint!("disjoint_or", OrI),
    #[rule(name = "clear_known_ones", exact, explore)]
    |Known(x, a): Bits, Splat(c): Splat| ((-&c).to_u128()? & !u128::from(a.ones()) == 0)
        .then(|| AndI::new(x, x.like(!-c))),
];

pub static SUB: StaticFolder<SubI> = folder![
    #[rule(name = "no_borrow", exact, explore)]
    |Known(x, a): Bits, Known(y, b): Bits| (a.possible_zeros() & b.possible_ones() == 0).then(|| XOrI::new(x, y)),
];

pub static MUL: StaticFolder<MulI> = known_bits!();
pub static LEFT: StaticFolder<ShLI> = known_bits!();
pub static RIGHT_UNSIGNED: StaticFolder<ShRUI> = known_range!();
pub static DIV_UNSIGNED: StaticFolder<DivUI> = known_range!();

pub static RIGHT_SIGNED: StaticFolder<ShRSI> = folder![
    ..known_range!(),
    #[rule(name = "of_non_negative", exact)]
    |Known(x, range): Bounded, n: Any| range.is_non_negative().then(|| ShRUI::new(x, n)),
];

pub static DIV_SIGNED: StaticFolder<DivSI> = folder![
    ..known_range!(),
    #[rule(name = "of_non_negative")]
    |Known(x, a): Bounded, Known(y, b): Bounded| (a.is_non_negative() && b.is_non_negative()).then(|| DivUI::new(x, y)),
];

pub static REM_UNSIGNED: StaticFolder<RemUI> = folder![
    #[rule(name = "already_less")]
    |Known(x, a): Bounded, Known(_, b): Bounded| always(IntPredicate::Ult, a, b).then_some(x),
];

pub static REM_SIGNED: StaticFolder<RemSI> = folder![
    #[rule(name = "of_non_negative")]
    |Known(x, a): Bounded, Known(y, b): Bounded| (a.is_non_negative() && b.is_non_negative()).then(|| RemUI::new(x, y)),
];

macro_rules! extremum {
    ($statement:ident) => {
        folder![
            #[rule(name = "decided_by_range")]
            |Known(x, a): Bounded, Known(_, b): Bounded| always($statement::PREDICATE, a, b).then_some(x),
            #[rule(name = "outdone_by_range")]
            |Of(_, (x, Known(_, b))): Of<$statement, (Any, Bounded)>, Known(z, c): Bounded| {
                always($statement::PREDICATE, c, b).then(|| $statement::new(x, z))
            },
        ]
    };
}

pub static MIN_SIGNED: StaticFolder<MinSI> = extremum!(MinSI);
pub static MAX_SIGNED: StaticFolder<MaxSI> = extremum!(MaxSI);
pub static MIN_UNSIGNED: StaticFolder<MinUI> = extremum!(MinUI);
pub static MAX_UNSIGNED: StaticFolder<MaxUI> = extremum!(MaxUI);

pub static CMP: StaticFolder<CmpI> = folder![
    #[rule(name = "decided_by_range")]
    |Known(x, a): Bounded, Known(y, b): Bounded, Op(cmp): Op<_>| {
        let (p, q) = (x.fact::<KnownBits>(), y.fact::<KnownBits>());
        let may_be_equal = p.ones() & q.zeros() | p.zeros() & q.ones() == 0
            && possible_orders(a, b, true) & possible_orders(a, b, false) & 0b010 != 0;
        let possible = possible_orders(a, b, cmp.predicate.is_signed()) & if may_be_equal { 0b111 } else { 0b101 };
        cmp.predicate.decided_by(possible)
    },
    // Equalities say more about the value, and more rules know them.
    #[rule(name = "at_the_edge", exact)]
    |Known(x, range): Bounded, Splat(c): Splat, Op(cmp): Op<_>| {
        let is_signed = cmp.predicate.is_signed();
        let ((least, most), c) =
            (range.bounds(is_signed)?, if is_signed { c.to_i128()? } else { c.to_u128()?.try_into().ok()? });
        let holds = |value: i128| cmp.predicate.accepts(value.cmp(&c));
        let edge = [(least, least + 1), (most, most - 1)].into_iter().find(|&(edge, next)| holds(edge) != holds(next));
        let (edge, _) = edge.filter(|_| least < most && !cmp.predicate.is_equality())?;
        Some(CmpI::new(if holds(edge) { IntPredicate::Eq } else { IntPredicate::Ne }, x, x.number(edge)))
    },
    #[rule(name = "other_sign", exact, explore)]
    |Known(x, a): Bounded, Known(y, b): Bounded, Op(cmp): Op<_>| {
        let other = IntPredicate::from_orders(cmp.predicate.orders(), !cmp.predicate.is_signed())?;
        (a.is_non_negative() && b.is_non_negative()).then(|| CmpI::new(other, x, y))
    },
];

pub static EXT_SIGNED: StaticFolder<ExtSI> = folder![
    #[rule(name = "nothing_was_cut")]
    |Both(narrow, Of(_, Known(x, range))): Both<Any, Of<TruncI, Bounded>>, build: Build| {
        let ((least, most), limit) = (range.bounds(true)?, 1 << narrow.width().checked_sub(1)?);
        (x.ty() == build.result_type() && -limit <= least && most < limit).then_some(x)
    },
    #[rule(name = "of_non_negative", exact)]
    |Known(x, range): Bounded, build: Build| range
        .is_non_negative()
        .then(|| crate::arith::ExtUI::new(x, build.result_type().clone())),
];
