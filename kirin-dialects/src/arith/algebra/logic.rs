//! Bitwise logic: any two gates on the same two values, De Morgan's laws, and masks.

use kirin_fold::prelude::*;

use crate::arith::{AddI, AndI, OrI, SubI, XOrI};

/// What each bit of a result counts for, where the bits of `x` and `y` are 00, 01, 10 and 11.
type Table = [i8; 4];

const X: Table = [0, 0, 1, 1];
const Y: Table = [0, 1, 0, 1];
const AND_TABLE: Table = [0, 0, 0, 1];
const OR_TABLE: Table = [0, 1, 1, 1];
const XOR_TABLE: Table = [0, 1, 1, 0];
const SUM: Table = [0, 1, 1, 2];

fn combined(first: Table, second: Table, operation: fn(i8, i8) -> i8) -> Table {
    std::array::from_fn(|row| operation(first[row], second[row]))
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
        Of(_, (x, y)): Of<AndI, (Any<'a>, Any<'a>)> => Some(Self { x, y, table: AND_TABLE }),
        Of(_, (x, y)): Of<OrI, (Any<'a>, Any<'a>)> => Some(Self { x, y, table: OR_TABLE }),
        Of(_, (x, y)): Of<XOrI, (Any<'a>, Any<'a>)> => Some(Self { x, y, table: XOR_TABLE }),
    }
}

/// An operand that is a statement on a [`Gate`] and one of its inputs, and is itself a function bit by bit.
#[derive(Clone, Copy)]
struct TwoGates<'a>(Gate<'a>);

impl<'a> TwoGates<'a> {
    fn new(gate: Gate<'a>, input: Any<'a>, operation: fn(i8, i8) -> i8) -> Option<Self> {
        let table = combined(gate.table, X, operation);
        (gate.x == input && !table.contains(&-1)).then_some(Self(Gate { table, ..gate }))
    }
}

matcher! {
    TwoGates<'a> {
        Of(_, (gate, x)): Of<AndI, (Gate<'a>, Any<'a>)> => Self::new(gate, x, |a, b| a & b),
        Of(_, (gate, x)): Of<XOrI, (Gate<'a>, Any<'a>)> => Self::new(gate, x, |a, b| a ^ b),
        Of(_, (x, gate)): Of<SubI, (Any<'a>, Gate<'a>)> => Self::new(gate, x, |gate, x| x - gate),
        Of(_, (gate, x)): Of<SubI, (Gate<'a>, Any<'a>)> => Self::new(gate, x, |gate, x| gate - x),
    }
}

impl Gate<'_> {
    /// `operation` on this and the function `other`, if at most one statement gives that.
    fn combine(self, other: Table, operation: fn(i8, i8) -> i8) -> Option<Operand> {
        let Self { x, y, table } = self;
        let not = |value: Any<'_>| {
            Constant::lanewise(value.ty().clone(), [value.as_constant()?], |[lane]| Some((!lane.as_int()?).into()))
        };
        Some(match combined(table, other, operation) {
            [0, 0, 0, 0] => x.number(0).into(),
            X => x.into(),
            Y => y.into(),
            AND_TABLE => AndI::new(x, y).into(),
            OR_TABLE => OrI::new(x, y).into(),
            XOR_TABLE => XOrI::new(x, y).into(),
            SUM => AddI::new(x, y).into(),
            [0, -1, 1, 0] => SubI::new(x, y).into(),
            [0, 0, 1, 0] => AndI::new(x, not(y)?).into(),
            [0, 1, 0, 0] => AndI::new(y, not(x)?).into(),
            _ => return None,
        })
    }

    fn has_inputs_of(self, other: Self) -> bool {
        self.x == other.x && self.y == other.y
    }
}

/// The rules of a statement that works out `$operation` on its operands' tables.
macro_rules! gates {
    ($operation:expr) => {
        folder![
            #[rule(name = "gate_and_input")]
            |gate: Gate, x: Any| (gate.x == x).then(|| gate.combine(X, $operation)),
            #[rule(name = "three_gates", explore)]
            |Both(made, TwoGates(gate)): Both<Any, TwoGates>, z: Any| {
                let (_, input) = [(gate.x, X), (gate.y, Y)].into_iter().find(|(input, _)| *input == z)?;
                let changes_nothing = combined(gate.table, input, $operation) == gate.table;
                gate.combine(input, $operation).or_else(|| changes_nothing.then(|| made.into()))
            },
            ..gates!(both, $operation),
        ]
    };
    (both, $operation:expr) => {
        folder![
            #[rule(name = "two_gates")]
            |a: Gate, b: Gate| a.has_inputs_of(b).then(|| a.combine(b.table, $operation)),
        ]
    };
}

macro_rules! de_morgan {
    ($dual:ident) => {
        folder![
            #[rule(name = "de_morgan", exact, explore)]
            |Of(_, (x, ones)): Of<XOrI, (Any, Ones)>, Of(_, (y, _)): Of<XOrI, (Any, Ones)>| XOrI::new(
                $dual::new(x, y),
                ones
            ),
            #[rule(name = "de_morgan_constant", exact, explore)]
            |Of(_, (x, ones)): Of<XOrI, (Any, Ones)>, c: Const| Some(XOrI::new(
                $dual::new(x, c.map(|c: Int| !c)?),
                ones
            )),
        ]
    };
}

pub static AND: StaticFolder<AndI> = folder![
    ..gates!(|a, b| a & b),
    ..de_morgan!(OrI),
    #[rule(name = "mask_before_or", exact, explore)]
    |Of(_, (x, a)): Of<OrI, (Any, Const)>, b: Const| Some(OrI::new(AndI::new(x, b), a.zip(b, |a: Int, b| a & b)?)),
    #[rule(name = "mask_before_xor", exact, explore)]
    |Of(_, (x, a)): Of<XOrI, (Any, Const)>, b: Const| Some(XOrI::new(AndI::new(x, b), a.zip(b, |a: Int, b| a & b)?)),
];

pub static OR: StaticFolder<OrI> = folder![
    ..gates!(|a, b| a | b),
    ..de_morgan!(AndI),
    #[rule(name = "set_before_and", exact, explore)]
    |Of(_, (x, a)): Of<AndI, (Any, Const)>, b: Const| Some(AndI::new(OrI::new(x, b), a.zip(b, |a: Int, b| a | b)?)),
    #[rule(name = "set_before_xor", exact, explore)]
    |Of(_, (x, a)): Of<XOrI, (Any, Const)>, b: Const| Some(XOrI::new(OrI::new(x, b), a.zip(b, |a: Int, b| a & !b)?)),
];

pub static XOR: StaticFolder<XOrI> = folder![
    ..gates!(|a, b| a ^ b),
    #[rule(name = "set_as_flip", exact, explore)]
    |Of(_, (x, a)): Of<OrI, (Any, Const)>, b: Const| Some(XOrI::new(
        AndI::new(x, a.map(|a: Int| !a)?),
        a.zip(b, |a: Int, b| a ^ b)?
    )),
    #[rule(name = "not_and", exact, explore)]
    |Of(_, (x, y)): Of<AndI, (Any, Any)>, ones: Ones| OrI::new(XOrI::new(x, ones), XOrI::new(y, ones)),
    #[rule(name = "not_or", exact, explore)]
    |Of(_, (x, y)): Of<OrI, (Any, Any)>, ones: Ones| AndI::new(XOrI::new(x, ones), XOrI::new(y, ones)),
];

pub static ADD: StaticFolder<AddI> = gates!(both, |a, b| a + b);

pub static SUB: StaticFolder<SubI> = folder![
    ..gates!(both, |a, b| a - b),
    #[rule(name = "input_less_gate")]
    |x: Any, gate: Gate| (gate.x == x).then(|| gate.combine(X, |gate, x| x - gate)),
    #[rule(name = "sum_less_gate")]
    |Of(_, (x, y)): Of<AddI, (Any, Any)>, gate: Gate| (gate.x == x && gate.y == y)
        .then(|| gate.combine(SUM, |gate, sum| sum - gate)),
];
