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

/// Matches a constant int or bool.
#[derive(Clone)]
struct IntegralConstant<'a>(Const<'a>);

matcher! {
    IntegralConstant<'a> {
        c @ Const if Integral::accepts(c.ty()) => Self(c),
    }
}

/// `draft`, which is known to give an int.
fn int<S>(draft: Draft<S>) -> Draft<S> {
    draft.with_result_types([PyType::Int.into()])
}

/// The rules of an operator under which ints commute and associate. The identities are written for `+`.
macro_rules! ring_rules {
    ($op:ident) => {
        folder![
            // c + x = x + c
            #[rule(name = "constant_last", exact)]
            |c @ IntegralConstant, x @ Typed::<Integral>| if x.as_constant().is_none() {
                int($op::new(x, c.0))
            },
            // (x + a) + b = x + (a + b)
            #[rule(name = "merge_constants", exact)]
            |$op(x @ Typed::<Integral>, a @ IntegralConstant), b @ IntegralConstant| {
                int($op::new(x, int($op::new(a.0, b.0))))
            },
            #[rule(name = "commute", exact, explore)]
            |x: Typed<Integral>, y: Typed<Integral>| int($op::new(y, x)),
            // (x + y) + z = x + (y + z)
            #[rule(name = "reassociate", exact, explore)]
            |$op(x @ Typed::<Integral>, y @ Typed::<Integral>), z @ Typed::<Integral>| {
                int($op::new(x, int($op::new(y, z))))
            },
        ]
    };
}

pub(super) static ADD: StaticFolder<Add> = folder![
    #[rule(name = "zero", exact)]
    |x: Typed<Ints>, _: Number<0>| x,
    // x + -0.0 = x
    #[rule(name = "negative_zero", exact)]
    |x: Typed<Floats>, Splat(c): Literal| (c == PyValue::Float(-0.0)).then_some(x),
    // (x - y) + y = x
    #[rule(name = "cancel_sub")]
    |Sub(x @ Typed::<Ints>, y @ Typed::<Integral>), z| if y == z {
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
    // (x + y) - y = x
    #[rule(name = "cancel_add")]
    |Add(x @ Typed::<Ints>, y @ Typed::<Integral>), z| if y == z {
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
    // x % 1 = 0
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
