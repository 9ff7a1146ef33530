//! A just-in-time compiler for any dialect that has meanings.
//!
//! ```
//! use kirin_core::prelude::*;
//! use kirin_jit::Jit;
//!
//! let text = "func.func @f(%a: i64, %b: i64) -> i64 { %q = arith.divsi %a, %b : i64  return %q : i64 }";
//! let ir = Ir::parse(&kirin_dialects::all(), text)?;
//! let divide = Jit::new(&ir)?.function::<fn(i64, i64) -> i64>("f")?;
//! assert_eq!(divide.call(42, 6)?, 7);
//! assert!(divide.call(42, 0).unwrap_err().to_string().contains("division by zero"));
//! # Ok::<(), Error>(())
//! ```
//!
//! Compiled code never traps. It checks divisions, bounds, freed buffers, depth and fuel, and returns a status, so a
//! call is safe.

/// Calls a macro for each number of type parameters, up to twelve.
macro_rules! for_each_arity {
    ($each:ident) => {
        for_each_arity!($each [] A B C D E F G H I J K L);
    };
    ($each:ident [$($ty:ident)*] $($next:ident $($rest:ident)*)?) => {
        $each!($($ty)*);
        for_each_arity!(@next $each [$($ty)*] $($next $($rest)*)?);
    };
    (@next $each:ident [$($ty:ident)*]) => {};
    (@next $each:ident [$($ty:ident)*] $next:ident $($rest:ident)*) => {
        for_each_arity!($each [$($ty)* $next] $($rest)*);
    };
}

mod binding;
mod compile;
mod function;
mod heap;
mod jit;
mod layout;
#[allow(unsafe_code)]
mod machine;
mod mirror;
mod runtime;
mod signature;
mod values;

pub use binding::Closure;
pub use function::{Dynamic, Function};
pub use jit::Jit;
pub use signature::Signature;
pub use values::{Argument, Owned, Results, Scalar};
