//! Compiles the standard passes outside `kirin-fold`, where they can reach only what a user can.

use kirin_core::{Ir, Result};
use kirin_fold::*;

#[path = "../../kirin-fold/src/passes/mod.rs"]
mod passes;

fn main() -> Result<()> {
    let group = kirin_dialects::all();
    let text = "func.func @f(%x: i8) -> i8 {
      %a = arith.muli %x, %x : i8  %b = arith.muli %x, %x : i8  %r = arith.subi %a, %b : i8  return %r : i8
    }";
    let mut ir = Ir::parse(&group, text)?;
    Pipeline::parse("cse, canonicalize", &passes::standard_passes())?.run(&Optimizer::new(&group), &mut ir)?;
    assert!(!ir.to_string().contains("arith.muli"), "{ir}");
    Ok(())
}

#[test]
fn they_compile_and_run() {
    main().unwrap();
}
