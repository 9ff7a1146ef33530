//! Equality saturation that is sound under poison.
//!
//! A fold only refines, so uniting its two sides would make poison equal to everything. Here an exact firing unites two
//! classes, and any other records a one-way edge that only extraction follows.

mod budget;
mod cost;
mod draw;
mod egraph;
mod extract;
mod search;
mod snapshot;

use kirin_core::{Ir, Result};

pub use budget::{Budget, StopReason};
pub use cost::Candidate;
pub(crate) use cost::CostModel;
pub(crate) use snapshot::Snapshot;

use crate::schedule::{Schedule, Step};
use crate::{Optimizer, Report, cse, greedy};
use egraph::Window;
use extract::Scope;

/// After a round that saves less than one part in this many, another costs as much again and finds next to nothing.
const WORTHWHILE_SHARE: cost::Cost = 16;

pub(crate) fn run(ir: &mut Ir, optimizer: &Optimizer, report: &mut Report) -> Result<()> {
    let budget = &optimizer.budget;
    if budget.starts_greedily {
        greedy::run(ir, optimizer, report)?;
        cse::run(ir)?;
    }
    let mut cost = cost::of_ir(ir, optimizer);
    // The clean-up after the first merges is part of a round, so that it too is undone if it does not pay.
    for round in 0..budget.rounds {
        let schedule = Schedule::new(ir);
        if !schedule.stmts().any(|stmt| egraph::is_movable(ir.stmt(stmt))) {
            return Ok(());
        }
        let (checkpoint, mut gained) = (ir.checkpoint(), Report::default());
        let has_changed = improve(ir, &schedule, optimizer, &mut gained, optimizer.draws && round == 0)?;
        drop(schedule);
        if has_changed || round == 0 {
            greedy::run(ir, optimizer, &mut gained)?;
            cse::run(ir)?;
        }
        let before = std::mem::replace(&mut cost, cost::of_ir(ir, optimizer));
        if cost >= before {
            *ir = checkpoint;
            gained.forget_changes();
        }
        report.append(gained);
        if cost >= before - before / WORTHWHILE_SHARE {
            return Ok(());
        }
    }
    *report.stops.entry(StopReason::Rounds).or_default() += 1;
    Ok(())
}

/// Saturates and extracts, a window at a time, so that time and memory grow linearly. Tells whether anything changed.
fn improve(ir: &mut Ir, schedule: &Schedule, optimizer: &Optimizer, report: &mut Report, draws: bool) -> Result<bool> {
    let (mut scope, mut has_changed) = (Scope::new(ir, schedule), false);
    for steps in schedule.steps.chunks(optimizer.budget.window.max(1)) {
        let mut window = Window::new(ir.group(), draws);
        for step in steps {
            if let Step::Stmt(stmt) = *step {
                window.import(ir.stmt(stmt));
            }
        }
        if !window.is_empty() {
            *report.stops.entry(search::saturate(&mut window, ir, optimizer)?).or_default() += 1;
        }
        if draws {
            let values = window.values.iter().map(|&(value, _)| value);
            window.leaf_names = values.clone().zip(ir.value_names(values)).collect();
        }
        let mut placed = window.placed.take();
        has_changed |= extract::run(ir, steps, &window, &mut scope, optimizer, report, placed.as_mut())?;
        report
            .drawings
            .extend(placed.filter(|_| !window.is_empty()).map(|placed| draw::window(&window, ir, &placed, optimizer)));
    }
    Ok(has_changed)
}
