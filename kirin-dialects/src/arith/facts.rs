//! How known bits and ranges flow through integer statements.

use kirin_fold::prelude::*;
use kirin_fold::{Fact, Facts, Transfers};

use super::{
    AddI, AndI, CmpI, DivSI, DivUI, ExtSI, ExtUI, IndexCast, IndexCastUI, MaxSI, MaxUI, MinSI, MinUI, MulI, OrI, RemSI,
    RemUI, Select, ShLI, ShRSI, ShRUI, SubI, TruncI, XOrI,
};

/// Adds a transfer function of the two operands' facts for each statement.
macro_rules! of_operands {
    ($table:ident, $fact:ty: $($statement:ty => |$a:ident, $b:ident| $result:expr;)*) => {$(
        $table.on(|stmt: $statement, facts| {
            let ($a, $b): ($fact, $fact) = (facts.of(stmt.lhs), facts.of(stmt.rhs));
            $result
        });
    )*};
}

/// The range of an arm of a selection, given that the condition is `truth`.
fn arm_range(facts: Facts<'_>, select: &Select, truth: bool) -> IntRange {
    let arm = if truth { select.if_true } else { select.if_false };
    let range: IntRange = facts.of(arm);
    facts.definition::<CmpI>(select.condition).filter(|cmp| cmp.lhs == arm).map_or(range, |cmp| {
        let holds = if truth { cmp.predicate } else { cmp.predicate.negated() };
        range.refine(holds.orders(), holds.is_signed(), &facts.of(cmp.rhs))
    })
}

/// What is known after `shift` by `amount`. If that is not known, it is at least as much as its known ones, and `spread` gives
/// all the bits that one can reach.
fn shifted(
    value: KnownBits,
    amount: KnownBits,
    shift: impl Fn(Int, &Int) -> Int,
    spread: fn(&Int) -> Int,
) -> KnownBits {
    let by = |amount: &Int| KnownBits::new(!shift(value.maybe_ones(), amount), shift(value.known_ones(), amount));
    let least = amount.known_ones();
    match amount.maybe_ones() {
        most if most == least => by(&least),
        most if most.is_below(8) => {
            (0..8).map(|step| by(&(least.like(step) & &most | &least))).fold(by(&least), |all, next| all.join(&next))
        }
        _ => KnownBits::new(!spread(&shift(value.maybe_ones(), &least)), least.like(0)),
    }
}

pub(super) static KNOWN_BITS: Transfers<KnownBits> = Transfers::new(|table| {
    of_operands! { table, KnownBits:
        AndI => |a, b| a & b;
        OrI => |a, b| a | b;
        XOrI => |a, b| a ^ b;
        SubI => |a, b| a - b;
        MulI => |a, b| a * b;
        ShLI => |a, n| shifted(a, n, |a, n| a << n, Int::filled_up);
        ShRUI => |a, n| shifted(a, n, |a, n| a.shift_right(n, false), Int::filled_down);
        ShRSI => |a, n| shifted(a, n, |a, n| a.shift_right(n, true), Int::filled_down);
    }
    table.on(|add: AddI, facts| {
        let (a, b): (KnownBits, KnownBits) = (facts.of(add.lhs), facts.of(add.rhs));
        if add.lhs == add.rhs { a.shift_left(1) } else { a + b }
    });
    macro_rules! one_of_the_operands {
        ($($statement:ty),*) => {$(table.on(|stmt: $statement, facts| {
            facts.of::<KnownBits>(stmt.lhs).join(&facts.of(stmt.rhs)).meet(&facts.of::<IntRange>(stmt.result).into())
        });)*};
    }
    one_of_the_operands!(MinSI, MaxSI, MinUI, MaxUI);
    macro_rules! from_range {
        ($($statement:ty),*) => {$(table.on(|stmt: $statement, facts| facts.of::<IntRange>(stmt.result).into());)*};
    }
    from_range!(DivUI, DivSI, RemUI, RemSI);
    macro_rules! resized {
        ($($statement:ty: $is_signed:literal),*) => {$(table.on(|cast: $statement, facts| {
            facts.of::<KnownBits>(cast.input).resize(facts.ty(cast.result).element(), $is_signed)
        });)*};
    }
    resized!(ExtUI: false, ExtSI: true, TruncI: false, IndexCastUI: false, IndexCast: true);
    table.on(|select: Select, facts| {
        facts
            .of::<KnownBits>(select.if_true)
            .join(&facts.of(select.if_false))
            .meet(&facts.of::<IntRange>(select.result).into())
    });
});

fn ends(range: IntRange, is_signed: bool) -> [Int; 2] {
    [range.least(is_signed), range.most(is_signed)]
}

/// Every value of the type of `range`.
fn all(range: IntRange) -> IntRange {
    let zero = range.least(false).like(0);
    IntRange::between(zero.clone(), !zero)
}

/// What both readings of the operands say.
fn either_way(a: IntRange, range: impl Fn(bool) -> Option<IntRange>) -> IntRange {
    [false, true].into_iter().filter_map(range).reduce(|a, b| a.meet(&b)).unwrap_or_else(|| all(a))
}

/// A sum or a difference may wrap around, as long as it does not go all the way.
fn sum(a: IntRange, b: IntRange, subtracts: bool) -> IntRange {
    either_way(a, |is_signed| {
        let ([p, q], [r, s]) = (ends(a, is_signed), ends(b, is_signed));
        (&q - &p).checked_add(&(&s - &r), false)?;
        Some(if subtracts { IntRange::between(p - s, q - r) } else { IntRange::between(p + r, q + s) })
    })
}

/// The range of an operation that takes its extremes where both operands take theirs.
fn at_corners(a: [Int; 2], b: [Int; 2], is_signed: bool, at: impl Fn(&Int, &Int) -> Option<Int>) -> Option<IntRange> {
    let (mut least, mut most) = at(&a[0], &b[0]).map(|first| (first.clone(), first))?;
    for corner in [at(&a[0], &b[1])?, at(&a[1], &b[0])?, at(&a[1], &b[1])?] {
        (least, most) = (least.lesser(&corner, is_signed), most.greater(&corner, is_signed));
    }
    Some(IntRange::between(least, most))
}

fn product(a: IntRange, b: IntRange) -> IntRange {
    either_way(a, |sign| at_corners(ends(a, sign), ends(b, sign), sign, |a, b| a.checked_mul(b, sign)))
}

fn extremum(a: IntRange, b: IntRange, is_signed: bool, pick: fn(&Int, &Int, bool) -> Int) -> IntRange {
    let ([p, q], [r, s]) = (ends(a, is_signed), ends(b, is_signed));
    IntRange::between(pick(&p, &r, is_signed), pick(&q, &s, is_signed)).meet(&a.join(&b))
}

fn quotient(a: IntRange, b: IntRange, is_signed: bool) -> IntRange {
    let keeps_sign = !is_signed || b.is_non_negative() || b.most(true).is_negative();
    // A divisor of zero gives no result.
    let divisors = ends(b, is_signed).map(|end| end.greater(&end.like(1), false));
    let corners = || at_corners(ends(a, is_signed), divisors, is_signed, |a, b| Some(a.div_rem(b, is_signed)?.0));
    keeps_sign.then(corners).flatten().unwrap_or_else(|| all(a))
}

fn remainder(a: IntRange, b: IntRange, is_signed: bool) -> IntRange {
    let [least, most] = ends(a, is_signed);
    let [p, q] = ends(b, is_signed).map(|end| if is_signed { end.greater(&-&end, true) } else { end });
    let (zero, greatest) = (least.like(0), p.greater(&q, false) - least.like(1));
    let least = if is_signed { least.lesser(&zero, true).greater(&-&greatest, true) } else { zero.clone() };
    IntRange::between(least, most.greater(&zero, is_signed).lesser(&greatest, is_signed))
}

fn shifted_right(a: IntRange, amount: IntRange, is_signed: bool) -> IntRange {
    let shift = |a: &Int, amount: &Int| Some(a.shift_right(amount, is_signed));
    at_corners(ends(a, is_signed), ends(amount, false), is_signed, shift).unwrap_or_else(|| all(a))
}

fn resized(range: IntRange, width: u32, is_signed: bool) -> Option<IntRange> {
    let [least, most] = ends(range, is_signed);
    let fits = (&most - &least).shift_right_unsigned(width).is_zero();
    fits.then(|| IntRange::between(least.resize(width, is_signed), most.resize(width, is_signed)))
}
fn from_bits(facts: Facts<'_>, value: Value) -> IntRange {
    facts.of::<KnownBits>(value).into()
}

pub(super) static RANGES: Transfers<IntRange> = Transfers::new(|table| {
    of_operands! { table, IntRange:
        AddI => |a, b| sum(a, b, false);
        SubI => |a, b| sum(a, b, true);
        MulI => |a, b| product(a, b);
        DivUI => |a, b| quotient(a, b, false);
        DivSI => |a, b| quotient(a, b, true);
        RemUI => |a, b| remainder(a, b, false);
        RemSI => |a, b| remainder(a, b, true);
        ShRUI => |a, n| shifted_right(a, n, false);
        ShRSI => |a, n| shifted_right(a, n, true);
        MinSI => |a, b| extremum(a, b, true, Int::lesser);
        MaxSI => |a, b| extremum(a, b, true, Int::greater);
        MinUI => |a, b| extremum(a, b, false, Int::lesser);
        MaxUI => |a, b| extremum(a, b, false, Int::greater);
    }
    table.on(|and: AndI, facts| {
        let most = facts.of::<IntRange>(and.lhs).most(false).lesser(&facts.of::<IntRange>(and.rhs).most(false), false);
        from_bits(facts, and.result).meet(&IntRange::between(most.like(0), most))
    });
    table.on(|or: OrI, facts| {
        let ([p, q], [r, s]) = (ends(facts.of(or.lhs), false), ends(facts.of(or.rhs), false));
        let range = from_bits(facts, or.result);
        // The sum of the greatest values, or all ones if that wraps around.
        let sum = q.lesser(&!&s, false) + s;
        range.meet(&IntRange::between(p.greater(&r, false), sum.lesser(&range.most(false), false)))
    });
    table.on(|cmp: CmpI, facts| {
        let possible = facts.of::<IntRange>(cmp.lhs).orders_to(facts.of(cmp.rhs), cmp.predicate.is_signed());
        let answer = cmp.predicate.decided_by(possible);
        IntRange::between(Int::new(1, (answer == Some(true)).into()), Int::new(1, (answer != Some(false)).into()))
    });
    table.on(|xor: XOrI, facts| from_bits(facts, xor.result));
    table.on(|shift: ShLI, facts| from_bits(facts, shift.result));
    macro_rules! resized {
        ($($statement:ty: $is_signed:literal),*) => {$(table.on(|cast: $statement, facts| {
            let ty = facts.ty(cast.result).element();
            let range = ty.int_width().and_then(|width| resized(facts.of(cast.input), width, $is_signed));
            range.unwrap_or_else(|| IntRange::unknown(ty))
        });)*};
    }
    resized!(ExtUI: false, ExtSI: true, TruncI: true, IndexCastUI: false, IndexCast: true);
    table.on(|select: Select, facts| match facts.of::<IntRange>(select.condition).value() {
        Some(bit) => arm_range(facts, &select, bit.is_one()),
        None => arm_range(facts, &select, true).join(&arm_range(facts, &select, false)),
    });
});
