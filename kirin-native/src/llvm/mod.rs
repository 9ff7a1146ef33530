//! Writes a module as LLVM IR.
//!
//! Each value of the lowered program is one LLVM value, of the type that MLIR would give it. LLVM has the same poison
//! and the same flags.

mod arithmetic;
mod atomics;
mod calls;
mod function;
mod memory;
mod module;
mod types;

use kirin_core::{Ir, Result};

use crate::program::Program;
use crate::subset::{Backend, lower};

/// The text of an LLVM module that computes what `ir` does. All the lowerings that it needs are run on a copy.
///
/// The error names a statement that has no native form.
pub fn to_llvm(ir: &Ir) -> Result<String> {
    let lowered = lower(ir, Backend::Standalone)?;
    let mut module = module::Module::new(Program::new(&lowered), &Program::new(ir))?;
    let mut text = String::new();
    for number in 0..module.program.definitions().len() {
        text += &match module.program.definitions()[number].function.clone() {
            Some(function) => calls::function(&mut module, number, &function)?,
            None => module.global(number)?,
        };
        text.push('\n');
    }
    Ok(text + &module.finish())
}
