//! Bitwise logic: any two gates on the same two values, De Morgan's laws, and masks.
//!
//! Gates are merged by their truth tables. A bitwise function of `x` and `y` is the sum, over all bit positions, of the
//! position's weight times the table's entry for the two bits there. That is linear in the table, so sums and
//! differences of gates have tables too, with entries beyond 0 and 1. Two expressions with one table are equal, which
//! gives the identities of linear mixed Boolean-arithmetic, such as `(x & y) + (x | y) = x + y`.

use super::*;

pub static RULES: RuleSet = RuleSet::new("arith.logic", &[&AND, &OR, &XOR, &ADD, &SUB]);

/// What each bit of a result counts for, where the bits of `x` and `y` are 00, 01, 10 and 11.
type Table = [i8; 4];

/// What a statement does to one entry of each operand's table.
type Combine = fn(i8, i8) -> i8;

const X: Table = [0, 0, 1, 1];
const Y: Table = [0, 1, 0, 1];
const BOTH: Table = [0, 0, 0, 1];
const EITHER: Table = [0, 1, 1, 1];
const JUST_ONE: Table = [0, 1, 1, 0];
const SUM: Table = [0, 1, 1, 2];
const DIFFERENCE: Table = [0, -1, 1, 0];
const NOT_X: Table = [1, 1, 0, 0];
const X_OR_NOT_Y: Table = [1, 0, 1, 1];
const Y_OR_NOT_X: Table = [1, 1, 0, 1];
const ONLY_X: Table = [0, 0, 1, 0];
const ONLY_Y: Table = [0, 1, 0, 0];
const NEVER: Table = [0, 0, 0, 0];

fn combined(a: Table, b: Table, combine: Combine) -> Table {
    std::array::from_fn(|index| combine(a[index], b[index]))
}

/// An operand that is a function of `x` and `y`, bit by bit.
#[derive(Clone, Copy)]
struct Gate<'a> {
    x: Any<'a>,
    y: Any<'a>,
    table: Table,
}

matcher! {
    Gate<'a> {
        AndI(x, y) => Self { x, y, table: BOTH },
        OrI(x, y) => Self { x, y, table: EITHER },
        XOrI(x, y) => Self { x, y, table: JUST_ONE },
    }
}

/// The same, where an input or the output may be complemented.
#[derive(Clone, Copy)]
struct AnyGate<'a> {
    x: Any<'a>,
    y: Any<'a>,
    table: Table,
}

matcher! {
    AnyGate<'a> {
        Gate { x, y, table } => Self { x, y, table },
        XOrI(Gate { x, y, table }, Ones) => Self { x, y, table: complement(table) },
        AndI(x, XOrI(y, Ones)) => Self { x, y, table: ONLY_X },
        AndI(y, XOrI(x, Ones)) => Self { x, y, table: ONLY_Y },
        OrI(x, XOrI(y, Ones)) => Self { x, y, table: X_OR_NOT_Y },
        OrI(y, XOrI(x, Ones)) => Self { x, y, table: Y_OR_NOT_X },
    }
}

/// An operand that is `outer(inner(x, y), z)`.
#[derive(Clone, Copy)]
struct TwoGates<'a> {
    x: Any<'a>,
    inner: Operator,
    y: Any<'a>,
    outer: Operator,
    z: Any<'a>,
}

matcher! {
    TwoGates<'a> {
        AndI(Bitwise(inner, x, y), z) => Self { x, inner, y, outer: And, z },
        OrI(Bitwise(inner, x, y), z) => Self { x, inner, y, outer: Or, z },
    }
}

fn complement(table: Table) -> Table {
    table.map(|entry| 1 - entry)
}

/// The function of `x` and `y` that has this table, if at most one statement gives it.
fn in_one_statement(x: Any, y: Any, table: Table) -> Option<Operand> {
    Some(match table {
        NEVER => x.number(0).into(),
        X => x.into(),
        Y => y.into(),
        BOTH => AndI::new(x, y).into(),
        EITHER => OrI::new(x, y).into(),
        JUST_ONE => XOrI::new(x, y).into(),
        SUM => AddI::new(x, y).into(),
        DIFFERENCE => SubI::new(x, y).into(),
        // These are one statement only if the complement folds.
        ONLY_X => AndI::new(x, x.build().evaluate(not(y))?).into(),
        ONLY_Y => AndI::new(y, x.build().evaluate(not(x))?).into(),
        _ => return None,
    })
}

/// The same in at most two statements. It is exact if it still has both inputs, and so their poison.
fn in_two_statements(x: Any, y: Any, table: Table) -> Option<ExactIf<Operand>> {
    let answer = match table {
        ONLY_X => AndI::new(x, not(y)).into(),
        ONLY_Y => AndI::new(y, not(x)).into(),
        X_OR_NOT_Y => OrI::new(x, not(y)).into(),
        Y_OR_NOT_X => OrI::new(y, not(x)).into(),
        _ if let Some(one) = in_one_statement(x, y, table) => one,
        _ if let Some(one) = in_one_statement(x, y, complement(table)) => XOrI::new(one, x.number(-1)).into(),
        _ => SubI::new(x.number(0), in_one_statement(x, y, table.map(|entry| -entry))?).into(),
    };
    let [neither, only_y, only_x, both] = table;
    Some(ExactIf((neither, only_y) != (only_x, both) && (neither, only_x) != (only_y, both), answer))
}

/// The rules of a statement that does `$combine` to its operands' tables.
macro_rules! gates {
    ($combine:expr) => {
        folder![
            // For instance, (x | y) ^ (x & y) = x ^ y, and (x ^ y) + (x & y) = x | y.
            #[rule(name = "two_gates")]
            |Gate { x, y, table: a }, Gate { x, y, table: b }| in_one_statement(x, y, combined(a, b, $combine)),
            // For instance, (x & ~y) | (~x & y) = x ^ y.
            #[rule(name = "any_two_gates", exact, explore)]
            |AnyGate { x, y, table: a }, AnyGate { x, y, table: b }| in_two_statements(x, y, combined(a, b, $combine)),
            // For instance, (x & ~y) + y = x | y.
            #[rule(name = "any_gate_and_input", exact, explore)]
            |AnyGate { x, y, table }, x| in_two_statements(x, y, combined(table, X, $combine)),
        ]
    };
}

/// The same, with the further rules of a bitwise statement.
macro_rules! bitwise_gates {
    ($combine:expr) => {
        folder![
            // For instance, (x ^ y) | x = x | y.
            #[rule(name = "gate_and_input")]
            |Gate { x, y, table }, x| in_one_statement(x, y, combined(table, X, $combine)),
            // For instance, (x & y) | ~x = y | ~x.
            #[rule(name = "gate_and_complement", exact, explore)]
            |Gate { x, y, table }, XOrI(x, Ones)| in_two_statements(x, y, combined(table, NOT_X, $combine)),
            ..gates!($combine),
        ]
    };
}

/// The rules of `$op`, whose dual is `$dual`, and which leaves alone the bits of `$unit`.
macro_rules! lattice {
    ($op:ident, $dual:ident, $unit:literal) => {
        folder![
            // ~x & ~y = ~(x | y), and ~x | ~y = ~(x & y)
            #[rule(name = "de_morgan", exact, explore)]
            |XOrI(x, ones @ Ones), XOrI(y, Ones)| XOrI::new($dual::new(x, y), ones),
            // ~x & c = ~(x | ~c), and ~x | c = ~(x & ~c)
            #[rule(name = "de_morgan_constant", exact, explore)]
            |XOrI(x, ones @ Ones), c @ Const| XOrI::new($dual::new(x, not(c.any())), ones),
            // x & f(x) = x & f(-1), and x | f(x) = x | f(0), for a bitwise f.
            #[rule(name = "decided_inside", exact, explore)]
            |x, TwoGates { x, inner, y, outer, z }| $op::new(x, outer.draft(inner.draft(x.number($unit), y), z)),
        ]
    };
}

static AND: StaticFolder<AndI> = folder![
    ..bitwise_gates!(|a, b| a & b),
    ..lattice!(AndI, OrI, -1),
    // (x | a) & b = (x & b) | (a & b)
    #[rule(name = "mask_before_or", exact, explore)]
    |OrI(x, a @ Const), b @ Const| OrI::new(AndI::new(x, b), AndI::new(a, b)),
    // (x ^ a) & b = (x & b) ^ (a & b)
    #[rule(name = "mask_before_xor", exact, explore)]
    |XOrI(x, a @ Const), b @ Const| XOrI::new(AndI::new(x, b), AndI::new(a, b)),
];

static OR: StaticFolder<OrI> = folder![
    ..bitwise_gates!(|a, b| a | b),
    ..lattice!(OrI, AndI, 0),
    // (x & a) | b = (x | b) & (a | b)
    #[rule(name = "set_before_and", exact, explore)]
    |AndI(x, a @ Const), b @ Const| AndI::new(OrI::new(x, b), OrI::new(a, b)),
    // (x ^ a) | b = (x | b) ^ (a & ~b)
    #[rule(name = "set_before_xor", exact, explore)]
    |XOrI(x, a @ Const), b @ Const| XOrI::new(OrI::new(x, b), AndI::new(a, not(b.any()))),
];

static XOR: StaticFolder<XOrI> = folder![
    ..bitwise_gates!(|a, b| a ^ b),
    // (x | a) ^ b = (x & ~a) ^ (a ^ b)
    #[rule(name = "set_as_flip", exact, explore)]
    |OrI(x, a @ Const), b @ Const| XOrI::new(AndI::new(x, not(a.any())), XOrI::new(a, b)),
    // ~(x >>s n) = ~x >>s n
    #[rule(name = "not_shift", exact, explore)]
    |ShRSI(x, n), Ones| ShRSI::new(not(x), n),
    // ~(x & y) = ~x | ~y
    #[rule(name = "not_and", exact, explore)]
    |AndI(x, y), Ones| OrI::new(not(x), not(y)),
    // ~(x | y) = ~x & ~y
    #[rule(name = "not_or", exact, explore)]
    |OrI(x, y), Ones| AndI::new(not(x), not(y)),
];

static ADD: StaticFolder<AddI> = gates!(|a, b| a + b);

static SUB: StaticFolder<SubI> = folder![
    ..gates!(|a, b| a - b),
    // For instance, x - (x & c) = x & ~c.
    #[rule(name = "input_less_gate")]
    |x, Gate { x, y, table }| in_one_statement(x, y, combined(X, table, |a, b| a - b)),
    // For instance, x - (x & ~y) = x & y.
    #[rule(name = "input_less_any_gate", exact, explore)]
    |x, AnyGate { x, y, table }| in_two_statements(x, y, combined(X, table, |a, b| a - b)),
    // For instance, (x + y) - (x & y) = x | y.
    #[rule(name = "sum_less_gate")]
    |AddI(x, y), Gate { x, y, table }| in_one_statement(x, y, combined(SUM, table, |a, b| a - b)),
];
