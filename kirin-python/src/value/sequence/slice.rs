//! What a slice selects from a sequence of a given length.

use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::value::exception::{type_error, value_error};
use crate::value::{Outcome, PyValue, Wide};

/// `slice.indices(length)`.
pub(in crate::value) fn indices([start, stop, step]: &[PyValue; 3], length: &Wide) -> Outcome<[Wide; 3]> {
    let step = optional_integer(step)?.unwrap_or_else(Wide::one);
    if step.is_zero() {
        return Err(value_error("slice step cannot be zero"));
    }
    let (lowest, highest) = if step.is_negative() { (-Wide::one(), length - 1) } else { (Wide::ZERO, length.clone()) };
    let resolve = |bound: &PyValue, defaults_to_highest: bool| {
        Ok(match optional_integer(bound)? {
            Some(bound) if bound.is_negative() => (bound + length).max(lowest.clone()),
            Some(bound) => bound.min(highest.clone()),
            None if defaults_to_highest => highest.clone(),
            None => lowest.clone(),
        })
    };
    Ok([resolve(start, step.is_negative())?, resolve(stop, step.is_positive())?, step])
}

fn optional_integer(part: &PyValue) -> Outcome<Option<Wide>> {
    match (part, part.as_wide()) {
        (PyValue::None, _) => Ok(None),
        (_, Some(value)) => Ok(Some(value.into_owned())),
        _ => Err(type_error("slice indices must be integers or None or have an __index__ method")),
    }
}

/// The positions that a slice selects from a sequence in memory.
pub(in crate::value) struct Selection {
    pub(in crate::value) start: usize,
    pub(in crate::value) count: usize,
    step: isize,
}

impl Selection {
    pub(in crate::value) fn new(slice: &[PyValue; 3], length: usize) -> Outcome<Self> {
        let [start, stop, step] = indices(slice, &length.into())?
            .map(|part| part.to_isize().unwrap_or(if part.is_negative() { isize::MIN } else { isize::MAX }));
        let span = if step < 0 { start - stop } else { stop - start };
        let count = span.max(0).unsigned_abs().div_ceil(step.unsigned_abs());
        Ok(Self { start: start.max(0).unsigned_abs(), count, step })
    }

    pub(in crate::value) fn is_contiguous(&self) -> bool {
        self.step == 1
    }

    pub(in crate::value) fn positions(&self) -> impl Iterator<Item = usize> {
        (0..self.count).map(|taken| self.start.wrapping_add_signed(taken as isize * self.step))
    }

    pub(in crate::value) fn of_items(&self, items: &[PyValue]) -> Vec<PyValue> {
        self.positions().map(|position| items[position].clone()).collect()
    }

    /// `length` is the number of characters in `text`.
    pub(in crate::value) fn of_text(&self, text: &str, length: usize) -> String {
        let stride = self.step.unsigned_abs();
        if self.step > 0 {
            text.chars().skip(self.start).step_by(stride).take(self.count).collect()
        } else {
            text.chars().rev().skip(length.saturating_sub(self.start + 1)).step_by(stride).take(self.count).collect()
        }
    }
}
