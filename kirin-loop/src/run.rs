//! Runs every function of a program.

use kirin_core::interp::Interpreter;
use kirin_core::{Error, FromDatum, Result};
use kirin_dialects::func::Func;

use crate::Data;
use crate::key::key;

/// Calls each function of the interpreter's module on `input`, and gives the object of their results.
pub fn run(interpreter: &mut Interpreter<'_>, input: &Data) -> Result<Data> {
    let ir = interpreter.ir();
    let mut fields = Vec::new();
    for function in ir.root().children() {
        let Some(Func { name, .. }) = function.cast::<Func>() else { continue };
        let name = key(&name).map_err(|fault| function.error(fault.message()))?;
        let results = interpreter.call(name, [input.clone().into()])?;

        let exit = function.walk().last().unwrap_or(function);
        let fail =
            |reason: &dyn std::fmt::Display| Error::new(format!("`{name}` failed: {reason}")).at(exit.location());
        let result = results.first().and_then(Data::from_datum).ok_or_else(|| fail(&"it gives no value of `loop`"))?;
        if let Some(error) = result.error() {
            return Err(fail(error));
        }
        fields.push((name.to_owned(), result));
    }
    Ok(Data::object(fields))
}
