//! A superoptimizer for any dialect that has meanings, after Souper.
//!
//! | Module | Job |
//! |---|---|
//! | `slice` | takes the pure statements above a root, and notes which would die with it |
//! | `operation`, `catalog` | statements apart from any IR, and those that an answer may be built from |
//! | `samples`, `constants` | inputs that tell candidates apart, and the constants that their outputs suggest |
//! | `search` | enumerates cheaper terms that agree on the samples |
//! | `proof` | gives one to the solver, whose counterexample joins the samples |
//! | `replace` | puts an answer into the IR |
//! | `pass` | solves each distinct slice of a module once |

pub(crate) mod catalog;
pub(crate) mod constants;
pub(crate) mod operation;
mod pass;
pub(crate) mod proof;
mod replace;
mod samples;
pub(crate) mod search;
pub(crate) mod slice;

pub use pass::Superoptimizer;
