//! Terms over unknown integers, and whether some values make them true.

mod circuit;
mod polynomial;
mod query;
#[cfg(test)]
pub(crate) mod smt;
mod terms;
#[cfg(test)]
mod tests;

pub use polynomial::Polynomial;
pub use query::{Answer, Literal, Solver};
pub use terms::{Node, Term, Terms};
