//! Sets of Python types that rules and purity ask for.

use kirin_core::prelude::*;

use super::PyType;

/// Whether `ty` has values, and every member passes `test`.
pub(crate) fn all(ty: &Type, test: impl Fn(&PyType) -> bool) -> bool {
    let members = PyType::of(ty).members();
    !members.is_empty() && members.iter().all(test)
}

/// Whether nothing in a value of this type can change, or run a user's code.
fn is_inert(ty: &PyType) -> bool {
    match ty {
        PyType::Tuple(items, rest) => items.iter().chain([&**rest]).flat_map(PyType::members).all(is_inert),
        _ => matches!(ty, PyType::Bool | PyType::Int | PyType::Float | PyType::Str | PyType::None | PyType::Range),
    }
}

macro_rules! kinds {
    ($($name:ident: $expected:literal, $test:expr;)*) => {$(
        #[doc = concat!("Accepts ", $expected, ".")]
        pub(crate) struct $name;

        impl TypeConstraint for $name {
            fn expected() -> String {
                $expected.into()
            }

            fn accepts(ty: &Type) -> bool {
                all(ty, $test)
            }
        }
    )*};
}

kinds! {
    Ints: "an int that is no bool", |ty| *ty == PyType::Int;
    Bools: "a bool", |ty| *ty == PyType::Bool;
    Floats: "a float", |ty| *ty == PyType::Float;
    Strings: "a str", |ty| *ty == PyType::Str;
    Tuples: "a tuple", |ty| matches!(ty, PyType::Tuple(..));
    Integral: "an int or a bool", |ty| matches!(ty, PyType::Int | PyType::Bool);
    IntsOrFloats: "an int that is no bool, or a float", |ty| matches!(ty, PyType::Int | PyType::Float);
    Numbers: "a number", |ty| matches!(ty, PyType::Int | PyType::Bool | PyType::Float);
    Inert: "an immutable value", is_inert;
    FixedTruth: "a value whose truth cannot change", |ty| !matches!(ty, PyType::Any | PyType::Var(_) | PyType::List(_) | PyType::Class(_));
}
