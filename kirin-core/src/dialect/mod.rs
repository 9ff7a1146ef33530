//! A dialect: a named set of statements, with their types, attributes and rules.

pub mod builtin;
pub(crate) mod entry;
pub(crate) mod executor;
pub(crate) mod group;
pub(crate) mod info;
pub(crate) mod kind;

use std::any::Any;

use info::DialectInfo;

/// A dialect, declared with [`#[dialect]`](macro@crate::dialect) on a unit struct. It cannot be implemented by hand.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a dialect", note = "add `#[dialect(name = \"..\")]` to it")]
pub trait Dialect: 'static {
    #[doc(hidden)]
    fn info() -> &'static DialectInfo;
}

/// Something that a dialect carries for another crate to find, such as a folder or an interpreter table.
#[diagnostic::on_unimplemented(
    message = "a dialect cannot carry a `{Self}`",
    note = "list the `static` that holds a folder, rewrites, transfer functions or a table"
)]
pub trait Extension: Sync + 'static {
    /// What [`Group::extensions`](crate::Group::extensions) finds, by its type.
    fn contents(&'static self) -> Box<dyn Any>;
}

/// The dialect declares only some of the statements that MLIR's dialect of this name has. The others pass through
/// without the warning that an unknown name gets. List a `static` of it in the dialect's `tables(..)`.
#[derive(Clone, Copy, Debug)]
pub struct PartialDialect;

impl Extension for PartialDialect {
    fn contents(&'static self) -> Box<dyn Any> {
        Box::new(*self)
    }
}
