//! Runs every function of a program.

use kirin_core::interp::Interpreter;
use kirin_core::{Error, FromDatum, Result, StmtRef, Text};
use kirin_dialects::func::Func;

use crate::Data;
use crate::key::key;

/// Calls each function of the interpreter's module on `input`, and gives the object of their results.
pub fn run(interpreter: &mut Interpreter<'_>, input: &Data) -> Result<Data> {
    let ir = interpreter.ir();
    let mut call = |function: StmtRef<'_>, name: Text| {
        let name = key(&name).map_err(|fault| function.error(fault.message()))?;
        let results = interpreter.call(name, [input.clone().into()])?;
        let exit = function.walk().last().unwrap_or(function);
        let fail =
            |reason: &dyn std::fmt::Display| Error::new(format!("`{name}` failed: {reason}")).at(exit.location());
        let result = results.first().and_then(Data::from_datum).ok_or_else(|| fail(&"it gives no value of `loop`"))?;
        result.error().map_or(Ok(()), |error| Err(fail(error)))?;
        Ok((name.to_owned(), result))
    };
    let functions = ir.root().children().filter_map(|stmt| Some((stmt, stmt.cast::<Func>()?.name)));
    functions.map(|(stmt, name)| call(stmt, name)).collect::<Result<Vec<_>>>().map(Data::object)
}
