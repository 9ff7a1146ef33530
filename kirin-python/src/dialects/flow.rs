//! `py.flow`: `if`, `while`, `break`, `continue` and conditional expressions. They become branches of `cf`.

use super::declare::prelude::*;

python_dialect! {
    /// The `py.flow` dialect, which has only lowering rules.
    Flow = "py.flow", tables(LOWERING)
}

/// The value of the first of `cases` whose test holds, or else of `otherwise`.
fn choose<'e>(
    lowering: &mut Lowering<'_>,
    cases: impl IntoIterator<Item = (&'e Expr, &'e Expr)>,
    otherwise: &Expr,
) -> Result<Option<Value>, Error> {
    let mut ends = Vec::new();
    for (test, then) in cases {
        let tested = lowering.expr(test)?;
        let if_false = lowering.fork(tested, true, None)?;
        let value = lowering.expr(then)?;
        ends.extend(lowering.suspend(Some(value)));
        lowering.resume(if_false);
    }
    let value = lowering.expr(otherwise)?;
    lowering.join_value(value, ends)
}

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.expression(|lowering, expr| match &expr.kind {
        ExprKind::Conditional(parts) => {
            let [test, then, otherwise] = &**parts;
            choose(lowering, [(test, then)], otherwise)
        }
        ExprKind::Cases(cases, otherwise) => choose(lowering, cases.iter().map(|(test, then)| (test, then)), otherwise),
        _ => Ok(None),
    });
    table.statement(|lowering, stmt| {
        match &stmt.kind {
            StmtKind::If(arms, otherwise) => {
                let mut ends = Vec::new();
                for (test, body) in arms {
                    let tested = lowering.expr(test)?;
                    let if_false = lowering.fork(tested, true, None)?;
                    lowering.body(body)?;
                    ends.extend(lowering.suspend(None));
                    lowering.resume(if_false);
                }
                lowering.body(otherwise)?;
                ends.extend(lowering.suspend(None));
                lowering.join(ends)?;
            }
            StmtKind::While(test, body, otherwise) => {
                lowering.lower_loop(stmt, body, otherwise, None, |lowering, _| {
                    let tested = lowering.expr(test)?;
                    Ok(vec![lowering.fork(tested, true, None)?])
                })?;
            }
            StmtKind::Break => lowering.break_loop()?,
            StmtKind::Continue => lowering.continue_loop()?,
            _ => return Ok(false),
        }
        Ok(true)
    });
});
