//! Deletes the allocations whose contents nothing needs, with all that writes and frees them.

use kirin_core::__private::mark;
use kirin_core::__private::methods::*;
use kirin_core::{Ir, Result, Stmt, StmtRef};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::foreign::is_kept;
use crate::analysis::memory::callees::Callees;
use crate::analysis::memory::{Class, Effect, Memory};

/// Every block must be reachable.
pub(crate) fn run(ir: &mut Ir) -> Result<()> {
    if !ir.has_memory() {
        return Ok(());
    }
    let memory = Memory::new(ir, &Callees::default());
    let stmts = || ir.root().walk().without_self().filter(|stmt| ir.has_stmt(stmt.id()));
    // A write is needed once its allocation is, and anything else that needs the allocation may read it.
    let (mut writers, mut pending) = (FxHashMap::<Stmt, Vec<StmtRef<'_>>>::default(), Vec::new());
    for stmt in stmts() {
        let writes = memory.touches(stmt.id()).iter().filter(|touch| touch.effect != Effect::Read);
        let mut targets = writes.map(|touch| &memory.roots[touch.root]);
        let is_plain = !stmt.has_structure() && !stmt.is_terminator() && !is_kept(stmt);
        if is_plain
            && stmt.info().marks & mark::EFFECTS != 0
            && targets.clone().all(|root| root.class == Class::Private)
        {
            targets
                .by_ref()
                .filter_map(|root| root.allocation)
                .for_each(|own| writers.entry(own).or_default().push(stmt));
        } else if !is_plain || !stmt.is_removable() {
            pending.push(stmt);
        }
    }
    let mut needed = FxHashSet::default();
    while let Some(stmt) = pending.pop() {
        if needed.insert(stmt.id()) {
            pending.extend(stmt.operands().filter_map(|operand| ir.defining_stmt(operand)));
            pending.extend(writers.remove(&stmt.id()).into_iter().flatten());
        }
    }
    let dead: Vec<Stmt> = stmts().map(StmtRef::id).filter(|stmt| !needed.contains(stmt)).collect();
    dead.iter().for_each(|&stmt| ir.drop_references(stmt));
    dead.iter().try_for_each(|&stmt| ir.delete(stmt))
}
