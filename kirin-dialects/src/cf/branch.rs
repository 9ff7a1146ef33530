//! `cf.br` and `cf.cond_br`.

use kirin_core::Result;
use kirin_core::interp::{Control, ControlFrame, Flow};
use kirin_core::traits::Jump;
use kirin_fold::prelude::*;

use super::narrow::narrow_arguments;
use super::thread::{Through, branch_at_once, thread};
use super::{chain, conditions, flatten};
use crate::arith::Select;
use crate::ub;

/// Goes to a block.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(terminator, format = "$target", traits(Jump(|target| Br::new(target).erase())))]
pub struct Br {
    /// The block, with its arguments.
    #[successor]
    pub target: Successor,
}

pub(super) static BR: Rewrites<Br> = Rewrites::new(&[
    Rewrite::new("thread", |_, ir| thread(ir, Through::Jumps)),
    Rewrite::new("thread_decided", |_, ir| thread(ir, Through::DecidedBranches)).explore(),
    Rewrite::new("branch_at_once", branch_at_once).explore(),
    Rewrite::new("narrow_arguments", |_, ir| narrow_arguments(ir)).explore(),
    Rewrite::new("return_at_once", flatten::return_at_once).explore(),
]);

/// How often each edge of a [`CondBr`] is expected to be taken, relative to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Weights {
    /// The weight of the first successor.
    pub if_true: i32,
    /// The weight of the second.
    pub if_false: i32,
}

impl Attribute for Weights {
    fn to_attr(&self) -> Attr {
        Attr::Integers(32, [self.if_true, self.if_false].map(i64::from).into())
    }

    fn from_attr(attr: &Attr) -> Option<Self> {
        let Attr::Integers(32, weights) = attr else { return None };
        let &[if_true, if_false] = &weights[..] else { return None };
        Some(Self { if_true: if_true.try_into().ok()?, if_false: if_false.try_into().ok()? })
    }

    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.expect("[")?;
        let if_true = parser.integer()?;
        parser.expect(",")?;
        let if_false = parser.integer()?;
        parser.expect("]")?;
        Ok(Self { if_true, if_false })
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.display(format_args!("[{}, {}]", self.if_true, self.if_false));
    }
}

/// Goes to one of two blocks.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(
    terminator,
    format = "$condition( weights($weights))?, $if_true, $if_false",
    implements(Control, traits::Lint),
    traits(kirin_core::memory::Untouched, conditions::TRUE_OR_FALSE)
)]
pub struct CondBr {
    /// Chooses the successor.
    #[operand(= Type::I1)]
    pub condition: Value,
    /// Where it goes if the condition holds.
    #[successor]
    pub if_true: Successor,
    /// Where it goes otherwise.
    #[successor]
    pub if_false: Successor,
    /// A hint for code layout.
    #[attribute(name = "branch_weights")]
    pub weights: Option<Weights>,
}

impl traits::Lint for CondBr {
    fn lint(&self, _: StmtRef<'_>) -> Result<(), String> {
        let is_zero = self.weights == Some(Weights { if_true: 0, if_false: 0 });
        if is_zero { Err("MLIR rejects weights that are all zero".into()) } else { Ok(()) }
    }
}

impl Control for CondBr {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let successor = if frame.decide::<bool>(self.condition)? { 0 } else { 1 };
        Ok(Flow::Jump(successor))
    }
}

/// Replaces the current terminator by a `cf.br`.
pub(super) fn jump(ir: &mut Rewriter<'_>, target: &Successor) -> Result<()> {
    ir.replace_with(Br::new(target.clone()))?;
    Ok(())
}

pub(super) static COND_BR: Rewrites<CondBr> = Rewrites::new(&[
    Rewrite::new("constant", |branch, ir| match ir.constant(branch.condition).and_then(Constant::splat) {
        Some(holds) => jump(ir, if holds { &branch.if_true } else { &branch.if_false }),
        None => Ok(()),
    }),
    // cond_br %c, ^a, ^b  =>  br ^b, if ^a starts with `ub.unreachable`
    Rewrite::new("unreachable_way", |branch, ir| {
        let is_unreachable = |edge: &Successor| ir.first_stmt(edge.block).is_some_and(StmtRef::is::<ub::Unreachable>);
        if is_unreachable(&branch.if_true) {
            jump(ir, &branch.if_false)
        } else if is_unreachable(&branch.if_false) {
            jump(ir, &branch.if_true)
        } else {
            Ok(())
        }
    }),
    Rewrite::new("same_target", same_target),
    // cond_br !%c, ^a, ^b  =>  cond_br %c, ^b, ^a
    Rewrite::new("negated", |branch, ir| {
        let Some(condition) = conditions::negated(ir, branch.condition) else { return Ok(()) };
        let weights = branch.weights.map(|old| Weights { if_true: old.if_false, if_false: old.if_true });
        let swapped = CondBr::new(condition, branch.if_false.clone(), branch.if_true.clone(), weights);
        let swapped = swapped.with_attributes(ir.current().extra_attributes());
        ir.replace_with(swapped)?;
        Ok(())
    }),
    Rewrite::new("thread", |_, ir| thread(ir, Through::Jumps)),
    Rewrite::new("thread_decided", |_, ir| thread(ir, Through::DecidedBranches)).explore(),
    Rewrite::new("to_switch", |_, ir| chain::gather_cases(ir)).explore(),
    Rewrite::new("to_select", flatten::to_select).explore(),
    Rewrite::new("merge_conditions", flatten::merge_conditions).explore(),
    Rewrite::new("narrow_arguments", |_, ir| narrow_arguments(ir)).explore(),
]);

/// `cond_br %c, ^a(%x), ^a(%y)  =>  br ^a(select %c, %x, %y)`, if that needs no `select` or lets the two blocks merge.
fn same_target(branch: &CondBr, ir: &mut Rewriter<'_>) -> Result<()> {
    let CondBr { condition, if_true, if_false, .. } = branch;
    if if_true.block != if_false.block || (if_true != if_false && ir.predecessors(if_true.block).nth(2).is_some()) {
        return Ok(());
    }
    let pairs = if_true.arguments.iter().zip(&if_false.arguments);
    if pairs.clone().any(|(&a, &b)| ir.ty(a) != ir.ty(b)) {
        return Ok(());
    }
    let selected = pairs.map(|(&a, &b)| if a == b { Ok(a) } else { ir.value(Select::new(*condition, a, b)) });
    let target = Successor::new(if_true.block, selected.collect::<Result<Vec<_>>>()?);
    jump(ir, &target)
}
