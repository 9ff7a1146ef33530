//! Lowers structured control flow to branches.
//!
//! Each rewrite splits the block at its statement, moves the blocks of the regions between the two halves, and turns
//! their terminators into branches. The results become the arguments of the second half.
//! Parallel loops become `scf.for` first.

use kirin_core::Result;
use kirin_fold::Conversion;
use kirin_fold::prelude::*;

use super::parallel::inline_reductions;
use super::{Condition, ExecuteRegion, For, Forall, If, IndexSwitch, Parallel, While, Yield};
use crate::arith::{AddI, CmpI, IndexCast, IntPredicate, SubI};
use crate::cf::{Br, CondBr, Switch};
use crate::support::loop_nest::LoopRange;

/// The pass `convert-scf-to-cf`. A statement stays where only one block may be:
/// in a module, say, or in an unknown statement.
pub fn convert_to_cf() -> Conversion {
    let has_one_block = |parent: StmtRef<'_>| parent.is_unknown() || parent.has_trait::<traits::SingleBlock>();
    Conversion::new(&RULES, "Lower loops and choices to branches")
        .with_illegal_dialect::<super::Scf>()
        .with_legal_if(|stmt| stmt.cast::<Forall>().is_some_and(|forall| !forall.is_plain(stmt.ir())))
        .with_legal_if(move |stmt| stmt.is_terminator() || stmt.parent_stmt().is_none_or(has_one_block))
}

static RULES: RuleSet = RuleSet::new("convert-scf-to-cf", &[&IF, &FOR, &WHILE, &EXECUTE, &SWITCH, &PARALLEL, &FORALL]);

/// A block that is split at the current statement.
struct SplitBlock {
    /// What stood before the statement. It has no terminator until [`Self::finish`].
    head: Block,
    /// The block after which the next is moved in.
    last: Block,
    /// The statement and what follows it.
    tail: Block,
}

impl SplitBlock {
    fn new(ir: &mut Rewriter<'_>) -> Result<Self> {
        let stmt = ir.current();
        let tail = stmt.parent_block().ok_or_else(|| stmt.error("it is in no block"))?;
        let stmt = stmt.id();
        let head = ir.split_head(stmt)?;
        Ok(Self { head, last: head, tail })
    }

    /// Moves the blocks of `region` in, and returns them.
    fn move_in(&mut self, ir: &mut Rewriter<'_>, region: Region) -> Result<Vec<Block>> {
        let blocks: Vec<Block> = ir.blocks(region).collect();
        for &block in &blocks {
            ir.move_block(block, self.last)?;
            self.last = block;
        }
        Ok(blocks)
    }

    /// Moves the blocks of `region` in, turns each `Yield` into a branch to `target`, and returns the edge into the
    /// region.
    fn move_in_before(&mut self, ir: &mut Rewriter<'_>, region: Region, target: Block) -> Result<Successor> {
        let blocks = self.move_in(ir, region)?;
        for &block in &blocks {
            if let Some(exit) = ir.last_stmt(block).and_then(StmtRef::cast::<Yield>) {
                replace_terminator(ir, block, Br::new(Successor::new(target, exit.values)))?;
            }
        }
        Ok(Successor::new(blocks.first().copied().unwrap_or(target), []))
    }

    /// Ends the head with `branch`, and replaces the statement by new arguments of the tail.
    fn finish<S>(self, ir: &mut Rewriter<'_>, branch: Draft<S>) -> Result<()> {
        let types: Vec<Type> = ir.current().results().map(|result| ir.ty(result).clone()).collect();
        let results: Vec<Value> = types.into_iter().map(|ty| ir.add_argument(self.tail, ty)).collect();
        let branch = branch.with_location(ir.current().location());
        ir.insert(Position::End(self.head), branch)?;
        ir.replace_with_values(&results)
    }
}

fn replace_terminator<S>(ir: &mut Ir, block: Block, branch: Draft<S>) -> Result<()> {
    let exit = ir.last_stmt(block).ok_or_else(|| Error::new("a block has no terminator"))?.id();
    ir.insert(Position::Before(exit), branch)?;
    ir.delete(exit)
}

fn only_block(ir: &Rewriter<'_>, region: Region) -> Result<Block> {
    ir.single_block(region).ok_or_else(|| ir.current().error("its region must be one block"))
}

//             cond_br %c, ^then, ^else
// ^then:      ..  br ^tail(yielded)
// ^else:      ..  br ^tail(yielded)
static IF: Rewrites<If> = Rewrites::new(&[Rewrite::new("to_branches", |this, ir| {
    let mut split = SplitBlock::new(ir)?;
    let then = split.move_in_before(ir, this.then, split.tail)?;
    let otherwise = split.move_in_before(ir, this.otherwise, split.tail)?;
    split.finish(ir, CondBr::new(this.condition, then, otherwise, None))
})]);

static EXECUTE: Rewrites<ExecuteRegion> = Rewrites::new(&[Rewrite::new("to_branches", |this, ir| {
    let mut split = SplitBlock::new(ir)?;
    let body = split.move_in_before(ir, this.body, split.tail)?;
    split.finish(ir, Br::new(body))
})]);

// As for `if`, with a `cf.switch`. That takes no `index`, so the key is cast to `i64`.
static SWITCH: Rewrites<IndexSwitch> = Rewrites::new(&[Rewrite::new("to_branches", |this, ir| {
    let ty = Type::int(64);
    let key = ir.value(IndexCast::new(this.key, ty.clone()))?;
    let mut split = SplitBlock::new(ir)?;
    let mut cases = Vec::new();
    for (&value, &body) in this.cases.0.iter().zip(&this.bodies) {
        cases.push((Int::new(64, value.into()), split.move_in_before(ir, body, split.tail)?));
    }
    let default = split.move_in_before(ir, this.default, split.tail)?;
    split.finish(ir, Switch::from_cases(key, &ty, default, cases))
})]);

//             br ^before(initial)
// ^before:    ..  cond_br %c, ^after(values), ^tail(values)
// ^after:     ..  br ^before(yielded)
static WHILE: Rewrites<While> = Rewrites::new(&[Rewrite::new("to_branches", |this, ir| {
    let before = only_block(ir, this.before)?;
    let mut split = SplitBlock::new(ir)?;
    split.move_in(ir, this.before)?;
    let after = split.move_in_before(ir, this.after, before)?.block;
    if let Some(Condition { condition, values }) = ir.last_stmt(before).and_then(StmtRef::cast) {
        let stay = Successor::new(after, values.clone());
        let exit = Successor::new(split.tail, values);
        replace_terminator(ir, before, CondBr::new(condition, stay, exit, None))?;
    }
    split.finish(ir, Br::new(Successor::new(before, this.initial.iter().copied())))
})]);

// The loop is rotated. Its latch tests the distance that is left, so that an induction variable that would wrap around
// ends it.
//
//             cond_br lower < upper, ^body(lower, initial), ^tail(initial)
// ^body(%i):  ..  cond_br step <u upper - %i, ^body(%i + step, yielded), ^tail(yielded)
static FOR: Rewrites<For> = Rewrites::new(&[Rewrite::new("to_branches", |this, ir| {
    let body = only_block(ir, this.body)?;
    let below = if this.unsigned { IntPredicate::Ult } else { IntPredicate::Slt };
    let enters = ir.value(CmpI::new(below, this.lower, this.upper))?;
    let mut split = SplitBlock::new(ir)?;
    split.move_in(ir, this.body)?;
    let tail = split.tail;
    let branch = |condition, induction_value, carried: &[Value]| {
        let stay = Successor::new(body, [induction_value].into_iter().chain(carried.iter().copied()));
        CondBr::new(condition, stay, Successor::new(tail, carried.iter().copied()), None)
    };
    if let Some(last) = ir.last_stmt(body)
        && let Some(Yield { values }) = last.cast()
        && let Some(induction_variable) = ir.arguments(body).next()
    {
        let position = Position::Before(last.id());
        let mut latch = ir.at(position);
        let repeats =
            latch.value(CmpI::new(IntPredicate::Ult, this.step, SubI::new(this.upper, induction_variable)))?;
        let next = latch.value(AddI::new(induction_variable, this.step))?;
        replace_terminator(ir, body, branch(repeats, next, &values))?;
    }
    split.finish(ir, branch(enters, this.lower, &this.initial))
})]);

/// Replaces a parallel loop by a nest of `scf.for` that carry its accumulators. These are lowered in their turn, so the
/// outermost is made first.
fn to_nest(ir: &mut Rewriter<'_>, body: Region, ranges: &[LoopRange<Value>], initial: &[Value]) -> Result<()> {
    let body = only_block(ir, body)?;
    let types = ir.builder().types(initial);
    let mut position = ir.here();
    let mut carried = initial.to_vec();
    let mut induction_variables = Vec::new();
    let mut nest = Vec::new();
    for range in ranges {
        let new = ir.build(position, For::new(range.lower, range.upper, range.step, carried, types.clone()))?;
        let block = ir.append_block(new.body, [Type::INDEX].into_iter().chain(types.clone()));
        induction_variables.extend(ir.arguments(block).next());
        position = Position::End(block);
        carried = ir.arguments(block).skip(1).collect();
        nest.push((block, new.results));
    }
    let reduce = ir.last_stmt(body).ok_or_else(|| Error::new("a block has no terminator"))?.id();
    ir.inline_block(body, position, &induction_variables)?;
    // The innermost loop yields the new accumulators, and each other one the results of the loop in it.
    let mut values = inline_reductions(ir, reduce, &carried)?;
    for (block, results) in nest.into_iter().rev() {
        ir.insert(Position::End(block), Yield::new(values))?;
        values = results;
    }
    ir.replace_with_values(&values)
}

static PARALLEL: Rewrites<Parallel> =
    Rewrites::new(&[Rewrite::new("to_loops", |this, ir| to_nest(ir, this.body, &this.ranges(), &this.initial))]);

static FORALL: Rewrites<Forall> = Rewrites::new(&[Rewrite::new("to_loops", |this, ir| {
    let mut ranges = Vec::new();
    for range in this.ranges() {
        ranges.push(range.try_map(|entry| ir.value(entry))?);
    }
    to_nest(ir, this.body, &ranges, &[])
})]);
