//! Runs programs.
//!
//! ```
//! # use kirin_core::prelude::*;
//! use kirin_core::interp::{Flow, Interpreter, Table};
//! # use kirin_core::traits::{Callable, Return};
//! # #[dialect(name = "toy", statements(Function, Square, Ret))]
//! # struct Toy;
//! # #[derive(Statement)]
//! # #[statement(isolated, format = "$sym_name $body", implements(Callable))]
//! # struct Function { #[attribute] sym_name: Text, #[region] body: Region }
//! # impl Callable for Function { fn body(&self) -> Region { self.body } }
//! # #[derive(Statement)]
//! # #[statement(terminator, format = "$value : type($value)", traits(Return))]
//! # struct Ret { #[operand] value: Value }
//! # #[derive(Statement)]
//! # #[statement(pure, format = "$input : type($input)", meaning = |a: Int| &a * &a)]
//! # struct Square { #[operand(T: Integer)] input: Value, #[result(T)] result: Value }
//! # let text = r#"toy.function "f" { ^entry(%x: i8): %y = toy.square %x : i8  toy.ret %y : i8 }"#;
//! let ir = Ir::parse(&Group::new().with::<Toy>(), text)?;
//! let three = Datum::from(Int::new(8, 3));
//! assert_eq!(Interpreter::new(&ir).call("f", [three.clone()])?, [Int::new(8, 9).into()]);
//!
//! // A table under an earlier key overrides a statement.
//! static LAZY: Table = Table::new("lazy", |table| {
//!     table.on(|square: &Square, frame| {
//!         frame.set(square.result, frame.get(square.input).clone());
//!         Ok(Flow::Next)
//!     })
//! });
//! let mut lazy = Interpreter::new(&ir).with_table(&LAZY).with_keys(["lazy", "main"]);
//! assert_eq!(lazy.call("f", [three.clone()])?, [three]);
//! # Ok::<(), Error>(())
//! ```

mod analysis;
mod code;
mod domain;
mod edge;
mod failure;
mod fast;
pub(crate) mod frame;
mod functions;
mod hooks;
mod machine;
mod run;
mod table;

pub use analysis::{Analysis, Solution};
#[doc(hidden)]
pub use code::runnable_kinds;
pub use domain::{Domain, Lattice};
pub use failure::Failure;
pub use frame::{Caller, Control, ControlFrame, Flow, Frame};
pub use hooks::Hooks;
pub use machine::Interpreter;
pub use table::{Implementations, MAIN, Table};
