//! `py.constant`: values that are known before the program runs.

use super::declare::prelude::*;
use crate::datum::Literal;
pub use crate::primitives::Constant;

/// The `py.constant` dialect, which also brings Python's types.
#[dialect(name = "py.constant", statements(Constant), types(PyType), attributes(Literal), tables(LOWERING, JULIA))]
#[derive(Clone, Copy, Debug)]
pub struct Constants;

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.expression(|lowering, expr| {
        if let ExprKind::Constant(value) = &expr.kind { lowering.constant(value).map(Some) } else { Ok(None) }
    });
});

static JULIA: Emitters = Emitters::new(|table| {
    table.on(|constant: &Constant, _| {
        crate::julia::constant(constant.value.datum()).ok_or_else(|| Error::new("Julia has no such constant"))
    });
});
