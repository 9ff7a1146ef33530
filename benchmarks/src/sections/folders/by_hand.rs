//! The same rules straight on the IR: one function a statement, as someone after speed would write them.

use kirin_core::{Constant, Int, Ir, Result, Statement, Value, dialect};
use kirin_fold::{Rewrite, Rewriter, Rewrites};

use super::ring::{Add, Ring, Sub};

#[dialect(name = "by_hand", requires(Ring), rewrites(ADD, SUB))]
pub struct ByHand;

static ADD: Rewrites<Add> = Rewrites::new(&[Rewrite::new("all", |add, ir| replace(fold_add(add, ir), ir))]);
static SUB: Rewrites<Sub> = Rewrites::new(&[Rewrite::new("all", |sub, ir| replace(fold_sub(sub, ir), ir))]);

fn fold_add(add: &Add, ir: &Ir) -> Option<Value> {
    [(add.lhs, add.rhs), (add.rhs, add.lhs)].into_iter().find_map(|(x, y)| {
        if is_zero(ir, y) {
            return Some(x);
        }
        definition::<Sub>(ir, x).filter(|sub| sub.rhs == y).map(|sub| sub.lhs)
    })
}

fn fold_sub(sub: &Sub, ir: &Ir) -> Option<Value> {
    if is_zero(ir, sub.rhs) {
        return Some(sub.lhs);
    }
    match definition::<Add>(ir, sub.lhs) {
        Some(add) if add.rhs == sub.rhs => Some(add.lhs),
        Some(add) if add.lhs == sub.rhs => Some(add.rhs),
        _ => definition::<Sub>(ir, sub.rhs).filter(|inner| inner.lhs == sub.lhs).map(|inner| inner.rhs),
    }
}

fn definition<S: Statement>(ir: &Ir, value: Value) -> Option<S> {
    ir.defining_stmt(value)?.cast()
}

fn is_zero(ir: &Ir, value: Value) -> bool {
    ir.constant(value).and_then(Constant::splat::<Int>).is_some_and(|int| int.is_zero())
}

fn replace(value: Option<Value>, ir: &mut Rewriter<'_>) -> Result<()> {
    value.map_or(Ok(()), |value| ir.replace_with_values(&[value]))
}
