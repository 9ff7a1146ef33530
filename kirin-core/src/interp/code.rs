//! Translates a function to a flat list of instructions over registers, so that each implementation is looked up only once.
//!
//! A value's register is its index. Block arguments, which stand for phi nodes, become parallel moves on the edges.

use std::cell::Cell;
use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::functions::Function;
use super::table::{BoundImplementation, MAIN, Tables};
use super::{Control, ControlFrame, Domain, Flow};
use crate::entity::ValueId;
use crate::meaning::Fault;
use crate::meaning::bound::Bound;
use crate::traits::{Call, Jump, Return, RunOnce, Selector, Yield};
use crate::{Block, Ir, Region, StmtRef, Symbol, Values};

/// Whether anything counts or watches the statements as they run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// Every statement has an instruction, and runs through the main loop.
    Observed,
    /// Constants may be set on entry, and two-way branches need no step.
    Fast,
}

// A tag of its own is quicker to branch on than one that is packed into a field.
#[repr(u8)]
pub(super) enum Action<V> {
    Constant(V),
    Meaning(Bound),
    Run(BoundImplementation<V>),
    /// A [`Selector`] between two successors, by the value of an `i1`. The step serves for poison, and for other domains.
    Branch([usize; 2], BoundImplementation<V>),
    Missing,
    Jump,
    Yield,
    Return,
    /// With the callee's number, once that is known.
    Call(Symbol, Cell<Option<usize>>),
    Global(Symbol),
}

pub(super) struct Instruction<'ir, V> {
    pub action: Action<V>,
    pub stmt: StmtRef<'ir>,
    pub operands: Box<[ValueId]>,
    pub first_result: usize,
    pub result_count: usize,
    pub edges: Vec<Edge>,
    /// The instruction of the statement that holds this one, unless that is the function.
    pub parent: Option<usize>,
}

/// A branch, as registers.
pub(super) struct Edge {
    /// The first instruction of the target.
    pub start: usize,
    /// Each argument of the target, with what is passed for it.
    pub moves: Vec<(usize, usize)>,
    /// Whether an argument is passed after it has been written, so that all must be read before any is written.
    pub overlaps: bool,
}

pub(super) struct Code<'ir, V> {
    pub function: Function<'ir>,
    /// The function starts at the first.
    pub instructions: Vec<Instruction<'ir, V>>,
    /// The first instruction of each block.
    pub starts: Vec<usize>,
    pub parameters: Vec<usize>,
    pub register_count: usize,
    /// The constants that are no instructions, but set when the function is entered.
    pub preset: Vec<(usize, V)>,
}

impl<'ir, V: Domain> Code<'ir, V> {
    pub fn new(function: Function<'ir>, tables: &Tables<V>, mode: Mode) -> Self {
        let ir = function.stmt.body();
        // Setting all constants on entry pays only where they would otherwise be set many times.
        let presets_constants = mode == Mode::Fast && has_backward_branch(ir, ir.parent_region(function.entry));
        let mut preset = Vec::new();
        let mut instructions = Vec::new();
        let mut starts = vec![0; ir.block_capacity()];
        let mut pending: VecDeque<(Block, Option<usize>)> =
            ir.blocks(ir.parent_region(function.entry)).map(|block| (block, None)).collect();
        while let Some((block, parent)) = pending.pop_front() {
            starts[block.index()] = instructions.len();
            for stmt in ir.stmts(block) {
                if !stmt.is_isolated() {
                    for inner in stmt.regions().flat_map(|region| ir.blocks(region)) {
                        pending.push_back((inner, Some(instructions.len())));
                    }
                }
                match (choose(stmt, tables, mode), stmt.results().next()) {
                    (Action::Constant(value), Some(result)) if presets_constants && stmt.next().is_some() => {
                        preset.push((result.index(), value))
                    }
                    (action, _) => instructions.push(Instruction::new(stmt, parent, action)),
                }
            }
            // A block without a terminator yields, or returns, nothing.
            if !ir.last_stmt(block).is_some_and(StmtRef::is_terminator) {
                let parent_stmt = parent.map_or(function.stmt, |parent| instructions[parent].stmt);
                let implicit_yield = Instruction::new(parent_stmt, parent, Action::Yield);
                instructions.push(Instruction { operands: Box::default(), ..implicit_yield });
            }
        }
        for edge in instructions.iter_mut().flat_map(|instruction| &mut instruction.edges) {
            edge.start = starts[edge.start];
        }
        let parameters = ir.arguments(function.entry).map(|argument| argument.index()).collect();
        Self { function, instructions, starts, parameters, register_count: ir.value_capacity(), preset }
    }

    /// Makes each use above its definition a fault. A run goes from top to bottom, so in a graph region a meaning would
    /// read some operands before they are computed.
    pub fn refusing_early_uses(mut self) -> Self {
        let function = self.function.stmt;
        let ir = function.body();
        let parents = self.instructions.iter().map(|instruction| instruction.stmt).filter(|stmt| !stmt.is_isolated());
        let graphs = parents
            .chain([function])
            .flat_map(|parent| parent.regions().filter(move |&region| parent.is_graph_region(region)));
        let early: FxHashSet<_> = graphs
            .flat_map(|region| ir.blocks(region))
            .flat_map(|block| ir.early_users(block))
            .map(StmtRef::id)
            .collect();
        for instruction in &mut self.instructions {
            if matches!(instruction.action, Action::Meaning(_) | Action::Call(..))
                && early.contains(&instruction.stmt.id())
            {
                instruction.action =
                    Action::Run(Box::new(|_| Err(Fault::unsupported("it uses a value that is defined below it"))));
            }
        }
        self
    }
}

/// Whether a block of `region` branches to itself or to one above it.
fn has_backward_branch(ir: &Ir, region: Region) -> bool {
    let mut seen = FxHashSet::default();
    for block in ir.blocks(region) {
        seen.insert(block);
        if let Some(terminator) = ir.last_stmt(block)
            && terminator.successors().any(|(target, _)| seen.contains(&target))
        {
            return true;
        }
    }
    false
}

impl Edge {
    fn new(ir: &Ir, block: Block, passed: Values<'_>) -> Self {
        let pairs = ir.arguments(block).zip(passed).map(|(argument, value)| (argument.index(), value.index()));
        let moves: Vec<_> = pairs.filter(|(target, source)| target != source).collect();
        let mut written = FxHashSet::default();
        let mut overlaps = false;
        for &(target, source) in &moves {
            if written.contains(&source) || !written.insert(target) {
                overlaps = true;
                break;
            }
        }
        // The block stands for its start until all are known.
        Self { start: block.index(), moves, overlaps }
    }
}

impl<'ir, V> Instruction<'ir, V> {
    fn new(stmt: StmtRef<'ir>, parent: Option<usize>, action: Action<V>) -> Self {
        let edges = stmt.successors().map(|(block, passed)| Edge::new(stmt.ir(), block, passed));
        let first_result = stmt.results().next().map_or(0, |result| result.index());
        Self {
            action,
            stmt,
            operands: stmt.operands().ids().into(),
            first_result,
            result_count: stmt.results().len(),
            edges: edges.collect(),
            parent,
        }
    }
}

/// The implementation of `stmt` under the first key that has one.
fn choose<V: Domain>(stmt: StmtRef<'_>, tables: &Tables<V>, mode: Mode) -> Action<V> {
    for key in &tables.keys {
        if let Some(step) = tables.find(key, stmt) {
            return Action::Run(step);
        }
        if key == MAIN
            && let Some(action) = declared_action(stmt, mode)
        {
            return action;
        }
    }
    Action::Missing
}

/// The successors that a two-way branch on an `i1` takes for false and for true.
fn boolean_successors(stmt: StmtRef<'_>) -> Option<[usize; 2]> {
    if stmt.successors().len() != 2 {
        return None;
    }
    let Selector(cases) = stmt.get_trait()?;
    let cases = cases(stmt);
    let successor_for = |bit: bool| cases.iter().take(2).position(|case| *case == Some(bit.into()));
    Some([successor_for(false)?, successor_for(true)?])
}

/// What the statement's declaration says.
fn declared_action<V: Domain>(stmt: StmtRef<'_>, mode: Mode) -> Option<Action<V>> {
    if stmt.is_constant() {
        let constant = stmt.ir().constant(stmt.results().next()?)?;
        return Some(Action::Constant(V::from_datum(constant.datum().clone(), constant.ty())));
    }
    if let Some(control) = stmt.as_trait::<dyn Control>() {
        let step: BoundImplementation<V> = Box::new(move |frame| control.step(frame));
        if mode == Mode::Fast
            && let Some(successors) = boolean_successors(stmt)
        {
            return Some(Action::Branch(successors, step));
        }
        return Some(Action::Run(step));
    }
    if let Some(getter) = stmt.as_trait::<dyn crate::memory::GetGlobal>()
        && !stmt.results().is_empty()
    {
        return Some(Action::Global(getter.global().clone()));
    }
    if let Some(call) = stmt.as_trait::<dyn Call>() {
        return Some(Action::Call(call.callee().clone(), Cell::new(None)));
    }
    if let Some(region) = stmt.regions().next()
        && stmt.has_trait::<RunOnce>()
    {
        let run =
            move |frame: &mut dyn ControlFrame<'_>| -> Result<Flow, Fault> { frame.run_one_region(|_| Ok(region)) };
        return Some(Action::Run(Box::new(move |frame| run(frame))));
    }
    if stmt.has_trait::<Jump>() {
        Some(Action::Jump)
    } else if stmt.has_trait::<Yield>() {
        Some(Action::Yield)
    } else if stmt.has_trait::<Return>() {
        Some(Action::Return)
    } else {
        Bound::new(&stmt.parts(), stmt.ir()).map(Action::Meaning)
    }
}
