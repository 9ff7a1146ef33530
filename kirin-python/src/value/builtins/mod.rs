//! The meanings of the built-in functions and methods that `library.rs` lists.

pub(crate) mod math;
pub(crate) mod methods;
pub(crate) mod numbers;
mod sort;
pub(crate) mod special;
