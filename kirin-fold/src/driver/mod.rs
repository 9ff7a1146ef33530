//! The drivers, which apply rules: greedily, in an e-graph, or to convert a dialect. With them stand what they are
//! given and what they give back: the optimizer, budgets, costs and reports.

pub(crate) mod budget;
pub(crate) mod convert;
pub(crate) mod cost;
pub mod dead_code;
pub(crate) mod dot;
#[cfg(feature = "saturate")]
mod egraph;
pub(crate) mod greedy;
pub(crate) mod optimizer;
pub(crate) mod report;
pub(crate) mod saturation;
