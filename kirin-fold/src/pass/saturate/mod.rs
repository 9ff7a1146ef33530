//! Equality saturation that is sound under poison.
//!
//! A fold only refines, so uniting its two sides would make poison equal to everything. Here an exact firing unites two
//! classes, and any other records a one-way edge that only extraction follows.

mod draw;
mod extract;
mod flatten;
mod history;
mod node;
mod search;
mod window;

use super::memory;

use kirin_core::__private::methods::*;
use kirin_core::{Ir, Result};

use crate::analysis::flow::solver::{self, Solution};
use crate::analysis::schedule::{Schedule, Step};
use crate::pass::greedy::{self, Progress};
use crate::pass::{cse, demand, propagate, twins};
use crate::run::cost;
use crate::run::setup::Setup;
use crate::{Report, StopReason};
use extract::Scope;
use search::Hints;
use window::{Window, is_movable};

/// After a round that saves less than one part in this many, another costs as much again and finds next to nothing.
const WORTHWHILE_SHARE: cost::Cost = 16;

/// The same for a round with only the exploring rules that have paid, which costs less.
const FOCUSED_SHARE: cost::Cost = 64;

/// How often the greedy driver runs again for what merging and demanded bits have changed.
const TIDYING_ROUNDS: usize = 3;

pub(crate) fn run(ir: &mut Ir, setup: &Setup, report: &mut Report) -> Result<()> {
    if setup.budget.starts_greedily {
        tidy(ir, setup, report, None)?;
    }
    optimize_memory(ir, setup, report)?;
    // Simpler indices may show two addresses to be the same, and the values that were loaded then meet in the e-graph.
    for _ in 0..memory::MEMORY_ROUNDS {
        run_rounds(ir, setup, report)?;
        if !optimize_memory(ir, setup, report)? {
            break;
        }
    }
    Ok(())
}

/// Simplifies greedily, with all that is too costly for `Pass::Canonicalize`.
fn tidy(ir: &mut Ir, setup: &Setup, report: &mut Report, mut seeds: Option<&Solution>) -> Result<()> {
    for _ in 0..TIDYING_ROUNDS {
        greedy::run_once(ir, setup, report, &mut Progress::exploring(seeds.take()))?;
        if !(cse::run(ir)? | twins::run(ir)? | demand::run(ir, setup)?) {
            return Ok(());
        }
    }
    greedy::run_once(ir, setup, report, &mut Progress::exploring(None)).map(drop)
}

/// Returns whether anything changed.
fn optimize_memory(ir: &mut Ir, setup: &Setup, report: &mut Report) -> Result<bool> {
    for round in 0..memory::MEMORY_ROUNDS {
        if !(memory::optimize(ir, &setup.callees)? | memory::promote::run(ir, usize::MAX)?) {
            return Ok(round > 0);
        }
        tidy(ir, setup, report, None)?;
    }
    Ok(true)
}

fn run_rounds(ir: &mut Ir, setup: &Setup, report: &mut Report) -> Result<()> {
    let budget = &setup.budget;
    let mut cost = cost::of_ir(ir, setup.cost_model.as_ref());
    let mut focus = Vec::new();
    // The clean-up after the first merges is part of a round, so that it too is undone if it does not pay.
    for round in 0..budget.rounds {
        let mut schedule = Schedule::new(ir);
        if !schedule.has_blocks() && !schedule.stmts().any(|stmt| is_movable(ir.stmt(stmt))) {
            return Ok(());
        }
        let (checkpoint, mut gained, mut seeds) = (ir.checkpoint(), Report::default(), Solution::new());
        if schedule.has_blocks() {
            seeds = propagate::apply(ir, solver::solve(ir, &setup.facts))?;
            schedule = Schedule::new(ir);
        }
        let hints = Hints { seeds: seeds.iter().map(|(value, known)| (*value, &**known)).collect(), focus: &focus };
        let has_changed = improve(ir, &schedule, &hints, setup, &mut gained, setup.draws && round == 0)?;
        drop(schedule);
        if has_changed || round == 0 {
            tidy(ir, setup, &mut gained, Some(&seeds))?;
        }
        let before = std::mem::replace(&mut cost, cost::of_ir(ir, setup.cost_model.as_ref()));
        if cost >= before {
            *ir = checkpoint;
            gained.forget_changes();
        }
        // Where the room ran out, the rules that paid get all of it.
        let is_crowded = gained.stops.contains_key(&StopReason::Nodes);
        let paid = gained.firings().filter(|(rule, _)| is_crowded && rule.explores() && !rule.is_rewrite());
        let is_worthwhile = cost < before - before / WORTHWHILE_SHARE;
        let was_focused = !focus.is_empty();
        focus = paid.map(|(rule, _)| rule.index).filter(|_| was_focused || !is_worthwhile).collect();
        report.append(gained);
        if !is_worthwhile && (focus.is_empty() || (was_focused && cost >= before - before / FOCUSED_SHARE)) {
            return Ok(());
        }
    }
    *report.stops.entry(StopReason::Rounds).or_default() += 1;
    Ok(())
}

/// Saturates and extracts, a window at a time, so that time and memory grow linearly. Tells whether anything changed.
fn improve(
    ir: &mut Ir,
    schedule: &Schedule,
    hints: &Hints<'_>,
    setup: &Setup,
    report: &mut Report,
    draws: bool,
) -> Result<bool> {
    let (mut scope, mut has_changed) = (Scope::new(ir, schedule), false);

    for steps in schedule.steps.chunks(setup.budget.window.max(1)) {
        let mut window = Window::new(ir.group(), draws);
        for step in steps {
            if let Step::Stmt(stmt) = *step
                && ir.has_stmt(stmt)
            {
                window.import(ir.stmt(stmt));
            }
        }
        if !window.is_empty() {
            *report.stops.entry(search::saturate(&mut window, ir, hints, setup)?).or_default() += 1;
        }
        if draws {
            let values = window.values.iter().map(|&(value, _)| value);
            window.leaf_names = values.clone().zip(ir.value_names(values)).collect();
        }
        let mut placed = window.placed.take();
        has_changed |= extract::run(ir, steps, &window, &mut scope, setup, report, placed.as_mut())?;
        report
            .drawings
            .extend(placed.filter(|_| !window.is_empty()).map(|placed| draw::window(&window, ir, &placed, setup)));
    }
    Ok(has_changed)
}
