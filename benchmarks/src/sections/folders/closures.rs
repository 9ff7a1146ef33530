//! The rules as closures over matchers.

use kirin_fold::prelude::*;

use super::ring::{Add, Ring, Sub};

#[dialect(name = "closures", requires(Ring), folders(ADD, SUB))]
pub struct Closures;

static ADD: StaticFolder<Add> = folder![
    #[rule(name = "zero")]
    |x, Zero| x,
    #[rule(name = "cancel_sub")]
    |Sub(x, y), y| x,
];

static SUB: StaticFolder<Sub> = folder![
    #[rule(name = "zero")]
    |x, Zero| x,
    #[rule(name = "cancel_add")]
    |Add(x, y), y| x,
    #[rule(name = "cancel_minuend")]
    |x, Sub(x, z)| z,
];
