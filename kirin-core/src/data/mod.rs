//! The values that programs compute.

mod datum;
mod float;
mod int;
mod object;

pub use datum::{Datum, FromDatum, Lanes};
pub use float::{Float, FloatFormat, Rounding};
pub use int::Int;
pub(crate) use object::Unparsed;
pub use object::{Object, ObjectValue};
