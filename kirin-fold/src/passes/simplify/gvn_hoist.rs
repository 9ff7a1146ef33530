//! GVN hoisting: merges equivalent statements of which neither dominates the other.
//!
//! The first moves up to their nearest common dominator, and the second is replaced by it. They have the same operands,
//! which dominate both and so dominate that block too. Only speculatable statements move, and never into a loop that
//! both had left.

use kirin_core::{Block, Ir, Position, Result, Stmt, StmtRef, Value};
use rustc_hash::FxHashMap;

use crate::cfg::DominatorWalk;
use crate::{Loops, PassContext};

/// How many dominators are climbed. This keeps the work linear, and values from living very long.
const REACH: usize = 32;

/// Tells whether any were merged.
pub(super) fn run(ir: &mut Ir, walk: &DominatorWalk, context: &mut PassContext<'_>) -> Result<bool> {
    if !walk.has_blocks() || walk.has_early_uses() {
        return Ok(false);
    }
    // By the statement's hash and its enclosure.
    let mut latest: FxHashMap<(u64, u32), Stmt> = FxHashMap::default();
    latest.reserve(walk.steps().len() / 4);
    let mut has_merged = false;
    for id in walk.stmts() {
        if !ir.has_stmt(id) {
            continue;
        }
        let stmt = ir.stmt(id);
        let Some(block) = stmt.parent_block() else { continue };
        if !can_hoist(stmt) {
            continue;
        }
        let first = latest.entry((stmt.equivalence_hash(), walk.enclosure(block))).or_insert(id);
        if *first != id
            && ir.stmt(*first).is_equivalent_to(stmt)
            && let Some((above, before)) = common_place(ir.stmt(*first), stmt, &context.analysis::<Loops>(ir))
            && walk.enclosure(above) == walk.enclosure(block)
        {
            if before != *first {
                ir.move_stmt(*first, Position::Before(before))?;
            }
            let results: Vec<Value> = ir.stmt(*first).results().collect();
            ir.replace(id, &results)?;
            has_merged = true;
        } else {
            *first = id;
        }
    }
    Ok(has_merged)
}

fn can_hoist(stmt: StmtRef<'_>) -> bool {
    !stmt.has_structure()
        && !stmt.is_constant()
        && !stmt.results().is_empty()
        && stmt.is_speculatable()
        && !stmt.is_pinned_by_unknown()
}

/// The nearest block that dominates both, with the statement there that leads to `first`.
fn common_place(first: StmtRef<'_>, second: StmtRef<'_>, loops: &Loops) -> Option<(Block, Stmt)> {
    let dominance = loops.dominance();
    let goal = second.parent_block()?;
    let dominators = std::iter::successors(first.parent_block(), |&block| dominance.immediate_dominator(block));
    let above = dominators.take(REACH).find(|&block| dominance.dominates(block, goal))?;
    if let Some(header) = loops.innermost(above)
        && !is_in_loop(first, header, loops)
        && !is_in_loop(second, header, loops)
    {
        return None;
    }
    let before = match in_region_of(first, above) {
        Some(parent) if parent.parent_block() == Some(above) => parent,
        _ => first.ir().last_stmt(above)?,
    };
    debug_assert_eq!(before.parent_block(), Some(above));
    Some((above, before.id()))
}

fn is_in_loop(stmt: StmtRef<'_>, header: Block, loops: &Loops) -> bool {
    let block = in_region_of(stmt, header).and_then(StmtRef::parent_block);
    let innermost = block.and_then(|block| loops.innermost(block));
    std::iter::successors(innermost, |&inner| loops.parent(inner)).take(REACH).any(|around| around == header)
}

/// The statement of the region of `block` that is or holds `stmt`.
fn in_region_of(stmt: StmtRef<'_>, block: Block) -> Option<StmtRef<'_>> {
    stmt.ancestors().find(|outer| outer.parent_region() == Some(stmt.ir().parent_region(block)))
}
