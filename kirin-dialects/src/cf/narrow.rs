//! Narrows the block arguments to which every branch passes an extension or a small constant.

use kirin_core::Result;
use kirin_fold::prelude::*;

use super::chain::{extended, unextended};
use super::thread::redirect;
use crate::arith::{CmpI, ExtSI, ExtUI, TruncI};

/// How many ways in are searched for an extension. Every edit of one of very many has the block looked at again.
const SAMPLED_WAYS: usize = 256;

pub(super) fn narrow_arguments(ir: &mut Rewriter<'_>) -> Result<()> {
    // Only a block's first way looks, so that the work is linear.
    let is_first =
        |index, block| ir.predecessors(block).next().is_some_and(|way| (way.stmt, way.index) == (ir.current(), index));
    let targets =
        ir.current().successors().enumerate().filter_map(|(index, (block, _))| is_first(index, block).then_some(block));
    let targets: Vec<Block> = targets.collect();
    for block in targets {
        (0..ir.arguments(block).len()).try_for_each(|index| narrow(ir, block, index).unwrap_or(Ok(())))?;
    }
    Ok(())
}

fn narrow(ir: &mut Ir, block: Block, index: usize) -> Option<Result<()>> {
    let argument = ir.arguments(block).get(index)?;
    let ways = ir.predecessors(block).map(|way| {
        let passed = way.stmt.successor(way.index).1.get(index).filter(|_| !way.stmt.has_unknown_properties());
        Some((way.stmt.id(), way.index, passed?))
    });
    let first @ (sample, is_signed) = ways.clone().take(SAMPLED_WAYS).find_map(|way| extended(ir, way?.2))?;
    let ways: Vec<(Stmt, usize, Value)> = ways.collect::<Option<_>>()?;
    let (ty, wide) = (ir.ty(sample).clone(), ir.ty(argument).clone());
    let narrowed = |value| match extended(ir, value) {
        Some((input, sign)) => (sign == is_signed && *ir.ty(input) == ty).then(|| Operand::from(input)),
        None => Some(Constant::new(ty.clone(), unextended(ir, &ir.constant(value)?.splat()?, first)?).into()),
    };
    let passed: Vec<Operand> = ways.iter().map(|way| narrowed(way.2)).collect::<Option<_>>()?;
    let is_narrow_use =
        |user: StmtRef<'_>| user.is::<TruncI>() || user.cast().is_some_and(|cmp: CmpI| ir.constant(cmp.rhs).is_some());
    let spared = ways.iter().filter(|way| ir.has_one_use(way.2) && ir.constant(way.2).is_none()).count();
    let pays = ir.is_used(argument) && (spared > 1 || ir.uses(argument).all(|found| is_narrow_use(found.stmt)));
    let edit = |ir: &mut Ir| {
        let new = ir.add_argument(block, ty.clone());
        let mut longer = Vec::new();
        for (&(branch, way, _), value) in ways.iter().zip(passed) {
            let value = ir.emit(Position::Before(branch), value)?;
            longer.push((branch, way, Successor::new(block, ir.stmt(branch).successor(way).1.chain([value]))));
        }
        redirect(ir, longer)?;
        let widened = if is_signed { ExtSI::new(new, wide).erase() } else { ExtUI::new(new, wide).erase() };
        let widened = ir.emit(Position::Start(block), widened)?;
        ir.replace_uses(argument, widened)
    };
    pays.then(|| edit(ir))
}
