//! Which bits of their operands the integer statements need.

use kirin_fold::prelude::*;
use kirin_fold::{Demands, Facts};

use super::{AddI, AndI, ExtSI, ExtUI, MulI, OrI, Select, ShLI, ShRSI, ShRUI, SubI, TruncI, XOrI};

fn bits(facts: Facts<'_>, operands: [Value; 2]) -> [KnownBits; 2] {
    operands.map(|operand| facts.of(operand))
}

/// Of a gate: a bit that decides it in one operand is not needed of the other. If both do, the second is kept.
fn gate(wanted: Int, [first, second]: [Int; 2]) -> [Int; 2] {
    [&wanted & !&second, wanted & (!first | second)]
}

/// `wanted`, moved back by a constant `amount`. Any other amount may bring in every bit on that side.
fn shift(
    facts: Facts<'_>,
    amount: Value,
    wanted: Int,
    by: impl Fn(&Int, &Int) -> Int,
    spread: fn(&Int) -> Int,
) -> [Int; 2] {
    let amount =
        facts.constant(amount).and_then(Constant::splat::<Int>).filter(|amount| amount.is_below(wanted.width()));
    [amount.map_or_else(|| spread(&wanted), |amount| by(&wanted, &amount)), wanted.like(-1)]
}

fn width(facts: Facts<'_>, value: Value) -> u32 {
    facts.ty(value).element().int_width().unwrap_or_default()
}

/// `kept`, and the sign too if `wanted` has more than `passed`.
fn with_sign(kept: Int, passed: Int, wanted: &Int) -> Int {
    if passed == *wanted { kept } else { Int::min_signed(kept.width()) | kept }
}

/// The first operand that the other leaves alone in the `wanted` bits.
fn unchanged(
    facts: Facts<'_>,
    [a, b]: [Value; 2],
    wanted: Int,
    changes: fn(KnownBits, KnownBits) -> Int,
) -> Option<Value> {
    let [p, q] = bits(facts, [a, b]);
    [(a, changes(p, q)), (b, changes(q, p))]
        .into_iter()
        .find(|(_, changed)| (changed & &wanted).is_zero())
        .map(|pair| pair.0)
}

/// What was cut to make `narrow`, if only bits that it kept are wanted.
fn uncut(facts: Facts<'_>, narrow: Value, wanted: Int) -> Option<Value> {
    facts
        .definition::<TruncI>(narrow)
        .filter(|_| wanted.shift_right_unsigned(width(facts, narrow)).is_zero())
        .map(|cut| cut.input)
}

pub(super) static DEMANDS: Demands = Demands::new(|table| {
    table.needs(|and: AndI, wanted, facts| gate(wanted, bits(facts, [and.lhs, and.rhs]).map(KnownBits::known_zeros)));
    table.needs(|or: OrI, wanted, facts| gate(wanted, bits(facts, [or.lhs, or.rhs]).map(KnownBits::known_ones)));
    table.needs(|_: XOrI, wanted, _| [wanted.clone(), wanted]);
    table.needs(|_: AddI, wanted, _| [wanted.filled_down(), wanted.filled_down()]);
    table.needs(|_: SubI, wanted, _| [wanted.filled_down(), wanted.filled_down()]);
    table.needs(|mul: MulI, wanted, facts| {
        let zeros = facts.constant(mul.rhs).and_then(Constant::splat).map_or(0, |factor: Int| factor.trailing_zeros());
        [wanted.filled_down().shift_right_unsigned(zeros), wanted.filled_down()]
    });
    table.needs(|shl: ShLI, wanted, facts| shift(facts, shl.rhs, wanted, |bits, n| bits >> n, Int::filled_down));
    table.needs(|shr: ShRUI, wanted, facts| shift(facts, shr.rhs, wanted, |bits, n| bits << n, Int::filled_up));
    table.needs(|shr: ShRSI, wanted, facts| {
        shift(facts, shr.rhs, wanted, |bits, n| with_sign(bits << n, (bits << n) >> n, bits), Int::filled_up)
    });
    table.needs(|_: Select, wanted, _| [Int::ones(1), wanted.clone(), wanted]);
    table.needs(|cut: TruncI, wanted, facts| [wanted.resize(width(facts, cut.input), false)]);
    table.needs(|cast: ExtUI, wanted, facts| [wanted.resize(width(facts, cast.input), false)]);
    table.needs(|cast: ExtSI, wanted, facts| {
        let kept = wanted.resize(width(facts, cast.input), false);
        [with_sign(kept.clone(), kept.resize(wanted.width(), false), &wanted)]
    });

    table.instead(|and: AndI, wanted, facts| {
        unchanged(facts, [and.lhs, and.rhs], wanted, |x, y| x.maybe_ones() & y.maybe_zeros())
    });
    table.instead(|or: OrI, wanted, facts| {
        unchanged(facts, [or.lhs, or.rhs], wanted, |x, y| x.maybe_zeros() & y.maybe_ones())
    });
    table.instead(|xor: XOrI, wanted, facts| unchanged(facts, [xor.lhs, xor.rhs], wanted, |_, y| y.maybe_ones()));
    table.instead(|add: AddI, wanted, facts| {
        unchanged(facts, [add.lhs, add.rhs], wanted, |_, y| y.maybe_ones().filled_up())
    });
    table.instead(|sub: SubI, wanted, facts| {
        (facts.of::<KnownBits>(sub.rhs).maybe_ones().filled_up() & wanted).is_zero().then_some(sub.lhs)
    });
    table.instead(|cast: ExtUI, wanted, facts| uncut(facts, cast.input, wanted));
    table.instead(|cast: ExtSI, wanted, facts| uncut(facts, cast.input, wanted));
});
