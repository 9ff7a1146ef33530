//! The rules as closures over matchers.

use kirin_fold::prelude::*;

use super::ring::{Add, Ring, Sub};

#[dialect(name = "closures", requires(Ring), folders(ADD, SUB))]
pub struct Closures;

static ADD: StaticFolder<Add> = folder![
    #[rule(name = "zero")]
    |x: Any, _: Zero| x,
    #[rule(name = "cancel_sub")]
    |Of(_, (x, y)): Of<Sub, (Any, Any)>, z: Any| (y == z).then_some(x),
];

static SUB: StaticFolder<Sub> = folder![
    #[rule(name = "zero")]
    |x: Any, _: Zero| x,
    #[rule(name = "cancel_add")]
    |Of(_, (x, y)): Of<Add, (Any, Any)>, z: Any| (y == z).then_some(x),
    #[rule(name = "cancel_minuend")]
    |x: Any, Of(_, (y, z)): Of<Sub, (Any, Any)>| (x == y).then_some(z),
];
