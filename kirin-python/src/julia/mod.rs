//! Writes Python kernels as Julia.
//!
//! The output starts with a module `Py`, which gives Python's meaning to plain Julia values. Each function follows
//! under its own name, with every parameter positional, and a label for each block.

mod literal;

use std::any::Any;
use std::fmt::{self, Display};

use kirin_core::prelude::*;
use kirin_core::{Extension, Result};
use kirin_dialects::func::Func;

pub(crate) use literal::{constant, contract, string};

use crate::lower::signature::Parameter;

/// A dialect's Julia output. List the `static` that holds it in its `tables(..)`.
#[derive(Debug)]
pub struct Emitters(fn(&mut EmitterTable));

impl Emitters {
    /// Wraps the function that fills the table.
    pub const fn new(fill: fn(&mut EmitterTable)) -> Self {
        Self(fill)
    }
}

impl Extension for Emitters {
    fn contents(&'static self) -> Box<dyn Any> {
        Box::new(self)
    }
}

type Rule = Box<dyn Fn(&Emitter<'_>) -> Option<Result<String>>>;

/// The contents of [`Emitters`].
#[derive(Default)]
pub struct EmitterTable {
    rules: Vec<Rule>,
    preludes: Vec<&'static str>,
}

impl EmitterTable {
    /// Says which Julia expression an `S` is. Its value is assigned to the result, or taken apart into several.
    pub fn on<S: Statement>(&mut self, expression: impl Fn(&S, &Emitter<'_>) -> Result<String> + 'static) {
        self.rules.push(Box::new(move |emitter| Some(expression(&emitter.stmt.cast()?, emitter))));
    }

    /// Says that an `S` is a call of the Julia function `function` on its operands.
    pub fn call<S: Statement>(&mut self, function: &'static str) {
        self.on(move |_: &S, emitter| Ok(emitter.call(function)));
    }

    /// Adds Julia code that stands ahead of all functions.
    pub fn prelude(&mut self, code: &'static str) {
        self.preludes.push(code);
    }
}

impl fmt::Debug for EmitterTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EmitterTable").finish_non_exhaustive()
    }
}

/// The statement that is being written.
#[derive(Debug)]
pub struct Emitter<'a> {
    stmt: StmtRef<'a>,
    /// What the names of variables start with, so that none hides a function.
    prefix: &'a str,
}

impl Emitter<'_> {
    /// The Julia variable that holds `value`.
    pub fn value(&self, value: Value) -> String {
        format!("{}{}", self.prefix, value.index())
    }

    /// A call of `function` on the statement's operands.
    pub fn call(&self, function: impl Display) -> String {
        format!("{function}({})", self.list(self.stmt.operands()))
    }

    fn list(&self, values: impl IntoIterator<Item = Value>) -> String {
        values.into_iter().map(|value| self.value(value)).collect::<Vec<_>>().join(", ")
    }

    fn assign(&self, targets: impl ExactSizeIterator<Item = Value>, expression: &str) -> String {
        if targets.len() == 0 { expression.to_owned() } else { format!("{} = {expression}", self.list(targets)) }
    }

    /// The code that goes to `successor`.
    pub(crate) fn jump(&self, successor: &Successor) -> String {
        let moves =
            self.assign(self.stmt.ir().arguments(successor.block), &self.list(successor.arguments.iter().copied()));
        format!("{moves}{}@goto block{}", if moves.is_empty() { "" } else { "; " }, successor.block.index())
    }

    /// A function's name, whether or not Julia reserves it.
    pub(crate) fn function_name(&self, name: &Text) -> Result<String> {
        let name = name.to_str_lossy();
        if name.bytes().all(|letter| letter == b'_')
            || !name.chars().all(|letter| letter.is_alphanumeric() || "_.<>".contains(letter))
            || ["Py", "Base", "Core", "Main", "nothing", "ccall", "cglobal", "eval", "include"].contains(&&*name)
        {
            return Err(self.stmt.error(format_args!("a Julia function cannot be called {name:?}")));
        }
        Ok(format!("var\"{name}\""))
    }
}

/// The functions of `ir` as a Julia program. A statement that no dialect's table covers is an error.
pub fn emit(ir: &Ir) -> Result<String> {
    let mut table = EmitterTable::default();
    for (_, emitters) in ir.group().extensions::<&'static Emitters>() {
        emitters.0(&mut table);
    }
    let prefix = variable_prefix(ir);

    let mut text = String::from(concat!(include_str!("runtime.jl"), "\n", include_str!("library.jl")));
    for prelude in &table.preludes {
        text.push('\n');
        text.push_str(prelude);
    }
    for stmt in ir.root().children() {
        let function = stmt.cast::<Func>().ok_or_else(|| stmt.error("only functions can be written as Julia"))?;
        text += &emit_function(&table, &function, &Emitter { stmt, prefix: &prefix })?;
    }
    Ok(text)
}

/// `v`, with as many `_` after it as it takes for no variable to have the name of a function.
fn variable_prefix(ir: &Ir) -> String {
    let names: Vec<Text> = ir.root().children().filter_map(StmtRef::symbol_name).collect();
    let hides = |prefix: &str, name: &Text| {
        name.as_bytes().strip_prefix(prefix.as_bytes()).is_some_and(|rest| rest.iter().all(u8::is_ascii_digit))
    };
    let mut prefix = String::from("v");
    while names.iter().any(|name| hides(&prefix, name)) {
        prefix.push('_');
    }
    prefix
}

fn emit_function(table: &EmitterTable, function: &Func, header: &Emitter<'_>) -> Result<String> {
    let ir = header.stmt.body();
    let name = header.function_name(&function.name)?;
    let Some(entry) = ir.entry_block(function.body) else { return Ok(format!("\nfunction {name} end\n")) };
    // In Julia only the last parameters can have defaults.
    let parameters = Parameter::all_of(function);
    let first_optional =
        parameters.iter().rposition(|parameter| parameter.default.is_none()).map_or(0, |last| last + 1);
    let mut declared = Vec::new();
    for (index, (argument, parameter)) in ir.arguments(entry).zip(parameters).enumerate() {
        let variable = header.value(argument);
        match parameter.default.and_then(|default| constant(default.datum())) {
            Some(default) if index >= first_optional => declared.push(format!("{variable} = {default}")),
            _ => declared.push(variable),
        }
    }
    let mut text = format!("\nfunction {name}({})\n", declared.join(", "));
    for block in ir.blocks(function.body) {
        if block != entry {
            text += &format!("  @label block{}\n", block.index());
        }
        for emitter in ir.stmts(block).map(|stmt| Emitter { stmt, ..*header }) {
            let Some(expression) = table.rules.iter().rev().find_map(|rule| rule(&emitter)) else {
                return Err(emitter.stmt.error("no dialect says how to write it as Julia"));
            };
            text += &format!("    {}\n", emitter.assign(emitter.stmt.results(), &expression?));
        }
    }
    Ok(text + "end\n")
}
