//! Declaring statements, and the IR that holds them: its edits, its verifier, its text and its interpreter.

mod declarations;
mod executor;
mod flow_edges;
mod foreign;
mod graphs;
mod interpreter;
mod ir_edits;
mod nesting;
mod properties;
mod shapes;
mod statement_helpers;
mod text;
mod text_warnings;
mod threads;
mod verifier;
