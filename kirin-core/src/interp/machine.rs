//! The interpreter's loop. Calls and regions are kept on the heap, so no program overflows the native stack.
//!
//! This loop runs any instruction, in any domain. Where nothing counts or watches a run on concrete values, it hands
//! over to the loop in [`fast`], and sees only the instructions at which that one stops.

use std::rc::Rc;

use super::code::{Action, Code, Instruction, Mode};
use super::fast::{self, FastLoop};
use super::frame::Callers;
use super::functions::Functions;
use super::run::Run;
use super::table::Tables;
use super::{Domain, Failure, Flow, Frame, Hooks, Table};
use crate::meaning::{Fault, FaultKind};
use crate::{Datum, Ir, StmtRef, Symbol};

type Tracer<'ir, V> = Box<dyn FnMut(StmtRef<'ir>, &[V], usize) + 'ir>;

/// Runs the functions of a module, which must verify, over the domain `V`.
///
/// ```
/// # use kirin_core::prelude::*;
/// # #[derive(Statement)]
/// # #[statement(terminator, format = "$value : type($value)", traits(traits::Return))]
/// # struct Ret { #[operand] value: Value }
/// # #[derive(Statement)]
/// # #[statement(isolated, format = "$sym_name $body", implements(traits::Callable))]
/// # struct Function { #[attribute] sym_name: Text, #[region] body: Region }
/// # impl traits::Callable for Function { fn body(&self) -> Region { self.body } }
/// # #[dialect(name = "toy", statements(Function, Ret))]
/// # struct Toy;
/// let text = r#"toy.function "identity" { ^entry(%x: i8): toy.ret %x : i8 }"#;
/// let ir = Ir::parse(&Group::new().with::<Toy>(), text)?;
/// let five = Datum::from(Int::new(8, 5));
/// let results = Interpreter::new(&ir).with_fuel(100).call("identity", [five.clone()])?;
/// assert_eq!(results, [five]);
/// # Ok::<(), Error>(())
/// ```
pub struct Interpreter<'ir, V: Domain = Datum> {
    ir: &'ir Ir,
    tables: Tables<V>,
    functions: Functions<'ir>,
    /// By the function's number.
    code: Vec<Rc<Code<'ir, V>>>,
    fuel: u64,
    max_depth: usize,
    has_parent_access: bool,
    tracer: Option<Tracer<'ir, V>>,
    hooks: Option<&'ir mut dyn Hooks<V>>,
}

impl<'ir> Interpreter<'ir> {
    /// An interpreter of concrete values, with the key `main`, no limit on fuel, and a depth of at most 128.
    pub fn new(ir: &'ir Ir) -> Self {
        Self::over_domain(ir)
    }
}

impl<'ir, V: Domain> Interpreter<'ir, V> {
    /// The module that it runs.
    pub fn ir(&self) -> &'ir Ir {
        self.ir
    }

    /// Like [`Interpreter::new`], for any domain.
    pub fn over_domain(ir: &'ir Ir) -> Self {
        Self {
            ir,
            tables: Tables::new(ir.group()),
            functions: Functions::default(),
            code: Vec::new(),
            fuel: u64::MAX,
            max_depth: 128,
            has_parent_access: false,
            tracer: None,
            hooks: None,
        }
    }

    /// Sets the keys. A statement runs by the first under which it has an implementation.
    #[must_use]
    pub fn with_keys(mut self, keys: impl IntoIterator<Item: Into<String>>) -> Self {
        self.tables.keys = keys.into_iter().map(Into::into).collect();
        Self { code: Vec::new(), ..self }
    }

    /// Adds a table to those that the dialects carry.
    #[must_use]
    pub fn with_table(mut self, table: &Table<V>) -> Self {
        self.tables.add(table);
        Self { code: Vec::new(), ..self }
    }

    /// Sets how many statements each [`Interpreter::call`] may run.
    #[must_use]
    pub fn with_fuel(self, fuel: u64) -> Self {
        Self { fuel, code: Vec::new(), ..self }
    }

    /// Sets how many calls may be under way at once, the first included.
    #[must_use]
    pub fn with_max_depth(self, max_depth: usize) -> Self {
        Self { max_depth, ..self }
    }

    /// Lets implementations read their callers' frames, through [`Frame::parent`].
    #[must_use]
    pub fn with_parent_access(self, has_parent_access: bool) -> Self {
        Self { has_parent_access, ..self }
    }

    /// Calls `trace` before each statement, with the values of its operands and the number of calls that are waiting.
    #[must_use]
    pub fn with_trace(self, trace: impl FnMut(StmtRef<'ir>, &[V], usize) + 'ir) -> Self {
        Self { tracer: Some(Box::new(trace)), code: Vec::new(), ..self }
    }

    /// Lets `hooks` take part in every call and block.
    #[must_use]
    pub fn with_hooks(self, hooks: &'ir mut dyn Hooks<V>) -> Self {
        Self { hooks: Some(hooks), code: Vec::new(), ..self }
    }

    /// The fast loop, if the values are concrete and nothing counts or watches the statements.
    fn fast_loop(&self) -> Option<FastLoop<V>> {
        let is_watched = self.fuel != u64::MAX || self.tracer.is_some() || self.hooks.is_some();
        if is_watched { None } else { fast::for_domain() }
    }

    /// Runs a function, and gives its results.
    pub fn call(
        &mut self,
        function: impl Into<Symbol>,
        arguments: impl IntoIterator<Item = V>,
    ) -> Result<Vec<V>, Failure> {
        let resolved = self.functions.resolve(self.ir.root(), &function.into());
        let number = resolved.map_err(|fault| Failure { fault, trace: Vec::new() })?;
        self.translate_up_to(number);
        let mut run = Run::new(number, self.max_depth);
        if let Err(fault) = run.start(&self.code[number], arguments.into_iter().collect()) {
            return Err(Failure { fault, trace: vec![self.code[number].function.stmt.location()] });
        }
        self.run(&mut run).map_err(|fault| {
            let current = run.failed_computation.unwrap_or_else(|| self.code[run.function].instructions[run.at].stmt);
            let calls = run.calls.iter().rev().map(|call| call.stmt);
            Failure { fault, trace: std::iter::once(current).chain(calls).map(StmtRef::location).collect() }
        })
    }

    fn translate_up_to(&mut self, number: usize) {
        while self.code.len() <= number {
            let mode = if self.fast_loop().is_some() { Mode::Fast } else { Mode::General };
            let code = Code::new(self.functions.all[self.code.len()], &self.tables, mode);
            self.code.push(Rc::new(code));
        }
    }

    /// The number of the function that `name` means in `caller`. That function is then translated.
    fn resolve(&mut self, caller: &Code<'ir, V>, name: &Symbol) -> Result<usize, Fault> {
        let number = self.functions.resolve(caller.function.scope, name)?;
        self.translate_up_to(number);
        Ok(number)
    }

    fn run(&mut self, run: &mut Run<'ir, V>) -> Result<Vec<V>, Fault> {
        let fast_loop = self.fast_loop();
        let mut fuel = self.fuel;
        // The terminator that has just left a region, while its parent is resumed.
        let mut yielded = None;
        loop {
            if yielded.is_none()
                && let Some(fast_loop) = fast_loop
            {
                fast_loop(run, &self.code)?;
            }
            // The instruction's prelude has run by now, or ran before its region was entered.
            let code = self.code[run.function].clone();
            let instruction = &code.instructions[run.at];
            if let Some(hooks) = self.hooks.as_deref_mut()
                && yielded.is_none()
                && let Some(results) = run.announce(hooks, &code, instruction)?
            {
                if run.calls.is_empty() {
                    return Ok(results);
                }
                run.return_values(&self.code, results)?;
                continue;
            }
            if fuel == 0 {
                return Err(Fault::new(FaultKind::OutOfFuel, "the fuel is spent"));
            }
            fuel -= 1;
            if let Some(trace) = &mut self.tracer
                && yielded.is_none()
            {
                trace(instruction.stmt, &run.operands(instruction), run.calls.len());
            }

            let flow = match &instruction.action {
                Action::Constant(value) => {
                    run.frame()[instruction.placement.first_result()].clone_from(value);
                    run.at += 1;
                    continue;
                }
                Action::Meaning(meaning) => {
                    run.evaluate(meaning, instruction)?;
                    run.at += 1;
                    continue;
                }
                Action::Call(name, known) => {
                    let callee = match known.get() {
                        Some(callee) => callee,
                        None => self.resolve(&code, name)?,
                    };
                    known.set(Some(callee));
                    run.call(&code, instruction, instruction.operands(), callee, &self.code[callee])?;
                    continue;
                }
                Action::Run(step) => {
                    let (outer, registers) = run.registers.split_at_mut(run.base);
                    let calls = if self.has_parent_access { &run.calls[..] } else { &[] };
                    run.kept.depth = run.calls.len();
                    if yielded.is_none() {
                        run.kept.start(instruction.stmt.id());
                    }
                    step(&mut Frame {
                        stmt: instruction.stmt,
                        yielded: yielded.take(),
                        registers,
                        callers: Callers { calls, registers: outer },
                        memory: &mut run.memory,
                        scratch: &mut run.scratch,
                        kept: &mut run.kept,
                    })?
                }
                Action::Global(name) => {
                    let buffer = self.functions.global(code.function.scope, name)?;
                    for result in instruction.stmt.results() {
                        run.frame()[result.index()] = V::from_datum(buffer.clone(), instruction.stmt.ir().ty(result));
                    }
                    Flow::Next
                }
                Action::Missing => return Err(self.tables.missing(instruction.stmt)),
                Action::Jump => Flow::Jump(0),
                Action::Yield => Flow::Yield,
                Action::Return => Flow::Return,
            };

            let stmt = instruction.stmt;
            match flow {
                Flow::Next if !stmt.is_terminator() => run.at += 1,
                Flow::Jump(index) if let Some(edge) = instruction.edges.get(index) => {
                    run.at = edge.take(&mut run.registers[run.base..], &mut run.scratch);
                }
                Flow::Enter(region) if stmt.regions().any(|own| own == region) && !stmt.is_isolated() => {
                    let Some(entry) = stmt.ir().entry_block(region) else {
                        return Err(Fault::unsupported("a region without blocks cannot run"));
                    };
                    run.at = code.starts[entry.index()];
                }
                Flow::Yield if let Some(parent) = instruction.parent => {
                    run.at = parent;
                    yielded = Some(stmt);
                }
                Flow::Yield | Flow::Return => {
                    if let Some(results) = self.leave(run, &code, instruction)? {
                        return Ok(results);
                    }
                }
                Flow::Call(name, skipped) => {
                    let callee = self.resolve(&code, &name)?;
                    let arguments = instruction.operands().get(skipped..).unwrap_or_default();
                    run.call(&code, instruction, arguments, callee, &self.code[callee])?;
                }
                flow => return Err(Fault::unsupported(format!("`{}` cannot go on with {flow:?}", stmt.name()))),
            }
        }
    }

    /// Returns the operands of `terminator` to the caller; or, if there is none, gives them as the results of the run.
    fn leave(
        &mut self,
        run: &mut Run<'ir, V>,
        code: &Code<'ir, V>,
        terminator: &Instruction<'ir, V>,
    ) -> Result<Option<Vec<V>>, Fault> {
        if self.hooks.is_none() && !run.calls.is_empty() {
            run.return_operands(&self.code, terminator)?;
            return Ok(None);
        }
        let mut results = run.operands(terminator);
        if let Some(hooks) = self.hooks.as_deref_mut() {
            hooks.leave_function(code.function.stmt, &mut results)?;
        }
        if run.calls.is_empty() {
            return Ok(Some(results));
        }
        run.return_values(&self.code, results)?;
        Ok(None)
    }
}
