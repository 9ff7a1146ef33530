//! Tells the ill-typed statements that can run from those that cannot.
//!
//! Inference follows both edges of every branch. So once `scale(x, k=None)` is inlined, it finds fault with the `x * k`
//! under `if k is not None`. Which edges can be taken is what the optimizer works out anyway, so a copy of the module
//! is simplified, and only the faults that are left in it count. A module without faults is not copied.

use std::collections::{HashMap, HashSet};

use kirin_core::interp::Solution;
use kirin_core::prelude::*;
use kirin_fold::{Optimizer, Pipeline};

use super::own_stmts;
use crate::PyType;
use crate::dialects::assert::Assert;

/// The passes that decide branches, also those of loops whose body never runs.
const SIMPLIFY: &str = "any(canonicalize, sccp, unroll, canonicalize)";

/// In the copy, the attribute of a statement that never finishes: its position in a walk of the original.
const NEVER_FINISHES: &str = "py.never_finishes";

/// The statements that `solution` finds fault with, and that a call of their function may get to.
pub(super) fn reachable_faults(ir: &Ir, solution: &Solution<PyType>) -> Result<HashSet<Stmt>, Error> {
    let stmts: Vec<StmtRef<'_>> = ir.root().walk().collect();
    if stmts.iter().all(|stmt| solution.fault(stmt.id()).is_none()) {
        return Ok(HashSet::new());
    }

    let mut copy = ir.clone();
    let mut positions = HashMap::new();
    for (position, copied) in copy.root().walk().enumerate() {
        if never_finishes(stmts[position], solution) {
            positions.insert(copied.id(), position as i64);
        }
    }
    label(&mut copy, &positions)?;
    Pipeline::parse(SIMPLIFY, &kirin_fold::standard_passes())?.run(&Optimizer::new(ir.group()), &mut copy)?;

    let reached = reached_labels(&copy).into_iter().filter_map(|position| stmts.get(position));
    Ok(reached.map(|stmt| stmt.id()).filter(|&stmt| solution.fault(stmt).is_some()).collect())
}

/// Whether `stmt` is ill-typed, is a `raise`, or calls a function that does not return.
fn never_finishes(stmt: StmtRef<'_>, solution: &Solution<PyType>) -> bool {
    let gives_nothing = !stmt.results().is_empty() && stmt.results().all(|result| solution.get(result).is_none());
    solution.fault(stmt.id()).is_some() || (gives_nothing && !stmt.is_pure())
}

fn label(ir: &mut Ir, positions: &HashMap<Stmt, i64>) -> Result<(), Error> {
    let stmts: Vec<Stmt> = own_stmts(ir).map(StmtRef::id).collect();
    for stmt in stmts {
        if let Some(position) = positions.get(&stmt) {
            ir.set_attribute(stmt, NEVER_FINISHES, Some(position.to_attr()))?;
        }
    }
    for nested in ir.nested_mut() {
        label(nested, positions)?;
    }
    Ok(())
}

/// Searches the control flow from the entry of every function, and gives the labels at which it stops.
fn reached_labels(module: &Ir) -> Vec<usize> {
    let mut labels = Vec::new();
    let mut visited = HashSet::new();
    let mut pending: Vec<(&Ir, Block)> = Vec::from_iter(module.body_block().map(|block| (module, block)));
    while let Some((ir, block)) = pending.pop() {
        if !visited.insert(block) {
            continue;
        }
        for stmt in ir.stmts(block) {
            let body = stmt.body();
            pending.extend(stmt.regions().filter_map(|region| body.entry_block(region)).map(|entry| (body, entry)));
            if let Some(position) = stmt.extra_attributes().get(NEVER_FINISHES).and_then(i64::from_attr) {
                labels.push(position as usize);
                break;
            }
            if stmt.cast::<Assert>().is_some_and(|assert| assert.known_outcome(ir) == Some(false)) {
                break;
            }
            pending.extend(stmt.successors().map(|(successor, _)| (ir, successor)));
        }
    }
    labels
}
