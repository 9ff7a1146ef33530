//! What symbolic execution and the validator need: traced numbers, the interpreter's registers, and the insides
//! of buffers.

pub use crate::data::float::primitive::FloatPrimitive;
pub use crate::data::int::primitive::Primitive;
pub use crate::data::int::trace;
pub use crate::data::refinement::{NanEquality, Truth, common_lanes, lane_refines};
pub use crate::interp::frame::Registers;
pub use crate::memory::buffer::Cells;
pub use crate::text::parse::mentions::references;

use crate::{BufferView, Datum, Float, Ir, Type};

expose!(TypeInternals for Type {
    fn listed_values(self: &Self) -> Vec<Datum>;
    fn lists_all_values(self: &Self) -> bool;
    fn cell_type(self: &Self) -> Option<Type>;
    fn sample_view(
        self: &Self,
        number: &mut dyn FnMut() -> u64,
        buffer: &mut dyn FnMut(u64) -> Datum,
        cells: &[Datum]
    ) -> Option<Datum>;
    fn view(self: &Self, datum: &Datum) -> Option<BufferView>;
});

expose!(BufferInternals for crate::memory::Buffer {
    fn is_freed(self: &Self) -> bool;
    fn cells(self: &Self) -> Option<Cells>;
    fn refill(self: &Self, pattern: Vec<Datum>);
});

/// A fresh symbolic integer or float, if one of those holds the values of `ty`.
pub fn unknown_number(ty: &Type) -> Option<Datum> {
    let storage = ty.storage();
    match storage.float_format() {
        Some(format) => Some(Float::with_bits(format, &trace::unknown(format.width())).into()),
        None => Some(trace::unknown(storage.int_width()?).into()),
    }
}

/// The same; or, for a type that lists all its values, each of those on one path or another.
pub fn unknown_value(ty: &Type) -> Option<Datum> {
    if ty.lists_all_values() { listed_value(ty) } else { unknown_number(ty) }
}

/// Each of the `sample_values` of `ty`, on one path or another.
pub fn listed_value(ty: &Type) -> Option<Datum> {
    let values = ty.listed_values();
    values.get(trace::choose(values.len())).cloned()
}

/// The aliases that text which is passed through refers to, with their definitions.
pub fn aliases(file: &Ir) -> &[(String, String)] {
    &file.remarks.aliases
}

/// The `{-# .. #-}` sections.
pub fn metadata(file: &Ir) -> &str {
    &file.remarks.metadata
}
