//! Writes MLIR text.

mod display;
mod file;
mod names;
pub(super) mod printer;
mod statement;
