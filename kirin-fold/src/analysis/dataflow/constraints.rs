//! The constraint graph that the solver works on.
//!
//! A *node* holds a lattice value. There is one for each SSA value, and another below each guard on it, as in e-SSA
//! form with its pi nodes. Each block, and each conditional edge, has a node that is just its *executable flag*: it is
//! set once control is shown to get there. A *constraint* computes a node from others, and takes effect only once its
//! flag is set.

use std::ops::Range;

use kirin_core::__engine::{BlockInternals, Id, IdVec, ids};
use kirin_core::traits::{Call, Return};
use kirin_core::{Block, Int, Ir, Orders, StmtRef, Symbol, Type, Value};

use super::guards::{self, Bound, Guard};
use crate::analysis::cfg::{DominatorWalk, WalkStep};

ids! {
    pub(super) NodeId;
    pub(super) ConstraintId;
    pub(super) NumberId;
    pub(super) CasesId;
}

/// What a constraint gives its output.
#[derive(Clone, Copy)]
pub(super) enum Transfer<'a> {
    /// Any value of its type.
    Unknown,
    Number(NumberId),
    /// Its one input.
    Copy,
    /// The result at `index` of a pure statement, from its operands.
    Result {
        stmt: StmtRef<'a>,
        index: u32,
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
        cases: CasesId,
        index: u32,
    },
}

pub(super) struct Constraint<'a> {
    /// The executable flag that it waits for.
    pub flag: NodeId,
    pub transfer: Transfer<'a>,
    /// In `ConstraintGraph::inputs`.
    inputs: Range<u32>,
    pub output: NodeId,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    /// An executable flag has none.
    pub ty: Option<&'a Type>,
    /// While the graph is built: for the node of a value, the one that stands for it below the guards in force.
    guarded: NodeId,
    /// Whether it is made for a guard, and nothing depends on it. Most guards are on values that are not used
    /// below them.
    pub is_unread: bool,
    /// How many constraints give it a value, up to 255.
    pub writer_count: u8,
}

impl<'a> Node<'a> {
    fn new(ty: Option<&'a Type>) -> Self {
        Self { ty, guarded: NodeId::NONE, is_unread: false, writer_count: 0 }
    }
}

/// What `Node::guarded` was before a guard.
struct Undo {
    node: NodeId,
    guarded: NodeId,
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

/// Finds the function that a call names, if calls are followed.
pub(super) type Callees<'c, 'a> = Option<&'c dyn Fn(&Symbol) -> Option<&'c Function<'a>>>;

#[derive(Default)]
pub(super) struct ConstraintGraph<'a> {
    pub nodes: IdVec<NodeId, Node<'a>>,
    pub constraints: IdVec<ConstraintId, Constraint<'a>>,
    pub numbers: IdVec<NumberId, Int>,
    /// For a statement that selects an edge, the case of each; `None` for the default edge.
    pub cases: IdVec<CasesId, Vec<Option<Int>>>,
    /// The inputs of each constraint in turn.
    inputs: Vec<NodeId>,
    /// The nodes of values, each after those that it follows from, loops aside.
    pub order: Vec<NodeId>,
    /// While the graph is built: an entry for each guard in force.
    undo: Vec<Undo>,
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

    #[inline]
    pub fn inputs(&self, constraint: &Constraint<'_>) -> &[NodeId] {
        &self.inputs[constraint.inputs.start as usize..constraint.inputs.end as usize]
    }

    /// The number of inputs of all constraints.
    pub fn input_count(&self) -> usize {
        self.inputs.len()
    }

    fn add_node(&mut self, ty: Option<&'a Type>) -> NodeId {
        self.nodes.push(Node::new(ty))
    }

    #[inline(always)]
    fn add_constraint(&mut self, flag: NodeId, transfer: Transfer<'a>, inputs: &[NodeId], output: NodeId) {
        let start = self.inputs.len() as u32;
        self.inputs.extend_from_slice(inputs);
        self.push(Constraint { flag, transfer, inputs: start..self.inputs.len() as u32, output });
    }

    #[inline(always)]
    fn push(&mut self, constraint: Constraint<'a>) {
        let output = &mut self.nodes[constraint.output];
        output.writer_count = output.writer_count.saturating_add(1);
        self.constraints.push(constraint);
    }

    /// Lets `input` flow to `output`, of type `ty`. Without an input of that type, anything may.
    fn add_copy(&mut self, flag: NodeId, input: Option<NodeId>, output: NodeId, ty: &'a Type) {
        self.nodes[output].ty = Some(ty);
        match input {
            Some(input) if self.nodes[input].ty == Some(ty) => {
                self.add_constraint(flag, Transfer::Copy, &[input], output)
            }
            _ => self.add_constraint(flag, Transfer::Unknown, &[], output),
        }
    }

    /// Makes the nodes of `ir`, so that calls can be linked to it.
    pub fn declare(&mut self, ir: &'a Ir) -> Function<'a> {
        let first_value = self.nodes.count();
        let first_block = first_value + ir.value_capacity();
        // The rest is for guards and edges.
        self.nodes.storage().reserve(ir.value_capacity() + 6 * ir.block_capacity());
        self.nodes.storage().resize(first_block + ir.block_capacity(), Node::new(None));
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
        // Enough for most functions.
        let estimate = walk.steps.len() + 2 * guards.all().len();
        self.constraints.storage().reserve(estimate);
        self.inputs.reserve(2 * estimate);
        self.order.reserve(estimate);
        // In a graph region a value may be read before its definition, so the types go first.
        if walk.has_early_uses() {
            for stmt in walk.stmts() {
                for result in ir.stmt(stmt).results() {
                    self.nodes[function.node(result)].ty = Some(ir.ty(result));
                }
            }
        }
        let first_constraint = self.constraints.next_id();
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
                WalkStep::Stmt(stmt) => {
                    let is_cyclic = walk.has_early_uses() && walk.cyclic.contains(&stmt);
                    self.add_stmt(function, ir.stmt(stmt), is_cyclic, callees);
                }
                WalkStep::Leave(_) => self.retract(marks.pop().unwrap_or_default()),
            }
        }
        self.mark_inputs_of_guards(first_constraint);
    }

    /// Marks as read what the guards that are read depend on. A guard comes after its inputs, so one pass
    /// backwards does.
    fn mark_inputs_of_guards(&mut self, first: ConstraintId) {
        for constraint in self.constraints.entries()[first.index()..].iter().rev() {
            if matches!(constraint.transfer, Transfer::Refine { .. }) && !self.nodes[constraint.output].is_unread {
                for index in constraint.inputs.clone() {
                    self.nodes[self.inputs[index as usize]].is_unread = false;
                }
            }
        }
    }

    /// The node that stands for `value` below the guards in force.
    #[inline]
    fn current(&self, function: &Function<'a>, value: Value) -> NodeId {
        let node = function.node(value);
        self.nodes[node].guarded.present().unwrap_or(node)
    }

    /// The same, as an input of something other than a guard.
    #[inline]
    fn read(&mut self, function: &Function<'a>, value: Value) -> NodeId {
        let node = self.current(function, value);
        self.nodes[node].is_unread = false;
        node
    }

    /// Puts `guard` in force: from here on, its value is read from a new node that is refined by it.
    fn assume(&mut self, function: &Function<'a>, flag: NodeId, guard: &Guard) {
        let unread = Node { is_unread: true, ..Node::new(Some(function.ir.ty(guard.value))) };
        let before = self.current(function, guard.value);
        let bound = match &guard.bound {
            Bound::Value(bound) => self.current(function, *bound),
            Bound::Number(number) => {
                let node = self.nodes.push(unread);
                let number = self.numbers.push(number.clone());
                self.add_constraint(flag, Transfer::Number(number), &[], node);
                node
            }
        };
        let refined = self.nodes.push(unread);
        let transfer = Transfer::Refine { orders: guard.orders, is_signed: guard.is_signed };
        self.add_constraint(flag, transfer, &[before, bound], refined);
        self.order.push(refined);
        let node = function.node(guard.value);
        let guarded = std::mem::replace(&mut self.nodes[node].guarded, refined);
        self.undo.push(Undo { node, guarded });
    }

    /// Ends the guards that were assumed since `undo` had the length `mark`.
    fn retract(&mut self, mark: usize) {
        while self.undo.len() > mark
            && let Some(Undo { node, guarded }) = self.undo.pop()
        {
            self.nodes[node].guarded = guarded;
        }
    }

    fn add_stmt(&mut self, function: &Function<'a>, stmt: StmtRef<'a>, is_cyclic: bool, callees: Callees<'_, 'a>) {
        let Some(block) = stmt.parent_block() else { return };
        let flag = function.flag(block);
        let is_last = stmt.next().is_none();
        if is_last || stmt.has_structure() {
            self.add_edges(function, flag, stmt);
        }
        if (is_last || stmt.is_terminator()) && stmt.has_trait::<Return>() {
            self.add_return(function, flag, stmt);
        }
        let callee = find_callee(stmt, callees);
        if let Some(callee) = callee {
            self.add_call(function, flag, stmt, callee);
        }
        if stmt.results().is_empty() {
            return;
        }

        let is_computed = !stmt.has_structure() && !is_cyclic && stmt.is_pure() && !stmt.has_unknown_properties();
        // The results of a statement with regions come by the edges that leave those.
        let comes_by_edges = stmt.has_structure() && stmt.regions().len() > 0 && !stmt.is_isolated();
        let start = self.inputs.len() as u32;
        if is_computed {
            for operand in stmt.operands() {
                let input = self.read(function, operand);
                self.inputs.push(input);
            }
        }
        let inputs = start..self.inputs.len() as u32;
        for (index, result) in stmt.results().enumerate() {
            let output = function.node(result);
            let ty = function.ir.ty(result);
            self.nodes[output].ty = Some(ty);
            self.order.push(output);
            if is_computed {
                let transfer = Transfer::Result { stmt, index: index as u32 };
                self.push(Constraint { flag, transfer, inputs: inputs.clone(), output });
            } else if !comes_by_edges {
                let returned = callee.and_then(|callee| callee.results.get(index).copied());
                self.add_copy(flag, returned, output, ty);
            }
        }
    }

    /// Passes the operands of `exit` to the function's results.
    fn add_return(&mut self, function: &Function<'a>, flag: NodeId, exit: StmtRef<'a>) {
        for (index, &result) in function.results.iter().enumerate() {
            if let Some(ty) = self.nodes[result].ty {
                let returned = exit.operands().get(index).map(|operand| self.read(function, operand));
                self.add_copy(flag, returned, result, ty);
            }
        }
    }

    /// Makes the callee's entry executable with the call, and passes it the operands.
    fn add_call(&mut self, caller: &Function<'a>, flag: NodeId, call: StmtRef<'a>, callee: &Function<'a>) {
        let Some(entry) = callee.entry() else { return };
        self.add_constraint(flag, Transfer::Executable, &[], callee.flag(entry));
        let counts_agree = callee.ir.arguments(entry).len() == call.operands().len();
        for (index, argument) in callee.ir.arguments(entry).enumerate() {
            let passed = match call.operands().get(index) {
                Some(operand) if counts_agree => Some(self.read(caller, operand)),
                _ => None,
            };
            self.add_copy(flag, passed, callee.node(argument), callee.ir.ty(argument));
        }
    }

    /// Adds the control-flow edges that leave `stmt`, whose block has the flag `source`.
    fn add_edges(&mut self, function: &Function<'a>, source: NodeId, stmt: StmtRef<'a>) {
        let mut selection = None;
        if let Some((key, cases)) = guards::cases(stmt) {
            selection = Some((key, self.cases.push(cases)));
        }
        for (index, edge) in stmt.flow_edges().enumerate() {
            let mark = self.undo.len();
            // An edge that is not conditional is executable with its source.
            let mut flag = source;
            if let Some((key, cases)) = selection {
                flag = self.add_node(None);
                let input = self.read(function, key);
                self.add_constraint(
                    source,
                    Transfer::ExecutableIfSelected { cases, index: index as u32 },
                    &[input],
                    flag,
                );
                // What the edge passes is below its guards, even if its target is not.
                if edge.pairs().next().is_some() {
                    for guard in &guards::of_case(function.ir, key, &self.cases[cases], index) {
                        self.assume(function, flag, guard);
                    }
                }
            }
            if let Some(block) = edge.target {
                self.add_constraint(flag, Transfer::Executable, &[], function.flag(block));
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
    for block in ir.root().regions().flat_map(|region| ir.blocks(region)) {
        let Some(exit) = ir.last_stmt(block).filter(|last| last.successors().len() == 0) else { continue };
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

#[inline]
fn find_callee<'c, 'a>(stmt: StmtRef<'a>, callees: Callees<'c, 'a>) -> Option<&'c Function<'a>> {
    let find = callees?;
    let call = stmt.as_trait::<dyn Call>()?;
    if is_plain_call(stmt) { find(call.callee()) } else { None }
}

/// Whether the name in a call surely means a function of the module, and is the only one in it.
pub(super) fn is_plain_call(call: StmtRef<'_>) -> bool {
    !call.has_unknown_properties() && call.extra_attributes().is_empty() && !call.ancestors().any(StmtRef::is_unknown)
}
