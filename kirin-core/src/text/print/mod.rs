//! Writes MLIR text.

mod display;
mod file;
mod format;
mod function;
mod generic;
mod names;
mod output;
pub(super) mod printer;
pub(super) mod region;
mod statement;
