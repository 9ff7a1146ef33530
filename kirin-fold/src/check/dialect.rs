//! The statements that the checker puts around those under test.

use std::fmt;

use kirin_core::meaning::Variadic;
use kirin_core::text::Parser;
use kirin_core::traits::{self, Callable};
use kirin_core::{Constant, CustomType, Datum, Ir, Position, Region, Statement, Text, Value, dialect};

#[dialect(name = "check", statements(AnyConstant, Function, Example, Observe, Return))]
pub(super) struct CheckDialect;

/// Holds the constants that the dialect under test cannot.
#[derive(Statement)]
#[statement(name = "constant", constant, format = "$value")]
pub(super) struct AnyConstant {
    #[attribute]
    value: Constant,
    #[result(= value.ty())]
    result: Value,
}

/// Inserts `constant` in a statement of the group's, or else in an [`AnyConstant`].
pub(super) fn emit_constant(ir: &mut Ir, position: Position, constant: Constant) -> Option<Value> {
    match ir.emit(position, constant.clone()) {
        Ok(value) => Some(value),
        Err(_) => ir.emit(position, AnyConstant::new(constant)).ok(),
    }
}

/// The program that is run.
#[derive(Statement)]
#[statement(isolated, format = "$sym_name $body", implements(Callable))]
pub(super) struct Function {
    #[attribute]
    sym_name: Text,
    #[region]
    pub body: Region,
}

impl Callable for Function {
    fn body(&self) -> Region {
        self.body
    }
}

/// Holds an example that is only the inside of a function, while it is read.
#[derive(Statement)]
#[statement(isolated, format = "$body", traits(traits::NoTerminator), implements(Callable))]
pub(super) struct Example {
    #[region]
    body: Region,
}

impl Callable for Example {
    fn body(&self) -> Region {
        self.body
    }
}

/// A side effect that shows its operands, and all the memory of the program's inputs.
#[derive(Statement)]
#[statement(format = "($values : type($values))?", meaning = |_: Variadic<Option<Datum>>| ())]
pub(super) struct Observe {
    #[operand]
    values: Vec<Value>,
}

#[derive(Statement)]
#[statement(terminator, format = "($values : type($values))?", traits(traits::Return))]
pub(super) struct Return {
    #[operand]
    values: Vec<Value>,
}

/// The type of a buffer whose statements leave its type open.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct AnyBuffer;

impl fmt::Display for AnyBuffer {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl CustomType for AnyBuffer {
    const NAME: &'static str = "check.buffer";

    fn parse(_: &mut Parser<'_>) -> kirin_core::Result<Self> {
        Ok(Self)
    }
}
