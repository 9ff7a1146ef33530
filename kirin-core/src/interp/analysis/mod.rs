//! Forward abstract interpretation: a sparse, interprocedural dataflow analysis over a user's lattice.
//!
//! It is optimistic, as SCCP is: each value starts at bottom, and a block is unreachable until an edge to it is shown
//! to be executable. Values only rise, and they are widened wherever they can come around again (block arguments,
//! function results and memory), so the iteration reaches a fixed point. A function is analysed once for any arguments,
//! and once more for each of a few distinct lists of arguments that calls pass it. Each of those is a context; when its
//! results change, its callers go back on the worklist.

mod state;
mod transfer;

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::code::{Action, Code, Mode};
use super::functions::Functions;
use super::table::Tables;
use super::{Lattice, Table};
use crate::entity::{Id, ValueId};
use crate::meaning::Fault;
use crate::traits::SymbolScope;
use crate::{Ir, Stmt, Use, Value};
use state::{Merge, State};

/// The most calling contexts that a function is specialized for. Further calls get what holds for all arguments.
const MAX_CONTEXTS: usize = 12;
/// A statement with more operands than this waits for the next sweep, or each change of one would cost its whole width.
const WIDE: usize = 16;

/// Works out, over the lattice `L`, what every value of a module's functions can be, whatever they are called with.
///
/// A statement runs by the tables, as in an [`Interpreter`](super::Interpreter). Under `main` it runs by its meaning if
/// its operands are known exactly. Otherwise its results are what their types say, and it may take any successor, run
/// its regions with any arguments, and put anything in [`Frame::memory`](super::Frame::memory) unless it is pure.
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
        let state = State::at_entry(&self.code[function], &arguments);
        self.contexts.push(Context { function, arguments, state, results: None, callers: BTreeSet::new() });
        self.pending.insert(self.contexts.len() - 1);
        self.contexts.len() - 1
    }

    /// Sweeps the reached blocks until that changes nothing, since a step may read any value. Between sweeps each
    /// change goes straight to its users, so there are few.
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
            if index < stmt.own_operands().len() {
                if stmt.operands().len() <= WIDE {
                    self.step(context, code, &code.instructions[position]);
                }
                continue;
            }
            // The value is passed along one of the statement's edges.
            let successor = stmt.edges().partition_point(|edge| edge.arguments().end <= index);
            let state = &mut self.contexts[context].state;
            if state.executable_edges.contains(&(stmt.id(), successor))
                && let Some(argument) = stmt.receiver_of(index)
            {
                state.raise(argument, &state.registers[value.index()].clone(), Merge::Widen);
            }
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
