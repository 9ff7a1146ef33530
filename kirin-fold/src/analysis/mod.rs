//! What can be worked out about a program without changing it.

pub(crate) mod call_graph;
pub(crate) mod facts;
pub(crate) mod schedule;
