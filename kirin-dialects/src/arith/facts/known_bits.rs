//! The transfer functions of known bits.

use kirin_fold::prelude::*;
use kirin_fold::{Fact, Facts, Transfers};

use crate::arith::{
    AddI, AndI, DivSI, DivUI, ExtSI, ExtUI, IndexCast, IndexCastUI, MaxSI, MaxUI, MinSI, MinUI, MulI, OrI, RemSI,
    RemUI, Select, ShLI, ShRSI, ShRUI, SubI, TruncI, XOrI,
};

pub static KNOWN_BITS: Transfers<KnownBits> = Transfers::new(|table| {
    of_operands! { table, KnownBits:
        AndI => |a, b| a & b;
        OrI => |a, b| a | b;
        XOrI => |a, b| a ^ b;
        SubI => |a, b| a - b;
        MulI => |a, b| a * b;
        ShLI => |a, n| a.shift_left_by(n);
        ShRUI => |a, n| a.shift_right_by(n, UNSIGNED);
        ShRSI => |a, n| a.shift_right_by(n, SIGNED);
    }
    table.on(|add: AddI, facts| {
        let a: KnownBits = facts.of(add.lhs);
        let b: KnownBits = facts.of(add.rhs);
        // x + x is x << 1, of which more is known than of a sum of two values with the same facts.
        if add.lhs == add.rhs { a.shift_left(1) } else { a + b }
    });
    table.on(|min: MinSI, facts| one_of(facts, min.lhs, min.rhs, min.result));
    table.on(|max: MaxSI, facts| one_of(facts, max.lhs, max.rhs, max.result));
    table.on(|min: MinUI, facts| one_of(facts, min.lhs, min.rhs, min.result));
    table.on(|max: MaxUI, facts| one_of(facts, max.lhs, max.rhs, max.result));
    table.on(|div: DivUI, facts| from_range(facts, div.result));
    table.on(|div: DivSI, facts| from_range(facts, div.result));
    table.on(|rem: RemUI, facts| from_range(facts, rem.result));
    table.on(|rem: RemSI, facts| from_range(facts, rem.result));
    table.on(|cast: ExtUI, facts| resized(facts, cast.input, cast.result, UNSIGNED));
    table.on(|cast: ExtSI, facts| resized(facts, cast.input, cast.result, SIGNED));
    table.on(|cast: TruncI, facts| resized(facts, cast.input, cast.result, UNSIGNED));
    table.on(|cast: IndexCastUI, facts| resized(facts, cast.input, cast.result, UNSIGNED));
    table.on(|cast: IndexCast, facts| resized(facts, cast.input, cast.result, SIGNED));
    table.on(|select: Select, facts| one_of(facts, select.if_true, select.if_false, select.result));
});

/// The bits that all numbers in the range of `value` share.
fn from_range(facts: Facts<'_>, value: Value) -> KnownBits {
    facts.of::<IntRange>(value).into()
}

/// The bits of a `result` that is either `a` or `b`.
fn one_of(facts: Facts<'_>, a: Value, b: Value, result: Value) -> KnownBits {
    let shared = facts.of::<KnownBits>(a).join(&facts.of(b));
    shared.meet(&from_range(facts, result))
}

fn resized(facts: Facts<'_>, input: Value, result: Value, is_signed: bool) -> KnownBits {
    facts.of::<KnownBits>(input).resize(facts.ty(result).element(), is_signed)
}
