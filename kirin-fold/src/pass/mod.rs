//! The passes.

mod cse;
mod dce;
mod greedy;
mod hoist;
mod inline;
pub(crate) mod optimizer;
mod saturate;
