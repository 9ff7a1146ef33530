//! Lowering by meaning, and LLVM text.

mod by_meaning;
mod llvm_text;
