//! Fold rules. Statements on constants fold by their meanings.

use kirin_fold::prelude::*;

use crate::types::{Booleans, Floats, Integers};
use crate::{Data, KernelCall, LoadField, MakeObject, Ref, Select};

/// Whether `call` is of the kernel `name`, and its `constant` operand is `value`.
fn is(call: &KernelCall, name: &str, constant: &Data, value: impl Into<Data>) -> bool {
    call.kernel.name() == name && *constant == value.into()
}

fn is_integer_identity(call: &KernelCall, constant: &Data) -> bool {
    is(call, "core.add", constant, 0) || is(call, "core.mul", constant, 1)
}

fn is_float_identity(call: &KernelCall, constant: &Data) -> bool {
    // `-0.0 + 0.0` is `0.0`.
    is(call, "core.add", constant, -0.0) || is(call, "core.mul", constant, 1) || is(call, "core.mul", constant, 1.0)
}

fn is_boolean_identity(call: &KernelCall, constant: &Data) -> bool {
    is(call, "core.and", constant, true) || is(call, "core.or", constant, false)
}

type Literal = Splat<Data>;

pub(crate) static KERNEL_CALL: StaticFolder<KernelCall> = folder![
    // x + 0 = x * 1 = x - 0 = x
    #[rule(name = "integer_identity_right")]
    |Op(call), x: Typed<Integers>, Splat(c): Literal| if is_integer_identity(&call, &c) || is(&call, "core.sub", &c, 0)
    {
        x
    },
    // 0 + x = 1 * x = x
    #[rule(name = "integer_identity_left")]
    |Op(call), Splat(c): Literal, x: Typed<Integers>| if is_integer_identity(&call, &c) {
        x
    },
    // x * 0 = 0
    #[rule(name = "times_zero_right")]
    |Op(call), _: Typed<Integers>, Splat(c): Literal| if is(&call, "core.mul", &c, 0) {
        Datum::from(c)
    },
    // 0 * x = 0
    #[rule(name = "times_zero_left")]
    |Op(call), Splat(c): Literal, _: Typed<Integers>| if is(&call, "core.mul", &c, 0) {
        Datum::from(c)
    },
    // x + -0.0 = x * 1 = x - 0 = x / 1 = x
    #[rule(name = "float_identity_right")]
    |Op(call), x: Typed<Floats>, Splat(c): Literal| {
        let undoes = |name: &str, value: i32| is(&call, name, &c, value) || is(&call, name, &c, f64::from(value));
        if is_float_identity(&call, &c) || undoes("core.sub", 0) || undoes("core.div", 1) {
            x
        }
    },
    // -0.0 + x = 1 * x = x
    #[rule(name = "float_identity_left")]
    |Op(call), Splat(c): Literal, x: Typed<Floats>| if is_float_identity(&call, &c) {
        x
    },
    // x and true = x or false = x
    #[rule(name = "boolean_identity_right")]
    |Op(call), x: Typed<Booleans>, Splat(c): Literal| if is_boolean_identity(&call, &c) {
        x
    },
    // true and x = false or x = x
    #[rule(name = "boolean_identity_left")]
    |Op(call), Splat(c): Literal, x: Typed<Booleans>| if is_boolean_identity(&call, &c) {
        x
    },
];

pub(crate) static SELECT: StaticFolder<Select> = folder![
    #[rule(name = "known_condition")]
    |Splat(condition): Literal, x, y| condition.as_boolean().ok().map(|truth| if truth { x } else { y }),
    // select(c, x, x) = x. Any other type of `c` may give an error.
    #[rule(name = "same")]
    |_: Typed<Booleans>, x, x| x,
];

pub(crate) static REF: StaticFolder<Ref> = folder![
    #[rule(name = "same_value", exact)]
    |x| x
];

pub(crate) static LOAD_FIELD: StaticFolder<LoadField> = folder![
    // {key: x, ..}[key] = x
    #[rule(name = "of_object")]
    |Op(load), object @ MakeObject(..)| object
        .inputs
        .get(object.keys.iter().position(|key| *key == load.field)?)
        .copied(),
];
