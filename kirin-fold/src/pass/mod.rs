//! The passes.

pub(crate) mod convert;
mod cse;
mod dce;
mod greedy;
mod hoist;
mod inline;
mod memory;
pub(crate) mod optimizer;
pub(crate) mod pipeline;
mod saturate;
pub(crate) mod standard;
