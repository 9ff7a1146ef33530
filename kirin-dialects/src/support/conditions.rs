//! What the branches of `cf` and `scf` share: how conditions are related, and when an arm can do without one.

use kirin_fold::prelude::*;

use crate::arith::{CmpI, XOrI};

pub(crate) const TRUE_OR_FALSE: traits::Selector =
    traits::Selector(|_| [1, 0].map(|bit| Some(Int::new(1, bit))).into());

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

/// The most statements of one arm that may run where they were not needed.
const MOST_SPECULATED: usize = 8;

/// The statements of `block` but the last, if they are few and may run anywhere.
pub(crate) fn speculated(ir: &Ir, block: Block) -> Option<Vec<Stmt>> {
    let stmts = ir.stmts(block).take_while(|stmt| stmt.next().is_some()).take(MOST_SPECULATED + 1);
    let stmts: Vec<Stmt> = stmts
        .map(|stmt| (stmt.regions().len() == 0 && stmt.is_speculatable()).then(|| stmt.id()))
        .collect::<Option<_>>()?;
    (stmts.len() <= MOST_SPECULATED).then_some(stmts)
}

/// Whether the two are numbers of one type. Selecting an address would hide it from the passes over memory.
pub(crate) fn is_selectable(ir: &Ir, a: Value, b: Value) -> bool {
    let ty = ir.ty(a);
    ty == ir.ty(b) && ty.element().bit_width().is_some() && (!ty.is_shaped() || ty.is_vector())
}
