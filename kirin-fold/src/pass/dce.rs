//! Removes what cannot run, and what nothing needs.

use kirin_core::__private::methods::*;
use kirin_core::__private::{DominatorTree, Side};
use kirin_core::{Block, Definition, Ir, Region, Result, Stmt, StmtRef, Successor, Value};
use rustc_hash::FxHashSet;

use crate::analysis::foreign::is_kept;
use crate::analysis::schedule::Schedule;

/// Removes unreachable blocks, unused pure statements and unused block arguments.
pub(crate) fn run(ir: &mut Ir) -> Result<()> {
    let schedule = Schedule::new(ir);
    for &region in &schedule.branching {
        remove_unreachable_blocks(ir, region)?;
    }
    remove_dead_statements(ir, &schedule)?;
    for &region in schedule.branching.iter().rev() {
        if ir.has_region(region) {
            remove_dead_arguments(ir, region)?;
        }
    }
    if schedule.branching.is_empty() { Ok(()) } else { remove_dead_statements(ir, &schedule) }
}

pub(crate) fn remove_dead_statements(ir: &mut Ir, schedule: &Schedule) -> Result<()> {
    super::memory::unread::run(ir)?;
    for &block in &schedule.unordered {
        if ir.has_block(block) {
            remove_dead_cycles(ir, block)?;
        }
    }
    for stmt in schedule.stmts().rev() {
        if ir.has_stmt(stmt) && is_dead(ir.stmt(stmt)) {
            ir.delete(stmt)?;
        }
    }
    Ok(())
}

#[inline]
pub(crate) fn is_dead(stmt: StmtRef<'_>) -> bool {
    !stmt.results().any(|result| stmt.ir().is_used(result))
        && !stmt.is_terminator()
        && stmt.is_removable()
        && !is_kept(stmt)
}

pub(crate) fn remove_unreachable_blocks(ir: &mut Ir, region: Region) -> Result<()> {
    let tree = DominatorTree::new(ir, region);
    if tree.preorder().len() == ir.blocks(region).count() {
        return Ok(());
    }
    let reachable: FxHashSet<Block> = tree.preorder().iter().map(|&(block, _)| block).collect();
    let unreachable: Vec<Block> = ir.blocks(region).filter(|block| !reachable.contains(block)).collect();
    ir.delete_blocks(&unreachable)
}

/// Whether the arguments of `block` can change: it is no entry, and every branch to it says what it passes.
pub(crate) fn has_free_arguments(ir: &Ir, block: Block) -> bool {
    ir.entry_block(ir.parent_region(block)) != Some(block)
        && ir.predecessors(block).all(|branch| !branch.stmt.is_unknown())
}

/// A statement that is needed only if its results are.
fn is_optional(stmt: StmtRef<'_>) -> bool {
    !stmt.has_structure() && !stmt.is_terminator() && stmt.is_removable()
}

/// Removes the block arguments that nothing needs, even those that feed each other around a loop.
pub(crate) fn remove_dead_arguments(ir: &mut Ir, region: Region) -> Result<()> {
    if ir.blocks(region).skip(1).all(|block| ir.arguments(block).is_empty()) {
        return Ok(());
    }
    let live = live_values(ir, region);
    let blocks: Vec<Block> = ir.blocks(region).collect();
    let is_live =
        |ir: &Ir, block: Block| ir.arguments(block).map(|argument| live.contains(&argument)).collect::<Vec<_>>();
    if blocks.iter().all(|&block| ir.arguments(block).all(|argument| live.contains(&argument))) {
        return Ok(());
    }
    for branch in blocks.iter().filter_map(|&block| Some(ir.last_stmt(block)?.id())).collect::<Vec<Stmt>>() {
        let kept = ir.stmt(branch).successors().map(|(target, passed)| {
            Successor::new(
                target,
                passed.zip(is_live(ir, target)).filter_map(|(value, is_live)| is_live.then_some(value)),
            )
        });
        let kept: Vec<Successor> = kept.collect();
        if ir.stmt(branch).successors().zip(&kept).any(|((_, passed), kept)| passed.len() != kept.arguments.len()) {
            ir.set_successors(branch, &kept)?;
        }
    }
    remove_unneeded(ir, &blocks, &live)?;
    blocks.iter().try_for_each(|&block| {
        let is_live = is_live(ir, block);
        ir.remove_arguments(block, |index| !is_live[index])
    })
}

fn live_values(ir: &Ir, region: Region) -> FxHashSet<Value> {
    let mut pending = Vec::new();
    for block in ir.blocks(region) {
        if !has_free_arguments(ir, block) {
            pending.extend(ir.arguments(block));
        }
        for stmt in ir.stmts(block).filter(|&stmt| !is_optional(stmt)) {
            pending.extend(stmt.parts().values(Side::Operands));
            if stmt.has_structure() && !stmt.is_isolated() {
                pending.extend(
                    stmt.walk().without_self().flat_map(StmtRef::operands).filter(|&value| ir.has_value(value)),
                );
            }
        }
    }
    let mut live = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if ir.defining_block(value).is_some_and(|block| ir.parent_region(block) == region) && live.insert(value) {
            match ir.definition(value) {
                Definition::Result(stmt, _) => pending.extend(ir.stmt(stmt).operands()),
                Definition::Argument(block, index) => {
                    pending.extend(
                        ir.predecessors(block).filter_map(|branch| branch.stmt.successor(branch.index).1.get(index)),
                    );
                }
            }
        }
    }
    live
}

/// Removes the pure statements of a graph region that only each other need.
fn remove_dead_cycles(ir: &mut Ir, block: Block) -> Result<()> {
    let live = live_values(ir, ir.parent_region(block));
    remove_unneeded(ir, &[block], &live)
}

fn remove_unneeded(ir: &mut Ir, blocks: &[Block], live: &FxHashSet<Value>) -> Result<()> {
    let is_dead = |stmt: &StmtRef<'_>| is_optional(*stmt) && !stmt.results().any(|result| live.contains(&result));
    let dead: Vec<Stmt> = blocks.iter().flat_map(|&block| ir.stmts(block)).filter(is_dead).map(StmtRef::id).collect();
    dead.iter().for_each(|&stmt| ir.drop_references(stmt));
    dead.iter().try_for_each(|&stmt| ir.delete(stmt))
}
