//! `py.constant`: values that are known before the program runs.

use super::declare::prelude::*;
use crate::datum::Literal;

/// The `py.constant` dialect, which also brings Python's types.
#[dialect(name = "py.constant", statements(Constant), types(PyType), attributes(Literal), tables(LOWERING, JULIA))]
#[derive(Clone, Copy, Debug)]
pub struct Constants;

/// An immutable value. `0.0`, `-0.0`, `1`, `1.0` and `True` are five constants.
#[derive(Statement, Clone, Debug)]
#[statement(constant, format = "attr-dict $value", check_type = Self::check_type)]
pub struct Constant {
    /// The value; see [`PyValue::to_constant`].
    #[attribute]
    pub value: kirin_core::Constant,
    /// The result.
    #[result(= value.ty())]
    pub result: Value,
}

impl Constant {
    fn check_type(&self, _: &dyn Lookup) -> Result<(), String> {
        match self.value.ty().downcast_ref::<PyType>().and(PyValue::from_datum(self.value.datum())) {
            Some(_) => Ok(()),
            None => Err("its value must be a Python constant".into()),
        }
    }
}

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
