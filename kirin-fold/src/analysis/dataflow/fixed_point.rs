//! The solver of sparse conditional constant propagation (SCCP), after Wegman and Zadeck.
//!
//! It is optimistic: a block is dead until an edge to it is shown executable, and a value has no lattice value until
//! its definition can run. A worklist of constraints then raises the nodes until all constraints hold, which proves by
//! induction that the result covers every execution. So it finds what stays constant around a loop.
//!
//! The earliest constraint always goes first. So one sweep in order solves all that is acyclic, and only what the sweep
//! has passed is ever queued.
//!
//! Ranges have long chains, so a join that keeps rising is widened, and any node goes to the top in the end. One pass
//! of narrowing follows. That is sound because it applies the constraints to what is already known to hold.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use kirin_core::__engine::{Bound, IdVec, StmtRefInternals, ids};
use kirin_core::{Datum, Int, StmtRef, Type};
use smallvec::SmallVec;

use super::constraints::{Constraint, ConstraintGraph, NodeId, Transfer};
use super::lattice::LatticeValue;
use crate::analysis::facts::{FactSet, FactTables, GivenFacts, Merge, OperandPositions};
use crate::analysis::lists::Lists;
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
    /// Whether it holds a merge of what its writers gave. If not, it holds what one of them gave, and none has
    /// run since.
    is_merged: bool,
    /// Whether it is known to be at the top, so that its writers need not run again.
    is_top: bool,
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
    operand_positions: OperandPositions,
    states: IdVec<NodeId, NodeState>,
    lattice_values: IdVec<Slot, LatticeValue>,
    has_widened: bool,
}

impl<'a> Solver<'a> {
    pub fn run(graph: &'a ConstraintGraph<'a>, tables: &'a FactTables) -> Solution {
        let mut solver = Self {
            graph,
            tables,
            operand_positions: OperandPositions::new(graph.nodes.count()),
            states: IdVec::filled(graph.nodes.count(), NodeState::default()),
            lattice_values: IdVec::default(),
            has_widened: false,
        };
        let value_nodes = graph.nodes.entries().iter().filter(|node| node.ty.is_some() && !node.is_unread).count();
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
            if graph.nodes[constraint.output].is_unread {
                continue;
            }
            for &input in graph.inputs(constraint) {
                readers.push_front(input, next);
            }
            if !self.states[constraint.flag].is_reached {
                readers.push_front(constraint.flag, next);
                continue;
            }
            let mut constraint = constraint;
            loop {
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
                constraint = &graph.constraints[earliest];
            }
        }
    }

    /// Raises the output of `constraint` until that holds. Tells whether it changed.
    #[inline]
    fn enforce(&mut self, constraint: &Constraint<'a>) -> bool {
        let output = constraint.output;
        let state = self.states[output];
        if state.is_top || !self.is_ready(constraint) {
            return false;
        }
        match self.graph.nodes[output].ty {
            Some(ty) if state.is_reached => return self.raise(constraint, ty),
            Some(ty) => {
                let slot = self.lattice_values.push(self.apply(constraint, ty));
                self.states[output].slot = slot;
            }
            None if state.is_reached || !self.is_taken(constraint) => return false,
            None => {}
        }
        self.states[output].is_reached = true;
        true
    }

    /// Merges what `constraint` gives into its output, which has a lattice value. Tells whether that changed.
    fn raise(&mut self, constraint: &Constraint<'a>, ty: &Type) -> bool {
        let output = constraint.output;
        self.states[output].is_merged = true;
        if self.value(output).is_top(ty) {
            self.states[output].is_top = true;
            return false;
        }
        let given = self.apply(constraint, ty);
        let state = &mut self.states[output];
        let value = &mut self.lattice_values[state.slot];
        let widens = state.rises >= JOINS_BEFORE_WIDENING && self.graph.nodes[output].writer_count > 1;
        if !value.raise(ty, if widens { Merge::Widen } else { Merge::Join }, &given) {
            return false;
        }
        self.has_widened |= widens;
        state.rises += 1;
        if state.rises == MOST_RISES {
            *value = LatticeValue::top(self.tables, ty);
            state.is_top = true;
        }
        true
    }

    /// Computes each value once more from what is now known to hold, which wins back what widening gave up.
    fn narrow(&mut self) {
        let graph = self.graph;
        let mut writers = Lists::new(graph.nodes.count(), graph.constraints.count());
        for constraint in graph.constraints.entries().iter().rev() {
            writers.push_front(constraint.output, constraint);
        }
        for &node in &graph.order {
            let state = self.states[node];
            let Some(ty) = graph.nodes[node].ty else { continue };
            if !state.is_reached || !(state.is_merged || writers.of(node).any(|writer| self.has_narrowed_input(writer)))
            {
                continue;
            }
            let mut ready = writers.of(node).filter(|writer| self.is_ready(writer));
            let Some(first) = ready.next() else { continue };
            let mut joined = self.apply(first, ty);
            for writer in ready {
                joined.raise(ty, Merge::Join, &self.apply(writer, ty));
            }
            if joined != *self.value(node) {
                self.lattice_values[state.slot] = joined;
                self.states[node].is_narrowed = true;
            }
        }
    }

    #[inline]
    fn has_narrowed_input(&self, constraint: &Constraint<'_>) -> bool {
        self.graph.inputs(constraint).iter().any(|&input| self.states[input].is_narrowed)
    }

    #[inline]
    fn value(&self, node: NodeId) -> &LatticeValue {
        debug_assert!(self.states[node].is_reached);
        &self.lattice_values[self.states[node].slot]
    }

    /// A constraint gives nothing until its flag is set and all its inputs are computed.
    #[inline]
    fn is_ready(&self, constraint: &Constraint<'_>) -> bool {
        let is_reached = |&node: &NodeId| self.states[node].is_reached;
        is_reached(&constraint.flag) && self.graph.inputs(constraint).iter().all(is_reached)
    }

    /// Whether control can take the edge that `constraint`, which is ready, stands for.
    fn is_taken(&self, constraint: &Constraint<'_>) -> bool {
        let Transfer::ExecutableIfSelected { cases, index } = constraint.transfer else { return true };
        let key = self.graph.inputs(constraint)[0];
        self.graph.nodes[key]
            .ty
            .is_some_and(|ty| can_select(self.value(key), ty, &self.graph.cases[cases], index as usize))
    }

    /// What `constraint`, which is ready, now gives its output of type `ty`.
    #[inline(never)]
    fn apply(&self, constraint: &Constraint<'_>, ty: &Type) -> LatticeValue {
        let inputs = self.graph.inputs(constraint);
        match constraint.transfer {
            Transfer::Copy => self.value(inputs[0]).clone(),
            Transfer::Unknown => LatticeValue::top(self.tables, ty),
            Transfer::Number(number) => {
                LatticeValue::of_constant(self.tables, ty, self.graph.numbers[number].clone().into())
            }
            Transfer::Refine { orders, is_signed } => {
                self.value(inputs[0]).refined(self.tables, ty, orders, is_signed, self.value(inputs[1]))
            }
            Transfer::Result { stmt, index } => self.result(stmt, index as usize, ty, inputs),
            Transfer::Executable | Transfer::ExecutableIfSelected { .. } => unreachable!("a flag has no type"),
        }
    }

    /// The result at `index` of a pure statement: a constant if there is one, and otherwise what the transfer
    /// functions say.
    #[inline(never)]
    fn result(&self, stmt: StmtRef<'_>, index: usize, ty: &Type, inputs: &[NodeId]) -> LatticeValue {
        let mut operands = SmallVec::<[&FactSet; 4]>::new();
        let mut are_constant = true;
        for &input in inputs {
            let operand = self.value(input);
            operands.push(&operand.facts);
            are_constant &= operand.constant.is_some();
        }
        if are_constant && let Some(constant) = self.constant_result(stmt, index, ty, inputs) {
            return LatticeValue::of_constant(self.tables, ty, constant);
        }
        if stmt.results().len() != 1 {
            return LatticeValue::top(self.tables, ty);
        }
        let facts = GivenFacts::transfer(self.tables, stmt, &operands, &self.operand_positions);
        LatticeValue::of_facts(self.tables, ty, facts)
    }

    /// The result at `index`, of type `ty`, of a statement on constants, if its meaning leaves no choice.
    fn constant_result(&self, stmt: StmtRef<'_>, index: usize, ty: &Type, inputs: &[NodeId]) -> Option<Datum> {
        if let Some(own) = stmt.ir().constant(stmt.results().get(index)?) {
            return Some(own.datum().clone());
        }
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
