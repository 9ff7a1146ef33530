//! Dialect conversion: lowers the statements that are illegal, and converts the types of those that only pass
//! values on.

mod conversion;
mod driver;
mod structure;

pub use conversion::{Conversion, Lowerings};
pub(crate) use driver::{Attempt, Driver};
