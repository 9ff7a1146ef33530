//! The e-graph of one window of a function.
//!
//! Only speculatable statements go in. The results of all others, and block arguments, are leaves.

use egg::{EGraph, Id};
use kirin_core::__engine::{Attributes, GroupInternals, Id as _, StmtRefInternals, ValueId};
use kirin_core::{Constant, Ir, Stmt, StmtRef, Type, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::history::History;
use super::joint::Joint;
use super::node::{Children, Node};
use super::notes::{Note, Notes, Refinement};
use crate::graph::plan::Plan;
use crate::graph::{ClassId, NodeId, Operation, Snapshot};
use crate::rule::set::RuleId;

/// A longer table goes in as a leaf, since each window would hash it and work out its facts again.
const MOST_LANES: usize = 1024;

/// Room is made at once for this many nodes for each statement, which is seldom too few.
const EXPECTED_NODES: usize = 4;

/// The classes of some values, such as the results of a statement.
type Ids = SmallVec<[Id; 4]>;

pub(super) struct Window {
    pub egraph: EGraph<Node, Notes>,
    pub snapshot: Snapshot,
    pub history: History,
    /// The id of each value of the IR that has been met.
    ids: FxHashMap<Value, Id>,
    /// The same values, in order.
    pub values: Vec<(Value, Id)>,
    /// The statements that went in.
    pub stmts: Vec<Stmt>,
    /// The answers of the rules with several roots.
    pub joints: Vec<Joint>,
    /// Only for a drawing: the node of each of those, and what the values are called.
    pub placed: Option<Vec<(Stmt, Node)>>,
    pub leaf_names: FxHashMap<Value, String>,
}

/// A rule's answer at a node.
pub(super) struct Answer<'a> {
    pub rule: RuleId,
    pub is_exact: bool,
    pub root: NodeId,
    pub plan: &'a Plan,
}

impl Window {
    /// The e-graph of `stmts`, which must be movable.
    pub fn new(ir: &Ir, stmts: Vec<Stmt>, draws: bool) -> Self {
        let count = stmts.len();
        let mut window = Self {
            egraph: EGraph::new(Notes::with_capacity(EXPECTED_NODES * count)),
            snapshot: Snapshot::new(ir.group(), EXPECTED_NODES * count),
            history: History::with_capacity(count),
            ids: FxHashMap::with_capacity_and_hasher(2 * count, FxBuildHasher),
            values: Vec::with_capacity(2 * count),
            stmts: Vec::new(),
            joints: Vec::new(),
            placed: draws.then(Vec::new),
            leaf_names: FxHashMap::default(),
        };
        for &stmt in &stmts {
            window.import(ir.stmt(stmt));
        }
        window.stmts = stmts;
        window
    }

    /// How many nodes have been added, which is also the id of the next.
    pub fn node_count(&self) -> usize {
        self.egraph.nodes().len()
    }

    /// The id that a value of the IR had when it went in.
    pub fn id_of(&self, value: Value) -> Option<Id> {
        self.ids.get(&value).copied()
    }

    /// The class of a value of the IR, as of the last snapshot.
    pub fn class_of(&self, value: Value) -> Option<ClassId> {
        self.id_of(value).map(|id| self.egraph.find(id).into())
    }

    #[inline]
    pub fn note(&self, class: impl Into<ClassId>) -> &Note {
        &self.egraph.analysis.classes[class.into()]
    }

    #[inline]
    pub fn note_mut(&mut self, class: impl Into<ClassId>) -> &mut Note {
        &mut self.egraph.analysis.classes[class.into()]
    }

    fn import(&mut self, stmt: StmtRef<'_>) {
        let ir = stmt.ir();
        let mut children = Children::new();
        let mut frees_operand = false;
        for operand in stmt.operands() {
            let Some(id) = self.id_of(operand) else {
                children.push(self.import_leaf(ir, operand));
                continue;
            };
            children.push(id);
            // Two uses are looked at, which is enough for `x * x`.
            let mut users = ir.uses(operand).map(|found| found.stmt.id());
            if !self.egraph.id_to_node(id).children.is_empty()
                && users.by_ref().take(2).all(|user| user == stmt.id())
                && users.next().is_none()
            {
                frees_operand = true;
                self.note_mut(id).dies_with_user = true;
            }
        }
        let mut types = SmallVec::<[Type; 2]>::new();
        for result in stmt.results() {
            types.push(ir.ty(result).clone());
        }
        if let Some(placed) = &mut self.placed {
            let operation = self.snapshot.stmt_operation(stmt.kind(), stmt.attributes(), &types);
            placed.push((stmt.id(), Node::of(stmt, operation, children.clone())));
        }
        let mut ids = Ids::new();
        let node = self.stmt_node(stmt.kind(), stmt.attributes(), &types, children);
        self.add_stmt(node, &types, &mut ids);
        for (result, &id) in stmt.results().zip(&ids) {
            self.bind(result, id);
            self.note_mut(id).frees_operand |= frees_operand;
        }
    }

    fn import_leaf(&mut self, ir: &Ir, value: Value) -> Id {
        let id = match ir.constant(value) {
            Some(constant) if constant.datum().lanes().len() <= MOST_LANES => self.add_constant(constant),
            _ => {
                let operation = self.snapshot.operations.intern(Operation::Leaf(value, ir.ty(value).clone()));
                self.egraph.add(self.node(operation, Children::new(), 0))
            }
        };
        self.bind(value, id);
        id
    }

    fn bind(&mut self, value: Value, id: Id) {
        self.ids.insert(value, id);
        self.values.push((value, id));
        self.note_mut(id).is_in_program = true;
    }

    /// A node that is to be added next.
    #[inline]
    fn node(&self, operation: u32, children: Children, flags: u16) -> Node {
        Node { operation, children, flags, birth: self.node_count().into() }
    }

    #[inline]
    fn stmt_node(&mut self, kind: u16, attributes: &Attributes, types: &[Type], children: Children) -> Node {
        let operation = self.snapshot.stmt_operation(kind, attributes, types);
        self.node(operation, children, self.snapshot.group.kind(kind).info.flags)
    }

    fn add_constant(&mut self, constant: &Constant) -> Id {
        let operation = self.snapshot.constant_operation(constant);
        let id = self.egraph.add(self.node(operation, Children::new(), 0));
        self.note_mut(id).constant.get_or_insert(id);
        id
    }

    /// Adds the node of a statement, and appends the class of each of its results to `results`.
    fn add_stmt(&mut self, node: Node, types: &[Type], results: &mut Ids) {
        let whole = self.egraph.add(node);
        if types.len() == 1 {
            return results.push(whole);
        }
        // A class has one value, so each of several results is a projection of the whole.
        for (position, ty) in (0..).zip(types) {
            let operation = self.snapshot.operations.intern(Operation::Result(position, ty.clone()));
            results.push(self.egraph.add(self.node(operation, smallvec![whole], 0)));
        }
    }

    /// The class of a value that a plan names. One past the snapshot's classes is staged, and is among `built`.
    #[inline]
    pub fn resolve(&self, built: &[Id], value: ValueId) -> Id {
        match value.index().checked_sub(self.snapshot.classes.count()) {
            Some(staged) => built[staged],
            None => ClassId::from(value).into(),
        }
    }

    /// Adds an answer. Tells whether that was new, or fails if it equates two constants.
    pub fn apply(&mut self, answer: Answer<'_>) -> Result<bool, String> {
        let Answer { rule, is_exact, root, plan } = answer;
        let first_added = self.node_count();
        let mut built = Ids::new();
        for step in &plan.steps {
            if let Some(constant) = &step.constant {
                built.push(self.add_constant(constant));
                continue;
            }
            let mut children = Children::new();
            for &operand in &step.operands {
                children.push(self.resolve(&built, operand));
            }
            let node = self.stmt_node(step.kind, &step.attributes, &step.types, children);
            self.add_stmt(node, &step.types, &mut built);
        }

        let mut has_learned = false;
        for (position, &new) in plan.results.iter().enumerate() {
            let Some(new) = new else { continue };
            let old = if plan.results.len() == 1 {
                self.snapshot.nodes[root].birth
            } else {
                self.replaced_class(root, plan, position)
            };
            let new = self.resolve(&built, new);
            has_learned |= if is_exact && !plan.is_inexact { self.unite(old, new)? } else { self.refine(old, new) };
        }
        let is_joint = plan.sibling.is_some();
        if is_joint {
            self.joints.push(Joint::new(self, root, plan, &built));
        }
        if has_learned || is_joint || self.node_count() > first_added {
            let matched = [root].into_iter().chain(plan.matched.iter().copied());
            let added = first_added..self.node_count();
            self.history.record(rule, matched.map(|node| self.snapshot.nodes[node].birth), added);
        }
        Ok(has_learned)
    }

    /// The class that the result of `plan` at `position` replaces: one of the root's, or else of its sibling's.
    pub fn replaced_class(&self, root: NodeId, plan: &Plan, position: usize) -> Id {
        let own = self.snapshot.results(root);
        let result = match plan.sibling {
            Some(sibling) if position >= own.len() => self.snapshot.results(sibling)[position - own.len()],
            _ => own[position],
        };
        ClassId::from(result).into()
    }

    /// Merges the classes of two nodes, and tells whether they differed.
    fn unite(&mut self, old: Id, new: Id) -> Result<bool, String> {
        let from = self.egraph.find(old);
        let to = self.egraph.find(new);
        if from == to {
            return Ok(false);
        }
        if let Some(a) = self.constant_in(from)
            && let Some(b) = self.constant_in(to)
        {
            return Err(format!("it is marked exact, but makes `{a}` equal `{b}`"));
        }
        self.history.unite(old, new);
        Ok(self.egraph.union(from, to))
    }

    /// Notes that `new` may stand for `old`, and tells whether that was not known.
    fn refine(&mut self, old: Id, new: Id) -> bool {
        let from = self.egraph.find(old);
        let to = self.egraph.find(new);
        if from == to || self.note(from).refinements.iter().any(|edge| self.egraph.find(edge.target) == to) {
            return false;
        }
        let firing = self.history.next_firing();
        self.note_mut(from).refinements.push(Refinement { target: to, firing });
        true
    }

    /// Restores congruence.
    pub fn rebuild(&mut self) {
        if self.egraph.analysis.needs_rebuild {
            // egg times this for its log. At its first use a real clock calibrates itself, in a busy loop of up to
            // 200 ms.
            let (stopped_clock, _) = quanta::Clock::mock();
            quanta::with_clock(&stopped_clock, || self.egraph.rebuild());
            self.egraph.analysis.needs_rebuild = false;
        }
    }

    /// The node of the constant that `id` equals.
    pub fn constant_node(&self, id: Id) -> Option<Id> {
        self.note(self.egraph.find(id)).constant
    }

    fn constant_in(&self, class: Id) -> Option<&Constant> {
        let node = self.egraph.id_to_node(self.note(class).constant?);
        if let Operation::Constant(constant) = &self.snapshot.operations[node.operation] {
            Some(constant)
        } else {
            None
        }
    }
}
