//! Programs that a user supplies, for rules that fire on no generated one.

use std::any::Any;

use kirin_core::__engine::IrInternals;
use kirin_core::traits::{self, Call, Callable};
use kirin_core::{Extension, Group, Ir, Position, Result, Stmt, StmtRef, SymbolTable, Type, Value, ValueMap};

use super::Program;
use crate::check::dialect::{Function, Observe, Return};

/// Programs on which a dialect's rewrites fire. List a `static` of it in the dialect's `rewrites(..)`.
///
/// The checker generates programs by itself, and asks for an example only where a rule never fired. It runs the rule on
/// each example that has a statement of its kind, and on many variants. The text has sections that end at a line
/// `// -----`, as a file test does. A section is a module with functions, or the inside of one function, from the label
/// of its first block on. Unused results are watched, and so are the operands of unknown statements.
///
/// ```
/// static EXAMPLES: kirin_fold::Examples = kirin_fold::Examples::new(
///     "^entry(%x: i8):
///        %magic = arith.constant 57 : i8
///        %product = arith.muli %x, %magic : i8",
/// );
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Examples(pub(in crate::check) &'static str);

impl Examples {
    /// Wraps the text, which may come from `include_str!`.
    pub const fn new(text: &'static str) -> Self {
        Self(text)
    }
}

impl Extension for Examples {
    fn contents(&'static self) -> Box<dyn Any> {
        Box::new(*self)
    }
}

/// A program for each function in `text`. A section that expects an error, as some in file tests do, is passed over.
pub(in crate::check) fn read_examples(group: &Group, text: &str) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    let mut lines_above = 0;
    for section in text.split("// -----") {
        // With the same line numbers, for an error.
        let padding = "\n".repeat(lines_above);
        lines_above += section.matches('\n').count();
        if section.contains("expected-error") {
            continue;
        }
        let mut code = section.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
        let module = match code.next() {
            Some(first) if first.starts_with('^') => {
                Ir::parse(group, &format!("check.example {{ {padding}{section}\n}}"))?
            }
            _ => Ir::parse(group, &format!("{padding}{section}"))?,
        };
        programs.extend(module.root().children().filter_map(|function| Program::of_function(&module, function)));
    }
    Ok(programs)
}

impl Program {
    /// The body of `function` as a program, if it has one that can be made to run.
    fn of_function(source: &Ir, function: StmtRef<'_>) -> Option<Self> {
        let body = function.as_trait::<dyn Callable>()?.body();
        function.body().entry_block(body)?;
        let mut module = source.checkpoint();
        let region = module.import_region(function.body(), body, &mut ValueMap::new()).ok()?;
        let end = Position::End(module.body_block()?);
        let function = module.insert(end, Function::new(Self::NAME.into()).with_regions([region])).ok()?;
        let mut program = Self { module, function };
        program.close(&SymbolTable::new(source.root()))?;
        program.drop_unused_symbols();
        program.finish().then_some(program)
    }

    /// Makes what the function shows explicit, and replaces what cannot run: its operands are shown, and its results
    /// are arguments.
    fn close(&mut self, symbols: &SymbolTable<'_>) -> Option<()> {
        let ir = self.body_mut();
        let region = ir.root().regions().next()?;
        let entry = ir.entry_block(region)?;
        let is_declared =
            |call: Box<dyn Call>| symbols.get(call.callee()).is_none_or(|callee| callee.children().next().is_none());
        let is_opaque = |stmt: &StmtRef<'_>| {
            (stmt.is_unknown() && !stmt.has_structure()) || stmt.as_trait::<dyn Call>().is_some_and(is_declared)
        };
        let opaque: Vec<Stmt> = ir.own_stmts().filter(is_opaque).map(StmtRef::id).collect();
        for stmt in opaque {
            let types: Vec<Type> = ir.stmt(stmt).results().map(|result| ir.ty(result).clone()).collect();
            let arguments: Vec<Value> = types.into_iter().map(|ty| ir.add_argument(entry, ty)).collect();
            ir.insert(Position::Before(stmt), Observe::new(ir.stmt(stmt).operands().collect::<Vec<_>>())).ok()?;
            ir.replace(stmt, &arguments).ok()?;
        }

        for block in ir.blocks(region).collect::<Vec<_>>() {
            let last = ir.last_stmt(block).filter(|last| last.is_terminator());
            let mut returned = Vec::new();
            match last {
                Some(last) if !last.has_trait::<traits::Return>() => continue,
                Some(last) => {
                    returned.extend(last.operands());
                    ir.delete(last.id()).ok()?;
                }
                None => {
                    let values = ir.arguments(block).chain(ir.stmts(block).flat_map(StmtRef::results));
                    let unused: Vec<Value> = values.filter(|&value| !ir.is_used(value)).collect();
                    ir.insert(Position::End(block), Observe::new(unused)).ok()?;
                }
            }
            ir.insert(Position::End(block), Return::new(returned)).ok()?;
        }
        Some(())
    }

    /// Each variant copies the module, so it keeps only the function and what that refers to.
    fn drop_unused_symbols(&mut self) {
        let module = &mut self.module;
        let mut used = vec![self.function];
        let mut position = 0;
        while let Some(&user) = used.get(position) {
            position += 1;
            let names = module.symbols_named_in(user, usize::MAX);
            for stmt in module.root().children() {
                if stmt.symbol_name().is_some_and(|name| names.contains(&name)) && !used.contains(&stmt.id()) {
                    used.push(stmt.id());
                }
            }
        }
        let stmts: Vec<Stmt> = module.root().children().map(StmtRef::id).collect();
        for stmt in stmts.into_iter().rev().filter(|stmt| !used.contains(stmt)) {
            _ = module.delete(stmt);
        }
    }
}
