//! What a statement computes, as terms over its operands. They come from running its meaning on symbolic numbers, once
//! for each path through it. No solver is needed.
//!
//! ```
//! use kirin_core::prelude::*;
//! use kirin_fold::formula::{Formulas, Primitive, Term};
//!
//! let text = "func.func @f(%x: index) { %y = index.mul %x, %x  return }";
//! let ir = Ir::parse(&kirin_dialects::all(), text)?;
//! let product = ir.root().walk().find(|stmt| stmt.name() == "index.mul").unwrap();
//! let formula = Formulas::default().of(product, &[])?;
//! let result = formula.results[0].unwrap();
//! assert!(matches!(formula.terms[result], Term::Int(Primitive::Mul, _)));
//! # Ok::<(), Error>(())
//! ```

mod meaning;
mod poison;
mod range;
mod step;
mod term;
mod tracer;

pub use kirin_core::__prover::{FloatPrimitive, Primitive};
pub use meaning::{Check, Formula, Formulas};
pub use step::{Source, Step, Transition};
pub use term::{Term, TermId, Terms, bit_width};
pub use tracer::Tree;
