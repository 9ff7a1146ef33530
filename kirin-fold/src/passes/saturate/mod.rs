//! `--saturate`: the e-graph driver, with the passes that prepare for it and clean up after it.
//!
//! Each round runs the dataflow solver, saturates and extracts, and tidies. A round that does not lower the cost is undone, so the
//! result is never costlier than what `--simplify` leaves.

mod scheduler;

use kirin_core::{Ir, Result};

use super::memory::MEMORY_ROUNDS;
use super::sccp;
use super::simplify::Simplifier;
use crate::{Budget, Dataflow, Optimizer, PassContext, PassOption, Report, Saturation, StopReason};
use scheduler::RuleScheduler;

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
    let mut simplifier = Simplifier::new(ir, optimizer, context);
    let mut report = Report::default();
    if optimizer.budget().starts_greedily {
        simplifier.tidy(&Dataflow::default(), &mut report)?;
    }
    simplifier.optimize_memory(&mut report)?;
    // Simpler indices may show two addresses to be the same, and the values that were loaded then meet in the e-graph.
    for _ in 0..MEMORY_ROUNDS {
        run_rounds(&mut simplifier, optimizer, &mut report)?;
        if !simplifier.optimize_memory(&mut report)? {
            break;
        }
    }
    drop(simplifier);
    context.record(report);
    Ok(())
}

fn run_rounds(simplifier: &mut Simplifier<'_, '_>, optimizer: &Optimizer, report: &mut Report) -> Result<()> {
    let mut cost = optimizer.cost(simplifier.driver.ir());
    let mut scheduler = RuleScheduler::default();
    for round in 0..optimizer.budget().rounds {
        let walk = simplifier.driver.walk();
        let ir = simplifier.driver.ir();
        if !walk.has_blocks() && !walk.stmts().any(|stmt| Saturation::takes(ir.stmt(stmt))) {
            return Ok(());
        }
        let checkpoint = ir.checkpoint();
        let mut facts = Dataflow::default();
        if walk.has_blocks() {
            facts = optimizer.dataflow(ir);
            sccp::replace_constants(ir, &mut facts)?;
        }
        drop(walk);

        let mut saturation = Saturation::new(optimizer).with_facts(&facts).with_only_exploring(scheduler.rules());
        if optimizer.budget().starts_greedily || round > 0 {
            saturation = saturation.with_simplified_input();
        }
        if round > 0 {
            saturation = saturation.without_drawings();
        }
        let mut of_round = Report::default();
        let walk = simplifier.driver.walk();
        let has_changed = saturation.run(simplifier.driver.ir(), &walk, &mut of_round)?;
        drop(walk);
        // The tidying is part of the round, so that it too is undone if the round does not pay.
        if has_changed || round == 0 {
            simplifier.tidy(&facts, &mut of_round)?;
        }

        let ir = simplifier.driver.ir();
        let cost_before = cost;
        cost = optimizer.cost(ir);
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
