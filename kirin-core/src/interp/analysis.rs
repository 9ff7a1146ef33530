//! Forward abstract interpretation: a sparse, interprocedural dataflow analysis over a user's lattice.
//!
//! It is optimistic, as SCCP is: each value starts at bottom, and a block is unreachable until an edge to it is shown to be
//! executable. Values only rise, and they are widened wherever they can come around again (block arguments, function results
//! and memory), so the iteration reaches a fixed point. A function is analysed once for any arguments, and once more for each
//! of a few distinct lists of arguments that calls pass it. Each of those is a context; when its results change, its callers
//! go back on the worklist.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Action, Code, Instruction, Mode};
use super::frame::{Callers, Kept};
use super::functions::Functions;
use super::table::Tables;
use super::{Flow, Frame, Lattice, Table};
use crate::entity::{Id, ValueId};
use crate::meaning::bound::Bound;
use crate::meaning::{Fault, FaultKind};
use crate::traits::SymbolScope;
use crate::{Block, Datum, Ir, Stmt, StmtRef, Use, Value};

/// The most calling contexts that a function is specialized for. Further calls get what holds for all arguments.
const MAX_CONTEXTS: usize = 12;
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
    /// The worklist of contexts.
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
    /// Each branch that can be taken, with the position of the successor.
    executable_edges: FxHashSet<(Stmt, usize)>,
    faults: FxHashMap<Stmt, Fault>,
    /// The blocks that this sweep has yet to run.
    unswept: BTreeSet<usize>,
    /// The worklist of values that rose, and whose users are still to be revisited.
    changed_values: VecDeque<Value>,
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

/// How new knowledge is combined with the old.
#[derive(Clone, Copy)]
enum Merge {
    Join,
    /// For a block argument, which may be on a cycle.
    Widen,
}

impl<L: Lattice> State<L> {
    fn raise(&mut self, value: Value, more: &L, merge: Merge) {
        let known = &mut self.registers[value.index()];
        let raised = match merge {
            Merge::Join => known.join(more),
            Merge::Widen => known.widen(more),
        };
        if raised != *known {
            *known = raised;
            self.has_changed = true;
            self.changed_values.push_back(value);
        }
    }

    fn mark_reachable(&mut self, start: usize) {
        if self.reached.insert(start) {
            self.unswept.insert(start);
            self.has_changed = true;
        }
    }

    fn take_edge(&mut self, code: &Code<'_, L>, branch: StmtRef<'_>, index: usize) {
        let ir = branch.ir();
        let (block, passed) = branch.successor(index);
        let passed: Vec<L> = passed.map(|value| self.registers[value.index()].clone()).collect();
        for (position, argument) in ir.arguments(block).enumerate() {
            self.raise(argument, passed.get(position).unwrap_or(&L::of_type(ir.ty(argument))), Merge::Widen);
        }
        self.executable_edges.insert((branch.id(), index));
        self.mark_reachable(code.starts[block.index()]);
    }
}

/// The results of a pure statement whose operands are all constants, unless its meaning faults.
fn fold_constants<L: Lattice>(stmt: StmtRef<'_>, meaning: &Bound, operands: &[L]) -> Option<Vec<L>> {
    let data: Vec<Datum> = operands.iter().map(L::to_datum).collect::<Option<_>>()?;
    if !stmt.is_pure() {
        return None;
    }
    let results = meaning.apply(data, None).ok()?.zip(stmt.results());
    Some(results.map(|(datum, result)| L::from_datum(datum, stmt.ir().ty(result))).collect())
}

/// The entry blocks of the regions that run in the frame of `stmt`.
fn entry_blocks(stmt: StmtRef<'_>) -> impl Iterator<Item = Block> + Clone {
    let count = if stmt.is_isolated() { 0 } else { stmt.regions().len() };
    stmt.regions().take(count).filter_map(move |region| stmt.ir().entry_block(region))
}

impl<'ir, L: Lattice> Analysis<'ir, L> {
    /// An analysis of `ir`, which must verify, with the key `main`.
    pub fn new(ir: &'ir Ir) -> Self {
        Self {
            ir,
            tables: Tables::new(ir.group()),
            functions: Functions::default(),
            code: Vec::new(),
            contexts: Vec::new(),
            specialized: Vec::new(),
            pending: BTreeSet::new(),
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
            for stmt in scope.children() {
                self.functions.add(scope, stmt);
            }
        }
        for (number, function) in self.functions.all.clone().into_iter().enumerate() {
            let ir = function.stmt.body();
            self.code.push(Rc::new(Code::new(function, &self.tables, Mode::Analysis)));
            self.specialized.push(Vec::new());
            let any_arguments = ir.arguments(function.entry).map(|argument| L::of_type(ir.ty(argument))).collect();
            self.add_context(number, any_arguments);
        }
        let mut analysed_memory = L::bottom();
        while let Some(context) = self.pending.pop_last() {
            self.run_to_fixed_point(context);
            // Any context may have read the memory, so all run again once it has risen.
            if self.pending.is_empty() && self.memory != analysed_memory {
                analysed_memory = self.memory.clone();
                self.pending.extend(0..self.contexts.len());
            }
        }
        self.into_solution()
    }

    /// What holds of each function for all arguments.
    fn into_solution(self) -> Solution<L> {
        let mut solution =
            Solution { values: FxHashMap::default(), results: FxHashMap::default(), faults: FxHashMap::default() };
        for (function, context) in self.functions.all.iter().zip(self.contexts) {
            let owner = function.stmt.body().owner();
            for (index, known) in context.state.registers.into_iter().enumerate() {
                if known != L::bottom() {
                    solution.values.insert(Value::from_raw(owner, ValueId::new(index)), known);
                }
            }
            if let Some(results) = context.results {
                solution.results.insert(function.stmt.id(), results);
            }
            solution.faults.extend(context.state.faults);
        }
        solution
    }

    fn add_context(&mut self, function: usize, arguments: Vec<L>) -> usize {
        let code = &self.code[function];
        let mut registers = vec![L::bottom(); code.register_count];
        for (&parameter, argument) in code.parameters.iter().zip(&arguments) {
            registers[parameter] = argument.clone();
        }
        let state = State {
            registers,
            reached: [code.starts[code.function.entry.index()]].into(),
            executable_edges: FxHashSet::default(),
            faults: FxHashMap::default(),
            unswept: BTreeSet::new(),
            changed_values: VecDeque::new(),
            has_changed: false,
        };
        self.contexts.push(Context { function, arguments, state, results: None, callers: BTreeSet::new() });
        self.pending.insert(self.contexts.len() - 1);
        self.contexts.len() - 1
    }

    /// Sweeps the reached blocks until that changes nothing, since a step may read any value. Between sweeps each change
    /// goes straight to its users, so there are few.
    fn run_to_fixed_point(&mut self, context: usize) {
        let code = self.code[self.contexts[context].function].clone();
        let mut swept = vec![None; code.function.stmt.body().stmt_capacity()];
        loop {
            let state = &mut self.contexts[context].state;
            state.has_changed = false;
            state.unswept = state.reached.clone();
            loop {
                let state = &mut self.contexts[context].state;
                if let Some(start) = state.unswept.pop_first() {
                    self.sweep(context, &code, start, &mut swept);
                } else if let Some(value) = state.changed_values.pop_front() {
                    self.propagate(context, &code, value, &swept);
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

    /// Revisits the users of `value`, which has risen.
    fn propagate(&mut self, context: usize, code: &Code<'ir, L>, value: Value, swept: &[Option<usize>]) {
        let ir = code.function.stmt.body();
        for Use { stmt, index } in ir.uses(value) {
            let Some(position) = swept[stmt.id().index()] else { continue };
            // The operand is either the statement's own, or is passed along one of its edges.
            let successor = stmt.edges().partition_point(|edge| edge.arguments().end <= index);
            match stmt.edges().get(successor).and_then(|edge| index.checked_sub(edge.arguments().start)) {
                Some(place) => {
                    let state = &mut self.contexts[context].state;
                    let (target, _) = stmt.successor(successor);
                    if let Some(argument) = ir.arguments(target).get(place)
                        && state.executable_edges.contains(&(stmt.id(), successor))
                    {
                        state.raise(argument, &state.registers[value.index()].clone(), Merge::Widen);
                    }
                }
                None if stmt.operands().len() <= WIDE => self.step(context, code, &code.instructions[position]),
                None => {}
            }
        }
    }

    /// The transfer function of one instruction.
    fn step(&mut self, context: usize, code: &Code<'ir, L>, instruction: &Instruction<'ir, L>) {
        let stmt = instruction.stmt;
        let state = &self.contexts[context].state;
        let operands: Vec<L> =
            instruction.operands().iter().map(|&slot| state.registers[slot.index()].clone()).collect();
        let is_dead = !stmt.is_terminator() && operands.contains(&L::bottom());
        let results: Option<Vec<L>> = match &instruction.action {
            Action::Yield => return self.yield_from(context, code, instruction, operands),
            Action::Return => return self.leave(context, operands),
            _ if is_dead => return,
            Action::Constant(value) => Some(vec![value.clone()]),
            Action::Meaning(meaning) => fold_constants(stmt, meaning, &operands),
            Action::Call(name, _) => match self.functions.resolve(code.function.scope, name) {
                Ok(callee) => Some(self.call(context, callee, operands)),
                Err(_) => None,
            },
            Action::Run(_) => return self.run_step(context, code, instruction, None),
            Action::Jump | Action::Missing | Action::Global(_) => None,
        };
        match results {
            Some(results) => self.join_results(context, stmt, results),
            None => self.mark_overdefined(context, code, stmt),
        }
    }

    fn join_results(&mut self, context: usize, stmt: StmtRef<'ir>, results: Vec<L>) {
        for (result, known) in stmt.results().zip(results) {
            self.contexts[context].state.raise(result, &known, Merge::Join);
        }
    }

    /// Goes on with the statement whose region `terminator` ends, or leaves the function.
    fn yield_from(&mut self, context: usize, code: &Code<'ir, L>, terminator: &Instruction<'ir, L>, operands: Vec<L>) {
        let Some(parent) = terminator.parent.map(|parent| &code.instructions[parent]) else {
            return self.leave(context, operands);
        };
        if terminator.stmt == parent.stmt && !parent.stmt.has_trait::<crate::traits::NoTerminator>() {
            // An unknown statement ended the block.
            self.mark_overdefined(context, code, parent.stmt);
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
        let Action::Run(step) = &instruction.action else { return };
        let stmt = instruction.stmt;
        let state = &mut self.contexts[context].state;
        let ir = stmt.ir();

        // The step overwrites registers, which must only rise. So they are saved, and swapped back afterwards, which leaves what
        // it wrote in `set`.
        let settable = entry_blocks(stmt).flat_map(|entry| ir.arguments(entry)).chain(stmt.results());
        let mut set: FxHashMap<Value, L> =
            settable.map(|value| (value, state.registers[value.index()].clone())).collect();
        let mut memory = self.memory.clone();
        let callers = Callers { calls: &[], registers: &[] };
        let registers = &mut state.registers;
        // Private state is not followed. A step that asks for it fails, and the statement is then overdefined.
        let kept = &mut Kept::default();
        let scratch = &mut Vec::new();
        let flow = step(&mut Frame { stmt, yielded, registers, callers, memory: &mut memory, scratch, kept });
        for (value, old) in &mut set {
            std::mem::swap(&mut state.registers[value.index()], old);
        }
        self.memory = self.memory.widen(&memory);
        state.faults.remove(&stmt.id());
        let operands = |skipped: usize| -> Vec<L> {
            stmt.operands().skip(skipped).map(|value| state.registers[value.index()].clone()).collect()
        };
        match flow {
            Ok(Flow::Next) if !stmt.is_terminator() => {
                for result in stmt.results() {
                    state.raise(result, &set[&result], Merge::Join);
                }
            }
            Ok(Flow::Jump(index)) if index < instruction.edges.len() => state.take_edge(code, stmt, index),
            Ok(Flow::Enter(region)) if !stmt.is_isolated() && stmt.regions().any(|own| own == region) => {
                if let Some(entry) = ir.entry_block(region) {
                    for argument in ir.arguments(entry) {
                        state.raise(argument, &set[&argument], Merge::Widen);
                    }
                    state.mark_reachable(code.starts[entry.index()]);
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
                let results = self.call(context, callee, arguments);
                self.join_results(context, stmt, results);
            }
            Err(fault) if fault.kind() != FaultKind::Unsupported => {
                state.faults.insert(stmt.id(), fault);
            }
            _ => self.mark_overdefined(context, code, stmt),
        }
    }

    /// Assumes the worst of `stmt`: any results, any successor, any region, and any side effect unless it is pure.
    fn mark_overdefined(&mut self, context: usize, code: &Code<'ir, L>, stmt: StmtRef<'ir>) {
        let ir = stmt.ir();
        let state = &mut self.contexts[context].state;
        let entries = entry_blocks(stmt);
        for value in entries.clone().flat_map(|entry| ir.arguments(entry)).chain(stmt.results()) {
            state.raise(value, &L::of_type(ir.ty(value)), Merge::Join);
        }
        for entry in entries {
            state.mark_reachable(code.starts[entry.index()]);
        }
        for index in 0..stmt.successors().len() {
            state.take_edge(code, stmt, index);
        }
        if stmt.is_unknown() || !(stmt.is_terminator() || stmt.is_pure()) {
            self.memory = L::top();
        }
    }

    /// What `function` is so far known to return for `arguments`. The caller runs again when that changes.
    fn call(&mut self, caller: usize, function: usize, arguments: Vec<L>) -> Vec<L> {
        let known = std::iter::once(&function)
            .chain(&self.specialized[function])
            .copied()
            .find(|&context| self.contexts[context].arguments == arguments);
        let context = match known {
            Some(context) => context,
            // The context for all arguments has the function's own number.
            None if self.specialized[function].len() == MAX_CONTEXTS => function,
            None => {
                let context = self.add_context(function, arguments);
                self.specialized[function].push(context);
                context
            }
        };
        self.contexts[context].callers.insert(caller);
        self.contexts[context].results.clone().unwrap_or_default()
    }

    fn leave(&mut self, context: usize, values: Vec<L>) {
        let Context { results, callers, .. } = &mut self.contexts[context];
        let widened = match results {
            Some(known) => known.iter().zip(&values).map(|(known, more)| known.widen(more)).collect(),
            None => values,
        };
        let previous = results.replace(widened);
        if previous != *results {
            self.pending.extend(callers.iter());
        }
    }
}
