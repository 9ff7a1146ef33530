//! The values that programs compute.

mod datum;
pub(crate) mod float;
pub(crate) mod int;
mod object;
mod orders;
pub(crate) mod refinement;

pub use datum::{Datum, FromDatum, Lanes};
pub use float::{Float, FloatFormat, Rounding};
pub use int::{Int, SIGNED, UNSIGNED};
pub(crate) use object::Unparsed;
pub use object::{Object, ObjectValue};
pub use orders::Orders;
