//! Which values extraction may use where.

use kirin_core::__private::methods::*;
use kirin_core::__private::{BlockId, IdVec, ValueId};
use kirin_core::{Block, Ir, Value};

use crate::analysis::schedule::{Place, Schedule};

/// Which values can be used at the statement that has been reached.
pub(crate) struct Scope<'a> {
    places: &'a IdVec<BlockId, Place>,
    pub(super) is_open: IdVec<BlockId, bool>,
    /// A value that is past the end was built by extraction, at a place that has been passed.
    pub(super) is_passed: IdVec<ValueId, bool>,
}

impl<'a> Scope<'a> {
    pub fn new(ir: &Ir, schedule: &'a Schedule) -> Self {
        Self {
            places: &schedule.places,
            is_open: IdVec::filled(ir.block_capacity(), false),
            is_passed: IdVec::filled(ir.value_capacity(), false),
        }
    }

    pub(super) fn place(&self, block: Option<Block>) -> Place {
        block.map(|block| self.places[block.raw()]).unwrap_or_default()
    }

    pub(super) fn allows(&self, ir: &Ir, value: Value, here: Place) -> bool {
        self.is_passed.get(value.raw()) != Some(&false)
            && ir.has_value(value)
            && ir
                .defining_block(value)
                .is_some_and(|block| self.is_open[block.raw()] && self.places[block.raw()].enclosure == here.enclosure)
    }
}
