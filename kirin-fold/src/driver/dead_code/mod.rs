//! Dead-code elimination, which the drivers and the passes share.

mod allocations;
mod liveness;

use kirin_core::__engine::IrInternals;
use kirin_core::{Block, DominatorTree, Ir, Region, Result, Stmt, StmtRef};
pub(crate) use liveness::{has_free_arguments, remove_dead_cycles};
use rustc_hash::FxHashSet;

use crate::analysis::cfg::DominatorWalk;

/// Removes unreachable blocks, unused statements without side effects, unused block arguments, and allocations that are
/// never read.
pub fn remove_all(ir: &mut Ir) -> Result<()> {
    let walk = DominatorWalk::new(ir);
    remove_cut_off(ir, &walk)?;
    remove_dead_statements(ir, &walk)?;
    let before = ir.stamp().any;
    remove_dead_cycles(ir, &walk)?;
    if ir.stamp().any != before {
        remove_dead_statements(ir, &walk)?;
    }
    Ok(())
}

/// Removes the blocks that no path reaches.
pub fn remove_unreachable_blocks(ir: &mut Ir) -> Result<()> {
    remove_cut_off(ir, &DominatorWalk::new(ir))
}

/// Whether the statement is unused, and can be deleted.
#[inline(always)]
pub fn is_dead(stmt: StmtRef<'_>) -> bool {
    !stmt.has_used_result() && !stmt.is_terminator() && may_be_deleted(stmt)
}

fn may_be_deleted(stmt: StmtRef<'_>) -> bool {
    stmt.is_removable() && !stmt.is_pinned_by_unknown()
}

/// Goes backwards, so that a whole chain dies in one pass.
pub(crate) fn remove_dead_statements(ir: &mut Ir, walk: &DominatorWalk) -> Result<()> {
    allocations::remove_unread(ir)?;
    if walk.has_early_uses() {
        remove_dead_cycles(ir, walk)?;
    }
    for stmt in walk.stmts().rev() {
        if ir.has_stmt(stmt) && is_dead(ir.stmt(stmt)) {
            ir.delete(stmt)?;
        }
    }
    Ok(())
}

/// Removes the blocks that `walk` did not reach.
pub(crate) fn remove_cut_off(ir: &mut Ir, walk: &DominatorWalk) -> Result<()> {
    for &region in &walk.cut_off {
        remove_blocks_outside(ir, region, &DominatorTree::new(ir, region))?;
    }
    Ok(())
}

/// Removes the blocks of `region` that are not in its dominator tree.
pub(crate) fn remove_blocks_outside(ir: &mut Ir, region: Region, tree: &DominatorTree) -> Result<()> {
    if !tree.has_unreachable_blocks() {
        return Ok(());
    }
    let reachable: FxHashSet<Block> = tree.preorder().iter().map(|&(block, _)| block).collect();
    let unreachable: Vec<Block> = ir.blocks(region).filter(|block| !reachable.contains(block)).collect();
    ir.delete_blocks(&unreachable)
}

/// Deletes statements that only one another use.
fn delete_together(ir: &mut Ir, stmts: &[Stmt]) -> Result<()> {
    for &stmt in stmts {
        ir.drop_references(stmt);
    }
    for &stmt in stmts {
        ir.delete(stmt)?;
    }
    Ok(())
}
