//! The iteration space of a parallel loop: a range for each induction variable.

use kirin_core::prelude::*;

use super::mixed::{number, word};
use super::regions::arguments;

/// One induction variable goes from `lower`, by `step`, while it is below `upper`.
#[derive(Clone, Copy)]
pub(crate) struct LoopRange<T> {
    pub lower: T,
    pub upper: T,
    pub step: T,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TripCount {
    Zero,
    One,
    Several,
}

impl<T: Copy> LoopRange<T> {
    pub fn zip(lowers: &[T], uppers: &[T], steps: &[T]) -> Vec<Self> {
        let rows = lowers.iter().zip(uppers).zip(steps);
        rows.map(|((&lower, &upper), &step)| Self { lower, upper, step }).collect()
    }

    pub fn try_map<U, E>(self, mut convert: impl FnMut(T) -> Result<U, E>) -> Result<LoopRange<U>, E> {
        Ok(LoopRange { lower: convert(self.lower)?, upper: convert(self.upper)?, step: convert(self.step)? })
    }

    /// The trip count, if `known` gives enough of the numbers to tell.
    pub fn trip_count(self, known: impl Fn(T) -> Option<i64>) -> Option<TripCount> {
        let distance = i128::from(known(self.upper)?) - i128::from(known(self.lower)?);
        if distance <= 0 {
            Some(TripCount::Zero)
        } else if distance <= i128::from(known(self.step)?) {
            Some(TripCount::One)
        } else {
            Some(TripCount::Several)
        }
    }
}

/// Enters `body` for the first iteration, or for the next if it has just run, or leaves the loop if there is none.
///
/// The induction variables advance as an odometer does: the last varies fastest.
pub(crate) fn next_iteration(
    frame: &mut dyn ControlFrame<'_>,
    body: Region,
    ranges: &[LoopRange<i64>],
) -> Result<Flow, Fault> {
    if ranges.iter().any(|range| range.step <= 0) {
        return Err(Fault::undefined("the step of a loop is not positive"));
    }
    let induction_variables = arguments(frame.stmt().ir(), body);
    let is_first = frame.yielded().is_none();
    for (&variable, range) in induction_variables.iter().zip(ranges).rev() {
        if !is_first
            && let Some(next) = number(&frame.decide(variable)?).checked_add(range.step)
            && next < range.upper
        {
            frame.set_datum(variable, word(next).into());
            return Ok(Flow::Enter(body));
        }
        frame.set_datum(variable, word(range.lower).into());
    }
    if is_first && ranges.iter().all(|range| range.lower < range.upper) {
        Ok(Flow::Enter(body))
    } else {
        Ok(Flow::Next)
    }
}
