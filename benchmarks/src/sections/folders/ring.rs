//! Statements with no rules of their own, so that only the measured ones run.

use kirin_core::prelude::*;

#[dialect(name = "ring", statements(Add, Sub, Mul))]
pub struct Ring;

macro_rules! binary {
    ($name:ident $(, $property:ident)?) => {
        #[derive(Statement)]
        #[statement(pure, $($property,)? format = "$lhs, $rhs : type($result)")]
        pub struct $name {
            #[operand(T: Integer)]
            pub lhs: Value,
            #[operand(T)]
            pub rhs: Value,
            #[result(T)]
            pub result: Value,
        }
    };
}

binary!(Add, commutative);
binary!(Sub);
binary!(Mul, commutative);
