//! MLIR text. [`Ir::parse`](crate::Ir::parse) and `Display` are enough to read and write it; the rest serves statements,
//! types and attributes with a syntax of their own.

mod format;
pub(crate) mod parse;
mod print;

pub use parse::parser::Parser;
pub use parse::region::Argument;
pub use parse::scope::OperandName;
pub use parse::token::Mark;
pub use print::printer::{Printer, RegionStyle};
