//! An SSA IR in the manner of MLIR, whose statements are derived from plain structs.
//!
//! Declare a [`Statement`], list it in a [`dialect`](macro@dialect), and put dialects together in a [`Group`]. An
//! [`Ir`] of that group can then be built, edited, verified, read from MLIR text and written back.
//!
//! ```
//! use kirin_core::prelude::*;
//!
//! #[dialect(name = "toy", statements(Xor))]
//! struct Toy;
//!
//! #[derive(Statement)]
//! #[statement(pure, format = "$lhs, $rhs : type($result)", meaning = |a: Int, b: Int| a ^ b)]
//! struct Xor {
//!     #[operand(T: IntLike)]
//!     lhs: Value,
//!     #[operand(T)]
//!     rhs: Value,
//!     #[result(T)]
//!     result: Value,
//! }
//!
//! let group = Group::new().with::<Toy>().allow_unknown(true);
//! let ir = Ir::parse(&group, r#"%x = "io.read"() : () -> i8  %y = toy.xor %x, %x : i8"#)?;
//! let xor = ir.root().walk().find_map(|stmt| stmt.cast::<Xor>()).unwrap();
//! assert_eq!(xor.lhs, xor.rhs);
//! # Ok::<(), Error>(())
//! ```
//!
//! # If you know LLVM or MLIR
//!
//! | You know | Here |
//! |---|---|
//! | operation, instruction | [`Statement`](trait@Statement) declares one, [`Stmt`] names one, and [`StmtRef`] reads one |
//! | context | [`Group`] |
//! | phi node | an argument of a [`Block`]; each [`Successor`] passes the incoming value |
//! | `APInt`, `APFloat` | [`Int`], [`Float`] |
//! | insertion point, builder | [`Position`], [`Builder`] |
//! | replace all uses with | [`Ir::replace_uses`] |
//! | side effects | [`StmtRef::is_pure`], [`StmtRef::is_removable`], and the marks of [`memory`] |
//! | induction variable, trip count | [`traits::CounterBounds`], [`traits::Counters`] |
//! | trait, interface | [`traits`] |
//! | the semantics that constant folding uses | a [`meaning`] |

// Lets the macros name this crate from inside it.
extern crate self as kirin_core;

mod attr;
mod data;
mod debug;
mod dialect;
mod entity;
mod internal;
pub mod interp;
mod ir;
pub mod meaning;
pub mod memory;
mod source;
mod statement;
pub mod text;
mod types;

pub use attr::{Attr, Attribute, CustomAttr, Dictionary, Symbol, Text};
pub use data::{
    Datum, Float, FloatFormat, FromDatum, Int, Lanes, Object, ObjectValue, Orders, Rounding, SIGNED, UNSIGNED,
};
pub use dialect::executor::Job;
pub use dialect::group::Group;
pub use dialect::kind::StatementKind;
pub use dialect::{Dialect, Extension, PartialDialect, builtin};
pub use entity::{Block, Entity, EntityMap, Region, ScopedMap, Stmt, Value, ValueList, Values};
#[doc(hidden)]
pub use internal::{engine as __engine, generated as __private, prover as __prover};
pub use ir::{
    Builder, CountedLoop, Definition, DominatorTree, FlowEdge, Ir, Position, Recipe, StmtRef, SymbolTable, Use,
    ValueMap, Walk,
};
/// Makes an enum of plain variants an [`Attribute`](trait@Attribute) that is written as a keyword.
///
/// ```
/// # use kirin_core::prelude::*;
/// #[derive(Attribute, Clone, Copy)]
/// #[attribute(repr = i32)] // The integer of the generic form; `i64` by default.
/// enum Order {
///     Forward, // Written `forward`.
///     #[attribute(name = "back")]
///     Backward,
/// }
///
/// assert_eq!(Order::Backward.to_attr().to_string(), "1 : i32");
/// ```
pub use kirin_macros::Attribute;
/// Makes a struct a [`Statement`](trait@Statement): what MLIR calls an operation, and LLVM an instruction.
///
/// Each field is marked `#[operand]`, `#[result]`, `#[attribute]`, `#[region]` or `#[successor]`, and
/// `#[statement(..)]` gives the name, the text form, the traits and the meaning. The struct gains a constructor, `new`,
/// which gives a [`Draft`]. The manual's page on statements lists every option.
///
/// ```
/// # use kirin_core::prelude::*;
/// #[derive(Statement)]
/// #[statement(pure, elementwise, format = "$input by $amount : type($result)")]
/// #[statement(meaning = |this: &Self, a: Int| a.shift_left(this.amount))]
/// struct Shift {
///     #[operand(T: IntLike)] // Binds `T` to an integer type, or to a vector or tensor of one.
///     input: Value,
///     #[attribute]
///     amount: u32,
///     #[result(T)] // It is inferred, so `new` does not ask for it.
///     result: Value,
/// }
///
/// #[dialect(name = "toy", statements(Shift))]
/// struct Toy;
///
/// let group = Group::new().with::<Toy>().allow_unknown(true);
/// let mut ir = Ir::parse(&group, r#"%x = "io.read"() : () -> i8"#)?;
/// let read = ir.root().children().next().unwrap();
/// let x = read.single_result()?;
/// let double = ir.build(Position::After(read.id()), Shift::new(x, 1))?;
/// assert_eq!(*ir.ty(double.result), Type::int(8));
/// assert!(ir.to_text().contains(" by 1 : i8"));
/// # Ok::<(), Error>(())
/// ```
pub use kirin_macros::Statement;
/// Makes a unit struct a [`Dialect`].
///
/// | Key | Gives |
/// |---|---|
/// | `name = ".."` | the prefix of its statements' names |
/// | `statements(..)`, `types(..)`, `attributes(..)` | what it declares |
/// | `constants(..)` | the statements that materialize its constants, if they are not just its own |
/// | `requires(..)` | the dialects that join a [`Group`] with it |
/// | `folders(..)`, `rewrites(..)`, `facts(..)`, `tables(..)` | the `static`s that hold its rules, transfer functions and tables |
///
/// ```
/// # use kirin_core::prelude::*;
/// #[dialect(name = "gpu", statements(Barrier))]
/// struct Gpu;
///
/// #[derive(Statement)]
/// struct Barrier {}
///
/// let group = Group::new().with::<Gpu>();
/// assert_eq!(group.name_of::<Barrier>(), Some("gpu.barrier"));
/// ```
pub use kirin_macros::dialect;
pub use source::error::{Error, Result, Severity};
pub use source::limits;
pub use source::location::{Location, Source};
pub use statement::draft::{Draft, Operand};
pub use statement::{Lookup, Statement, Successor, Syntax, traits};
pub use types::constraint::{self, TypeConstraint};
pub use types::{BufferView, Constant, CustomType, Dim, FunctionType, Signedness, Type};

use attr::Attributes;

/// What declaring a dialect and working with IR usually needs.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::constraint::{AnyType, BitsLike, BoolLike, FixedIntLike, FixedInteger, FloatLike, IntLike, Integer};
    #[doc(no_inline)]
    pub use crate::interp::{Control, ControlFrame, Flow, Interpreter};
    #[doc(no_inline)]
    pub use crate::meaning::{Fault, OperandTypes, ResultType};
    #[doc(no_inline)]
    pub use crate::text::{Parser, Printer};
    #[doc(no_inline)]
    pub use crate::{
        Attr, Attribute, Block, Constant, CustomAttr, CustomType, Datum, Draft, Error, Float, Group, Int, Ir, Lookup,
        Operand, Position, Region, SIGNED, Signedness, Statement, Stmt, StmtRef, Successor, Symbol, Syntax, Text, Type,
        TypeConstraint, UNSIGNED, Value, dialect, meaning, traits,
    };
}
