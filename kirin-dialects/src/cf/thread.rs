//! Jump threading: redirects an edge past blocks that do nothing but branch on.
//!
//! ```text
//!          br ^a(true)               =>      br ^b
//! ^a(%c):  cond_br %c, ^b, ^c
//! ```
//!
//! A block is skipped only if its terminator is the sole user of its arguments. So no later block misses a definition,
//! and phi translation gives the values that the new edge must pass.

use std::collections::HashMap;

use kirin_core::Result;
use kirin_fold::prelude::*;

use super::edges::{Redirect, redirect_all, translate};
use super::{Br, CondBr, Switch};

/// How many such blocks are followed. Those near the end of a longer chain go first, and shorten it.
const LONGEST_CHAIN: usize = 16;

/// A switch with more successors than this threads the branches to it itself, or each would read all its cases.
const WIDE_SWITCH: usize = 64;

/// Which terminators an edge is threaded through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Through {
    Jumps,
    /// Also conditional branches and switches, where the edge passes a constant that decides them.
    DecidedBranches,
}

/// The one statement of `block`, if nothing else uses the block's arguments.
fn bare_branch(ir: &Ir, block: Block) -> Option<StmtRef<'_>> {
    let only = ir.first_stmt(block).filter(|only| only.is_terminator() && !only.has_unknown_properties())?;
    ir.arguments(block).flat_map(|argument| ir.uses(argument)).all(|usage| usage.stmt == only).then_some(only)
}

fn is_cf_branch(branch: StmtRef<'_>) -> bool {
    (branch.is::<Br>() || branch.is::<CondBr>() || branch.is::<Switch>()) && !branch.has_unknown_properties()
}

/// The position of the successor that `branch` takes when its block is entered by `edge`, if that is known.
fn decided_successor(ir: &Ir, edge: &Successor, branch: StmtRef<'_>) -> Option<usize> {
    let traits::Selector(cases) = branch.get_trait()?;
    if !(1..=WIDE_SWITCH).contains(&branch.successors().len()) {
        return None;
    }
    let key = *translate(ir, edge, branch.operands().take(1)).first()?;
    let key: Int = ir.constant(key)?.splat()?;
    let cases = cases(branch);
    let default = cases.iter().position(Option::is_none);
    cases.iter().position(|case| case.as_ref() == Some(&key)).or(default)
}

/// A quick test of the first statement of a block that an edge might be threaded through.
fn may_pass(first: StmtRef<'_>, through: Through) -> bool {
    first.is_terminator() && (first.is::<Br>() || (through == Through::DecidedBranches && first.successors().len() > 0))
}

/// The edge that is taken right after `edge`, if its target does nothing else.
fn next_edge(ir: &Ir, edge: &Successor, through: Through) -> Option<Successor> {
    let first = ir.first_stmt(edge.block).filter(|&first| may_pass(first, through))?;
    let taken = if first.is::<Br>() { 0 } else { decided_successor(ir, edge, first)? };
    let branch = bare_branch(ir, edge.block).filter(|&only| is_cf_branch(only))?;
    let (block, passed) = branch.successor(taken);
    Some(Successor::new(block, translate(ir, edge, passed)))
}

/// The last edge of the chain that follows `edge`. A cycle has none, so it is left alone.
fn last_edge(ir: &Ir, edge: &Successor, through: Through) -> Option<Successor> {
    let mut reached = next_edge(ir, edge, through)?;
    for _ in 1..LONGEST_CHAIN {
        match next_edge(ir, &reached, through) {
            Some(next) => reached = next,
            None => return Some(reached),
        }
    }
    None
}

/// Threads each edge of the current terminator.
pub(super) fn thread(ir: &mut Rewriter<'_>, through: Through) -> Result<()> {
    let branch = ir.current();
    let mut redirects = Vec::new();
    for (index, block) in branch.successor_blocks().enumerate() {
        if !ir.first_stmt(block).is_some_and(|first| may_pass(first, through)) {
            continue;
        }
        let (_, passed) = branch.successor(index);
        let edge = Successor::new(block, passed);
        if let Some(successor) = last_edge(ir, &edge, through)
            && successor != edge
        {
            redirects.push(Redirect { branch: branch.id(), index, successor });
        }
    }
    if redirects.is_empty() { Ok(()) } else { redirect_all(ir, redirects) }
}

/// Threads all the edges that pass a wide switch a constant flag.
pub(super) fn thread_sources(switch: &Switch, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some(block) = ir.current().parent_block() else { return Ok(()) };
    if switch.cases.len() < WIDE_SWITCH || bare_branch(ir, block).is_none() {
        return Ok(());
    }
    // Of equal cases, the first is taken.
    let mut cases = HashMap::new();
    for (value, case) in switch.each_case() {
        cases.entry(value).or_insert(case);
    }
    let mut redirects = Vec::new();
    for predecessor in ir.predecessors(block).filter(|edge| is_cf_branch(edge.stmt)) {
        let (_, passed) = predecessor.stmt.successor(predecessor.index);
        let edge = Successor::new(block, passed);
        let flag = translate(ir, &edge, [switch.flag])[0];
        let Some(flag) = ir.constant(flag).and_then(Constant::splat::<Int>) else { continue };
        let case = cases.get(&flag).copied().unwrap_or(&switch.default);
        if case.block != block {
            let successor = Successor::new(case.block, translate(ir, &edge, case.arguments.clone()));
            redirects.push(Redirect { branch: predecessor.stmt.id(), index: predecessor.index, successor });
        }
    }
    redirect_all(ir, redirects)
}

/// Tail duplication of a block that only branches on its argument.
///
/// `br ^a(%x)  ^a(%c): cond_br %c, ^b, ^c  =>  cond_br %x, ^b, ^c`
pub(super) fn branch_at_once(Br { target }: &Br, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some(only) = bare_branch(ir, target.block).and_then(StmtRef::cast::<CondBr>) else { return Ok(()) };
    let condition = translate(ir, target, [only.condition])[0];
    // Were both edges to lead back here, the copy could fold to this jump again.
    let makes_progress = [&only.if_true, &only.if_false]
        .iter()
        .any(|edge| ir.first_stmt(edge.block).is_some_and(|first| first.successors().len() == 0));
    if condition == only.condition || ir.constant(condition).is_some() || !makes_progress {
        return Ok(());
    }
    let [if_true, if_false] =
        [only.if_true, only.if_false].map(|edge| Successor::new(edge.block, translate(ir, target, edge.arguments)));
    ir.replace_with(CondBr::new(condition, if_true, if_false, only.weights))?;
    Ok(())
}
