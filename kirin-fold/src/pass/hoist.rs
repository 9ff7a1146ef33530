//! Loop-invariant code motion.

use kirin_core::__private::methods::*;
use kirin_core::__private::{BlockId, IdVec};
use kirin_core::traits::Loop;
use kirin_core::{Block, Ir, Position, Result, Stmt, StmtRef};

use crate::analysis::foreign::is_kept;
use crate::analysis::schedule::{Schedule, Step};

use crate::{Dominance, IrAnalysis, Loops};

/// How many loops of branches a statement leaves in one step.
const MOST_LOOPS: usize = 64;

/// The loops around each block, outermost first, and how many of them lie beyond an unknown statement.
type Nests = IdVec<BlockId, (Vec<Stmt>, usize)>;

pub(crate) fn run(ir: &mut Ir) -> Result<()> {
    // Each sort of loop can hold the other.
    while out_of_statements(ir).and_then(|()| out_of_branches(ir))? {}
    Ok(())
}

/// Moves each speculatable statement to the end of the block above the outermost loop of branches that defines none of its
/// operands. Tells whether any moved.
fn out_of_branches(ir: &mut Ir) -> Result<bool> {
    let schedule = Schedule::new(ir);
    if schedule.branching.is_empty() {
        return Ok(false);
    }
    let (dominance, loops, mut has_moved) = (Dominance::of(ir), Loops::of(ir), false);
    for id in schedule.stmts() {
        let stmt = ir.stmt(id);
        let Some(first) = stmt.parent_block().and_then(|block| loops.innermost(block)).filter(|_| can_move(stmt))
        else {
            continue;
        };
        let sources: Vec<Block> = sources(stmt).collect();
        let is_invariant = |header: &Block| !sources.iter().any(|&source| dominance.dominates(*header, source));
        let nest = std::iter::successors(Some(first), |&header| loops.parent(header))
            .take(MOST_LOOPS)
            .take_while(is_invariant);
        // The block above may lie in another loop, which runs before this one.
        let above = nest.filter_map(|header| {
            dominance.immediate_dominator(header).filter(|&above| loops.innermost(above) == loops.parent(header))
        });
        let is_given_by = |last: &StmtRef<'_>| {
            stmt.walk().flat_map(StmtRef::operands).any(|value| last.results().any(|own| own == value))
        };
        if let Some(last) = above.last().and_then(|above| ir.last_stmt(above)).filter(|last| !is_given_by(last)) {
            ir.move_stmt(id, Position::Before(last.id()))?;
            has_moved = true;
        }
    }
    Ok(has_moved)
}

fn can_move(stmt: StmtRef<'_>) -> bool {
    !stmt.is_terminator() && stmt.is_speculatable() && !is_kept(stmt)
}

/// The blocks that define what `stmt` needs from outside itself.
fn sources(stmt: StmtRef<'_>) -> impl Iterator<Item = Block> {
    let ir = stmt.ir();
    let blocks = stmt
        .walk()
        .flat_map(StmtRef::operands)
        .filter(|&value| ir.has_value(value))
        .filter_map(|value| ir.defining_block(value));
    blocks.filter(move |&block| !stmt.regions().any(|region| ir.has_region(region) && ir.encloses(region, block)))
}

/// Moves each speculatable statement to just before the outermost [`Loop`] that defines none of its operands.
fn out_of_statements(ir: &mut Ir) -> Result<()> {
    let schedule = Schedule::new(ir);
    let mut nests = Nests::filled(ir.block_capacity(), Default::default());
    for &step in &schedule.steps {
        match step {
            Step::Open(block) => {
                let Some(parent) = ir.parent_stmt(ir.parent_region(block)) else { continue };
                let (mut loops, mut barrier) =
                    parent.parent_block().map(|outer| nests[outer.raw()].clone()).unwrap_or_default();
                if parent.has_trait::<Loop>() && parent != ir.root() {
                    loops.push(parent.id());
                } else if parent.is_unknown() {
                    barrier = loops.len();
                }
                nests[block.raw()] = (loops, barrier);
            }
            Step::Stmt(stmt) => {
                if let Some(outermost) = invariant_in(ir.stmt(stmt), &nests) {
                    ir.move_stmt(stmt, Position::Before(outermost))?;
                }
            }
            Step::Close(_) => {}
        }
    }
    Ok(())
}

/// The outermost loop that `stmt` can leave.
fn invariant_in(stmt: StmtRef<'_>, nests: &Nests) -> Option<Stmt> {
    let (loops, barrier) = &nests[stmt.parent_block()?.raw()];
    if loops.len() == *barrier || !can_move(stmt) {
        return None;
    }
    let depth = sources(stmt).map(|block| nests[block.raw()].0.len()).fold(*barrier, usize::max);
    loops.get(depth).copied()
}
