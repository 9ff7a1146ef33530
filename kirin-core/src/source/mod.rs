//! Where things come from, and what can go wrong with them.

pub(crate) mod error;
pub(crate) mod fault;
pub mod limits;
pub(crate) mod location;
