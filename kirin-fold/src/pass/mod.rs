//! The passes.

mod canonicalize;
pub(crate) mod convert;
mod cse;
mod dce;
mod demand;
mod greedy;
mod hoist;
mod inline;
pub(crate) mod legalize;
mod memory;
pub(crate) mod optimizer;
pub(crate) mod pipeline;
mod propagate;
mod saturate;
pub(crate) mod standard;
mod symbol_dce;
mod twins;
mod unroll;
