//! Loop-invariant code motion (LICM).
//!
//! A speculatable statement moves to just before the outermost loop that defines none of its operands. It may then run
//! although the loop does not, which is what speculatable allows. Statements are taken in dominator order, so a whole
//! chain leaves in one walk.

mod loads;

use kirin_core::traits::Loop;
use kirin_core::{Block, EntityMap, Ir, Position, Result, Stmt, StmtRef};

use super::memory::MEMORY_ROUNDS;
use crate::cfg::{DominatorWalk, WalkStep};
use crate::{Loops, PassContext};

/// How many loops of branches a statement leaves in one step.
const MOST_LOOPS: usize = 64;

pub(super) fn run(ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
    hoist_speculatable(ir, context)?;
    // A load that has left may make more statements invariant, and those the index of another load.
    for _ in 0..MEMORY_ROUNDS {
        if !loads::hoist(ir, context.callee_effects())? {
            break;
        }
        hoist_speculatable(ir, context)?;
    }
    Ok(())
}

fn hoist_speculatable(ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
    // Each sort of loop can hold the other.
    loop {
        hoist_from_loop_statements(ir)?;
        if !hoist_from_branch_loops(ir, context)? {
            return Ok(());
        }
    }
}

fn can_move(stmt: StmtRef<'_>) -> bool {
    !stmt.is_terminator() && stmt.is_speculatable() && !stmt.is_pinned_by_unknown()
}

/// The blocks that define what `stmt` needs from outside itself.
fn operand_blocks(stmt: StmtRef<'_>) -> impl Iterator<Item = Block> {
    let ir = stmt.ir();
    let operands = stmt.walk().flat_map(StmtRef::operands).filter(|&value| ir.has_value(value));
    let blocks = operands.filter_map(|value| ir.defining_block(value));
    blocks.filter(move |&block| !stmt.own_regions().any(|region| ir.encloses(region, block)))
}

/// Tells whether any statement moved.
fn hoist_from_branch_loops(ir: &mut Ir, context: &mut PassContext<'_>) -> Result<bool> {
    let walk = DominatorWalk::new(ir);
    if !walk.has_branches() {
        return Ok(false);
    }
    let loops = context.analysis::<Loops>(ir);
    let mut has_moved = false;
    for id in walk.stmts() {
        let stmt = ir.stmt(id);
        let Some(branch) = outermost_preheader(stmt, &loops).and_then(|preheader| ir.last_stmt(preheader)) else {
            continue;
        };
        // A terminator may have results, and nothing that uses them can stand before it.
        let is_branch_result = |operand| branch.results().any(|result| result == operand);
        if !stmt.walk().flat_map(StmtRef::operands).any(is_branch_result) {
            ir.move_stmt(id, Position::Before(branch.id()))?;
            has_moved = true;
        }
    }
    Ok(has_moved)
}

/// The block above the outermost loop of branches that `stmt` can leave. The header's immediate dominator serves as
/// the preheader.
fn outermost_preheader(stmt: StmtRef<'_>, loops: &Loops) -> Option<Block> {
    let innermost = loops.innermost(stmt.parent_block()?)?;
    if !can_move(stmt) {
        return None;
    }
    let dominance = loops.dominance();
    let sources: Vec<Block> = operand_blocks(stmt).collect();
    let mut preheader = None;
    for header in std::iter::successors(Some(innermost), |&header| loops.parent(header)).take(MOST_LOOPS) {
        if sources.iter().any(|&source| dominance.dominates(header, source)) {
            break;
        }
        // The block above may lie in another loop, which runs before this one.
        if let Some(above) = dominance.immediate_dominator(header)
            && loops.innermost(above) == loops.parent(header)
        {
            preheader = Some(above);
        }
    }
    preheader
}

/// The [`Loop`] statements around a block.
#[derive(Clone, Default)]
struct Nest {
    /// The outermost first.
    loops: Vec<Stmt>,
    /// How many of them lie beyond an unknown statement, which nothing may leave.
    unreachable: usize,
}

fn hoist_from_loop_statements(ir: &mut Ir) -> Result<()> {
    let mut nests: EntityMap<Block, Nest> = EntityMap::with_capacity(ir.block_capacity());
    for &step in DominatorWalk::new(ir).steps() {
        match step {
            WalkStep::Enter(block) => {
                let Some(parent) = ir.parent_stmt(ir.parent_region(block)) else { continue };
                let mut nest = parent.parent_block().map(|outer| nests[outer].clone()).unwrap_or_default();
                if parent.has_trait::<Loop>() && parent != ir.root() {
                    nest.loops.push(parent.id());
                } else if parent.is_unknown() {
                    nest.unreachable = nest.loops.len();
                }
                nests[block] = nest;
            }
            WalkStep::Stmt(stmt) => {
                if let Some(outermost) = outermost_loop_statement(ir.stmt(stmt), &nests) {
                    ir.move_stmt(stmt, Position::Before(outermost))?;
                }
            }
            WalkStep::Leave(_) => {}
        }
    }
    Ok(())
}

/// The outermost loop that `stmt` can leave.
fn outermost_loop_statement(stmt: StmtRef<'_>, nests: &EntityMap<Block, Nest>) -> Option<Stmt> {
    let nest = &nests[stmt.parent_block()?];
    if nest.loops.len() == nest.unreachable || !can_move(stmt) {
        return None;
    }
    let depth = operand_blocks(stmt).map(|block| nests[block].loops.len()).fold(nest.unreachable, usize::max);
    nest.loops.get(depth).copied()
}
