//! If-conversion: removes a branch by speculating its small arms, and selecting between their values.
//!
//! Only speculatable statements move above the branch, so running them on the other path can at worst compute poison,
//! which the `select` then does not choose.

use kirin_core::Result;
use kirin_fold::prelude::*;

use super::conditions::{is_selectable, speculatable_body};
use super::edges::translate;
use super::{Br, CondBr};
use crate::arith::Select;

/// A block that only one edge enters, and whose statements can run before the branch instead.
struct Arm<'a> {
    stmts: Vec<Stmt>,
    terminator: StmtRef<'a>,
}

impl<'a> Arm<'a> {
    fn of(ir: &'a Ir, edge: &Successor) -> Option<Self> {
        let source = ir.single_predecessor(edge.block)?.stmt.parent_block()?;
        if !edge.arguments.is_empty() || source == edge.block {
            return None;
        }
        let stmts = speculatable_body(ir, edge.block)?;
        let terminator = ir.last_stmt(edge.block).filter(|last| !last.has_unknown_properties())?;
        Some(Self { stmts, terminator })
    }
}

fn hoist(ir: &mut Rewriter<'_>, stmts: &[Stmt]) -> Result<()> {
    let here = ir.here();
    for &stmt in stmts {
        ir.move_stmt(stmt, here)?;
    }
    Ok(())
}

/// The return that is all of the target of `edge`, and what it returns when it is reached by that edge.
fn bare_return<'a>(ir: &'a Ir, edge: &Successor) -> Option<(StmtRef<'a>, Vec<Value>)> {
    let only = ir.first_stmt(edge.block)?;
    if only.next().is_some()
        || !only.has_trait::<traits::Return>()
        || only.regions().len() > 0
        || only.has_unknown_properties()
    {
        return None;
    }
    Some((only, translate(ir, edge, only.operands())))
}

/// `br ^a(%x)  ^a(%y): return %y  =>  return %x`
pub(super) fn return_at_once(jump: &Br, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some((only, values)) = bare_return(ir, &jump.target) else { return Ok(()) };
    let copy = only.to_draft().with_operands(values);
    ir.replace_with(copy)?;
    Ok(())
}

#[derive(Clone, Copy)]
enum End {
    Block(Block),
    Return(Stmt),
}

/// A path from one edge of a branch, on which everything can be speculated.
struct Path {
    stmts: Vec<Stmt>,
    /// How many `cf.br` lie on it.
    jumps: usize,
    end: End,
    /// What it passes to its end.
    values: Vec<Value>,
}

impl Path {
    /// The paths from `edge` to each place at which it might join the other edge, shortest first.
    fn all_from(ir: &Ir, edge: &Successor) -> Vec<Self> {
        let mut paths = Vec::new();
        let mut add_paths_through = |last_edge: &Successor, stmts: &[Stmt], jumps| {
            let values = last_edge.arguments.to_vec();
            paths.push(Self { stmts: stmts.to_vec(), jumps, end: End::Block(last_edge.block), values });
            if let Some((only, values)) = bare_return(ir, last_edge) {
                paths.push(Self { stmts: stmts.to_vec(), jumps, end: End::Return(only.id()), values });
            }
        };
        add_paths_through(edge, &[], 0);
        if let Some(Arm { stmts, terminator }) = Arm::of(ir, edge) {
            if let Some(Br { target }) = terminator.cast() {
                add_paths_through(&target, &stmts, 1);
            }
            if terminator.has_trait::<traits::Return>() {
                let values = terminator.operands().collect();
                paths.push(Self { stmts, jumps: 0, end: End::Return(terminator.id()), values });
            }
        }
        paths
    }

    /// Whether they end alike, and selecting their values takes no more statements than the terminators that are saved.
    fn joins(&self, other: &Self, ir: &Ir) -> bool {
        let saved_at_end = match (self.end, other.end) {
            // A block that nothing else enters will merge with this one.
            (End::Block(a), End::Block(b)) if a == b => usize::from(ir.predecessors(a).nth(2).is_none()),
            (End::Return(a), End::Return(b))
                if ir.stmt(a).name() == ir.stmt(b).name() && self.values.len() == other.values.len() =>
            {
                1
            }
            _ => return false,
        };
        let mut differing = self.values.iter().zip(&other.values).filter(|(a, b)| a != b);
        differing.clone().count() <= saved_at_end + self.jumps + other.jumps
            && differing.all(|(&a, &b)| is_selectable(ir, a, b))
    }
}

/// A quick test for [`to_select`]: the edges have one target, or one of them leads to a return or into an arm.
fn may_meet(ir: &Ir, first: &Successor, second: &Successor) -> bool {
    let may_go_on = |edge: &Successor| {
        let ends_well = |last: StmtRef<'_>| last.is::<Br>() || last.successors().len() == 0;
        ir.last_stmt(edge.block).is_some_and(ends_well) && starts_speculatably(ir, edge.block)
    };
    first.block == second.block || may_go_on(first) || may_go_on(second)
}

fn starts_speculatably(ir: &Ir, block: Block) -> bool {
    ir.first_stmt(block).is_some_and(|first| first.next().is_none() || first.is_speculatable())
}

/// Flattens a diamond or a triangle, or two arms that return.
///
/// ```text
///      cond_br %c, ^a, ^b      =>      A; B; br ^join(select %c, %x, %y)
/// ^a:  A; br ^join(%x)
/// ^b:  B; br ^join(%y)
/// ```
pub(super) fn to_select(branch: &CondBr, ir: &mut Rewriter<'_>) -> Result<()> {
    if branch.weights.is_some() || !may_meet(ir, &branch.if_true, &branch.if_false) {
        return Ok(());
    }
    let true_paths = Path::all_from(ir, &branch.if_true);
    let false_paths = Path::all_from(ir, &branch.if_false);
    let mut pairs = true_paths.iter().flat_map(|first| false_paths.iter().map(move |second| (first, second)));
    let Some((first, second)) = pairs.find(|(first, second)| first.joins(second, ir)) else { return Ok(()) };
    hoist(ir, &first.stmts)?;
    hoist(ir, &second.stmts)?;
    let mut values = Vec::new();
    for (&a, &b) in first.values.iter().zip(&second.values) {
        values.push(if a == b { a } else { ir.value(Select::new(branch.condition, a, b))? });
    }
    let end = match first.end {
        End::Block(block) => Br::new(Successor::new(block, values)).erase(),
        End::Return(stmt) => ir.stmt(stmt).to_draft().with_operands(values),
    };
    ir.replace_with(end)?;
    Ok(())
}

/// Makes one branch of two that share a successor, as in `a && b` or `a || b`.
///
/// ```text
///         cond_br %a, ^next, ^no      =>      cond_br (select %a, %b, false), ^yes, ^no
/// ^next:  cond_br %b, ^yes, ^no
/// ```
///
/// It takes a `select`, and not an `and`, since `%b` may be poison where it was not tested.
pub(super) fn merge_conditions(first: &CondBr, ir: &mut Rewriter<'_>) -> Result<()> {
    for (truth, onward, shared) in [(true, &first.if_true, &first.if_false), (false, &first.if_false, &first.if_true)] {
        let shares_target =
            |last: StmtRef<'_>| last.is::<CondBr>() && last.successor_blocks().any(|block| block == shared.block);
        if !ir.last_stmt(onward.block).is_some_and(shares_target) {
            continue;
        }
        let Some(Arm { stmts, terminator }) = Arm::of(ir, onward) else { continue };
        let Some(second) = terminator.cast::<CondBr>() else { continue };
        let is_shared = second.if_true == *shared || second.if_false == *shared;
        if !is_shared || first.weights.is_some() || second.weights.is_some() {
            continue;
        }
        hoist(ir, &stmts)?;
        let tested = Operand::from(second.condition);
        // The condition on which the second branch takes the shared edge.
        let skipped = Operand::from(Constant::from(second.if_true == *shared));
        let select = if truth {
            Select::new(first.condition, tested, skipped)
        } else {
            Select::new(first.condition, skipped, tested)
        };
        let condition = ir.value(select)?;
        ir.replace_with(CondBr::new(condition, second.if_true, second.if_false, None))?;
        break;
    }
    Ok(())
}
