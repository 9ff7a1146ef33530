//! Python Kirin's module `ilist`. Each function can also be called by the name of its statement: `ilist.Map`.

use kirin_core::Result;

use super::operands::Operands;
use super::source::{Iterable, Source};
use super::{Range, consumers, ordering};
use crate::dialects::declare::prelude::*;
use crate::dialects::sequence::{Append, List};
use crate::dialects::unpack::Unpack;
use crate::library;
use crate::primitives::Tuple;
use crate::syntax::Arguments;

pub(super) fn lower(lowering: &mut Lowering<'_>, expr: &Expr) -> Result<Option<Value>> {
    let ExprKind::Call(function, given) = &expr.kind else { return Ok(None) };
    let Some(path) = lowering.path(function) else { return Ok(None) };
    let name = &library::standard_name(&path)[..];
    let Some((module, member)) = name.rsplit_once('.') else { return Ok(None) };
    if !matches!(module, "ilist" | "ilist.runtime") {
        return Ok(None);
    }
    let evaluate = |lowering: &mut Lowering<'_>, parameters| Operands::evaluate(lowering, name, parameters, given);
    Ok(Some(match member {
        "range" | "Range" => range(lowering, given)?,
        "IList" => evaluate(lowering, "data, elem=")?.items.into_list(lowering)?,
        "New" => evaluate(lowering, "values, elem_type=")?.items.into_list(lowering)?,
        "Push" => {
            let operands = evaluate(lowering, "lst, value")?;
            let item = operands.value_or(lowering, PyValue::None)?;
            let copy = operands.items.into_list(lowering)?;
            lowering.insert(Append::new(copy, item))?;
            copy
        }
        "map" | "Map" => {
            let operands = evaluate(lowering, "fn, collection")?;
            mapped(lowering, operands)?.collect(lowering)?
        }
        "for_each" | "ForEach" => {
            let operands = evaluate(lowering, "fn, collection")?;
            mapped(lowering, operands)?.loop_over(lowering, &[], &mut |_, _| Ok(()))?;
            lowering.constant(&PyValue::None)?
        }
        "foldl" | "Foldl" => {
            let operands = evaluate(lowering, "fn, collection, init")?;
            consumers::reduce(lowering, operands)?
        }
        "foldr" | "Foldr" => {
            let operands = evaluate(lowering, "fn, collection, init")?;
            fold_right(lowering, operands)?
        }
        "scan" | "Scan" => {
            let operands = evaluate(lowering, "fn, collection, init")?;
            scan(lowering, operands)?
        }
        "any" | "Any" | "all" | "All" => {
            let operands = evaluate(lowering, "collection")?;
            consumers::search(lowering, operands.items, member.eq_ignore_ascii_case("any"))?
        }
        "sorted" | "Sorted" => {
            let operands = evaluate(lowering, "collection, key=, reverse=")?;
            ordering::sorted(lowering, operands)?
        }
        _ => return Ok(None),
    }))
}

/// `ilist.range(..)`, which is also what `range(..)` means in a kernel.
pub(crate) fn range(lowering: &mut Lowering<'_>, given: &Arguments) -> Result<Value> {
    if !given.keywords.is_empty() {
        return Err(lowering.error("TypeError: range() takes no keyword arguments"));
    }
    let bounds = lowering.exprs(&given.positional)?;
    lowering.emit(Range::new_with(bounds, true))
}

fn mapped<'e>(lowering: &mut Lowering<'_>, operands: Operands<'e>) -> Result<Source<'e>> {
    Ok(Source::Mapped(Some(operands.function), vec![operands.items.open(lowering)?]))
}

/// Only the order of the items differs from `foldl`: the function takes the total first here too.
fn fold_right(lowering: &mut Lowering<'_>, operands: Operands<'_>) -> Result<Value> {
    let sequence = match operands.items {
        Iterable::Plain(sequence) => sequence,
        Iterable::Lazy(source) => source.collect(lowering)?,
    };
    let items = Iterable::Lazy(Source::reversed(lowering, sequence)?);
    consumers::reduce(lowering, Operands { items, ..operands })
}

/// The function takes the carry and an item, and gives the next carry and an output.
/// Gives the last carry and all outputs.
fn scan(lowering: &mut Lowering<'_>, operands: Operands<'_>) -> Result<Value> {
    let start = operands.value_or(lowering, PyValue::None)?;
    let outputs = lowering.emit(List::new(None::<Value>))?;
    let carry = operands.items.open(lowering)?.fold(lowering, start, |lowering, carry, item| {
        let pair = operands.function.call(lowering, &[carry, item])?;
        let parts: Vec<Value> = lowering.insert(Unpack::new(pair, vec![PyType::Any.into(); 2]))?.results().collect();
        lowering.insert(Append::new(outputs, parts[1]))?;
        Ok(parts[0])
    })?;
    lowering.emit(Tuple::new([carry, outputs]))
}
