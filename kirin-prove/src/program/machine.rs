//! Runs a function on all inputs at once: each statement once, under the condition that it is reached. On plain inputs every such
//! condition is decided, and this is an ordinary run.

use std::collections::BTreeMap;

use kirin_core::__private::methods::*;
use kirin_core::__private::{Bound, Chooser, DominatorTree};
use kirin_core::interp::{Control, Flow};
use kirin_core::meaning::{Fault, FaultKind};
use kirin_core::traits::{Call, Callable, Jump, Return, RunOnce, Yield};
use kirin_core::{Block, Datum, Int, Region, StmtRef, Symbol, SymbolTable, Type};
use rustc_hash::FxHashMap;

use super::encoder::{Condition, Content, Encoder, Stuck, decided, equal, is_never};
use super::frame::{Frame, Values};
use super::world::{Input, World};

const FUEL: usize = 30_000;
const DEEPEST_CALL: usize = 24;

/// Something that the outside can see: an unknown statement, a call of a declaration, or a failure.
pub struct Event {
    pub guard: Condition,
    /// How many came before it.
    pub number: Int,
    pub name: String,
    pub operands: Vec<Content>,
}

/// All that a function does.
pub struct Behaviour {
    pub results: Vec<Option<Content>>,
    pub events: Vec<Event>,
    pub count: Int,
    pub undefined: Condition,
    pub raised: Condition,
    /// When a loop or a recursion goes past the bound.
    pub cut_off: Condition,
    /// How many statements could have given something else.
    pub choices: usize,
    /// Whether one had a few values to choose from, and took the first.
    pub is_partial: bool,
}

pub struct Machine<'a, 'ir, 'w> {
    encoder: &'a Encoder,
    symbols: &'a SymbolTable<'ir>,
    world: &'a mut World<'w>,
    /// How often a loop may go on by a condition that is not decided.
    bound: usize,
    /// How many open choices are inputs. The version that is to be refined may choose as it likes: as the other did, or else the
    /// first value.
    free_choices: usize,
    fuel: usize,
    calls: Vec<StmtRef<'ir>>,
    behaviour: Behaviour,
}

struct Choices<'a, 'w> {
    world: Option<&'a mut World<'w>>,
    number: usize,
    is_used: bool,
    is_partial: bool,
}

impl Chooser for Choices<'_, '_> {
    fn index_below(&mut self, count: usize) -> usize {
        self.is_partial |= count > 1;
        0
    }

    fn any_value(&mut self, ty: &Type, first: Datum) -> Datum {
        self.is_used = true;
        self.world
            .as_mut()
            .and_then(|world| world.get(Input::Choice(self.number), ty).ok())
            .map_or(first, |content| content.datum)
    }
}

/// Where a statement leaves its block for, other than the next statement.
enum Exit<'ir> {
    Jump(usize),
    Yield(StmtRef<'ir>),
}

type Exits<'ir> = Vec<(Condition, Exit<'ir>)>;

fn never() -> Condition {
    false.into()
}

impl<'a, 'ir, 'w> Machine<'a, 'ir, 'w> {
    pub fn run(
        encoder: &'a Encoder,
        (function, symbols): (StmtRef<'ir>, &'a SymbolTable<'ir>),
        world: &'a mut World<'w>,
        bound: usize,
        free_choices: usize,
    ) -> Result<Behaviour, Stuck> {
        let (results, events, choices, is_partial) = Default::default();
        let (count, undefined, raised, cut_off) = (Int::zero(16), never(), never(), never());
        let behaviour = Behaviour { results, events, count, undefined, raised, cut_off, choices, is_partial };
        let types = super::parameters(function).unwrap_or_default();
        let arguments = types
            .iter()
            .enumerate()
            .map(|(index, ty)| world.get(Input::Argument(index), ty))
            .collect::<Result<_, _>>()?;
        let mut machine =
            Self { encoder, symbols, world, bound, free_choices, fuel: FUEL, calls: Vec::new(), behaviour };
        machine.behaviour.results = machine.call(function, arguments, true.into())?.0;
        Ok(machine.behaviour)
    }

    /// The results, and when it returns.
    fn call(
        &mut self,
        function: StmtRef<'ir>,
        arguments: Vec<Content>,
        guard: Condition,
    ) -> Result<(Vec<Option<Content>>, Condition), Stuck> {
        let (ir, body) = (function.body(), function.as_trait::<dyn Callable>().map(|callable| callable.body()));
        let (body, entry) = body
            .and_then(|body| Some((body, ir.entry_block(body)?)))
            .ok_or_else(|| Stuck("a function has no body".into()))?;
        let (mut values, mut returns) = (Values::new(ir.value_capacity()), never());
        ir.arguments(entry)
            .zip(arguments)
            .try_for_each(|(parameter, argument)| values.set(&guard, parameter, argument))?;
        self.calls.push(function);
        for (guard, exit) in self.region(&mut values, ir.root(), body, guard)? {
            values.results.resize(exit.operands().len(), None);
            for (index, operand) in exit.operands().enumerate() {
                values.results[index] = Some(values.get(operand).or_else(&guard, values.results[index].take())?);
            }
            returns = returns | guard;
        }
        self.calls.pop();
        Ok((values.results, returns))
    }

    /// Gives each terminator that leaves the region, and when it does.
    fn region(
        &mut self,
        values: &mut Values,
        parent: StmtRef<'ir>,
        region: Region,
        guard: Condition,
    ) -> Result<Vec<(Condition, StmtRef<'ir>)>, Stuck> {
        let (ir, tree) = (parent.ir(), DominatorTree::new(parent.ir(), region));
        if parent.is_graph_region(region) && ir.blocks(region).any(|block| ir.early_users(block).next().is_some()) {
            return Err(Stuck("a value is used above its definition".into()));
        }
        let places: FxHashMap<Block, usize> =
            tree.preorder().iter().enumerate().map(|(place, &(block, _))| (block, place)).collect();
        let (mut pending, mut trips, mut left) =
            (BTreeMap::from([(0, guard)]), FxHashMap::<usize, usize>::default(), Vec::new());
        while let Some((place, mut guard)) = pending.pop_first() {
            for stmt in ir.stmts(tree.preorder()[place].0) {
                let exits = self.statement(values, stmt, &mut guard)?;
                for (taken, exit) in exits.into_iter().filter(|exit| !is_never(&exit.0)) {
                    let (target, passed) = match exit {
                        Exit::Jump(index) => stmt.successor(index),
                        Exit::Yield(terminator) => {
                            left.push((taken, terminator));
                            continue;
                        }
                    };
                    let (next, trips) = (places[&target], trips.entry(places[&target]).or_default());
                    *trips = if next > place { 0 } else { *trips + usize::from(decided(&taken).is_none()) };
                    if *trips > self.bound {
                        self.behaviour.cut_off = &self.behaviour.cut_off | taken;
                        continue;
                    }
                    let passed: Vec<Content> = passed.map(|value| values.get(value)).collect();
                    ir.arguments(target)
                        .zip(passed)
                        .try_for_each(|(argument, content)| values.set(&taken, argument, content))?;
                    let earlier = pending.remove(&next).unwrap_or_else(never);
                    pending.insert(next, earlier | taken);
                }
                if is_never(&guard) {
                    break;
                }
            }
        }
        Ok(left)
    }

    /// Leaves in `guard` when the next statement is reached.
    fn statement(
        &mut self,
        values: &mut Values,
        stmt: StmtRef<'ir>,
        guard: &mut Condition,
    ) -> Result<Exits<'ir>, Stuck> {
        self.fuel = self.fuel.checked_sub(1).ok_or_else(|| Stuck("it runs too long".into()))?;
        let (ir, first) = (stmt.ir(), stmt.results().next());
        let leave = |guard: &mut Condition, exit| Ok(vec![(std::mem::replace(guard, never()), exit)]);
        if let Some((result, constant)) =
            first.and_then(|result| Some((result, ir.constant(result).filter(|constant| !constant.is_opaque())?)))
        {
            values.set(&true.into(), result, constant.datum().clone().into())?;
        } else if let Some(control) = stmt.as_trait::<dyn Control>() {
            return self.control(values, stmt, guard, &|frame| control.step(frame));
        } else if stmt.info().marks != 0 {
            return Err(Stuck(format!("`{}` works on memory, which is not modelled", stmt.name())));
        } else if let Some(meaning) = Bound::new(&stmt.parts(), ir) {
            self.meaning(values, stmt, &meaning, guard)?;
        } else if let Some(call) = stmt.as_trait::<dyn Call>() {
            self.enter(values, stmt, call.callee(), 0, guard)?;
        } else if let Some(body) = stmt.regions().next().filter(|_| stmt.has_trait::<RunOnce>()) {
            return self.control(values, stmt, guard, &|frame| {
                (frame as &mut dyn kirin_core::interp::ControlFrame<'_>).run_one_region(|_| Ok(body))
            });
        } else if stmt.has_trait::<Jump>() {
            return leave(guard, Exit::Jump(0));
        } else if stmt.has_trait::<Yield>() || (stmt.has_trait::<Return>() && stmt.parent_stmt() == Some(ir.root())) {
            return leave(guard, Exit::Yield(stmt));
        } else if stmt.regions().len() > 0 || stmt.next().is_none() || stmt.is_pure() {
            return Err(Stuck(format!("`{}` has no meaning", stmt.name())));
        } else {
            let (own, fields) = (stmt.attributes(), stmt.info().attributes.iter().enumerate());
            let declared =
                fields.filter_map(|(index, field)| Some(format!("{} = {}", field.name, own.declared(index)?)));
            let extra = own.extra().entries().iter().map(|(name, value)| format!("{} = {value}", name.to_str_lossy()));
            let attributes: Vec<String> =
                declared.chain(extra).chain(own.properties().map(|all| format!("<{all}>"))).collect();
            self.event(values, stmt, format!("{}[{}]", stmt.name(), attributes.join(", ")), 0, guard)?;
        }
        Ok(Vec::new())
    }

    fn record(&mut self, guard: &Condition, name: String, operands: Vec<Content>) {
        let number = self.behaviour.count.clone();
        self.behaviour.count = &number + guard.resize(number.width(), false);
        self.behaviour.events.push(Event { guard: guard.clone(), number, name, operands });
    }

    fn event(
        &mut self,
        values: &mut Values,
        stmt: StmtRef<'ir>,
        name: String,
        first: usize,
        guard: &Condition,
    ) -> Result<(), Stuck> {
        let (number, most) = (self.behaviour.count.clone(), self.behaviour.events.len());
        self.record(guard, name, stmt.operands().skip(first).map(|operand| values.get(operand)).collect());
        for (index, result) in stmt.results().enumerate() {
            let mut content = None;
            for candidate in 0..=most {
                let is_it = equal(&number, &number.like(candidate as i128));
                if !is_never(&is_it) {
                    content = Some(
                        self.world
                            .get(Input::Answer(candidate, index), stmt.ir().ty(result))?
                            .or_else(&is_it, content)?,
                    );
                }
            }
            content.map_or(Ok(()), |content| values.set(guard, result, content))?;
        }
        Ok(())
    }

    fn fail(&mut self, guard: Condition, fault: &Fault) -> Result<(), Stuck> {
        match fault.kind() {
            FaultKind::Undefined => self.behaviour.undefined = &self.behaviour.undefined | guard,
            FaultKind::Raised => {
                self.record(&guard, fault.to_string(), Vec::new());
                self.behaviour.raised = &self.behaviour.raised | guard;
            }
            _ => return Err(Stuck(fault.to_string())),
        }
        Ok(())
    }

    fn meaning(
        &mut self,
        values: &mut Values,
        stmt: StmtRef<'ir>,
        meaning: &Bound,
        guard: &mut Condition,
    ) -> Result<(), Stuck> {
        let (operands, number): (Vec<Content>, _) =
            (stmt.operands().map(|operand| values.get(operand)).collect(), self.behaviour.choices);
        if stmt.results().is_empty() && !stmt.is_pure() && !self.can_raise(stmt, meaning) {
            return self.event(values, stmt, stmt.name().into(), 0, guard);
        }
        let mut choices = Choices {
            world: (number < self.free_choices).then_some(&mut *self.world),
            number,
            is_used: false,
            is_partial: false,
        };
        let paths = self
            .encoder
            .paths(|| meaning.apply(operands.iter().map(Content::read), Some(&mut choices)).map(Vec::from_iter))?;
        self.behaviour.choices += usize::from(choices.is_used);
        self.behaviour.is_partial |= choices.is_partial;
        let (mut results, mut fails) = (vec![(None::<Content>, never()); stmt.results().len()], never());
        for (condition, outcome) in paths {
            match outcome {
                Err(fault) => {
                    self.fail(&*guard & &condition, &fault)?;
                    fails = fails | condition;
                }
                // The value does not depend on when it is poison, so that both versions build the same term for it.
                Ok(data) => {
                    for ((merged, poison), datum) in results.iter_mut().zip(data) {
                        match datum {
                            Datum::Poison => *poison = &*poison | &condition,
                            datum => *merged = Some(Content::from(datum).or_else(&condition, merged.take())?),
                        }
                    }
                }
            }
        }
        let content = |(merged, poison): (Option<Content>, _)| Content {
            datum: merged.map_or(Datum::Poison, |merged| merged.datum),
            poison,
        };
        stmt.results().zip(results).try_for_each(|(result, merged)| values.set(guard, result, content(merged)))?;
        *guard = &*guard & !fails;
        Ok(())
    }

    /// Tells an assertion, whose only effect is to fail, from a statement whose effect the outside sees.
    fn can_raise(&self, stmt: StmtRef<'ir>, meaning: &Bound) -> bool {
        let unknown = |operand| {
            stmt.ir().ty(operand).storage().int_width().map(|width| kirin_core::__private::trace::unknown(width).into())
        };
        let Some(operands) = stmt.operands().map(unknown).collect::<Option<Vec<Datum>>>() else { return true };
        self.encoder
            .paths(|| meaning.apply(operands.clone(), None).is_err())
            .map_or(true, |paths| paths.iter().any(|(_, fails)| *fails))
    }

    fn enter(
        &mut self,
        values: &mut Values,
        call: StmtRef<'ir>,
        name: &Symbol,
        first: usize,
        guard: &mut Condition,
    ) -> Result<(), Stuck> {
        let Some(callee) = self.symbols.get(name).filter(|&callee| super::parameters(callee).is_some()) else {
            return self.event(values, call, format!("call {name}"), first, guard);
        };
        let recursions = self.calls.iter().filter(|&&caller| caller == callee).count();
        if decided(guard).is_none() && recursions > self.bound {
            self.behaviour.cut_off = &self.behaviour.cut_off | std::mem::replace(guard, never());
            return Ok(());
        } else if self.calls.len() > DEEPEST_CALL || !name.nested().is_empty() {
            return Err(Stuck("its calls go too deep".into()));
        }
        let (results, returns) =
            self.call(callee, call.operands().skip(first).map(|operand| values.get(operand)).collect(), guard.clone())?;
        call.results()
            .zip(results.into_iter().flatten())
            .try_for_each(|(result, content)| values.set(guard, result, content))?;
        *guard = returns;
        Ok(())
    }

    /// Steps a statement until each of its paths has left it.
    fn control(
        &mut self,
        values: &mut Values,
        stmt: StmtRef<'ir>,
        guard: &mut Condition,
        step: &dyn Fn(&mut Frame<'_, 'ir>) -> Result<Flow, Fault>,
    ) -> Result<Exits<'ir>, Stuck> {
        let (mut pending, mut exits, mut trips) = (vec![(std::mem::replace(guard, never()), None)], Vec::new(), 0);
        while !pending.is_empty() {
            let mut entered: Vec<(Region, Condition)> = Vec::new();
            for (reached, yielded) in std::mem::take(&mut pending) {
                let paths = self.encoder.paths(|| {
                    let mut frame = Frame { values, stmt, yielded, writes: Vec::new() };
                    step(&mut frame).map(|flow| (flow, frame.writes))
                })?;
                trips += usize::from(paths.len() > 1 && yielded.is_some());
                for (condition, outcome) in paths {
                    let mut taken = &reached & condition;
                    let Some((flow, writes)) = outcome
                        .map_or_else(|fault| self.fail(taken.clone(), &fault).map(|()| None), |step| Ok(Some(step)))?
                    else {
                        continue;
                    };
                    writes.into_iter().try_for_each(|(value, content)| values.set(&taken, value, content))?;
                    match flow {
                        Flow::Next => *guard = &*guard | taken,
                        Flow::Jump(index) if index < stmt.successors().len() => exits.push((taken, Exit::Jump(index))),
                        Flow::Yield => exits.push((taken, Exit::Yield(stmt))),
                        Flow::Enter(region) if !stmt.is_isolated() => {
                            match entered.iter_mut().find(|(own, _)| *own == region) {
                                Some((_, earlier)) => *earlier = &*earlier | taken,
                                None => entered.push((region, taken)),
                            }
                        }
                        Flow::Call(name, first) => {
                            self.enter(values, stmt, &name, first, &mut taken)?;
                            *guard = &*guard | taken;
                        }
                        other => return Err(Stuck(format!("`{}` goes on with {other:?}", stmt.name()))),
                    }
                }
            }
            for (region, taken) in entered.into_iter().filter(|(_, taken)| !is_never(taken)) {
                if trips > self.bound {
                    self.behaviour.cut_off = &self.behaviour.cut_off | taken;
                } else {
                    pending.extend(
                        self.region(values, stmt, region, taken)?.into_iter().map(|(left, exit)| (left, Some(exit))),
                    );
                }
            }
        }
        Ok(exits)
    }
}

impl Behaviour {
    /// When `after` does what this does not allow. What happened before undefined behaviour must still happen.
    pub fn is_broken_by(&self, after: &Self) -> Condition {
        let mut is_broken = kirin_core::__private::Primitive::Less(false).apply(&after.count, &self.count);
        for (own, other) in self.events.iter().flat_map(|own| after.events.iter().map(move |other| (own, other))) {
            let meet = equal(&own.number, &other.number);
            if !is_never(&meet) {
                let is_other = Int::from(own.name != other.name || own.operands.len() != other.operands.len());
                let differs = own
                    .operands
                    .iter()
                    .zip(&other.operands)
                    .fold(is_other, |any, (own, other)| any | own.differs(other));
                is_broken = is_broken | (meet & &own.guard & &other.guard & differs);
            }
        }
        let results = self.results.iter().flatten().zip(after.results.iter().flatten());
        let differs = results.fold(never(), |any, (own, other)| any | own.differs(other));
        let ends_otherwise = !equal(&self.count, &after.count) | &after.undefined | (differs & !&self.raised);
        (is_broken | (ends_otherwise & !&self.undefined)) & !(&self.cut_off | &after.cut_off)
    }
}
