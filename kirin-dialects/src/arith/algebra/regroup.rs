//! Reassociation and factoring. They only explore: what they bring together, other rules then cancel or merge.

use kirin_fold::prelude::*;

use crate::arith::{AddI, AndI, MaxSI, MaxUI, MinSI, MinUI, MulI, OrI, ShLI, ShRSI, ShRUI, SubI, XOrI};

macro_rules! associative {
    ($op:ident) => {
        folder![
            #[rule(name = "reassociate", exact, explore)]
            |Of(_, (x, y)): Of<$op, (Any, Any)>, z: Any| $op::new($op::new(x, z), y),
        ]
    };
}

/// `(x $inner z) $outer (y $inner z)` is `(x $outer y) $inner z`.
macro_rules! factor {
    ($name:literal, $outer:ident, $inner:ident) => {
        folder![
            #[rule(name = $name, exact, explore)]
            |Of(_, (x, z)): Of<$inner, (Any, Any)>, Of(_, (y, same)): Of<$inner, (Any, Any)>| {
                (z == same).then(|| $inner::new($outer::new(x, y), z))
            },
        ]
    };
}

macro_rules! bitwise {
    ($op:ident) => {
        folder![
            ..associative!($op),
            ..factor!("factor_shl", $op, ShLI),
            ..factor!("factor_shrui", $op, ShRUI),
            ..factor!("factor_shrsi", $op, ShRSI),
        ]
    };
}

pub static ADD: StaticFolder<AddI> = folder![
    ..associative!(AddI),
    ..factor!("factor_mul", AddI, MulI),
    ..factor!("factor_shl", AddI, ShLI),
    #[rule(name = "add_to_minuend", exact, explore)]
    |Of(_, (x, y)): Of<SubI, (Any, Any)>, z: Any| SubI::new(AddI::new(x, z), y),
    #[rule(name = "subtract_from_addend", exact, explore)]
    |Of(_, (x, y)): Of<SubI, (Any, Any)>, z: Any| AddI::new(SubI::new(z, y), x),
    #[rule(name = "one_more_time", exact, explore)]
    |Of(_, (x, y)): Of<MulI, (Any, Any)>, z: Any| (x == z).then(|| MulI::new(x, AddI::new(y, y.number(1)))),
];

pub static SUB: StaticFolder<SubI> = folder![
    ..factor!("factor_mul", SubI, MulI),
    ..factor!("factor_shl", SubI, ShLI),
    #[rule(name = "subtract_from_addend", exact, explore)]
    |Of(_, (x, y)): Of<AddI, (Any, Any)>, z: Any| AddI::new(SubI::new(x, z), y),
    #[rule(name = "subtract_sum", exact, explore)]
    |x: Any, Of(_, (y, z)): Of<AddI, (Any, Any)>| SubI::new(SubI::new(x, y), z),
    #[rule(name = "gather_subtrahends", exact, explore)]
    |Of(_, (x, y)): Of<SubI, (Any, Any)>, z: Any| SubI::new(x, AddI::new(y, z)),
    #[rule(name = "subtract_from_minuend", exact, explore)]
    |Of(_, (x, y)): Of<SubI, (Any, Any)>, z: Any| SubI::new(SubI::new(x, z), y),
    #[rule(name = "subtract_difference", exact, explore)]
    |x: Any, Of(_, (y, z)): Of<SubI, (Any, Any)>| AddI::new(SubI::new(x, y), z),
    #[rule(name = "turn_difference", exact, explore)]
    |x: Any, Of(_, (y, z)): Of<SubI, (Any, Any)>| AddI::new(x, SubI::new(z, y)),
    #[rule(name = "one_time_less", exact, explore)]
    |Of(_, (x, y)): Of<MulI, (Any, Any)>, z: Any| (x == z).then(|| MulI::new(x, AddI::new(y, y.number(-1)))),
    #[rule(name = "less_a_multiple", exact, explore)]
    |z: Any, Of(_, (x, y)): Of<MulI, (Any, Any)>| (x == z).then(|| MulI::new(x, SubI::new(y.number(1), y))),
];

pub static MUL: StaticFolder<MulI> = associative!(MulI);
pub static AND: StaticFolder<AndI> = folder![..bitwise!(AndI), ..factor!("factor_or", AndI, OrI)];
pub static OR: StaticFolder<OrI> = folder![..bitwise!(OrI), ..factor!("factor_and", OrI, AndI)];
pub static XOR: StaticFolder<XOrI> = folder![..bitwise!(XOrI), ..factor!("factor_and", XOrI, AndI)];
pub static MIN_SIGNED: StaticFolder<MinSI> = folder![..associative!(MinSI), ..factor!("factor_max", MinSI, MaxSI)];
pub static MAX_SIGNED: StaticFolder<MaxSI> = folder![..associative!(MaxSI), ..factor!("factor_min", MaxSI, MinSI)];
pub static MIN_UNSIGNED: StaticFolder<MinUI> = folder![..associative!(MinUI), ..factor!("factor_max", MinUI, MaxUI)];
pub static MAX_UNSIGNED: StaticFolder<MaxUI> = folder![..associative!(MaxUI), ..factor!("factor_min", MaxUI, MinUI)];
