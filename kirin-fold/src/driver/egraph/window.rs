//! The e-graph of one window of a function.
//!
//! Only speculatable statements go in. The results of all others, and block arguments, are leaves.

use egg::{EGraph, Id, Language};
use kirin_core::__engine::{Attributes, GroupInternals, Id as _, StmtRefInternals, Types, ValueId};
use kirin_core::{Constant, Group, Ir, Stmt, StmtRef, Value};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::history::History;
use super::node::{Node, Refinement, Refinements};
use crate::graph::plan::Plan;
use crate::graph::{ClassId, NodeId, Operation, Snapshot};
use crate::rule::set::RuleId;

/// A longer table goes in as a leaf, since each window would hash it and work out its facts again.
const MOST_LANES: usize = 1024;

pub(super) struct Window {
    pub egraph: EGraph<Node, Refinements>,
    pub snapshot: Snapshot,
    pub history: History,
    /// The class of each value of the IR that has been met.
    classes: FxHashMap<Value, Id>,
    /// The same values, in order.
    pub values: Vec<(Value, Id)>,
    /// The statements that went in.
    pub stmts: Vec<Stmt>,
    /// Only for a drawing: the node of each of those, and what the values are called.
    pub placed: Option<Vec<(Stmt, Node)>>,
    pub leaf_names: FxHashMap<Value, String>,
}

/// Whether the statement may be computed anywhere that its operands allow.
pub(super) fn is_movable(stmt: StmtRef<'_>) -> bool {
    !(stmt.has_structure() || stmt.is_constant() || stmt.is_terminator() || stmt.results().is_empty())
        && stmt.is_speculatable()
}

impl Window {
    pub fn new(group: &Group, draws: bool) -> Self {
        Self {
            egraph: EGraph::new(Refinements),
            snapshot: Snapshot::new(group),
            history: History::default(),
            classes: FxHashMap::default(),
            values: Vec::new(),
            stmts: Vec::new(),
            placed: draws.then(Vec::new),
            leaf_names: FxHashMap::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.stmts.is_empty()
    }

    /// The id that a value of the IR had when it went in.
    pub fn id_of(&self, value: Value) -> Option<Id> {
        self.classes.get(&value).copied()
    }

    /// The class of a value of the IR, as of the last snapshot.
    pub fn class_of(&self, value: Value) -> Option<ClassId> {
        self.id_of(value).map(|id| self.egraph.find(id).into())
    }

    /// Adds `stmt`, if it takes part.
    pub fn import(&mut self, stmt: StmtRef<'_>) {
        if !is_movable(stmt) {
            return;
        }
        let ir = stmt.ir();
        let children: SmallVec<[Id; 4]> = stmt.operands().map(|operand| self.import_value(ir, operand)).collect();
        let types: Types = stmt.results().map(|result| ir.ty(result).clone()).collect();
        if let Some(placed) = &mut self.placed {
            let operation =
                Operation::Stmt { kind: stmt.kind(), attributes: stmt.attributes().clone(), types: types.clone() };
            placed.push((stmt.id(), Node::of(stmt, self.snapshot.operations.intern(operation), children.clone())));
        }
        let ids = self.add_stmt(stmt.kind(), stmt.attributes().clone(), types, children);
        for (result, id) in stmt.results().zip(ids) {
            self.classes.insert(result, id);
            self.values.push((result, id));
        }
        self.stmts.push(stmt.id());
    }

    fn import_value(&mut self, ir: &Ir, value: Value) -> Id {
        if let Some(&id) = self.classes.get(&value) {
            return id;
        }
        let operation = match ir.constant(value) {
            Some(constant) if constant.datum().lanes().len() <= MOST_LANES => Operation::Constant(constant.clone()),
            _ => Operation::Leaf(value, ir.ty(value).clone()),
        };
        let id = self.add(operation, SmallVec::new(), 0);
        self.classes.insert(value, id);
        self.values.push((value, id));
        id
    }

    fn add(&mut self, operation: Operation, children: SmallVec<[Id; 4]>, flags: u16) -> Id {
        let birth = self.egraph.nodes().len().into();
        self.egraph.add(Node { operation: self.snapshot.operations.intern(operation), children, flags, birth })
    }

    /// Adds a statement, and gives the class of each result.
    fn add_stmt(
        &mut self,
        kind: u16,
        attributes: Attributes,
        types: Types,
        children: SmallVec<[Id; 4]>,
    ) -> SmallVec<[Id; 2]> {
        let flags = self.snapshot.group.kind(kind).info.flags;
        if types.len() == 1 {
            return smallvec![self.add(Operation::Stmt { kind, attributes, types }, children, flags)];
        }
        // A class has one value, so each of several results is a projection of the whole.
        let whole = self.add(Operation::Stmt { kind, attributes, types: types.clone() }, children, flags);
        let mut results = SmallVec::new();
        for (index, ty) in (0..).zip(types) {
            results.push(self.add(Operation::Result(index, ty), smallvec![whole], 0));
        }
        results
    }

    /// Adds what `rule` answered at the node `root`. Tells whether that was new, or fails if it equates two constants.
    pub fn apply(&mut self, plan: &mut Plan, root: NodeId, rule: RuleId, is_exact: bool) -> Result<bool, String> {
        let birth = |&node: &NodeId| self.snapshot.nodes[node].birth;
        let matched = [root].iter().chain(&plan.matched).map(birth).collect();
        let firing = self.history.begin(rule, matched, self.egraph.nodes().len());
        let origin = birth(&root);

        // An id past the snapshot's classes is that of a staged value.
        let base = self.snapshot.classes.count();
        let resolve = |built: &[Id], id: ValueId| match id.index().checked_sub(base) {
            Some(staged) => built[staged],
            None => ClassId::from(id).into(),
        };
        let mut built: SmallVec<[Id; 4]> = SmallVec::new();
        for step in plan.steps.drain(..) {
            match step.constant {
                Some(constant) => built.push(self.add(Operation::Constant(constant), SmallVec::new(), 0)),
                None => {
                    let children = step.operands.iter().map(|&index| resolve(&built, index)).collect();
                    built.extend(self.add_stmt(step.kind, step.attributes, step.types, children));
                }
            }
        }

        let mut has_learned = false;
        for (position, &new) in plan.results.iter().enumerate() {
            let Some(new) = new else { continue };
            let new = resolve(&built, new);
            let old = if plan.results.len() == 1 {
                origin
            } else {
                ClassId::from(self.snapshot.results(root)[position]).into()
            };
            let from = self.egraph.find(old);
            let to = self.egraph.find(new);
            if from == to {
                continue;
            }
            if is_exact && !plan.is_inexact {
                if let Some((_, a)) = self.constant_in(from)
                    && let Some((_, b)) = self.constant_in(to)
                {
                    return Err(format!("it is marked exact, but makes `{a}` equal `{b}`"));
                }
                self.history.unite(old, new);
                has_learned |= self.egraph.union(from, to);
            } else if self.egraph[from].data.refinements.iter().all(|edge| self.egraph.find(edge.target) != to) {
                self.egraph[from].data.refinements.push(Refinement { target: to, firing });
                has_learned = true;
            }
        }
        self.history.end(has_learned, self.egraph.nodes().len());
        Ok(has_learned)
    }

    /// Restores congruence.
    pub fn rebuild(&mut self) {
        // egg times this for its log. At its first use a real clock calibrates itself, in a busy loop of up to 200 ms.
        let (stopped_clock, _) = quanta::Clock::mock();
        quanta::with_clock(&stopped_clock, || self.egraph.rebuild());
    }

    /// The constant of a class, with the id of its node.
    pub fn constant_in(&self, class: Id) -> Option<(Id, &Constant)> {
        self.egraph[class].nodes.iter().filter(|node| node.is_leaf()).find_map(|node| {
            match &self.snapshot.operations[node.operation] {
                Operation::Constant(constant) => Some((node.birth, constant)),
                _ => None,
            }
        })
    }
}
