//! Holds the exploring rewrites to a user's cost model.
//!
//! A rewrite edits the IR, so no e-graph keeps the form that it replaced, and whether it paid shows only once
//! saturation is done. So the function is saturated again without each such rewrite that fired, and the cheapest result
//! is kept.

use kirin_core::{Ir, Result};

use super::super::cse;
use super::{Outcome, saturate};
use crate::{Dataflow, Greedy, Optimizer, PassContext, Report};

pub(super) fn cheapest(ir: &mut Ir, optimizer: &Optimizer, context: &mut PassContext<'_>) -> Result<Outcome> {
    let original = ir.checkpoint();
    let mut best = saturate(ir, optimizer, context)?;
    let mut least_cost = optimizer.cost(ir);

    let mut current = optimizer.clone();
    let mut tried: Vec<String> = Vec::new();
    while let Some(name) = next_suspect(&best.report, &tried) {
        let without = current.clone().retain_rules(|rule| rule.name() != name);
        let cheapest = ir.checkpoint();
        ir.restore(original.checkpoint());
        let outcome = saturate(ir, &without, context)?;
        let cost = optimizer.cost(ir);
        if cost < least_cost {
            (best, least_cost, current) = (outcome, cost, without);
        } else {
            ir.restore(cheapest);
        }
        tried.push(name);
    }

    // The other steps of `--simplify` do not ask the model either.
    let mut greedy = original;
    let report = run_greedy_passes(&mut greedy, optimizer)?;
    if optimizer.cost(&greedy) < least_cost {
        ir.restore(greedy);
        best = Outcome { report, limit_to_raise: None };
    }
    Ok(best)
}

/// An exploring rewrite that has fired, and has not been left out yet.
fn next_suspect(report: &Report, tried: &[String]) -> Option<String> {
    let suspects = report.firings().filter(|(rule, _)| rule.is_rewrite() && rule.explores());
    suspects.map(|(rule, _)| rule.name().to_owned()).find(|name| !tried.contains(name))
}

fn run_greedy_passes(ir: &mut Ir, optimizer: &Optimizer) -> Result<Report> {
    let mut report = Report::default();
    let mut driver = Greedy::new(optimizer).attach(ir);
    driver.run(&Dataflow::default(), &mut report)?;
    let walk = driver.walk();
    cse::merge_pure(driver.ir(), &walk)?;
    Ok(report)
}
