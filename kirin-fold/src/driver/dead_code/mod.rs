//! Dead-code elimination, which the drivers and the passes share.

mod allocations;
mod liveness;

use kirin_core::__engine::IrInternals;
use kirin_core::{Block, DominatorTree, Ir, Region, Result, Stmt, StmtRef};
pub(crate) use liveness::{has_free_arguments, remove_dead_cycles};
use rustc_hash::FxHashSet;

use crate::analysis::cfg::DominatorWalk;

/// Removes unreachable blocks, unused statements without side effects, unused block arguments, and allocations that are never read.
pub fn remove_all(ir: &mut Ir) -> Result<()> {
    let walk = DominatorWalk::new(ir);
    for &region in &walk.cut_off {
        remove_unreachable_in(ir, region)?;
    }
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
    for region in DominatorWalk::new(ir).cut_off {
        remove_unreachable_in(ir, region)?;
    }
    Ok(())
}

/// Whether the statement is unused, and can be deleted.
#[inline]
pub fn is_dead(stmt: StmtRef<'_>) -> bool {
    !stmt.results().any(|result| stmt.ir().is_used(result))
        && !stmt.is_terminator()
        && stmt.is_removable()
        && !stmt.is_pinned_by_unknown()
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

pub(crate) fn remove_unreachable_in(ir: &mut Ir, region: Region) -> Result<()> {
    let tree = DominatorTree::new(ir, region);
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
