//! Demanded bits: which bits of each integer can affect what the program does.
//!
//! This is a backward dataflow analysis, as LLVM's `DemandedBits` is. A statement of which nothing is known demands all
//! bits of its operands. From there a worklist carries demand to the operands of definitions, by the dialects' tables,
//! and back along control-flow edges. Masks only grow, so it ends, and a bit that is never demanded may be anything.

use std::any::Any;
use std::panic::Location;

use kirin_core::__engine::{GroupInternals, IdVec, Parts, StatementInfo, StmtRefInternals, ValueId, ValueInternals};
use kirin_core::{Extension, Group, Int, Ir, Statement, StmtRef, Value};

use super::cfg::DominatorWalk;
use super::facts::{FactCache, Facts};
use super::lists::Lists;
use crate::graph::Graph;

/// The widest integer that is followed. Around a loop, demand can grow by one bit at a time.
const WIDEST: u32 = 128;

/// What a dialect's statements need of their operands, if only some bits of their result are wanted. List the `static`
/// that holds it in its `facts(..)`.
pub struct Demands(fn(&mut DemandTable));

impl Demands {
    /// Wraps the function that fills the table.
    pub const fn new(fill: fn(&mut DemandTable)) -> Self {
        Self(fill)
    }
}

/// Appends a mask for each operand to the vector.
type Needs = Box<dyn Fn(&Parts<'_>, Int, Facts<'_>, &mut Vec<Int>) + Send + Sync>;
type Instead = Box<dyn Fn(&Parts<'_>, Int, Facts<'_>) -> Option<Value> + Send + Sync>;

/// The functions of [`Demands`]. Each gets the wanted bits of a statement's one result, an integer or lanes of them.
#[derive(Default)]
pub struct DemandTable {
    entries: Vec<DemandEntry>,
}

pub(crate) struct DemandEntry {
    pub info: &'static StatementInfo,
    pub function: DemandFunction,
    pub location: &'static Location<'static>,
}

pub(crate) enum DemandFunction {
    Needs(Needs),
    Instead(Instead),
}

impl DemandTable {
    /// Says which bits of each operand the wanted bits depend on. The others may be changed, and the statement then
    /// loses the attributes marked `adds_poison`. A bit that is known, and is a reason for leaving out another,
    /// is needed.
    #[track_caller]
    pub fn needs<S: Statement, const N: usize>(
        &mut self,
        needs: impl Fn(S, Int, Facts<'_>) -> [Int; N] + Send + Sync + 'static,
    ) {
        let append: Needs =
            Box::new(move |parts, wanted, facts, masks| masks.extend(needs(S::read(parts), wanted, facts)));
        self.add(S::info(), DemandFunction::Needs(append));
    }

    /// Names a value that the result is made from, and that has the same wanted bits wherever the result is not poison.
    #[track_caller]
    pub fn instead<S: Statement>(
        &mut self,
        instead: impl Fn(S, Int, Facts<'_>) -> Option<Value> + Send + Sync + 'static,
    ) {
        let read: Instead = Box::new(move |parts, wanted, facts| instead(S::read(parts), wanted, facts));
        self.add(S::info(), DemandFunction::Instead(read));
    }

    #[track_caller]
    fn add(&mut self, info: &'static StatementInfo, function: DemandFunction) {
        self.entries.push(DemandEntry { info, function, location: Location::caller() });
    }

    /// The functions for the statements of `group`, each with the name of its dialect and the kind of its statement.
    pub(crate) fn of_group(group: &Group) -> Vec<(&'static str, u16, DemandEntry)> {
        let mut all = Vec::new();
        for (dialect, table) in group.extensions::<Self>() {
            for entry in table.entries {
                if let Some(kind) = group.kind_of(entry.info) {
                    all.push((dialect, kind, entry));
                }
            }
        }
        all
    }
}

impl Extension for Demands {
    fn contents(&'static self) -> Box<dyn Any> {
        let mut table = DemandTable::default();
        (self.0)(&mut table);
        Box::new(table)
    }
}

/// The functions of one kind of statement.
#[derive(Default)]
struct Functions {
    needs: Option<Needs>,
    instead: Option<Instead>,
}

/// The functions of a whole group.
#[derive(Default)]
pub(crate) struct DemandTables {
    by_kind: Vec<Functions>,
}

impl DemandTables {
    pub fn new(group: &Group) -> Self {
        let mut all = Self::default();
        for (_, kind, entry) in DemandTable::of_group(group) {
            match entry.function {
                DemandFunction::Needs(needs) => all.entry(kind).needs = Some(needs),
                DemandFunction::Instead(instead) => all.entry(kind).instead = Some(instead),
            }
        }
        all
    }

    fn entry(&mut self, kind: u16) -> &mut Functions {
        let kind = usize::from(kind);
        if kind >= self.by_kind.len() {
            self.by_kind.resize_with(kind + 1, Functions::default);
        }
        &mut self.by_kind[kind]
    }

    #[inline]
    fn needs(&self, stmt: StmtRef<'_>) -> Option<&Needs> {
        self.by_kind.get(usize::from(stmt.kind()))?.needs.as_ref()
    }

    fn instead(&self, stmt: StmtRef<'_>) -> Option<&Instead> {
        self.by_kind.get(usize::from(stmt.kind()))?.instead.as_ref()
    }

    /// The one result of `stmt` and its width, if demand is followed through it. Its operands may then change, so it
    /// must not be able to fault.
    #[inline]
    fn followed_result(&self, stmt: StmtRef<'_>) -> Option<(Value, u8)> {
        if self.needs(stmt).is_none() || stmt.results().len() != 1 {
            return None;
        }
        let result = stmt.results().next()?;
        let width = u8::try_from(width(stmt.ir(), result)?).ok()?;
        if stmt.is_speculatable() && !stmt.is_pinned_by_unknown() { Some((result, width)) } else { None }
    }
}

/// The width of `value`, if it is an integer whose bits are followed.
#[inline]
pub(crate) fn width(ir: &Ir, value: Value) -> Option<u32> {
    ir.ty(value).element().int_width().filter(|&width| width <= WIDEST)
}

/// What is demanded of one value.
#[derive(Clone)]
enum Demand {
    /// Nothing uses it.
    Unused,
    /// These bits of an integer, which are not all.
    Part(Int),
    All,
}

/// The demanded bits of each value of one function. [`Optimizer::demanded_bits`](crate::Optimizer::demanded_bits)
/// makes one.
pub struct DemandedBits<'a> {
    tables: &'a DemandTables,
    demands: IdVec<ValueId, Demand>,
    /// For each value, those that control flow hands it on to.
    receivers: Lists<ValueId, Value>,
}

impl<'a> DemandedBits<'a> {
    pub(crate) fn new(ir: &Ir, walk: &DominatorWalk, tables: &'a DemandTables, cache: &FactCache<'_>) -> Self {
        let capacity = ir.value_capacity();
        let mut analysis = Analysis {
            ir,
            tables,
            demands: IdVec::filled(capacity, Demand::Unused),
            followed_widths: IdVec::filled(capacity, None),
            flows: Vec::with_capacity(ir.block_capacity()),
            pending: Vec::with_capacity(capacity),
        };
        for stmt in walk.stmts() {
            analysis.add_stmt(ir.stmt(stmt));
        }
        let mut sources = Lists::new(capacity, analysis.flows.len());
        let mut receivers = Lists::new(capacity, analysis.flows.len());
        for &Flow { source, receiver } in analysis.flows.iter().rev() {
            sources.push_front(receiver.raw(), source);
            receivers.push_front(source.raw(), receiver);
        }
        analysis.propagate(&sources, Facts::new(Graph::Ir(ir), cache));
        Self { tables, demands: analysis.demands, receivers }
    }

    /// The bits of `value` that are looked at, if it is used and those are not all.
    #[inline]
    pub fn part_of(&self, value: Value) -> Option<&Int> {
        match self.demands.get(value.raw())? {
            Demand::Part(bits) => Some(bits),
            Demand::Unused | Demand::All => None,
        }
    }

    /// The block arguments and results that control flow hands `value` on to.
    pub fn receivers(&self, value: Value) -> impl Iterator<Item = Value> {
        self.receivers.of(value.raw())
    }

    /// A value that the one result of `stmt` is made from, and that has the same demanded bits.
    /// See [`DemandTable::instead`].
    pub fn bypass(&self, stmt: StmtRef<'_>, facts: &FactCache<'_>) -> Option<Value> {
        let wanted = self.part_of(stmt.results().next()?)?.clone();
        let instead = self.tables.instead(stmt)?;
        instead(&stmt.parts(), wanted, Facts::new(Graph::Ir(stmt.ir()), facts))
    }
}

/// A value that an edge of control flow passes.
struct Flow {
    source: Value,
    receiver: Value,
}

struct Analysis<'a> {
    ir: &'a Ir,
    tables: &'a DemandTables,
    demands: IdVec<ValueId, Demand>,
    /// The width of each value through whose definition demand is followed.
    followed_widths: IdVec<ValueId, Option<u8>>,
    flows: Vec<Flow>,
    /// The values whose demand has grown, and has not been passed on.
    pending: Vec<Value>,
}

impl Analysis<'_> {
    /// Unless `stmt` is followed, demands all of what it uses, and notes what it only passes on.
    #[inline]
    fn add_stmt(&mut self, stmt: StmtRef<'_>) {
        if stmt.operands().is_empty() {
            return;
        }
        if let Some((result, width)) = self.tables.followed_result(stmt) {
            self.followed_widths[result.raw()] = Some(width);
            return;
        }
        let may_have_edges = stmt.has_structure() || stmt.next().is_none();
        let used = if may_have_edges { self.add_flows(stmt) } else { stmt.operands().len() };
        for operand in stmt.operands().take(used) {
            self.demand_all(operand);
        }
    }

    /// Gives the number of operands that `stmt` itself uses. The rest are demanded as far as their receivers are.
    fn add_flows(&mut self, stmt: StmtRef<'_>) -> usize {
        let operands = stmt.operands().len();
        let for_successors: usize = stmt.successors().map(|(_, passed)| passed.len()).sum();
        let has_successors = stmt.successors().len() > 0;
        if has_successors && for_successors == 0 && stmt.regions().len() == 0 {
            return operands;
        }
        let mut most_passed = 0;
        for edge in stmt.flow_edges() {
            let before = self.flows.len();
            for (receiver, passed) in edge.pairs() {
                if let Some(source) = passed {
                    self.flows.push(Flow { source, receiver });
                }
            }
            most_passed = most_passed.max(self.flows.len() - before);
        }
        if stmt.is_unknown() || stmt.is_pinned_by_unknown() {
            operands
        } else if has_successors {
            operands - for_successors
        } else {
            operands.saturating_sub(most_passed)
        }
    }

    fn propagate(&mut self, sources: &Lists<ValueId, Value>, facts: Facts<'_>) {
        let mut masks = Vec::with_capacity(3);
        while let Some(value) = self.pending.pop() {
            for source in sources.of(value.raw()) {
                self.demand(source, self.part_of(value).as_ref());
            }
            if let Some(width) = self.followed_widths[value.raw()]
                && let Some(stmt) = self.ir.defining_stmt(value)
                && let Some(needs) = self.tables.needs(stmt)
            {
                let wanted = self.part_of(value).unwrap_or_else(|| Int::ones(width.into()));
                masks.clear();
                needs(&stmt.parts(), wanted, facts, &mut masks);
                for (index, operand) in stmt.operands().enumerate() {
                    self.demand(operand, masks.get(index));
                }
            }
        }
    }

    #[inline]
    fn part_of(&self, value: Value) -> Option<Int> {
        match &self.demands[value.raw()] {
            Demand::Part(bits) => Some(bits.clone()),
            Demand::Unused | Demand::All => None,
        }
    }

    #[inline]
    fn demand_all(&mut self, value: Value) {
        let demand = &mut self.demands[value.raw()];
        if !matches!(demand, Demand::All) {
            *demand = Demand::All;
            self.pending.push(value);
        }
    }

    /// Asks for `bits` of `value`. Without a mask of its width, that is all of it.
    #[inline(always)]
    fn demand(&mut self, value: Value, bits: Option<&Int>) {
        if matches!(self.demands[value.raw()], Demand::All) {
            return;
        }
        match bits {
            Some(bits) if !bits.is_ones() => self.demand_part(value, bits),
            _ => self.demand_all(value),
        }
    }

    fn demand_part(&mut self, value: Value, bits: &Int) {
        if width(self.ir, value) != Some(bits.width()) {
            return self.demand_all(value);
        }
        let demand = &mut self.demands[value.raw()];
        let grown = match &*demand {
            Demand::Unused => bits.clone(),
            Demand::Part(old) if (old | bits) != *old => old | bits,
            Demand::Part(_) | Demand::All => return,
        };
        *demand = if grown.is_ones() { Demand::All } else { Demand::Part(grown) };
        self.pending.push(value);
    }
}

kirin_core::__engine::opaque_debug!([] Demands; [] DemandTable; [] DemandedBits<'_>;);
