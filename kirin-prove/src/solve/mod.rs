//! A small solver for bit-vector formulas.
//!
//! | Module | Job |
//! |---|---|
//! | `terms`, `polynomial` | hash-consed terms, simplified as they are made |
//! | `branchless` | comparisons and selection on symbolic integers |
//! | `soft_float`, `netlist` | operations on floats, as operations on integers |
//! | `circuit` | bit-blasting, and the Tseitin encoding |
//! | `query` | satisfiability, with caches in front of the SAT solver |

pub(crate) mod branchless;
mod circuit;
mod netlist;
mod polynomial;
mod query;
#[cfg(test)]
pub(crate) mod smt;
mod soft_float;
mod terms;
#[cfg(test)]
mod tests;

pub use polynomial::Polynomial;
pub use query::{Answer, Literal, Solver};
pub use terms::{Node, Term, Terms};
