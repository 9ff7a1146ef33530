//! Equality saturation that is sound under poison.
//!
//! A fold only refines, so uniting its two sides would make poison equal to everything. Here an exact firing unites two
//! classes, and any other records a one-way edge that only extraction follows.

mod draw;
mod extract;
mod flatten;
mod focus;
mod history;
mod joint;
mod node;
mod notes;
mod search;
mod shares;
mod window;

use kirin_core::{Ir, Result};

use crate::analysis::cfg::{DominatorWalk, WalkStep};
use crate::{Report, Saturation};
use extract::Availability;
use window::Window;

/// Saturates and extracts one window after another. Tells whether anything changed.
pub(super) fn run_round(
    saturation: &Saturation<'_>,
    ir: &mut Ir,
    walk: &DominatorWalk,
    report: &mut Report,
) -> Result<bool> {
    let optimizer = saturation.optimizer;
    let mut scope = Availability::new(ir, walk);
    let mut has_changed = false;
    for steps in walk.steps().chunks(optimizer.budget.window.max(1)) {
        let mut members = Vec::with_capacity(steps.len());
        for &step in steps {
            if let WalkStep::Stmt(stmt) = step
                && ir.has_stmt(stmt)
                && Saturation::takes(ir.stmt(stmt))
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
        let mut window = Window::new(ir, members, saturation.draws);
        report.record_stop(search::saturate(&mut window, ir, saturation)?);
        if saturation.draws {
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
