//! Replaces calls by the bodies of their callees.

mod splice;
mod stack;

use kirin_core::traits::{Callable, SymbolScope};
use kirin_core::{Ir, Result, StmtRef};

use crate::analysis::IrAnalysis;
use crate::analysis::call_graph::CallGraph;
use crate::analysis::symbol_uses::SymbolUses;
use splice::Template;
use stack::CallerStack;

/// Inlining stops once it has added this many statements, and this many more for each that the module had.
/// Otherwise a few functions that each call the next twice would fill the memory.
const SPARE_GROWTH: usize = 100_000;
const GROWTH_PER_STATEMENT: usize = 16;

/// Inlines among the functions directly inside the root, callees first. A function that can call itself is not inlined.
pub(crate) fn run(module: &mut Ir) -> Result<()> {
    if !module.root().has_trait::<SymbolScope>() {
        return Ok(());
    }
    let graph = CallGraph::of(module);
    let mut allowance = SPARE_GROWTH + GROWTH_PER_STATEMENT * module.root().walk().count();
    let mut templates: Vec<Option<Template>> = graph.functions.iter().map(|_| None).collect();
    let mut was_inlined = vec![false; graph.functions.len()];
    for (index, is_recursive) in graph.order() {
        let function = &graph.functions[index];
        let mut stack = CallerStack::of(module.stmt(function.stmt).body(), is_recursive);
        // From last to first, so that each split of a block moves only what lies before the previous one.
        for &(call, callee) in function
            .calls
            .iter()
            .rev()
            .filter(|(call, _)| module.stmt(function.stmt).body().has_stmt(*call))
            .collect::<Vec<_>>()
        {
            if let Some(template) = templates[callee].as_ref().filter(|template| template.size <= allowance)
                && template.splice(module.body_mut(function.stmt), call, &mut stack)?
            {
                allowance -= template.size;
                was_inlined[callee] = true;
            }
        }
        if function.is_called && !is_recursive {
            templates[index] = Template::new(module.stmt(function.stmt));
        }
    }
    let spent = graph
        .functions
        .iter()
        .zip(was_inlined)
        .filter(|&(_, was_inlined)| was_inlined)
        .map(|(function, _)| module.stmt(function.stmt));
    let spent: Vec<_> = spent
        .filter(|&function| is_private(function))
        .filter_map(|function| Some((function.id(), function.symbol_name()?)))
        .collect();
    if spent.is_empty() {
        return Ok(());
    }
    let uses = SymbolUses::of(module);
    spent.into_iter().filter(|(_, name)| !uses.is_used(name)).try_for_each(|(function, _)| module.delete(function))
}

/// How often inlining goes on after it has shown what a value that is called is.
pub(crate) const ROUNDS: usize = 8;

/// Simplifies the functions that call values. Tells whether any such call is gone.
pub(crate) fn find_callees(
    module: &mut Ir,
    setup: &crate::run::setup::Setup,
    report: &mut crate::Report,
) -> Result<bool> {
    let count = |ir: &Ir| ir.root().walk().filter(|stmt| stmt.has_trait::<kirin_core::traits::CallsValue>()).count();
    module.nested_mut().try_fold(false, |has_found, function| {
        let before = count(function);
        if before > 0 {
            super::greedy::run(function, setup, report)?;
        }
        Ok(has_found || (before > 0 && count(function) < before))
    })
}

fn is_private(function: StmtRef<'_>) -> bool {
    function.as_trait::<dyn Callable>().is_some() && kirin_core::__private::StmtRefInternals::is_private(function)
}
