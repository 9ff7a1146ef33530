//! Reads MLIR text, by recursive descent. A statement goes into the IR's arenas as soon as it has been read.

mod ahead;
mod aliases;
mod attr;
mod dense;
mod file;
mod format;
mod function;
pub(super) mod generic;
mod lists;
mod literal;
pub(crate) mod mentions;
mod name_map;
pub(super) mod names;
mod opaque;
pub(super) mod parser;
pub(super) mod region;
mod scope;
mod statement;
mod strings;
pub(super) mod token;
mod types;
mod unknown;
mod warnings;
