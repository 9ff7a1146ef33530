//! The simplifications of one block that hold for every dialect.

use kirin_core::traits::Jump;
use kirin_core::{Block, Ir, Position, Result, Value};
use smallvec::SmallVec;

/// Replaces each argument for which every branch passes the same value: a trivial phi node.
pub(super) fn replace_redundant_arguments(ir: &mut Ir, block: Block) -> Result<()> {
    if ir.arguments(block).is_empty() || ir.entry_block(ir.parent_region(block)) == Some(block) {
        return Ok(());
    }
    let mut index = 0;
    while let Some(argument) = ir.arguments(block).get(index) {
        if ir.is_used(argument)
            && let Some(only) = only_incoming(ir, block, index, argument)
        {
            ir.replace_uses(argument, only)?;
        }
        index += 1;
    }
    Ok(())
}

/// The value that every branch passes for `argument`, leaving aside those that pass it on unchanged.
fn only_incoming(ir: &Ir, block: Block, index: usize, argument: Value) -> Option<Value> {
    let mut only = None;
    for branch in ir.predecessors(block) {
        let (_, passed) = branch.stmt.successor(branch.index);
        let value = passed.get(index)?;
        if value != argument && *only.get_or_insert(value) != value {
            return None;
        }
    }
    only.filter(|&only| ir.ty(only).is_compatible_with(ir.ty(argument)))
}

/// Appends the block to its predecessor, if that is the only one and has no other successor.
pub(super) fn merge_into_predecessor(ir: &mut Ir, block: Block) -> Result<()> {
    let Some(edge) = ir.single_predecessor(block) else { return Ok(()) };
    let jump = edge.stmt;
    let Some(predecessor) = jump.parent_block() else { return Ok(()) };
    if jump.successors().len() > 1 || !jump.has_trait::<Jump>() || jump.has_unknown_properties() {
        return Ok(());
    }
    let (_, passed) = jump.successor(0);
    let passed: SmallVec<[Value; 4]> = passed.collect();
    ir.delete(jump.id())?;
    ir.inline_block(block, Position::End(predecessor), &passed)
}
