//! The tests that use Kirin as a user's crate does. They are one program, so that it is linked once.

mod checker;
mod dialects;
mod ir;
mod native;
mod optimizer;
mod prover;
mod python;
mod rules;
mod tool;
mod validation;
