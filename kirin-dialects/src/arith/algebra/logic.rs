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

/// An operand that is a statement on a [`Gate`] and one of its inputs, and is itself a function bit by bit.
#[derive(Clone, Copy)]
struct TwoGates<'a> {
    x: Any<'a>,
    y: Any<'a>,
    table: Table,
}

/// The table of a statement on a gate and its input `x`. A difference that borrows has none, since it is not bitwise.
fn with_input(gate: Table, combine: Combine) -> Option<Table> {
    let table = combined(gate, X, combine);
    if table.contains(&-1) { None } else { Some(table) }
}

matcher! {
    TwoGates<'a> {
        AndI(Gate { x, y, table }, x) => Self { x, y, table: with_input(table, |a, b| a & b)? },
        XOrI(Gate { x, y, table }, x) => Self { x, y, table: with_input(table, |a, b| a ^ b)? },
        SubI(x, Gate { x, y, table }) => Self { x, y, table: with_input(table, |a, b| b - a)? },
        SubI(Gate { x, y, table }, x) => Self { x, y, table: with_input(table, |a, b| a - b)? },
    }
}

fn not(x: Any) -> Draft<XOrI> {
    XOrI::new(x, x.number(-1))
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

/// The rules of a statement that does `$combine` to its operands' tables. With `both`, only the rule for two gates.
macro_rules! gates {
    (both, $combine:expr) => {
        folder![
            // For instance, (x | y) ^ (x & y) = x ^ y, and (x ^ y) + (x & y) = x | y.
            #[rule(name = "two_gates")]
            |Gate { x, y, table: a }, Gate { x, y, table: b }| in_one_statement(x, y, combined(a, b, $combine))
        ]
    };
    ($combine:expr) => {
        folder![
            // For instance, (x ^ y) | x = x | y.
            #[rule(name = "gate_and_input")]
            |Gate { x, y, table }, x| in_one_statement(x, y, combined(table, X, $combine)),
            // For instance, ((x & y) ^ x) | y = x | y.
            #[rule(name = "three_gates", explore)]
            |made @ TwoGates { x, y, table }, z| {
                let input = if x == z {
                    X
                } else if y == z {
                    Y
                } else {
                    return None;
                };
                let merged = combined(table, input, $combine);
                match in_one_statement(x, y, merged) {
                    None if merged == table => Some(made.into()),
                    answer => answer,
                }
            },
            ..gates!(both, $combine),
        ]
    };
}

/// De Morgan's laws, for the statement of which `$dual` is the dual.
macro_rules! de_morgan {
    ($dual:ident) => {
        folder![
            // ~x & ~y = ~(x | y), and ~x | ~y = ~(x & y)
            #[rule(name = "de_morgan", exact, explore)]
            |XOrI(x, ones @ Ones), XOrI(y, Ones)| XOrI::new($dual::new(x, y), ones),
            // ~x & c = ~(x | ~c), and ~x | c = ~(x & ~c)
            #[rule(name = "de_morgan_constant", exact, explore)]
            |XOrI(x, ones @ Ones), c @ Const| XOrI::new($dual::new(x, not(c.any())), ones),
        ]
    };
}

static AND: StaticFolder<AndI> = folder![
    ..gates!(|a, b| a & b),
    ..de_morgan!(OrI),
    // (x | a) & b = (x & b) | (a & b)
    #[rule(name = "mask_before_or", exact, explore)]
    |OrI(x, a @ Const), b @ Const| OrI::new(AndI::new(x, b), AndI::new(a, b)),
    // (x ^ a) & b = (x & b) ^ (a & b)
    #[rule(name = "mask_before_xor", exact, explore)]
    |XOrI(x, a @ Const), b @ Const| XOrI::new(AndI::new(x, b), AndI::new(a, b)),
];

static OR: StaticFolder<OrI> = folder![
    ..gates!(|a, b| a | b),
    ..de_morgan!(AndI),
    // (x & a) | b = (x | b) & (a | b)
    #[rule(name = "set_before_and", exact, explore)]
    |AndI(x, a @ Const), b @ Const| AndI::new(OrI::new(x, b), OrI::new(a, b)),
    // (x ^ a) | b = (x | b) ^ (a & ~b)
    #[rule(name = "set_before_xor", exact, explore)]
    |XOrI(x, a @ Const), b @ Const| XOrI::new(OrI::new(x, b), AndI::new(a, not(b.any()))),
];

static XOR: StaticFolder<XOrI> = folder![
    ..gates!(|a, b| a ^ b),
    // (x | a) ^ b = (x & ~a) ^ (a ^ b)
    #[rule(name = "set_as_flip", exact, explore)]
    |OrI(x, a @ Const), b @ Const| XOrI::new(AndI::new(x, not(a.any())), XOrI::new(a, b)),
    // ~(x & y) = ~x | ~y
    #[rule(name = "not_and", exact, explore)]
    |AndI(x, y), Ones| OrI::new(not(x), not(y)),
    // ~(x | y) = ~x & ~y
    #[rule(name = "not_or", exact, explore)]
    |OrI(x, y), Ones| AndI::new(not(x), not(y)),
];

static ADD: StaticFolder<AddI> = gates!(both, |a, b| a + b);

static SUB: StaticFolder<SubI> = folder![
    ..gates!(both, |a, b| a - b),
    // For instance, x - (x & c) = x & ~c.
    #[rule(name = "input_less_gate")]
    |x, Gate { x, y, table }| in_one_statement(x, y, combined(X, table, |a, b| a - b)),
    // For instance, (x + y) - (x & y) = x | y.
    #[rule(name = "sum_less_gate")]
    |AddI(x, y), Gate { x, y, table }| in_one_statement(x, y, combined(SUM, table, |a, b| a - b)),
];
