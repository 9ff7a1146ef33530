//! The transfer functions of integer ranges: interval arithmetic.
//!
//! A range can be read as signed or as unsigned numbers. Either reading gives a sound result, so where a statement has
//! no sign, both are worked out and intersected.

use kirin_fold::prelude::*;
use kirin_fold::{Fact, Facts, Transfers};

use crate::arith::{
    AddI, AndI, CmpI, DivSI, DivUI, ExtSI, ExtUI, IndexCast, IndexCastUI, MaxSI, MaxUI, MinSI, MinUI, MulI, OrI, RemSI,
    RemUI, Select, ShLI, ShRSI, ShRUI, SubI, TruncI, XOrI,
};

pub static RANGES: Transfers<IntRange> = Transfers::new(|table| {
    of_operands! { table, IntRange:
        AddI => |a, b| additive(a, b, |a, b| IntRange::between(a.least + b.least, a.most + b.most));
        SubI => |a, b| additive(a, b, |a, b| IntRange::between(a.least - b.most, a.most - b.least));
        MulI => |a, b| product(a, b);
        DivUI => |a, b| quotient(a, b, UNSIGNED);
        DivSI => |a, b| quotient(a, b, SIGNED);
        RemUI => |a, b| remainder(a, b, UNSIGNED);
        RemSI => |a, b| remainder(a, b, SIGNED);
        ShRUI => |a, n| shifted_right(a, n, UNSIGNED);
        ShRSI => |a, n| shifted_right(a, n, SIGNED);
        MinSI => |a, b| extremum(a, b, SIGNED, Int::lesser);
        MaxSI => |a, b| extremum(a, b, SIGNED, Int::greater);
        MinUI => |a, b| extremum(a, b, UNSIGNED, Int::lesser);
        MaxUI => |a, b| extremum(a, b, UNSIGNED, Int::greater);
    }
    // a & b <=u min(a, b)
    table.on(|and: AndI, facts| {
        let a = facts.of::<IntRange>(and.lhs).most(UNSIGNED);
        let b = facts.of::<IntRange>(and.rhs).most(UNSIGNED);
        let most = a.lesser(&b, UNSIGNED);
        from_bits(facts, and.result).meet(&IntRange::between(most.like(0), most))
    });
    // max(a, b) <=u a | b <=u a + b, where the sum saturates.
    table.on(|or: OrI, facts| {
        let a = Bounds::of(facts.of(or.lhs), UNSIGNED);
        let b = Bounds::of(facts.of(or.rhs), UNSIGNED);
        let range = from_bits(facts, or.result);
        let saturated_sum = a.most.lesser(&!&b.most, UNSIGNED) + b.most;
        let least = a.least.greater(&b.least, UNSIGNED);
        let most = saturated_sum.lesser(&range.most(UNSIGNED), UNSIGNED);
        range.meet(&IntRange::between(least, most))
    });
    table.on(|cmp: CmpI, facts| {
        let possible = facts.of::<IntRange>(cmp.lhs).orders_to(facts.of(cmp.rhs), cmp.predicate.is_signed());
        let answer = cmp.predicate.decided_by(possible);
        let must_hold = answer == Some(true);
        let may_hold = answer != Some(false);
        IntRange::between(Int::new(1, must_hold.into()), Int::new(1, may_hold.into()))
    });
    table.on(|xor: XOrI, facts| from_bits(facts, xor.result));
    table.on(|shift: ShLI, facts| from_bits(facts, shift.result));
    table.on(|cast: ExtUI, facts| resized(facts, cast.input, cast.result, UNSIGNED));
    table.on(|cast: ExtSI, facts| resized(facts, cast.input, cast.result, SIGNED));
    table.on(|cast: TruncI, facts| resized(facts, cast.input, cast.result, SIGNED));
    table.on(|cast: IndexCastUI, facts| resized(facts, cast.input, cast.result, UNSIGNED));
    table.on(|cast: IndexCast, facts| resized(facts, cast.input, cast.result, SIGNED));
    table.on(|select: Select, facts| match facts.of::<IntRange>(select.condition).value() {
        Some(bit) => arm_range(facts, &select, bit.is_one()),
        None => arm_range(facts, &select, true).join(&arm_range(facts, &select, false)),
    });
});

/// The inclusive ends of a range, read as signed or as unsigned numbers.
struct Bounds {
    least: Int,
    most: Int,
}

impl Bounds {
    fn of(range: IntRange, is_signed: bool) -> Self {
        Self { least: range.least(is_signed), most: range.most(is_signed) }
    }

    fn length(&self) -> Int {
        &self.most - &self.least
    }
}

/// The range that the known bits of `value` allow.
fn from_bits(facts: Facts<'_>, value: Value) -> IntRange {
    facts.of::<KnownBits>(value).into()
}

/// Every value of the type of `like`.
fn full_range(like: IntRange) -> IntRange {
    let zero = like.least(UNSIGNED).like(0);
    IntRange::between(zero.clone(), !zero)
}

/// The intersection of what `range` gives for unsigned and for signed operands, which have the type of `like`.
fn in_both_readings(like: IntRange, range: impl Fn(bool) -> Option<IntRange>) -> IntRange {
    match (range(UNSIGNED), range(SIGNED)) {
        (Some(unsigned), Some(signed)) => unsigned.meet(&signed),
        (Some(only), None) | (None, Some(only)) => only,
        (None, None) => full_range(like),
    }
}

/// The range of a sum or a difference, whose ends `combine` gives.
fn additive(a: IntRange, b: IntRange, combine: impl Fn(Bounds, Bounds) -> IntRange) -> IntRange {
    in_both_readings(a, |is_signed| {
        let a = Bounds::of(a, is_signed);
        let b = Bounds::of(b, is_signed);
        // The result may wrap around, as long as it does not go all the way.
        let laps_itself = a.length().checked_add(&b.length(), UNSIGNED).is_none();
        if laps_itself { None } else { Some(combine(a, b)) }
    })
}

/// The range of an operation that takes its extremes where both operands take theirs, unless it fails at one of those.
fn at_corners(a: Bounds, b: Bounds, is_signed: bool, at: impl Fn(&Int, &Int) -> Option<Int>) -> Option<IntRange> {
    let mut least = at(&a.least, &b.least)?;
    let mut most = least.clone();
    for corner in [at(&a.least, &b.most)?, at(&a.most, &b.least)?, at(&a.most, &b.most)?] {
        least = least.lesser(&corner, is_signed);
        most = most.greater(&corner, is_signed);
    }
    Some(IntRange::between(least, most))
}

fn product(a: IntRange, b: IntRange) -> IntRange {
    in_both_readings(a, |is_signed| {
        at_corners(Bounds::of(a, is_signed), Bounds::of(b, is_signed), is_signed, |a, b| a.checked_mul(b, is_signed))
    })
}

/// A minimum or a maximum is monotonic in both operands, and is one of them.
fn extremum(a: IntRange, b: IntRange, is_signed: bool, pick: fn(&Int, &Int, bool) -> Int) -> IntRange {
    let least = pick(&a.least(is_signed), &b.least(is_signed), is_signed);
    let most = pick(&a.most(is_signed), &b.most(is_signed), is_signed);
    IntRange::between(least, most).meet(&a.join(&b))
}

fn quotient(a: IntRange, b: IntRange, is_signed: bool) -> IntRange {
    // If the divisor can have either sign, the extremes lie at 1 and -1, and not at the corners.
    let has_one_sign = !is_signed || b.is_non_negative() || b.most(SIGNED).is_negative();
    if !has_one_sign {
        return full_range(a);
    }
    // A divisor of zero gives no result, so 1 stands for it.
    let nonzero = |end: Int| end.greater(&end.like(1), UNSIGNED);
    let divisors = Bounds { least: nonzero(b.least(is_signed)), most: nonzero(b.most(is_signed)) };
    let divide = |a: &Int, b: &Int| a.div_rem(b, is_signed).map(|(quotient, _)| quotient);
    at_corners(Bounds::of(a, is_signed), divisors, is_signed, divide).unwrap_or_else(|| full_range(a))
}

/// A remainder lies between zero and the dividend, and its magnitude is below that of the divisor.
fn remainder(a: IntRange, b: IntRange, is_signed: bool) -> IntRange {
    let dividend = Bounds::of(a, is_signed);
    let zero = dividend.least.like(0);
    let magnitude = |end: Int| if is_signed { end.greater(&-&end, SIGNED) } else { end };
    let limit = magnitude(b.least(is_signed)).greater(&magnitude(b.most(is_signed)), UNSIGNED) - zero.like(1);
    let least = if is_signed { dividend.least.lesser(&zero, SIGNED).greater(&-&limit, SIGNED) } else { zero.clone() };
    let most = dividend.most.greater(&zero, is_signed).lesser(&limit, is_signed);
    IntRange::between(least, most)
}

fn shifted_right(a: IntRange, amount: IntRange, is_signed: bool) -> IntRange {
    let shift = |a: &Int, amount: &Int| Some(a.shift_right(amount, is_signed));
    at_corners(Bounds::of(a, is_signed), Bounds::of(amount, UNSIGNED), is_signed, shift)
        .unwrap_or_else(|| full_range(a))
}

/// The range of a cast. A truncation may wrap a range around, as long as the new type has enough values for it.
fn resized(facts: Facts<'_>, input: Value, result: Value, is_signed: bool) -> IntRange {
    let ty = facts.ty(result).element();
    let Some(width) = ty.int_width() else { return IntRange::unknown(ty) };
    let bounds = Bounds::of(facts.of(input), is_signed);
    if !bounds.length().shift_right_unsigned(width).is_zero() {
        return IntRange::unknown(ty);
    }
    IntRange::between(bounds.least.resize(width, is_signed), bounds.most.resize(width, is_signed))
}

/// The range of the arm that a selection picks if its condition is `truth`. In `x < 5 ? x : y`, that `x` is below 5.
fn arm_range(facts: Facts<'_>, select: &Select, truth: bool) -> IntRange {
    let arm = if truth { select.if_true } else { select.if_false };
    let range: IntRange = facts.of(arm);
    match facts.definition::<CmpI>(select.condition) {
        Some(cmp) if cmp.lhs == arm => {
            let holds = if truth { cmp.predicate } else { cmp.predicate.negated() };
            range.refine(holds.orders(), holds.is_signed(), &facts.of(cmp.rhs))
        }
        _ => range,
    }
}
