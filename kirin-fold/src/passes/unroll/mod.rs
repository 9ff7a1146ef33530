//! Full unrolling of the loops whose trip counts are known.
//!
//! A counted loop says what its trips are. Of a loop of branches nothing is asked: its first trips are peeled off and
//! simplified until no loop is left, and all is undone if that does not happen within the budget. Each try costs as
//! much as the function is long, so the loops that lie side by side are tried together.

mod counted;
mod peel;

use kirin_core::traits::Counters;
use kirin_core::{Block, Ir, Result, Stmt};
use rustc_hash::FxHashMap;

use crate::{Greedy, Loops, PassContext, PassOption, Report};
use peel::LoopBodies;

/// How many statements may be simplified in all: this many for each of the budget, and for each of the function.
const WORK_PER_BUDGET: usize = 256;
const WORK_PER_STATEMENT: usize = 64;

/// Why a loop of branches is still there.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Failure {
    /// Its exit tests were not decided. They may be once another loop has been unrolled.
    Undecided,
    /// The budget ran out while others drew on it too, so it gets a try of its own.
    SharedBudget,
    TooLarge,
}

struct Unroller<'a, 'c> {
    context: &'a mut PassContext<'c>,
    /// How large the function may become.
    limit: usize,
    work_left: usize,
    /// By the header of each loop.
    failures: FxHashMap<Block, Failure>,
}

pub(super) fn options() -> Vec<PassOption> {
    vec![PassOption::new("budget", 10_000usize, "by how many statements a function may grow")]
}

pub(super) fn run(ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
    let budget: usize = context.option("budget")?;
    Greedy::new(context.optimizer()).run(ir, context.report())?;
    let limit = size(ir).saturating_add(budget);
    let work_left = budget.saturating_mul(WORK_PER_BUDGET).saturating_add(size(ir) * WORK_PER_STATEMENT);
    let mut unroller = Unroller { context, limit, work_left, failures: FxHashMap::default() };
    while unroller.work_left > 0 {
        let counted = unroller.unroll_counted(ir)?;
        let batch = unroller.next_batch(ir);
        if counted == 0 && batch.is_empty() {
            break;
        }
        let unrolled = counted + unroller.unroll_branching(ir, batch)?;
        if unrolled > 0 {
            unroller.failures.retain(|_, failure| *failure != Failure::Undecided);
        }
        for _ in 0..unrolled {
            unroller.context.changed("unrolled a loop", ir.root().location());
        }
    }
    Ok(())
}

fn size(ir: &Ir) -> usize {
    ir.root().walk().count()
}

impl Unroller<'_, '_> {
    fn simplify(&mut self, ir: &mut Ir, report: &mut Report) -> Result<()> {
        self.work_left = self.work_left.saturating_sub(size(ir));
        Greedy::new(self.context.optimizer()).run(ir, report)
    }

    /// Unrolls the counted loops that fit, and gives their number.
    fn unroll_counted(&mut self, ir: &mut Ir) -> Result<usize> {
        let mut loops: Vec<Stmt> = Vec::new();
        for stmt in ir.own_stmts() {
            if stmt.has_trait::<Counters>() && !stmt.is_pinned_by_unknown() {
                loops.push(stmt.id());
            }
        }
        let mut growth_left = self.limit.saturating_sub(size(ir));
        let mut count = 0;
        self.work_left = self.work_left.saturating_sub(size(ir));
        for id in loops {
            if !ir.has_stmt(id) {
                continue;
            }
            let stmt = ir.stmt(id);
            let trip_size = stmt.walk().count();
            if let Some(induction_values) =
                stmt.get_trait().and_then(|Counters(list)| list(stmt, growth_left / trip_size))
            {
                growth_left = growth_left.saturating_sub(induction_values.len() * trip_size);
                count += usize::from(counted::unroll(ir, id, induction_values)?);
            }
        }
        if count > 0 {
            let mut report = Report::default();
            self.simplify(ir, &mut report)?;
            self.context.record(report);
        }
        Ok(count)
    }

    /// The headers of the loops to try next. Outer loops come first, since they may say how long the inner ones are.
    fn next_batch(&mut self, ir: &Ir) -> Vec<Block> {
        let loops = self.context.analysis::<Loops>(ir);
        let is_given_up = |header| matches!(self.failures.get(&header), Some(Failure::Undecided | Failure::TooLarge));
        let mut batch = Vec::new();
        let mut alone = None;
        for &header in loops.headers().iter().rev() {
            if is_given_up(header) || !loops.parent(header).is_none_or(is_given_up) {
                continue;
            }
            if self.failures.contains_key(&header) {
                alone.get_or_insert(header);
            } else {
                batch.push(header);
            }
        }
        if batch.is_empty() { Vec::from_iter(alone) } else { batch }
    }

    /// Unrolls what it can of `batch`, leaves the other loops as they were, and gives the number of the first.
    fn unroll_branching(&mut self, ir: &mut Ir, mut batch: Vec<Block>) -> Result<usize> {
        while !batch.is_empty() {
            let checkpoint = ir.checkpoint();
            let mut report = Report::default();
            let too_large = if batch.len() == 1 { Failure::TooLarge } else { Failure::SharedBudget };
            let mut failures = self.peel_until_gone(ir, &batch, too_large, &mut report)?;
            if failures.is_empty() {
                if size(ir) <= self.limit {
                    self.context.record(report);
                    return Ok(batch.len());
                }
                failures.extend(batch[batch.len() / 2..].iter().map(|&header| (header, too_large)));
            }
            ir.restore(checkpoint);
            batch.retain(|header| !failures.contains_key(header));
            self.failures.extend(failures);
        }
        Ok(0)
    }

    /// Peels twice as many trips off each loop in every round, until it is gone. Gives the loops that are not.
    fn peel_until_gone(
        &mut self,
        ir: &mut Ir,
        headers: &[Block],
        too_large: Failure,
        report: &mut Report,
    ) -> Result<FxHashMap<Block, Failure>> {
        let mut failures = FxHashMap::default();
        let mut active = headers.to_vec();
        // For each loop, the exit tests in the trip that was peeled last.
        let mut last_tests: FxHashMap<Block, Vec<Stmt>> = FxHashMap::default();
        let mut trips: usize = 1;
        loop {
            let mut bodies = LoopBodies::of(ir, self.context.analysis(ir), &active);
            bodies.retain(|body| {
                // If no test of the last trip was decided, none will be in the next.
                let tests = last_tests.get(&body.header());
                let is_stuck = !body.can_copy || tests.is_some_and(|tests| tests.iter().all(|&test| ir.has_stmt(test)));
                if is_stuck {
                    failures.insert(body.header(), Failure::Undecided);
                }
                !is_stuck
            });
            active = bodies.iter().map(|body| body.header()).collect();
            if active.is_empty() {
                return Ok(failures);
            }
            // The bodies themselves go in the end, so they do not count against the limit.
            let trip_size: usize = bodies.iter().map(|body| body.size).sum();
            let growth_left = self.limit.saturating_add(trip_size).saturating_sub(size(ir));
            if growth_left == 0 || self.work_left == 0 {
                failures.extend(active.iter().map(|&header| (header, too_large)));
                return Ok(failures);
            }
            bodies.form_lcssa(ir)?;
            for body in bodies.iter() {
                for _ in 0..trips.min(growth_left / trip_size).max(1) {
                    last_tests.insert(body.header(), body.peel(ir)?);
                }
            }
            self.simplify(ir, report)?;
            trips = trips.saturating_mul(2);
        }
    }
}
