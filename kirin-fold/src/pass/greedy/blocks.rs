//! The simplifications of one block that hold for every dialect.

use kirin_core::traits::Jump;
use kirin_core::{Block, Ir, Position, Result, StmtRef, Value};
use rustc_hash::FxHashMap;

pub(super) fn simplify(ir: &mut Ir, block: Block) -> Result<()> {
    if ir.entry_block(ir.parent_region(block)) == Some(block) {
        return Ok(());
    }
    if ir.predecessors(block).next().is_none() {
        // If a loop that was cut off still uses their values, the blocks wait for the next sweep.
        return ir.delete_blocks(&orphans(ir, block)).or(Ok(()));
    }
    for (index, argument) in ir.arguments(block).enumerate().collect::<Vec<_>>() {
        if let Some(only) = only_incoming(ir, block, index, argument) {
            ir.replace_uses(argument, only)?;
        }
    }
    merge_into_predecessor(ir, block)
}

/// `block`, and the blocks that only it leads to.
fn orphans(ir: &Ir, block: Block) -> Vec<Block> {
    let (mut orphans, mut lost_edges, mut next) = (vec![block], FxHashMap::default(), 0);
    while let Some(&orphan) = orphans.get(next) {
        for (target, _) in ir.last_stmt(orphan).into_iter().flat_map(StmtRef::successors) {
            let lost: &mut usize = lost_edges.entry(target).or_default();
            *lost += 1;
            // A block with many predecessors is not counted out each time; it gets its own turn once it has none.
            if *lost <= 4 && ir.predecessors(target).nth(*lost).is_none() {
                orphans.push(target);
            }
        }
        next += 1;
    }
    orphans
}

/// The value that every branch passes for `argument`, leaving aside those that pass it on unchanged.
fn only_incoming(ir: &Ir, block: Block, index: usize, argument: Value) -> Option<Value> {
    let passed = ir.predecessors(block).map(|branch| branch.stmt.successor(branch.index).1.get(index));
    let mut others = passed.filter(|&value| value != Some(argument));
    let first = others.next().filter(|_| ir.is_used(argument))??;
    (ir.ty(first).is_compatible_with(ir.ty(argument)) && others.all(|value| value == Some(first))).then_some(first)
}

fn merge_into_predecessor(ir: &mut Ir, block: Block) -> Result<()> {
    let jump = ir.single_predecessor(block).map(|branch| branch.stmt).filter(|jump| jump.has_trait::<Jump>());
    let Some((jump, predecessor)) = jump.and_then(|jump| Some((jump, jump.parent_block()?))) else { return Ok(()) };
    let passed: Vec<Value> = jump.successor(0).1.collect();
    // Only in unreachable code can a block be its own predecessor, or be passed its own values.
    if predecessor == block || passed.iter().any(|&value| ir.defining_block(value) == Some(block)) {
        return Ok(());
    }
    ir.delete(jump.id())?;
    ir.inline_block(block, Position::End(predecessor), &passed)
}
