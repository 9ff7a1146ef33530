//! The simplifications of one block that hold for every dialect.

use kirin_core::traits::Jump;
use kirin_core::{Block, Ir, Position, Result, Value};

pub(super) fn simplify(ir: &mut Ir, block: Block) -> Result<()> {
    if ir.entry_block(ir.parent_region(block)) == Some(block) {
        return Ok(());
    }

    for (index, argument) in ir.arguments(block).enumerate().collect::<Vec<_>>() {
        if let Some(only) = only_incoming(ir, block, index, argument) {
            ir.replace_uses(argument, only)?;
        }
    }
    merge_into_predecessor(ir, block)
}

/// The value that every branch passes for `argument`, leaving aside those that pass it on unchanged.
fn only_incoming(ir: &Ir, block: Block, index: usize, argument: Value) -> Option<Value> {
    let passed = ir.predecessors(block).map(|branch| branch.stmt.successor(branch.index).1.get(index));
    let mut others = passed.filter(|&value| value != Some(argument));
    let first = others.next().filter(|_| ir.is_used(argument))??;
    (ir.ty(first).is_compatible_with(ir.ty(argument)) && others.all(|value| value == Some(first))).then_some(first)
}

pub(super) fn merge_into_predecessor(ir: &mut Ir, block: Block) -> Result<()> {
    let jump = ir
        .single_predecessor(block)
        .map(|branch| branch.stmt)
        .filter(|jump| jump.has_trait::<Jump>() && !jump.has_unknown_properties());
    let Some((jump, predecessor)) = jump.and_then(|jump| Some((jump, jump.parent_block()?))) else { return Ok(()) };
    let passed: Vec<Value> = jump.successor(0).1.collect();

    ir.delete(jump.id())?;
    ir.inline_block(block, Position::End(predecessor), &passed)
}
