//! Which values extraction may use where.

use kirin_core::__engine::{BlockId, BlockInternals, IdVec, ValueId, ValueInternals};
use kirin_core::{Block, EntityMap, Ir, Value};

use crate::analysis::cfg::{DominatorWalk, Place};

/// Which values can be used at the statement that has been reached.
pub(crate) struct Scope<'a> {
    places: &'a EntityMap<Block, Place>,
    pub(super) is_open: IdVec<BlockId, bool>,
    /// A value that is past the end was built by extraction, at a place that has been passed.
    pub(super) is_passed: IdVec<ValueId, bool>,
}

impl<'a> Scope<'a> {
    pub fn new(ir: &Ir, walk: &'a DominatorWalk) -> Self {
        Self {
            places: &walk.places,
            is_open: IdVec::filled(ir.block_capacity(), false),
            is_passed: IdVec::filled(ir.value_capacity(), false),
        }
    }

    pub(super) fn place(&self, block: Option<Block>) -> Place {
        block.map(|block| self.places[block]).unwrap_or_default()
    }

    pub(super) fn allows(&self, ir: &Ir, value: Value, here: Place) -> bool {
        self.is_passed.get(value.raw()) != Some(&false)
            && ir.has_value(value)
            && ir
                .defining_block(value)
                .is_some_and(|block| self.is_open[block.raw()] && self.places[block].enclosure == here.enclosure)
    }
}
