//! The identities that hold once types are known. `True + 0` is 1, `-0.0 + 0` is 0.0, and `[] * 1` is a new list.

use super::{Add, BitAnd, BitOr, BitXor, Div, FloorDiv, LShift, Mod, Mult, Pow, RShift, Sub};
use crate::dialects::declare::prelude::*;

/// Matches the int `N`, and not a bool or a float that equals it.
#[derive(Clone)]
struct Number<const N: i64>;

impl<const N: i64> kirin_fold::OperandMatcher<'_> for Number<N> {
    fn matches(operand: Any<'_>) -> Option<Self> {
        (operand.as_constant()?.splat() == Some(PyValue::Int(N))).then_some(Self)
    }

    fn samples(_: &Type) -> Vec<Constant> {
        PyValue::Int(N).to_constant().into_iter().collect()
    }
}

/// `draft`, which is known to give an int.
fn int<S>(draft: Draft<S>) -> Draft<S> {
    draft.with_result_types([PyType::Int.into()])
}

/// The rules of an operator under which ints commute and associate.
macro_rules! ring_rules {
    ($op:ident) => {
        folder![
            #[rule(name = "constant_last", exact)]
            |Both(c, _): Both<Typed<Integral>, Const>, x: Typed<Integral>| x
                .as_constant()
                .is_none()
                .then(|| int($op::new(x, c))),
            #[rule(name = "merge_constants", exact)]
            |Of(_, (x, Both(a, _))): Of<$op, (Typed<Integral>, Both<Typed<Integral>, Const>)>,
             Both(b, _): Both<Typed<Integral>, Const>| { int($op::new(x, int($op::new(a, b)))) },
            #[rule(name = "commute", exact, explore)]
            |x: Typed<Integral>, y: Typed<Integral>| int($op::new(y, x)),
            #[rule(name = "reassociate", exact, explore)]
            |Of(_, (x, y)): Of<$op, (Typed<Integral>, Typed<Integral>)>, z: Typed<Integral>| int($op::new(
                x,
                int($op::new(y, z))
            )),
        ]
    };
}

pub(super) static ADD: StaticFolder<Add> = folder![
    #[rule(name = "zero", exact)]
    |x: Typed<Ints>, _: Number<0>| x,
    #[rule(name = "negative_zero", exact)]
    |x: Typed<Floats>, Splat(c): Literal| (c == PyValue::Float(-0.0)).then_some(x),
    #[rule(name = "cancel_sub")]
    |Of(_, (x, y)): Of<Sub, (Typed<Ints>, Typed<Integral>)>, z| if y == z {
        x
    },
    ..ring_rules!(Add),
];

pub(super) static SUB: StaticFolder<Sub> = folder![
    #[rule(name = "zero", exact)]
    |x: Typed<IntsOrFloats>, _: Number<0>| x,
    #[rule(name = "same")]
    |x: Typed<Integral>, y| if x == y {
        answer(0)
    },
    #[rule(name = "cancel_add")]
    |Of(_, (x, y)): Of<Add, (Typed<Ints>, Typed<Integral>)>, z| if y == z {
        x
    },
];

pub(super) static MULT: StaticFolder<Mult> = folder![
    #[rule(name = "one", exact)]
    |x: Typed<IntsOrFloats>, _: Number<1>| x,
    #[rule(name = "float_one", exact)]
    |x: Typed<Floats>, Splat(c): Literal| (c == PyValue::Float(1.0)).then_some(x),
    #[rule(name = "zero")]
    |_: Typed<Integral>, _: Number<0>| answer(0),
    ..ring_rules!(Mult),
];

pub(super) static DIV: StaticFolder<Div> = folder![
    #[rule(name = "one", exact)]
    |x: Typed<Floats>, Splat(c): Literal| (c == PyValue::Int(1) || c == PyValue::Float(1.0)).then_some(x),
];

/// The rule that `$neutral` on the right leaves an int as it is.
macro_rules! neutral {
    ($neutral:literal) => {
        folder![
            #[rule(name = "neutral", exact)]
            |x: Typed<Ints>, _: Number<$neutral>| x,
        ]
    };
}

macro_rules! idempotent {
    () => {
        folder![
            #[rule(name = "same", exact)]
            |x: Typed<Integral>, y| if x == y {
                x
            },
        ]
    };
}

pub(super) static FLOOR_DIV: StaticFolder<FloorDiv> = neutral!(1);
pub(super) static POW: StaticFolder<Pow> = neutral!(1);
pub(super) static LSHIFT: StaticFolder<LShift> = neutral!(0);
pub(super) static RSHIFT: StaticFolder<RShift> = neutral!(0);
pub(super) static BIT_OR: StaticFolder<BitOr> = folder![..neutral!(0), ..idempotent!()];

pub(super) static MOD: StaticFolder<Mod> = folder![
    #[rule(name = "one")]
    |_: Typed<Integral>, _: Number<1>| answer(0),
];

pub(super) static BIT_AND: StaticFolder<BitAnd> = folder![
    ..idempotent!(),
    #[rule(name = "zero")]
    |_: Typed<Integral>, _: Number<0>| answer(0),
];

pub(super) static BIT_XOR: StaticFolder<BitXor> = folder![
    ..neutral!(0),
    #[rule(name = "same")]
    |x: Typed<Ints>, y| if x == y {
        answer(0)
    },
];
