//! Comparisons, minima and maxima of values whose order follows from how they were made.

use kirin_fold::prelude::*;

use super::bounds::always;
use super::operator::is_low_mask;
use crate::arith::IntPredicate::{self, Sge, Sle, Uge, Ule};
use crate::arith::{AddI, AndI, CmpI, DivUI, MaxSI, MaxUI, MinSI, MinUI, OrI, RemUI, ShRUI, SubI, XOrI};

/// An operand of which the predicate holds against the other value.
#[derive(Clone, Copy)]
struct Ordered<'a>(IntPredicate, Any<'a>);

impl<'a> Ordered<'a> {
    /// How the operand, `made`, stands to the other value when both are read with the given sign.
    fn predicate(self, made: Any<'_>, is_signed: bool) -> Option<IntPredicate> {
        let Self(holds, x) = self;
        // The two readings agree if neither is negative, and here one being so proves it of the other.
        let witness = if (holds.orders() == 0b011) == is_signed { x } else { made };
        IntPredicate::from_orders(holds.orders(), is_signed)
            .filter(|&read| read == holds || witness.fact::<IntRange>().is_non_negative())
    }

    /// How `x + c` stands to `x`, if the sum cannot wrap.
    fn of_sum(x: Any<'a>, range: IntRange, c: &Int, is_signed: bool) -> Option<Self> {
        let ((least, most), c) = (range.bounds(is_signed)?, c.to_i128()?);
        let stays = range.wrapping(least + c, most + c).bounds(is_signed) == Some((least + c, most + c));
        Some(Self(IntPredicate::from_orders(if c < 0 { 0b011 } else { 0b110 }, is_signed)?, x)).filter(|_| stays)
    }
}

matcher! {
    Ordered<'a> {
        Of(_, (x, _)): Of<AndI, (Any<'a>, Any<'a>)> => Some(Self(Ule, x)),
        Of(_, (x, _)): Of<OrI, (Any<'a>, Any<'a>)> => Some(Self(Uge, x)),
        Of(_, (x, _)): Of<ShRUI, (Any<'a>, Any<'a>)> => Some(Self(Ule, x)),
        Of(_, (x, _)): Of<DivUI, (Any<'a>, Any<'a>)> => Some(Self(Ule, x)),
        Of(_, (x, _)): Of<RemUI, (Any<'a>, Any<'a>)> => Some(Self(Ule, x)),
        Of(_, (x, Splat(c))): Of<AndI, (Any<'a>, Splat)> => c.is_negative().then_some(Self(Sle, x)),
        Of(_, (Known(x, range), Splat(c))): Of<AddI, (Known<'a, IntRange>, Splat)> => Self::of_sum(x, range, &c, false),
        Of(_, (Known(x, range), Splat(c))): Of<AddI, (Known<'a, IntRange>, Splat)> => Self::of_sum(x, range, &c, true),
        Of(_, (x, _)): Of<MaxSI, (Any<'a>, Zero<'a>)> => Some(Self(Ule, x)),
        Of(_, (x, Known(_, range))): Of<OrI, (Any<'a>, Known<'a, IntRange>)> => range.is_non_negative().then_some(Self(Sge, x)),
        Extremum(predicate, x, _): Extremum<'a> => Some(Self(predicate, x)),
    }
}

/// An operand that is whichever of two values the predicate prefers.
#[derive(Clone, Copy)]
struct Extremum<'a>(IntPredicate, Any<'a>, Any<'a>);

matcher! {
    Extremum<'a> {
        Of(_, (x, y)): Of<MinSI, (Any<'a>, Any<'a>)> => Some(Self(Sle, x, y)),
        Of(_, (x, y)): Of<MaxSI, (Any<'a>, Any<'a>)> => Some(Self(Sge, x, y)),
        Of(_, (x, y)): Of<MinUI, (Any<'a>, Any<'a>)> => Some(Self(Ule, x, y)),
        Of(_, (x, y)): Of<MaxUI, (Any<'a>, Any<'a>)> => Some(Self(Uge, x, y)),
    }
}

macro_rules! extremum {
    ($statement:ident) => {
        folder![
            #[rule(name = "decided_through_third", explore)]
            |Both(a, first): Both<Any, Ordered>, Both(b, second): Both<Any, Ordered>| {
                let wanted = Some($statement::PREDICATE).filter(|_| first.1 == second.1)?;
                let is_signed = wanted.is_signed();
                (first.predicate(a, is_signed)? == wanted && second.predicate(b, is_signed)? == wanted.swapped())
                    .then_some(a)
            },
            #[rule(name = "decided_by_order")]
            |Both(made, order): Both<Any, Ordered>, y: Any| {
                let wanted = Some($statement::PREDICATE).filter(|_| order.1 == y)?;
                Some(if order.predicate(made, wanted.is_signed())? == wanted { made } else { y })
            },
            #[rule(name = "one_bit_apart", exact)]
            |Of(_, (x, Splat(bit))): Of<XOrI, (Any, Splat)>, y: Any| {
                let wanted = Some($statement::PREDICATE).filter(|_| x == y && bit.count_ones() == 1)?;
                let sets = wanted.holds(&bit, &bit.like(0));
                Some(if sets { OrI::new(x, x.like(bit)).erase() } else { AndI::new(x, x.like(!bit)).erase() })
            },
        ]
    };
}

pub static MIN_SIGNED: StaticFolder<MinSI> = extremum!(MinSI);
pub static MAX_SIGNED: StaticFolder<MaxSI> = extremum!(MaxSI);
pub static MIN_UNSIGNED: StaticFolder<MinUI> = extremum!(MinUI);
pub static MAX_UNSIGNED: StaticFolder<MaxUI> = extremum!(MaxUI);

fn decide(asked: IntPredicate, Both(made, order): Both<Any<'_>, Ordered<'_>>, other: Any<'_>) -> Option<bool> {
    asked.decided_by(Some(order).filter(|order| order.1 == other)?.predicate(made, asked.is_signed())?.orders())
}

/// `asked` of an extremum and one of its operands, as a comparison of its two operands.
fn against_operand(asked: IntPredicate, Extremum(picks, x, y): Extremum<'_>, other: Any<'_>) -> Option<Draft<CmpI>> {
    if x != other || !(asked.is_equality() || asked.is_signed() == picks.is_signed()) {
        return None;
    }
    // Where `y` is not picked, the two are equal.
    let (strict, equal) = (picks.orders() & 0b101, if asked.orders() & 0b010 == 0 { 0 } else { 0b111 });
    Some(CmpI::new(IntPredicate::from_orders(asked.orders() & strict | equal & !strict, picks.is_signed())?, y, x))
}

/// An operand that equals `x` exactly if `y` is zero.
#[derive(Clone, Copy)]
struct Changed<'a>(Any<'a>, Any<'a>);

matcher! {
    Changed<'a> {
        Of(_, (x, y)): Of<AddI, (Any<'a>, Any<'a>)> => Some(Self(x, y)),
        Of(_, (x, y)): Of<SubI, (Any<'a>, Any<'a>)> => Some(Self(x, y)),
        Of(_, (x, y)): Of<XOrI, (Any<'a>, Any<'a>)> => Some(Self(x, y)),
    }
}

/// `asked` of `x + c` and `x`, which tells only whether the sum wraps.
fn against_sum(asked: IntPredicate, (x, c): (Any<'_>, Int), other: Any<'_>) -> Option<Draft<CmpI>> {
    let is_signed = asked.is_signed();
    let first_wrapping = if is_signed { Int::min_signed(c.width()) - &c } else { -&c };
    let orders = if asked.accepts(std::cmp::Ordering::Greater) { 0b001 } else { 0b110 };
    let predicate = IntPredicate::from_orders(orders, is_signed)?;
    (x == other && !asked.is_equality() && !c.is_zero()).then(|| CmpI::new(predicate, x, x.like(first_wrapping)))
}

fn equality(cmp: &CmpI, x: impl Into<Operand>, y: impl Into<Operand>) -> Option<Draft<CmpI>> {
    cmp.predicate.is_equality().then(|| CmpI::new(cmp.predicate, x, y))
}

pub static CMP: StaticFolder<CmpI> = folder![
    #[rule(name = "ordered_left")]
    |x: Both<Any, Ordered>, y: Any, Op(cmp): Op<_>| decide(cmp.predicate, x, y),
    #[rule(name = "ordered_right")]
    |x: Any, y: Both<Any, Ordered>, Op(cmp): Op<_>| decide(cmp.predicate.swapped(), y, x),
    #[rule(name = "extremum_left", exact)]
    |x: Extremum, y: Any, Op(cmp): Op<_>| against_operand(cmp.predicate, x, y),
    #[rule(name = "extremum_right", exact)]
    |x: Any, y: Extremum, Op(cmp): Op<_>| against_operand(cmp.predicate.swapped(), y, x),
    #[rule(name = "beaten_operand")]
    |Extremum(picks, x, y): Extremum, Known(bound, limits): Known<IntRange>, Op(cmp): Op<_>| {
        let is_beaten = always(picks.negated(), y.fact(), limits);
        (is_beaten && (cmp.predicate.is_equality() || cmp.predicate.is_signed() == picks.is_signed()))
            .then(|| CmpI::new(cmp.predicate, x, bound))
    },
    #[rule(name = "sum_left", exact)]
    |Of(_, (x, Splat(c))): Of<AddI, (Any, Splat)>, y: Any, Op(cmp): Op<_>| against_sum(cmp.predicate, (x, c), y),
    #[rule(name = "sum_right", exact)]
    |y: Any, Of(_, (x, Splat(c))): Of<AddI, (Any, Splat)>, Op(cmp): Op<_>| against_sum(
        cmp.predicate.swapped(),
        (x, c),
        y
    ),
    #[rule(name = "strictly_ordered", exact, explore)]
    |Both(made, Ordered(holds, x)): Both<Any, Ordered>, y: Any, Op(cmp): Op<_>| {
        let asked = cmp.predicate;
        let equality = if asked.accepts(std::cmp::Ordering::Equal) { IntPredicate::Eq } else { IntPredicate::Ne };
        let is_open = asked.is_signed() == holds.is_signed() && asked.decided_by(holds.orders()).is_none();
        (x == y && is_open).then(|| CmpI::new(equality, made, x))
    },
    #[rule(name = "fits_mask", exact)]
    |Of(_, (x, Splat(mask))): Of<AndI, (Any, Splat)>, y: Any, Op(cmp): Op<_>| {
        let predicate = if cmp.predicate == IntPredicate::Eq { Ule } else { Ule.negated() };
        (x == y && cmp.predicate.is_equality() && is_low_mask(&mask)).then(|| CmpI::new(predicate, x, x.like(mask)))
    },
    #[rule(name = "unchanged_left")]
    |Changed(x, y): Changed, z: Any, Op(cmp): Op<_>| (x == z).then(|| equality(&cmp, y, y.number(0))),
    #[rule(name = "unchanged_right")]
    |z: Any, Changed(x, y): Changed, Op(cmp): Op<_>| (x == z).then(|| equality(&cmp, y, y.number(0))),
    #[rule(name = "same_addend")]
    |Of(_, (x, a)): Of<AddI, (Any, Any)>, Of(_, (y, b)): Of<AddI, (Any, Any)>, Op(cmp): Op<_>| (x == y)
        .then(|| equality(&cmp, a, b)),
    #[rule(name = "same_flips")]
    |Of(_, (x, a)): Of<XOrI, (Any, Any)>, Of(_, (y, b)): Of<XOrI, (Any, Any)>, Op(cmp): Op<_>| (x == y)
        .then(|| equality(&cmp, a, b)),
    #[rule(name = "borrows", exact, explore)]
    |Of(_, (x, y)): Of<SubI, (Any, Any)>, z: Any, Op(cmp): Op<_>| {
        (x == z && (cmp.predicate == Ule || cmp.predicate == Ule.negated())).then(|| CmpI::new(cmp.predicate, y, x))
    },
    #[rule(name = "undo_add", exact)]
    |Of(_, (x, a)): Of<AddI, (Any, Const)>, b: Const, Op(cmp): Op<_>| equality(&cmp, x, b.zip(a, |b: Int, a| b - a)?),
    #[rule(name = "undo_sub", exact)]
    |Of(_, (a, x)): Of<SubI, (Const, Any)>, b: Const, Op(cmp): Op<_>| equality(&cmp, x, a.zip(b, |a: Int, b| a - b)?),
    #[rule(name = "undo_xor", exact)]
    |Of(_, (x, a)): Of<XOrI, (Any, Const)>, b: Const, Op(cmp): Op<_>| equality(&cmp, x, a.zip(b, |a: Int, b| a ^ b)?),
    #[rule(name = "no_difference", exact)]
    |Of(_, (x, y)): Of<SubI, (Any, Any)>, _: Zero, Op(cmp): Op<_>| equality(&cmp, x, y),
    #[rule(name = "no_differing_bit", exact)]
    |Of(_, (x, y)): Of<XOrI, (Any, Any)>, _: Zero, Op(cmp): Op<_>| equality(&cmp, x, y),
    #[rule(name = "undo_complement", exact)]
    |Of(_, (x, _)): Of<XOrI, (Any, Ones)>, c: Const, Op(cmp): Op<_>| Some(CmpI::new(
        cmp.predicate.swapped(),
        x,
        c.map(|c: Int| !c)?
    )),
    #[rule(name = "swap", exact, explore)]
    |x: Any, y: Any, Op(cmp): Op<_>| y.as_constant().is_none().then(|| CmpI::new(cmp.predicate.swapped(), y, x)),
];
