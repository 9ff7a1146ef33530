//! The constraint graph that the solver works on.
//!
//! A *node* holds a lattice value. There is one for each SSA value, and another below each guard on it, as in e-SSA form with its
//! pi nodes. Each block, and each conditional edge, has a node that is just its *executable flag*: it is set once control is shown
//! to get there. A *constraint* computes a node from others, and takes effect only once its flag is set.

use std::rc::Rc;

use kirin_core::__engine::{BlockInternals, Id, IdVec, ids};
use kirin_core::traits::{Call, Return};
use kirin_core::{Block, Int, Ir, Orders, StmtRef, Symbol, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::guards::{self, Bound, Guard};
use crate::analysis::cfg::{DominatorWalk, WalkStep};

ids! {
    pub(super) NodeId;
    pub(super) ConstraintId;
}

type Inputs = SmallVec<[NodeId; 3]>;

/// What a constraint gives its output.
pub(super) enum Transfer<'a> {
    /// Any value of its type.
    Unknown,
    Number(Int),
    /// Its one input.
    Copy,
    /// The result at `index` of a pure statement, from its operands.
    Result {
        stmt: StmtRef<'a>,
        index: usize,
    },
    /// The first input, given that it stands in one of `orders` to the second.
    Refine {
        orders: Orders,
        is_signed: bool,
    },
    /// Sets a flag.
    Executable,
    /// Sets the flag of the edge `index`, if the input can select it among `cases`.
    ExecutableIfSelected {
        cases: Rc<[Option<Int>]>,
        index: usize,
    },
}

pub(super) struct Constraint<'a> {
    /// The executable flag that it waits for.
    pub flag: NodeId,
    pub transfer: Transfer<'a>,
    pub inputs: Inputs,
    pub output: NodeId,
}

#[derive(Default)]
pub(super) struct Node<'a> {
    /// An executable flag has none.
    pub ty: Option<&'a Type>,
    pub readers: SmallVec<[ConstraintId; 4]>,
    pub writers: SmallVec<[ConstraintId; 4]>,
}

/// Where the nodes of one IR are.
pub(super) struct Function<'a> {
    pub ir: &'a Ir,
    first_value: usize,
    first_block: usize,
    /// What it returns. It is empty unless all its exits return the same types.
    results: Vec<NodeId>,
}

impl Function<'_> {
    pub fn node(&self, value: Value) -> NodeId {
        NodeId::new(self.first_value + value.index())
    }

    fn flag(&self, block: Block) -> NodeId {
        NodeId::new(self.first_block + block.raw().index())
    }

    fn entry(&self) -> Option<Block> {
        self.ir.entry_block(self.ir.root().regions().next()?)
    }
}

/// Finds the function that a call names.
pub(super) type Callees<'c, 'a> = &'c dyn Fn(&Symbol) -> Option<&'c Function<'a>>;

#[derive(Default)]
pub(super) struct ConstraintGraph<'a> {
    pub nodes: IdVec<NodeId, Node<'a>>,
    pub constraints: IdVec<ConstraintId, Constraint<'a>>,
    /// The nodes of values, each after those that it follows from, loops aside.
    pub order: Vec<NodeId>,
    /// While the graph is built: for the node of a value, the node that stands for it below the guards in force.
    guarded: FxHashMap<NodeId, NodeId>,
    /// The entries of `guarded` as they were before each of those guards.
    undo: Vec<(NodeId, NodeId)>,
}

impl<'a> ConstraintGraph<'a> {
    pub fn new() -> Self {
        let mut graph = Self::default();
        let start = graph.add_node(None);
        debug_assert!(start == Self::start());
        graph
    }

    /// The flag that is set from the beginning.
    pub fn start() -> NodeId {
        NodeId::new(0)
    }

    fn add_node(&mut self, ty: Option<&'a Type>) -> NodeId {
        self.nodes.push(Node { ty, ..Node::default() })
    }

    fn add_constraint(&mut self, flag: NodeId, transfer: Transfer<'a>, inputs: Inputs, output: NodeId) {
        let id = self.constraints.next_id();
        for &input in &inputs {
            self.nodes[input].readers.push(id);
        }
        self.nodes[flag].readers.push(id);
        self.nodes[output].writers.push(id);
        self.constraints.push(Constraint { flag, transfer, inputs, output });
    }

    /// Lets `input` flow to `output`, of type `ty`. Without an input of that type, anything may.
    fn add_copy(&mut self, flag: NodeId, input: Option<NodeId>, output: NodeId, ty: &'a Type) {
        self.nodes[output].ty = Some(ty);
        match input {
            Some(input) if self.nodes[input].ty == Some(ty) => {
                self.add_constraint(flag, Transfer::Copy, smallvec![input], output);
            }
            _ => self.add_constraint(flag, Transfer::Unknown, smallvec![], output),
        }
    }

    /// Makes the nodes of `ir`, so that calls can be linked to it.
    pub fn declare(&mut self, ir: &'a Ir) -> Function<'a> {
        let first_value = self.nodes.count();
        let first_block = first_value + ir.value_capacity();
        self.nodes.storage().resize_with(first_block + ir.block_capacity(), Node::default);
        let mut results = Vec::new();
        for ty in returned_types(ir).unwrap_or_default() {
            results.push(self.add_node(Some(ty)));
        }
        Function { ir, first_value, first_block, results }
    }

    /// Lets `function` be entered with any arguments.
    pub fn add_unknown_caller(&mut self, function: &Function<'a>) {
        self.add_edges(function, Self::start(), function.ir.root());
    }

    /// Adds the constraints of the body of `function`.
    pub fn define(&mut self, function: &Function<'a>, callees: Callees<'_, 'a>) {
        let ir = function.ir;
        let walk = DominatorWalk::new(ir);
        let guards = guards::BlockGuards::new(ir, &walk);
        // In a graph region a value may be read before its definition, so the types go first.
        for result in walk.stmts().flat_map(|stmt| ir.stmt(stmt).results()) {
            self.nodes[function.node(result)].ty = Some(ir.ty(result));
        }
        // The length of `undo` at the entry of each open block.
        let mut marks = Vec::new();
        for &step in &walk.steps {
            match step {
                WalkStep::Enter(block) => {
                    for argument in ir.arguments(block) {
                        self.nodes[function.node(argument)].ty = Some(ir.ty(argument));
                        self.order.push(function.node(argument));
                    }
                    marks.push(self.undo.len());
                    for guard in guards.of(block) {
                        self.assume(function, function.flag(block), guard);
                    }
                }
                WalkStep::Stmt(stmt) => self.add_stmt(function, ir.stmt(stmt), walk.cyclic.contains(&stmt), callees),
                WalkStep::Leave(_) => self.retract(marks.pop().unwrap_or_default()),
            }
        }
    }

    /// The node that stands for `value` below the guards in force.
    fn read(&self, function: &Function<'a>, value: Value) -> NodeId {
        let node = function.node(value);
        self.guarded.get(&node).copied().unwrap_or(node)
    }

    /// Puts `guard` in force: from here on, its value is read from a new node that is refined by it.
    fn assume(&mut self, function: &Function<'a>, flag: NodeId, guard: &Guard) {
        let ty = Some(function.ir.ty(guard.value));
        let before = self.read(function, guard.value);
        let bound = match &guard.bound {
            Bound::Value(bound) => self.read(function, *bound),
            Bound::Number(number) => {
                let node = self.add_node(ty);
                self.add_constraint(flag, Transfer::Number(number.clone()), smallvec![], node);
                node
            }
        };
        let refined = self.add_node(ty);
        let transfer = Transfer::Refine { orders: guard.orders, is_signed: guard.is_signed };
        self.add_constraint(flag, transfer, smallvec![before, bound], refined);
        self.order.push(refined);
        self.guarded.insert(function.node(guard.value), refined);
        self.undo.push((function.node(guard.value), before));
    }

    /// Ends the guards that were assumed since `undo` had the length `mark`.
    fn retract(&mut self, mark: usize) {
        self.guarded.extend(self.undo.drain(mark..).rev());
    }

    fn add_stmt(&mut self, function: &Function<'a>, stmt: StmtRef<'a>, is_cyclic: bool, callees: Callees<'_, 'a>) {
        let Some(block) = stmt.parent_block() else { return };
        let flag = function.flag(block);
        let operands: Inputs = stmt.operands().map(|operand| self.read(function, operand)).collect();
        self.add_edges(function, flag, stmt);
        if stmt.has_trait::<Return>() {
            for (index, &result) in function.results.iter().enumerate() {
                if let Some(ty) = self.nodes[result].ty {
                    self.add_copy(flag, operands.get(index).copied(), result, ty);
                }
            }
        }
        let callee = match stmt.as_trait::<dyn Call>() {
            Some(call) if is_plain_call(stmt) => callees(call.callee()),
            _ => None,
        };
        if let Some(callee) = callee {
            self.add_call(flag, callee, &operands);
        }

        let is_computed = !stmt.has_structure() && !is_cyclic && !stmt.has_unknown_properties() && stmt.is_pure();
        // The results of a statement with regions come by the edges that leave those.
        let comes_by_edges = stmt.regions().len() > 0 && !stmt.is_isolated();
        for (index, result) in stmt.results().enumerate() {
            let node = function.node(result);
            self.order.push(node);
            if is_computed {
                self.add_constraint(flag, Transfer::Result { stmt, index }, operands.clone(), node);
            } else if !comes_by_edges {
                let returned = callee.and_then(|callee| callee.results.get(index).copied());
                self.add_copy(flag, returned, node, function.ir.ty(result));
            }
        }
    }

    /// Makes the callee's entry executable with the call, and passes it the operands.
    fn add_call(&mut self, flag: NodeId, callee: &Function<'a>, operands: &[NodeId]) {
        let Some(entry) = callee.entry() else { return };
        self.add_constraint(flag, Transfer::Executable, smallvec![], callee.flag(entry));
        let counts_agree = callee.ir.arguments(entry).len() == operands.len();
        for (index, argument) in callee.ir.arguments(entry).enumerate() {
            let passed = counts_agree.then(|| operands[index]);
            self.add_copy(flag, passed, callee.node(argument), callee.ir.ty(argument));
        }
    }

    /// Adds the control-flow edges that leave `stmt`, whose block has the flag `source`.
    fn add_edges(&mut self, function: &Function<'a>, source: NodeId, stmt: StmtRef<'a>) {
        if !stmt.has_structure() && stmt.next().is_some() {
            return;
        }
        let cases = guards::cases(stmt).map(|(key, cases)| (key, Rc::<[_]>::from(cases)));
        for (index, edge) in stmt.flow_edges().enumerate() {
            let mark = self.undo.len();
            // An edge that is not conditional is executable with its source.
            let mut flag = source;
            if let Some((key, cases)) = &cases {
                flag = self.add_node(None);
                let transfer = Transfer::ExecutableIfSelected { cases: cases.clone(), index };
                self.add_constraint(source, transfer, smallvec![self.read(function, *key)], flag);
                // What the edge passes is below its guards, even if its target is not.
                if edge.pairs().next().is_some() {
                    for guard in &guards::of_case(function.ir, *key, cases, index) {
                        self.assume(function, flag, guard);
                    }
                }
            }
            if let Some(block) = edge.target {
                self.add_constraint(flag, Transfer::Executable, smallvec![], function.flag(block));
            }
            for (receiver, passed) in edge.pairs() {
                let input = passed.map(|passed| self.read(function, passed));
                self.add_copy(flag, input, function.node(receiver), function.ir.ty(receiver));
            }
            self.retract(mark);
        }
    }
}

/// The types that a function returns, if all its exits are returns, and agree.
fn returned_types(ir: &Ir) -> Option<Vec<&Type>> {
    let mut returned = None;
    for exit in ir.root().children().filter(|stmt| stmt.next().is_none() && stmt.successors().len() == 0) {
        if !exit.has_trait::<Return>() {
            return None;
        }
        let types: Vec<&Type> = exit.operands().map(|value| ir.ty(value)).collect();
        match &returned {
            None => returned = Some(types),
            Some(earlier) if *earlier == types => {}
            Some(_) => return None,
        }
    }
    returned
}

/// Whether the name in a call surely means a function of the module, and is the only one in it.
pub(super) fn is_plain_call(call: StmtRef<'_>) -> bool {
    !call.has_unknown_properties() && call.extra_attributes().is_empty() && !call.ancestors().any(StmtRef::is_unknown)
}
