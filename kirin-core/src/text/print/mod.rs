//! Writes MLIR text.

mod display;
mod names;
pub(super) mod printer;
mod statement;
