//! Loop-invariant code motion.

use kirin_core::__private::methods::*;
use kirin_core::__private::{BlockId, IdVec};
use kirin_core::traits::Loop;
use kirin_core::{Ir, Position, Result, Stmt, StmtRef, Value};

use crate::analysis::foreign::is_kept;
use crate::analysis::schedule::{Schedule, Step};

/// The loops around each block, outermost first, and how many of them lie beyond an unknown statement.
type Nests = IdVec<BlockId, (Vec<Stmt>, usize)>;

/// Moves each speculatable statement to just before the outermost [`Loop`] that defines none of its operands.
pub(crate) fn run(ir: &mut Ir) -> Result<()> {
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
    let (ir, (loops, barrier)) = (stmt.ir(), &nests[stmt.parent_block()?.raw()]);
    if loops.len() == *barrier || stmt.is_terminator() || !stmt.is_speculatable() || is_kept(stmt) {
        return None;
    }
    let is_outside = |&value: &Value| {
        ir.has_value(value)
            && !stmt.regions().any(|region| {
                ir.has_region(region) && ir.defining_block(value).is_some_and(|block| ir.encloses(region, block))
            })
    };
    let needed = stmt.walk().flat_map(StmtRef::operands).filter(is_outside);
    let depth =
        needed.filter_map(|value| Some(nests[ir.defining_block(value)?.raw()].0.len())).fold(*barrier, usize::max);
    loops.get(depth).copied()
}
