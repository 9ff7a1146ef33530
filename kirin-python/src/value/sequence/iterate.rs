//! Walking over the items of a value.

use crate::value::exception::{memory_error, type_error, value_error};
use crate::value::{CompareOp, Exception, List, Outcome, PyValue, SizeLimit};

impl PyValue {
    pub(in crate::value) fn is_iterable(&self) -> bool {
        matches!(self, Self::Str(_) | Self::Tuple(_) | Self::List(_) | Self::Range(_))
    }

    fn not_iterable(&self) -> Exception {
        type_error(format!("'{}' object is not iterable", self.type_name()))
    }

    /// What `for` walks with [`Self::item_at`]: the list, tuple or range itself, or a tuple of a string's characters.
    pub(crate) fn iterable(&self) -> Outcome {
        match self {
            Self::Tuple(_) | Self::List(_) | Self::Range(_) => Ok(self.clone()),
            _ => self.to_tuple(SizeLimit::Running),
        }
    }

    /// An item of what [`Self::iterable`] gave; `None` past the end.
    #[inline(always)]
    pub(crate) fn item_at(&self, position: i64) -> Option<PyValue> {
        match self {
            Self::Range(range) => range.item_at(position),
            Self::List(list) => list.get(usize::try_from(position).ok()?),
            Self::Tuple(items) => items.get(usize::try_from(position).ok()?).cloned(),
            _ => None,
        }
    }

    /// The items one at a time; none if the value is not iterable.
    fn items(&self) -> impl Iterator<Item = PyValue> {
        let text = if let Self::Str(text) = self { &**text } else { "" };
        text.chars().map(Self::character).chain((0..).map_while(|position| self.item_at(position)))
    }

    pub(in crate::value) fn collect(&self, limit: SizeLimit) -> Outcome<Vec<PyValue>> {
        if let Self::Object(object) = self
            && let Some(items) = object.items()
        {
            return items;
        }
        if !self.is_iterable() {
            return Err(self.not_iterable());
        }
        let length = self.length()?.as_small().and_then(|length| usize::try_from(length).ok());
        let length = length.ok_or_else(memory_error)?;
        limit.check_elements(length)?;
        match self {
            Self::List(list) => return Ok(list.to_vec()),
            Self::Tuple(items) => return Ok(items.to_vec()),
            // Each item is a new integer as large as the bounds.
            Self::Range(range) => SizeLimit::Running.check_bytes(length.saturating_mul((range.bits() / 8) as usize))?,
            _ => {}
        }
        Ok(self.items().collect())
    }

    /// `list(self)`.
    pub(crate) fn to_list(&self, limit: SizeLimit) -> Outcome {
        Ok(Self::List(List::new(self.collect(limit)?)))
    }

    /// `tuple(self)`.
    pub(crate) fn to_tuple(&self, limit: SizeLimit) -> Outcome {
        match self {
            Self::Tuple(_) => Ok(self.clone()),
            _ => self.collect(limit).map(Self::tuple),
        }
    }

    /// The values for `count` assignment targets.
    pub(crate) fn unpack(&self, count: usize) -> Outcome<Vec<PyValue>> {
        if let Self::Object(_) = self {
            return self.iterable()?.unpack(count);
        }
        if !self.is_iterable() {
            return Err(type_error(format!("cannot unpack non-iterable {} object", self.type_name())));
        }
        let items: Vec<_> = self.items().take(count.saturating_add(1)).collect();
        match items.len() {
            got if got < count => {
                Err(value_error(format!("not enough values to unpack (expected {count}, got {got})")))
            }
            got if got > count => Err(value_error(format!("too many values to unpack (expected {count})"))),
            _ => Ok(items),
        }
    }

    /// `max(*arguments)` or `min(*arguments)`.
    pub(crate) fn extremum(arguments: &[PyValue], is_max: bool) -> Outcome {
        let (name, beats) = if is_max { ("max", CompareOp::Gt) } else { ("min", CompareOp::Lt) };
        let best = match arguments {
            [] => return Err(type_error(format!("{name} expected at least 1 argument, got 0"))),
            [Self::Range(range)] => best_of([0, -1].into_iter().filter_map(|end| range.get(&end.into())), beats),
            [only] if only.is_iterable() => best_of(only.items(), beats),
            [only] => best_of(only.collect(SizeLimit::Running)?.into_iter(), beats),
            _ => best_of(arguments.iter().cloned(), beats),
        };
        best?.ok_or_else(|| value_error(format!("{name}() arg is an empty sequence")))
    }
}

fn best_of(mut items: impl Iterator<Item = PyValue>, beats: CompareOp) -> Outcome<Option<PyValue>> {
    let Some(first) = items.next() else { return Ok(None) };
    let mut best = first;
    for item in items {
        if item.compare(beats, &best)? {
            best = item;
        }
    }
    Ok(Some(best))
}
