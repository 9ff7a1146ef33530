//! Jumps over blocks that only jump on.

use kirin_core::Result;
use kirin_fold::prelude::*;

use super::Br;

/// How many such blocks are followed. Those near the end of a longer chain go first, and shorten it.
const LONGEST_CHAIN: usize = 16;

/// Where a branch to `successor` goes next, if that block is one jump whose arguments nothing else uses.
fn next(ir: &Ir, successor: &Successor) -> Option<Successor> {
    let stmt = ir.first_stmt(successor.block)?;
    let Br { target } = stmt.cast()?;
    let arguments = ir.arguments(successor.block);
    if !arguments.clone().flat_map(|argument| ir.uses(argument)).all(|found| found.stmt == stmt) {
        return None;
    }
    let passed =
        |value: Value| arguments.clone().position(|own| own == value).map_or(value, |index| successor.arguments[index]);
    Some(Successor::new(target.block, target.arguments.into_iter().map(passed)))
}

/// Where a branch to `successor` ends up. A ring of jumps has no end, so it is left alone.
fn destination(ir: &Ir, successor: &Successor) -> Option<Successor> {
    let chain: Vec<Successor> =
        std::iter::successors(next(ir, successor), |reached| next(ir, reached)).take(LONGEST_CHAIN).collect();
    Some(chain).filter(|chain| chain.len() < LONGEST_CHAIN)?.pop()
}

pub(super) fn thread(ir: &mut Rewriter<'_>) -> Result<()> {
    let branch = ir.current();
    if !branch.successors().any(|(block, _)| ir.first_stmt(block).is_some_and(StmtRef::is::<Br>)) {
        return Ok(());
    }
    let (branch, old) = (branch.id(), branch.successors().map(|(block, passed)| Successor::new(block, passed)));
    let (old, mut new) = (old.collect::<Vec<_>>(), Vec::new());
    new.extend(old.iter().map(|successor| destination(ir, successor).unwrap_or_else(|| successor.clone())));
    if new == old { Ok(()) } else { ir.set_successors(branch, &new) }
}
