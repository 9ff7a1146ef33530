//! The transfer functions of integer ranges.

use kirin_fold::prelude::*;
use kirin_fold::{Fact, Facts, Transfers};

use crate::arith::{
    AddI, AndI, CmpI, DivSI, DivUI, ExtSI, ExtUI, IndexCast, IndexCastUI, MaxSI, MaxUI, MinSI, MinUI, MulI, OrI, RemSI,
    RemUI, Select, ShLI, ShRSI, ShRUI, SubI, TruncI, XOrI,
};

pub static RANGES: Transfers<IntRange> = Transfers::new(|table| {
    of_operands! { table, IntRange:
        AddI => |a, b| a + b;
        SubI => |a, b| a - b;
        MulI => |a, b| a * b;
        DivUI => |a, b| a.quotient(b, UNSIGNED);
        DivSI => |a, b| a.quotient(b, SIGNED);
        RemUI => |a, b| a.remainder(b, UNSIGNED);
        RemSI => |a, b| a.remainder(b, SIGNED);
        ShRUI => |a, n| a.shift_right_by(n, UNSIGNED);
        ShRSI => |a, n| a.shift_right_by(n, SIGNED);
        MinSI => |a, b| a.lesser(b, SIGNED);
        MaxSI => |a, b| a.greater(b, SIGNED);
        MinUI => |a, b| a.lesser(b, UNSIGNED);
        MaxUI => |a, b| a.greater(b, UNSIGNED);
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
        let a: IntRange = facts.of(or.lhs);
        let b: IntRange = facts.of(or.rhs);
        let range = from_bits(facts, or.result);
        let saturated_sum = a.most(UNSIGNED).lesser(&!b.most(UNSIGNED), UNSIGNED) + b.most(UNSIGNED);
        let least = a.least(UNSIGNED).greater(&b.least(UNSIGNED), UNSIGNED);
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

/// The range that the known bits of `value` allow.
fn from_bits(facts: Facts<'_>, value: Value) -> IntRange {
    facts.of::<KnownBits>(value).into()
}

fn resized(facts: Facts<'_>, input: Value, result: Value, is_signed: bool) -> IntRange {
    facts.of::<IntRange>(input).resize(facts.ty(result).element(), is_signed)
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
