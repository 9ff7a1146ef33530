//! MLIR text. [`Ir::parse`](crate::Ir::parse) and `Display` are enough to read and write it; the rest serves statements,
//! types and attributes with a syntax of their own.

mod display;
mod format;
mod name_map;
mod names;
mod opaque;
mod parse_attr;
mod parse_file;
mod parse_literal;
mod parse_region;
mod parse_statement;
mod parse_type;
mod parser;
mod print_statement;
mod printer;
mod scope;
mod unknown;

pub use parse_region::Argument;
pub use parser::{Mark, Parser};
pub use printer::{Printer, RegionStyle};
pub use scope::OperandName;
