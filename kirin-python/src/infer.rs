//! What the dialects' tables for type inference are written with.

use kirin_core::interp::{ControlFrame, Flow, Frame, Implementations};
use kirin_core::prelude::*;

use crate::PyType;

/// The key of the [`Table`](kirin_core::interp::Table)s over [`PyType`] that inference runs by.
///
/// An entry that answers with a raised [`Fault`] says that its statement is ill-typed. Whatever a statement stores in a
/// list must be joined into [`Frame::memory`], and every list that it makes must allow for that.
pub const INFER: &str = "typeinfer";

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

/// The type of the items of `iterable`; `None` if it is not iterable.
pub(crate) fn item_type(iterable: &PyType) -> Option<PyType> {
    by_member(iterable, PyType::Any, |member| match member {
        PyType::Str | PyType::Range | PyType::Tuple(..) | PyType::List(_) | PyType::Class(_) => Some(member.item()),
        _ => None,
    })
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
