//! Sparse conditional constant propagation (SCCP), across calls too: puts what the dataflow solver found to use.

use kirin_core::traits::{Callable, SymbolScope};
use kirin_core::{Ir, Position, Result};

use crate::{Dataflow, Greedy, PassContext};

/// What the greedy driver does after the constants have been put in.
#[derive(Clone, Copy)]
pub(super) enum CleanUp {
    /// It runs only the rewrites, so that decided branches go.
    Rewrites,
    /// It also runs the folds, with the solver's facts.
    FoldsWithFacts,
}

/// Solves the functions of `module` together, and those of each module in it.
pub(super) fn run(module: &mut Ir, clean_up: CleanUp, context: &mut PassContext<'_>) -> Result<()> {
    let optimizer = context.optimizer();
    for (function, facts) in optimizer.module_dataflow(module) {
        apply(module.body_mut(function), facts, clean_up, context)?;
    }
    apply(module, optimizer.dataflow(module), clean_up, context)?;
    for inner in module.nested_mut() {
        if inner.root().has_trait::<SymbolScope>() || inner.root().as_trait::<dyn Callable>().is_none() {
            run(inner, clean_up, context)?;
        }
    }
    Ok(())
}

fn apply(ir: &mut Ir, mut facts: Dataflow, clean_up: CleanUp, context: &mut PassContext<'_>) -> Result<()> {
    replace_constants(ir, &mut facts)?;
    let greedy = Greedy::new(context.optimizer());
    match clean_up {
        CleanUp::Rewrites => greedy.without_folds().run(ir, context.report()),
        CleanUp::FoldsWithFacts => greedy.attach(ir).run(&facts, context.report()),
    }
}

/// Replaces the values that are constant. Keeps only the facts that rules cannot work out: those of the values that
/// control flow hands on.
pub(super) fn replace_constants(ir: &mut Ir, facts: &mut Dataflow) -> Result<()> {
    for (value, datum) in facts.constants() {
        if ir.constant(value).is_some() || !ir.is_used(value) {
            continue;
        }
        let Some(constant) = ir.ty(value).constant(datum.clone()) else { continue };
        let position = match (ir.defining_stmt(value), ir.defining_block(value)) {
            (Some(stmt), _) => Position::Before(stmt.id()),
            (None, Some(block)) => Position::Start(block),
            (None, None) => continue,
        };
        // A group may have no statement that holds such a constant.
        if let Ok(known) = ir.emit(position, constant) {
            ir.replace_uses(value, known)?;
        }
    }
    facts.retain_informative(ir);
    Ok(())
}
