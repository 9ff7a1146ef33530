//! Reads the marks on a statement's fields.

use crate::statement::field::Side;
use crate::statement::info::mark;
use crate::{StmtRef, Value};

impl StmtRef<'_> {
    /// Whether any of its fields has a mark.
    pub fn has_memory_marks(self) -> bool {
        self.info().marks != 0
    }

    /// Whether one of its results is marked `allocates`.
    pub fn allocates(self) -> bool {
        self.info().marks & mark::ALLOCATES != 0
    }

    /// The operand that is marked `stored`.
    pub fn stored_value(self) -> Option<Value> {
        self.marked(Side::Operands, mark::STORED).next()
    }

    /// The result that is marked `loaded`.
    pub fn loaded_value(self) -> Option<Value> {
        self.marked(Side::Results, mark::LOADED).next()
    }

    /// The operands or results of the fields that have one of `marks`.
    pub(crate) fn marked(self, side: Side, marks: u16) -> impl Iterator<Item = Value> {
        let fields = self.info().fields(side).iter().enumerate();
        fields
            .filter(move |(_, field)| field.marks & marks != 0)
            .flat_map(move |(index, _)| self.parts().field(side, index))
    }
}
