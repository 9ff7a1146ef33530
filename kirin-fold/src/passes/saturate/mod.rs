//! `--saturate`: the e-graph driver, with the passes that prepare for it and clean up after it.
//!
//! Each round runs the dataflow solver, saturates and extracts, and tidies. A round that does not lower the cost is
//! undone, so the result is never costlier than what `--simplify` leaves.

mod growth;
mod scheduler;
mod trials;

use kirin_core::{Error, Ir, Result, Severity};

use super::memory::MEMORY_ROUNDS;
use super::sccp;
use super::simplify::Simplifier;
use crate::{Budget, Dataflow, Optimizer, PassContext, PassOption, Report, Rule, Saturation, StopReason};
use growth::GrowingBudget;
use scheduler::{RuleScheduler, Schedule};

pub(super) fn options() -> Vec<PassOption> {
    let limit = |name| PassOption::new(name, 0usize, "as the flag of this name; 0 leaves that as it is");
    vec![limit("max-nodes"), limit("max-matches"), limit("max-iterations"), limit("max-rounds"), limit("max-growth")]
}

/// The optimizer's budget, with what the options replace.
fn budget(context: &PassContext<'_>) -> Result<Budget> {
    let mut budget = context.optimizer().budget();
    let limits = [
        ("max-nodes", &mut budget.nodes),
        ("max-matches", &mut budget.matches),
        ("max-iterations", &mut budget.iterations),
        ("max-rounds", &mut budget.rounds),
        ("max-growth", &mut budget.growth),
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
    let outcome = if optimizer.has_cost_model() {
        trials::cheapest(ir, optimizer, context)
    } else {
        saturate(ir, optimizer, context)
    }?;
    if let Some(flag) = outcome.limit_to_raise {
        let message =
            format!("saturation ran out of budget while the cost was still falling; raise `--{flag}` to search on");
        context.emit(Error::new(message).at(ir.root().location()).with_severity(Severity::Remark));
    }
    context.record(outcome.report);
    Ok(())
}

#[derive(Default)]
struct Outcome {
    report: Report,
    /// Under a cost model, the flag of the limit that ended a search that was still gaining.
    limit_to_raise: Option<&'static str>,
}

fn saturate(ir: &mut Ir, optimizer: &Optimizer, context: &mut PassContext<'_>) -> Result<Outcome> {
    let mut simplifier = Simplifier::new(ir, optimizer, context);
    let mut outcome = Outcome::default();
    if optimizer.budget().starts_greedily {
        simplifier.tidy(&Dataflow::default(), &mut outcome.report)?;
    }
    simplifier.optimize_memory(&mut outcome.report)?;
    // Simpler indices may show two addresses to be the same, and the values that were loaded then meet in the e-graph.
    for _ in 0..MEMORY_ROUNDS {
        run_rounds(&mut simplifier, optimizer, &[], &mut outcome)?;
        // Two statements that have been merged are hard for other rules to see through, so these rules come last.
        let merging: Vec<Rule> = optimizer.rules_with_several_roots().cloned().collect();
        if !merging.is_empty() {
            run_rounds(&mut simplifier, optimizer, &merging, &mut outcome)?;
        }
        if !simplifier.optimize_memory(&mut outcome.report)? {
            break;
        }
    }
    Ok(outcome)
}

/// Explores with the rules `merging`, which have several roots; or, if there are none, with all the others.
fn run_rounds(
    simplifier: &mut Simplifier<'_, '_>,
    optimizer: &Optimizer,
    merging: &[Rule],
    outcome: &mut Outcome,
) -> Result<()> {
    let schedule: &mut dyn Schedule = if optimizer.has_cost_model() {
        &mut GrowingBudget::new(optimizer.budget())
    } else {
        &mut RuleScheduler::new(optimizer.budget())
    };
    let mut cost = optimizer.cost(simplifier.driver.ir());
    for number in 0..schedule.most_rounds() {
        let optimizer = &optimizer.clone().with_budget(schedule.budget(number));
        let saturation = match merging {
            [] => Saturation::new(optimizer).with_single_roots().with_only_exploring(schedule.rules()),
            _ => Saturation::new(optimizer).with_only_exploring(merging),
        };
        let Some(round) = run_round(simplifier, optimizer, saturation, number, cost)? else { return Ok(()) };
        let goes_on = schedule.plan_next_round(&round.report, cost, round.cost);
        cost = round.cost;
        outcome.report.append(round.report);
        if !goes_on {
            if outcome.limit_to_raise.is_none() && schedule.has_held_back() {
                outcome.limit_to_raise = Some("max-growth");
            }
            return Ok(());
        }
    }
    outcome.report.record_stop(StopReason::Rounds);
    outcome.limit_to_raise = optimizer.has_cost_model().then_some("max-rounds");
    Ok(())
}

struct Round {
    report: Report,
    /// What the function costs afterwards.
    cost: u128,
}

/// `None` if the function has nothing for an e-graph.
fn run_round(
    simplifier: &mut Simplifier<'_, '_>,
    optimizer: &Optimizer,
    saturation: Saturation<'_>,
    number: usize,
    cost_before: u128,
) -> Result<Option<Round>> {
    let walk = simplifier.driver.walk();
    let ir = simplifier.driver.ir();
    if !walk.has_blocks() && !walk.stmts().any(|stmt| Saturation::takes(ir.stmt(stmt))) {
        return Ok(None);
    }
    let checkpoint = ir.checkpoint();
    let mut facts = Dataflow::default();
    if walk.has_blocks() {
        facts = optimizer.dataflow(ir);
        sccp::replace_constants(ir, &mut facts)?;
    }
    drop(walk);

    let mut saturation = saturation.with_facts(&facts);
    if optimizer.budget().starts_greedily || number > 0 {
        saturation = saturation.with_simplified_input();
    }
    if number > 0 {
        saturation = saturation.without_drawings();
    }
    let mut report = Report::default();
    let walk = simplifier.driver.walk();
    let has_changed = saturation.run(simplifier.driver.ir(), &walk, &mut report)?;
    drop(walk);
    // The tidying is part of the round, so that it too is undone if the round does not pay.
    if has_changed || number == 0 {
        simplifier.tidy(&facts, &mut report)?;
    }

    let ir = simplifier.driver.ir();
    let cost = optimizer.cost(ir);
    if cost >= cost_before {
        ir.restore(checkpoint);
        report.forget_changes();
    }
    Ok(Some(Round { report, cost: cost.min(cost_before) }))
}
