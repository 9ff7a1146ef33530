//! Reads and edits the edges between blocks.

use std::collections::BTreeMap;

use kirin_core::{Definition, Result};
use kirin_fold::prelude::*;

/// Phi translation: `values`, with each argument of the target of `edge` replaced by what the edge passes for it.
pub(super) fn translate(ir: &Ir, edge: &Successor, values: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let passed = |value| match ir.definition(value) {
        Definition::Argument(block, index) if block == edge.block => edge.arguments[index],
        _ => value,
    };
    values.into_iter().map(passed).collect()
}

/// A new successor for one edge.
pub(super) struct Redirect {
    pub branch: Stmt,
    /// The position of the edge among the successors of `branch`.
    pub index: usize,
    pub successor: Successor,
}

/// Edits each branch once, however many of its edges change, so that a wide switch costs linear time.
pub(super) fn redirect_all(ir: &mut Ir, redirects: Vec<Redirect>) -> Result<()> {
    let mut changed = BTreeMap::new();
    for Redirect { branch, index, successor } in redirects {
        let successors = changed.entry(branch).or_insert_with(|| ir.stmt(branch).to_successors());
        successors[index] = successor;
    }
    for (branch, successors) in changed {
        ir.set_successors(branch, &successors)?;
    }
    Ok(())
}
