//! Bitwise logic: any two gates on the same two values, De Morgan's laws, and masks.

use super::*;

pub static RULES: RuleSet = RuleSet::new("arith.logic", &[&AND, &OR, &XOR, &ADD, &SUB]);

/// What each bit of a result counts for, where the bits of `x` and `y` are 00, 01, 10 and 11.
type Table = [i8; 4];
type Row = fn(i8, i8) -> i8;

const X: Table = [0, 0, 1, 1];
const Y: Table = [0, 1, 0, 1];
const BOTH: Table = [0, 0, 0, 1];
const EITHER: Table = [0, 1, 1, 1];
const JUST_ONE: Table = [0, 1, 1, 0];
const SUM: Table = [0, 1, 1, 2];

fn combined(a: Table, b: Table, row: Row) -> Table {
    std::array::from_fn(|index| row(a[index], b[index]))
}

/// An operand that is a function of two values, bit by bit.
#[derive(Clone, Copy)]
struct Gate<'a>(Any<'a>, Any<'a>, Table);

matcher! {
    Gate<'a> {
        AndI(x, y) => Self(x, y, BOTH),
        OrI(x, y) => Self(x, y, EITHER),
        XOrI(x, y) => Self(x, y, JUST_ONE),
    }
}

/// An operand that is a statement on a [`Gate`] and one of its inputs, and is itself a function bit by bit.
#[derive(Clone, Copy)]
struct TwoGates<'a>(Gate<'a>);

fn two_gates<'a>(Gate(x, y, table): Gate<'a>, input: Any, row: Row) -> Option<TwoGates<'a>> {
    let table = combined(table, X, row);
    (x == input && !table.contains(&-1)).then_some(TwoGates(Gate(x, y, table)))
}

matcher! {
    TwoGates<'a> {
        AndI(gate @ Gate, x) => two_gates(gate, x, |a, b| a & b),
        XOrI(gate @ Gate, x) => two_gates(gate, x, |a, b| a ^ b),
        SubI(x, gate @ Gate) => two_gates(gate, x, |a, b| b - a),
        SubI(gate @ Gate, x) => two_gates(gate, x, |a, b| a - b),
    }
}

fn not(x: Any) -> Draft<XOrI> {
    XOrI::new(x, x.number(-1))
}

impl Gate<'_> {
    /// `row` of this and the function `other`, if at most one statement gives that.
    fn combine(self, other: Table, row: Row) -> Option<Operand> {
        let Self(x, y, table) = self;
        Some(match combined(table, other, row) {
            [0, 0, 0, 0] => x.number(0).into(),
            X => x.into(),
            Y => y.into(),
            BOTH => AndI::new(x, y).into(),
            EITHER => OrI::new(x, y).into(),
            JUST_ONE => XOrI::new(x, y).into(),
            SUM => AddI::new(x, y).into(),
            [0, -1, 1, 0] => SubI::new(x, y).into(),
            [0, 0, 1, 0] => AndI::new(x, x.build().evaluate(not(y))?).into(),
            [0, 1, 0, 0] => AndI::new(y, x.build().evaluate(not(x))?).into(),
            _ => return None,
        })
    }
}

/// The rules of a statement that works out `$row` of its operands' tables.
macro_rules! gates {
    (both, $row:expr) => {
        folder![
            #[rule(name = "two_gates")]
            |a @ Gate, b @ Gate| if (a.0, a.1) == (b.0, b.1) {
                a.combine(b.2, $row)
            }
        ]
    };
    ($row:expr) => {
        folder![
            #[rule(name = "gate_and_input")]
            |gate @ Gate, x| if gate.0 == x {
                gate.combine(X, $row)
            },
            #[rule(name = "three_gates", explore)]
            |made @ two @ TwoGates, z| {
                let gate = two.0;
                let input = if gate.0 == z { X } else { (gate.1 == z).then_some(Y)? };
                gate.combine(input, $row).or((combined(gate.2, input, $row) == gate.2).then(|| made.into()))
            },
            ..gates!(both, $row),
        ]
    };
}

macro_rules! de_morgan {
    ($dual:ident) => {
        folder![
            #[rule(name = "de_morgan", exact, explore)]
            |XOrI(x, ones @ Ones), XOrI(y, Ones)| XOrI::new($dual::new(x, y), ones),
            #[rule(name = "de_morgan_constant", exact, explore)]
            |XOrI(x, ones @ Ones), c @ Const| XOrI::new($dual::new(x, not(c.any())), ones),
        ]
    };
}

static AND: StaticFolder<AndI> = folder![
    ..gates!(|a, b| a & b),
    ..de_morgan!(OrI),
    #[rule(name = "mask_before_or", exact, explore)]
    |OrI(x, a @ Const), b @ Const| OrI::new(AndI::new(x, b), AndI::new(a, b)),
    #[rule(name = "mask_before_xor", exact, explore)]
    |XOrI(x, a @ Const), b @ Const| XOrI::new(AndI::new(x, b), AndI::new(a, b)),
];

static OR: StaticFolder<OrI> = folder![
    ..gates!(|a, b| a | b),
    ..de_morgan!(AndI),
    #[rule(name = "set_before_and", exact, explore)]
    |AndI(x, a @ Const), b @ Const| AndI::new(OrI::new(x, b), OrI::new(a, b)),
    #[rule(name = "set_before_xor", exact, explore)]
    |XOrI(x, a @ Const), b @ Const| XOrI::new(OrI::new(x, b), AndI::new(a, not(b.any()))),
];

static XOR: StaticFolder<XOrI> = folder![
    ..gates!(|a, b| a ^ b),
    #[rule(name = "set_as_flip", exact, explore)]
    |OrI(x, a @ Const), b @ Const| XOrI::new(AndI::new(x, not(a.any())), XOrI::new(a, b)),
    #[rule(name = "not_and", exact, explore)]
    |AndI(x, y), Ones| OrI::new(not(x), not(y)),
    #[rule(name = "not_or", exact, explore)]
    |OrI(x, y), Ones| AndI::new(not(x), not(y)),
];

static ADD: StaticFolder<AddI> = gates!(both, |a, b| a + b);

static SUB: StaticFolder<SubI> = folder![
    ..gates!(both, |a, b| a - b),
    #[rule(name = "input_less_gate")]
    |x, gate @ Gate| if gate.0 == x {
        gate.combine(X, |a, b| b - a)
    },
    #[rule(name = "sum_less_gate")]
    |AddI(x, y), gate @ Gate| if (gate.0, gate.1) == (x, y) {
        gate.combine(SUM, |a, b| b - a)
    },
];
