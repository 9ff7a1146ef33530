//! The methods of lists, and the built-ins that order their items.

use num_traits::{Signed, ToPrimitive};

use super::sort::sort;
use crate::value::exception::{index_error, overflow_error, type_error, value_error};
use crate::value::sequence::position_in;
use crate::value::sequence::slice::Selection;
use crate::value::{CompareOp, Exception, List, Outcome, PyValue, SizeLimit};

/// Runs `edit` on the items of `list` for a call of `method`, which gives `None`.
fn change(list: &PyValue, method: &str, edit: impl FnOnce(&mut Vec<PyValue>) -> Outcome<()>) -> Outcome {
    edit(list.list_with_method(method)?.lock_to_change()?.unpacked())?;
    Ok(PyValue::None)
}

/// Where `index` falls among `length` items, or else the nearer end.
fn clamped(index: &PyValue, length: usize) -> Outcome<usize> {
    let index = index.require_integer()?;
    let distance = index.magnitude().to_usize().unwrap_or(length).min(length);
    Ok(if index.is_negative() { length - distance } else { distance })
}

pub(crate) fn extend(list: &PyValue, items: &PyValue, limit: SizeLimit) -> Outcome {
    list.list_with_method("extend")?.extend(items, limit)?;
    Ok(PyValue::None)
}

pub(crate) fn insert(list: &PyValue, index: &PyValue, item: &PyValue, limit: SizeLimit) -> Outcome {
    change(list, "insert", |items| {
        if let PyValue::BigInt(_) = index {
            return Err(overflow_error("Python int too large to convert to C ssize_t"));
        }
        limit.check_elements(items.len() + 1)?;
        let position = clamped(index, items.len())?;
        items.insert(position, item.clone());
        Ok(())
    })
}

pub(crate) fn reverse(list: &PyValue) -> Outcome {
    change(list, "reverse", |items| {
        items.reverse();
        Ok(())
    })
}

pub(crate) fn clear(list: &PyValue) -> Outcome {
    change(list, "clear", |items| {
        items.clear();
        Ok(())
    })
}

pub(crate) fn copy(list: &PyValue, method: &str) -> Outcome {
    Ok(PyValue::List(List::new(list.list_with_method(method)?.to_vec())))
}

fn find(items: impl Iterator<Item = (usize, PyValue)>, wanted: &PyValue) -> Outcome<usize> {
    for (position, item) in items {
        if item.matches(wanted)? {
            return Ok(position);
        }
    }
    Err(value_error(format!("{wanted} is not in list")))
}

pub(crate) fn remove(list: &PyValue, item: &PyValue) -> Outcome {
    list.list_with_method("remove")?;
    let position = find(list.children().enumerate(), item)?;
    list.pop(Some(&PyValue::Int(position as i64)))?;
    Ok(PyValue::None)
}

/// The items of a list, a tuple or a range. A str has a method of that name too, for its substrings.
fn searched(sequence: &PyValue, method: &str, limit: SizeLimit) -> Outcome {
    match sequence {
        PyValue::List(_) | PyValue::Tuple(_) => Ok(sequence.clone()),
        PyValue::Range(_) => sequence.to_tuple(limit),
        _ => Err(sequence.no_such_method(method)),
    }
}

/// The argument of `str.index` or `str.count`.
fn substring(value: &PyValue) -> Outcome<&str> {
    if let PyValue::Str(text) = value {
        Ok(text)
    } else {
        Err(type_error(format!("must be str, not {}", value.type_name())))
    }
}

pub(crate) fn index(values: &[PyValue], limit: SizeLimit) -> Outcome {
    let position = match values {
        [PyValue::Str(text), wanted] => {
            let (before, _) = text.split_once(substring(wanted)?).ok_or_else(|| value_error("substring not found"))?;
            before.chars().count()
        }
        [PyValue::Str(_), ..] => {
            return Err(Exception::new("NotImplementedError", "`str.index` with bounds is not supported"));
        }
        _ => {
            let items = searched(&values[0], "index", limit)?;
            let bound = |at: usize, default| match values.get(at) {
                Some(bound) => clamped(bound, items.child_count()),
                None => Ok(default),
            };
            let stop = bound(3, usize::MAX)?;
            let start = bound(2, 0)?;
            find(items.children().enumerate().take(stop).skip(start), &values[1])?
        }
    };
    Ok(PyValue::Int(position as i64))
}

pub(crate) fn count(sequence: &PyValue, wanted: &PyValue, limit: SizeLimit) -> Outcome {
    if let PyValue::Str(text) = sequence {
        return Ok(PyValue::Int(text.matches(substring(wanted)?).count() as i64));
    }
    let items = searched(sequence, "count", limit)?;
    let mut count = 0;
    for item in items.children() {
        count += i64::from(item.matches(wanted)?);
    }
    Ok(PyValue::Int(count))
}

/// `del list[index]`.
pub(crate) fn delete(list: &PyValue, index: &PyValue) -> Outcome {
    if !matches!(list, PyValue::List(_)) {
        return Err(type_error(format!("'{}' object doesn't support item deletion", list.type_name())));
    }
    change(list, "", |items| {
        if let PyValue::Slice(slice) = index {
            let mut stays = vec![true; items.len()];
            for position in Selection::new(slice, items.len())?.positions() {
                stays[position] = false;
            }
            let mut stays = stays.into_iter();
            items.retain(|_| stays.next() == Some(true));
        } else {
            let position = position_in(items.len(), list.require_index(index)?);
            items.remove(position.ok_or_else(|| index_error("list assignment index out of range"))?);
        }
        Ok(())
    })
}

/// A new list of `items`, in the order of their `keys`. It is stable, also in reverse.
pub(crate) fn sorted(items: &PyValue, keys: &PyValue, reverse: &PyValue, limit: SizeLimit) -> Outcome {
    let items = items.collect(limit)?;
    let keys = keys.collect(limit)?;
    reverse.require_integer()?;
    let is_reversed = reverse.is_true();
    let mut order: Vec<usize> = (0..items.len().min(keys.len())).collect();
    // Reversing both before and after keeps equal items in their first order.
    if is_reversed {
        order.reverse();
    }
    sort(&mut order, &|a, b| keys[a].compare(CompareOp::Lt, &keys[b]))?;
    if is_reversed {
        order.reverse();
    }
    Ok(PyValue::List(List::new(order.into_iter().map(|position| items[position].clone()).collect())))
}

/// Checks a list that was emptied while the keys for its sort were computed.
pub(crate) fn still_empty(list: &PyValue) -> Outcome {
    if list.is_true() { Err(value_error("list modified during sort")) } else { Ok(PyValue::None) }
}

/// The first of `items` whose key no other beats; or else the default, if one follows.
pub(crate) fn extremum_by(values: &[PyValue], beats: CompareOp, limit: SizeLimit) -> Outcome {
    let mut pairs = values[0].collect(limit)?.into_iter().zip(values[1].collect(limit)?);
    let Some((mut best, mut best_key)) = pairs.next() else {
        return values.get(2).cloned().ok_or_else(|| value_error("the argument is an empty sequence"));
    };
    for (item, key) in pairs {
        if key.compare(beats, &best_key)? {
            best = item;
            best_key = key;
        }
    }
    Ok(best)
}

/// The start of a `sum`.
pub(crate) fn summable(start: &PyValue) -> Outcome {
    if let PyValue::Str(_) = start { Err(type_error("sum() can't sum strings")) } else { Ok(start.clone()) }
}
