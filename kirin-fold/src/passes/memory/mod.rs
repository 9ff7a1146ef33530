//! Passes over loads, stores and allocations, for any dialect whose fields are marked.

mod dead_stores;
mod forward;
mod placement;
mod promote;

use kirin_core::{Ir, Result};

use crate::PassContext;
pub(super) use dead_stores::remove_dead_stores;
pub(super) use forward::forward_loads;
pub(super) use promote::promote;

/// How often a pass takes turns with those that simplify indices. The limit keeps time linear.
pub(super) const MEMORY_ROUNDS: usize = 6;

/// Promotes the allocations of at most `most_cells` cells, until none is left.
pub(super) fn run_promotion(ir: &mut Ir, most_cells: usize, context: &mut PassContext<'_>) -> Result<()> {
    // A slot that held the address of another had let it escape.
    for _ in 0..MEMORY_ROUNDS {
        if !promote(ir, most_cells)? {
            break;
        }
        context.changed("promoted allocations", ir.root().location());
    }
    Ok(())
}
