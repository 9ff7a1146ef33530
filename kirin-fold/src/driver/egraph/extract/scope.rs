//! Which values extraction may use where.

use kirin_core::__engine::{BlockId, BlockInternals, IdVec, ValueId, ValueInternals};
use kirin_core::{Block, EntityMap, Ir, Value};

use crate::analysis::cfg::{DominatorWalk, Place, WalkStep};

/// Which values can be used at the statement that has been reached.
pub(crate) struct Availability<'a> {
    places: &'a EntityMap<Block, Place>,
    /// The blocks that dominate that statement.
    is_open: IdVec<BlockId, bool>,
    /// The values whose definitions have been passed. One that is past the end was built by extraction, so it has been.
    is_passed: IdVec<ValueId, bool>,
}

impl<'a> Availability<'a> {
    pub fn new(ir: &Ir, walk: &'a DominatorWalk) -> Self {
        Self {
            places: &walk.places,
            is_open: IdVec::filled(ir.block_capacity(), false),
            is_passed: IdVec::filled(ir.value_capacity(), false),
        }
    }

    /// Moves past `step`.
    #[inline]
    pub fn pass(&mut self, ir: &Ir, step: WalkStep) {
        let defined = match step {
            WalkStep::Enter(block) => {
                self.is_open[block.raw()] = true;
                ir.arguments(block)
            }
            WalkStep::Leave(block) => {
                self.is_open[block.raw()] = false;
                return;
            }
            WalkStep::Stmt(stmt) if ir.has_stmt(stmt) => ir.stmt(stmt).results(),
            WalkStep::Stmt(_) => return,
        };
        for value in defined {
            self.is_passed[value.raw()] = true;
        }
    }

    /// Whether the definition of `value` is still to come.
    pub(super) fn is_ahead(&self, value: Value) -> bool {
        self.is_passed.get(value.raw()) == Some(&false)
    }

    pub(super) fn place(&self, block: Option<Block>) -> Place {
        block.map(|block| self.places[block]).unwrap_or_default()
    }

    /// Whether `value` may be used at the statement, whose place is `here`.
    pub(super) fn allows(&self, ir: &Ir, value: Value, here: Place) -> bool {
        !self.is_ahead(value)
            && ir.has_value(value)
            && ir
                .defining_block(value)
                .is_some_and(|block| self.is_open[block.raw()] && self.places[block].enclosure == here.enclosure)
    }
}
