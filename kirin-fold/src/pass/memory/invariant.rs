//! Moves loads out of the loops that do not change what they read.

use kirin_core::__private::methods::*;
use kirin_core::memory::Access;
use kirin_core::traits::{AlwaysEntered, Loop};
use kirin_core::{Ir, Position, Result, Stmt, StmtRef};

use crate::analysis::memory::callees::Callees;
use crate::analysis::memory::clock::Clock;
use crate::analysis::memory::{Class, Effect, Memory, is_transparent};

/// Returns whether it moved any.
pub(crate) fn run(ir: &mut Ir, callees: &Callees) -> Result<bool> {
    if !ir.has_memory() {
        return Ok(false);
    }
    let (memory, mut has_moved) = (Memory::new(ir, callees), false);
    let is_loop = |stmt: &StmtRef<'_>| ir.has_stmt(stmt.id()) && stmt.has_trait::<Loop>() && is_transparent(*stmt);
    let loops: Vec<Stmt> = ir.root().walk().without_self().region_first().filter(is_loop).map(StmtRef::id).collect();
    for repeat in loops {
        for load in invariant_loads(ir.stmt(repeat), &memory) {
            ir.move_stmt(load, Position::Before(repeat))?;
            has_moved = true;
        }
    }
    Ok(has_moved)
}

fn invariant_loads(repeat: StmtRef<'_>, memory: &Memory) -> Vec<Stmt> {
    let (ir, mut writes) = (repeat.ir(), Clock::new(memory));
    memory.touches_within(repeat).filter(|touch| touch.effect != Effect::Read).for_each(|write| writes.record(write));
    let Some(body) = repeat.regions().next().and_then(|region| ir.single_block(region)) else { return Vec::new() };
    let (mut is_reached, mut loads) =
        (repeat.get_trait::<AlwaysEntered>().is_some_and(|test| test.0(repeat)), Vec::new());
    for stmt in ir.stmts(body) {
        if let Some((read, ..)) = memory.access(stmt).filter(|(touch, ..)| touch.effect == Effect::Read) {
            let root = &memory.roots[read.root];
            let is_alive = root.class == Class::Global || (root.class == Class::Private && !root.is_freed);
            let cannot_fail =
                || is_alive && stmt.as_trait::<dyn Access>().is_some_and(|access| access.is_in_bounds(ir));
            let is_invariant = stmt.operands().all(|operand| ir.defining_block(operand) != Some(body));
            loads
                .extend((is_invariant && writes.last(read) == 0 && (is_reached || cannot_fail())).then_some(stmt.id()));
        }
        // A call may never return, and a loop never end.
        is_reached &= stmt.info().marks != 0 || stmt.is_removable();
    }
    loads
}
