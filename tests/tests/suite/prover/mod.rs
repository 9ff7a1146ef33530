//! Proofs of rules, and the searches that build on them.

mod proofs;
mod readme;
mod suggestions;
mod superoptimizer;
