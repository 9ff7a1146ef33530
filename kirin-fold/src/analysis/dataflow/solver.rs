//! The sparse dataflow solver. It starts from nothing running, and learns what can, so it sees through loops.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use kirin_core::__engine::{Bound, Id, IdVec, IrInternals, StmtRefInternals, ValueInternals};
use kirin_core::traits::{Call, Callable, SymbolScope};
use kirin_core::{Datum, Int, Ir, Stmt, StmtRef, Text, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(crate) use super::knowledge::Knowledge;
use super::network::{CellId, Function, Network, Task, TaskId, Work, is_plain_call};
use crate::analysis::facts::{FactCache, FactTables, Merge};
use crate::graph::Graph;
use crate::graph::evaluate::FirstChoice;

/// How often a cell with several sources may grow before it is widened.
const JOINS: u8 = 3;

/// How often any cell may grow before nothing is known of it.
const GROWTHS: u8 = 32;

/// What the dataflow solver found out about the values of one function. [`Optimizer::dataflow`](crate::Optimizer::dataflow) makes one.
#[derive(Clone, Default)]
pub struct Dataflow {
    /// Those that some execution can compute.
    pub(crate) values: Vec<(Value, Rc<Knowledge>)>,
}

impl Dataflow {
    /// The values that hold one datum on every path, unless they are poison.
    pub fn constants(&self) -> impl Iterator<Item = (Value, &Datum)> {
        self.values.iter().filter_map(|(value, known)| Some((*value, known.constant.as_ref()?)))
    }

    /// Forgets the values that `keep` refuses.
    pub fn retain(&mut self, mut keep: impl FnMut(Value) -> bool) {
        self.values.retain(|&(value, _)| keep(value));
    }
}

kirin_core::__engine::opaque_debug!([] Dataflow;);

/// Solves one function, whatever its arguments are and its callees give.
pub(crate) fn solve(ir: &Ir, tables: &FactTables) -> Dataflow {
    let mut network = Network::new();
    let function = network.declare(ir);
    network.open(&function);
    network.define(&function, &|_| None);
    Solver::run(&network, tables).solution(&function)
}

/// Solves the functions of a module together.
pub(crate) fn solve_module(module: &Ir, tables: &FactTables) -> Vec<(Stmt, Dataflow)> {
    let is_function = |stmt: &StmtRef<'_>| stmt.is_isolated() && stmt.as_trait::<dyn Callable>().is_some();
    let stmts: Vec<StmtRef<'_>> = module.root().children().filter(is_function).collect();
    let mut network = Network::new();
    let functions: Vec<Function<'_>> = stmts.iter().map(|stmt| network.declare(stmt.body())).collect();
    let names = stmts.iter().zip(&functions).filter_map(|(stmt, function)| Some((stmt.symbol_name()?, function)));
    let names: FxHashMap<Text, &Function<'_>> = names.filter(|_| module.root().has_trait::<SymbolScope>()).collect();
    let escaped = escaped_names(module, &stmts);
    for (stmt, function) in stmts.iter().zip(&functions) {
        if !stmt.is_private()
            || stmt.symbol_name().is_none_or(|name| !names.contains_key(&name) || escaped.contains(&name))
        {
            network.open(function);
        }
        network.define(function, &|symbol| names.get(symbol.root()).copied().filter(|_| symbol.nested().is_empty()));
    }
    let solver = Solver::run(&network, tables);
    stmts.iter().zip(&functions).map(|(stmt, function)| (stmt.id(), solver.solution(function))).collect()
}

/// The names that are used in any other way than by a call from one of `functions`.
fn escaped_names(module: &Ir, functions: &[StmtRef<'_>]) -> FxHashSet<Text> {
    let bodies: FxHashSet<u32> = functions.iter().map(|function| function.body().owner()).collect();
    let is_linked = |stmt: StmtRef<'_>| {
        let is_flat = stmt.as_trait::<dyn Call>().is_some_and(|call| call.callee().nested().is_empty());
        is_flat && bodies.contains(&stmt.ir().owner()) && is_plain_call(stmt)
    };
    let others = module.root().walk().filter(|&stmt| !is_linked(stmt));
    others.flat_map(|stmt| stmt.ir().symbols_named_in(stmt.id(), 1)).chain(module.hidden_symbols()).collect()
}

struct Solver<'a> {
    network: &'a Network<'a>,
    tables: &'a FactTables,
    cache: FactCache<'a>,
    known: IdVec<CellId, Option<Rc<Knowledge>>>,
    /// What the cell of a block or a way is filled with.
    reached: Rc<Knowledge>,
    unknown: FxHashMap<&'a Type, Rc<Knowledge>>,
}

impl<'a> Solver<'a> {
    fn run(network: &'a Network<'a>, tables: &'a FactTables) -> Self {
        let (cache, known) = (FactCache::new(tables), IdVec::filled(network.cells.count(), None));
        let mut solver = Self { network, tables, cache, known, reached: Rc::default(), unknown: FxHashMap::default() };
        if solver.grow() {
            solver.narrow();
        }
        solver
    }

    /// Runs tasks, the earliest first, until no cell grows. Tells whether any was widened.
    fn grow(&mut self) -> bool {
        let (Network { cells, tasks, .. }, start, mut has_widened) = (self.network, CellId::new(0), false);
        let (mut growths, mut is_queued) =
            (IdVec::filled(cells.count(), 0), IdVec::<TaskId, _>::filled(tasks.count(), false));
        let mut pending: BinaryHeap<Reverse<TaskId>> = cells[start].readers.iter().copied().map(Reverse).collect();
        self.known[start] = Some(self.reached.clone());
        while let Some(Reverse(id)) = pending.pop() {
            is_queued[id] = false;
            let (output, cell) = (tasks[id].output, &cells[tasks[id].output]);
            let Some(mut new) = self.work_out(&tasks[id]) else { continue };
            if let Some(old) = self.known[output].clone() {
                let Some(ty) = cell.ty.filter(|_| !Rc::ptr_eq(&old, &new)) else { continue };
                let widens = growths[output] >= JOINS && cell.writers.len() > 1;
                new = old.merge(self.tables, ty, if widens { Merge::Widen } else { Merge::Join }, &new);
                if new.equals(&old) {
                    continue;
                }
                growths[output] = GROWTHS.min(growths[output] + 1);
                new = if growths[output] == GROWTHS { self.unknown(ty) } else { new };
                has_widened |= widens;
                if new.equals(&old) {
                    continue;
                }
            }
            self.known[output] = Some(new);
            pending.extend(
                cell.readers
                    .iter()
                    .filter(|&&reader| !std::mem::replace(&mut is_queued[reader], true))
                    .copied()
                    .map(Reverse),
            );
        }
        has_widened
    }

    /// Works each value out once more from what is now known to hold, which wins back what widening gave up.
    fn narrow(&mut self) {
        let Network { cells, tasks, order, .. } = self.network;
        for (id, ty) in order.iter().filter_map(|&id| Some((id, cells[id].ty?))) {
            let tables = self.tables;
            let sources = cells[id].writers.iter().filter_map(|&writer| self.work_out(&tasks[writer]));
            if let Some(joined) = sources.reduce(|all, next| all.merge(tables, ty, Merge::Join, &next)) {
                self.known[id] = Some(joined);
            }
        }
    }

    fn unknown(&mut self, ty: &'a Type) -> Rc<Knowledge> {
        self.unknown.entry(ty).or_insert_with(|| Knowledge::of(self.tables, ty, None)).clone()
    }

    fn work_out(&mut self, task: &Task<'a>) -> Option<Rc<Knowledge>> {
        self.known[task.gate].as_ref()?;
        let inputs: SmallVec<[Rc<Knowledge>; 3]> =
            task.inputs.iter().map(|&input| self.known[input].clone()).collect::<Option<_>>()?;
        Some(match (&task.work, self.network.cells[task.output].ty) {
            (Work::Pick(cases, index), _) => {
                can_pick(&inputs[0], self.network.cells[task.inputs[0]].ty?, cases, *index)
                    .then(|| self.reached.clone())?
            }
            (_, None) => self.reached.clone(),
            (Work::Unknown, Some(ty)) => self.unknown(ty),
            (Work::Copy, _) => inputs[0].clone(),
            (Work::Number(number), Some(ty)) => Knowledge::of(self.tables, ty, Some(number.clone().into())),
            (&Work::Refine(orders, sign), Some(ty)) => {
                inputs[0].merge(self.tables, ty, Merge::Refine(orders, sign), &inputs[1])
            }
            (&Work::Result(stmt, index), Some(ty)) => self.result(stmt, index, ty, &inputs),
        })
    }

    fn result(&mut self, stmt: StmtRef<'_>, index: usize, ty: &'a Type, inputs: &[Rc<Knowledge>]) -> Rc<Knowledge> {
        let (ir, Some(result)) = (stmt.ir(), stmt.results().get(index)) else { return self.unknown(ty) };
        let constant = ir.constant(result).filter(|own| !own.is_opaque()).map(|own| own.datum().clone());
        if let Some(constant) = constant.or_else(|| evaluate(stmt, index, inputs)) {
            return Knowledge::of(self.tables, ty, Some(constant));
        }
        stmt.operands().zip(inputs).for_each(|(operand, known)| known.lend(&self.cache, operand));
        self.cache.only = Some(result);
        let facts = self.tables.tables.iter().map(|table| table.get(&self.cache, Graph::Ir(ir), result)).collect();
        stmt.operands().chain([result]).for_each(|value| _ = self.cache.forget(value));
        Knowledge::from_facts(self.tables, ty, facts)
    }

    fn solution(&self, function: &Function<'_>) -> Dataflow {
        let ir = function.ir;
        let values =
            (0..ir.value_capacity()).map(|index| Value::from_raw(ir.owner(), kirin_core::__engine::Id::new(index)));
        let known = values.filter_map(|value| Some((value, self.known[function.cell(value)].clone()?)));
        Dataflow { values: known.collect() }
    }
}

fn can_pick(key: &Knowledge, ty: &Type, cases: &[Option<Int>], index: usize) -> bool {
    match (cases.get(index), key.constant.as_ref().and_then(Datum::as_int)) {
        (Some(Some(case)), Some(key)) => case == key,
        (Some(Some(case)), None) => key.facts.iter().all(|fact| fact.holds_of(ty, &case.clone().into())),
        (Some(None), Some(key)) => !cases.iter().flatten().any(|case| case == key),
        _ => true,
    }
}

/// A result by the statement's meaning, if the operands that are known decide it.
fn evaluate(stmt: StmtRef<'_>, index: usize, inputs: &[Rc<Knowledge>]) -> Option<Datum> {
    let operands: SmallVec<[Datum; 3]> = inputs.iter().map(|input| input.constant.clone()).collect::<Option<_>>()?;
    let (mut choice, ty) = (FirstChoice(false), stmt.ir().ty(stmt.results().get(index)?));
    let result = Bound::new(&stmt.parts(), stmt.ir())?.apply(operands, Some(&mut choice)).ok()?.nth(index)?;
    // One lane cannot say what the shape is, where the type leaves that open.
    (!choice.0 && (!ty.is_shaped() || ty.lane_count().is_some())).then_some(result)
}
