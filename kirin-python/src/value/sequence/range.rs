//! Ranges, with bounds of any size.

use std::sync::Arc;

use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};

use super::slice;
use crate::value::exception::{type_error, value_error};
use crate::value::number::DivMod;
use crate::value::number::integer::floor_divide;
use crate::value::{Outcome, PyValue, SizeLimit, Wide};

/// A Python `range`.
#[derive(Clone, Debug)]
pub struct Range {
    bounds: Arc<Bounds>,
    /// Whether it stands for an `IList` of Python Kirin. That is added and printed as a list, and is otherwise a range.
    pub(crate) is_ilist: bool,
}

#[derive(Debug)]
enum Bounds {
    /// The bounds and the length all fit, so that a loop needs no big integers.
    Small {
        start: i64,
        stop: i64,
        step: i64,
        length: i64,
    },
    Large {
        bounds: [Wide; 3],
        length: Wide,
    },
}

impl Range {
    /// `step` is not zero.
    fn small(start: i64, stop: i64, step: i64) -> Option<Self> {
        debug_assert_ne!(step, 0);
        let is_empty = (start < stop) != (step > 0);
        let length = if is_empty { 0 } else { start.abs_diff(stop).div_ceil(step.unsigned_abs()).to_i64()? };
        Some(Self { bounds: Arc::new(Bounds::Small { start, stop, step, length }), is_ilist: false })
    }

    /// `step` is not zero.
    fn new(start: Wide, stop: Wide, step: Wide) -> Self {
        if let (Some(start), Some(stop), Some(step)) = (start.to_i64(), stop.to_i64(), step.to_i64())
            && let Some(small) = Self::small(start, stop, step)
        {
            return small;
        }
        // ceil((stop - start) / step) = -floor((start - stop) / step)
        let quotient = floor_divide(&(&start - &stop), &step).quotient;
        let length = (-quotient).max(Wide::ZERO);
        Self { bounds: Arc::new(Bounds::Large { bounds: [start, stop, step], length }), is_ilist: false }
    }

    /// The first item, if there is any.
    pub fn start(&self) -> PyValue {
        let [start, _, _] = self.bounds();
        PyValue::from_wide(start)
    }

    /// The bound that the items stop short of.
    pub fn stop(&self) -> PyValue {
        let [_, stop, _] = self.bounds();
        PyValue::from_wide(stop)
    }

    /// The difference between one item and the next.
    pub fn step(&self) -> PyValue {
        let [_, _, step] = self.bounds();
        PyValue::from_wide(step)
    }

    pub(in crate::value) fn bounds(&self) -> [Wide; 3] {
        match &*self.bounds {
            Bounds::Small { start, stop, step, .. } => [*start, *stop, *step].map(Wide::from),
            Bounds::Large { bounds, .. } => bounds.clone(),
        }
    }

    pub(in crate::value) fn length(&self) -> Wide {
        match &*self.bounds {
            Bounds::Small { length, .. } => Wide::from(*length),
            Bounds::Large { length, .. } => length.clone(),
        }
    }

    pub(in crate::value) fn is_empty(&self) -> bool {
        self.length().is_zero()
    }

    /// The size of the largest bound.
    pub(in crate::value) fn bits(&self) -> u64 {
        self.bounds().iter().map(Wide::bits).fold(0, u64::max)
    }

    /// The item at `position`, if there is one and the bounds fit a machine word.
    #[inline(always)]
    pub(crate) fn small_item_at(&self, position: i64) -> Option<i64> {
        let Bounds::Small { start, step, length, .. } = *self.bounds else { return None };
        // The item lies between the bounds, so any wrapping cancels out.
        (0..length).contains(&position).then(|| start.wrapping_add(position.wrapping_mul(step)))
    }

    pub(in crate::value) fn item_at(&self, position: i64) -> Option<PyValue> {
        match &*self.bounds {
            Bounds::Small { .. } => self.small_item_at(position).map(PyValue::Int),
            Bounds::Large { .. } => self.get(&u64::try_from(position).ok()?.into()),
        }
    }

    /// The item at `index`, which counts from the end if negative.
    pub(in crate::value) fn get(&self, index: &Wide) -> Option<PyValue> {
        let [start, _, step] = self.bounds();
        let length = self.length();
        let position = if index.is_negative() { index + &length } else { index.clone() };
        (!position.is_negative() && position < length).then(|| PyValue::from_wide(start + position * step))
    }

    pub(in crate::value) fn sliced(&self, slice: &[PyValue; 3]) -> Outcome<Range> {
        let [start, _, step] = self.bounds();
        let [from, to, stride] = slice::indices(slice, &self.length())?;
        SizeLimit::Running.check_bits(step.bits() + stride.bits() - 1)?;
        Ok(Self { is_ilist: self.is_ilist, ..Self::new(&start + from * &step, &start + to * &step, step * stride) })
    }

    pub(in crate::value) fn contains(&self, item: &PyValue) -> bool {
        let item = match item {
            PyValue::Float(value) if value.fract() == 0.0 => Wide::from_f64(*value),
            _ => item.require_integer().ok(),
        };
        item.is_some_and(|item| {
            let [start, _, step] = self.bounds();
            let DivMod { quotient: position, remainder } = floor_divide(&(item - start), &step);
            remainder.is_zero() && !position.is_negative() && position < self.length()
        })
    }

    pub(in crate::value) fn has_same_items(&self, other: &Range) -> bool {
        self.length() == other.length() && (0..2).all(|position| self.item_at(position) == other.item_at(position))
    }
}

impl PyValue {
    /// What it is in a kernel of Python Kirin, where a range is an `IList`.
    pub(crate) fn into_ilist(self) -> Self {
        match self {
            Self::Range(range) => Self::Range(Range { is_ilist: true, ..range }),
            other => other,
        }
    }

    /// Whether `+` takes it for a list.
    pub(in crate::value) fn adds_as_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::Range(Range { is_ilist: true, .. }))
    }

    /// `range(*arguments)`.
    pub(crate) fn range(arguments: &[PyValue]) -> Outcome {
        let (start, stop, step) = match arguments {
            [] => return Err(type_error("range expected at least 1 argument, got 0")),
            [stop] => (&Self::Int(0), stop, &Self::Int(1)),
            [start, stop] => (start, stop, &Self::Int(1)),
            [start, stop, step] => (start, stop, step),
            _ => return Err(type_error(format!("range expected at most 3 arguments, got {}", arguments.len()))),
        };
        if let (Self::Int(start), Self::Int(stop), Self::Int(step)) = (start, stop, step)
            && *step != 0
            && let Some(range) = Range::small(*start, *stop, *step)
        {
            return Ok(Self::Range(range));
        }
        let start = start.require_integer()?;
        let stop = stop.require_integer()?;
        let step = step.require_integer()?;
        if step.is_zero() {
            return Err(value_error("range() arg 3 must not be zero"));
        }
        Ok(Self::Range(Range::new(start, stop, step)))
    }
}
