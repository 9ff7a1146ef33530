//! `cf.br` and `cf.cond_br`.

use kirin_core::Result;
use kirin_core::interp::{Control, ControlFrame, Flow};
use kirin_core::traits::Jump;
use kirin_fold::prelude::*;

use super::narrow::narrow_arguments;
use super::thread::{branch_at_once, thread};
use super::{chain, flatten};
use crate::arith::Select;
use crate::support::conditions;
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
    Rewrite::new("thread", |_, ir| thread(ir, false)),
    Rewrite::new("thread_decided", |_, ir| thread(ir, true)).explore(),
    Rewrite::new("branch_at_once", branch_at_once).explore(),
    Rewrite::new("narrow_arguments", |_, ir| narrow_arguments(ir)).explore(),
    Rewrite::new("return_at_once", flatten::return_at_once).explore(),
]);

/// How often each way of a [`CondBr`] is expected to be taken, relative to the other.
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
        let if_true = parser.expect("[").and_then(|()| parser.integer())?;
        let if_false = parser.expect(",").and_then(|()| parser.integer())?;
        parser.expect("]").map(|()| Self { if_true, if_false })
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
    /// Which.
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
        Ok(Flow::Jump(usize::from(!frame.decide::<bool>(self.condition)?)))
    }
}

pub(super) fn jump(ir: &mut Rewriter<'_>, target: &Successor) -> Result<()> {
    ir.replace_with(Br::new(target.clone())).map(drop)
}

pub(super) static COND_BR: Rewrites<CondBr> = Rewrites::new(&[
    Rewrite::new("constant", |branch, ir| match ir.constant(branch.condition).and_then(Constant::splat) {
        Some(holds) => jump(ir, if holds { &branch.if_true } else { &branch.if_false }),
        None => Ok(()),
    }),
    Rewrite::new("unreachable_way", |branch, ir| {
        let is_unreachable = |way: &Successor| ir.first_stmt(way.block).is_some_and(StmtRef::is::<ub::Unreachable>);
        match (is_unreachable(&branch.if_true), is_unreachable(&branch.if_false)) {
            (true, _) => jump(ir, &branch.if_false),
            (_, true) => jump(ir, &branch.if_true),
            _ => Ok(()),
        }
    }),
    Rewrite::new("same_target", same_target),
    Rewrite::new("negated", |branch, ir| {
        let Some(condition) = conditions::negated(ir, branch.condition) else { return Ok(()) };
        let weights = branch.weights.map(|old| Weights { if_true: old.if_false, if_false: old.if_true });
        let swapped = CondBr::new(condition, branch.if_false.clone(), branch.if_true.clone(), weights);
        let swapped = swapped.with_attributes(ir.current().extra_attributes());
        ir.replace_with(swapped).map(drop)
    }),
    Rewrite::new("thread", |_, ir| thread(ir, false)),
    Rewrite::new("thread_decided", |_, ir| thread(ir, true)).explore(),
    Rewrite::new("to_switch", |_, ir| chain::gather_cases(ir)).explore(),
    Rewrite::new("to_select", flatten::to_select).explore(),
    Rewrite::new("merge_conditions", flatten::merge_conditions).explore(),
    Rewrite::new("narrow_arguments", |_, ir| narrow_arguments(ir)).explore(),
]);

/// The arguments are selected instead, if that costs nothing or lets the two blocks merge.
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
