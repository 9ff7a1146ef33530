//! Conditions and values that may depend on unknowns.

use kirin_core::__prover::{NanEquality, common_lanes, lane_refines, trace};
use kirin_core::{Datum, Float, Int, UNSIGNED};

use super::budget::Stuck;
use crate::solve::branchless;

/// An integer of one bit.
pub type Condition = Int;

pub fn always() -> Condition {
    true.into()
}

pub fn never() -> Condition {
    false.into()
}

/// The condition's value, if it does not depend on an unknown.
pub fn decided(condition: &Condition) -> Option<bool> {
    if trace::term_of(condition).is_none() { Some(condition.is_one()) } else { None }
}

pub fn is_never(condition: &Condition) -> bool {
    decided(condition) == Some(false)
}

pub fn is_always(condition: &Condition) -> bool {
    decided(condition) == Some(true)
}

pub fn less_unsigned(a: &Int, b: &Int) -> Condition {
    branchless::less(a, b, UNSIGNED)
}

/// 1 where the condition holds, and else 0.
pub fn one_if(condition: &Condition, width: u32) -> Int {
    condition.resize(width, UNSIGNED)
}

fn select(condition: &Condition, a: &Int, b: &Int) -> Int {
    if trace::term_of(a).is_some() && trace::term_of(a) == trace::term_of(b) {
        return a.clone();
    }
    branchless::select(condition, a, b)
}

/// A value, and when it is poison instead.
#[derive(Clone)]
pub struct Content {
    pub datum: Datum,
    pub poison: Condition,
    /// Whether another value would have been right too, since it depends on a free choice or on approximate arithmetic.
    pub is_loose: bool,
}

impl From<Datum> for Content {
    fn from(datum: Datum) -> Self {
        let poison = datum.is_poison().into();
        Self::new(datum, poison)
    }
}

impl Content {
    pub fn new(datum: Datum, poison: Condition) -> Self {
        Self { datum, poison, is_loose: false }
    }

    /// This where `condition` holds, and else `other`.
    pub fn or_else(self, condition: &Condition, other: Option<Self>) -> Result<Self, Stuck> {
        let Some(other) = other else { return Ok(self) };
        if is_always(condition) {
            return Ok(self);
        }
        let datum = match (self.datum, other.datum) {
            (Datum::Poison, only) | (only, Datum::Poison) => only,
            (Datum::Int(a), Datum::Int(b)) if a.width() == b.width() => select(condition, &a, &b).into(),
            (Datum::Float(a), Datum::Float(b)) if a.format() == b.format() => {
                Float::with_bits(a.format(), &select(condition, &a.bits(), &b.bits())).into()
            }
            _ => return Err(Stuck::because("it has values that are not numbers")),
        };
        let poison = select(condition, &self.poison, &other.poison);
        Ok(Self { datum, poison, is_loose: self.is_loose || other.is_loose })
    }

    /// The value on the current path. It branches on whether that is poison.
    pub fn read(&self) -> Datum {
        if self.poison.is_one() { Datum::Poison } else { self.datum.clone() }
    }

    /// When `new` may not take its place: a lane that is not poison here has another value there, or is poison.
    pub fn is_not_refined_by(&self, new: &Self) -> Condition {
        let Some(lanes) = common_lanes(&self.datum, &new.datum) else { return !&self.poison };
        let mut differs = never();
        for lane in 0..lanes {
            let old_lane = self.datum.lane(lane);
            // A poison lane allows even that all of `new` is poison.
            if old_lane.is_poison() {
                continue;
            }
            let refines: Condition = lane_refines(new.datum.lane(lane), old_lane, NanEquality::AnyPayload);
            differs = differs | !refines | &new.poison;
        }
        !&self.poison & differs
    }
}
