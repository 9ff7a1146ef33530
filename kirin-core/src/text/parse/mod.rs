//! Reads MLIR text.

mod ahead;
mod aliases;
mod attr;
mod file;
mod literal;
pub(crate) mod mentions;
mod name_map;
mod names;
mod opaque;
pub(super) mod parser;
pub(super) mod region;
pub(super) mod scope;
pub(super) mod statement;
pub(super) mod token;
mod types;
mod unknown;
mod warnings;
