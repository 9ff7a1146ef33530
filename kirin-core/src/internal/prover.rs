//! What symbolic execution and the validator need: traced integers, the interpreter's registers, and the insides of buffers.

pub use crate::data::int::primitive::Primitive;
pub use crate::data::int::trace;
pub use crate::data::refinement::{NanEquality, Truth, common_lanes, lane_refines};
pub use crate::interp::frame::Registers;
pub use crate::memory::buffer::Cells;
pub use crate::text::parse::mentions::references;

use crate::{Ir, Type};

expose!(TypeInternals for Type {
    fn cell_type(self: &Self) -> Option<Type>;
    fn value_of_list(self: &Self, shape: &[u64], items: &[crate::Datum]) -> Option<crate::Datum>;
    fn sample_view(self: &Self, number: &mut dyn FnMut() -> u64, buffer: &mut dyn FnMut(u64) -> crate::Datum) -> Option<crate::Datum>;
    fn view(self: &Self, datum: &crate::Datum) -> Option<crate::BufferView>;
});

expose!(BufferInternals for crate::memory::Buffer {
    fn is_freed(self: &Self) -> bool;
    fn cells(self: &Self) -> Option<Cells>;
    fn refill(self: &Self, pattern: Vec<crate::Datum>);
});

/// The aliases that text which is passed through refers to, with their definitions.
pub fn aliases(file: &Ir) -> &[(String, String)] {
    &file.remarks.aliases
}

/// The `{-# .. #-}` sections.
pub fn metadata(file: &Ir) -> &str {
    &file.remarks.metadata
}
