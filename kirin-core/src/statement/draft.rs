//! A statement that is described but not yet part of any IR.

use std::marker::PhantomData;
use std::sync::Arc;

use super::contents::{Contents, add_attributes, set_attribute};
use super::info::UNKNOWN;
use crate::{Constant, Dictionary, Location, Region, Successor, Type, Value};

/// What a new statement can take as an operand: a value, a constant, or the result of another new statement.
///
/// ```
/// # use kirin_core::prelude::*;
/// let mut ir = Ir::new(&Group::new().allow_unknown(true));
/// let block = ir.body_block().unwrap();
/// let byte: Operand = Draft::unknown("io.read").with_result_types([Type::int(8)]).into();
/// ir.insert(Position::End(block), Draft::unknown("io.write").with_operands([byte]))?;
/// assert!(ir.stmts(block).map(StmtRef::name).eq(["io.read", "io.write"]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub enum Operand {
    /// A value that exists.
    Value(Value),
    /// A constant, which the statement's dialect will make.
    Constant(Constant),
    /// A constant with this number in every lane. It takes the type that the statement's rules give its field, or else
    /// is a plain integer of its own width.
    Number(crate::Int),
    /// The first result of a statement that will be made first.
    Result(Box<Draft>),
}

impl From<Value> for Operand {
    #[inline]
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<Constant> for Operand {
    fn from(constant: Constant) -> Self {
        Self::Constant(constant)
    }
}

impl From<crate::Int> for Operand {
    fn from(number: crate::Int) -> Self {
        Self::Number(number)
    }
}

impl<S> From<Draft<S>> for Operand {
    #[inline]
    fn from(draft: Draft<S>) -> Self {
        Self::Result(boxed(draft.contents))
    }
}

/// Not generic, so that it is compiled once.
#[inline(never)]
fn boxed(contents: Contents) -> Box<Draft> {
    Box::new(contents.finish())
}

/// A statement of kind `S` that is still to be made, as its derived `new` returns it. Plain `Draft` is of any kind.
///
/// Give it to [`Ir::insert`](crate::Ir::insert), use it as an operand of another draft, or return it from a rule.
/// Result types are inferred, and mistakes reported, when it is made.
///
/// ```
/// # use kirin_core::prelude::*;
/// use kirin_core::builtin::Module;
///
/// let draft: Draft<Module> = Module::new(Some("kernels".into())).with_attribute("toy.level", &2i32);
/// let mut ir = Ir::new(&Group::new());
/// let module = ir.insert(Position::End(ir.body_block().unwrap()), draft)?;
/// assert_eq!(ir.stmt(module).attribute::<i32>("toy.level"), Some(2));
/// # Ok::<(), Error>(())
/// ```
#[must_use = "a draft does nothing until it is inserted"]
pub struct Draft<S = ()> {
    pub(crate) contents: Contents,
    kind: PhantomData<fn() -> S>,
}

impl<S> Clone for Draft<S> {
    fn clone(&self) -> Self {
        self.contents.clone().finish()
    }
}

impl Draft {
    /// A statement that no dialect declares. Only a group that allows those will take it.
    pub fn unknown(name: &str) -> Self {
        let mut contents = Contents::new(&UNKNOWN);
        contents.attributes.set_unknown(Arc::from(name), None);
        contents.finish()
    }
}

impl<S> Draft<S> {
    #[inline]
    pub(super) fn from_contents(contents: Contents) -> Self {
        Self { contents, kind: PhantomData }
    }

    /// Forgets the kind, so that drafts of different kinds have one type.
    #[inline]
    pub fn erase(self) -> Draft {
        self.contents.finish()
    }

    /// Replaces the operands. The arguments of successors are not among them.
    pub fn with_operands(mut self, operands: impl IntoIterator<Item: Into<Operand>>) -> Self {
        self.contents.operands = operands.into_iter().map(Into::into).collect();
        self
    }

    /// Adds values to the last operand field, which must be variadic.
    pub fn with_more_operands(mut self, values: &[crate::Value]) -> Self {
        self.contents.extend_operands(values);
        self
    }

    /// Names the type of every result.
    pub fn with_result_types(mut self, types: impl IntoIterator<Item = Type>) -> Self {
        self.contents.results = types.into_iter().map(Some).collect();
        self
    }

    /// Uses these detached regions in place of new, empty ones.
    pub fn with_regions(mut self, regions: impl IntoIterator<Item = Region>) -> Self {
        self.contents.regions = regions.into_iter().map(Some).collect();
        self
    }

    /// Replaces the successors.
    pub fn with_successors(mut self, successors: impl IntoIterator<Item = Successor>) -> Self {
        self.contents.successors = successors.into_iter().collect();
        self
    }

    /// Sets an attribute, by the name that the generic form gives it.
    pub fn with_attribute(mut self, name: &str, value: &impl crate::Attribute) -> Self {
        set_attribute(self.contents.info, &mut self.contents.attributes, name, Some(value.to_attr()));
        self
    }

    /// Sets each attribute of a dictionary.
    #[inline]
    pub fn with_attributes(mut self, attributes: &Dictionary) -> Self {
        if !attributes.is_empty() {
            add_attributes(self.contents.info, &mut self.contents.attributes, attributes.entries());
        }
        self
    }

    /// Gives the statement a location. Without one it takes that of the statement beside which it is inserted.
    pub fn with_location(mut self, location: Location) -> Self {
        self.contents.location = Some(location);
        self
    }
}
