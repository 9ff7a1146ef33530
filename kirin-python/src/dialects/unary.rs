//! `py.unary`: `+x`, `-x`, `not x` and `~x`.

use super::declare::prelude::*;
use crate::UnaryOp;

python_dialect! {
    /// The `py.unary` dialect.
    Unary = "py.unary", statements(UAdd, USub, Not, Invert), folders(UADD, USUB, NOT, INVERT), tables(LOWERING, TYPES, JULIA)
}

macro_rules! unary {
    ($($(#[$meta:meta])* $name:ident = $text:literal, $safe:ident;)*) => {$(
        operation! {
            $(#[$meta])*
            #[statement(name = $text, pure_if = |this, lookup| is::<$safe>(lookup, this.value))]
            #[statement(meaning = |value: PyValue| -> Outcome { Ok(value.unary(UnaryOp::$name)?) })]
            $name(value)
        }
    )*};
}

unary! {
    /// `+x`.
    UAdd = "uadd", Numbers;
    /// `-x`.
    USub = "usub", Numbers;
    /// `not x`.
    Not = "not", FixedTruth;
    /// `~x`.
    Invert = "invert", Integral;
}

static UADD: StaticFolder<UAdd> = folder![
    // +x = x, but not for a bool: `+True` is 1.
    #[rule(name = "number", exact)]
    |x: Typed<IntsOrFloats>| x
];
static USUB: StaticFolder<USub> = folder![
    // -(-x) = x
    #[rule(name = "twice", exact)]
    |USub(x @ Typed::<IntsOrFloats>)| x
];
static NOT: StaticFolder<Not> = folder![
    // not not x = x
    #[rule(name = "twice", exact)]
    |Not(x @ Typed::<Bools>)| x
];
static INVERT: StaticFolder<Invert> = folder![
    // ~~x = x
    #[rule(name = "twice", exact)]
    |Invert(x @ Typed::<Ints>)| x
];

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.expression(|lowering, expr| {
        let ExprKind::Unary(op, operand) = &expr.kind else { return Ok(None) };
        let value = lowering.expr(operand)?;
        let draft = match op {
            UnaryOp::UAdd => UAdd::new(value).erase(),
            UnaryOp::USub => USub::new(value).erase(),
            UnaryOp::Not => Not::new(value).erase(),
            UnaryOp::Invert => Invert::new(value).erase(),
        };
        lowering.emit(draft).map(Some)
    });
});

/// The type of arithmetic on one number.
pub(super) fn numeric(operand: &PyType, takes_floats: bool) -> Option<PyType> {
    by_member(operand, PyType::Any, |member| match member {
        PyType::Bool | PyType::Int => Some(PyType::Int),
        PyType::Float if takes_floats => Some(PyType::Float),
        PyType::Class(_) => Some(PyType::Any),
        _ => None,
    })
}

static TYPES: Table<PyType> = Table::new(INFER, |table| {
    infer::result(table, |_: &UAdd, typing| numeric(&typing.operands[0], true));
    infer::result(table, |_: &USub, typing| numeric(&typing.operands[0], true));
    infer::result(table, |_: &Invert, typing| numeric(&typing.operands[0], false));
    infer::result(table, |_: &Not, _| Some(PyType::Bool));
});

static JULIA: Emitters = Emitters::new(|table| {
    table.call::<UAdd>("Py.uadd");
    table.call::<USub>("Py.usub");
    table.call::<Not>("Py.not");
    table.call::<Invert>("Py.invert");
});
