//! Common subexpression elimination, scoped by dominance.

use std::hash::{Hash, Hasher};

use kirin_core::__private::methods::*;
use kirin_core::__private::{IdVec, StmtId, ValueId};
use kirin_core::{Ir, Result, Stmt, StmtRef, Value, ValueMap};
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use crate::analysis::foreign::is_kept;
use crate::analysis::schedule::{Schedule, Step};

/// How many statements with one hash are remembered. More than one arises mostly from regions that differ.
const TWINS: usize = 8;
/// How many statements are filed under one operand.
const FILED: usize = 3;

/// The statements that have been passed.
///
/// Twins share their operands, so a statement is filed under its newest one, which is nearly always still in the cache.
/// Only what does not fit there is hashed.
struct Seen {
    by_operand: IdVec<ValueId, Drawer>,
    by_hash: FxHashMap<u64, SmallVec<[StmtId; 4]>>,
}

#[derive(Clone, Copy, Default)]
struct Drawer {
    stmts: [StmtId; FILED],
    length: u8,
}

impl Seen {
    /// An earlier statement that `is_twin` accepts. If there is none, `stmt` is remembered.
    fn find_or_add(
        &mut self,
        stmt: StmtRef<'_>,
        enclosure: u32,
        is_in_scope: impl Fn(StmtId) -> bool,
        is_twin: impl Fn(StmtId) -> bool,
    ) -> Option<StmtId> {
        let own = stmt.id().raw();
        if let Some(&newest) = stmt.operands().ids().iter().max() {
            let drawer = &mut self.by_operand[newest];
            let (filed, free) = drawer.stmts.split_at_mut(drawer.length.into());
            if let Some(&twin) = filed.iter().find(|&&index| is_in_scope(index) && is_twin(index)) {
                return Some(twin);
            }
            if let Some(slot) = free.first_mut() {
                (*slot, drawer.length) = (own, drawer.length + 1);
                return None;
            }
        }
        let twins = self.by_hash.entry(hash(stmt, enclosure)).or_default();
        // A closed block never opens again, so what it holds can be dropped for good.
        twins.retain(|index| is_in_scope(*index));
        let twin = twins.iter().copied().find(|&index| is_twin(index));
        if twin.is_none() {
            if twins.len() == TWINS {
                twins.remove(0);
            }
            twins.push(own);
        }
        twin
    }
}

/// Merges each pure statement into an equal one that dominates it. Tells whether any was.
pub(crate) fn run(ir: &mut Ir) -> Result<bool> {
    let schedule = Schedule::new(ir);
    let has_merged = merge(ir, &schedule)?;
    // On a cycle, a merge can make twins of statements that have been passed.
    let mut goes_on = has_merged && !schedule.unordered.is_empty();
    while goes_on {
        goes_on = merge(ir, &Schedule::new(ir))?;
    }
    Ok(has_merged)
}

fn merge(ir: &mut Ir, schedule: &Schedule) -> Result<bool> {
    let mut is_open = IdVec::filled(ir.block_capacity(), false);
    let mut seen =
        Seen { by_operand: IdVec::filled(ir.value_capacity(), Drawer::default()), by_hash: FxHashMap::default() };
    let mut has_merged = false;
    for &step in &schedule.steps {
        let stmt = match step {
            Step::Stmt(stmt) => ir.stmt(stmt),
            Step::Open(block) | Step::Close(block) => {
                is_open[block.raw()] = matches!(step, Step::Open(_));
                continue;
            }
        };
        if stmt.results().is_empty() || stmt.is_terminator() || !stmt.is_pure() || is_kept(stmt) {
            continue;
        }
        let block_of = |stmt: StmtRef<'_>| stmt.parent_block().map(|block| block.raw()).unwrap_or_default();
        let enclosure = |stmt: StmtRef<'_>| schedule.places[block_of(stmt)].enclosure;
        let handle = |index: StmtId| Stmt::from_raw(ir.owner(), index);
        let is_in_scope = |index| ir.has_stmt(handle(index)) && is_open[block_of(ir.stmt(handle(index)))];
        let is_twin =
            |index| is_equal(ir.stmt(handle(index)), stmt) && enclosure(ir.stmt(handle(index))) == enclosure(stmt);
        if let Some(twin) = seen.find_or_add(stmt, enclosure(stmt), is_in_scope, is_twin) {
            let results: SmallVec<[Value; 2]> = ir.stmt(handle(twin)).results().collect();
            ir.replace(stmt.id(), &results)?;
            has_merged = true;
        }
    }
    Ok(has_merged)
}

/// The operands, with those that commute in a fixed order.
fn operands(stmt: StmtRef<'_>) -> SmallVec<[ValueId; 4]> {
    let mut ids = SmallVec::from_slice(stmt.operands().ids());
    if stmt.info().has(kirin_core::__private::flag::UNORDERED) {
        ids.sort_unstable();
    } else if stmt.is_commutative() && ids[0] > ids[1] {
        ids.swap(0, 1);
    }
    ids
}

pub(super) fn hash(stmt: StmtRef<'_>, enclosure: u32) -> u64 {
    let mut hasher = FxHasher::default();
    (stmt.kind(), stmt.attributes_id(), enclosure).hash(&mut hasher);
    operands(stmt).iter().for_each(|id| id.hash(&mut hasher));
    stmt.results().for_each(|result| stmt.ir().type_id(result).hash(&mut hasher));
    if stmt.has_structure() {
        stmt.children().for_each(|child| child.kind().hash(&mut hasher));
    }
    hasher.finish()
}

pub(super) fn is_equal(first: StmtRef<'_>, second: StmtRef<'_>) -> bool {
    if first.has_structure() || second.has_structure() {
        return first.is_structurally_equal(second, &mut ValueMap::new());
    }
    let type_id = |result| first.ir().type_id(result);
    (first.kind(), first.attributes_id()) == (second.kind(), second.attributes_id())
        && operands(first) == operands(second)
        && first.results().map(type_id).eq(second.results().map(type_id))
}
