//! A dialect: a named set of statements, with their types, attributes and rules.

pub mod builtin;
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

/// The statements, without the dialect's name, that MLIR's dialect of this name has and this one does not declare. They pass
/// through without the warning that any other unknown name gets. List the `static` in the dialect's `tables(..)`.
#[derive(Clone, Copy, Debug)]
pub struct PassedThrough(pub &'static [&'static str]);

impl Extension for PassedThrough {
    fn contents(&'static self) -> Box<dyn Any> {
        Box::new(*self)
    }
}
