//! How control and values pass between blocks, and the solver that carries facts along.

pub(crate) mod guards;
mod knowledge;
mod network;
pub(crate) mod solver;
