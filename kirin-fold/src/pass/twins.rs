//! Merges equal statements of which neither dominates the other, by moving one to where both can see it.

use kirin_core::__private::methods::*;
use kirin_core::{Block, Ir, Position, Result, Stmt, StmtRef, Value};
use rustc_hash::FxHashMap;

use super::cse;
use crate::analysis::foreign::is_kept;
use crate::analysis::schedule::Schedule;
use crate::{Dominance, IrAnalysis, Loops};

/// How many dominators are climbed. This keeps the work linear, and values from living very long.
const REACH: usize = 32;

/// Tells whether any were merged.
pub(super) fn run(ir: &mut Ir) -> Result<bool> {
    let schedule = Schedule::new(ir);
    if !schedule.has_blocks() || !schedule.unordered.is_empty() {
        return Ok(false);
    }
    let (dominance, loops) = (Dominance::of(ir), Loops::of(ir));
    let (mut latest, mut has_merged) = (FxHashMap::<u64, Stmt>::default(), false);
    for id in schedule.stmts() {
        let stmt = ir.stmt(id);
        let is_plain =
            !stmt.has_structure() && !stmt.is_constant() && !stmt.results().is_empty() && stmt.is_speculatable();
        let Some(block) = stmt.parent_block().filter(|_| is_plain && !is_kept(stmt)) else { continue };
        let enclosure = |block: Block| schedule.places[block.raw()].enclosure;
        let kept = latest.entry(cse::hash(stmt, enclosure(block))).or_insert(id);
        let twin = Some(ir.stmt(*kept)).filter(|&twin| twin != stmt && cse::is_equal(twin, stmt));
        let found = twin.and_then(|twin| meeting(twin, stmt, &dominance, &loops));
        let Some((_, before)) = found.filter(|&(above, _)| enclosure(above) == enclosure(block)) else {
            *kept = id;
            continue;
        };
        if before != *kept {
            ir.move_stmt(*kept, Position::Before(before))?;
        }
        ir.replace(id, &ir.stmt(*kept).results().collect::<Vec<Value>>())?;
        has_merged = true;
    }
    Ok(has_merged)
}

/// The nearest block above both, with the statement there that leads to `first`, unless that is in a loop which both have left.
fn meeting(first: StmtRef<'_>, second: StmtRef<'_>, dominance: &Dominance, loops: &Loops) -> Option<(Block, Stmt)> {
    let (ir, goal) = (first.ir(), second.parent_block()?);
    let mut chain =
        std::iter::successors(first.parent_block(), |&block| dominance.immediate_dominator(block)).take(REACH);
    let above = chain.find(|&block| dominance.dominates(block, goal))?;
    let beside = |stmt| in_region_of(stmt, above);
    let is_inside = |header: Block| {
        let nests = [first, second].into_iter().filter_map(|stmt| loops.innermost(beside(stmt)?.parent_block()?));
        nests
            .flat_map(|inner| std::iter::successors(Some(inner), |&own| loops.parent(own)).take(REACH))
            .any(|own| own == header)
    };
    let before = beside(first).filter(|holder| holder.parent_block() == Some(above)).or(ir.last_stmt(above))?;
    loops.innermost(above).is_none_or(is_inside).then_some((above, before.id()))
}

/// The statement of the region of `block` that is or holds `stmt`.
fn in_region_of(stmt: StmtRef<'_>, block: Block) -> Option<StmtRef<'_>> {
    stmt.ancestors().find(|outer| outer.parent_region() == Some(stmt.ir().parent_region(block)))
}
