//! Comprehensions, and the built-ins that take any iterable or call a function on each item. They become loops.

use kirin_core::Result;

use super::operands::{Callee, Operands};
use super::ordering;
use super::source::{Iterable, Source, is_lazy};
use crate::BinaryOp;
use crate::dialects::binop;
use crate::dialects::declare::prelude::*;
use crate::syntax::Arguments;

pub(super) fn lower(lowering: &mut Lowering<'_>, expr: &Expr) -> Result<Option<Value>> {
    let (function, given) = match &expr.kind {
        ExprKind::Comprehension(parts) => return Source::generated(lowering, parts)?.collect(lowering).map(Some),
        ExprKind::Call(..) if is_lazy(lowering, expr) => {
            return Err(lowering
                .error("an iterator that is not looped over at once is not supported; put `list(..)` around it"));
        }
        ExprKind::Call(function, given) => (function, given),
        _ => return Ok(None),
    };
    match (lowering.path(function), &function.kind) {
        (Some(path), _) => call(lowering, &path, function, given),
        (None, ExprKind::Attribute(list, name))
            if name == "extend"
                && let Some(items) = only_lazy(lowering, given) =>
        {
            let list = lowering.expr(list)?;
            Source::open(lowering, items)?.append_to(lowering, list)?;
            lowering.constant(&PyValue::None).map(Some)
        }
        (None, ExprKind::Attribute(list, name)) if name == "sort" => ordering::sort(lowering, list, given).map(Some),
        _ => Ok(None),
    }
}

/// The argument, if there is just one, and it is an iterator.
fn only_lazy<'e>(lowering: &Lowering<'_>, given: &'e Arguments) -> Option<&'e Expr> {
    match &given.positional[..] {
        [only] if given.keywords.is_empty() && is_lazy(lowering, only) => Some(only),
        _ => None,
    }
}

/// Lowers a call of the built-in `name`, if it is one that loops.
fn call(lowering: &mut Lowering<'_>, name: &str, function: &Expr, given: &Arguments) -> Result<Option<Value>> {
    let lazy = only_lazy(lowering, given);
    Ok(Some(match name {
        "sum" | "math.prod" | "all" | "any" | "sorted" if lowering.is_statement(name) => return Ok(None),
        "sum" => {
            let operands = Operands::evaluate(lowering, name, "iterable, /, start=", given)?;
            let start = match operands.value {
                Some(start) => lowering.builtin("_summable", [start])?,
                None => lowering.constant(&0.into())?,
            };
            accumulate(lowering, operands.items, start, BinaryOp::Add)?
        }
        "math.prod" => {
            let operands = Operands::evaluate(lowering, name, "iterable, /, *, start=", given)?;
            let start = operands.value_or(lowering, 1.into())?;
            accumulate(lowering, operands.items, start, BinaryOp::Mult)?
        }
        "all" | "any" => {
            let operands = Operands::evaluate(lowering, name, "iterable, /", given)?;
            search(lowering, operands.items, name == "any")?
        }
        "sorted" => {
            let operands = Operands::evaluate(lowering, name, "iterable, /, *, key=, reverse=", given)?;
            ordering::sorted(lowering, operands)?
        }
        "min" | "max" if lazy.is_some() || !given.keywords.is_empty() => ordering::extremum(lowering, name, given)?,
        "list" if let Some(items) = lazy => Iterable::evaluate(lowering, items)?.into_list(lowering)?,
        "tuple" | "math.fsum" if let Some(items) = lazy => {
            let list = Iterable::evaluate(lowering, items)?.into_list(lowering)?;
            Callee::Named(function).call(lowering, &[list])?
        }
        "functools.reduce" if given.positional.len() == 3 => {
            let operands = Operands::evaluate(lowering, name, "fn, iterable, initial, /", given)?;
            reduce(lowering, operands)?
        }
        _ => return Ok(None),
    }))
}

fn accumulate(lowering: &mut Lowering<'_>, items: Iterable<'_>, start: Value, op: BinaryOp) -> Result<Value> {
    let source = items.open(lowering)?;
    source.fold(lowering, start, |lowering, total, item| lowering.emit(binop::draft(op, total, item, false)))
}

/// Folds the items by the function, which takes the total first.
pub(super) fn reduce(lowering: &mut Lowering<'_>, operands: Operands<'_>) -> Result<Value> {
    let start = operands.value_or(lowering, PyValue::None)?;
    let source = operands.items.open(lowering)?;
    source.fold(lowering, start, |lowering, total, item| operands.function.call(lowering, &[total, item]))
}

/// `any` or `all`: stops with `decisive` at the first item of that truth.
pub(super) fn search(lowering: &mut Lowering<'_>, items: Iterable<'_>, decisive: bool) -> Result<Value> {
    let source = items.open(lowering)?;
    let if_found = lowering.constant(&decisive.into())?;
    let otherwise = lowering.constant(&(!decisive).into())?;
    let mut found = Vec::new();
    source.loop_over(lowering, &[], &mut |lowering, item| {
        found.push(lowering.fork(item, !decisive, Some(if_found))?);
        Ok(())
    })?;
    Ok(lowering.join_value(otherwise, found)?.unwrap_or(otherwise))
}
