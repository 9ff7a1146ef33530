//! `sorted`, `list.sort`, and `min` and `max` with a key, a default or an iterator.

use kirin_core::Result;

use super::operands::{Callee, Operands};
use super::source::{Iterable, Source};
use crate::dialects::assign::SetItem;
use crate::dialects::cmp::{Gt, Lt};
use crate::dialects::declare::prelude::*;
use crate::dialects::sequence::Slice;
use crate::lower::Local;
use crate::primitives::{Raise, Tuple};
use crate::syntax::Arguments;

// The variables of the loop of `min` and `max`. None of a kernel's has such a name.
const BEST: &str = "<best>";
const BEST_KEY: &str = "<best key>";
const IS_EMPTY: &str = "<is empty>";

pub(super) fn sorted(lowering: &mut Lowering<'_>, operands: Operands<'_>) -> Result<Value> {
    let reverse = operands.value_or(lowering, false.into())?;
    let items = operands.items.into_list(lowering)?;
    sort_by(lowering, items, operands.function, reverse)
}

/// `list.sort(..)`. As in CPython, a key function finds the list empty, and must leave it so.
pub(super) fn sort(lowering: &mut Lowering<'_>, list: &Expr, given: &Arguments) -> Result<Value> {
    let list = lowering.expr(list)?;
    let receiver = Some(Iterable::Plain(list));
    let operands =
        Operands::evaluate_after(lowering, receiver, "sort", "*, key=, reverse=", given.all(), given.names())?;
    let reverse = operands.value_or(lowering, false.into())?;
    let items = lowering.builtin("_to_sort", [list])?;
    let has_key = !matches!(operands.function, Callee::Identity);
    if has_key {
        lowering.builtin(".clear", [list])?;
    }
    let sorted = sort_by(lowering, items, operands.function, reverse)?;
    if has_key {
        lowering.builtin("_still_empty", [list])?;
    }
    let none = lowering.constant(&PyValue::None)?;
    let all = lowering.emit(Slice::new(none, none, none))?;
    lowering.emit(SetItem::new(list, all, sorted))
}

fn sort_by(lowering: &mut Lowering<'_>, items: Value, key: Callee<'_>, reverse: Value) -> Result<Value> {
    if let Callee::Identity = key {
        return lowering.builtin("_sorted", [items, items, reverse]);
    }
    // A bad `reverse` raises before any key is computed.
    let reverse = lowering.builtin("_index", [reverse])?;
    let source = Iterable::Plain(items).open(lowering)?;
    let keys = Source::Mapped(Some(key), vec![source]).collect(lowering)?;
    lowering.builtin("_sorted", [items, keys, reverse])
}

/// A call of `min` or `max`, which is its `name`.
pub(super) fn extremum(lowering: &mut Lowering<'_>, name: &str, given: &Arguments) -> Result<Value> {
    let operands = if given.positional.len() > 1 {
        let candidates = lowering.exprs(&given.positional)?;
        let items = Iterable::Plain(lowering.emit(Tuple::new(candidates))?);
        let options = given.all().split_off(given.positional.len());
        Operands::evaluate_after(lowering, Some(items), name, "*, key=", options, given.names())?
    } else {
        Operands::evaluate(lowering, name, "iterable, /, *, key=, default=", given)?
    };
    if let (Iterable::Plain(_), Callee::Identity) = (&operands.items, &operands.function) {
        // None of the program's code runs between the comparisons, so they need no loop.
        let items = operands.items.into_list(lowering)?;
        return lowering.builtin(&format!("_{name}"), [items, items].into_iter().chain(operands.value));
    }
    extremum_by_loop(lowering, name, operands)
}

/// Takes an item, computes its key and compares that, before it takes the next.
fn extremum_by_loop(lowering: &mut Lowering<'_>, name: &str, operands: Operands<'_>) -> Result<Value> {
    let source = operands.items.open(lowering)?;
    let yes = lowering.constant(&true.into())?;
    let no = lowering.constant(&false.into())?;
    let variables = [(BEST, Local::default()), (BEST_KEY, Local::default()), (IS_EMPTY, Local::holding(yes))];
    let shadowed = lowering.declare(variables.map(|(name, local)| (name.to_owned(), local)));

    source.loop_over(lowering, &[BEST, BEST_KEY, IS_EMPTY], &mut |lowering, item| {
        let key = operands.function.call(lowering, &[item])?;
        let is_empty = lowering.load(IS_EMPTY)?;
        let if_first = lowering.fork(is_empty, false, None)?;
        let best_key = lowering.load(BEST_KEY)?;
        let comparison = if name == "min" { Lt::new(key, best_key).erase() } else { Gt::new(key, best_key).erase() };
        let is_better = lowering.emit(comparison)?;
        lowering.skip_unless(is_better)?;
        let if_better = lowering.suspend(None);
        lowering.join(if_better.into_iter().chain([if_first]))?;
        lowering.store(BEST, item)?;
        lowering.store(BEST_KEY, key)?;
        lowering.store(IS_EMPTY, no)
    })?;

    let is_empty = lowering.load(IS_EMPTY)?;
    let if_any = lowering.fork(is_empty, true, None)?;
    let default = match operands.value {
        Some(default) => default,
        None => {
            let message = lowering.constant(&format!("{name}() arg is an empty sequence")[..].into())?;
            lowering.emit(Raise::new("ValueError".into(), [message]))?
        }
    };
    let if_empty = lowering.suspend(Some(default));
    lowering.resume(if_any);
    let best = lowering.load(BEST)?;
    let result = lowering.join_value(best, if_empty)?.unwrap_or(best);
    lowering.release(shadowed);
    Ok(result)
}
