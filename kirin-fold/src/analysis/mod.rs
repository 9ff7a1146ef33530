//! What can be worked out about a program without changing it.

pub(crate) mod call_graph;
pub(crate) mod components;
pub(crate) mod facts;
pub(crate) mod foreign;
pub(crate) mod graph_region;
pub(crate) mod schedule;
