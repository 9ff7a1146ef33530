//! Demanded bits: which bits of each integer can affect what the program does.
//!
//! This is a backward dataflow analysis, as LLVM's `DemandedBits` is. A statement of which nothing is known demands all bits of its
//! operands. From there a worklist carries demand to the operands of definitions, by the dialects' tables, and back along
//! control-flow edges. Masks only grow, so it ends, and a bit that is never demanded may be anything.

use std::any::Any;

use kirin_core::__engine::{GroupInternals, IdVec, Parts, StatementInfo, StmtRefInternals, ValueId, ValueInternals};
use kirin_core::{Extension, Group, Int, Ir, Statement, StmtRef, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cfg::DominatorWalk;
use super::facts::{FactCache, Facts};
use crate::graph::Graph;

/// The widest integer that is followed. Around a loop, demand can grow by one bit at a time.
const WIDEST: u32 = 128;

/// What a dialect's statements need of their operands, if only some bits of their result are wanted. List the `static` that
/// holds it in its `facts(..)`.
pub struct Demands(fn(&mut DemandTable));

impl Demands {
    /// Wraps the function that fills the table.
    pub const fn new(fill: fn(&mut DemandTable)) -> Self {
        Self(fill)
    }
}

type Answer<T> = Box<dyn Fn(&Parts<'_>, Int, Facts<'_>) -> T + Send + Sync>;
type Masks = SmallVec<[Int; 3]>;

/// The functions of [`Demands`]. Each gets the wanted bits of a statement's one result, an integer or lanes of them.
#[derive(Default)]
pub struct DemandTable {
    needs: Vec<(&'static StatementInfo, Answer<Masks>)>,
    instead: Vec<(&'static StatementInfo, Answer<Option<Value>>)>,
}

impl DemandTable {
    /// Says which bits of each operand the wanted bits depend on. The others may be changed, and the statement then loses the
    /// attributes marked `adds_poison`. A bit that is known, and is a reason for leaving out another, is needed.
    pub fn needs<S: Statement, const N: usize>(
        &mut self,
        needs: impl Fn(S, Int, Facts<'_>) -> [Int; N] + Send + Sync + 'static,
    ) {
        self.needs.push((
            S::info(),
            Box::new(move |parts, wanted, facts| needs(S::read(parts), wanted, facts).into_iter().collect()),
        ));
    }

    /// Names a value that the result is made from, and that has the same wanted bits wherever the result is not poison.
    pub fn instead<S: Statement>(
        &mut self,
        instead: impl Fn(S, Int, Facts<'_>) -> Option<Value> + Send + Sync + 'static,
    ) {
        self.instead.push((S::info(), Box::new(move |parts, wanted, facts| instead(S::read(parts), wanted, facts))));
    }
}

impl Extension for Demands {
    fn contents(&'static self) -> Box<dyn Any> {
        let mut table = DemandTable::default();
        (self.0)(&mut table);
        Box::new(table)
    }
}

/// The functions of a whole group, by kind of statement.
#[derive(Default)]
pub(crate) struct DemandTables {
    needs: FxHashMap<u16, Answer<Masks>>,
    instead: FxHashMap<u16, Answer<Option<Value>>>,
}

impl DemandTables {
    pub fn new(group: &Group) -> Self {
        let mut all = Self::default();
        for (_, own) in group.extensions::<DemandTable>() {
            all.needs.extend(own.needs.into_iter().filter_map(|(info, needs)| Some((group.kind_of(info)?, needs))));
            all.instead
                .extend(own.instead.into_iter().filter_map(|(info, instead)| Some((group.kind_of(info)?, instead))));
        }
        all
    }

    /// The function for `stmt`, if demand is followed through it. Its operands may then change, so it must not be able to fault.
    fn needs(&self, stmt: StmtRef<'_>) -> Option<&Answer<Masks>> {
        let needs = self.needs.get(&stmt.kind())?;
        let gives_one_integer =
            stmt.results().len() == 1 && stmt.results().all(|result| width(stmt.ir(), result).is_some());
        (gives_one_integer && stmt.is_speculatable() && !stmt.is_pinned_by_unknown()).then_some(needs)
    }
}

fn width(ir: &Ir, value: Value) -> Option<u32> {
    ir.ty(value).element().int_width().filter(|&width| width <= WIDEST)
}

/// For each value, those at the other ends of the control-flow edges that carry it.
type Flows = FxHashMap<Value, SmallVec<[Value; 2]>>;

/// The demanded bits of each value of one function. [`Optimizer::demanded_bits`](crate::Optimizer::demanded_bits) makes one.
pub struct DemandedBits<'a> {
    tables: &'a DemandTables,
    /// `None` for a value that nothing demands.
    wanted: IdVec<ValueId, Option<Int>>,
    receivers: Flows,
    /// The values whose demand has grown, and has not been passed on.
    pending: Vec<Value>,
}

impl<'a> DemandedBits<'a> {
    pub(crate) fn new(ir: &Ir, walk: &DominatorWalk, tables: &'a DemandTables, cache: &FactCache<'_>) -> Self {
        let mut demand = Self {
            tables,
            wanted: IdVec::filled(ir.value_capacity(), None),
            receivers: FxHashMap::default(),
            pending: Vec::new(),
        };
        let sources = demand.add_roots(ir, walk);
        demand.propagate(ir, &sources, cache);
        demand
    }

    /// Demands all of what the statements use that are not followed. Gives the values that flow to each receiver.
    fn add_roots(&mut self, ir: &Ir, walk: &DominatorWalk) -> Flows {
        let mut sources = Flows::default();
        for stmt in walk.stmts().map(|stmt| ir.stmt(stmt)) {
            if self.tables.needs(stmt).is_some() {
                continue;
            }
            // The last operands are only passed on, so they are demanded as far as their receivers are.
            let mut passed_on = 0;
            for edge in stmt.flow_edges() {
                let mut count = 0;
                for (receiver, passed) in edge.pairs() {
                    let Some(passed) = passed else { continue };
                    count += 1;
                    sources.entry(receiver).or_default().push(passed);
                    self.receivers.entry(passed).or_default().push(receiver);
                }
                passed_on = passed_on.max(count);
            }
            let used = if stmt.is_unknown() || stmt.is_pinned_by_unknown() {
                stmt.operands().len()
            } else if stmt.successors().len() == 0 {
                stmt.operands().len().saturating_sub(passed_on)
            } else {
                stmt.own_operands().len()
            };
            for operand in stmt.operands().take(used) {
                self.add(ir, operand, None);
            }
        }
        sources
    }

    fn propagate(&mut self, ir: &Ir, sources: &Flows, cache: &FactCache<'_>) {
        while let Some(value) = self.pending.pop() {
            let wanted = if width(ir, value).is_some() { self.wanted[value.raw()].clone() } else { None };
            for &source in sources.get(&value).into_iter().flatten() {
                self.add(ir, source, wanted.clone());
            }
            if let Some(wanted) = wanted
                && let Some(stmt) = ir.defining_stmt(value)
                && let Some(needs) = self.tables.needs(stmt)
            {
                let mut masks = needs(&stmt.parts(), wanted, Facts::new(Graph::Ir(ir), cache)).into_iter();
                for operand in stmt.operands() {
                    self.add(ir, operand, masks.next());
                }
            }
        }
    }

    /// Asks for `bits` of `value`, or else for all. A value that has no bits to follow counts as one of one bit.
    fn add(&mut self, ir: &Ir, value: Value, bits: Option<Int>) {
        let width = width(ir, value);
        let bits = match bits {
            Some(bits) if Some(bits.width()) == width => bits,
            _ => Int::ones(width.unwrap_or(1)),
        };
        let old = &mut self.wanted[value.raw()];
        let new = match &*old {
            Some(old) => Some(old | bits),
            None => Some(bits),
        };
        if new != *old {
            *old = new;
            self.pending.push(value);
        }
    }

    /// The bits of `value` that are looked at, if it is used and those are not all.
    pub fn part_of(&self, value: Value) -> Option<&Int> {
        self.wanted.get(value.raw())?.as_ref().filter(|bits| !bits.is_ones())
    }

    /// The block arguments and results that control flow hands `value` on to.
    pub fn receivers(&self, value: Value) -> &[Value] {
        self.receivers.get(&value).map_or(&[], |receivers| receivers)
    }

    /// A value that the one result of `stmt` is made from, and that has the same demanded bits. See [`DemandTable::instead`].
    pub fn bypass(&self, stmt: StmtRef<'_>, facts: &FactCache<'_>) -> Option<Value> {
        let wanted = self.part_of(stmt.results().next()?)?.clone();
        let instead = self.tables.instead.get(&stmt.kind())?;
        instead(&stmt.parts(), wanted, Facts::new(Graph::Ir(stmt.ir()), facts))
    }
}

kirin_core::__engine::opaque_debug!([] Demands; [] DemandTable; [] DemandedBits<'_>;);
