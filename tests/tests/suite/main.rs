//! The tests that use Kirin as a user's crate does. They are one program, so that it is linked once.

mod bit;
mod checker;
mod command_line;
mod control_flow;
mod declarations;
mod facts;
mod floats;
mod greedy;
mod inlining;
mod interpreter;
mod ir_edits;
mod known_faults;
mod llvm;
mod loops;
mod matchers;
mod mistakes;
mod nesting;
mod properties;
mod python;
mod random_programs;
mod reports;
mod saturation;
mod text;
mod verifier;
