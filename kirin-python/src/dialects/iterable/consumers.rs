//! Comprehensions, and the built-ins that take any iterable or call a function on each item. They become loops.

use kirin_core::Result;

use super::Iter;
use super::source::{Callee, Source, arguments, is_lazy};
use crate::dialects::assign::SetItem;
use crate::dialects::binop::{Add, Mult};
use crate::dialects::cmp::Is;
use crate::dialects::declare::prelude::*;
use crate::dialects::sequence::{Append, List, Slice, ToList};
use crate::lower::Local;
use crate::primitives::Tuple;
use crate::syntax::Arguments;

/// No variable of a kernel has this name.
const TOTAL: &str = "<total>";

pub(super) fn lower(lowering: &mut Lowering<'_>, expr: &Expr) -> Result<Option<Value>> {
    let (function, given) = match &expr.kind {
        ExprKind::Comprehension(parts) => {
            return Source::generated(lowering, parts).and_then(|source| collect(lowering, &source)).map(Some);
        }
        ExprKind::Call(..) if is_lazy(lowering, expr) => {
            return Err(lowering
                .error("an iterator that is not looped over at once is not supported; put `list(..)` around it"));
        }
        ExprKind::Call(function, given) => (function, given),
        _ => return Ok(None),
    };
    match (lowering.path(function), &function.kind, &given.positional[..]) {
        (Some(path), ..) => call(lowering, path.strip_prefix("kirin.dialects.").unwrap_or(&path), function, given),
        (None, ExprKind::Attribute(list, name), [items])
            if name == "extend" && given.keywords.is_empty() && is_lazy(lowering, items) =>
        {
            let (list, source) = (lowering.expr(list)?, Source::open(lowering, items)?);
            append_all(lowering, list, &source).and_then(|()| lowering.constant(&PyValue::None)).map(Some)
        }
        (None, ExprKind::Attribute(list, name), _) if name == "sort" => {
            let ([key, reverse], list, none) = (
                arguments(lowering, name, ("*, key, reverse", 0), given)?,
                lowering.expr(list)?,
                lowering.constant(&PyValue::None)?,
            );
            let sorted =
                lowering.builtin("_to_sort", [list]).and_then(|items| sorted(lowering, items, key, reverse))?;
            let all = lowering.emit(Slice::new(none, none, none))?;
            lowering.emit(SetItem::new(list, all, sorted)).map(Some)
        }
        _ => Ok(None),
    }
}

fn call(lowering: &mut Lowering<'_>, name: &str, function: &Expr, given: &Arguments) -> Result<Option<Value>> {
    let or = |lowering: &mut Lowering<'_>, expr: Option<&Expr>, default: PyValue| {
        expr.map(|expr| lowering.expr(expr)).unwrap_or_else(|| lowering.constant(&default))
    };
    let takes = |parameters, least| arguments::<3>(lowering, name, (parameters, least), given);
    Ok(Some(match (name, &given.positional[..]) {
        ("sum" | "math.prod" | "all" | "any" | "sorted", _) if lowering.is_statement(name) => return Ok(None),
        ("sum" | "math.prod", _)
            if let [Some(items), start] = arguments(lowering, name, ("iterable, /, start", 1), given)? =>
        {
            let (source, start) =
                (Source::open(lowering, items)?, or(lowering, start, i64::from(name != "sum").into())?);
            let start =
                if given.all().len() > 1 && name == "sum" { lowering.builtin("_summable", [start])? } else { start };
            fold(lowering, &source, start, |lowering, total, item| {
                lowering.emit(if name == "sum" {
                    Add::new(total, item).erase()
                } else {
                    Mult::new(total, item).erase()
                })
            })?
        }
        ("all" | "any", _) if let [Some(items)] = arguments(lowering, name, ("iterable, /", 1), given)? => {
            let (source, mut decided) = (Source::open(lowering, items)?, Vec::new());
            let (early, late) =
                (lowering.constant(&(name == "any").into())?, lowering.constant(&(name == "all").into())?);
            source.each(lowering, &[], &mut |lowering, item| {
                lowering.fork(item, name == "all", Some(early)).map(|exit| decided.push(exit))
            })?;
            return lowering.join_value(late, decided);
        }
        ("sorted", _) if let [Some(items), key, reverse] = takes("iterable, /, *, key, reverse", 1)? => {
            listed(lowering, items).and_then(|items| sorted(lowering, items, key, reverse))?
        }
        ("min" | "max", all @ [first, ..]) if !given.keywords.is_empty() => {
            let options = Arguments { positional: Vec::new(), keywords: given.keywords.clone() };
            let [key, default] =
                arguments(lowering, name, (if all.len() == 1 { "*, key, default" } else { "*, key, _" }, 0), &options)?;
            let items = if all.len() == 1 {
                listed(lowering, first)
            } else {
                lowering.exprs(all).and_then(|all| lowering.emit(Tuple::new(all)))
            }?;
            let (key, default) = (
                key.map(|key| Callee::of(lowering, key)).transpose()?,
                default.map(|default| lowering.expr(default)).transpose()?,
            );
            let keys = keys(lowering, items, key)?;
            lowering.builtin(&format!("_{name}"), [items, keys].into_iter().chain(default))?
        }
        ("list", [items]) if given.keywords.is_empty() && is_lazy(lowering, items) => listed(lowering, items)?,
        ("tuple" | "min" | "max" | "math.fsum", [items]) if given.keywords.is_empty() && is_lazy(lowering, items) => {
            listed(lowering, items).and_then(|items| Callee::Named(function).call(lowering, &[items]))?
        }
        ("ilist.range", _) if given.keywords.is_empty() => {
            let bounds = lowering.exprs(&given.positional)?;
            lowering.emit(super::Range::new(bounds))?
        }
        ("ilist.IList", [items]) => listed(lowering, items)?,
        ("ilist.map" | "ilist.for_each", _)
            if let [Some(each), Some(items)] = arguments(lowering, name, ("fn, collection", 2), given)? =>
        {
            let source = Source::Mapped(Some(Callee::of(lowering, each)?), vec![Source::open(lowering, items)?]);
            if name == "ilist.map" {
                collect(lowering, &source)?
            } else {
                source.each(lowering, &[], &mut |_, _| Ok(())).and_then(|()| lowering.constant(&PyValue::None))?
            }
        }
        ("ilist.foldl" | "ilist.foldr", _) | ("functools.reduce", [_, _, _])
            if let [Some(step), Some(items), Some(start)] = takes("fn, collection, init", 3)? =>
        {
            let (step, items) =
                (Callee::of(lowering, step)?, if name == "ilist.foldr" { &reversed(items) } else { items });
            let (source, start) = (Source::open(lowering, items)?, lowering.expr(start)?);
            fold(lowering, &source, start, |lowering, total, item| {
                step.call(lowering, &if name == "ilist.foldr" { [item, total] } else { [total, item] })
            })?
        }
        _ => return Ok(None),
    }))
}

fn reversed(items: &Expr) -> Expr {
    let at = |kind| Expr { kind, location: items.location.clone() };
    let backwards = [PyValue::None, PyValue::None, PyValue::Int(-1)].map(|part| at(ExprKind::Constant(part)));
    at(ExprKind::Subscript(items.clone().into(), at(ExprKind::Slice(backwards.into())).into()))
}

fn fold(
    lowering: &mut Lowering<'_>,
    source: &Source<'_>,
    start: Value,
    step: impl Fn(&mut Lowering<'_>, Value, Value) -> Result<Value>,
) -> Result<Value> {
    let hidden = lowering.declare([(TOTAL.to_owned(), Local::holding(start))]);
    source.each(lowering, &[TOTAL], &mut |lowering, item| {
        let total = lowering.load(TOTAL).and_then(|total| step(lowering, total, item))?;
        lowering.store(TOTAL, total)
    })?;
    lowering.load(TOTAL).inspect(|_| lowering.release(hidden))
}

fn append_all(lowering: &mut Lowering<'_>, list: Value, source: &Source<'_>) -> Result<()> {
    source.each(lowering, &[], &mut |lowering, item| lowering.insert(Append::new(list, item)).map(drop))
}

fn collect(lowering: &mut Lowering<'_>, source: &Source<'_>) -> Result<Value> {
    let list = lowering.emit(List::new(None::<Value>))?;
    append_all(lowering, list, source).map(|()| list)
}

/// A new list of the items of `iterable`.
fn listed(lowering: &mut Lowering<'_>, iterable: &Expr) -> Result<Value> {
    if is_lazy(lowering, iterable) {
        return Source::open(lowering, iterable).and_then(|source| collect(lowering, &source));
    }
    lowering.expr(iterable).and_then(|items| lowering.emit(ToList::new(items)))
}

/// The key of each of `items`. A key that is `None` leaves them as they are.
fn keys(lowering: &mut Lowering<'_>, items: Value, key: Option<Callee<'_>>) -> Result<Value> {
    let plain = match key {
        None => return Ok(items),
        Some(Callee::Named(_)) => None,
        Some(Callee::Value(function)) => {
            let is_none = lowering.constant(&PyValue::None).and_then(|none| lowering.emit(Is::new(function, none)))?;
            Some(lowering.fork(is_none, false, Some(items))?)
        }
    };
    let source = Source::Mapped(key, vec![Source::Items(lowering.emit(Iter::new(items))?)]);
    let keys = collect(lowering, &source)?;
    Ok(lowering.join_value(keys, plain)?.unwrap_or(keys))
}

fn sorted(lowering: &mut Lowering<'_>, items: Value, key: Option<&Expr>, reverse: Option<&Expr>) -> Result<Value> {
    let key = key.map(|key| Callee::of(lowering, key)).transpose()?;
    let reverse = reverse.map(|reverse| lowering.expr(reverse)).unwrap_or_else(|| lowering.constant(&false.into()))?;
    let keys = keys(lowering, items, key)?;
    lowering.builtin("_sorted", [items, keys, reverse])
}
