//! The methods of lists, and sorting.

use num_traits::{Signed, ToPrimitive};

use super::exception::{index_error, overflow_error, type_error, value_error};
use super::sequence::position_in;
use super::slice::Selection;
use super::{CompareOp, Exception, List, Outcome, PyValue, Room};

/// Up to this length CPython sorts by insertion. Doing the same gives its order also where a NaN leaves that open.
const SHORT: usize = 63;

impl PyValue {
    pub(super) fn lacks(&self, method: &str) -> Exception {
        Exception::new("AttributeError", format!("'{}' object has no attribute '{method}'", self.type_name()))
    }
}

fn change(list: &PyValue, method: &str, edit: impl FnOnce(&mut Vec<PyValue>) -> Outcome<()>) -> Outcome {
    edit(&mut *list.list_with_method(method)?.lock_to_change()?).map(|()| PyValue::None)
}

/// Where `index` falls among `length` items, or else the nearer end.
fn clamped(index: &PyValue, length: usize) -> Outcome<usize> {
    let index = index.require_integer()?;
    let distance = index.magnitude().to_usize().unwrap_or(length).min(length);
    Ok(if index.is_negative() { length - distance } else { distance })
}

pub(crate) fn extend(list: &PyValue, items: &PyValue, room: Room) -> Outcome {
    list.list_with_method("extend")?.extend(items, room).map(|()| PyValue::None)
}

pub(crate) fn insert(list: &PyValue, index: &PyValue, item: &PyValue, room: Room) -> Outcome {
    change(list, "insert", |items| {
        if let PyValue::BigInt(_) = index {
            return Err(overflow_error("Python int too large to convert to C ssize_t"));
        }
        room.check_elements(items.len() + 1)?;
        clamped(index, items.len()).map(|position| items.insert(position, item.clone()))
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
    list.pop(Some(&PyValue::Int(position as i64))).map(|_| PyValue::None)
}

/// The items of a list, a tuple or a range. A str has a method of that name too, for its parts.
fn searched(sequence: &PyValue, method: &str, room: Room) -> Outcome {
    match sequence {
        PyValue::List(_) | PyValue::Tuple(_) => Ok(sequence.clone()),
        PyValue::Range(_) => sequence.to_tuple(room),
        _ => Err(sequence.lacks(method)),
    }
}

fn part(value: &PyValue) -> Outcome<&str> {
    if let PyValue::Str(text) = value {
        Ok(text)
    } else {
        Err(type_error(format!("must be str, not {}", value.type_name())))
    }
}

pub(crate) fn index(values: &[PyValue], room: Room) -> Outcome {
    let position = match values {
        [PyValue::Str(text), wanted] => {
            text.split_once(part(wanted)?).ok_or_else(|| value_error("substring not found"))?.0.chars().count()
        }
        [PyValue::Str(_), ..] => {
            return Err(Exception::new("NotImplementedError", "`str.index` with bounds is not supported"));
        }
        _ => {
            let items = searched(&values[0], "index", room)?;
            let bound =
                |at: usize, default| values.get(at).map_or(Ok(default), |bound| clamped(bound, items.child_count()));
            find(items.children().enumerate().take(bound(3, usize::MAX)?).skip(bound(2, 0)?), &values[1])?
        }
    };
    Ok(PyValue::Int(position as i64))
}

pub(crate) fn count(sequence: &PyValue, wanted: &PyValue, room: Room) -> Outcome {
    if let PyValue::Str(text) = sequence {
        return Ok(PyValue::Int(text.matches(part(wanted)?).count() as i64));
    }
    let items = searched(sequence, "count", room)?;
    items.children().try_fold(0, |count, item| Ok(count + i64::from(item.matches(wanted)?))).map(PyValue::Int)
}

/// `del list[index]`.
pub(crate) fn delete(list: &PyValue, index: &PyValue) -> Outcome {
    if !matches!(list, PyValue::List(_)) {
        return Err(type_error(format!("'{}' object doesn't support item deletion", list.type_name())));
    }
    change(list, "", |items| {
        if let PyValue::Slice(slice) = index {
            let mut stays = vec![true; items.len()];
            Selection::new(slice, items.len())?.positions().for_each(|position| stays[position] = false);
            let mut stays = stays.into_iter();
            items.retain(|_| stays.next() == Some(true));
        } else {
            items.remove(
                position_in(items.len(), list.require_index(index)?)
                    .ok_or_else(|| index_error("list assignment index out of range"))?,
            );
        }
        Ok(())
    })
}

fn sort(order: &mut [usize], is_less: &impl Fn(usize, usize) -> Outcome<bool>) -> Outcome<()> {
    if order.len() > SHORT {
        let (first, second) = order.split_at_mut(order.len() / 2);
        sort(first, is_less).and_then(|()| sort(second, is_less))?;
        let (first, mut next) = (first.to_vec(), first.len());
        for (taken, &left) in first.iter().enumerate() {
            while next < order.len() && is_less(order[next], left)? {
                order[taken + next - first.len()] = order[next];
                next += 1;
            }
            order[taken + next - first.len()] = left;
        }
    } else if order.len() > 1 {
        let (falls, mut run) = (is_less(order[1], order[0])?, 2);
        while run < order.len() && is_less(order[run], order[run - 1])? == falls {
            run += 1;
        }
        order[..if falls { run } else { 0 }].reverse();
        for next in run..order.len() {
            let (mut low, mut high) = (0, next);
            while low < high {
                let middle = low.midpoint(high);
                if is_less(order[next], order[middle])? { high = middle } else { low = middle + 1 }
            }
            order[low..=next].rotate_right(1);
        }
    }
    Ok(())
}

/// A new list of `items`, in the order of their `keys`. It is stable, also in reverse.
pub(crate) fn sorted(items: &PyValue, keys: &PyValue, reverse: &PyValue, room: Room) -> Outcome {
    let (items, keys, is_reversed) =
        (items.collect(room)?, keys.collect(room)?, reverse.require_integer().map(|_| reverse.is_true())?);
    let mut order: Vec<usize> = (0..items.len().min(keys.len())).collect();
    let turned = if is_reversed { order.len() } else { 0 };
    order[..turned].reverse();
    sort(&mut order, &|a, b| keys[a].compare(CompareOp::Lt, &keys[b]))?;
    order[..turned].reverse();
    Ok(PyValue::List(List::new(order.into_iter().map(|position| items[position].clone()).collect())))
}

/// Checks a list that was emptied while the keys for its sort were computed.
pub(crate) fn still_empty(list: &PyValue) -> Outcome {
    if list.is_true() { Err(value_error("list modified during sort")) } else { Ok(PyValue::None) }
}

/// The first of `items` whose key no other beats; or else the default, if one follows.
pub(crate) fn extremum_by(values: &[PyValue], beats: CompareOp, room: Room) -> Outcome {
    let mut pairs = values[0].collect(room)?.into_iter().zip(values[1].collect(room)?);
    let Some(first) = pairs.next() else {
        return values.get(2).cloned().ok_or_else(|| value_error("the argument is an empty sequence"));
    };
    pairs.try_fold(first, |best, next| Ok(if next.1.compare(beats, &best.1)? { next } else { best })).map(|best| best.0)
}

/// The start of a `sum`.
pub(crate) fn summable(start: &PyValue) -> Outcome {
    if let PyValue::Str(_) = start { Err(type_error("sum() can't sum strings")) } else { Ok(start.clone()) }
}
