//! The solver of sparse conditional constant propagation (SCCP), after Wegman and Zadeck.
//!
//! It is optimistic: a block is dead until an edge to it is shown executable, and a value has no lattice value until its
//! definition can run. A worklist of constraints then raises the nodes until all constraints hold, which proves by induction that
//! the result covers every execution. So it finds what stays constant around a loop.
//!
//! Ranges have long chains, so a join that keeps rising is widened, and any node goes to the top in the end. One pass of narrowing
//! follows. That is sound because it applies the constraints to what is already known to hold.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use kirin_core::__engine::{Bound, Id, IdVec, IrInternals, StmtRefInternals, ValueId, ValueInternals};
use kirin_core::traits::{Call, Callable, SymbolScope};
use kirin_core::{Datum, Int, Ir, Stmt, StmtRef, Symbol, Text, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::constraints::{Constraint, ConstraintGraph, ConstraintId, Function, NodeId, Transfer, is_plain_call};
use super::lattice::LatticeValue;
use crate::analysis::facts::{FactCache, FactTables, Merge};
use crate::graph::Graph;
use crate::graph::evaluate::{evaluate, has_open_shape};

/// How often a node with several sources may rise before it is widened.
const JOINS_BEFORE_WIDENING: u8 = 3;

/// How often any node may rise before it goes to the top.
const MOST_RISES: u8 = 32;

/// What the dataflow solver found out about the values of one function. [`Optimizer::dataflow`](crate::Optimizer::dataflow) makes one.
#[derive(Clone, Default)]
pub struct Dataflow {
    /// Those that some execution can compute.
    pub(crate) values: Vec<(Value, Rc<LatticeValue>)>,
}

impl Dataflow {
    /// The values that hold one datum on every path, unless they are poison.
    pub fn constants(&self) -> impl Iterator<Item = (Value, &Datum)> {
        self.values.iter().filter_map(|(value, known)| Some((*value, known.constant.as_ref()?)))
    }

    /// Forgets the values that `keep` refuses.
    pub fn retain(&mut self, mut keep: impl FnMut(Value) -> bool) {
        self.values.retain(|&(value, _)| keep(value));
    }
}

kirin_core::__engine::opaque_debug!([] Dataflow;);

/// Solves one function, whatever its arguments are and its callees give.
pub(crate) fn solve(ir: &Ir, tables: &FactTables) -> Dataflow {
    let mut graph = ConstraintGraph::new();
    let function = graph.declare(ir);
    graph.add_unknown_caller(&function);
    graph.define(&function, &|_| None);
    Solver::run(&graph, tables).solution(&function)
}

/// Solves the functions of a module together.
pub(crate) fn solve_module(module: &Ir, tables: &FactTables) -> Vec<(Stmt, Dataflow)> {
    let is_function = |stmt: &StmtRef<'_>| stmt.is_isolated() && stmt.as_trait::<dyn Callable>().is_some();
    let stmts: Vec<StmtRef<'_>> = module.root().children().filter(is_function).collect();
    let mut graph = ConstraintGraph::new();
    let functions: Vec<Function<'_>> = stmts.iter().map(|stmt| graph.declare(stmt.body())).collect();
    let mut names: FxHashMap<Text, &Function<'_>> = FxHashMap::default();
    if module.root().has_trait::<SymbolScope>() {
        names.extend(stmts.iter().zip(&functions).filter_map(|(stmt, function)| Some((stmt.symbol_name()?, function))));
    }
    let callees = |symbol: &Symbol| if symbol.nested().is_empty() { names.get(symbol.root()).copied() } else { None };
    let escaped = escaped_names(module, &stmts);
    for (stmt, function) in stmts.iter().zip(&functions) {
        let has_only_known_callers = stmt.is_private()
            && stmt.symbol_name().is_some_and(|name| names.contains_key(&name) && !escaped.contains(&name));
        if !has_only_known_callers {
            graph.add_unknown_caller(function);
        }
        graph.define(function, &callees);
    }
    let solver = Solver::run(&graph, tables);
    stmts.iter().zip(&functions).map(|(stmt, function)| (stmt.id(), solver.solution(function))).collect()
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

struct Solver<'a> {
    graph: &'a ConstraintGraph<'a>,
    tables: &'a FactTables,
    cache: FactCache<'a>,
    /// `None` for a value that is not yet shown to be computed, and for a flag that is not set.
    state: IdVec<NodeId, Option<Rc<LatticeValue>>>,
    /// What the node of a flag holds once it is set.
    executable: Rc<LatticeValue>,
    tops: FxHashMap<&'a Type, Rc<LatticeValue>>,
}

impl<'a> Solver<'a> {
    fn run(graph: &'a ConstraintGraph<'a>, tables: &'a FactTables) -> Self {
        let mut solver = Self {
            graph,
            tables,
            cache: FactCache::new(tables),
            state: IdVec::filled(graph.nodes.count(), None),
            executable: Rc::default(),
            tops: FxHashMap::default(),
        };
        let has_widened = solver.propagate();
        if has_widened {
            solver.narrow();
        }
        solver
    }

    /// Applies constraints, the earliest first, up to a fixed point. Tells whether any node was widened.
    fn propagate(&mut self) -> bool {
        let ConstraintGraph { nodes, constraints, .. } = self.graph;
        let start = ConstraintGraph::start();
        self.state[start] = Some(self.executable.clone());
        let mut worklist: BinaryHeap<Reverse<ConstraintId>> =
            nodes[start].readers.iter().copied().map(Reverse).collect();
        let mut is_queued = IdVec::<ConstraintId, _>::filled(constraints.count(), false);
        let mut rises = IdVec::filled(nodes.count(), 0);
        let mut has_widened = false;
        while let Some(Reverse(id)) = worklist.pop() {
            is_queued[id] = false;
            let output = constraints[id].output;
            let node = &nodes[output];
            let Some(mut new) = self.apply(&constraints[id]) else { continue };
            if let Some(old) = self.state[output].clone() {
                // A flag that is set cannot rise further.
                let Some(ty) = node.ty else { continue };
                if Rc::ptr_eq(&old, &new) {
                    continue;
                }
                let widens = rises[output] >= JOINS_BEFORE_WIDENING && node.writers.len() > 1;
                new = old.merge(self.tables, ty, if widens { Merge::Widen } else { Merge::Join }, &new);
                if new.equals(&old) {
                    continue;
                }
                has_widened |= widens;
                rises[output] = MOST_RISES.min(rises[output] + 1);
                if rises[output] == MOST_RISES {
                    new = self.top(ty);
                    if new.equals(&old) {
                        continue;
                    }
                }
            }
            self.state[output] = Some(new);
            for &reader in &node.readers {
                if !is_queued[reader] {
                    is_queued[reader] = true;
                    worklist.push(Reverse(reader));
                }
            }
        }
        has_widened
    }

    /// Computes each value once more from what is now known to hold, which wins back what widening gave up.
    fn narrow(&mut self) {
        let ConstraintGraph { nodes, constraints, order, .. } = self.graph;
        for &id in order {
            let Some(ty) = nodes[id].ty else { continue };
            let mut joined: Option<Rc<LatticeValue>> = None;
            for &writer in &nodes[id].writers {
                let Some(next) = self.apply(&constraints[writer]) else { continue };
                joined = Some(match joined {
                    Some(all) => all.merge(self.tables, ty, Merge::Join, &next),
                    None => next,
                });
            }
            if joined.is_some() {
                self.state[id] = joined;
            }
        }
    }

    /// The lattice value that says nothing.
    fn top(&mut self, ty: &'a Type) -> Rc<LatticeValue> {
        self.tops.entry(ty).or_insert_with(|| LatticeValue::of(self.tables, ty, None)).clone()
    }

    /// What `constraint` gives its output now. It gives nothing until its flag is set and all its inputs are computed.
    fn apply(&mut self, constraint: &Constraint<'a>) -> Option<Rc<LatticeValue>> {
        let nodes = &self.graph.nodes;
        self.state[constraint.flag].as_ref()?;
        let inputs: SmallVec<[Rc<LatticeValue>; 3]> =
            constraint.inputs.iter().map(|&input| self.state[input].clone()).collect::<Option<_>>()?;
        let ty = nodes[constraint.output].ty;
        Some(match constraint.transfer {
            Transfer::Executable => self.executable.clone(),
            Transfer::ExecutableIfSelected { ref cases, index } => {
                if !can_select(&inputs[0], nodes[constraint.inputs[0]].ty?, cases, index) {
                    return None;
                }
                self.executable.clone()
            }
            Transfer::Unknown => self.top(ty?),
            Transfer::Copy => inputs[0].clone(),
            Transfer::Number(ref number) => LatticeValue::of(self.tables, ty?, Some(number.clone().into())),
            Transfer::Refine { orders, is_signed } => {
                inputs[0].merge(self.tables, ty?, Merge::Refine(orders, is_signed), &inputs[1])
            }
            Transfer::Result { stmt, index } => self.result(stmt, index, ty?, &inputs),
        })
    }

    /// The result at `index` of a pure statement: a constant if there is one, and otherwise what the transfer functions say.
    fn result(
        &mut self,
        stmt: StmtRef<'_>,
        index: usize,
        ty: &'a Type,
        inputs: &[Rc<LatticeValue>],
    ) -> Rc<LatticeValue> {
        let ir = stmt.ir();
        let Some(result) = stmt.results().get(index) else { return self.top(ty) };
        let constant = match ir.constant(result) {
            Some(own) if !own.is_opaque() => Some(own.datum().clone()),
            _ => constant_result(stmt, index, ty, inputs),
        };
        if constant.is_some() {
            return LatticeValue::of(self.tables, ty, constant);
        }
        // The transfer functions read their operands from a cache. It holds just these, and only for this one question.
        for (operand, input) in stmt.operands().zip(inputs) {
            input.seed(&self.cache, operand);
        }
        self.cache.only = Some(result);
        let facts = self.tables.tables.iter().map(|table| table.get(&self.cache, Graph::Ir(ir), result)).collect();
        for value in stmt.operands().chain([result]) {
            self.cache.forget(value);
        }
        LatticeValue::from_facts(self.tables, ty, facts)
    }

    fn solution(&self, function: &Function<'_>) -> Dataflow {
        let ir = function.ir;
        let values = (0..ir.value_capacity()).map(|index| Value::from_raw(ir.owner(), ValueId::new(index)));
        let computed = values.filter_map(|value| Some((value, self.state[function.node(value)].clone()?)));
        Dataflow { values: computed.collect() }
    }
}

/// Whether `key`, of type `ty`, can select the edge `index`. The case of the default edge is `None`.
fn can_select(key: &LatticeValue, ty: &Type, cases: &[Option<Int>], index: usize) -> bool {
    match (cases.get(index), key.constant.as_ref().and_then(Datum::as_int)) {
        (Some(Some(case)), Some(key)) => case == key,
        (Some(Some(case)), None) => key.facts.iter().all(|fact| fact.holds_of(ty, &case.clone().into())),
        (Some(None), Some(key)) => !cases.iter().flatten().any(|case| case == key),
        _ => true,
    }
}

/// The result at `index`, of type `ty`, if all operands are constants and the statement's meaning leaves no choice.
fn constant_result(stmt: StmtRef<'_>, index: usize, ty: &Type, inputs: &[Rc<LatticeValue>]) -> Option<Datum> {
    let operands: SmallVec<[Datum; 3]> = inputs.iter().map(|input| input.constant.clone()).collect::<Option<_>>()?;
    let mut evaluated = evaluate(&Bound::new(&stmt.parts(), stmt.ir())?, operands)?;
    if !evaluated.is_unique || has_open_shape(ty) {
        return None;
    }
    evaluated.results.nth(index)
}
