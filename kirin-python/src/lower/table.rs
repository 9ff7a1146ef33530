//! What a dialect gives to the lowering: its rules, and the mark that makes a statement callable.

use std::any::Any;

use kirin_core::prelude::*;
use kirin_core::{Extension, Result};

use super::Lowering;
use crate::syntax::{self, Expr};

/// A dialect's lowering rules. List the `static` that holds them in its `tables(..)`.
///
/// The rules of the dialect that was added to the group last are tried first.
#[derive(Debug)]
pub struct Lowerings(pub(super) fn(&mut LoweringTable));

impl Lowerings {
    /// Wraps the function that fills the table.
    pub const fn new(fill: fn(&mut LoweringTable)) -> Self {
        Self(fill)
    }
}

impl Extension for Lowerings {
    fn contents(&'static self) -> Box<dyn Any> {
        Box::new(self)
    }
}

type ExpressionRule = fn(&mut Lowering<'_>, &Expr) -> Result<Option<Value>>;
type StatementRule = fn(&mut Lowering<'_>, &syntax::Stmt) -> Result<bool>;
type TargetRule = fn(&mut Lowering<'_>, &Expr, Value) -> Result<bool>;

/// The contents of [`Lowerings`]. A rule that declines, with `None` or `false`, must emit nothing.
#[derive(Debug, Default)]
pub struct LoweringTable {
    pub(super) expressions: Vec<ExpressionRule>,
    pub(super) statements: Vec<StatementRule>,
    pub(super) targets: Vec<TargetRule>,
    pub(super) decorators: Vec<Decorator>,
    /// Whether names are bound as in Python Kirin: a function gets the values that they have where it is defined.
    pub(crate) captures_by_value: bool,
}

/// `@name`, and the group that it holds a function to.
#[derive(Debug)]
pub(super) struct Decorator {
    pub name: &'static str,
    pub group: fn() -> Group,
}

impl LoweringTable {
    /// Adds a rule that gives the value of an expression.
    pub fn expression(&mut self, rule: ExpressionRule) {
        self.expressions.push(rule);
    }

    /// Adds a rule for statements.
    pub fn statement(&mut self, rule: StatementRule) {
        self.statements.push(rule);
    }

    /// Adds a rule that assigns a value to a target.
    pub fn target(&mut self, rule: TargetRule) {
        self.targets.push(rule);
    }

    /// Lets `@name` say that a function has only the syntax and the statements of `group`. Its dialects must be among
    /// those that the file is read with.
    pub fn decorator(&mut self, name: &'static str, group: fn() -> Group) {
        self.decorators.push(Decorator { name, group });
    }
}

/// Makes a statement callable from Python by this name: `#[statement(traits(PythonCall("name")))]`. Its dialect is also
/// a module: `from acme import gates` or `from acme.gates import h` finds the statements of the dialect `gates` or
/// `acme.gates`.
///
/// Operands are given by position or by their fields' names, and attributes by name, as constants. An operand declared
/// with a [`PyType`](crate::PyType) is checked: at once if its type is known, and otherwise when the call runs.
/// Several results make a tuple, and no result gives `None`.
#[derive(Clone, Copy, Debug)]
pub struct PythonCall(pub &'static str);
