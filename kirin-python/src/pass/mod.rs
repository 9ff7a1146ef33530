//! Type inference, by abstract interpretation over the lattice of [`PyType`]s.
//!
//! Each dialect's [`INFER`] table gives the transfer functions, and the analysis iterates them to a fixed point.
//! Widening bounds the size of a type, so that it ends. There is no alias analysis: one type stands for all that is
//! ever stored in any list, and it is joined into the item type of every list.

mod reachability;

use std::collections::HashSet;
use std::sync::Arc;

use kirin_core::interp::{Analysis, MAIN, Solution};
use kirin_core::prelude::*;
use kirin_dialects::func::Func;
use kirin_fold::{CustomPass, Scope, Transform};

use crate::{INFER, PyType};

/// The attribute of a module that [`defer_type_errors`] sets.
const DEFERS_TYPE_ERRORS: &str = "py.defers_type_errors";

/// The passes of this dialect: `infer-types`, which is [`infer_types`].
pub fn passes() -> Vec<Arc<dyn Transform>> {
    let infer = CustomPass::new("infer-types", "Find the types of Python values", Scope::Module, |ir, context| {
        infer_types(ir)?;
        if context.option("verify")? { ir.verify_type() } else { Ok(()) }
    });
    vec![Arc::new(infer.with_option("verify", true, "refuse what must raise a TypeError; off with --run"))]
}

/// Gives each Python value of `ir` the narrowest type that holds however its function is called.
///
/// A statement that can be reached, and raises on everything that its operands can be, gets the type `Bottom`, for
/// which [`Ir::verify_type`] then reports it. The program still runs, and raises if it gets there.
pub fn infer_types(ir: &mut Ir) -> Result<(), Error> {
    let solution = Analysis::<PyType>::new(ir).with_keys([INFER, MAIN]).run();
    set_types(ir, &solution)?;
    if ir.root().extra_attributes().get(DEFERS_TYPE_ERRORS).is_none() {
        let ill_typed = reachability::reachable_faults(ir, &solution)?;
        mark_ill_typed(ir, &ill_typed);
    }
    Ok(())
}

/// Says that the module is about to be run, so that [`infer_types`] calls nothing in it ill-typed. As in CPython, a
/// `TypeError` is then raised only if the run gets there.
pub fn defer_type_errors(module: &mut Ir) -> Result<(), Error> {
    module.set_attribute(module.root().id(), DEFERS_TYPE_ERRORS, Some(Attr::Unit))
}

fn is_python(ty: &Type) -> bool {
    ty.downcast_ref::<PyType>().is_some()
}

/// The statements of `ir`, without those of the functions in it.
fn own_stmts(ir: &Ir) -> impl Iterator<Item = StmtRef<'_>> {
    ir.root().walk().filter(|stmt| ir.has_stmt(stmt.id()))
}

fn set_types(ir: &mut Ir, solution: &Solution<PyType>) -> Result<(), Error> {
    let mut values = Vec::new();
    let mut signatures = Vec::new();
    for stmt in own_stmts(ir).filter(|stmt| !stmt.is_constant()) {
        let blocks = stmt.regions().filter(|&region| ir.has_region(region)).flat_map(|region| ir.blocks(region));
        values.extend(blocks.flat_map(|block| ir.arguments(block)));
        values.extend(stmt.results());
        if let Some(signature) = inferred_signature(stmt, solution) {
            signatures.push((stmt.id(), signature));
        }
    }
    for value in values {
        if is_python(ir.ty(value))
            && let Some(ty) = solution.get(value)
        {
            ir.set_type(value, ty.clone().into());
        }
    }
    for (function, signature) in signatures {
        ir.set_attribute(function, "function_type", Some(Attr::Type(signature)))?;
    }
    for nested in ir.nested_mut() {
        set_types(nested, solution)?;
    }
    Ok(())
}

fn inferred_signature(function: StmtRef<'_>, solution: &Solution<PyType>) -> Option<Type> {
    let signature = function.cast::<Func>()?.signature;
    let declared = signature.as_function()?;
    let mut results = declared.results().to_vec();
    for (result, inferred) in results.iter_mut().zip(solution.results(function.id())?) {
        if is_python(result) {
            *result = inferred.clone().into();
        }
    }
    Some(Type::function(declared.inputs().to_vec(), results))
}

fn mark_ill_typed(ir: &mut Ir, ill_typed: &HashSet<Stmt>) {
    if ill_typed.is_empty() {
        return;
    }
    let stmts = own_stmts(ir).filter(|stmt| ill_typed.contains(&stmt.id()));
    let results: Vec<Value> = stmts.flat_map(StmtRef::results).filter(|&result| is_python(ir.ty(result))).collect();
    for result in results {
        ir.set_type(result, PyType::Bottom.into());
    }
    for nested in ir.nested_mut() {
        mark_ill_typed(nested, ill_typed);
    }
}
