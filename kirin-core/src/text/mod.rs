//! MLIR text. [`Ir::parse`](crate::Ir::parse) and `Display` are enough to read and write it; the rest serves
//! statements, types and attributes with a syntax of their own.

pub(crate) mod parse;
mod print;

pub use parse::names::OperandName;
pub use parse::parser::Parser;
pub use parse::region::Argument;
pub use parse::token::Mark;
pub use print::printer::Printer;
pub use print::region::RegionStyle;
