//! The rules that decide `isinstance(x, int)` and `type(x) == int` from the type of `x`.

use kirin_fold::Rewriter;

use super::binop::BitOr;
use super::declare::prelude::*;
use crate::primitives::{Builtin, Tuple};
use crate::value::class;

/// How many statements may make up the classes of one `isinstance`.
const MAX_PARTS: usize = 64;

/// The class of each member of the type of `value`, unless it may be anything.
fn classes_of(ir: &Ir, value: Value) -> Option<Vec<&str>> {
    PyType::of(ir.ty(value)).members().iter().map(PyType::class_name).collect()
}

/// The name of the one class that `value` is known to be.
fn known_class(ir: &Ir, value: Value) -> Option<String> {
    let call = ir.defining_stmt(value)?.cast::<Builtin>()?;
    match (call.function.row().name, &call.arguments[..]) {
        ("_class", &[name]) => Some(known(ir, name)?.to_text()),
        ("type", &[object]) if let [only] = classes_of(ir, object)?[..] => Some(only.to_owned()),
        _ => None,
    }
}

/// The names of the classes in the second argument of `isinstance`: a class, or a tuple or `|` of them.
fn known_classes(ir: &Ir, classes: Value) -> Option<Vec<String>> {
    let mut names = Vec::new();
    let mut pending = vec![classes];
    for _ in 0..MAX_PARTS {
        let Some(value) = pending.pop() else { return Some(names) };
        let stmt = ir.defining_stmt(value)?;
        if let Some(tuple) = stmt.cast::<Tuple>() {
            pending.extend(tuple.items);
        } else if stmt.is::<BitOr>() {
            for side in stmt.operands() {
                if known(ir, side) == Some(PyValue::None) {
                    names.push(PyValue::None.type_name().to_owned());
                } else {
                    pending.push(side);
                }
            }
        } else {
            names.push(known_class(ir, value)?);
        }
    }
    None
}

/// The answer of a call of `isinstance`, if it is the same for every class that its first argument may have.
fn is_instance(ir: &Ir, call: &Builtin) -> Option<bool> {
    let ("isinstance", &[value, classes]) = (call.function.row().name, &call.arguments[..]) else { return None };
    let wanted = known_classes(ir, classes)?;
    let mut answers =
        classes_of(ir, value)?.into_iter().map(|own| wanted.iter().any(|base| class::is_subclass(own, base)));
    let first = answers.next()?;
    answers.all(|answer| answer == first).then_some(first)
}

pub(super) fn is_same_class(ir: &Ir, lhs: Value, rhs: Value) -> Option<bool> {
    Some(known_class(ir, lhs)? == known_class(ir, rhs)?)
}

pub(super) fn replace_if_known(ir: &mut Rewriter<'_>, answer: Option<bool>) -> Result<(), Error> {
    let Some(constant) = answer.and_then(|answer| PyValue::Bool(answer).to_constant()) else { return Ok(()) };
    let value = ir.value(constant)?;
    ir.replace_with_values(&[value])
}

pub(super) static IS_INSTANCE: Rewrites<Builtin> = Rewrites::new(&[Rewrite::new("known_instance", |call, ir| {
    let answer = is_instance(ir, call);
    replace_if_known(ir, answer)
})]);
