//! A program as cells, which hold what is known, and the tasks that work each out from others.
//!
//! A value has a cell, and another below each guard on it. So does each block and way: it is filled once control can
//! come there.

use std::rc::Rc;

use kirin_core::__engine::{BlockInternals, Id, IdVec, ids};
use kirin_core::traits::{Call, Return};
use kirin_core::{Block, Int, Ir, Orders, Stmt, StmtRef, Symbol, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::guards::{self, Bound, Guard};
use crate::analysis::cfg::{DominatorWalk, WalkStep};

ids! {
    pub(super) CellId;
    pub(super) TaskId;
}

pub(super) enum Work<'a> {
    Unknown,
    Number(Int),
    Copy,
    /// A result of a pure statement, from its operands.
    Result(StmtRef<'a>, usize),
    /// The first input, where it stands so to the second.
    Refine(Orders, bool),
    /// Whether the input can pick this way, of the cases given.
    Pick(Rc<[Option<Int>]>, usize),
}

pub(super) struct Task<'a> {
    /// It waits for this cell.
    pub gate: CellId,
    pub work: Work<'a>,
    pub inputs: SmallVec<[CellId; 3]>,
    pub output: CellId,
}

#[derive(Default)]
pub(super) struct Cell<'a> {
    /// That of a block or a way has none.
    pub ty: Option<&'a Type>,
    pub readers: SmallVec<[TaskId; 4]>,
    pub writers: SmallVec<[TaskId; 4]>,
}

/// The cells of one IR.
pub(super) struct Function<'a> {
    pub ir: &'a Ir,
    first_value: usize,
    first_block: usize,
    results: Vec<CellId>,
}

impl Function<'_> {
    pub fn cell(&self, value: Value) -> CellId {
        CellId::new(self.first_value + value.index())
    }

    fn gate(&self, block: Block) -> CellId {
        CellId::new(self.first_block + block.raw().index())
    }

    fn entry(&self) -> Option<Block> {
        self.ir.entry_block(self.ir.root().regions().next()?)
    }
}

/// Finds the function that a call names.
pub(super) type Callees<'c, 'a> = &'c dyn Fn(&Symbol) -> Option<&'c Function<'a>>;

#[derive(Default)]
pub(super) struct Network<'a> {
    /// The first is filled from the start.
    pub cells: IdVec<CellId, Cell<'a>>,
    pub tasks: IdVec<TaskId, Task<'a>>,
    /// The cells of values, each after those that it follows from, loops aside.
    pub order: Vec<CellId>,
    /// The cells that stand for others below guards.
    guarded: FxHashMap<CellId, CellId>,
    /// What those stood for before each guard.
    undo: Vec<(CellId, CellId)>,
}

impl<'a> Network<'a> {
    pub fn new() -> Self {
        let mut network = Self::default();
        network.cell(None);
        network
    }

    fn cell(&mut self, ty: Option<&'a Type>) -> CellId {
        self.cells.push(Cell { ty, ..Cell::default() })
    }

    fn task(&mut self, gate: CellId, work: Work<'a>, inputs: SmallVec<[CellId; 3]>, output: CellId) -> CellId {
        let id = self.tasks.next_id();
        inputs.iter().chain([&gate]).for_each(|&input| self.cells[input].readers.push(id));
        self.cells[output].writers.push(id);
        self.tasks.push(Task { gate, work, inputs, output });
        output
    }

    /// `output`, of type `ty`, gets `input` if that has the same type.
    fn pass(&mut self, gate: CellId, input: Option<CellId>, output: CellId, ty: &'a Type) {
        self.cells[output].ty = Some(ty);
        let input = input.filter(|&input| self.cells[input].ty == Some(ty));
        self.task(gate, input.map_or(Work::Unknown, |_| Work::Copy), input.into_iter().collect(), output);
    }

    /// Makes the cells of `ir`, so that calls can be linked to it.
    pub fn declare(&mut self, ir: &'a Ir) -> Function<'a> {
        let (first_value, first_block) = (self.cells.count(), self.cells.count() + ir.value_capacity());
        self.cells.storage().resize_with(first_block + ir.block_capacity(), Cell::default);
        let exits = ir.root().children().filter(|stmt| stmt.next().is_none() && stmt.successors().len() == 0);
        let returned =
            exits.map(|exit| exit.has_trait::<Return>().then(|| exit.operands().map(|value| ir.ty(value)).collect()));
        let types: Option<Vec<&Type>> =
            returned.reduce(|all, next| all.filter(|all| Some(all) == next.as_ref())).flatten();
        let results = types.into_iter().flatten().map(|ty| self.cell(Some(ty))).collect();
        Function { ir, first_value, first_block, results }
    }

    /// Lets `function` be entered with any arguments.
    pub fn open(&mut self, function: &Function<'a>) {
        self.add_ways(function, CellId::new(0), function.ir.root());
    }

    pub fn define(&mut self, function: &Function<'a>, callees: Callees<'_, 'a>) {
        let (ir, walk) = (function.ir, DominatorWalk::new(function.ir));
        let (guards, mut marks) = (guards::by_block(ir, &walk), Vec::new());
        let results = walk.stmts().flat_map(|stmt| ir.stmt(stmt).results());
        results.for_each(|result| self.cells[function.cell(result)].ty = Some(ir.ty(result)));
        for &step in &walk.steps {
            match step {
                WalkStep::Enter(block) => {
                    for argument in ir.arguments(block) {
                        self.cells[function.cell(argument)].ty = Some(ir.ty(argument));
                        self.order.push(function.cell(argument));
                    }
                    marks.push(self.undo.len());
                    guards
                        .get(&block)
                        .into_iter()
                        .flatten()
                        .for_each(|guard| self.assume(function, function.gate(block), guard));
                }
                WalkStep::Stmt(stmt) => self.add_stmt(function, stmt, walk.cyclic.contains(&stmt), callees),
                WalkStep::Leave(_) => self.retract(marks.pop().unwrap_or_default()),
            }
        }
    }

    fn read(&self, function: &Function<'a>, value: Value) -> CellId {
        self.guarded.get(&function.cell(value)).copied().unwrap_or(function.cell(value))
    }

    fn assume(&mut self, function: &Function<'a>, gate: CellId, guard: &Guard) {
        let (ty, before) = (Some(function.ir.ty(guard.value)), self.read(function, guard.value));
        let bound = match &guard.bound {
            Bound::Value(bound) => self.read(function, *bound),
            Bound::Number(number) => {
                let cell = self.cell(ty);
                self.task(gate, Work::Number(number.clone()), smallvec![], cell)
            }
        };
        let cell = self.cell(ty);
        self.task(gate, Work::Refine(guard.orders, guard.is_signed), smallvec![before, bound], cell);
        self.order.push(cell);
        self.guarded.insert(function.cell(guard.value), cell);
        self.undo.push((function.cell(guard.value), before));
    }

    fn retract(&mut self, mark: usize) {
        self.guarded.extend(self.undo.drain(mark..).rev());
    }

    fn add_stmt(&mut self, function: &Function<'a>, stmt: Stmt, is_cyclic: bool, callees: Callees<'_, 'a>) {
        let (ir, stmt) = (function.ir, function.ir.stmt(stmt));
        let Some(gate) = stmt.parent_block().map(|block| function.gate(block)) else { return };
        let operands: SmallVec<[CellId; 3]> = stmt.operands().map(|operand| self.read(function, operand)).collect();
        self.add_ways(function, gate, stmt);
        if stmt.has_trait::<Return>() {
            for (index, &result) in function.results.iter().enumerate() {
                self.cells[result]
                    .ty
                    .into_iter()
                    .for_each(|ty| self.pass(gate, operands.get(index).copied(), result, ty));
            }
        }
        let callee =
            stmt.as_trait::<dyn Call>().filter(|_| is_plain_call(stmt)).and_then(|call| callees(call.callee()));
        if let Some((callee, entry)) = callee.and_then(|callee| Some((callee, callee.entry()?))) {
            self.task(gate, Work::Unknown, smallvec![], callee.gate(entry));
            let is_matched = callee.ir.arguments(entry).len() == operands.len();
            for (index, argument) in callee.ir.arguments(entry).enumerate() {
                self.pass(gate, is_matched.then(|| operands[index]), callee.cell(argument), callee.ir.ty(argument));
            }
        }
        let is_computed = !stmt.has_structure() && !is_cyclic && !stmt.has_unknown_properties() && stmt.is_pure();
        for (index, result) in stmt.results().enumerate() {
            self.order.push(function.cell(result));
            if is_computed {
                self.task(gate, Work::Result(stmt, index), operands.clone(), function.cell(result));
            } else if stmt.regions().len() == 0 || stmt.is_isolated() {
                let returned = callee.and_then(|callee| callee.results.get(index).copied());
                self.pass(gate, returned, function.cell(result), ir.ty(result));
            }
        }
    }

    fn add_ways(&mut self, function: &Function<'a>, gate: CellId, stmt: StmtRef<'a>) {
        if !stmt.has_structure() && stmt.next().is_some() {
            return;
        }
        let cases = guards::cases(stmt).map(|(key, cases)| (key, Rc::<[_]>::from(cases)));
        for (index, way) in stmt.flow_edges().enumerate() {
            let (mut gate, mark) = (gate, self.undo.len());
            if let Some((key, cases)) = &cases {
                let taken = self.cell(None);
                gate = self.task(gate, Work::Pick(cases.clone(), index), smallvec![self.read(function, *key)], taken);
                let guards = way.pairs().next().map(|_| guards::of_case(function.ir, *key, cases, index));
                guards.iter().flatten().for_each(|guard| self.assume(function, gate, guard));
            }
            if let Some(block) = way.target {
                self.task(gate, Work::Unknown, smallvec![], function.gate(block));
            }
            for (receiver, passed) in way.pairs() {
                let input = passed.map(|passed| self.read(function, passed));
                self.pass(gate, input, function.cell(receiver), function.ir.ty(receiver));
            }
            self.retract(mark);
        }
    }
}

/// Whether the name in a call surely means a function of the module, and is the only one in it.
pub(super) fn is_plain_call(call: StmtRef<'_>) -> bool {
    !call.has_unknown_properties() && call.extra_attributes().is_empty() && !call.ancestors().any(StmtRef::is_unknown)
}
