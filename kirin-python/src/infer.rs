//! Type inference.

use kirin_core::interp::{Analysis, ControlFrame, Flow, Frame, Implementations, MAIN, Solution};
use kirin_core::prelude::*;
use kirin_dialects::func::Func;

use crate::PyType;

/// The key of the [`Table`](kirin_core::interp::Table)s over [`PyType`] that inference runs by.
///
/// An entry that answers with a raised [`Fault`] says that its statement is ill-typed. Whatever a statement stores in a
/// list must be joined into [`Frame::memory`], and every list that it makes must allow for that.
pub const INFER: &str = "typeinfer";

/// Gives each Python value of `ir` the narrowest type that holds however its function is called.
///
/// A statement that raises on everything that its operands can be gets the type `Bottom`, for which
/// [`Ir::verify_type`] then reports it. The program still runs, and raises if it gets there.
pub fn infer_types(ir: &mut Ir) -> Result<(), Error> {
    let solution = Analysis::<PyType>::new(ir).with_keys([INFER, MAIN]).run();
    apply(ir, &solution)
}

fn apply(ir: &mut Ir, solution: &Solution<PyType>) -> Result<(), Error> {
    let (mut types, mut signatures) = (Vec::new(), Vec::new());
    let is_python = |ty: &Type| ty.downcast_ref::<PyType>().is_some();
    for stmt in ir.root().walk().filter(|stmt| ir.has_stmt(stmt.id()) && !stmt.is_constant()) {
        let blocks = stmt.regions().filter(|&region| ir.has_region(region)).flat_map(|region| ir.blocks(region));
        let values =
            blocks.flat_map(|block| ir.arguments(block)).chain(stmt.results()).filter(|&value| is_python(ir.ty(value)));
        let failed = solution.fault(stmt.id()).map(|_| &PyType::Bottom);
        types.extend(values.filter_map(|value| Some((value, solution.get(value).or(failed)?.clone()))));
        if let Some((old, results)) =
            stmt.cast::<Func>().map(|function| function.signature).zip(solution.results(stmt.id()))
        {
            let Some(old) = old.as_function() else { continue };
            let results = old
                .results()
                .iter()
                .zip(results)
                .map(|(old, new)| if is_python(old) { new.clone().into() } else { old.clone() });
            signatures.push((stmt.id(), Type::function(old.inputs().to_vec(), results.collect())));
        }
    }
    types.into_iter().for_each(|(value, ty)| ir.set_type(value, ty.into()));
    signatures
        .into_iter()
        .try_for_each(|(function, ty)| ir.set_attribute(function, "function_type", Some(Attr::Type(ty))))?;
    ir.nested_mut().try_for_each(|nested| apply(nested, solution))
}

/// What an entry of an inference table works with.
pub(crate) struct Typing<'a> {
    pub operands: &'a [PyType],
    pub ir: &'a Ir,
    /// All that is ever stored in a list.
    pub stored: &'a mut PyType,
}

/// Says that the results of an `S` have the types that `rule` gives. `None` means that it always raises.
pub(crate) fn results<S: Statement, R: IntoIterator<Item = PyType>>(
    table: &mut Implementations<PyType>,
    rule: impl Fn(&S, Typing<'_>) -> Option<R> + Clone + 'static,
) {
    table.on(move |statement: &S, frame: &mut Frame<'_, '_, PyType>| {
        let stmt = frame.stmt();
        let operands: Vec<PyType> = stmt.operands().map(|operand| frame.get(operand).clone()).collect();
        let types = rule(statement, Typing { operands: &operands, ir: stmt.ir(), stored: frame.memory() });
        let stored = frame.memory().clone();
        for (result, ty) in stmt.results().zip(types.ok_or_else(|| Fault::raised("TypeError"))?) {
            frame.set(result, ty.with_stores(&stored).bounded());
        }
        Ok(Flow::Next)
    });
}

/// [`results`], for a statement with one.
pub(crate) fn result<S: Statement>(
    table: &mut Implementations<PyType>,
    rule: impl Fn(&S, Typing<'_>) -> Option<PyType> + Clone + 'static,
) {
    results(table, move |statement: &S, typing| rule(statement, typing).map(|ty| [ty]));
}

/// The union of `rule` over the members of `ty`; `None` if it takes none. `Any` gives `for_any`.
pub(crate) fn by_member(ty: &PyType, for_any: PyType, rule: impl Fn(&PyType) -> Option<PyType>) -> Option<PyType> {
    if *ty == PyType::Any {
        return Some(for_any);
    }
    ty.members().iter().filter_map(rule).reduce(|all, next| PyType::union([all, next]))
}

/// Reports a statement that inference found to raise whatever its operands are.
pub(crate) fn check_typed(lookup: &dyn Lookup, operands: &[Value], results: &[Value]) -> Result<(), String> {
    if !results.iter().any(|&result| *PyType::of(lookup.ty(result)) == PyType::Bottom) {
        return Ok(());
    }
    let types: Vec<String> =
        operands.iter().map(|&operand| format!("`{}`", PyType::of(lookup.ty(operand)).name())).collect();
    Err(format!("it is ill-typed: it raises TypeError or the like on {}", types.join(" and ")))
}
