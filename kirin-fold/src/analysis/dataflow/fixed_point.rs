//! The solver of sparse conditional constant propagation (SCCP), after Wegman and Zadeck.
//!
//! It is optimistic: a block is dead until an edge to it is shown executable, and a value has no lattice value until its
//! definition can run. A worklist of constraints then raises the nodes until all constraints hold, which proves by induction that
//! the result covers every execution. So it finds what stays constant around a loop.
//!
//! The earliest constraint always goes first. So one sweep in order solves all that is acyclic, and only what the sweep has passed
//! is ever queued.
//!
//! Ranges have long chains, so a join that keeps rising is widened, and any node goes to the top in the end. One pass of narrowing
//! follows. That is sound because it applies the constraints to what is already known to hold.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use kirin_core::__engine::{Bound, IdVec, StmtRefInternals, ids};
use kirin_core::{Datum, Int, StmtRef, Type};

use super::constraints::{Constraint, ConstraintGraph, ConstraintId, NodeId, Transfer};
use super::lattice::LatticeValue;
use crate::analysis::facts::{FactCache, FactSet, FactTables, Merge};
use crate::analysis::lists::Lists;
use crate::graph::Graph;
use crate::graph::evaluate::{evaluate, has_open_shape};

/// How often a node with several sources may rise before it is widened.
const JOINS_BEFORE_WIDENING: u8 = 3;

/// How often any node may rise before it goes to the top.
const MOST_RISES: u8 = 32;

ids! {
    /// Where the lattice value of a node is.
    pub(super) Slot;
}

#[derive(Clone, Copy, Default)]
struct NodeState {
    /// For a flag, whether it is set. For a value, whether it is shown to be computed, and so has a slot.
    is_reached: bool,
    /// Whether it holds a merge of what its writers gave. If not, it holds what one of them gave, and none has run since.
    is_merged: bool,
    /// Whether narrowing has changed it.
    is_narrowed: bool,
    rises: u8,
    slot: Slot,
}

/// The lattice values at the fixed point.
pub(super) struct Solution {
    states: IdVec<NodeId, NodeState>,
    pub lattice_values: Rc<IdVec<Slot, LatticeValue>>,
}

impl Solution {
    /// The slot of a value's node, if some execution can compute it.
    #[inline]
    pub fn slot(&self, node: NodeId) -> Option<Slot> {
        let state = self.states[node];
        if state.is_reached { Some(state.slot) } else { None }
    }
}

pub(super) struct Solver<'a> {
    graph: &'a ConstraintGraph<'a>,
    tables: &'a FactTables,
    /// Through it the transfer functions read their operands.
    cache: FactCache<'a>,
    states: IdVec<NodeId, NodeState>,
    lattice_values: IdVec<Slot, LatticeValue>,
    writers: Lists<NodeId, ConstraintId>,
    has_widened: bool,
}

impl<'a> Solver<'a> {
    pub fn run(graph: &'a ConstraintGraph<'a>, tables: &'a FactTables) -> Solution {
        let mut writers = Lists::new(graph.nodes.count(), graph.constraints.count());
        for id in graph.constraints.ids().rev() {
            writers.push_front(graph.constraints[id].output, id);
        }
        let mut solver = Self {
            graph,
            tables,
            cache: FactCache::new(tables),
            states: IdVec::filled(graph.nodes.count(), NodeState::default()),
            lattice_values: IdVec::default(),
            writers,
            has_widened: false,
        };
        let value_nodes = graph.nodes.entries().iter().filter(|node| node.ty.is_some()).count();
        solver.lattice_values.storage().reserve(value_nodes);
        solver.states[ConstraintGraph::start()].is_reached = true;
        solver.propagate();
        if solver.has_widened {
            solver.narrow();
        }
        Solution { states: solver.states, lattice_values: Rc::new(solver.lattice_values) }
    }

    /// Enforces constraints, the earliest first, up to a fixed point.
    fn propagate(&mut self) {
        let graph = self.graph;
        // These hold only the constraints that the sweep has reached.
        let mut readers = Lists::new(graph.nodes.count(), graph.input_count());
        let mut worklist = BinaryHeap::new();
        let mut is_queued = IdVec::filled(graph.constraints.count(), false);
        for next in graph.constraints.ids() {
            let constraint = &graph.constraints[next];
            for &input in graph.inputs(constraint) {
                readers.push_front(input, next);
            }
            if !self.states[constraint.flag].is_reached {
                readers.push_front(constraint.flag, next);
                continue;
            }
            let mut current = next;
            loop {
                let constraint = &graph.constraints[current];
                if self.enforce(constraint) {
                    for reader in readers.of(constraint.output) {
                        if !is_queued[reader] {
                            is_queued[reader] = true;
                            worklist.push(Reverse(reader));
                        }
                    }
                }
                let Some(Reverse(earliest)) = worklist.pop() else { break };
                is_queued[earliest] = false;
                current = earliest;
            }
        }
    }

    /// Raises the output of `constraint` until that holds. Tells whether it changed.
    #[inline]
    fn enforce(&mut self, constraint: &Constraint<'a>) -> bool {
        if !self.is_ready(constraint) {
            return false;
        }
        let output = constraint.output;
        match self.graph.nodes[output].ty {
            Some(ty) if self.states[output].is_reached => self.raise(constraint, ty),
            Some(ty) => {
                let first = self.apply(constraint, ty).into_owned();
                self.store(output, first);
                true
            }
            None if self.states[output].is_reached || !self.is_taken(constraint) => false,
            None => {
                self.states[output].is_reached = true;
                true
            }
        }
    }

    /// Merges what `constraint` gives into its output, which has a lattice value. Tells whether that changed.
    fn raise(&mut self, constraint: &Constraint<'a>, ty: &Type) -> bool {
        let output = constraint.output;
        self.states[output].is_merged = true;
        let rises = self.states[output].rises;
        let widens = rises >= JOINS_BEFORE_WIDENING && self.writers.of(output).nth(1).is_some();
        let how = if widens { Merge::Widen } else { Merge::Join };
        let Some(mut raised) = self.value(output).raised_by(ty, how, &self.apply(constraint, ty)) else { return false };
        self.has_widened |= widens;
        self.states[output].rises = MOST_RISES.min(rises + 1);
        if self.states[output].rises == MOST_RISES {
            raised = LatticeValue::top(self.tables, ty);
            if raised == *self.value(output) {
                return false;
            }
        }
        self.store(output, raised);
        true
    }

    /// Computes each value once more from what is now known to hold, which wins back what widening gave up.
    fn narrow(&mut self) {
        let graph = self.graph;
        for &node in &graph.order {
            let Some(ty) = graph.nodes[node].ty else { continue };
            if !self.may_narrow(node) {
                continue;
            }
            let mut joined: Option<Cow<'_, LatticeValue>> = None;
            for writer in self.writers.of(node) {
                let constraint = &graph.constraints[writer];
                if !self.is_ready(constraint) {
                    continue;
                }
                let next = self.apply(constraint, ty);
                let Some(all) = &joined else {
                    joined = Some(next);
                    continue;
                };
                if let Some(raised) = all.raised_by(ty, Merge::Join, &next) {
                    joined = Some(Cow::Owned(raised));
                }
            }
            if let Some(joined) = joined
                && *joined != *self.value(node)
            {
                self.store(node, joined.into_owned());
                self.states[node].is_narrowed = true;
            }
        }
    }

    /// Whether the writers of `node` may now give something other than what it holds.
    #[inline]
    fn may_narrow(&self, node: NodeId) -> bool {
        let has_narrowed_input = |writer: ConstraintId| {
            self.graph.inputs(&self.graph.constraints[writer]).iter().any(|&input| self.states[input].is_narrowed)
        };
        self.states[node].is_merged || self.writers.of(node).any(has_narrowed_input)
    }

    #[inline]
    fn value(&self, node: NodeId) -> &LatticeValue {
        debug_assert!(self.states[node].is_reached);
        &self.lattice_values[self.states[node].slot]
    }

    #[inline(always)]
    fn store(&mut self, node: NodeId, value: LatticeValue) {
        let state = &mut self.states[node];
        if state.is_reached {
            self.lattice_values[state.slot] = value;
        } else {
            state.is_reached = true;
            state.slot = self.lattice_values.push(value);
        }
    }

    /// A constraint gives nothing until its flag is set and all its inputs are computed.
    #[inline]
    fn is_ready(&self, constraint: &Constraint<'_>) -> bool {
        let is_reached = |&node: &NodeId| self.states[node].is_reached;
        is_reached(&constraint.flag) && self.graph.inputs(constraint).iter().all(is_reached)
    }

    /// Whether control can take the edge that `constraint`, which is ready, stands for.
    fn is_taken(&self, constraint: &Constraint<'_>) -> bool {
        let Transfer::ExecutableIfSelected { cases, index } = &constraint.transfer else { return true };
        let key = self.graph.inputs(constraint)[0];
        self.graph.nodes[key].ty.is_some_and(|ty| can_select(self.value(key), ty, cases, *index))
    }

    /// What `constraint`, which is ready, now gives its output of type `ty`.
    #[inline(always)]
    fn apply(&self, constraint: &Constraint<'_>, ty: &Type) -> Cow<'_, LatticeValue> {
        let inputs = self.graph.inputs(constraint);
        match constraint.transfer {
            Transfer::Copy => Cow::Borrowed(self.value(inputs[0])),
            Transfer::Unknown => Cow::Owned(LatticeValue::top(self.tables, ty)),
            Transfer::Number(ref number) => {
                Cow::Owned(LatticeValue::of_constant(self.tables, ty, number.clone().into()))
            }
            Transfer::Refine { orders, is_signed } => {
                Cow::Owned(self.value(inputs[0]).refined(self.tables, ty, orders, is_signed, self.value(inputs[1])))
            }
            Transfer::Result { stmt, index } => Cow::Owned(self.result(stmt, index, ty, inputs)),
            Transfer::Executable | Transfer::ExecutableIfSelected { .. } => unreachable!("a flag has no type"),
        }
    }

    /// The result at `index` of a pure statement: a constant if there is one, and otherwise what the transfer functions say.
    #[inline(never)]
    fn result(&self, stmt: StmtRef<'_>, index: usize, ty: &Type, inputs: &[NodeId]) -> LatticeValue {
        let ir = stmt.ir();
        let Some(result) = stmt.results().get(index) else { return LatticeValue::top(self.tables, ty) };
        if inputs.iter().all(|&input| self.value(input).constant.is_some()) {
            let constant = match ir.constant(result) {
                Some(own) => Some(own.datum().clone()),
                None => self.constant_result(stmt, index, ty, inputs),
            };
            if let Some(constant) = constant {
                return LatticeValue::of_constant(self.tables, ty, constant);
            }
        }
        // The cache holds just the operands, and only for this one question.
        for (operand, &input) in stmt.operands().zip(inputs) {
            self.value(input).seed(&self.cache, operand);
        }
        self.cache.only.set(Some(result));
        let facts = FactSet::of_value(&self.cache, Graph::Ir(ir), result);
        self.cache.forget(result);
        for operand in stmt.operands() {
            self.cache.forget(operand);
        }
        LatticeValue::of_facts(self.tables, ty, facts)
    }

    /// The result at `index`, of type `ty`, of a statement on constants, if its meaning leaves no choice.
    fn constant_result(&self, stmt: StmtRef<'_>, index: usize, ty: &Type, inputs: &[NodeId]) -> Option<Datum> {
        let operands = inputs.iter().filter_map(|&input| self.value(input).constant.clone());
        let mut evaluated = evaluate(&Bound::new(&stmt.parts(), stmt.ir())?, operands)?;
        if !evaluated.is_unique || has_open_shape(ty) {
            return None;
        }
        evaluated.results.nth(index)
    }
}

/// Whether `key`, of type `ty`, can select the edge `index`. The case of the default edge is `None`.
fn can_select(key: &LatticeValue, ty: &Type, cases: &[Option<Int>], index: usize) -> bool {
    match (cases.get(index), key.constant.as_ref().and_then(Datum::as_int)) {
        (Some(Some(case)), Some(key)) => case == key,
        (Some(Some(case)), None) => key.facts.admits(ty, &case.clone().into()),
        (Some(None), Some(key)) => !cases.iter().flatten().any(|case| case == key),
        _ => true,
    }
}
