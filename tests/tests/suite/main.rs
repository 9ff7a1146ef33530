//! The tests that use Kirin as a user's crate does. They are one program, so that it is linked once.

mod command_line;
mod declarations;
mod greedy;
mod ir_edits;
mod matchers;
mod saturation;
mod verifier;
