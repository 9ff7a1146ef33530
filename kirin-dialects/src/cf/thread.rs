//! Jumps over blocks that only branch on.

use std::collections::{BTreeMap, HashMap};

use kirin_core::Result;
use kirin_fold::prelude::*;

use super::flatten::seen_from;
use super::{Br, CondBr, Switch};

/// How many such blocks are followed. Those near the end of a longer chain go first, and shorten it.
const LONGEST_CHAIN: usize = 16;

/// A switch with more successors than this threads the branches to it itself, or each would read all its cases.
const WIDE: usize = 64;

/// Gives each way, which is a branch and a position among its successors, another successor. A branch is edited once.
pub(super) fn redirect(ir: &mut Ir, ways: Vec<(Stmt, usize, Successor)>) -> Result<()> {
    let mut changed = BTreeMap::new();
    for (branch, way, successor) in ways {
        changed.entry(branch).or_insert_with(|| ir.stmt(branch).to_successors())[way] = successor;
    }
    changed.into_iter().try_for_each(|(branch, all)| ir.set_successors(branch, &all))
}

/// The one statement of `block`, if nothing else uses the block's arguments.
fn bare_branch(ir: &Ir, block: Block) -> Option<StmtRef<'_>> {
    let only = ir.first_stmt(block).filter(|only| only.is_terminator() && !only.has_unknown_properties())?;
    ir.arguments(block).flat_map(|argument| ir.uses(argument)).all(|found| found.stmt == only).then_some(only)
}

fn is_ours(branch: StmtRef<'_>) -> bool {
    (branch.is::<Br>() || branch.is::<CondBr>() || branch.is::<Switch>()) && !branch.has_unknown_properties()
}

/// Where a branch to `way` goes next: by a jump or, with `decides`, by a branch on a constant that `way` passes.
fn next(ir: &Ir, way: &Successor, decides: bool) -> Option<Successor> {
    let first = ir.first_stmt(way.block)?;
    let taken = if first.is::<Br>() {
        0
    } else {
        let traits::Selector(cases) =
            first.get_trait().filter(|_| decides && (1..=WIDE).contains(&first.successors().len()))?;
        let key: Int = ir.constant(*seen_from(ir, way, first.operands().take(1)).first()?)?.splat()?;
        let cases = cases(first);
        cases.iter().position(|case| case.as_ref() == Some(&key)).or(cases.iter().position(Option::is_none))?
    };
    let (block, passed) = bare_branch(ir, way.block).filter(|&only| is_ours(only))?.successor(taken);
    Some(Successor::new(block, seen_from(ir, way, passed)))
}

/// Where a branch to `way` ends up. A ring has no end, so it is left alone.
fn destination(ir: &Ir, way: &Successor, decides: bool) -> Option<Successor> {
    let chain: Vec<Successor> = std::iter::successors(next(ir, way, decides), |reached| next(ir, reached, decides))
        .take(LONGEST_CHAIN)
        .collect();
    Some(chain).filter(|chain| chain.len() < LONGEST_CHAIN)?.pop()
}

pub(super) fn thread(ir: &mut Rewriter<'_>, decides: bool) -> Result<()> {
    let branch = ir.current();
    if !branch.successors().any(|(block, _)| ir.first_stmt(block).is_some_and(|first| first.successors().len() > 0)) {
        return Ok(());
    }
    let old = branch.to_successors();
    let (branch, new): (_, Vec<_>) =
        (branch.id(), old.iter().map(|way| destination(ir, way, decides).unwrap_or_else(|| way.clone())).collect());
    if new == old { Ok(()) } else { ir.set_successors(branch, &new) }
}

/// Threads all the branches that pass a wide switch a constant flag.
pub(super) fn thread_sources(switch: &Switch, ir: &mut Rewriter<'_>) -> Result<()> {
    let own =
        ir.current().parent_block().filter(|&block| switch.cases.len() >= WIDE && bare_branch(ir, block).is_some());
    let Some(own) = own else { return Ok(()) };
    let mut cases = HashMap::new();
    switch.each_case().for_each(|(value, case)| _ = cases.entry(value).or_insert(case));
    let ways = ir.predecessors(own).filter(|way| is_ours(way.stmt)).filter_map(|way| {
        let source = Successor::new(own, way.stmt.successor(way.index).1);
        let flag: Int = ir.constant(seen_from(ir, &source, [switch.flag])[0])?.splat()?;
        let case = Some(*cases.get(&flag).unwrap_or(&&switch.default)).filter(|case| case.block != own)?;
        Some((way.stmt.id(), way.index, Successor::new(case.block, seen_from(ir, &source, case.arguments.clone()))))
    });
    let ways = ways.collect();
    redirect(ir, ways)
}

/// Branches at once, where the jump leads to a block that only branches on what it is passed.
pub(super) fn branch_at_once(Br { target }: &Br, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some(only) = bare_branch(ir, target.block).and_then(StmtRef::cast::<CondBr>) else { return Ok(()) };
    let condition = seen_from(ir, target, [only.condition])[0];
    // Were both ways to lead back here, the copy could fold to this jump again.
    let leads_on = [&only.if_true, &only.if_false]
        .iter()
        .any(|way| ir.first_stmt(way.block).is_some_and(|first| first.successors().len() == 0));
    if condition == only.condition || ir.constant(condition).is_some() || !leads_on {
        return Ok(());
    }
    let [if_true, if_false] =
        [only.if_true, only.if_false].map(|way| Successor::new(way.block, seen_from(ir, target, way.arguments)));
    ir.replace_with(CondBr::new(condition, if_true, if_false, only.weights)).map(drop)
}
