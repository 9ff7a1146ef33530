//! Which bits of each integer are ever looked at. It runs backward, from what cannot be changed.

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

    fn needs(&self, stmt: StmtRef<'_>) -> Option<&Answer<Masks>> {
        let is_followed =
            || stmt.results().len() == 1 && stmt.results().all(|result| width(stmt.ir(), result).is_some());
        self.needs.get(&stmt.kind()).filter(|_| is_followed() && stmt.is_speculatable() && !stmt.is_pinned_by_unknown())
    }
}

fn width(ir: &Ir, value: Value) -> Option<u32> {
    ir.ty(value).element().int_width().filter(|&width| width <= WIDEST)
}

/// The demanded bits of each value of one function. [`Optimizer::demanded_bits`](crate::Optimizer::demanded_bits) makes one.
pub struct DemandedBits<'a> {
    tables: &'a DemandTables,
    wanted: IdVec<ValueId, Option<Int>>,
    receivers: FxHashMap<Value, SmallVec<[Value; 2]>>,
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
        let mut sources = FxHashMap::<Value, SmallVec<[Value; 2]>>::default();
        for stmt in walk.stmts().map(|stmt| ir.stmt(stmt)).filter(|&stmt| tables.needs(stmt).is_none()) {
            let mut handed_on = 0;
            for way in stmt.flow_edges() {
                let pairs = way.pairs().filter_map(|(receiver, passed)| Some((receiver, passed?)));
                for (count, (receiver, passed)) in (1..).zip(pairs) {
                    handed_on = handed_on.max(count);
                    sources.entry(receiver).or_default().push(passed);
                    demand.receivers.entry(passed).or_default().push(receiver);
                }
            }
            let used = match stmt.successors().len() {
                _ if stmt.is_unknown() || stmt.is_pinned_by_unknown() => stmt.operands().len(),
                0 => stmt.operands().len().saturating_sub(handed_on),
                _ => stmt.own_operands().len(),
            };
            stmt.operands().take(used).for_each(|operand| demand.add(ir, operand, None));
        }
        while let Some(value) = demand.pending.pop() {
            let wanted = demand.wanted[value.raw()].clone().filter(|_| width(ir, value).is_some());
            sources.get(&value).into_iter().flatten().for_each(|&source| demand.add(ir, source, wanted.clone()));
            let Some((stmt, wanted)) = ir.defining_stmt(value).zip(wanted) else { continue };
            let Some(needs) = tables.needs(stmt) else { continue };
            let mut masks = needs(&stmt.parts(), wanted, Facts::new(Graph::Ir(ir), cache)).into_iter();
            stmt.operands().for_each(|operand| demand.add(ir, operand, masks.next()));
        }
        demand
    }

    /// Asks for `bits` of `value`, or else for all. A value that has no bits to follow counts as one of one bit.
    fn add(&mut self, ir: &Ir, value: Value, bits: Option<Int>) {
        let width = width(ir, value);
        let bits = bits.filter(|bits| Some(bits.width()) == width).unwrap_or_else(|| Int::ones(width.unwrap_or(1)));
        let old = &mut self.wanted[value.raw()];
        let new = Some(old.as_ref().map_or(bits.clone(), |old| old | bits));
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
        self.tables.instead.get(&stmt.kind())?(&stmt.parts(), wanted, Facts::new(Graph::Ir(stmt.ir()), facts))
    }
}

kirin_core::__engine::opaque_debug!([] Demands; [] DemandTable; [] DemandedBits<'_>;);
