//! What the branches of `cf` and `scf` share: how two conditions are related, and which arms can be speculated.

use kirin_fold::prelude::*;

use crate::arith::{CmpI, XOrI};

/// The selector of a statement whose first edge is taken on `true`, and whose second on `false`.
pub(crate) const TRUE_OR_FALSE: traits::Selector =
    traits::Selector(|_| [1, 0].map(|bit| Some(Int::new(1, bit))).into());

/// The condition that `condition` is the negation of.
pub(crate) fn negated(ir: &Ir, condition: Value) -> Option<Value> {
    let not = ir.defining_stmt(condition)?.cast::<XOrI>()?;
    let is_true = ir.constant(not.rhs)?.splat::<bool>()?;
    is_true.then_some(not.lhs)
}

/// How two conditions are always related.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    Same,
    Opposite,
}

pub(crate) fn relation(ir: &Ir, first: Value, second: Value) -> Option<Relation> {
    if first == second {
        return Some(Relation::Same);
    }
    if negated(ir, first) == Some(second) || negated(ir, second) == Some(first) {
        return Some(Relation::Opposite);
    }
    let first = ir.defining_stmt(first)?.cast::<CmpI>()?;
    let second = ir.defining_stmt(second)?.cast::<CmpI>()?;
    let predicate = if second.lhs == first.lhs && second.rhs == first.rhs {
        second.predicate
    } else if second.lhs == first.rhs && second.rhs == first.lhs {
        second.predicate.swapped()
    } else {
        return None;
    };
    if predicate == first.predicate {
        Some(Relation::Same)
    } else if predicate == first.predicate.negated() {
        Some(Relation::Opposite)
    } else {
        None
    }
}

/// The most statements of one arm that are speculated.
const MOST_SPECULATED: usize = 8;

/// The statements of `block` before its terminator, if they are few and can all be speculated.
pub(crate) fn speculatable_body(ir: &Ir, block: Block) -> Option<Vec<Stmt>> {
    let mut stmts = Vec::new();
    for stmt in ir.stmts(block).take_while(|stmt| stmt.next().is_some()) {
        if stmts.len() == MOST_SPECULATED || stmt.regions().len() > 0 || !stmt.is_speculatable() {
            return None;
        }
        stmts.push(stmt.id());
    }
    Some(stmts)
}

/// Whether the two are numbers of one type. Selecting an address would hide it from the passes over memory.
pub(crate) fn is_selectable(ir: &Ir, a: Value, b: Value) -> bool {
    let ty = ir.ty(a);
    ty == ir.ty(b) && ty.element().bit_width().is_some() && (!ty.is_shaped() || ty.is_vector())
}
