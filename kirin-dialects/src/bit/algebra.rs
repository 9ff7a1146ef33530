//! The general rules that hold under this dialect's poison. `and` and `or` do not reassociate or distribute here: a
//! zero that one grouping makes would decide beside poison, where the other has none.

use kirin_fold::prelude::*;
use kirin_fold::{Fact, Transfers};

use super::{And, Cmp, Or, Predicate, Select, Shl, Shr, Xor};
use crate::support::lanes::zeros;

pub(super) static KNOWN_BITS: Transfers<KnownBits> = Transfers::new(|table| {
    table.on(|and: And, facts| facts.of::<KnownBits>(and.lhs) & facts.of(and.rhs));
    table.on(|or: Or, facts| facts.of::<KnownBits>(or.lhs) | facts.of(or.rhs));
    table.on(|xor: Xor, facts| facts.of::<KnownBits>(xor.lhs) ^ facts.of(xor.rhs));
    table.on(|select: Select, facts| Fact::join(&facts.of::<KnownBits>(select.if_true), &facts.of(select.if_false)));
});

/// The result of a gate on `operands`, if all its bits are known.
fn known_result(operands: [Any<'_>; 2], build: Build<'_>) -> Option<Int> {
    // The search for a fact is bounded, so it reaches further once those of the operands are cached.
    for operand in operands {
        operand.bits();
    }
    build.fact::<KnownBits>(build.result()).value()
}

/// The rules that `and` and `or` share. The identities are written for `and`.
macro_rules! lattice_rules {
    ($gate:ident, $dual:ident) => {
        folder![
            // x & (x & y) = x & y
            #[rule(name = "twice", exact)]
            |x, inner @ $gate(x, _)| inner,
            // (x & a) & b = x & (a & b)
            #[rule(name = "merge_constants")]
            |$gate(x, a @ Const), b @ Const| $gate::new(x, $gate::new(a, b)),
            #[rule(name = "known_result")]
            |x, y, build @ Build| known_result([x, y], build),
            // ~x & ~y = ~(x | y)
            #[rule(name = "de_morgan", exact, explore)]
            |Xor(x, ones @ Ones), Xor(y, Ones)| Xor::new($dual::new(x, y), ones),
        ]
    };
}

pub(super) static AND: StaticFolder<And> = folder![
    // x & ~x = 0
    #[rule(name = "complement")]
    |x, Xor(y, Ones)| if x == y {
        zeros(x)?
    },
    ..lattice_rules!(And, Or),
];

pub(super) static OR: StaticFolder<Or> = folder![
    // x | ~x = ~0
    #[rule(name = "complement")]
    |x, Xor(x, ones @ Ones)| ones,
    ..lattice_rules!(Or, And),
];

pub(super) static XOR: StaticFolder<Xor> = folder![
    // (x ^ a) ^ b = x ^ (a ^ b)
    #[rule(name = "merge_constants", exact)]
    |Xor(x, a @ Const), b @ Const| Xor::new(x, Xor::new(a, b)),
    // (x ^ y) ^ z = (x ^ z) ^ y
    #[rule(name = "reassociate", exact, explore)]
    |Xor(x, y), z| Xor::new(Xor::new(x, z), y),
    // ~(x & y) = ~x | ~y
    #[rule(name = "not_and", exact, explore)]
    |And(x, y), ones @ Ones| Or::new(Xor::new(x, ones), Xor::new(y, ones)),
    // ~(x | y) = ~x & ~y
    #[rule(name = "not_or", exact, explore)]
    |Or(x, y), ones @ Ones| And::new(Xor::new(x, ones), Xor::new(y, ones)),
];

macro_rules! shift_rules {
    ($shift:ident) => {
        folder![
            // (x << a) << b = x << (a + b), where a and b are below the width. So for >>.
            #[rule(name = "twice")]
            |$shift(x, Splat(a)), n @ Splat(b)| $shift::new(
                x,
                n.number((a.below(x.width())? + b.below(x.width())?).into()),
                None
            ),
        ]
    };
}

pub(super) static LEFT: StaticFolder<Shl> = shift_rules!(Shl);
pub(super) static RIGHT: StaticFolder<Shr> = shift_rules!(Shr);

pub(super) static SELECT: StaticFolder<Select> = folder![
    // select(~c, x, y) = select(c, y, x)
    #[rule(name = "negated_condition", exact)]
    |Xor(c, Ones), x, y| Select::new(c, y, x),
    // select(x == y, x, y) = y, and select(x != y, x, y) = x
    #[rule(name = "equal_arms")]
    |cmp @ Cmp(..), x, y| match cmp.predicate {
        Predicate::Eq if cmp.lhs == x && cmp.rhs == y => Some(y),
        Predicate::Ne if cmp.lhs == x && cmp.rhs == y => Some(x),
        _ => None,
    },
];
