//! Lists, ranges and slices, and what all sequences share: indexing, measuring, joining and repeating.

pub(super) mod items;
mod iterate;
pub(super) mod list;
pub(super) mod range;
pub(super) mod slice;

use num_traits::ToPrimitive;

use crate::value::exception::{index_error, overflow_error, type_error};
use crate::value::{Exception, List, Outcome, PyValue, SizeLimit};
use slice::Selection;

const INDEX_TOO_LARGE: &str = "cannot fit 'int' into an index-sized integer";

/// Where `index`, which counts from the end if negative, falls among `length` items.
#[inline]
pub(crate) fn position_in(length: usize, index: i64) -> Option<usize> {
    if (index as u64) < length as u64 {
        return Some(index as usize);
    }
    std::hint::cold_path();
    if index < 0 { usize::try_from(index + length as i64).ok() } else { None }
}

#[inline]
fn item_in(items: &[PyValue], index: i64, complaint: &str) -> Outcome {
    position_in(items.len(), index).map(|position| items[position].clone()).ok_or_else(|| index_error(complaint))
}

pub(in crate::value) fn repeat_count(count: &PyValue) -> Outcome<usize> {
    match (count, count.as_small()) {
        (_, Some(count)) => Ok(usize::try_from(count.max(0)).unwrap_or(usize::MAX)),
        (PyValue::BigInt(_), _) => Err(overflow_error(INDEX_TOO_LARGE)),
        _ => Err(type_error(format!("can't multiply sequence by non-int of type '{}'", count.type_name()))),
    }
}

pub(in crate::value) fn repeat_items(items: &[PyValue], count: usize, limit: SizeLimit) -> Outcome<Vec<PyValue>> {
    let length = items.len().saturating_mul(count);
    limit.check_elements(length)?;
    let mut repeated = Vec::with_capacity(length);
    while repeated.len() < length {
        repeated.extend_from_slice(items);
    }
    Ok(repeated)
}

impl PyValue {
    pub(in crate::value) fn character(character: char) -> PyValue {
        Self::from(&*character.encode_utf8(&mut [0; 4]))
    }

    /// `self[index]`.
    #[inline]
    pub(crate) fn get_item(&self, index: &PyValue) -> Outcome {
        match (self, index) {
            (Self::List(list), Self::Int(index)) => {
                let items = list.read();
                let item = position_in(items.len(), *index).and_then(|position| items.get(position));
                item.ok_or_else(|| index_error("list index out of range"))
            }
            (Self::Tuple(items), Self::Int(index)) => item_in(items, *index, "tuple index out of range"),
            _ => self.general_get_item(index),
        }
    }

    #[inline(never)]
    fn general_get_item(&self, index: &PyValue) -> Outcome {
        match (self, index) {
            (Self::Tuple(items), Self::Slice(slice)) => {
                Ok(Self::tuple(Selection::new(slice, items.len())?.of_items(items)))
            }
            (Self::List(list), Self::Slice(slice)) => {
                let items = list.read();
                let selection = Selection::new(slice, items.len())?;
                let mut selected = Vec::with_capacity(selection.count);
                selected.extend(selection.positions().filter_map(|position| items.get(position)));
                Ok(Self::List(List::new(selected)))
            }
            (Self::Str(text), Self::Slice(slice)) => {
                let length = text.chars().count();
                Ok(Self::Str(Selection::new(slice, length)?.of_text(text, length).into()))
            }
            (Self::Range(range), Self::Slice(slice)) => range.sliced(slice).map(Self::Range),
            (Self::Tuple(_) | Self::List(_), _) => self.get_item(&Self::Int(self.require_index(index)?)),
            (Self::Str(text), _) => {
                let index = self.require_index(index)?;
                let character = match usize::try_from(index) {
                    Ok(from_start) => text.chars().nth(from_start),
                    Err(_) => usize::try_from(!index).ok().and_then(|from_end| text.chars().nth_back(from_end)),
                };
                character.map(Self::character).ok_or_else(|| index_error("string index out of range"))
            }
            (Self::Range(range), _) => {
                let index = index.as_wide().ok_or_else(|| self.index_type_error(index))?;
                range.get(&index).ok_or_else(|| index_error("range object index out of range"))
            }
            (Self::Object(object), _) if let Some(item) = object.item(index) => item,
            _ => Err(type_error(format!("'{}' object is not subscriptable", self.type_name()))),
        }
    }

    pub(in crate::value) fn require_index(&self, index: &PyValue) -> Outcome<i64> {
        index.as_small().ok_or_else(|| match index {
            Self::BigInt(_) => index_error(INDEX_TOO_LARGE),
            _ => self.index_type_error(index),
        })
    }

    fn index_type_error(&self, index: &PyValue) -> Exception {
        type_error(match self {
            Self::Str(_) => format!("string indices must be integers, not '{}'", index.type_name()),
            _ => format!("{} indices must be integers or slices, not {}", self.type_name(), index.type_name()),
        })
    }

    /// `len(self)`.
    pub(crate) fn length(&self) -> Outcome {
        let length = match self {
            Self::Str(text) => text.chars().count().to_i64(),
            Self::Tuple(_) | Self::List(_) => self.child_count().to_i64(),
            Self::Range(range) => range.length().to_i64(),
            Self::Object(object) if let Some(length) = object.length() => length.to_i64(),
            _ => return Err(type_error(format!("object of type '{}' has no len()", self.type_name()))),
        };
        length.map(Self::Int).ok_or_else(|| overflow_error("Python int too large to convert to C ssize_t"))
    }

    /// `self + other`, for a string, tuple or list.
    pub(in crate::value) fn concatenated(&self, other: &PyValue, limit: SizeLimit) -> Outcome {
        match (self, other) {
            (Self::Str(a), Self::Str(b)) => {
                limit.check_bytes(a.len() + b.len())?;
                Ok(Self::Str([&**a, &**b].concat().into()))
            }
            (Self::Tuple(a), Self::Tuple(b)) => {
                limit.check_elements(a.len() + b.len())?;
                Ok(Self::tuple([&**a, &**b].concat()))
            }
            (Self::List(a), Self::List(b)) => {
                limit.check_elements(a.len() + b.len())?;
                let mut items = a.to_vec();
                b.read().copy_to(&mut items);
                Ok(Self::List(List::new(items)))
            }
            _ => {
                let left = self.type_name();
                let right = other.type_name();
                Err(type_error(format!("can only concatenate {left} (not \"{right}\") to {left}")))
            }
        }
    }

    /// `self * count`, for a string, tuple or list.
    pub(in crate::value) fn repeated(&self, count: &PyValue, limit: SizeLimit) -> Outcome {
        let count = repeat_count(count)?;
        match self {
            Self::Str(text) => {
                if isize::try_from(text.chars().count().saturating_mul(count)).is_err() {
                    return Err(overflow_error("repeated string is too long"));
                }
                limit.check_bytes(text.len().saturating_mul(count))?;
                Ok(Self::Str(text.repeat(count).into()))
            }
            Self::List(list) => Ok(Self::List(List::of_items(list.read().repeated(count, limit)?))),
            _ => repeat_items(&self.collect(SizeLimit::Running)?, count, limit).map(Self::tuple),
        }
    }
}
