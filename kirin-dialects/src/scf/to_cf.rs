//! Lowers structured control flow to branches.

use kirin_core::Result;
use kirin_fold::Conversion;
use kirin_fold::prelude::*;

use super::{Condition, ExecuteRegion, For, If, IndexSwitch, While, Yield};
use crate::arith::{AddI, CmpI, IndexCast, IntPredicate};
use crate::cf::{Br, CondBr, Switch};

/// The pass `convert-scf-to-cf`. A statement stays where only one block may be: in a module, say, or in an unknown statement.
pub fn convert_to_cf() -> Conversion {
    let has_one_block = |parent: StmtRef<'_>| parent.is_unknown() || parent.has_trait::<traits::SingleBlock>();
    Conversion::new(&RULES, "Lower loops and choices to branches")
        .with_illegal_dialect::<super::Scf>()
        .with_legal_if(|stmt| stmt.cast::<super::Forall>().is_some_and(|repeat| !repeat.is_plain(stmt.ir())))
        .with_legal_if(move |stmt| stmt.is_terminator() || stmt.parent_stmt().is_none_or(has_one_block))
}

static RULES: RuleSet = RuleSet::new("convert-scf-to-cf", &[&IF, &FOR, &WHILE, &EXECUTE, &SWITCH, &PARALLEL, &FORALL]);

/// The place of a statement, cut open: blocks go between `head` and `tail`, whose arguments will be its results.
struct Gap {
    head: Block,
    last: Block,
    tail: Block,
}

impl Gap {
    fn open(ir: &mut Rewriter<'_>) -> Result<Self> {
        let stmt = ir.current();
        let (id, tail) = (stmt.id(), stmt.parent_block().ok_or_else(|| stmt.error("it is in no block"))?);
        ir.split_head(id).map(|head| Self { head, last: head, tail })
    }

    /// Moves the blocks of `region` in, and gives them.
    fn take(&mut self, ir: &mut Rewriter<'_>, region: Region) -> Result<Vec<Block>> {
        let blocks: Vec<Block> = ir.blocks(region).collect();
        blocks.iter().try_for_each(|&block| ir.move_block(block, std::mem::replace(&mut self.last, block)))?;
        Ok(blocks)
    }

    /// Moves the blocks of `region` in, turns each `Yield` into a branch to `target`, and gives the way into the region.
    fn take_leading_to(&mut self, ir: &mut Rewriter<'_>, region: Region, target: Block) -> Result<Successor> {
        let blocks = self.take(ir, region)?;
        for &block in &blocks {
            if let Some(exit) = ir.last_stmt(block).and_then(StmtRef::cast::<Yield>) {
                end_with(ir, block, Br::new(Successor::new(target, exit.values)))?;
            }
        }
        Ok(Successor::new(blocks.first().copied().unwrap_or(target), []))
    }

    fn close<S>(self, ir: &mut Rewriter<'_>, branch: Draft<S>) -> Result<()> {
        let types: Vec<Type> = ir.current().results().map(|result| ir.ty(result).clone()).collect();
        let results: Vec<Value> = types.into_iter().map(|ty| ir.add_argument(self.tail, ty)).collect();
        let branch = branch.with_location(ir.current().location());
        ir.insert(Position::End(self.head), branch)?;
        ir.replace_with_values(&results)
    }
}

/// Puts `branch` in the place of the block's terminator.
fn end_with<S>(ir: &mut Ir, block: Block, branch: Draft<S>) -> Result<()> {
    let exit = ir.last_stmt(block).ok_or_else(|| Error::new("a block has no terminator"))?.id();
    ir.insert(Position::Before(exit), branch).and_then(|_| ir.delete(exit))
}

fn only_block(ir: &Rewriter<'_>, region: Region) -> Result<Block> {
    ir.single_block(region).ok_or_else(|| ir.current().error("its region must be one block"))
}

static IF: Rewrites<If> = Rewrites::new(&[Rewrite::new("to_branches", |choice, ir| {
    let mut gap = Gap::open(ir)?;
    let (then, otherwise) =
        (gap.take_leading_to(ir, choice.then, gap.tail)?, gap.take_leading_to(ir, choice.otherwise, gap.tail)?);
    gap.close(ir, CondBr::new(choice.condition, then, otherwise, None))
})]);

static EXECUTE: Rewrites<ExecuteRegion> = Rewrites::new(&[Rewrite::new("to_branches", |once, ir| {
    let mut gap = Gap::open(ir)?;
    let body = gap.take_leading_to(ir, once.body, gap.tail)?;
    gap.close(ir, Br::new(body))
})]);

static SWITCH: Rewrites<IndexSwitch> = Rewrites::new(&[Rewrite::new("to_branches", |switch, ir| {
    let (ty, mut cases) = (Type::int(64), Vec::new());
    let (key, mut gap) = (ir.value(IndexCast::new(switch.key, ty.clone()))?, Gap::open(ir)?);
    for (&value, &body) in switch.cases.0.iter().zip(&switch.bodies) {
        cases.push((Int::new(64, value.into()), gap.take_leading_to(ir, body, gap.tail)?));
    }
    let default = gap.take_leading_to(ir, switch.default, gap.tail)?;
    gap.close(ir, Switch::from_cases(key, &ty, default, cases))
})]);

static WHILE: Rewrites<While> = Rewrites::new(&[Rewrite::new("to_branches", |repeat, ir| {
    let (before, mut gap) = (only_block(ir, repeat.before)?, Gap::open(ir)?);
    gap.take(ir, repeat.before)?;
    let after = gap.take_leading_to(ir, repeat.after, before)?.block;
    if let Some(Condition { condition, values }) = ir.last_stmt(before).and_then(StmtRef::cast) {
        end_with(
            ir,
            before,
            CondBr::new(condition, Successor::new(after, values.clone()), Successor::new(gap.tail, values), None),
        )?;
    }
    gap.close(ir, Br::new(Successor::new(before, repeat.initial.iter().copied())))
})]);

// The test stands at the end of the body, on the distance that is left, so that a counter which would wrap around ends the loop.
static FOR: Rewrites<For> = Rewrites::new(&[Rewrite::new("to_branches", |repeat, ir| {
    let (body, below) =
        (only_block(ir, repeat.body)?, if repeat.unsigned { IntPredicate::Ult } else { IntPredicate::Slt });
    let (enters, mut gap) = (ir.value(CmpI::new(below, repeat.lower, repeat.upper))?, Gap::open(ir)?);
    gap.take(ir, repeat.body)?;
    let tail = gap.tail;
    let branch = |condition, counter, values: &[Value]| {
        let again = Successor::new(body, [counter].into_iter().chain(values.iter().copied()));
        CondBr::new(condition, again, Successor::new(tail, values.iter().copied()), None)
    };
    let exit = ir.last_stmt(body).and_then(|last| Some((last.id(), last.cast::<Yield>()?)));
    if let Some(((exit, Yield { values }), counter)) = exit.zip(ir.arguments(body).next()) {
        let mut end = ir.at(Position::Before(exit));
        let goes_on =
            end.value(CmpI::new(IntPredicate::Ult, repeat.step, crate::arith::SubI::new(repeat.upper, counter)))?;
        let next = end.value(AddI::new(counter, repeat.step))?;
        end_with(ir, body, branch(goes_on, next, &values))?;
    }
    gap.close(ir, branch(enters, repeat.lower, &repeat.initial))
})]);

/// Replaces a parallel loop by a nest of `scf.for`, which are lowered in their turn. So the outermost is made first.
fn to_nest(ir: &mut Rewriter<'_>, body: Region, bounds: &[[Value; 3]], initial: &[Value]) -> Result<()> {
    let (body, mut position, mut carried) = (only_block(ir, body)?, ir.here(), initial.to_vec());
    let (types, mut counters, mut nest) = (ir.builder().types(initial), Vec::new(), Vec::new());
    for &[lower, upper, step] in bounds {
        let repeat = ir.build(position, For::new(lower, upper, step, carried, types.clone()))?;
        let block = ir.append_block(repeat.body, [Type::INDEX].into_iter().chain(types.clone()));
        counters.extend(ir.arguments(block).next());
        (position, carried) = (Position::End(block), ir.arguments(block).skip(1).collect());
        nest.push((block, repeat.results));
    }
    let last = ir.last_stmt(body).ok_or_else(|| Error::new("a block has no terminator"))?.id();
    ir.inline_block(body, position, &counters)?;
    let mut values = super::parallel::dissolve(ir, last, &carried)?;
    for (block, results) in nest.into_iter().rev() {
        ir.insert(Position::End(block), Yield::new(std::mem::replace(&mut values, results)))?;
    }
    ir.replace_with_values(&values)
}

static PARALLEL: Rewrites<super::Parallel> = Rewrites::new(&[Rewrite::new("to_loops", |repeat, ir| {
    to_nest(ir, repeat.body, &repeat.bounds(), &repeat.initial)
})]);

static FORALL: Rewrites<super::Forall> = Rewrites::new(&[Rewrite::new("to_loops", |repeat, ir| {
    let bounds = repeat.bounds().into_iter().map(|[a, b, c]| Ok([ir.value(a)?, ir.value(b)?, ir.value(c)?]));
    let bounds = bounds.collect::<Result<Vec<_>>>()?;
    to_nest(ir, repeat.body, &bounds, &[])
})]);
