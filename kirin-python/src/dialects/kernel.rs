//! `py.kernel`: where a kernel of Python Kirin means something else than the same text in CPython.

use super::declare::prelude::*;
use super::{assign, iterable};

python_dialect! {
    /// The `py.kernel` dialect, which has only lowering rules. It is in the groups of the decorators alone.
    Kernel = "py.kernel", tables(LOWERING)
}

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.captures_by_value = true;
    table.expression(|lowering, expr| match &expr.kind {
        ExprKind::Call(function, given) if lowering.path(function).as_deref() == Some("range") => {
            iterable::ilist::range(lowering, given).map(Some)
        }
        ExprKind::Attribute(object, name) if name == "data" && lowering.path(expr).is_none() => {
            let object = lowering.expr(object)?;
            lowering.builtin("_data", [object]).map(Some)
        }
        _ => Ok(None),
    });
    // `a += b` is `a = a + b`, so no other name sees a list grow.
    table.statement(|lowering, stmt| {
        let StmtKind::AugmentedAssign(target, op, operand) = &stmt.kind else { return Ok(false) };
        assign::augmented(lowering, target, *op, operand, false)?;
        Ok(true)
    });
});
