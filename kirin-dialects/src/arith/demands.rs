//! The transfer functions of the demanded-bits analysis, for the integer statements. The masks are in `bit_masks.rs`.

use kirin_fold::prelude::*;
use kirin_fold::{Demands, Facts};

use super::bit_masks::{changed, needed};
use super::{AddI, AndI, ExtSI, ExtUI, MulI, OrI, Select, ShLI, ShRSI, ShRUI, SubI, TruncI, XOrI};

pub(super) static DEMANDS: Demands = Demands::new(|table| {
    // Where each operand hides a bit of the other, one of the two must stay. That is the right one.
    table.needs(|and: AndI, wanted, facts| {
        let lhs: KnownBits = facts.of(and.lhs);
        let rhs: KnownBits = facts.of(and.rhs);
        [needed::by_and(&wanted, rhs), needed::by_and(&wanted, lhs) | (wanted & rhs.known_zeros())]
    });
    table.needs(|or: OrI, wanted, facts| {
        let lhs: KnownBits = facts.of(or.lhs);
        let rhs: KnownBits = facts.of(or.rhs);
        [needed::by_or(&wanted, rhs), needed::by_or(&wanted, lhs) | (wanted & rhs.known_ones())]
    });
    table.needs(|_: XOrI, wanted, _| [wanted.clone(), wanted]);
    table.needs(|_: AddI, wanted, _| [needed::by_add(&wanted), needed::by_add(&wanted)]);
    table.needs(|_: SubI, wanted, _| [needed::by_add(&wanted), needed::by_add(&wanted)]);
    table.needs(|mul: MulI, wanted, facts| {
        let zeros = facts.constant(mul.rhs).and_then(Constant::splat).map_or(0, |factor: Int| factor.trailing_zeros());
        [needed::by_mul(&wanted, zeros), needed::by_add(&wanted)]
    });
    table.needs(|shl: ShLI, wanted, facts| needed_by_shift(facts, shl.rhs, wanted, needed::by_shl, Int::filled_down));
    table.needs(|shr: ShRUI, wanted, facts| needed_by_shift(facts, shr.rhs, wanted, needed::by_shr, Int::filled_up));
    table.needs(|shr: ShRSI, wanted, facts| {
        needed_by_shift(facts, shr.rhs, wanted, needed::by_signed_shr, Int::filled_up)
    });
    table.needs(|_: Select, wanted, _| [Int::ones(1), wanted.clone(), wanted]);
    table.needs(|cast: TruncI, wanted, facts| [needed::by_resize(&wanted, width(facts, cast.input))]);
    table.needs(|cast: ExtUI, wanted, facts| [needed::by_resize(&wanted, width(facts, cast.input))]);
    table.needs(|cast: ExtSI, wanted, facts| [needed::by_sign_extension(&wanted, width(facts, cast.input))]);

    table.instead(|and: AndI, wanted, facts| unchanged_operand(facts, and.lhs, and.rhs, wanted, changed::by_and));
    table.instead(|or: OrI, wanted, facts| unchanged_operand(facts, or.lhs, or.rhs, wanted, changed::by_or));
    table.instead(|xor: XOrI, wanted, facts| {
        unchanged_operand(facts, xor.lhs, xor.rhs, wanted, |_, y| changed::by_xor(y))
    });
    table.instead(|add: AddI, wanted, facts| {
        unchanged_operand(facts, add.lhs, add.rhs, wanted, |_, y| changed::by_add(y))
    });
    table
        .instead(|sub: SubI, wanted, facts| (changed::by_add(facts.of(sub.rhs)) & wanted).is_zero().then_some(sub.lhs));
    table.instead(|cast: ExtUI, wanted, facts| before_truncation(facts, cast.input, wanted));
    table.instead(|cast: ExtSI, wanted, facts| before_truncation(facts, cast.input, wanted));
});

fn width(facts: Facts<'_>, value: Value) -> u32 {
    facts.ty(value).element().int_width().unwrap_or_default()
}

/// What a shift needs of its value, and of its `amount`, which is every bit.
fn needed_by_shift(
    facts: Facts<'_>,
    amount: Value,
    wanted: Int,
    by_constant: fn(&Int, &Int) -> Int,
    by_any_amount: fn(&Int) -> Int,
) -> [Int; 2] {
    let of_value = match facts.constant(amount).and_then(Constant::splat::<Int>) {
        Some(amount) if amount.is_below(wanted.width()) => by_constant(&wanted, &amount),
        _ => by_any_amount(&wanted),
    };
    [of_value, wanted.like(-1)]
}

/// The first operand of a commutative statement whose `wanted` bits the other leaves alone.
fn unchanged_operand(
    facts: Facts<'_>,
    lhs: Value,
    rhs: Value,
    wanted: Int,
    changed: fn(KnownBits, KnownBits) -> Int,
) -> Option<Value> {
    let lhs_bits = facts.of(lhs);
    let rhs_bits = facts.of(rhs);
    if (changed(lhs_bits, rhs_bits) & &wanted).is_zero() {
        Some(lhs)
    } else if (changed(rhs_bits, lhs_bits) & &wanted).is_zero() {
        Some(rhs)
    } else {
        None
    }
}

/// What was truncated to make `narrow`, if only bits that survived are wanted of its extension.
fn before_truncation(facts: Facts<'_>, narrow: Value, wanted: Int) -> Option<Value> {
    let trunc = facts.definition::<TruncI>(narrow)?;
    let lost = changed::by_round_trip(width(facts, narrow), wanted.width());
    (lost & wanted).is_zero().then_some(trunc.input)
}
