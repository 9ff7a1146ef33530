//! Removes what cannot run, and what nothing needs.

use std::collections::BTreeSet;

use kirin_core::__private::methods::*;
use kirin_core::__private::{DominatorTree, IdVec, Side, ValueId};
use kirin_core::traits::{RegionFlow, Yield};
use kirin_core::{Block, Definition, Ir, Region, Result, Stmt, StmtRef, Successor, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::foreign::is_kept;
use crate::analysis::schedule::{Schedule, Step};

/// Removes unreachable blocks, unused pure statements and unused block arguments.
pub(crate) fn run(ir: &mut Ir) -> Result<()> {
    let schedule = Schedule::new(ir);
    for &region in &schedule.cut_off {
        remove_unreachable_blocks(ir, region)?;
    }
    remove_dead_statements(ir, &schedule)?;
    let before = ir.stamp().any;
    remove_unneeded(ir, &schedule)?;
    if ir.stamp().any == before { Ok(()) } else { remove_dead_statements(ir, &schedule) }
}

pub(crate) fn remove_dead_statements(ir: &mut Ir, schedule: &Schedule) -> Result<()> {
    super::memory::unread::run(ir)?;
    if !schedule.unordered.is_empty() {
        remove_unneeded(ir, schedule)?;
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
    !stmt.has_structure() && !stmt.is_terminator() && stmt.is_removable() && !is_kept(stmt)
}

/// Of a counted loop: what it yields, and its carried arguments.
fn carried(stmt: StmtRef<'_>) -> Option<(StmtRef<'_>, impl Iterator<Item = Value>)> {
    let (ir, count) = (stmt.ir(), stmt.results().len());
    let is_counted = count > 0 && stmt.get_trait() == Some(&RegionFlow::CountedLoop) && !is_kept(stmt);
    let body = ir.single_block(stmt.regions().next().filter(|_| is_counted)?)?;
    let last = ir.last_stmt(body).filter(|last| last.has_trait::<Yield>() && last.operands().len() == count)?;
    Some((last, ir.arguments(body).skip(ir.arguments(body).len().checked_sub(count)?)))
}

/// Removes what only feeds itself: through block arguments, around a counted loop, or on a cycle of a graph region.
pub(crate) fn remove_unneeded(ir: &mut Ir, schedule: &Schedule) -> Result<()> {
    let blocks =
        schedule.steps.iter().filter_map(|step| if let Step::Open(block) = step { Some(*block) } else { None });
    let blocks: Vec<Block> = blocks.filter(|&block| ir.has_block(block)).collect();
    let free: Vec<Block> = blocks
        .iter()
        .copied()
        .filter(|&block| !ir.arguments(block).is_empty() && has_free_arguments(ir, block))
        .collect();
    let holders = blocks.iter().filter_map(|&block| ir.parent_stmt(ir.parent_region(block)));
    let loops = holders.filter(|&stmt| stmt.results().any(|result| !ir.is_used(result)) && carried(stmt).is_some());
    let loops: Vec<Stmt> = loops.map(StmtRef::id).collect();
    if free.is_empty() && loops.is_empty() && schedule.unordered.is_empty() {
        return Ok(());
    }
    let live = live_values(ir, &blocks, &free, &loops);
    let is_live = |value: Value| live[value.raw()];
    for stmt in loops.into_iter() {
        // The loop's own rewrites drop a value that never changes and is not used.
        let view = ir.stmt(stmt);
        let Some((last, arguments)) = carried(view) else { continue };
        let initial = view.operands().skip(view.operands().len().saturating_sub(view.results().len()));
        let rows = arguments.zip(view.results()).zip(initial.zip(last.operands())).enumerate();
        let dead = rows
            .filter(|&(_, ((argument, result), (_, next)))| !is_live(argument) && !is_live(result) && !is_live(next));
        let (last, cuts): (_, Vec<_>) = (last.id(), dead.map(|(index, (_, (initial, _)))| (index, initial)).collect());
        cuts.into_iter().for_each(|(index, initial)| ir.set_operand(last, index, initial));
    }
    let shrinking: Vec<Block> = free.into_iter().filter(|&block| !ir.arguments(block).all(is_live)).collect();
    let branches: BTreeSet<Stmt> =
        shrinking.iter().flat_map(|&block| ir.predecessors(block)).map(|way| way.stmt.id()).collect();
    for branch in branches {
        let kept = ir.stmt(branch).successors().map(|(target, passed)| {
            Successor::new(
                target,
                passed.zip(ir.arguments(target)).filter_map(|(value, to)| is_live(to).then_some(value)),
            )
        });
        ir.set_successors(branch, &kept.collect::<Vec<_>>())?;
    }
    let is_dead = |stmt: &StmtRef<'_>| is_optional(*stmt) && !stmt.results().any(is_live);
    let dead: Vec<Stmt> = blocks.iter().flat_map(|&block| ir.stmts(block)).filter(is_dead).map(StmtRef::id).collect();
    dead.iter().for_each(|&stmt| ir.drop_references(stmt));
    dead.iter().try_for_each(|&stmt| ir.delete(stmt))?;
    shrinking.into_iter().try_for_each(|block| {
        let stays: Vec<bool> = ir.arguments(block).map(is_live).collect();
        ir.remove_arguments(block, |index| !stays[index])
    })
}

fn live_values(ir: &Ir, blocks: &[Block], free: &[Block], loops: &[Stmt]) -> IdVec<ValueId, bool> {
    let (mut yielded, mut yields) = (FxHashMap::default(), FxHashSet::default());
    for (stmt, (last, arguments)) in loops.iter().filter_map(|&stmt| Some((ir.stmt(stmt), carried(ir.stmt(stmt))?))) {
        yielded.extend(arguments.zip(last.operands()).chain(stmt.results().zip(last.operands())));
        yields.insert(last.id());
    }
    let (free, mut pending): (FxHashSet<&Block>, Vec<Value>) = (free.iter().collect(), Vec::new());
    for stmt in blocks.iter().flat_map(|&block| ir.stmts(block)).filter(|&stmt| !is_optional(stmt)) {
        if !stmt.is_terminator() || !yields.contains(&stmt.id()) {
            pending.extend(stmt.parts().values(Side::Operands));
        }
        for (target, passed) in stmt.successors().filter(|(target, _)| !free.contains(target)) {
            pending.extend(ir.arguments(target).chain(passed));
        }
    }
    let mut live = IdVec::filled(ir.value_capacity(), false);
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut live[value.raw()], true) {
            pending.extend(yielded.get(&value));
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
