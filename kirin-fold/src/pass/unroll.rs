//! Unrolls the loops whose trips are known.
//!
//! A counted loop says what its trips are. Of a loop of branches nothing is asked: its first trips are copied out and
//! simplified until none is left, and all is undone if that does not happen within the budget.

use kirin_core::__private::Side;
use kirin_core::__private::methods::*;
use kirin_core::traits::{Counters, Yield};
use kirin_core::{Block, Constant, Ir, Position, Result, Stmt, StmtRef, Successor, Value, ValueMap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::greedy;
use crate::analysis::foreign::is_kept;
use crate::run::setup::Setup;
use crate::{Dominance, IrAnalysis, Loops, Report};

/// How many statements may be simplified in all, for each of the budget. Each try costs as much as its function is long.
const WORK_PER_STATEMENT: usize = 512;

struct Unroller<'a> {
    setup: &'a Setup,
    report: &'a mut Report,
    /// How large the function may become.
    limit: usize,
    work_left: usize,
}

/// Lets the function grow by at most `budget` statements. Gives the number of loops that were unrolled.
pub(super) fn run(ir: &mut Ir, setup: &Setup, budget: usize, report: &mut Report) -> Result<usize> {
    greedy::run(ir, setup, report)?;
    let limit = size(ir).saturating_add(budget);
    let mut unroller = Unroller { setup, report, limit, work_left: limit.saturating_mul(WORK_PER_STATEMENT) };
    let (mut count, mut refused) = (0, FxHashSet::default());
    while unroller.work_left > 0 {
        let done = unroller.counted(ir)?;
        count += done;
        let loops = Loops::of(ir);
        // Outer loops first, since they may say how long the inner ones are.
        match loops.headers().iter().rfind(|header| !refused.contains(*header)) {
            Some(&header) if unroller.branching(ir, header)? => count += 1,
            Some(&header) => _ = refused.insert(header),
            None if done == 0 => break,
            None => {}
        }
    }
    Ok(count)
}

fn size(ir: &Ir) -> usize {
    ir.root().walk().count()
}

impl Unroller<'_> {
    fn simplify(&mut self, ir: &mut Ir, report: &mut Report) -> Result<()> {
        self.work_left = self.work_left.saturating_sub(size(ir));
        greedy::run(ir, self.setup, report)
    }

    /// Unrolls the counted loops that fit.
    fn counted(&mut self, ir: &mut Ir) -> Result<usize> {
        let loops: Vec<Stmt> = ir
            .root()
            .walk()
            .filter(|&stmt| stmt.has_trait::<Counters>() && ir.has_stmt(stmt.id()) && !is_kept(stmt))
            .map(StmtRef::id)
            .collect();
        let (mut room, mut count) = (self.limit.saturating_sub(size(ir)), 0);
        self.work_left = self.work_left.saturating_sub(size(ir));
        for id in loops {
            let Some(stmt) = ir.has_stmt(id).then(|| ir.stmt(id)) else { continue };
            let each = stmt.walk().count();
            if let Some(counters) = stmt.get_trait().and_then(|Counters(counters)| counters(stmt, room / each)) {
                room = room.saturating_sub(counters.len() * each);
                count += usize::from(unroll_counted(ir, id, counters)?);
            }
        }
        if count > 0 {
            let mut report = Report::default();
            self.simplify(ir, &mut report)?;
            self.report.append(report);
        }
        Ok(count)
    }

    /// Tells whether the loop is gone. If not, nothing has changed.
    fn branching(&mut self, ir: &mut Ir, header: Block) -> Result<bool> {
        let (checkpoint, mut report, mut trips) = (ir.checkpoint(), Report::default(), 1);
        while let Some(body) =
            Body::of(ir, header).filter(|body| self.work_left > 0 && size(ir) + body.size <= self.limit)
        {
            body.close(ir)?;
            let fitting = (self.limit.saturating_sub(size(ir)) / body.size).max(1);
            let tests = (0..trips.min(fitting)).map(|_| body.peel(ir)).collect::<Result<Vec<_>>>()?;
            self.simplify(ir, &mut report)?;
            if !ir.has_block(header) || Loops::of(ir).innermost(header) != Some(header) {
                self.report.append(report);
                return Ok(true);
            }
            // No test of the last copy was decided, so none will be in the next.
            if tests.last().is_none_or(|last| last.iter().all(|&test| ir.has_stmt(test))) {
                break;
            }
            trips *= 2;
        }
        *ir = checkpoint;
        Ok(false)
    }
}

fn unroll_counted(ir: &mut Ir, id: Stmt, counters: Vec<Constant>) -> Result<bool> {
    let stmt = ir.stmt(id);
    let is_plain = |&region: &_| {
        ir.single_block(region).and_then(|block| ir.last_stmt(block)).is_some_and(StmtRef::has_trait::<Yield>)
    };
    let Some(body) = stmt.regions().next().filter(is_plain) else { return Ok(false) };
    let mut carried: Vec<Value> =
        stmt.operands().skip(stmt.operands().len().saturating_sub(stmt.results().len())).collect();
    for counter in counters {
        carried.insert(0, ir.emit(Position::Before(id), counter)?);
        let copy = ir.copy_region(body, &mut ValueMap::new())?;
        let Some((block, last)) = ir.entry_block(copy).and_then(|block| Some((block, ir.last_stmt(block)?.id())))
        else {
            return Ok(false);
        };
        ir.inline_block(block, Position::Before(id), &carried)?;
        carried = ir.stmt(last).operands().collect();
        ir.delete(last)?;
    }
    ir.replace(id, &carried).map(|()| true)
}

/// A loop of branches.
struct Body {
    /// The header first, and each after those that dominate it.
    blocks: Vec<Block>,
    inside: FxHashSet<Block>,
    size: usize,
    dominance: Dominance,
}

impl Body {
    fn of(ir: &Ir, header: Block) -> Option<Self> {
        let (dominance, loops) = (Dominance::of(ir), Loops::of(ir));
        let is_inside = |&block: &Block| {
            std::iter::successors(loops.innermost(block), |&own| loops.parent(own)).any(|own| own == header)
        };
        let blocks: Vec<Block> = dominance.blocks.iter().copied().filter(is_inside).collect();
        let stmts = || blocks.iter().flat_map(|&block| ir.stmts(block)).flat_map(StmtRef::walk);
        let is_known = ir
            .blocks(ir.parent_region(header))
            .all(|block| !ir.last_stmt(block).is_some_and(|last| last.is_unknown() && last.successors().len() > 0));
        let can_copy =
            is_known && !blocks.is_empty() && !stmts().any(|stmt| stmt.is_isolated() || stmt.symbol_name().is_some());
        let size = stmts().count();
        can_copy.then(|| Self { inside: blocks.iter().copied().collect(), blocks, size, dominance })
    }

    /// Hands each value that is used after the loop to the blocks there, so that a copy can hand on its own.
    fn close(&self, ir: &mut Ir) -> Result<()> {
        let region = ir.parent_region(self.blocks[0]);
        // For each block after the loop, the highest of those above it.
        let mut tops = FxHashMap::<Block, Block>::default();
        for &block in self.dominance.blocks.iter().filter(|block| !self.inside.contains(block)) {
            let above = self.dominance.immediate_dominator(block);
            let is_top = ir.parent_region(block) == region && above.is_some_and(|above| self.inside.contains(&above));
            tops.extend(
                if is_top { Some(block) } else { above.and_then(|above| tops.get(&above).copied()) }
                    .map(|top| (block, top)),
            );
        }
        let top_of = |stmt: StmtRef<'_>| tops.get(&stmt.parent_block()?).copied();
        let values = self.blocks.iter().flat_map(|&block| {
            ir.arguments(block).chain(ir.stmts(block).flat_map(StmtRef::results)).map(move |value| (block, value))
        });
        let escaping: Vec<(Block, Value)> =
            values.filter(|&(_, value)| ir.uses(value).any(|found| top_of(found.stmt).is_some())).collect();
        for (source, value) in escaping {
            let takers: Vec<Block> = ir
                .blocks(region)
                .filter(|&block| tops.get(&block) == Some(&block) && self.dominance.dominates(source, block))
                .collect();
            let arguments: Vec<Value> =
                takers.iter().map(|&taker| ir.add_argument(taker, ir.ty(value).clone())).collect();
            let branches: std::collections::BTreeSet<Stmt> =
                takers.iter().flat_map(|&taker| ir.predecessors(taker)).map(|way| way.stmt.id()).collect();
            for branch in branches {
                let mut all = ir.stmt(branch).to_successors();
                all.iter_mut().filter(|way| takers.contains(&way.block)).for_each(|way| way.arguments.push(value));
                ir.set_successors(branch, &all)?;
            }
            for (&taker, argument) in takers.iter().zip(arguments) {
                ir.replace_uses_if(value, argument, |found| top_of(found.stmt) == Some(taker))?;
            }
        }
        Ok(())
    }

    /// Puts a copy of one trip before the loop, and gives the branches by which that can leave.
    fn peel(&self, ir: &mut Ir) -> Result<Vec<Stmt>> {
        let (header, mut values, mut tests) = (self.blocks[0], ValueMap::new(), Vec::new());
        let is_outside =
            |way: &kirin_core::Use<'_>| way.stmt.parent_block().is_some_and(|block| !self.inside.contains(&block));
        let entries: Vec<Stmt> = ir.predecessors(header).filter(is_outside).map(|way| way.stmt.id()).collect();
        let (mut copies, mut last) =
            (FxHashMap::default(), entries.first().and_then(|&entry| ir.stmt(entry).parent_block()));
        for &block in &self.blocks {
            let copy = ir.append_block(ir.parent_region(header), []);
            last.replace(copy).map_or(Ok(()), |last| ir.move_block(copy, last))?;
            ir.arguments(block)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|old| values.insert(old, ir.add_argument(copy, ir.ty(old).clone())));
            copies.insert(block, copy);
        }
        for (block, id) in self
            .blocks
            .iter()
            .flat_map(|&block| ir.stmts(block).map(move |stmt| (block, stmt.id())))
            .collect::<Vec<_>>()
        {
            let regions: Vec<_> = ir.stmt(id).regions().collect();
            let regions =
                regions.into_iter().map(|region| ir.copy_region(region, &mut values)).collect::<Result<Vec<_>>>()?;
            let (stmt, new) = (ir.stmt(id), |value| values.get(value).unwrap_or(value));
            let target = |to: Block| copies.get(&to).copied().filter(|_| to != header).unwrap_or(to);
            let ways = stmt.successors().map(|(to, passed)| Successor::new(target(to), passed.map(new)));
            let leaves = stmt.successors().any(|(to, _)| !self.inside.contains(&to));
            let draft = stmt
                .to_draft()
                .with_operands(stmt.parts().values(Side::Operands).map(new))
                .with_successors(ways)
                .with_regions(regions);
            let copy = ir.insert(Position::End(copies[&block]), draft)?;
            ir.stmt(id).results().zip(ir.stmt(copy).results()).for_each(|(old, new)| values.insert(old, new));
            tests.extend(leaves.then_some(copy));
        }
        for entry in entries {
            let mut all = ir.stmt(entry).to_successors();
            all.iter_mut().filter(|way| way.block == header).for_each(|way| way.block = copies[&header]);
            ir.set_successors(entry, &all)?;
        }
        Ok(tests)
    }
}
