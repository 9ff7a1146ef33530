//! The interpreter's loop. Calls and regions are kept on the heap, so no program overflows the native stack.

use std::rc::Rc;

use super::code::{Action, Code, Instruction, Mode};
use super::frame::Callers;
use super::functions::Functions;
use super::run::{Run, copy, jump};
use super::table::Tables;
use super::{Domain, Failure, Flow, Frame, Hooks, Table};
use crate::entity::Id;
use crate::meaning::{Fault, FaultKind};
use crate::source::error::counted;
use crate::{Datum, Ir, StmtRef, Symbol, Type, limits};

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

    /// Whether nothing counts or watches the statements.
    fn is_fast(&self) -> bool {
        self.fuel == u64::MAX && self.tracer.is_none() && self.hooks.is_none()
    }

    /// Runs a function, and gives its results.
    pub fn call(
        &mut self,
        function: impl Into<Symbol>,
        arguments: impl IntoIterator<Item = V>,
    ) -> Result<Vec<V>, Failure> {
        let resolved = self.functions.resolve(self.ir.root(), &function.into());
        let number = resolved.map_err(|fault| Failure { fault, trace: Vec::new() })?;
        let code = self.code_of(number);
        let mut run = Run {
            registers: Vec::new(),
            calls: Vec::new(),
            returns: Vec::new(),
            code,
            base: 0,
            at: 0,
            memory: V::from_datum(Datum::Poison, &Type::I1),
        };
        let entered = self.start(&mut run, arguments.into_iter().collect());
        entered.map_err(|fault| Failure { fault, trace: vec![run.code.function.stmt.location()] })?;
        self.run(&mut run).map_err(|fault| {
            let current = run.code.instructions[run.at].stmt;
            let calls = run.calls.iter().rev().map(|&(call, _)| call);
            Failure { fault, trace: std::iter::once(current).chain(calls).map(StmtRef::location).collect() }
        })
    }

    #[inline(always)]
    fn code_of(&mut self, number: usize) -> Rc<Code<'ir, V>> {
        if self.code.len() <= number {
            self.translate_up_to(number);
        }
        self.code[number].clone()
    }

    #[cold]
    fn translate_up_to(&mut self, number: usize) {
        while self.code.len() <= number {
            let mode = if self.is_fast() { Mode::Fast } else { Mode::Observed };
            let code = Code::new(self.functions.all[self.code.len()], &self.tables, mode);
            self.code.push(Rc::new(code.refusing_early_uses()));
        }
    }

    fn start(&self, run: &mut Run<'ir, V>, arguments: Vec<V>) -> Result<(), Fault> {
        let code = run.code.clone();
        let ir = code.function.stmt.body();
        self.reserve_frame(run, &code, 0, arguments.len(), 1)?;
        for (parameter, argument) in ir.arguments(code.function.entry).zip(arguments) {
            if argument.to_datum().is_some_and(|datum| !ir.ty(parameter).holds(&datum)) {
                return Err(Fault::unsupported(format!("{argument:?} is not a value of type `{}`", ir.ty(parameter))));
            }
            run.registers[parameter.index()] = argument;
        }
        run.at = 0;
        Ok(())
    }

    /// Checks that `callee` can be entered with `given` arguments as call number `depth`, and makes registers for it from `base` on.
    #[inline(always)]
    fn reserve_frame(
        &self,
        run: &mut Run<'ir, V>,
        callee: &Code<'ir, V>,
        base: usize,
        given: usize,
        depth: usize,
    ) -> Result<(), Fault> {
        if given != callee.parameters.len() {
            return Err(Fault::unsupported(format!(
                "the function takes {}, but is given {given}",
                counted(callee.parameters.len(), "argument")
            )));
        }
        let end = base + callee.register_count;
        if depth > self.max_depth || (depth > 1 && end + 2 * depth > limits::STACK_VALUES) {
            return Err(Fault::new(FaultKind::TooDeep, format!("calls are nested more than {} deep", depth - 1)));
        }
        if run.registers.len() < end {
            run.registers.resize(end, V::from_datum(Datum::Poison, &Type::I1));
        }
        for (register, value) in &callee.preset {
            run.registers[base + register].clone_from(value);
        }
        Ok(())
    }

    fn run(&mut self, run: &mut Run<'ir, V>) -> Result<Vec<V>, Fault> {
        let is_fast = self.is_fast();
        let mut fuel = self.fuel;
        // The terminator that has just left a region, while its parent is resumed.
        let mut yielded = None;
        'function: loop {
            let code = run.code.clone();
            loop {
                if is_fast {
                    run.run_fast_path(&code)?;
                }
                let instruction = &code.instructions[run.at];
                if let Some(hooks) = self.hooks.as_deref_mut()
                    && yielded.is_none()
                    && let Some(results) = run.announce(hooks, instruction)?
                {
                    match run.leave_with(results)? {
                        Some(results) => return Ok(results),
                        None => continue 'function,
                    }
                }
                fuel = fuel.checked_sub(1).ok_or_else(|| Fault::new(FaultKind::OutOfFuel, "the fuel is spent"))?;
                if self.tracer.is_some() && yielded.is_none() {
                    self.trace(run, instruction);
                }
                let flow = match &instruction.action {
                    Action::Constant(value) => {
                        run.registers[run.base + instruction.first_result].clone_from(value);
                        run.at += 1;
                        continue;
                    }
                    Action::Meaning(meaning) => {
                        run.evaluate(meaning, instruction)?;
                        run.at += 1;
                        continue;
                    }
                    Action::Call(name, number) => {
                        let known = match number.get() {
                            Some(known) => known,
                            None => self.functions.resolve(code.function.scope, name)?,
                        };
                        number.set(Some(known));
                        self.enter(run, known, instruction, 0)?;
                        continue 'function;
                    }
                    Action::Run(step) | Action::Branch(_, step) => {
                        let (outer, registers) = run.registers.split_at_mut(run.base);
                        let callers =
                            Callers { calls: if self.has_parent_access { &run.calls } else { &[] }, registers: outer };
                        step(&mut Frame {
                            stmt: instruction.stmt,
                            yielded: yielded.take(),
                            registers,
                            callers,
                            memory: &mut run.memory,
                        })?
                    }
                    Action::Global(name) => {
                        let buffer = self.functions.global(code.function.scope, name)?;
                        let stmt = instruction.stmt;
                        for result in stmt.results() {
                            run.registers[run.base + result.index()] =
                                V::from_datum(buffer.clone(), stmt.ir().ty(result));
                        }
                        Flow::Next
                    }
                    Action::Missing => return Err(self.tables.missing(instruction.stmt)),
                    Action::Jump => Flow::Jump(0),
                    Action::Yield => Flow::Yield,
                    Action::Return => match self.leave(run, instruction)? {
                        Some(results) => return Ok(results),
                        None => continue 'function,
                    },
                };
                match (flow, instruction.parent) {
                    (Flow::Next, _) if !instruction.stmt.is_terminator() => run.at += 1,
                    (Flow::Jump(index), _) if index < instruction.edges.len() => {
                        run.at = jump(&mut run.registers[run.base..], &instruction.edges[index])
                    }
                    (Flow::Enter(region), _)
                        if instruction.stmt.regions().any(|own| own == region) && !instruction.stmt.is_isolated() =>
                    {
                        let Some(entry) = instruction.stmt.ir().entry_block(region) else {
                            return Err(Fault::unsupported("a region without blocks cannot run"));
                        };
                        run.at = code.starts[entry.index()];
                    }
                    (Flow::Yield, Some(parent)) => {
                        run.at = parent;
                        yielded = Some(instruction.stmt);
                    }
                    (Flow::Yield | Flow::Return, _) => match self.leave(run, instruction)? {
                        Some(results) => return Ok(results),
                        None => continue 'function,
                    },
                    (Flow::Call(name, first), _) => {
                        let number = self.functions.resolve(code.function.scope, &name)?;
                        self.enter(run, number, instruction, first)?;
                        continue 'function;
                    }
                    (flow, _) => {
                        return Err(Fault::unsupported(format!(
                            "`{}` cannot go on with {flow:?}",
                            instruction.stmt.name()
                        )));
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn leave(&mut self, run: &mut Run<'ir, V>, terminator: &Instruction<'ir, V>) -> Result<Option<Vec<V>>, Fault> {
        let base = run.base;
        match self.hooks.as_deref_mut() {
            Some(hooks) => run.results(hooks, terminator).and_then(|results| run.leave_with(results)),
            None => run.leave_from(terminator.operands.iter().map(|&slot| base + slot.index())),
        }
    }

    #[cold]
    fn trace(&mut self, run: &Run<'ir, V>, instruction: &Instruction<'ir, V>) {
        let operands: Vec<V> =
            instruction.operands.iter().map(|&slot| run.registers[run.base + slot.index()].clone()).collect();
        if let Some(trace) = &mut self.tracer {
            trace(instruction.stmt, &operands, run.calls.len());
        }
    }

    #[inline(always)]
    fn enter(
        &mut self,
        run: &mut Run<'ir, V>,
        number: usize,
        call: &Instruction<'ir, V>,
        first: usize,
    ) -> Result<(), Fault> {
        let callee = self.code_of(number);
        let base = run.base + run.code.register_count;
        let arguments = call.operands.get(first..).unwrap_or_default();
        self.reserve_frame(run, &callee, base, arguments.len(), run.calls.len() + 2)?;
        for (parameter, &argument) in callee.parameters.iter().zip(arguments) {
            copy(&mut run.registers, run.base + argument.index(), base + parameter);
        }
        run.calls.push((call.stmt, std::mem::replace(&mut run.base, base)));
        let at = std::mem::replace(&mut run.at, 0);
        run.returns.push((std::mem::replace(&mut run.code, callee), at));
        Ok(())
    }
}
