//! Deletes the private allocations whose contents nothing needs, with all that writes and frees them.
//!
//! This is mark and sweep. A statement whose only side effects are on private allocations is not live by itself. It
//! becomes so with one of those allocations, since whatever needs an allocation may read it.

use kirin_core::__engine::{StmtRefInternals, mark};
use kirin_core::{Ir, Result, Stmt, StmtRef};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::alias::{AliasAnalysis, CalleeEffects, Effect, Origin};

/// Every block must be reachable.
pub(super) fn remove_unread(ir: &mut Ir) -> Result<()> {
    if !ir.has_memory() {
        return Ok(());
    }
    let aliases = AliasAnalysis::new(ir, &CalleeEffects::default());
    let stmts = || ir.root().walk().without_self().filter(|stmt| ir.has_stmt(stmt.id()));
    // By the allocation that they write or free.
    let mut writers: FxHashMap<Stmt, Vec<StmtRef<'_>>> = FxHashMap::default();
    let mut pending: Vec<StmtRef<'_>> = Vec::new();
    for stmt in stmts() {
        let writes = aliases.accesses(stmt.id()).iter().filter(|access| access.effect != Effect::Read);
        let targets = writes.map(|access| aliases.object(access.object));
        let is_plain = !stmt.has_structure() && !stmt.is_terminator() && !stmt.is_pinned_by_unknown();
        let has_effect_marks = stmt.info().marks & mark::EFFECTS != 0;
        if is_plain && has_effect_marks && targets.clone().all(|object| object.origin == Origin::Private) {
            for allocation in targets.filter_map(|object| object.allocation) {
                writers.entry(allocation).or_default().push(stmt);
            }
        } else if !is_plain || !stmt.is_removable() {
            pending.push(stmt);
        }
    }
    let mut live = FxHashSet::default();
    while let Some(stmt) = pending.pop() {
        if live.insert(stmt.id()) {
            pending.extend(stmt.operands().filter_map(|operand| ir.defining_stmt(operand)));
            pending.extend(writers.remove(&stmt.id()).into_iter().flatten());
        }
    }
    let dead: Vec<Stmt> = stmts().map(StmtRef::id).filter(|stmt| !live.contains(stmt)).collect();
    super::delete_together(ir, &dead)
}
