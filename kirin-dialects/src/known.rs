//! Puts a constant in place of a value where control flow has decided it.

use kirin_core::{Result, Use};
use kirin_fold::prelude::*;

use crate::arith::{CmpI, XOrI};

/// How many uses of a value are looked at, and how many blocks are climbed from each. This keeps the work linear.
const REACH: usize = 32;

/// Whether every path to `stmt` is seen to pass through `block`.
fn is_under(stmt: StmtRef<'_>, block: Block) -> bool {
    let ir = stmt.ir();
    let above = |&below: &Block| match ir.single_predecessor(below) {
        Some(branch) => branch.stmt.parent_block(),
        None => {
            let region = Some(ir.parent_region(below)).filter(|&region| ir.entry_block(region) == Some(below))?;
            ir.parent_stmt(region)?.parent_block()
        }
    };
    std::iter::successors(stmt.parent_block(), above).take(REACH).any(|passed| passed == block)
}

/// Uses `constant` for `value` in `block` and below it.
pub(crate) fn assume(ir: &mut Rewriter<'_>, value: Value, constant: Constant, block: Block) -> Result<()> {
    let place = |found: Use<'_>| (found.stmt.id(), found.index);
    let uses: Vec<(Stmt, usize)> = if ir.constant(value).is_some() {
        Vec::new()
    } else if ir.uses(value).nth(REACH).is_none() {
        ir.uses(value).filter(|found| is_under(found.stmt, block)).map(place).collect()
    } else {
        let operands = ir
            .stmts(block)
            .flat_map(StmtRef::walk)
            .flat_map(|stmt| stmt.operands().enumerate().map(move |operand| (stmt, operand)));
        operands.filter(|&(_, (_, operand))| operand == value).map(|(stmt, (index, _))| (stmt.id(), index)).collect()
    };
    if !uses.is_empty() {
        let known = ir.value(constant)?;
        uses.into_iter().for_each(|(stmt, index)| ir.set_operand(stmt, index, known));
    }
    Ok(())
}

/// The condition that `condition` is the negation of.
pub(crate) fn negated(ir: &Ir, condition: Value) -> Option<Value> {
    let not = ir.defining_stmt(condition)?.cast::<XOrI>()?;
    ir.constant(not.rhs)?.splat::<bool>()?.then_some(not.lhs)
}

/// Whether `other` asks the same as `cmp` (`true`) or the opposite (`false`).
fn agreement(cmp: &CmpI, other: &CmpI) -> Option<bool> {
    let predicate = match (other.lhs, other.rhs) {
        operands if operands == (cmp.lhs, cmp.rhs) => other.predicate,
        operands if operands == (cmp.rhs, cmp.lhs) => other.predicate.swapped(),
        _ => return None,
    };
    (predicate == cmp.predicate || predicate == cmp.predicate.negated()).then_some(predicate == cmp.predicate)
}

/// Whether two conditions are always the same (`true`) or always opposite (`false`).
pub(crate) fn relation(ir: &Ir, first: Value, second: Value) -> Option<bool> {
    if first == second || negated(ir, first) == Some(second) || negated(ir, second) == Some(first) {
        return Some(first == second);
    }
    agreement(&ir.defining_stmt(first)?.cast()?, &ir.defining_stmt(second)?.cast()?)
}

/// Uses that `condition` is `truth` in `block`, for it and for the comparisons that ask the same or the opposite.
/// `inside` gives what a value that the condition compares is called there.
pub(crate) fn assume_condition(
    ir: &mut Rewriter<'_>,
    condition: Value,
    truth: bool,
    block: Block,
    inside: impl Fn(Value) -> Value,
) -> Result<()> {
    let mut decided = vec![(inside(condition), truth)];
    if let Some(cmp) = ir.defining_stmt(condition).and_then(StmtRef::cast::<CmpI>) {
        let cmp = CmpI { lhs: inside(cmp.lhs), rhs: inside(cmp.rhs), ..cmp };
        let others = ir.uses(cmp.lhs).take(REACH).filter_map(|found| found.stmt.cast::<CmpI>());
        decided.extend(
            others
                .filter(|other| other.result != condition)
                .filter_map(|other| Some((other.result, agreement(&cmp, &other)? == truth))),
        );
    }
    decided.into_iter().try_for_each(|(value, truth)| assume(ir, value, truth.into(), block))
}
