//! The tests that use Kirin as a user's crate does. They are one program, so that it is linked once.

mod bit;
mod checker;
mod command_line;
mod declarations;
mod greedy;
mod interpreter;
mod ir_edits;
mod llvm;
mod matchers;
mod random_programs;
mod saturation;
mod verifier;
