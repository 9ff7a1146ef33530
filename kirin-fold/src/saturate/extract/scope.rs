//! Which values extraction may use where.

use kirin_core::{Block, Ir, Value};

use crate::schedule::{Place, Schedule};

/// Which values can be used at the statement that has been reached.
pub(crate) struct Scope<'a> {
    places: &'a [Place],
    pub(super) is_open: Vec<bool>,
    /// By value. One that is past the end was built by extraction, at a place that has been passed.
    pub(super) is_passed: Vec<bool>,
}

impl<'a> Scope<'a> {
    pub fn new(ir: &Ir, schedule: &'a Schedule) -> Self {
        Self {
            places: &schedule.places,
            is_open: vec![false; ir.block_capacity()],
            is_passed: vec![false; ir.value_capacity()],
        }
    }

    pub(super) fn place(&self, block: Option<Block>) -> Place {
        block.map(|block| self.places[block.index()]).unwrap_or_default()
    }

    pub(super) fn allows(&self, ir: &Ir, value: Value, here: Place) -> bool {
        self.is_passed.get(value.index()) != Some(&false)
            && ir.has_value(value)
            && ir.defining_block(value).is_some_and(|block| {
                self.is_open[block.index()] && self.places[block.index()].enclosure == here.enclosure
            })
    }
}
