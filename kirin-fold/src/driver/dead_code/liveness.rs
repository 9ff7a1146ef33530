//! Removes values that only feed themselves: through block arguments, around a counted loop, or on a cycle of a graph region.
//!
//! This is mark and sweep, as in aggressive dead-code elimination (ADCE). What a statement with side effects uses is live, and so is
//! what a live value is computed from. A value that is only passed on is live if its receiver is.

use std::collections::BTreeSet;

use kirin_core::{Block, CountedLoop, Definition, EntityMap, Ir, Result, Stmt, StmtRef, Successor, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::cfg::DominatorWalk;

/// Whether the arguments of `block` can change: it is no entry, and every branch to it says what it passes.
pub(crate) fn has_free_arguments(ir: &Ir, block: Block) -> bool {
    ir.entry_block(ir.parent_region(block)) != Some(block)
        && ir.predecessors(block).all(|branch| !branch.stmt.is_unknown())
}

/// A statement that is needed only if its results are.
fn is_optional(stmt: StmtRef<'_>) -> bool {
    !stmt.has_structure() && !stmt.is_terminator() && stmt.is_removable() && !stmt.is_pinned_by_unknown()
}

fn as_editable_loop(stmt: StmtRef<'_>) -> Option<CountedLoop<'_>> {
    if stmt.is_pinned_by_unknown() { None } else { stmt.as_counted_loop() }
}

/// Removes the dead block arguments and loop-carried values, with the statements that only they need.
pub(crate) fn remove_dead_cycles(ir: &mut Ir, walk: &DominatorWalk) -> Result<()> {
    let blocks: Vec<Block> = walk.blocks().filter(|&block| ir.has_block(block)).collect();
    let mut joins: Vec<Block> = Vec::new();
    let mut loops: Vec<Stmt> = Vec::new();
    for &block in &blocks {
        if !ir.arguments(block).is_empty() && has_free_arguments(ir, block) {
            joins.push(block);
        }
        if let Some(parent) = ir.parent_stmt(ir.parent_region(block))
            && parent.results().any(|result| !ir.is_used(result))
            && as_editable_loop(parent).is_some()
        {
            loops.push(parent.id());
        }
    }
    if joins.is_empty() && loops.is_empty() && !walk.has_early_uses() {
        return Ok(());
    }

    let live = mark_live(ir, &blocks, &joins, &loops);
    for stmt in loops {
        cut_dead_carried_values(ir, stmt, &live);
    }
    joins.retain(|&block| !ir.arguments(block).all(|argument| live[argument]));
    stop_passing_dead_values(ir, &joins, &live)?;
    let is_dead = |stmt: &StmtRef<'_>| is_optional(*stmt) && !stmt.results().any(|result| live[result]);
    let dead: Vec<Stmt> = blocks.iter().flat_map(|&block| ir.stmts(block)).filter(is_dead).map(StmtRef::id).collect();
    super::delete_together(ir, &dead)?;
    for block in joins {
        let stays: Vec<bool> = ir.arguments(block).map(|argument| live[argument]).collect();
        ir.remove_arguments(block, |index| !stays[index])?;
    }
    Ok(())
}

/// Lets the loop yield the initial value in place of each that is dead. The loop's own rewrites then drop it.
fn cut_dead_carried_values(ir: &mut Ir, stmt: Stmt, live: &EntityMap<Value, bool>) {
    let Some(CountedLoop { terminator, initial, arguments, yielded, results, .. }) = as_editable_loop(ir.stmt(stmt))
    else {
        return;
    };
    let mut cuts = Vec::new();
    for (index, initial) in initial.enumerate() {
        if [&arguments, &yielded, &results].iter().all(|list| list.get(index).is_some_and(|value| !live[value])) {
            cuts.push((index, initial));
        }
    }
    let terminator = terminator.id();
    for (index, initial) in cuts {
        ir.set_operand(terminator, index, initial);
    }
}

/// Takes from each branch to one of `joins` what it passes for a dead argument.
fn stop_passing_dead_values(ir: &mut Ir, joins: &[Block], live: &EntityMap<Value, bool>) -> Result<()> {
    let branches: BTreeSet<Stmt> =
        joins.iter().flat_map(|&block| ir.predecessors(block)).map(|edge| edge.stmt.id()).collect();
    for branch in branches {
        let mut successors = Vec::new();
        for (target, passed) in ir.stmt(branch).successors() {
            let kept = passed.zip(ir.arguments(target)).filter(|&(_, argument)| live[argument]);
            successors.push(Successor::new(target, kept.map(|(value, _)| value)));
        }
        ir.set_successors(branch, &successors)?;
    }
    Ok(())
}

/// The mark phase. Only the arguments of `joins` and what `loops` carry may turn out dead among the values that are passed on.
fn mark_live(ir: &Ir, blocks: &[Block], joins: &[Block], loops: &[Stmt]) -> EntityMap<Value, bool> {
    // For each carried argument and each result of the loops, the value that is yielded for it.
    let mut yielded_for: FxHashMap<Value, Value> = FxHashMap::default();
    let mut loop_ends: FxHashSet<Stmt> = FxHashSet::default();
    for parts in loops.iter().filter_map(|&stmt| as_editable_loop(ir.stmt(stmt))) {
        yielded_for.extend(parts.arguments.zip(parts.yielded.clone()));
        yielded_for.extend(parts.results.zip(parts.yielded));
        loop_ends.insert(parts.terminator.id());
    }

    let joins: FxHashSet<Block> = joins.iter().copied().collect();
    let mut pending: Vec<Value> = Vec::new();
    for stmt in blocks.iter().flat_map(|&block| ir.stmts(block)) {
        if is_optional(stmt) {
            continue;
        }
        if !stmt.is_terminator() || !loop_ends.contains(&stmt.id()) {
            pending.extend(stmt.own_operands());
        }
        for (target, passed) in stmt.successors() {
            if !joins.contains(&target) {
                pending.extend(ir.arguments(target).chain(passed));
            }
        }
    }

    let mut live = EntityMap::with_capacity(ir.value_capacity());
    while let Some(value) = pending.pop() {
        if live[value] {
            continue;
        }
        live[value] = true;
        pending.extend(yielded_for.get(&value));
        match ir.definition(value) {
            Definition::Result(stmt, _) => pending.extend(ir.stmt(stmt).operands()),
            Definition::Argument(block, index) => {
                for edge in ir.predecessors(block) {
                    let (_, passed) = edge.stmt.successor(edge.index);
                    pending.extend(passed.get(index));
                }
            }
        }
    }
    live
}
