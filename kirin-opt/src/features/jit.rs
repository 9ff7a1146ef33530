//! What the `jit` feature adds, and what is said without it.

use kirin_core::{Datum, Ir, Result, Symbol};

use crate::Arguments;

/// Compiles a function to machine code, and runs it within the limits that the flags give.
#[cfg(feature = "jit")]
pub fn call(ir: &Ir, function: Symbol, values: Vec<Datum>, arguments: &Arguments) -> Result<Vec<Datum>> {
    let mut jit = kirin_jit::Jit::new(ir)?.with_fuel(arguments.fuel.unwrap_or(u64::MAX));
    if let Some(depth) = arguments.max_depth {
        jit = jit.with_max_depth(depth);
    }
    Ok(jit.dynamic_function(function)?.call(values)?)
}

#[cfg(not(feature = "jit"))]
pub fn call(_: &Ir, _: Symbol, _: Vec<Datum>, _: &Arguments) -> Result<Vec<Datum>> {
    Err(kirin_core::Error::new(
        "this program was built without the `jit` feature of kirin-opt; build it with `--features jit`",
    ))
}
