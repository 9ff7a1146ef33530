//! Translates a function to a flat list of instructions over registers, so that each implementation is looked up
//! only once.
//!
//! A value's register is its index. Block arguments, which stand for phi nodes, become parallel moves on the edges.

use std::cell::Cell;
use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::edge::{Edge, Shortcut};
use super::functions::Function;
use super::table::{BoundImplementation, MAIN, Tables};
use super::{Control, ControlFrame, Domain, Flow};
use crate::entity::ValueId;
use crate::meaning::Fault;
use crate::meaning::bound::Bound;
use crate::statement::Interface;
use crate::statement::evaluation::Placement;
use crate::statement::info::{StatementInfo, flag};
use crate::traits::{Call, Jump, Return, RunOnce, Yield};
use crate::{Block, Ir, Region, StmtRef, Symbol};

/// What the instructions are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// Abstract interpretation. Every statement has an instruction.
    Analysis,
    /// A run through the general loop alone. Every statement has an instruction.
    General,
    /// A run through the fast loop too. Constants may be set on entry, meanings become preludes, and terminators get
    /// [`Shortcut`]s.
    Fast,
}

// A tag of its own is quicker to branch on than one that is packed into a field.
#[repr(u8)]
pub(super) enum Action<V> {
    Constant(V),
    Meaning(Bound),
    Run(BoundImplementation<V>),
    Missing,
    Jump,
    Yield,
    Return,
    /// With the callee's number, once that is translated.
    Call(Symbol, Cell<Option<usize>>),
    Global(Symbol),
}

/// A statement that runs by its meaning, and goes on to the next.
pub(super) struct Computation<'ir> {
    pub meaning: Bound,
    pub placement: Placement,
    pub stmt: StmtRef<'ir>,
}

pub(super) struct Instruction<'ir, V> {
    /// The straight-line code since the last instruction. The fast loop runs it first, with no dispatch but the
    /// meanings' own.
    pub prelude: Box<[Computation<'ir>]>,
    pub action: Action<V>,
    pub stmt: StmtRef<'ir>,
    /// Its own place among the instructions.
    pub position: usize,
    pub placement: Placement,
    pub edges: Box<[Edge]>,
    pub shortcut: Option<Shortcut>,
    /// The instruction of the statement that holds this one, unless that is the function.
    pub parent: Option<usize>,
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
        let region = ir.parent_region(function.entry);
        // Setting a constant on entry pays only where it is sure to be set anyway, or may be set many times.
        let has_loop = mode == Mode::Fast && has_backward_branch(ir, region);
        let mut code = Self {
            function,
            instructions: Vec::new(),
            starts: vec![0; ir.block_capacity()],
            parameters: ir.arguments(function.entry).map(|argument| argument.index()).collect(),
            register_count: ir.value_capacity(),
            preset: Vec::new(),
        };
        // A run goes from top to bottom, so in a graph region these would read an operand before it is computed.
        let mut early_users = FxHashSet::default();
        let mut pending: VecDeque<(Block, Option<usize>)> = ir.blocks(region).map(|block| (block, None)).collect();
        while let Some((block, parent)) = pending.pop_front() {
            let parent_stmt = parent.map_or(function.stmt, |parent| code.instructions[parent].stmt);
            if mode != Mode::Analysis && parent_stmt.is_graph_region(ir.parent_region(block)) {
                early_users.extend(ir.early_users(block).map(StmtRef::id));
            }
            let presets_constants = has_loop || (mode == Mode::Fast && block == function.entry);
            code.starts[block.index()] = code.instructions.len();
            let mut prelude = Vec::new();
            for stmt in ir.stmts(block) {
                if !stmt.is_isolated() {
                    for inner in stmt.regions().flat_map(|region| ir.blocks(region)) {
                        pending.push_back((inner, Some(code.instructions.len())));
                    }
                }
                let placement = placement_of(stmt);
                let is_plain = !stmt.is_terminator() && stmt.regions().len() == 0;
                let action = match choose(stmt, tables) {
                    Action::Meaning(_) | Action::Call(..) if early_users.contains(&stmt.id()) => {
                        Action::Run(Box::new(|_| Err(Fault::unsupported("it uses a value that is defined below it"))))
                    }
                    Action::Constant(value) if presets_constants && is_plain => {
                        code.preset.push((placement.first_result(), value));
                        continue;
                    }
                    Action::Meaning(meaning) if mode == Mode::Fast && is_plain => {
                        prelude.push(Computation { meaning, placement, stmt });
                        continue;
                    }
                    action => action,
                };
                code.push(std::mem::take(&mut prelude), action, stmt, placement, parent);
            }
            // A block without a terminator yields, or returns, nothing.
            if !ir.last_stmt(block).is_some_and(StmtRef::is_terminator) {
                code.push(prelude, Action::Yield, parent_stmt, Placement::new(&[], 0, 0), parent);
            }
        }

        for edge in code.instructions.iter_mut().flat_map(|instruction| &mut instruction.edges) {
            edge.start = code.starts[edge.start];
        }
        if mode == Mode::Fast {
            for position in 0..code.instructions.len() {
                code.instructions[position].shortcut = code.find_shortcut(&code.instructions[position], tables);
            }
        }
        code
    }

    fn push(
        &mut self,
        prelude: Vec<Computation<'ir>>,
        action: Action<V>,
        stmt: StmtRef<'ir>,
        placement: Placement,
        parent: Option<usize>,
    ) {
        // Each block stands for its start until all are known.
        let edges =
            stmt.successors().map(|(block, passed)| Edge::new(block.index(), stmt.ir().arguments(block), passed));
        self.instructions.push(Instruction {
            prelude: prelude.into(),
            action,
            stmt,
            position: self.instructions.len(),
            placement,
            edges: edges.collect(),
            shortcut: None,
            parent,
        });
    }

    /// A shortcut stands for what the statements' declarations say, so there is none where a table overrides them.
    fn find_shortcut(&self, instruction: &Instruction<'ir, V>, tables: &Tables<V>) -> Option<Shortcut> {
        let stmt = instruction.stmt;
        match instruction.action {
            Action::Jump => instruction.edges.first().cloned().map(Shortcut::Jump),
            Action::Run(_) if !instruction.edges.is_empty() && !tables.overrides(stmt) => {
                Shortcut::branch(stmt, &instruction.edges)
            }
            Action::Yield => {
                let parent = self.instructions[instruction.parent?].stmt;
                let is_implicit = stmt == parent;
                if is_implicit || tables.overrides(parent) { None } else { Shortcut::latch(parent, stmt, &self.starts) }
            }
            _ => None,
        }
    }
}

impl<V> Instruction<'_, V> {
    #[inline(always)]
    pub fn operands(&self) -> &[ValueId] {
        self.placement.operands()
    }
}

fn placement_of(stmt: StmtRef<'_>) -> Placement {
    let first_result = stmt.results().next().map_or(0, |result| result.index());
    Placement::new(stmt.operands().ids(), first_result, stmt.results().len())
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

/// The implementation of `stmt` under the first key that has one.
fn choose<V: Domain>(stmt: StmtRef<'_>, tables: &Tables<V>) -> Action<V> {
    for key in &tables.keys {
        if let Some(step) = tables.find(key, stmt) {
            return Action::Run(step);
        }
        if key == MAIN
            && let Some(action) = declared_action(stmt)
        {
            return action;
        }
    }
    Action::Missing
}

/// For each kind of statement of `group`, whether the interpreter can run it under the main key.
pub fn runnable_kinds(group: &crate::Group) -> Vec<bool> {
    let tables = Tables::<crate::Datum>::new(group);
    let is_runnable = |info: &'static StatementInfo| {
        info.meaning.is_some()
            || info.has(flag::CONSTANT | flag::POISON)
            || info.get_trait::<Interface<dyn Control>>().is_some()
            || info.get_trait::<Interface<dyn crate::memory::GetGlobal>>().is_some()
            || info.get_trait::<Interface<dyn Call>>().is_some()
            || info.get_trait::<RunOnce>().is_some()
            || info.get_trait::<Jump>().is_some()
            || info.get_trait::<Yield>().is_some()
            || info.get_trait::<Return>().is_some()
            || tables.implements(info)
    };
    group.kinds().iter().map(|kind| is_runnable(kind.info)).collect()
}

/// What the statement's declaration says.
fn declared_action<V: Domain>(stmt: StmtRef<'_>) -> Option<Action<V>> {
    if stmt.is_constant() {
        let constant = stmt.ir().constant(stmt.results().next()?)?;
        return Some(Action::Constant(V::from_datum(constant.datum().clone(), constant.ty())));
    }
    if let Some(control) = stmt.as_trait::<dyn Control>() {
        return Some(Action::Run(Box::new(move |frame| control.step(frame))));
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
