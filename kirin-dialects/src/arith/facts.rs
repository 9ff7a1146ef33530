//! How known bits and ranges flow through integer statements.

use kirin_fold::prelude::*;
use kirin_fold::{Fact, Facts, Transfers};

use super::{
    AddI, AndI, CmpI, DivSI, DivUI, ExtSI, ExtUI, IndexCast, IndexCastUI, IntPredicate, MaxSI, MaxUI, MinSI, MinUI,
    MulI, OrI, RemSI, RemUI, Select, ShLI, ShRSI, ShRUI, SubI, TruncI, XOrI,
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

/// What is left of `range` where `predicate` holds of its value and one in `other`.
pub(super) fn narrowed(range: IntRange, predicate: IntPredicate, other: IntRange) -> IntRange {
    let Some((own, other)) = range.bounds(predicate.is_signed()).zip(other.bounds(predicate.is_signed())) else {
        return range;
    };
    let (orders, strictness) = (predicate.orders(), i128::from(predicate.orders() & 0b010 == 0));
    let least = if orders & 0b001 == 0 { own.0.max(other.0 + strictness) } else { own.0 };
    range.wrapping(least, if orders & 0b100 == 0 { own.1.min(other.1 - strictness) } else { own.1 }).meet(&range)
}

/// The range of an arm of a selection, given that the condition is `truth`.
fn arm_range(facts: Facts<'_>, select: &Select, truth: bool) -> IntRange {
    let arm = if truth { select.if_true } else { select.if_false };
    let range: IntRange = facts.of(arm);
    facts.definition::<CmpI>(select.condition).filter(|cmp| cmp.lhs == arm).map_or(range, |cmp| {
        narrowed(range, if truth { cmp.predicate } else { cmp.predicate.negated() }, facts.of(cmp.rhs))
    })
}

/// What is known after a shift by `amount`. If that is not known, it is at least as much as its known ones.
fn shifted(value: KnownBits, amount: KnownBits, shift: impl Fn(KnownBits, u32) -> KnownBits) -> KnownBits {
    let by = |amount: u64| shift(value, amount.min(64) as u32);
    if amount.possible_ones() > 8 {
        by(amount.ones()).with(0, 0)
    } else {
        (amount.ones()..=amount.possible_ones()).map(by).fold(by(amount.ones()), |all, next| all.join(&next))
    }
}

pub(super) static KNOWN_BITS: Transfers<KnownBits> = Transfers::new(|table| {
    of_operands! { table, KnownBits:
        AndI => |a, b| a & b;
        OrI => |a, b| a | b;
        XOrI => |a, b| a ^ b;
        SubI => |a, b| a - b;
        MulI => |a, b| a * b;
        ShLI => |a, n| shifted(a, n, KnownBits::shift_left);
        ShRUI => |a, n| shifted(a, n, |a, n| a.shift_right(n, false));
        ShRSI => |a, n| shifted(a, n, |a, n| a.shift_right(n, true));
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

/// The range of an operation that wraps alike under both readings.
fn either_way(a: IntRange, b: IntRange, operation: fn(i128, i128) -> Option<i128>) -> IntRange {
    a.at_corners(b, false, operation).meet(&a.at_corners(b, true, operation))
}

fn extremum(a: IntRange, b: IntRange, is_signed: bool, pick: fn(i128, i128) -> i128) -> IntRange {
    a.at_corners(b, is_signed, |a, b| Some(pick(a, b))).meet(&a.join(&b))
}

/// A quotient has its extremes at the corners only if the divisor keeps its sign.
fn quotient(a: IntRange, b: IntRange, is_signed: bool) -> IntRange {
    let keeps_sign = b.bounds(is_signed).is_some_and(|(least, most)| least >= 0 || most < 0);
    a.at_corners(b, is_signed, |a, b| keeps_sign.then(|| a / if b == 0 { 1 } else { b }))
}

fn remainder(a: IntRange, b: IntRange, is_signed: bool) -> IntRange {
    let ((least, most), divisor) = a.bounds(is_signed).zip(b.bounds(is_signed)).unwrap_or_default();
    let greatest = divisor.0.abs().max(divisor.1.abs()) - 1;
    a.wrapping(least.min(0).max(-greatest), most.max(0).min(greatest))
}

fn shifted_right(a: IntRange, amount: IntRange, is_signed: bool) -> IntRange {
    let ((least, most), (near, far)) = a.bounds(is_signed).zip(amount.bounds(false)).unwrap_or_default();
    let by = |value: i128| [value >> near.min(64), value >> far.min(64)];
    a.wrapping(by(least)[0].min(by(least)[1]), by(most)[0].max(by(most)[1]))
}

fn from_bits(facts: Facts<'_>, value: Value) -> IntRange {
    facts.of::<KnownBits>(value).into()
}

pub(super) static RANGES: Transfers<IntRange> = Transfers::new(|table| {
    of_operands! { table, IntRange:
        AddI => |a, b| either_way(a, b, i128::checked_add);
        SubI => |a, b| either_way(a, b, i128::checked_sub);
        MulI => |a, b| either_way(a, b, i128::checked_mul);
        DivUI => |a, b| quotient(a, b, false);
        DivSI => |a, b| quotient(a, b, true);
        RemUI => |a, b| remainder(a, b, false);
        RemSI => |a, b| remainder(a, b, true);
        ShRUI => |a, n| shifted_right(a, n, false);
        ShRSI => |a, n| shifted_right(a, n, true);
        MinSI => |a, b| extremum(a, b, true, i128::min);
        MaxSI => |a, b| extremum(a, b, true, i128::max);
        MinUI => |a, b| extremum(a, b, false, i128::min);
        MaxUI => |a, b| extremum(a, b, false, i128::max);
    }
    table.on(|and: AndI, facts| {
        let most = |value: Value| facts.of::<IntRange>(value).bounds(false).unwrap_or_default().1;
        let range = from_bits(facts, and.result);
        range.meet(&range.wrapping(0, most(and.lhs).min(most(and.rhs))))
    });
    table.on(|or: OrI, facts| {
        let (a, b): (IntRange, IntRange) = (facts.of(or.lhs), facts.of(or.rhs));
        let ((a, b), range) = (a.bounds(false).zip(b.bounds(false)).unwrap_or_default(), from_bits(facts, or.result));
        range.meet(&range.wrapping(a.0.max(b.0), (a.1 + b.1).min(range.bounds(false).unwrap_or_default().1)))
    });
    table.on(|xor: XOrI, facts| from_bits(facts, xor.result));
    table.on(|shift: ShLI, facts| from_bits(facts, shift.result));
    macro_rules! resized {
        ($($statement:ty: $is_signed:literal),*) => {$(table.on(|cast: $statement, facts| {
            let unknown = IntRange::unknown(facts.ty(cast.result).element());
            facts.of::<IntRange>(cast.input).bounds($is_signed).map_or(unknown, |(least, most)| unknown.wrapping(least, most))
        });)*};
    }
    resized!(ExtUI: false, ExtSI: true, TruncI: true, IndexCastUI: false, IndexCast: true);
    table.on(|select: Select, facts| arm_range(facts, &select, true).join(&arm_range(facts, &select, false)));
});
