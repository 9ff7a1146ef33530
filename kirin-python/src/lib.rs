//! Python kernels as dialects. CPython is the judge of what they mean, and under `@basic` and its like, Python Kirin.
//!
//! ```
//! use kirin_core::interp::Interpreter;
//! use kirin_core::{FromDatum, Group, Source};
//! use kirin_python::{PyValue, Python};
//!
//! let source = Source::new("power.py", "def power(n: int, base=2):\n    return base ** n");
//! let mut ir = kirin_python::lower(&Group::new().with::<Python>(), &source)?;
//! kirin_python::infer_types(&mut ir)?;
//!
//! let results = Interpreter::new(&ir).call("power", [70, 2].map(|number| PyValue::Int(number).into()))?;
//! assert_eq!(PyValue::from_datum(&results[0]).unwrap().to_string(), "1180591620717411303424");
//! # Ok::<(), kirin_core::Error>(())
//! ```

#[macro_use]
mod declare;

mod datum;
pub mod dialects;
mod fast_path;
mod infer;
pub mod julia;
mod library;
mod lower;
mod pass;
mod primitives;
mod run;
pub mod syntax;
mod types;
mod value;

pub use dialects::Python;
pub use infer::INFER;
pub use lower::{Lowering, LoweringTable, Lowerings, Options, PythonCall, lower, lower_with};
pub use pass::{defer_type_errors, infer_types, passes};
pub use run::{evaluate_call, prepare_call};
pub use types::PyType;
pub use value::{BigInt, BinaryOp, CompareOp, Exception, List, PyObject, PyValue, Range, Tuple, UnaryOp};
