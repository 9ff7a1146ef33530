//! `py.flow`: `if`, `while`, `break`, `continue` and conditional expressions. They become branches of `cf`.

use super::declare::prelude::*;

python_dialect! {
    /// The `py.flow` dialect, which has only lowering rules.
    Flow = "py.flow", tables(LOWERING)
}

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.expression(|lowering, expr| {
        let ExprKind::Conditional(parts) = &expr.kind else { return Ok(None) };
        let ([_, then, otherwise], tested) = (&**parts, lowering.expr(&parts[0])?);
        let (other_way, value) = (lowering.fork(tested, true, None)?, lowering.expr(then)?);
        let first = lowering.suspend(Some(value));
        lowering.resume(other_way);
        let value = lowering.expr(otherwise)?;
        lowering.join_value(value, first)
    });
    table.statement(|lowering, stmt| {
        match &stmt.kind {
            StmtKind::If(arms, otherwise) => {
                let mut ends = Vec::new();
                for (test, body) in arms {
                    let other_way = lowering.expr(test).and_then(|tested| lowering.fork(tested, true, None))?;
                    lowering.body(body)?;
                    ends.extend(lowering.suspend(None));
                    lowering.resume(other_way);
                }
                lowering.body(otherwise)?;
                ends.extend(lowering.suspend(None));
                lowering.join(ends)?;
            }
            StmtKind::While(test, body, otherwise) => {
                lowering.repeat(stmt, (body, otherwise), None, |lowering, _| {
                    Ok(vec![lowering.expr(test).and_then(|tested| lowering.fork(tested, true, None))?])
                })?
            }
            StmtKind::Break => lowering.break_loop()?,
            StmtKind::Continue => lowering.continue_loop()?,
            _ => return Ok(false),
        }
        Ok(true)
    });
});
