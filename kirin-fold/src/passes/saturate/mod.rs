//! `--saturate`: the e-graph driver, with the passes that prepare for it and clean up after it.
//!
//! Each round runs the dataflow solver, saturates and extracts, and tidies. A round that does not lower the cost is undone, so the
//! result is never costlier than what the first tidying leaves.

mod dead_bits;
mod gvn_hoist;
mod scheduler;

use kirin_core::{Ir, Result};

use super::memory::{self, MEMORY_ROUNDS};
use super::{cse, sccp};
use crate::cfg::DominatorWalk;
use crate::{Budget, Dataflow, Greedy, Optimizer, PassContext, PassOption, Report, Saturation, StopReason};
use scheduler::RuleScheduler;

/// How often the greedy driver runs again for what merging and demanded bits have changed.
const TIDYING_ROUNDS: usize = 3;

struct Saturator<'a, 'c> {
    optimizer: &'a Optimizer,
    context: &'a mut PassContext<'c>,
}

pub(super) fn options() -> Vec<PassOption> {
    let limit = |name| PassOption::new(name, 0usize, "as the flag of this name; 0 leaves that as it is");
    vec![limit("max-nodes"), limit("max-matches"), limit("max-iterations"), limit("max-rounds")]
}

/// The optimizer's budget, with what the options replace.
fn budget(context: &PassContext<'_>) -> Result<Budget> {
    let mut budget = context.optimizer().budget();
    let limits = [
        ("max-nodes", &mut budget.nodes),
        ("max-matches", &mut budget.matches),
        ("max-iterations", &mut budget.iterations),
        ("max-rounds", &mut budget.rounds),
    ];
    for (name, limit) in limits {
        let given: usize = context.option(name)?;
        if given > 0 {
            *limit = given;
        }
    }
    Ok(budget)
}

pub(super) fn run(ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
    let optimizer = &context.optimizer().clone().with_budget(budget(context)?);
    let mut saturator = Saturator { optimizer, context };
    let mut report = Report::default();
    if optimizer.budget().starts_greedily {
        saturator.tidy(ir, &Dataflow::default(), &mut report)?;
    }
    saturator.optimize_memory(ir, &mut report)?;
    // Simpler indices may show two addresses to be the same, and the values that were loaded then meet in the e-graph.
    for _ in 0..MEMORY_ROUNDS {
        saturator.run_rounds(ir, &mut report)?;
        if !saturator.optimize_memory(ir, &mut report)? {
            break;
        }
    }
    context.record(report);
    Ok(())
}

impl Saturator<'_, '_> {
    /// Simplifies greedily, with all that is too costly for `--canonicalize`.
    fn tidy(&mut self, ir: &mut Ir, facts: &Dataflow, report: &mut Report) -> Result<()> {
        let greedy = Greedy::new(self.optimizer).with_exploring_rewrites();
        greedy.with_facts(facts).run_once(ir, report)?;
        for _ in 0..TIDYING_ROUNDS {
            let mut has_changed = cse::merge_pure(ir)?;
            has_changed |= gvn_hoist::run(ir, self.context)?;
            has_changed |= dead_bits::run(ir, self.optimizer)?;
            if !has_changed {
                break;
            }
            greedy.run_once(ir, report)?;
        }
        Ok(())
    }

    /// Tells whether anything changed.
    fn optimize_memory(&mut self, ir: &mut Ir, report: &mut Report) -> Result<bool> {
        let callees = self.context.callee_effects();
        for round in 0..MEMORY_ROUNDS {
            let mut has_changed = memory::forward_loads(ir, callees)?;
            has_changed |= memory::remove_dead_stores(ir, callees)?;
            has_changed |= memory::promote(ir, usize::MAX)?;
            if !has_changed {
                return Ok(round > 0);
            }
            self.tidy(ir, &Dataflow::default(), report)?;
        }
        Ok(true)
    }

    fn run_rounds(&mut self, ir: &mut Ir, report: &mut Report) -> Result<()> {
        let mut cost = self.optimizer.cost(ir);
        let mut scheduler = RuleScheduler::default();
        for round in 0..self.optimizer.budget().rounds {
            let mut walk = DominatorWalk::new(ir);
            if !walk.has_blocks() && !walk.stmts().any(|stmt| Saturation::takes(ir.stmt(stmt))) {
                return Ok(());
            }
            let checkpoint = ir.checkpoint();
            let mut of_round = Report::default();
            let mut facts = Dataflow::default();
            if walk.has_blocks() {
                facts = self.optimizer.dataflow(ir);
                sccp::replace_constants(ir, &mut facts)?;
                walk = DominatorWalk::new(ir);
            }
            let mut saturation =
                Saturation::new(self.optimizer).with_facts(&facts).with_only_exploring(scheduler.rules());
            if round > 0 {
                saturation = saturation.without_drawings();
            }
            let has_changed = saturation.run(ir, &walk, &mut of_round)?;
            drop(walk);
            // The tidying is part of the round, so that it too is undone if the round does not pay.
            if has_changed || round == 0 {
                self.tidy(ir, &facts, &mut of_round)?;
            }

            let cost_before = cost;
            cost = self.optimizer.cost(ir);
            if cost >= cost_before {
                ir.restore(checkpoint);
                of_round.forget_changes();
            }
            let goes_on = scheduler.plan_next_round(&of_round, cost_before, cost);
            report.append(of_round);
            if !goes_on {
                return Ok(());
            }
        }
        report.record_stop(StopReason::Rounds);
        Ok(())
    }
}
