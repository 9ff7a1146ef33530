//! Native code for any dialect: the lowering that every back end starts with, and LLVM text.
//!
//! ```
//! use kirin_core::prelude::*;
//!
//! let text = "func.func @twice(%x: i32) -> i32 { %y = arith.addi %x, %x overflow<nsw> : i32  return %y : i32 }";
//! let module = kirin_native::to_llvm(&Ir::parse(&kirin_dialects::all(), text)?)?;
//! assert!(module.contains("add nsw i32"));
//! # Ok::<(), Error>(())
//! ```

mod llvm;
mod program;
mod subset;

pub use llvm::to_llvm;
pub use program::{Definition, Function, Program};
pub use subset::{Backend, lower, opcode, predicate};
