//! Reassociation and factoring. They only explore: what they bring together, other rules then cancel or merge.

use super::*;

pub static RULES: RuleSet = RuleSet::new(
    "arith.regroup",
    &[
        &ASSOCIATIVE,
        &SHIFTED_ALIKE,
        &ADD,
        &SUB,
        &factor!("factor_or", AndI, OrI),
        &factor!("factor_and", OrI, AndI),
        &factor!("factor_and", XOrI, AndI),
        &factor!("factor_max", MinSI, MaxSI),
        &factor!("factor_min", MaxSI, MinSI),
        &factor!("factor_max", MinUI, MaxUI),
        &factor!("factor_min", MaxUI, MinUI),
    ],
);

static ASSOCIATIVE: RuleSet = for_each!(
    [AddI, SubI, MulI, AndI, OrI, XOrI, ShLI, ShRUI, ShRSI, MinSI, MaxSI, MinUI, MaxUI],
    folder![
        // (x op y) op z = (x op z) op y
        #[rule(name = "reassociate", exact, explore)]
        |This(x, y), z| This::new(This::new(x, z), y)
    ]
);

/// The rule for `$op` that takes out a common operand: `(x inner z) op (y inner z) = (x op y) inner z`.
macro_rules! factor {
    ($name:literal, $op:ident, $inner:ident) => {
        (folder![
            #[rule(name = $name, exact, explore)]
            |$inner(x, z), $inner(y, z)| $inner::new($op::new(x, y), z)
        ] as StaticFolder<$op>)
    };
}

static SHIFTED_ALIKE: RuleSet = for_each!(
    [AndI, OrI, XOrI],
    folder![
        ..factor!("factor_shl", This, ShLI),
        ..factor!("factor_shrui", This, ShRUI),
        ..factor!("factor_shrsi", This, ShRSI)
    ]
);

// This lets `RULES` name the macro above its definition.
use factor;

static ADD: StaticFolder<AddI> = folder![
    ..factor!("factor_mul", AddI, MulI),
    ..factor!("factor_shl", AddI, ShLI),
    // (x - y) + z = (x + z) - y
    #[rule(name = "add_to_minuend", exact, explore)]
    |SubI(x, y), z| SubI::new(AddI::new(x, z), y),
    // (x - y) + z = (z - y) + x
    #[rule(name = "subtract_from_addend", exact, explore)]
    |SubI(x, y), z| AddI::new(SubI::new(z, y), x),
    // x * y + x = x * (y + 1)
    #[rule(name = "one_more_time", exact, explore)]
    |MulI(x, y), x| MulI::new(x, AddI::new(y, y.number(1))),
];

static SUB: StaticFolder<SubI> = folder![
    ..factor!("factor_mul", SubI, MulI),
    ..factor!("factor_shl", SubI, ShLI),
    // (x + y) - z = (x - z) + y
    #[rule(name = "subtract_from_addend", exact, explore)]
    |AddI(x, y), z| AddI::new(SubI::new(x, z), y),
    // x - (y + z) = (x - y) - z
    #[rule(name = "subtract_sum", exact, explore)]
    |x, AddI(y, z)| SubI::new(SubI::new(x, y), z),
    // (x - y) - z = x - (y + z)
    #[rule(name = "gather_subtrahends", exact, explore)]
    |SubI(x, y), z| SubI::new(x, AddI::new(y, z)),
    // x - (y - z) = (x - y) + z
    #[rule(name = "subtract_difference", exact, explore)]
    |x, SubI(y, z)| AddI::new(SubI::new(x, y), z),
    // x - (y - z) = x + (z - y)
    #[rule(name = "turn_difference", exact, explore)]
    |x, SubI(y, z)| AddI::new(x, SubI::new(z, y)),
    // x * y - x = x * (y - 1)
    #[rule(name = "one_time_less", exact, explore)]
    |MulI(x, y), x| MulI::new(x, AddI::new(y, y.number(-1))),
    // x - x * y = x * (1 - y)
    #[rule(name = "less_a_multiple", exact, explore)]
    |x, MulI(x, y)| MulI::new(x, SubI::new(y.number(1), y)),
];
