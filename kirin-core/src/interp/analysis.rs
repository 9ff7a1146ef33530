//! Forward abstract interpretation: every path is followed, until nothing that is known changes.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Action, Code, Instruction};
use super::frame::Callers;
use super::functions::Functions;
use super::table::Tables;
use super::{Flow, Frame, Lattice, Table};
use crate::entity::{Id, ValueId};
use crate::meaning::{Fault, FaultKind};
use crate::traits::SymbolScope;
use crate::{Datum, Ir, Stmt, StmtRef, Use, Value};

/// For how many different arguments a function is analysed apart. Further calls get what holds for all arguments.
const CONTEXTS: usize = 12;
/// A statement with more operands than this waits for the next sweep, or each change of one would cost its whole width.
const WIDE: usize = 16;

/// Works out, over the lattice `L`, what every value of a module's functions can be, whatever they are called with.
///
/// A statement runs by the tables, as in an [`Interpreter`](super::Interpreter). Under `main` it runs by its meaning if
/// its operands are known exactly. Otherwise its results are what their types say, and it may take any successor, run
/// its regions with any arguments, and put anything in [`Frame::memory`] unless it is pure.
pub struct Analysis<'ir, L: Lattice> {
    ir: &'ir Ir,
    tables: Tables<L>,
    functions: Functions<'ir>,
    code: Vec<Rc<Code<'ir, L>>>,
    /// The first ones are those of each function for all arguments.
    contexts: Vec<Context<L>>,
    /// By function: its other contexts.
    specialized: Vec<Vec<usize>>,
    pending: BTreeSet<usize>,
    memory: L,
}

/// One function, for some arguments.
struct Context<L> {
    function: usize,
    arguments: Vec<L>,
    state: State<L>,
    results: Option<Vec<L>>,
    callers: BTreeSet<usize>,
}

struct State<L> {
    registers: Vec<L>,
    /// The first instruction of each block that is reached.
    reached: BTreeSet<usize>,
    /// The successors that each branch has taken.
    taken: FxHashSet<(Stmt, usize)>,
    faults: FxHashMap<Stmt, Fault>,
    /// The blocks that this sweep has yet to run.
    unswept: BTreeSet<usize>,
    /// The values whose users have yet to hear that they rose.
    risen: VecDeque<Value>,
    has_changed: bool,
}

/// What an [`Analysis`] found.
#[derive(Clone, Debug)]
pub struct Solution<L> {
    values: FxHashMap<Value, L>,
    results: FxHashMap<Stmt, Vec<L>>,
    faults: FxHashMap<Stmt, Fault>,
}

impl<L> Solution<L> {
    /// What `value` can be. `None` if it is never computed.
    pub fn get(&self, value: Value) -> Option<&L> {
        self.values.get(&value)
    }

    /// What a function can return. `None` if it never does.
    pub fn results(&self, function: Stmt) -> Option<&[L]> {
        self.results.get(&function).map(Vec::as_slice)
    }

    /// The fault with which a statement's implementation rejected all that its operands can be.
    pub fn fault(&self, stmt: Stmt) -> Option<&Fault> {
        self.faults.get(&stmt)
    }
}

impl<L: Lattice> State<L> {
    fn raise(&mut self, value: Value, more: &L, widens: bool) {
        let known = &mut self.registers[value.index()];
        let raised = if widens { known.widen(more) } else { known.join(more) };
        if raised != *known {
            (*known, self.has_changed) = (raised, true);
            self.risen.push_back(value);
        }
    }

    fn reach(&mut self, start: usize) {
        if self.reached.insert(start) {
            self.unswept.insert(start);
            self.has_changed = true;
        }
    }

    fn take_edge(&mut self, code: &Code<'_, L>, branch: StmtRef<'_>, index: usize) {
        let (ir, (block, passed)) = (branch.ir(), branch.successor(index));
        let passed: Vec<L> = passed.map(|value| self.registers[value.index()].clone()).collect();
        for (position, argument) in ir.arguments(block).enumerate() {
            self.raise(argument, passed.get(position).unwrap_or(&L::of_type(ir.ty(argument))), true);
        }
        self.taken.insert((branch.id(), index));
        self.reach(code.starts[block.index()]);
    }
}

impl<'ir, L: Lattice> Analysis<'ir, L> {
    /// An analysis of `ir`, which must verify, with the key `main`.
    pub fn new(ir: &'ir Ir) -> Self {
        let (functions, code, contexts, specialized, pending) = Default::default();
        Self {
            ir,
            tables: Tables::new(ir.group()),
            functions,
            code,
            contexts,
            specialized,
            pending,
            memory: L::bottom(),
        }
    }

    /// Sets the keys. A statement runs by the first under which it has an implementation.
    #[must_use]
    pub fn with_keys(mut self, keys: impl IntoIterator<Item: Into<String>>) -> Self {
        self.tables.keys = keys.into_iter().map(Into::into).collect();
        self
    }

    /// Adds a table to those that the dialects carry.
    #[must_use]
    pub fn with_table(mut self, table: &Table<L>) -> Self {
        self.tables.add(table);
        self
    }

    /// Runs to a fixed point.
    pub fn run(mut self) -> Solution<L> {
        for scope in self.ir.root().walk().filter(|stmt| stmt.has_trait::<SymbolScope>()) {
            scope.children().for_each(|stmt| _ = self.functions.add(scope, stmt));
        }
        for (number, function) in self.functions.all.clone().into_iter().enumerate() {
            let ir = function.stmt.body();
            self.code.push(Rc::new(Code::new(function, &self.tables, false)));
            self.specialized.push(Vec::new());
            self.add_context(
                number,
                ir.arguments(function.entry).map(|argument| L::of_type(ir.ty(argument))).collect(),
            );
        }
        let mut settled_memory = L::bottom();
        while let Some(context) = self.pending.pop_last() {
            self.settle(context);
            if self.pending.is_empty() && self.memory != settled_memory {
                settled_memory = self.memory.clone();
                self.pending.extend(0..self.contexts.len());
            }
        }
        let mut solution =
            Solution { values: FxHashMap::default(), results: FxHashMap::default(), faults: FxHashMap::default() };
        for (function, context) in self.functions.all.iter().zip(self.contexts) {
            let values = (0..)
                .map(|index| Value::from_raw(function.stmt.body().owner(), ValueId::new(index)))
                .zip(context.state.registers);
            solution.values.extend(values.filter(|(_, known)| *known != L::bottom()));
            solution.results.extend(context.results.map(|results| (function.stmt.id(), results)));
            solution.faults.extend(context.state.faults);
        }
        solution
    }

    fn add_context(&mut self, function: usize, arguments: Vec<L>) -> usize {
        let code = &self.code[function];
        let mut registers = vec![L::bottom(); code.register_count];
        code.parameters
            .iter()
            .zip(&arguments)
            .for_each(|(&parameter, argument)| registers[parameter] = argument.clone());
        let reached = [code.starts[code.function.entry.index()]].into();
        let (taken, faults, unswept, risen) = Default::default();
        let state = State { registers, reached, taken, faults, unswept, risen, has_changed: false };
        self.contexts.push(Context { function, arguments, state, results: None, callers: BTreeSet::new() });
        self.pending.insert(self.contexts.len() - 1);
        self.contexts.len() - 1
    }

    /// Sweeps the reached blocks until that changes nothing, since a step may read any value. Between sweeps each change
    /// goes straight to its users, so there are few.
    fn settle(&mut self, context: usize) {
        let code = self.code[self.contexts[context].function].clone();
        let mut swept = vec![None; code.function.stmt.body().stmt_capacity()];
        loop {
            let state = &mut self.contexts[context].state;
            (state.has_changed, state.unswept) = (false, state.reached.clone());
            loop {
                let state = &mut self.contexts[context].state;
                if let Some(start) = state.unswept.pop_first() {
                    self.sweep(context, &code, start, &mut swept);
                } else if let Some(value) = state.risen.pop_front() {
                    self.tell_users(context, &code, value, &swept);
                } else if state.has_changed {
                    break;
                } else {
                    return;
                }
            }
        }
    }

    /// Runs the block that starts at `start`, and notes in `swept` the position of each statement.
    fn sweep(&mut self, context: usize, code: &Code<'ir, L>, start: usize, swept: &mut [Option<usize>]) {
        for (position, instruction) in code.instructions.iter().enumerate().skip(start) {
            self.step(context, code, instruction);
            if matches!(instruction.action, Action::Yield) && !instruction.stmt.is_terminator() {
                return;
            }
            swept[instruction.stmt.id().index()] = Some(position);
            if instruction.stmt.is_terminator() {
                return;
            }
        }
    }

    fn tell_users(&mut self, context: usize, code: &Code<'ir, L>, value: Value, swept: &[Option<usize>]) {
        let ir = code.function.stmt.body();
        for Use { stmt, index } in ir.uses(value) {
            let Some(position) = swept[stmt.id().index()] else { continue };
            let way = stmt.edges().partition_point(|edge| edge.arguments().end <= index);
            match stmt.edges().get(way).and_then(|edge| index.checked_sub(edge.arguments().start)) {
                Some(place) => {
                    let state = &mut self.contexts[context].state;
                    let argument = ir.arguments(stmt.successor(way).0).get(place);
                    if let Some(argument) = argument.filter(|_| state.taken.contains(&(stmt.id(), way))) {
                        state.raise(argument, &state.registers[value.index()].clone(), true);
                    }
                }
                None if stmt.operands().len() <= WIDE => self.step(context, code, &code.instructions[position]),
                None => {}
            }
        }
    }

    fn step(&mut self, context: usize, code: &Code<'ir, L>, instruction: &Instruction<'ir, L>) {
        let (stmt, state) = (instruction.stmt, &mut self.contexts[context].state);
        let operands: Vec<L> = instruction.operands.iter().map(|&slot| state.registers[slot.index()].clone()).collect();
        let is_dead = !stmt.is_terminator() && operands.contains(&L::bottom());
        let results: Option<Vec<L>> = match &instruction.action {
            Action::Yield => return self.yield_from(context, code, instruction, operands),
            Action::Return => return self.leave(context, operands),
            _ if is_dead => return,
            Action::Constant(value) => Some(vec![value.clone()]),
            Action::Meaning(meaning) => {
                operands.iter().map(L::to_datum).collect::<Option<Vec<Datum>>>().and_then(|data| {
                    let results = stmt.is_pure().then(|| meaning.apply(data, None).ok())??;
                    Some(
                        results
                            .zip(stmt.results())
                            .map(|(datum, result)| L::from_datum(datum, stmt.ir().ty(result)))
                            .collect(),
                    )
                })
            }
            Action::Call(name, _) => match self.functions.resolve(code.function.scope, name) {
                Ok(callee) => Some(self.call(context, callee, operands)),
                Err(_) => None,
            },
            Action::Step(_) => return self.run_step(context, code, instruction, None),
            Action::Jump | Action::Missing | Action::Branch(..) | Action::Global(_) => None,
        };
        match results {
            Some(results) => stmt
                .results()
                .zip(results)
                .for_each(|(result, known)| self.contexts[context].state.raise(result, &known, false)),
            None => self.assume_anything(context, code, stmt),
        }
    }

    /// Goes on with the statement whose region `terminator` ends, or leaves the function.
    fn yield_from(&mut self, context: usize, code: &Code<'ir, L>, terminator: &Instruction<'ir, L>, operands: Vec<L>) {
        let Some(parent) = terminator.parent.map(|parent| &code.instructions[parent]) else {
            return self.leave(context, operands);
        };
        if terminator.stmt == parent.stmt && !parent.stmt.has_trait::<crate::traits::NoTerminator>() {
            // An unknown statement ended the block.
            self.assume_anything(context, code, parent.stmt);
        } else if !operands.contains(&L::bottom()) {
            self.run_step(context, code, parent, Some(terminator.stmt));
        }
    }

    /// Runs an implementation from a table or from `Control`. What it sets is joined with what was known.
    fn run_step(
        &mut self,
        context: usize,
        code: &Code<'ir, L>,
        instruction: &Instruction<'ir, L>,
        yielded: Option<StmtRef<'ir>>,
    ) {
        let Action::Step(step) = &instruction.action else { return };
        let (stmt, state) = (instruction.stmt, &mut self.contexts[context].state);
        let ir = stmt.ir();
        let entries = stmt.regions().filter(|_| !stmt.is_isolated()).filter_map(|region| ir.entry_block(region));
        let settable = entries.flat_map(|entry| ir.arguments(entry)).chain(stmt.results());
        let mut set: FxHashMap<Value, L> =
            settable.map(|value| (value, state.registers[value.index()].clone())).collect();
        let (mut memory, callers) = (self.memory.clone(), Callers { calls: &[], registers: &[] });
        let flow = step(&mut Frame { stmt, yielded, registers: &mut state.registers, callers, memory: &mut memory });
        set.iter_mut().for_each(|(value, old)| std::mem::swap(&mut state.registers[value.index()], old));
        self.memory = self.memory.widen(&memory);
        state.faults.remove(&stmt.id());
        let operands = |skipped: usize| -> Vec<L> {
            stmt.operands().skip(skipped).map(|value| state.registers[value.index()].clone()).collect()
        };
        match flow {
            Ok(Flow::Next) if !stmt.is_terminator() => {
                stmt.results().for_each(|result| state.raise(result, &set[&result], false))
            }
            Ok(Flow::Jump(index)) if index < instruction.edges.len() => state.take_edge(code, stmt, index),
            Ok(Flow::Enter(region)) if !stmt.is_isolated() && stmt.regions().any(|own| own == region) => {
                if let Some(entry) = ir.entry_block(region) {
                    ir.arguments(entry).for_each(|argument| state.raise(argument, &set[&argument], true));
                    state.reach(code.starts[entry.index()]);
                }
            }
            Ok(Flow::Yield) => {
                let operands = operands(0);
                self.yield_from(context, code, instruction, operands);
            }
            Ok(Flow::Return) => {
                let operands = operands(0);
                self.leave(context, operands);
            }
            Ok(Flow::Call(name, skipped)) if let Ok(callee) = self.functions.resolve(code.function.scope, &name) => {
                let arguments = operands(skipped);
                let results = stmt.results().zip(self.call(context, callee, arguments));
                results.for_each(|(result, known)| self.contexts[context].state.raise(result, &known, false));
            }
            Err(fault) if fault.kind() != FaultKind::Unsupported => _ = state.faults.insert(stmt.id(), fault),
            _ => self.assume_anything(context, code, stmt),
        }
    }

    fn assume_anything(&mut self, context: usize, code: &Code<'ir, L>, stmt: StmtRef<'ir>) {
        let (ir, state) = (stmt.ir(), &mut self.contexts[context].state);
        let entries = stmt.regions().filter(|_| !stmt.is_isolated()).filter_map(|region| ir.entry_block(region));
        for value in entries.clone().flat_map(|entry| ir.arguments(entry)).chain(stmt.results()) {
            state.raise(value, &L::of_type(ir.ty(value)), false);
        }
        entries.for_each(|entry| state.reach(code.starts[entry.index()]));
        (0..stmt.successors().len()).for_each(|index| state.take_edge(code, stmt, index));
        if stmt.is_unknown() || !(stmt.is_terminator() || stmt.is_pure()) {
            self.memory = L::top();
        }
    }

    fn call(&mut self, caller: usize, function: usize, arguments: Vec<L>) -> Vec<L> {
        let known = std::iter::once(&function)
            .chain(&self.specialized[function])
            .copied()
            .find(|&context| self.contexts[context].arguments == arguments);
        let context = known.unwrap_or_else(|| {
            if self.specialized[function].len() == CONTEXTS {
                return function;
            }
            let context = self.add_context(function, arguments);
            self.specialized[function].push(context);
            context
        });
        self.contexts[context].callers.insert(caller);
        self.contexts[context].results.clone().unwrap_or_default()
    }

    fn leave(&mut self, context: usize, values: Vec<L>) {
        let Context { results, callers, .. } = &mut self.contexts[context];
        let widened = match results {
            Some(known) => known.iter().zip(&values).map(|(known, more)| known.widen(more)).collect(),
            None => values,
        };
        if results.replace(widened).as_ref() != results.as_ref() {
            self.pending.extend(callers.iter());
        }
    }
}
