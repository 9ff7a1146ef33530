//! Runs a function on all inputs at once, by symbolic execution with state merging.
//!
//! Each statement runs under a *guard*: the condition on the inputs under which it is reached. A write changes a
//! register only where its guard holds, so one set of registers serves all paths, and paths join by the `or` of their
//! guards. Any one input meets the guards of just the statements on its own path, and those run in that path's order.
//! So for that input the registers and events are those of an ordinary run. Loops and recursions are unrolled, and the
//! inputs that go past the bound are recorded as cut off. On plain inputs every guard is decided, and this is an
//! ordinary interpreter.
//!
//! No guard is ever dropped: it goes on to another statement, or to one of the ends of a [`Behaviour`], or the run is
//! [`Stuck`].

mod call;
mod control;
mod event;
mod meaning;
mod registers;
mod schedule;

use std::mem::replace;
use std::rc::Rc;

use kirin_core::__engine::{Bound, StmtRefInternals};
use kirin_core::interp::{Control, ControlFrame};
use kirin_core::memory::GetGlobal;
use kirin_core::traits::{Call, Jump, Return, RunOnce, Yield};
use kirin_core::{Region, Stmt, StmtRef, Value};
use meaning::Effect;
use registers::Registers;
use rustc_hash::FxHashMap;
use schedule::BlockOrder;

use super::behaviour::Behaviour;
use super::budget::{STATEMENT, Stuck};
use super::content::{Condition, Content, always, never};
use super::encoder::Encoder;
use super::function::Function;
use super::world::{Input, Moment, World};

/// How deep calls and regions may nest, taken together. Each level takes native stack.
const DEEPEST: usize = 128;

/// What is the same in all runs of a function, and so is worked out once.
#[derive(Default)]
pub struct Cache {
    orders: FxHashMap<Region, Rc<BlockOrder>>,
    effects: FxHashMap<Stmt, Effect>,
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// How often a loop or a recursion may go on by a condition that is not decided.
    pub trips: usize,
    /// How many free choices are inputs; the later ones take the meaning's own value. The old version may choose as it
    /// likes, so it chooses as the new one did, as far as that goes.
    pub choices: usize,
}

pub struct Machine<'a, 'ir> {
    encoder: &'a Encoder,
    cache: &'a mut Cache,
    world: &'a mut dyn World,
    limits: Limits,
    /// The calls that are under way, outermost first.
    calls: Vec<Function<'a, 'ir>>,
    depth: usize,
    /// How many events happen on every input.
    certain_events: usize,
    /// The attributes of the statements that have made objects, which may refer to the symbols in them.
    references: Vec<String>,
    behaviour: Behaviour,
}

/// Where a statement leaves its block for.
enum Exit<'ir> {
    /// To the successor at this position.
    Jump(usize),
    /// Out of the region, by this terminator.
    Yield(StmtRef<'ir>),
}

/// The edges by which a statement leaves its block, each with its guard.
type Exits<'ir> = Vec<(Condition, Exit<'ir>)>;

impl<'a, 'ir> Machine<'a, 'ir> {
    pub fn new(encoder: &'a Encoder, cache: &'a mut Cache, world: &'a mut dyn World, limits: Limits) -> Self {
        Self {
            encoder,
            cache,
            world,
            limits,
            calls: Vec::new(),
            depth: 0,
            certain_events: 0,
            references: Vec::new(),
            behaviour: Behaviour::new(),
        }
    }

    /// All that the function does, or why that cannot be told.
    pub fn encode(mut self, function: Function<'a, 'ir>) -> Result<Behaviour, Stuck> {
        self.run(function)?;
        self.encoder.check()?;
        Ok(self.behaviour)
    }

    /// What the function does in a concrete world. If it gets stuck it is cut off there, and the reason comes with it.
    pub fn interpret(mut self, function: Function<'a, 'ir>) -> (Behaviour, Option<Stuck>) {
        let stuck = self.run(function).err();
        self.behaviour.cut_off = stuck.is_some().into();
        (self.behaviour, stuck)
    }

    fn run(&mut self, function: Function<'a, 'ir>) -> Result<(), Stuck> {
        let mut arguments = Vec::new();
        for (index, ty) in function.parameter_types().iter().enumerate() {
            arguments.push(self.world.input(Input::Argument(index), ty)?);
        }
        if let Some(returned) = self.run_function(function, arguments, always())? {
            self.behaviour.results = self.show(Moment::Return, returned.values, returned.types)?;
            self.behaviour.returns = returned.guard;
        }
        Ok(())
    }

    fn cut_off(&mut self, guard: Condition) {
        self.behaviour.cut_off = &self.behaviour.cut_off | guard;
    }

    /// Runs one statement, and leaves in `guard` when the next one is reached. The cases are in the interpreter's
    /// order.
    fn run_statement(
        &mut self,
        registers: &mut Registers,
        stmt: StmtRef<'ir>,
        guard: &mut Condition,
    ) -> Result<Exits<'ir>, Stuck> {
        self.encoder.budget.spend(STATEMENT + (stmt.operands().len() + stmt.results().len()) as u64)?;
        if stmt.has_unknown_properties() {
            return Err(Stuck::because(format!("`{}` has a property that is not known", stmt.name())));
        }
        let ir = stmt.ir();
        let first_result = stmt.results().next();

        if let Some(result) = first_result
            && stmt.is_constant()
        {
            let known = ir.constant(result).filter(|constant| !constant.is_opaque());
            let constant = known.ok_or_else(|| Stuck::because("it has a constant that is only kept as text"))?;
            registers.set(&always(), result, constant.datum().clone().into())?;
            return Ok(Vec::new());
        }
        if let Some(control) = stmt.as_trait::<dyn Control>() {
            return self.run_control(registers, stmt, guard, &|frame| control.step(frame));
        }
        if let Some(result) = first_result
            && let Some(getter) = stmt.as_trait::<dyn GetGlobal>()
        {
            let buffer = self.global(&*getter, stmt, result)?;
            registers.set(guard, result, buffer)?;
            return Ok(Vec::new());
        }
        if let Some(call) = stmt.as_trait::<dyn Call>() {
            self.run_call(registers, stmt, call.callee(), 0, guard)?;
            return Ok(Vec::new());
        }
        if let Some(body) = stmt.regions().next()
            && stmt.has_trait::<RunOnce>()
        {
            let step = |frame: &mut dyn ControlFrame<'ir>| frame.run_one_region(|_| Ok(body));
            return self.run_control(registers, stmt, guard, &step);
        }
        if stmt.has_trait::<Jump>() && stmt.successors().len() > 0 {
            return Ok(vec![(replace(guard, never()), Exit::Jump(0))]);
        }
        if stmt.has_trait::<Yield>() || (stmt.has_trait::<Return>() && stmt.parent_stmt() == Some(ir.root())) {
            return Ok(vec![(replace(guard, never()), Exit::Yield(stmt))]);
        }

        let works_on_memory = stmt.info().marks != 0;
        if works_on_memory && !self.world.is_concrete() {
            return Err(Stuck::because(format!("`{}` works on memory, which is only sampled", stmt.name())));
        }
        match Bound::new(&stmt.parts(), ir) {
            Some(meaning) => self.run_meaning(registers, stmt, &meaning, guard)?,
            // An event is what happens once, where it stands, and then lets the next statement run.
            None if works_on_memory || stmt.regions().len() > 0 || stmt.next().is_none() || stmt.is_pure() => {
                return Err(Stuck::because(format!("`{}` has no meaning", stmt.name())));
            }
            None => self.run_event(registers, stmt, event::statement_name(stmt), 0, guard)?,
        }
        Ok(Vec::new())
    }

    fn global(&mut self, getter: &dyn GetGlobal, stmt: StmtRef<'ir>, result: Value) -> Result<Content, Stuck> {
        if self.calls.iter().any(|function| !std::ptr::eq(function.symbols, self.calls[0].symbols)) {
            return Err(Stuck::because("it uses a global of another module"));
        }
        let (buffer, is_known) = self.world.global(getter.global(), stmt.ir().ty(result))?;
        self.behaviour.has_unknown_data |= !is_known;
        Ok(buffer.into())
    }
}
