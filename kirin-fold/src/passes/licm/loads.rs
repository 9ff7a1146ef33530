//! Moves loads out of the loops that do not write what they read.
//!
//! A load can fail, so it leaves only if it was sure to run anyway, or if its cell is sure to exist.

use kirin_core::memory::Access;
use kirin_core::traits::{AlwaysEntered, Loop};
use kirin_core::{Ir, Position, Result, Stmt, StmtRef};

use crate::alias::{AliasAnalysis, CalleeEffects, Effect, LastClobber, MemoryAccess, Origin, only_runs_its_regions};

/// Tells whether any load moved.
pub(super) fn hoist(ir: &mut Ir, callees: &CalleeEffects) -> Result<bool> {
    if !ir.has_memory() {
        return Ok(false);
    }
    let aliases = AliasAnalysis::new(ir, callees);
    let is_loop =
        |stmt: &StmtRef<'_>| ir.has_stmt(stmt.id()) && stmt.has_trait::<Loop>() && only_runs_its_regions(*stmt);
    // Inner loops come first, so that a load can leave several.
    let loops: Vec<Stmt> = ir.root().walk().without_self().region_first().filter(is_loop).map(StmtRef::id).collect();
    let mut has_moved = false;
    for id in loops {
        for load in invariant_loads(ir.stmt(id), &aliases) {
            ir.move_stmt(load, Position::Before(id))?;
            has_moved = true;
        }
    }
    Ok(has_moved)
}

fn invariant_loads(repeat: StmtRef<'_>, aliases: &AliasAnalysis) -> Vec<Stmt> {
    let ir = repeat.ir();
    let Some(body) = repeat.regions().next().and_then(|region| ir.single_block(region)) else { return Vec::new() };
    let mut writes = LastClobber::new(aliases);
    for access in aliases.accesses_within(repeat) {
        if access.effect != Effect::Read {
            writes.record(access);
        }
    }
    let mut is_sure_to_run = repeat.get_trait().is_some_and(|AlwaysEntered(is_entered)| is_entered(repeat));
    let mut loads = Vec::new();
    for stmt in ir.stmts(body) {
        if let Some(load) = aliases.cell_access(stmt)
            && load.access.effect == Effect::Read
            && stmt.operands().all(|operand| ir.defining_block(operand) != Some(body))
            && writes.last(load.access) == 0
            && (is_sure_to_run || cannot_fail(stmt, load.access, aliases))
        {
            loads.push(stmt.id());
        }
        // A call may never return, and a loop never end.
        is_sure_to_run &= stmt.has_memory_marks() || stmt.is_removable();
    }
    loads
}

fn cannot_fail(load: StmtRef<'_>, access: MemoryAccess, aliases: &AliasAnalysis) -> bool {
    let object = aliases.object(access.object);
    let is_alive = object.origin == Origin::Global || (object.origin == Origin::Private && !object.is_freed);
    is_alive && load.as_trait::<dyn Access>().is_some_and(|load_of| load_of.is_in_bounds(load.ir()))
}
