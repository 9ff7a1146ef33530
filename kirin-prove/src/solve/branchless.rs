//! Comparisons and selection that give a term for symbolic integers, where `==`, `<` and `if` would fork the path.

use kirin_core::__prover::Primitive;
use kirin_core::{Int, SIGNED};

/// An integer of one bit.
pub type Bit = Int;

pub fn equal(a: &Int, b: &Int) -> Bit {
    Primitive::Equal.apply(a, b)
}

pub fn less(a: &Int, b: &Int, is_signed: bool) -> Bit {
    Primitive::Less(is_signed).apply(a, b)
}

/// `a` where `condition` holds, and else `b`.
pub fn select(condition: &Bit, a: &Int, b: &Int) -> Int {
    // Extending the sign gives all ones or all zeros.
    let mask = condition.resize(a.width(), SIGNED);
    (a & &mask) | (b & !mask)
}
