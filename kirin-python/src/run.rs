//! Runs a call that is written in Python.

use std::sync::Arc;

use kirin_core::interp::{Failure, Interpreter};
use kirin_core::meaning::FaultKind;
use kirin_core::{Error, FromDatum, Ir, Result, Source, Symbol};

use crate::PyValue;

/// Adds a function to `ir` that evaluates `call`, a Python expression such as `f(3, scale=2.0)`, and gives its name.
pub fn prepare_call(ir: &mut Ir, call: &Arc<Source>) -> Result<Symbol> {
    crate::lower::lower_expression(ir, call)
}

/// Runs a function without parameters, such as one that [`prepare_call`] added. Errors start with the name of Python's
/// exception.
pub fn evaluate_call(interpreter: &mut Interpreter<'_>, function: Symbol) -> Result<PyValue> {
    let results = interpreter.call(function, []).map_err(|failure: Failure| match failure.fault().kind() {
        FaultKind::TooDeep => {
            let place = failure.trace().first().cloned().unwrap_or_default();
            Error::new(format!("RecursionError: {}", failure.fault())).at(place)
        }
        _ => failure.into(),
    })?;
    results.first().and_then(PyValue::from_datum).ok_or_else(|| Error::new("the result is not a Python value"))
}
