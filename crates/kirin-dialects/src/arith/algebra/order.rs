//! Comparisons, minima and maxima of values whose order follows from how they were made.

use kirin_fold::prelude::*;

use crate::arith::IntPredicate::{self, Sge, Sle, Uge, Ule};
use crate::arith::{AddI, AndI, CmpI, DivSI, DivUI, MaxSI, MaxUI, MinSI, MinUI, OrI, RemUI, ShRSI, ShRUI, SubI, XOrI};

/// An operand of which the predicate holds against the other value.
#[derive(Clone, Copy)]
struct Ordered<'a>(IntPredicate, Any<'a>);

impl<'a> Ordered<'a> {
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
        Of(_, (Known(x, range), _)): Of<ShRUI, (Known<'a, IntRange>, Any<'a>)> => range.is_non_negative().then_some(Self(Sle, x)),
        Of(_, (Known(x, range), _)): Of<AndI, (Known<'a, IntRange>, Any<'a>)> => range.is_non_negative().then_some(Self(Sle, x)),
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
            |Both(made, Ordered(first, x)): Both<Any, Ordered>, Ordered(second, y): Ordered| {
                (x == y && first == $statement::PREDICATE && second == first.swapped()).then_some(made)
            },
            #[rule(name = "decided_by_order")]
            |Both(made, Ordered(holds, x)): Both<Any, Ordered>, y: Any| {
                let wanted = $statement::PREDICATE;
                (x == y && holds.is_signed() == wanted.is_signed()).then_some(if holds == wanted { made } else { x })
            },
        ]
    };
}

pub static MIN_SIGNED: StaticFolder<MinSI> = extremum!(MinSI);
pub static MAX_SIGNED: StaticFolder<MaxSI> = extremum!(MaxSI);
pub static MIN_UNSIGNED: StaticFolder<MinUI> = extremum!(MinUI);
pub static MAX_UNSIGNED: StaticFolder<MaxUI> = extremum!(MaxUI);

fn decide(asked: IntPredicate, Ordered(holds, x): Ordered<'_>, other: Any<'_>) -> Option<bool> {
    asked.decided_by(holds.orders()).filter(|_| x == other && asked.is_signed() == holds.is_signed())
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

/// An operand that never falls as `x` rises, both read with one sign.
#[derive(Clone)]
struct Rising<'a> {
    x: Any<'a>,
    is_signed: bool,
    constant: Int,
    at: fn(&Int, &Int) -> Option<Int>,
}

impl<'a> Rising<'a> {
    fn new(x: Any<'a>, is_signed: bool, constant: Int, at: fn(&Int, &Int) -> Option<Int>) -> Option<Self> {
        (x.width() <= 64).then_some(Self { x, is_signed, constant, at })
    }

    /// The comparison of `x` that says what `asked` says of the operand and `bound`, if one does.
    fn compare(&self, asked: IntPredicate, bound: &Int) -> Option<Draft<CmpI>> {
        let all = <IntRange as kirin_fold::Fact>::unknown(self.x.ty().element());
        let (least, most) =
            all.bounds(self.is_signed).filter(|_| asked.is_equality() || asked.is_signed() == self.is_signed)?;
        let below = IntPredicate::from_orders(0b001, self.is_signed)?;
        // The first `x` at which `is_under` fails, by bisection.
        let first = |is_under: &dyn Fn(&Int) -> bool| {
            let (mut low, mut high) = (least, most + 1);
            while low < high {
                let middle = (low + high) >> 1;
                (low, high) = if is_under(&(self.at)(&bound.like(middle), &self.constant)?) {
                    (middle + 1, high)
                } else {
                    (low, middle)
                };
            }
            Some(low)
        };
        let (reached, passed) =
            (first(&|value| below.holds(value, bound))?, first(&|value| !below.holds(bound, value))?);
        let (limit, orders) = match asked.orders() {
            0b001 | 0b110 => (reached, asked.orders()),
            0b011 | 0b100 => (passed, asked.orders() ^ 0b010),
            _ if passed == reached + 1 => (reached, asked.orders()),
            _ if reached == least => (passed, if asked == IntPredicate::Eq { 0b001 } else { 0b110 }),
            _ if passed > most => (reached, if asked == IntPredicate::Eq { 0b110 } else { 0b001 }),
            _ => return None,
        };
        (limit <= most).then(|| {
            Some(CmpI::new(IntPredicate::from_orders(orders, self.is_signed)?, self.x, self.x.number(limit)))
        })?
    }
}

matcher! {
    Rising<'a> {
        Of(_, (x, Splat(n))): Of<ShRUI, (Any<'a>, Splat)> => Self::new(x, false, n, |x, n| Some(x.shift_right_unsigned(n.below(x.width())?))),
        Of(_, (x, Splat(n))): Of<ShRSI, (Any<'a>, Splat)> => Self::new(x, true, n, |x, n| Some(x.shift_right_signed(n.below(x.width())?))),
        Of(_, (x, Splat(c))): Of<DivUI, (Any<'a>, Splat)> => Self::new(x, false, c, |x, c| Some(x.div_rem_unsigned(c)?.0)),
        Of(_, (x, Splat(c))): Of<DivSI, (Any<'a>, Splat)> => Self::new(x, true, c, |x, c| Some(x.div_rem_signed(c).filter(|_| !c.is_negative())?.0)),
        Of(_, (x, Splat(c))): Of<MinSI, (Any<'a>, Splat)> => Self::new(x, true, c, |x, c| Some(MinSI::pick(x.clone(), c.clone()))),
        Of(_, (x, Splat(c))): Of<MaxSI, (Any<'a>, Splat)> => Self::new(x, true, c, |x, c| Some(MaxSI::pick(x.clone(), c.clone()))),
        Of(_, (x, Splat(c))): Of<MinUI, (Any<'a>, Splat)> => Self::new(x, false, c, |x, c| Some(MinUI::pick(x.clone(), c.clone()))),
        Of(_, (x, Splat(c))): Of<MaxUI, (Any<'a>, Splat)> => Self::new(x, false, c, |x, c| Some(MaxUI::pick(x.clone(), c.clone()))),
        Of(_, (x, Splat(c))): Of<OrI, (Any<'a>, Splat)> => is_low_mask(&c).then(|| Self::new(x, false, c, |x, c| Some(x | c))).flatten(),
        Of(_, (x, Splat(c))): Of<OrI, (Any<'a>, Splat)> => (is_low_mask(&c) && !c.is_negative()).then(|| Self::new(x, true, c, |x, c| Some(x | c))).flatten(),
    }
}

fn is_low_mask(mask: &Int) -> bool {
    (mask & (mask + mask.like(1))).is_zero()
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
    |x: Ordered, y: Any, Op(cmp): Op<_>| decide(cmp.predicate, x, y),
    #[rule(name = "ordered_right")]
    |x: Any, y: Ordered, Op(cmp): Op<_>| decide(cmp.predicate.swapped(), y, x),
    #[rule(name = "extremum_left", exact)]
    |x: Extremum, y: Any, Op(cmp): Op<_>| against_operand(cmp.predicate, x, y),
    #[rule(name = "extremum_right", exact)]
    |x: Any, y: Extremum, Op(cmp): Op<_>| against_operand(cmp.predicate.swapped(), y, x),
    #[rule(name = "of_rising")]
    |rising: Rising, Splat(bound): Splat, Op(cmp): Op<_>| rising.compare(cmp.predicate, &bound),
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
