//! `py.binop`: the thirteen binary operators.

mod rules;
mod typing;

use super::declare::prelude::*;
use crate::BinaryOp;
use crate::value::{machine_binary, small_binary};

python_dialect! {
    /// The `py.binop` dialect.
    BinOp = "py.binop",
    statements(Add, Sub, Mult, Div, FloorDiv, Mod, Pow, LShift, RShift, BitAnd, BitOr, BitXor, MatMult),
    folders(
        rules::ADD, rules::SUB, rules::MULT, rules::DIV, rules::FLOOR_DIV, rules::MOD, rules::POW, rules::LSHIFT, rules::RSHIFT,
        rules::BIT_AND, rules::BIT_OR, rules::BIT_XOR,
    ),
    tables(LOWERING, TYPES, JULIA)
}

/// The meaning of every operator, with fast paths for two machine ints and for two floats.
#[inline(always)]
fn compute(op: BinaryOp, in_place: bool, operands: Borrowed<'_>) -> impl Output + use<> {
    if let Some((a, b)) = both(operands, Datum::as_i64)
        && let Some(result) = small_binary(op, a, b)
    {
        return Either::Left(Scalar::Int(result));
    }
    if let Some((a, b)) = both(operands, Datum::as_f64)
        && let Some(result) = machine_binary(op, a, b)
    {
        return Either::Left(Scalar::Float(result));
    }
    Either::Right(SlowPath(move |operands: Borrowed<'_>| in_general(op, in_place, operands)))
}

fn in_general(op: BinaryOp, in_place: bool, operands: Borrowed<'_>) -> Outcome<Datum> {
    on_values(operands, |[a, b]| {
        let limit = operands.is_folding().into();
        let changes_list = in_place && matches!(a, PyValue::List(_));
        let result = if changes_list { a.binary_in_place(op, &b, limit) } else { a.binary(op, &b, limit) };
        result.map(Datum::from)
    })
}

macro_rules! operators {
    ($($(#[$meta:meta])* $name:ident = $text:literal, $julia:literal $(or $in_place:literal)?;)*) => {
        $(operation! {
            $(#[$meta])*
            #[statement(name = $text, pure_if = |this, lookup| typing::cannot_raise(BinaryOp::$name, lookup, this.lhs, this.rhs))]
            #[statement(meaning = |this: &Self, operands: Borrowed<'_>| compute(BinaryOp::$name, this.in_place, operands))]
            $name(lhs, rhs) {
                /// Whether it is an augmented assignment, which changes a list on the left.
                #[attribute(unit)]
                pub in_place: bool,
            }
        })*

        /// The statement for `lhs op rhs`, or for `lhs op= rhs`.
        pub(super) fn draft(op: BinaryOp, lhs: Value, rhs: Value, in_place: bool) -> Draft {
            let in_place = in_place && matches!(op, BinaryOp::Add | BinaryOp::Mult);
            match op {
                $(BinaryOp::$name => $name::new_with(lhs, rhs, in_place).erase(),)*
            }
        }

        static TYPES: Table<PyType> = Table::new(INFER, |table| {
            $(infer::result(table, |this: &$name, operands| typing::result(BinaryOp::$name, this.in_place, this.rhs, operands));)*
        });

        static JULIA: Emitters = Emitters::new(|table| {
            $(table.on(|_this: &$name, out| {
                $(if _this.in_place {
                    return Ok(out.call($in_place));
                })?
                Ok(out.call($julia))
            });)*
        });
    };
}

operators! {
    /// `a + b`.
    Add = "add", "Py.add" or "Py.iadd";
    /// `a - b`.
    Sub = "sub", "Py.sub";
    /// `a * b`.
    #[statement(cost = 3)]
    Mult = "mult", "Py.mult" or "Py.imult";
    /// `a / b`.
    Div = "div", "Py.div";
    /// `a // b`.
    FloorDiv = "floordiv", "Py.floordiv";
    /// `a % b`.
    Mod = "mod", "Py.mod";
    /// `a ** b`.
    Pow = "pow", "Py.pow";
    /// `a << b`.
    LShift = "lshift", "Py.lshift";
    /// `a >> b`.
    RShift = "rshift", "Py.rshift";
    /// `a & b`.
    BitAnd = "bitand", "Py.bitand";
    /// `a | b`.
    BitOr = "bitor", "Py.bitor";
    /// `a ^ b`.
    BitXor = "bitxor", "Py.bitxor";
    /// `a @ b`, which only users' types have.
    MatMult = "matmult", "Py.matmult";
}

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.expression(|lowering, expr| {
        let ExprKind::Binary(left, op, right) = &expr.kind else { return Ok(None) };
        let lhs = lowering.expr(left)?;
        let rhs = lowering.expr(right)?;
        lowering.emit(draft(*op, lhs, rhs, false)).map(Some)
    });
});
