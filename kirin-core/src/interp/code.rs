//! A function, laid out as a list of instructions whose implementations have been looked up.

use std::cell::Cell;
use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::functions::Function;
use super::table::{MAIN, Step, Tables};
use super::{Control, ControlFrame, Domain, Flow};
use crate::entity::ValueId;
use crate::meaning::Fault;
use crate::meaning::bound::Bound;
use crate::traits::{Call, Jump, Return, RunOnce, Selector, Yield};
use crate::{Block, StmtRef, Symbol};

// A tag of its own is quicker to branch on than one that is packed into a field.
#[repr(u8)]
pub(super) enum Action<V> {
    Constant(V),
    Meaning(Bound),
    Step(Step<V>),
    /// A [`Selector`] between two successors, by the value of an `i1`. The step serves for poison, and for other domains.
    Branch([usize; 2], Step<V>),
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
    /// If it `is_quick`, not every statement has an instruction, and branches need no step.
    pub fn new(function: Function<'ir>, tables: &Tables<V>, is_quick: bool) -> Self {
        let ir = function.stmt.body();
        let (mut preset, mut passed) = (Vec::new(), FxHashSet::default());
        let goes_back = |block| {
            passed.insert(block);
            ir.last_stmt(block).into_iter().flat_map(StmtRef::successors).any(|(to, _)| passed.contains(&to))
        };
        let has_loop = ir.blocks(ir.parent_region(function.entry)).any(goes_back);
        let (mut instructions, mut starts) = (Vec::new(), vec![0; ir.block_capacity()]);
        let mut pending: VecDeque<(Block, Option<usize>)> =
            ir.blocks(ir.parent_region(function.entry)).map(|block| (block, None)).collect();
        while let Some((block, parent)) = pending.pop_front() {
            starts[block.index()] = instructions.len();
            for stmt in ir.stmts(block) {
                let inner = stmt.regions().filter(|_| !stmt.is_isolated()).flat_map(|region| ir.blocks(region));
                pending.extend(inner.map(|block| (block, Some(instructions.len()))));
                match (choose(stmt, tables, is_quick), stmt.results().next()) {
                    (Action::Constant(value), Some(result)) if is_quick && has_loop && stmt.next().is_some() => {
                        preset.push((result.index(), value))
                    }
                    (action, _) => instructions.push(Instruction::new(stmt, parent, action)),
                }
            }
            // A block without a terminator yields, or returns, nothing.
            if !ir.last_stmt(block).is_some_and(StmtRef::is_terminator) {
                let holder = parent.map_or(function.stmt, |parent| instructions[parent].stmt);
                instructions
                    .push(Instruction { operands: Box::default(), ..Instruction::new(holder, parent, Action::Yield) });
            }
        }
        instructions
            .iter_mut()
            .flat_map(|instruction| &mut instruction.edges)
            .for_each(|edge| edge.start = starts[edge.start]);
        let parameters = ir.arguments(function.entry).map(|argument| argument.index()).collect();
        Self { function, instructions, starts, parameters, register_count: ir.value_capacity(), preset }
    }

    /// A run goes from top to bottom, so in a graph region a meaning would read some operands before they are computed.
    pub fn refusing_early_uses(mut self) -> Self {
        let (function, ir) = (self.function.stmt, self.function.stmt.body());
        let holders = self.instructions.iter().map(|instruction| instruction.stmt).filter(|stmt| !stmt.is_isolated());
        let graphs = holders
            .chain([function])
            .flat_map(|holder| holder.regions().filter(move |&region| holder.is_graph_region(region)));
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
                    Action::Step(Box::new(|_| Err(Fault::unsupported("it uses a value that is defined below it"))));
            }
        }
        self
    }
}

impl<'ir, V> Instruction<'ir, V> {
    fn new(stmt: StmtRef<'ir>, parent: Option<usize>, action: Action<V>) -> Self {
        let edges = stmt.successors().map(|(block, passed)| {
            let pairs =
                stmt.ir().arguments(block).zip(passed).map(|(argument, value)| (argument.index(), value.index()));
            let (moves, mut written): (Vec<_>, _) =
                (pairs.filter(|(target, source)| target != source).collect(), FxHashSet::default());
            let overlaps = moves.iter().any(|&(target, source)| written.contains(&source) | !written.insert(target));
            // The block stands for its start until all are known.
            Edge { start: block.index(), moves, overlaps }
        });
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

fn choose<V: Domain>(stmt: StmtRef<'_>, tables: &Tables<V>, is_quick: bool) -> Action<V> {
    let under = |key: &String| {
        tables.find(key, stmt).map(Action::Step).or_else(|| (key == MAIN).then(|| usual(stmt, is_quick))?)
    };
    tables.keys.iter().find_map(under).unwrap_or(Action::Missing)
}

/// What the statement's declaration says.
fn usual<V: Domain>(stmt: StmtRef<'_>, is_quick: bool) -> Option<Action<V>> {
    if stmt.is_constant() {
        let constant = stmt.ir().constant(stmt.results().next()?)?;
        return Some(Action::Constant(V::from_datum(constant.datum().clone(), constant.ty())));
    }
    if let Some(control) = stmt.as_trait::<dyn Control>() {
        let step: Step<V> = Box::new(move |frame| control.step(frame));
        let cases = stmt
            .get_trait()
            .filter(|_| is_quick && stmt.successors().len() == 2)
            .map(|Selector(cases)| cases(stmt))
            .unwrap_or_default();
        let [if_false, if_true] =
            [false, true].map(|bit| cases.iter().take(2).position(|case| *case == Some(bit.into())));
        return Some(match if_false.zip(if_true) {
            Some(ways) => Action::Branch(ways.into(), step),
            None => Action::Step(step),
        });
    }
    if let Some(getter) = stmt.as_trait::<dyn crate::memory::GetGlobal>().filter(|_| !stmt.results().is_empty()) {
        return Some(Action::Global(getter.global().clone()));
    }
    if let Some(call) = stmt.as_trait::<dyn Call>() {
        return Some(Action::Call(call.callee().clone(), Cell::new(None)));
    }
    if let Some(region) = stmt.regions().next().filter(|_| stmt.has_trait::<RunOnce>()) {
        let run =
            move |frame: &mut dyn ControlFrame<'_>| -> Result<Flow, Fault> { frame.run_one_region(|_| Ok(region)) };
        return Some(Action::Step(Box::new(move |frame| run(frame))));
    }
    let by_trait = [
        (stmt.has_trait::<Jump>(), Action::Jump),
        (stmt.has_trait::<Yield>(), Action::Yield),
        (stmt.has_trait::<Return>(), Action::Return),
    ];
    let by_trait = by_trait.into_iter().find_map(|(has, action)| has.then_some(action));
    by_trait.or_else(|| Bound::new(&stmt.parts(), stmt.ir()).map(Action::Meaning))
}
