//! Passes over loads, stores and allocations, for any dialect whose fields are marked.

mod forward;
pub(crate) mod invariant;
mod overwritten;
mod placement;
pub(crate) mod promote;
pub(crate) mod unread;

use kirin_core::__private::methods::*;
use kirin_core::{Ir, Result};

use crate::analysis::memory::Memory;
use crate::analysis::memory::callees::Callees;

/// How often a pass takes turns with those that simplify indices. The limit keeps time linear.
pub(super) const MEMORY_ROUNDS: usize = 6;

/// Gives loads the values that are known to be there. Returns whether anything changed.
pub(super) fn merge_loads(ir: &mut Ir, callees: &Callees) -> Result<bool> {
    if !ir.has_memory() {
        return Ok(false);
    }
    let memory = Memory::new(ir, callees);
    forward::run(ir, &memory)
}

/// Merges loads, and deletes the stores that nothing can see. Returns whether anything changed.
pub(super) fn optimize(ir: &mut Ir, callees: &Callees) -> Result<bool> {
    if !ir.has_memory() {
        return Ok(false);
    }
    let has_merged = merge_loads(ir, callees)?;
    let unseen = overwritten::find(ir, &Memory::new(ir, callees));
    unseen.iter().try_for_each(|&store| ir.delete(store))?;
    Ok(has_merged || !unseen.is_empty())
}
