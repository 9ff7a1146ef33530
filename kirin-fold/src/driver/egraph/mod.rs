//! Equality saturation that is sound under poison.
//!
//! A fold only refines, so uniting its two sides would make poison equal to everything. Here an exact firing unites two
//! classes, and any other records a one-way edge that only extraction follows.

mod draw;
mod extract;
mod flatten;
mod focus;
mod history;
mod node;
mod notes;
mod search;
mod window;

use kirin_core::{Ir, Result, StmtRef};

use crate::analysis::cfg::{DominatorWalk, WalkStep};
use crate::analysis::dataflow::solver::Dataflow;
use crate::rule::set::RuleId;
use crate::{Optimizer, Report, Rule};
use extract::Availability;
use window::Window;

/// The e-graph driver, as a pass calls it: one round of equality saturation and extraction.
///
/// It works a window of statements at a time, so that time and memory grow linearly. The IR never gets costlier.
#[derive(Clone, Debug)]
pub struct Saturation<'a> {
    optimizer: &'a Optimizer,
    seeds: Option<&'a Dataflow>,
    /// If there are any, no other exploring rules run.
    only_exploring: Vec<RuleId>,
    is_simplified: bool,
    draws: bool,
}

impl<'a> Saturation<'a> {
    /// A driver for all the folds of `optimizer`, within its [`Budget`](crate::Budget).
    pub fn new(optimizer: &'a Optimizer) -> Self {
        Self { optimizer, seeds: None, only_exploring: Vec::new(), is_simplified: false, draws: optimizer.draws }
    }

    /// Whether `stmt` takes part, as it does if it may be computed anywhere that its operands allow.
    pub fn takes(stmt: StmtRef<'_>) -> bool {
        window::is_movable(stmt)
    }

    /// Seeds the facts of the e-graph's leaves with those of the dataflow solver.
    #[must_use]
    pub fn with_facts(self, facts: &'a Dataflow) -> Self {
        Self { seeds: Some(facts), ..self }
    }

    /// Gives the whole node budget to these exploring folds, and runs no other that explores. With none, all share it.
    #[must_use]
    pub fn with_only_exploring(self, rules: &[Rule]) -> Self {
        Self { only_exploring: rules.iter().map(|rule| rule.index).collect(), ..self }
    }

    /// Takes it that the greedy driver has just run, and so does not repeat its attempts on the statements as they stand.
    #[must_use]
    pub fn with_simplified_input(self) -> Self {
        Self { is_simplified: true, ..self }
    }

    /// Draws no e-graph, whatever [`Optimizer::with_drawings`] says.
    #[must_use]
    pub fn without_drawings(self) -> Self {
        Self { draws: false, ..self }
    }

    /// Saturates and extracts the statements of `walk`, which must be that of `ir` as it is. Tells whether anything changed.
    pub fn run(&self, ir: &mut Ir, walk: &DominatorWalk, report: &mut Report) -> Result<bool> {
        let optimizer = self.optimizer;
        let mut scope = Availability::new(ir, walk);
        let mut has_changed = false;
        for steps in walk.steps().chunks(optimizer.budget.window.max(1)) {
            let mut members = Vec::with_capacity(steps.len());
            for &step in steps {
                if let WalkStep::Stmt(stmt) = step
                    && ir.has_stmt(stmt)
                    && Self::takes(ir.stmt(stmt))
                {
                    members.push(stmt);
                }
            }
            if members.is_empty() {
                for &step in steps {
                    scope.pass(ir, step);
                }
                continue;
            }
            let mut window = Window::new(ir, members, self.draws);
            report.record_stop(search::saturate(&mut window, ir, self)?);
            if self.draws {
                let values = window.values.iter().map(|&(value, _)| value);
                window.leaf_names = values.clone().zip(ir.value_names(values)).collect();
            }
            let mut placed = window.placed.take();
            has_changed |= extract::run(ir, steps, &window, &mut scope, optimizer, report, placed.as_mut())?;
            if let Some(placed) = placed {
                report.drawings.push(draw::window(&window, ir, &placed, optimizer));
            }
        }
        Ok(has_changed)
    }
}
