//! The structure of a circuit: modules, registers and constants.

use kirin_core::prelude::*;

#[dialect(name = "hw", statements(Literal, Reg, Module, Output))]
pub struct Hw;

#[derive(Statement)]
#[statement(name = "constant", constant, format = "$value")]
pub struct Literal {
    #[attribute]
    pub value: Constant,
    #[result(FixedInteger = value.ty())]
    pub result: Value,
}

/// Gives what `next` was at the last clock edge. It is not `pure`: that is what lets it cut a cycle.
#[derive(Statement)]
#[statement(format = "$next, $clock : type($result)", parents(Module))]
pub struct Reg {
    #[operand(T: FixedInteger)]
    pub next: Value,
    #[operand(= Type::I1)]
    pub clock: Value,
    #[result(T)]
    pub result: Value,
}

/// `hw.module @name(%in: i8) -> i8 { .. }`. The input ports are the arguments of its block.
#[derive(Statement)]
#[statement(syntax, isolated, check = Module::check_ports)]
#[statement(traits(traits::SingleBlock, traits::GraphRegions), implements(traits::Callable))]
pub struct Module {
    #[attribute(name = "sym_name")]
    pub name: Text,
    #[attribute]
    pub function_type: Type,
    #[region]
    pub body: Region,
}

impl Module {
    fn check_ports(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let ir = stmt.body();
        let ports = self.function_type.as_function().ok_or("its ports must be given as a function type")?;
        let block = ir.entry_block(self.body).ok_or("it needs a body")?;
        if !ir.arguments(block).map(|input| ir.ty(input)).eq(ports.inputs()) {
            return Err("its block's arguments differ from its input ports".into());
        }
        let output = ir.last_stmt(block).and_then(StmtRef::cast::<Output>).ok_or("it must end in `hw.output`")?;
        if !output.values.iter().map(|&value| ir.ty(value)).eq(ports.results()) {
            return Err("what `hw.output` gives differs from its output ports".into());
        }
        Ok(())
    }
}

// Passes of `Scope::Function` then get each module on its own.
impl traits::Callable for Module {
    fn body(&self) -> Region {
        self.body
    }
}

// A format string cannot name a block's arguments.
impl Syntax for Module {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
        parser.function(Self::new)
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.function(&self.name, &self.function_type, self.body, &["sym_name", "function_type"]);
    }
}

#[derive(Statement)]
#[statement(pure, terminator, format = "($values : type($values))?", traits(traits::Return), parents(Module))]
pub struct Output {
    #[operand]
    pub values: Vec<Value>,
}
