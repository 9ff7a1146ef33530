//! The pieces of a counterexample's text.

use kirin_core::{Datum, Ir, StmtRef, Type, Value};

use crate::check::case::Case;
use crate::check::outcomes::RunResult;

/// The variables of `case` with their values, as a line of a counterexample.
pub(in crate::check) fn describe_inputs(case: &Case, registers: &[Datum]) -> String {
    let values = case.variables.iter().map(|variable| variable.value);
    let inputs = values.clone().zip(case.ir.value_names(values)).map(|(value, name)| {
        format!("{name} = {} : {}", registers[value.index()].display(case.ir.ty(value)), case.ir.ty(value))
    });
    let inputs: Vec<String> = inputs.collect();
    if inputs.is_empty() { String::new() } else { format!("  with {}\n", inputs.join(", ")) }
}

/// The value of each statement that has run, for a counterexample.
pub(in crate::check) fn describe_values(ir: &Ir, registers: &[Datum]) -> String {
    let line = |stmt: StmtRef<'_>| {
        let values = stmt.results().map(|result| registers[result.index()].display(ir.ty(result)).to_string());
        format!("    {stmt}  // {}\n", values.collect::<Vec<_>>().join(", "))
    };
    format!(
        "  each statement\n{}",
        ir.root().children().filter(|stmt| !stmt.results().is_empty()).map(line).collect::<String>()
    )
}

/// `outcome` in words. `values` are those whose contents it holds.
pub(in crate::check) fn describe(outcome: &RunResult, ir: &Ir, values: &[Value]) -> String {
    match outcome {
        Ok(results) => results
            .iter()
            .zip(values)
            .map(|(datum, &value)| datum.display(ir.ty(value)).to_string())
            .collect::<Vec<_>>()
            .join(", "),
        Err(fault) => fault.to_string(),
    }
}

/// A number with the type that it really has; anything else as it would be shown for `claimed`.
pub(in crate::check) fn with_own_type(datum: &Datum, claimed: &Type) -> String {
    let own = match datum {
        Datum::Int(int) => Type::int(int.width()),
        Datum::Float(float) => float.format().into(),
        _ => return format!("`{}`", datum.display(claimed)),
    };
    format!("`{} : {own}`", datum.display(&own))
}

pub(in crate::check) fn panic_message(panic: &(dyn std::any::Any + Send)) -> &str {
    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied()).unwrap_or_default()
}
