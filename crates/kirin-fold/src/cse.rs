//! Common subexpression elimination, scoped by dominance.

use std::hash::{Hash, Hasher};

use kirin_core::__private::methods::*;
use kirin_core::{Ir, Result, Stmt, StmtRef, Value, ValueMap};
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use crate::schedule::{Schedule, Step};

/// How many statements with one hash are remembered. More than one arises mostly from regions that differ.
const TWINS: usize = 8;

/// Merges each pure statement into an equal one that dominates it. Tells whether any was.
pub(crate) fn run(ir: &mut Ir) -> Result<bool> {
    let schedule = Schedule::new(ir);
    let mut is_open = vec![false; ir.block_capacity()];
    let mut seen: FxHashMap<u64, SmallVec<[u32; 4]>> = FxHashMap::default();
    seen.reserve(schedule.steps.len());
    let mut has_merged = false;
    for &step in &schedule.steps {
        let stmt = match step {
            Step::Stmt(stmt) => ir.stmt(stmt),
            Step::Open(block) | Step::Close(block) => {
                is_open[block.index()] = matches!(step, Step::Open(_));
                continue;
            }
        };
        if stmt.results().is_empty() || stmt.is_terminator() || !stmt.is_pure() {
            continue;
        }
        let block_of = |stmt: StmtRef<'_>| stmt.parent_block().map_or(0, |block| block.index());
        let enclosure = |stmt: StmtRef<'_>| schedule.places[block_of(stmt)].enclosure;
        let twins = seen.entry(hash(stmt, enclosure(stmt))).or_default();
        // A closed block never opens again, so what it holds can be dropped for good.
        let handle = |index: u32| Stmt::from_raw(ir.owner(), index);
        twins.retain(|index| ir.has_stmt(handle(*index)) && is_open[block_of(ir.stmt(handle(*index)))]);
        let mut earlier = twins.iter().map(|&index| ir.stmt(handle(index)));
        if let Some(twin) = earlier.find(|&twin| enclosure(twin) == enclosure(stmt) && is_equal(twin, stmt)) {
            let results: SmallVec<[Value; 2]> = twin.results().collect();
            ir.replace(stmt.id(), &results)?;
            has_merged = true;
        } else {
            if twins.len() == TWINS {
                twins.remove(0);
            }
            twins.push(stmt.id().index() as u32);
        }
    }
    Ok(has_merged)
}

/// The operands, with the first two in a fixed order if they commute.
fn operands(stmt: StmtRef<'_>) -> SmallVec<[u32; 4]> {
    let mut ids = SmallVec::from_slice(stmt.operands().ids());
    if stmt.is_commutative() && ids[0] > ids[1] {
        ids.swap(0, 1);
    }
    ids
}

fn hash(stmt: StmtRef<'_>, enclosure: u32) -> u64 {
    let mut hasher = FxHasher::default();
    (stmt.kind(), stmt.attributes_id(), enclosure).hash(&mut hasher);
    operands(stmt).iter().for_each(|id| id.hash(&mut hasher));
    stmt.results().for_each(|result| stmt.ir().type_id(result).hash(&mut hasher));
    if stmt.has_structure() {
        stmt.children().for_each(|child| child.kind().hash(&mut hasher));
    }
    hasher.finish()
}

fn is_equal(first: StmtRef<'_>, second: StmtRef<'_>) -> bool {
    if first.has_structure() || second.has_structure() {
        return first.is_structurally_equal(second, &mut ValueMap::new());
    }
    let type_id = |result| first.ir().type_id(result);
    (first.kind(), first.attributes_id()) == (second.kind(), second.attributes_id())
        && operands(first) == operands(second)
        && first.results().map(type_id).eq(second.results().map(type_id))
}
