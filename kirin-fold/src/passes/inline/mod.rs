//! The inliner: replaces calls by the bodies of their callees.
//!
//! It goes bottom-up in the call graph, so a callee has had its own calls inlined before it is copied. A function that
//! can call itself is never copied.

mod splice;
mod stack;

use kirin_core::traits::{Call, CallsValue, SymbolScope};
use kirin_core::{Ir, Result, Stmt, StmtRef};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{CallGraph, Greedy, PassContext, SymbolUses};
use splice::Template;
use stack::CallerStack;

/// Inlining stops once it has added this many statements, and this many more for each that the module had.
/// Otherwise a few functions that each call the next twice would fill the memory.
const SPARE_GROWTH: usize = 100_000;
const GROWTH_PER_STATEMENT: usize = 16;

/// How often inlining goes on after it has shown which function a called value is.
const ROUNDS: usize = 8;

/// Inlines in `module`, and in each module nested in it.
pub(super) fn run(module: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
    for _ in 0..ROUNDS {
        if module.root().has_trait::<SymbolScope>() {
            let inlined = inline_calls(module, context)?;
            remove_unused(module, &inlined, context)?;
        }
        if !devirtualize(module, context)? {
            break;
        }
    }
    for nested in module.nested_mut() {
        run(nested, context)?;
    }
    Ok(())
}

fn may_inline(call: StmtRef<'_>) -> bool {
    !call.has_unknown_properties() && call.as_trait::<dyn Call>().is_some_and(|call| call.may_inline())
}

/// Gives the functions that were copied.
fn inline_calls(module: &mut Ir, context: &mut PassContext<'_>) -> Result<FxHashSet<Stmt>> {
    let graph = context.analysis::<CallGraph>(module);
    let mut growth_left = SPARE_GROWTH + GROWTH_PER_STATEMENT * module.root().walk().count();
    let mut templates: FxHashMap<Stmt, Template> = FxHashMap::default();
    let mut inlined = FxHashSet::default();
    for (function, is_recursive) in graph.callees_first() {
        let mut stack = None;
        // From last to first, so that each split of a block moves only what lies before the previous one.
        for (call, callee) in graph.calls(function).rev() {
            let Some(template) = templates.get(&callee) else { continue };
            let body = module.stmt(function).body();
            if template.size > growth_left || !may_inline(body.stmt(call)) {
                continue;
            }
            let stack = stack.get_or_insert_with(|| CallerStack::of(body, is_recursive));
            if template.splice(module.body_mut(function), call, stack)? {
                growth_left -= template.size;
                inlined.insert(callee);
            }
        }
        if !is_recursive
            && graph.callers(function).next().is_some()
            && let Some(template) = Template::new(module.stmt(function))
        {
            templates.insert(function, template);
        }
    }
    Ok(inlined)
}

/// Deletes those of `inlined` that are private and no longer used.
fn remove_unused(module: &mut Ir, inlined: &FxHashSet<Stmt>, context: &mut PassContext<'_>) -> Result<()> {
    let is_candidate = |function: &StmtRef<'_>| inlined.contains(&function.id()) && function.is_private();
    let candidates: Vec<Stmt> = module.root().children().filter(is_candidate).map(StmtRef::id).collect();
    if candidates.is_empty() {
        return Ok(());
    }
    let uses = context.analysis::<SymbolUses>(module);
    for function in candidates {
        if module.stmt(function).symbol_name().is_some_and(|name| !uses.is_used(&name)) {
            module.delete(function)?;
        }
    }
    Ok(())
}

/// Simplifies the functions that call values, so that such calls become direct. Tells whether any did.
fn devirtualize(module: &mut Ir, context: &mut PassContext<'_>) -> Result<bool> {
    let count_indirect = |ir: &Ir| ir.root().walk().filter(|stmt| stmt.has_trait::<CallsValue>()).count();
    let mut has_found = false;
    for function in module.nested_mut() {
        let before = count_indirect(function);
        if before > 0 {
            Greedy::new(context.optimizer()).run(function, context.report())?;
            has_found |= count_indirect(function) < before;
        }
    }
    Ok(has_found)
}
