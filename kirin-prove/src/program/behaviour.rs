//! All that the outside can see of one call of a function.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use kirin_core::__prover::Cells;
use kirin_core::{Int, Type};
use rustc_hash::FxHashSet;

use super::content::{Condition, Content, never};

/// The width of the number that counts events.
pub const COUNT_WIDTH: u32 = 16;

/// What one buffer holds at some moment.
pub struct Snapshot {
    pub length: u64,
    /// `None` if it is freed.
    pub cells: Option<Cells>,
    /// Whether the function made it.
    pub is_local: bool,
}

/// What the outside is shown at an event, or when the function returns.
#[derive(Default)]
pub struct Observation {
    pub values: Vec<Content>,
    pub types: Vec<Type>,
    /// By a name that a buffer has in both versions. Only a run on samples has memory.
    pub memory: BTreeMap<String, Snapshot>,
}

/// An unknown statement, a call of a declaration, or a failure.
pub struct Event {
    /// When it happens.
    pub guard: Condition,
    /// How many happen before it.
    pub number: Int,
    /// The values that `number` may have.
    pub numbers: RangeInclusive<usize>,
    /// With its attributes.
    pub name: String,
    pub operands: Observation,
    pub result_types: Vec<Type>,
}

/// On each input, exactly one of `returns`, `raised`, `undefined` and `cut_off` holds.
pub struct Behaviour {
    pub events: Vec<Event>,
    /// How many of the events happen.
    pub count: Int,
    pub returns: Condition,
    pub results: Observation,
    /// When it ends with a failure, which is its last event.
    pub raised: Condition,
    pub undefined: Condition,
    /// When it was not followed to its end. The events up to there are known.
    pub cut_off: Condition,
    /// How many times a statement could give any value of its type.
    pub choices: usize,
    /// Why it may also do things that are not recorded here, if it may. They are no concern in the old version, which
    /// has to allow only what the new one does.
    pub omission: Option<&'static str>,
    /// Whether the whole run could have gone otherwise: a [loose](Content::is_loose) value decided a branch, an address
    /// or a fault, or a view does not fit its type.
    pub is_loose: bool,
    /// Whether it used a global whose contents are not known, and were drawn instead.
    pub has_unknown_data: bool,
    /// The text of the attributes and types that the outside is shown. The names in it stand for something else again.
    pub mentions: FxHashSet<String>,
}

impl Behaviour {
    pub fn new() -> Self {
        Self {
            events: Vec::new(),
            count: Int::zero(COUNT_WIDTH),
            returns: never(),
            results: Observation::default(),
            raised: never(),
            undefined: never(),
            cut_off: never(),
            choices: 0,
            omission: None,
            is_loose: false,
            has_unknown_data: false,
            mentions: FxHashSet::default(),
        }
    }
}
