//! Solves a function or a module, and holds the result.

use std::rc::Rc;

use kirin_core::__engine::{Id, IdVec, IrInternals, ValueId, ValueInternals};
use kirin_core::traits::{Call, Callable, SymbolScope};
use kirin_core::{Datum, Ir, Stmt, StmtRef, Symbol, Text, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::constraints::{ConstraintGraph, Function, is_plain_call};
use super::fixed_point::{Slot, Solution, Solver};
use super::lattice::LatticeValue;
use crate::analysis::facts::FactTables;

/// What the dataflow solver found out about the values of one function.
/// [`Optimizer::dataflow`](crate::Optimizer::dataflow) makes one.
#[derive(Clone, Default)]
pub struct Dataflow {
    /// Those that some execution can compute, in the order of their indices.
    values: Vec<(Value, Slot)>,
    /// The functions of a module share these.
    lattice_values: Rc<IdVec<Slot, LatticeValue>>,
}

impl Dataflow {
    fn of(function: &Function<'_>, solution: &Solution) -> Self {
        let ir = function.ir;
        let mut values = Vec::with_capacity(ir.value_capacity().min(solution.lattice_values.count()));
        for index in 0..ir.value_capacity() {
            let value = Value::from_raw(ir.owner(), ValueId::new(index));
            if let Some(slot) = solution.slot(function.node(value)) {
                values.push((value, slot));
            }
        }
        Self { values, lattice_values: solution.lattice_values.clone() }
    }

    /// The values that it has facts of: at first, all that some execution can compute.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.values.iter().map(|&(value, _)| value)
    }

    /// The values that hold one datum on every path, unless they are poison.
    pub fn constants(&self) -> impl Iterator<Item = (Value, &Datum)> {
        self.iter().filter_map(|(value, known)| Some((value, known.constant.as_ref()?)))
    }

    /// Keeps only the values of which it knows something that does not follow from their operands: block arguments, and
    /// the results of calls and of statements with regions. A rule can work out the rest. `ir` is the function that
    /// was solved.
    pub fn retain_informative(&mut self, ir: &Ir) {
        self.values.retain(|&(value, slot)| {
            ir.has_value(value)
                && !follows_from_operands(ir, value)
                && !self.lattice_values[slot].facts.is_unknown(ir.ty(value).element())
        });
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(crate) fn get(&self, value: Value) -> Option<&LatticeValue> {
        let position = self.values.binary_search_by_key(&value.index(), |(known, _)| known.index()).ok()?;
        let (known, slot) = self.values[position];
        if known == value { Some(&self.lattice_values[slot]) } else { None }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Value, &LatticeValue)> {
        self.values.iter().map(|&(value, slot)| (value, &self.lattice_values[slot]))
    }
}

kirin_core::__engine::opaque_debug!([] Dataflow;);

fn follows_from_operands(ir: &Ir, value: Value) -> bool {
    ir.defining_stmt(value).is_some_and(|stmt| !stmt.has_structure() && stmt.is_pure())
}

/// Solves one function, whatever its arguments are and its callees give.
pub(crate) fn solve(ir: &Ir, tables: &FactTables) -> Dataflow {
    let mut graph = ConstraintGraph::new();
    let function = graph.declare(ir);
    graph.add_unknown_caller(&function);
    graph.define(&function, None);
    Dataflow::of(&function, &Solver::run(&graph, tables))
}

/// Solves the functions of a module together.
pub(crate) fn solve_module(module: &Ir, tables: &FactTables) -> Vec<(Stmt, Dataflow)> {
    let is_function = |stmt: &StmtRef<'_>| stmt.is_isolated() && stmt.as_trait::<dyn Callable>().is_some();
    let stmts: Vec<StmtRef<'_>> = module.root().children().filter(is_function).collect();
    let mut graph = ConstraintGraph::new();
    let functions: Vec<Function<'_>> = stmts.iter().map(|stmt| graph.declare(stmt.body())).collect();
    let mut names: FxHashMap<Text, &Function<'_>> = FxHashMap::default();
    if module.root().has_trait::<SymbolScope>() {
        for (stmt, function) in stmts.iter().zip(&functions) {
            if let Some(name) = stmt.symbol_name() {
                names.insert(name, function);
            }
        }
    }
    let callees = |symbol: &Symbol| if symbol.nested().is_empty() { names.get(symbol.root()).copied() } else { None };
    let escaped = escaped_names(module, &stmts);
    for (stmt, function) in stmts.iter().zip(&functions) {
        let has_only_known_callers = stmt.is_private()
            && stmt.symbol_name().is_some_and(|name| names.contains_key(&name) && !escaped.contains(&name));
        if !has_only_known_callers {
            graph.add_unknown_caller(function);
        }
        graph.define(function, Some(&callees));
    }
    let solution = Solver::run(&graph, tables);
    stmts.iter().zip(&functions).map(|(stmt, function)| (stmt.id(), Dataflow::of(function, &solution))).collect()
}

/// The names that are used other than by a call from one of `functions`.
fn escaped_names(module: &Ir, functions: &[StmtRef<'_>]) -> FxHashSet<Text> {
    let bodies: FxHashSet<u32> = functions.iter().map(|function| function.body().owner()).collect();
    let is_linked = |stmt: StmtRef<'_>| {
        let is_flat = stmt.as_trait::<dyn Call>().is_some_and(|call| call.callee().nested().is_empty());
        is_flat && bodies.contains(&stmt.ir().owner()) && is_plain_call(stmt)
    };
    let others = module.root().walk().filter(|&stmt| !is_linked(stmt));
    others.flat_map(|stmt| stmt.ir().symbols_named_in(stmt.id(), 1)).chain(module.hidden_symbols()).collect()
}
