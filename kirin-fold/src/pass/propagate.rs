//! Puts what the dataflow solver found to use.

use kirin_core::__private::methods::*;
use kirin_core::traits::{Callable, SymbolScope};
use kirin_core::{Ir, Position, Result};

use super::greedy::{self, Progress};
use crate::Report;
use crate::analysis::flow::solver::{self, Solution};
use crate::run::setup::Setup;

/// Replaces the values that are constant. Keeps the facts that rules cannot work out, those of the values that control flow
/// hands on.
pub(super) fn apply(ir: &mut Ir, mut solution: Solution) -> Result<Solution> {
    for (value, known) in &solution {
        let is_news = ir.constant(*value).is_none() && ir.is_used(*value);
        let constant = known.constant.clone().filter(|_| is_news).and_then(|datum| ir.ty(*value).constant(datum));
        let before = ir.defining_stmt(*value).map(|stmt| Position::Before(stmt.id()));
        let Some((constant, position)) = constant.zip(before.or(ir.defining_block(*value).map(Position::Start))) else {
            continue;
        };
        // A group may have no statement that holds such a constant.
        ir.emit(position, constant).map_or(Ok(()), |constant| ir.replace_uses(*value, constant))?;
    }
    solution.retain(|&(value, _)| ir.defining_stmt(value).is_none_or(|stmt| stmt.has_structure() || !stmt.is_pure()));
    Ok(solution)
}

/// Solves the functions of `module` together, and those of each module in it. The greedy driver then cleans up, and
/// with `folds` it runs those too, with the facts.
pub(super) fn run(module: &mut Ir, setup: &Setup, folds: bool, report: &mut Report) -> Result<()> {
    let mut finish = |ir: &mut Ir, solution: Solution| {
        let seeds = apply(ir, solution)?;
        greedy::run_from(ir, setup, report, if folds { Progress::seeded(&seeds) } else { Progress::without_folds() })
    };
    for (function, solution) in solver::solve_module(module, &setup.facts) {
        finish(module.body_mut(function), solution)?;
    }
    let own = solver::solve(module, &setup.facts);
    finish(module, own)?;
    let has_more =
        |inner: &&mut Ir| inner.root().has_trait::<SymbolScope>() || inner.root().as_trait::<dyn Callable>().is_none();
    module.nested_mut().filter(has_more).try_for_each(|inner| run(inner, setup, folds, report))
}
