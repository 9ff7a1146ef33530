//! Does without a branch, by running small arms whichever way it would go.

use kirin_core::Result;
use kirin_fold::prelude::*;

use super::{Br, CondBr};
use crate::arith::Select;
use crate::support::conditions::{is_selectable, speculated};

/// The block that `way` leads to, with its statements and its end, if those can run before the branch instead.
fn arm<'a>(ir: &'a Ir, way: &Successor) -> Option<(Vec<Stmt>, StmtRef<'a>)> {
    let source = ir.single_predecessor(way.block)?.stmt.parent_block()?;
    speculated(ir, way.block)
        .zip(ir.last_stmt(way.block).filter(|last| !last.has_unknown_properties()))
        .filter(|_| way.arguments.is_empty() && source != way.block)
}

fn hoist(ir: &mut Rewriter<'_>, stmts: &[Stmt]) -> Result<()> {
    let here = ir.here();
    stmts.iter().try_for_each(|&stmt| ir.move_stmt(stmt, here))
}

/// `values`, as they are called on `way` into the block whose arguments they may be.
pub(super) fn seen_from(ir: &Ir, way: &Successor, values: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let passed = |value| match ir.definition(value) {
        kirin_core::Definition::Argument(block, index) if block == way.block => way.arguments[index],
        _ => value,
    };
    values.into_iter().map(passed).collect()
}

/// The return that is all of the block at the end of `way`, and what it gives.
fn bare_return<'a>(ir: &'a Ir, way: &Successor) -> Option<(StmtRef<'a>, Vec<Value>)> {
    let only = ir.first_stmt(way.block).filter(|only| {
        only.has_trait::<traits::Return>() && only.regions().len() == 0 && !only.has_unknown_properties()
    })?;
    Some((only, seen_from(ir, way, only.operands())))
}

pub(super) fn return_at_once(jump: &Br, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some((only, values)) = bare_return(ir, &jump.target) else { return Ok(()) };
    let copy = only.to_draft().with_operands(values);
    ir.replace_with(copy).map(drop)
}

#[derive(Clone, Copy)]
enum End {
    Block(Block),
    Return(Stmt),
}

/// One way of a branch, followed as far as nothing happens that the other way could not do too.
struct Path {
    stmts: Vec<Stmt>,
    jumps: usize,
    end: End,
    values: Vec<Value>,
}

impl Path {
    /// Each place at which `way` might meet the other.
    fn all(ir: &Ir, way: &Successor) -> Vec<Self> {
        let arriving = |stmts: &[Stmt], jumps, way: &Successor| {
            let returned = bare_return(ir, way).map(|(only, values)| (End::Return(only.id()), values));
            let ends = [(End::Block(way.block), way.arguments.to_vec())].into_iter().chain(returned);
            ends.map(|(end, values)| Self { stmts: stmts.to_vec(), jumps, end, values }).collect::<Vec<_>>()
        };
        let mut paths = arriving(&[], 0, way);
        if let Some((stmts, last)) = arm(ir, way) {
            paths.extend(last.cast().into_iter().flat_map(|Br { target }| arriving(&stmts, 1, &target)));
            let end = last.has_trait::<traits::Return>().then_some(End::Return(last.id()));
            paths.extend(end.map(|end| Self { stmts, jumps: 0, end, values: last.operands().collect() }));
        }
        paths
    }

    /// Whether they meet, and selecting their values takes no more statements than the branches that go.
    fn joins(&self, other: &Self, ir: &Ir) -> bool {
        let spared = match (self.end, other.end) {
            (End::Block(a), End::Block(b)) if a == b => usize::from(ir.predecessors(a).nth(2).is_none()),
            (End::Return(a), End::Return(b))
                if ir.stmt(a).name() == ir.stmt(b).name() && self.values.len() == other.values.len() =>
            {
                1
            }
            _ => return false,
        };
        let mut differing = self.values.iter().zip(&other.values).filter(|(a, b)| a != b);
        differing.clone().count() <= spared + self.jumps + other.jumps
            && differing.all(|(&a, &b)| is_selectable(ir, a, b))
    }
}

pub(super) fn to_select(branch: &CondBr, ir: &mut Rewriter<'_>) -> Result<()> {
    let [firsts, seconds] = [&branch.if_true, &branch.if_false].map(|way| Path::all(ir, way));
    let mut pairs = firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second)));
    let Some((first, second)) =
        pairs.find(|(first, second)| first.joins(second, ir)).filter(|_| branch.weights.is_none())
    else {
        return Ok(());
    };
    hoist(ir, &[&first.stmts[..], &second.stmts].concat())?;
    let select = |(&a, &b)| if a == b { Ok(a) } else { ir.value(Select::new(branch.condition, a, b)) };
    let values: Vec<Value> = first.values.iter().zip(&second.values).map(select).collect::<Result<_>>()?;
    let end = match first.end {
        End::Block(block) => Br::new(Successor::new(block, values)).erase(),
        End::Return(stmt) => ir.stmt(stmt).to_draft().with_operands(values),
    };
    ir.replace_with(end).map(drop)
}

/// Makes one branch of `a && b` or `a || b`. The second condition is selected, since it may be poison where it is not asked.
pub(super) fn merge_conditions(first: &CondBr, ir: &mut Rewriter<'_>) -> Result<()> {
    for (goes_on, onward, out) in [(true, &first.if_true, &first.if_false), (false, &first.if_false, &first.if_true)] {
        let Some((stmts, second)) = arm(ir, onward).and_then(|(stmts, last)| Some((stmts, last.cast::<CondBr>()?)))
        else {
            continue;
        };
        if (second.if_true == *out || second.if_false == *out) && first.weights.or(second.weights).is_none() {
            hoist(ir, &stmts)?;
            let (asked, leaves) =
                (Operand::from(second.condition), Operand::from(Constant::from(second.if_true == *out)));
            let (if_true, if_false) = if goes_on { (asked, leaves) } else { (leaves, asked) };
            let condition = ir.value(Select::new(first.condition, if_true, if_false))?;
            return ir.replace_with(CondBr::new(condition, second.if_true, second.if_false, None)).map(drop);
        }
    }
    Ok(())
}
