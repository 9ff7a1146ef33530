//! `py.boolop`: `and` and `or`, which give one of their operands.

use super::declare::prelude::*;

python_dialect! {
    /// The `py.boolop` dialect.
    BoolOp = "py.boolop", statements(And, Or), folders(AND, OR), tables(LOWERING, TYPES, JULIA)
}

macro_rules! connective {
    ($(#[$meta:meta])* $name:ident, $folder:ident, $decisive:literal) => {
        operation! {
            $(#[$meta])*
            #[statement(pure_if = |this, lookup| is::<FixedTruth>(lookup, this.lhs))]
            #[statement(meaning = |a: PyValue, b: Option<PyValue>| if a.is_true() == $decisive { Some(a) } else { b })]
            $name(lhs, rhs)
        }

        static $folder: StaticFolder<$name> = folder![
            // `x and y` is x if that is false, and otherwise y. `x or y` is x if that is true.
            #[rule(name = "known_left", exact)]
            |x @ Splat::<PyValue>(value), y| if value.is_true() == $decisive { x } else { y },
            #[rule(name = "same", exact)]
            |x, x| x,
        ];
    };
}

connective! {
    /// `a and b`, where `b` has been evaluated already.
    And, AND, false
}

connective! {
    /// `a or b`, where `b` has been evaluated already.
    Or, OR, true
}

/// Whether evaluating `expr` can neither raise nor have an effect.
pub(super) fn is_harmless(lowering: &Lowering<'_>, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Name(name) => lowering.is_bound(name),
        kind => matches!(kind, ExprKind::Constant(_)),
    }
}

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.expression(|lowering, expr| {
        let (ExprKind::And(operands) | ExprKind::Or(operands)) = &expr.kind else { return Ok(None) };
        let Some((first, rest)) = operands.split_first() else { return Ok(None) };
        let is_and = matches!(expr.kind, ExprKind::And(_));
        let mut value = lowering.expr(first)?;
        // The edges on which an operand has short-circuited the rest.
        let mut decided = Vec::new();
        for operand in rest {
            value = if is_harmless(lowering, operand) {
                // Evaluating it early cannot be seen, so it needs no branch.
                let rhs = lowering.expr(operand)?;
                lowering.emit(if is_and { And::new(value, rhs).erase() } else { Or::new(value, rhs).erase() })?
            } else {
                decided.push(lowering.fork(value, is_and, Some(value))?);
                lowering.expr(operand)?
            };
        }
        lowering.join_value(value, decided)
    });
});

static TYPES: Table<PyType> = Table::new(INFER, |table| {
    let either = |operands: &[PyType]| PyType::var("T").instantiate(&[PyType::var("T"), PyType::var("T")], operands);
    infer::result(table, move |_: &And, typing| either(typing.operands));
    infer::result(table, move |_: &Or, typing| either(typing.operands));
});

static JULIA: Emitters = Emitters::new(|table| {
    table.call::<And>("Py.and");
    table.call::<Or>("Py.or");
});
