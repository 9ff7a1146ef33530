//! From Python source to IR. What each piece of syntax becomes is up to the dialects' tables.

mod annotation;
mod call;
mod flow;
mod module;

use std::any::Any;
use std::collections::HashMap;
use std::fmt;

use kirin_core::prelude::*;
use kirin_core::{Extension, Location, Result};

pub use call::PythonCall;
pub(crate) use call::{Parameter, call};
pub use module::lower;
pub(crate) use module::lower_expression;

use crate::primitives::{Defined, Unbound};
use crate::syntax::{self, Expr};
use crate::{PyType, PyValue};
use module::Globals;

/// A dialect's lowering rules. List the `static` that holds them in its `tables(..)`.
///
/// The rules of the dialect that was added to the group last are tried first.
#[derive(Debug)]
pub struct Lowerings(fn(&mut LoweringTable));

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
    expressions: Vec<ExpressionRule>,
    statements: Vec<StatementRule>,
    targets: Vec<TargetRule>,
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

    fn of(group: &Group) -> Self {
        let mut table = Self::default();
        group.extensions::<&'static Lowerings>().for_each(|(_, lowerings)| lowerings.0(&mut table));
        table
    }
}

/// What a local variable holds at some point. It has no value before it is assigned.
#[derive(Clone, Copy, Default, PartialEq)]
struct Local {
    value: Option<Value>,
    may_be_unbound: bool,
}

/// One function, while it is lowered.
pub struct Lowering<'a> {
    ir: &'a mut Ir,
    globals: &'a Globals,
    region: Region,
    /// Where statements go; `None` after a `return` or the like.
    block: Option<Block>,
    location: Location,
    /// The position in `locals` of each name that the function assigns.
    slots: HashMap<String, usize>,
    locals: Vec<Local>,
    loops: Vec<flow::Loop>,
}

impl fmt::Debug for Lowering<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lowering").finish_non_exhaustive()
    }
}

impl Lowering<'_> {
    /// The function so far.
    pub fn ir(&self) -> &Ir {
        self.ir
    }

    /// An error at the syntax that is being lowered.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self.location.clone())
    }

    /// Tries `rules`, the last first, at `location`. `what` names the syntax if none takes it.
    fn apply<R: Copy, T>(
        &mut self,
        rules: &[R],
        location: &Location,
        what: impl FnOnce() -> String,
        mut run: impl FnMut(R, &mut Self) -> Result<Option<T>>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.location, location.clone());
        for &rule in rules.iter().rev() {
            if let Some(outcome) = run(rule, self).map_err(|error| error.at(location.clone()))? {
                self.location = outer;
                return Ok(outcome);
            }
        }
        Err(self.error(format!("{} is not supported by the dialects in use", what())))
    }

    /// Lowers an expression, and gives its value.
    pub fn expr(&mut self, expr: &Expr) -> Result<Value> {
        self.apply(&self.globals.table.expressions, &expr.location, || expr.kind.name(), |rule, this| rule(this, expr))
    }

    /// Lowers expressions from left to right.
    pub fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Vec<Value>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    /// Lowers statements, up to the first that cannot be reached.
    pub fn body(&mut self, stmts: &[syntax::Stmt]) -> Result<()> {
        for stmt in stmts {
            if self.block.is_some() {
                let what = || stmt.kind.name().to_owned();
                self.apply(&self.globals.table.statements, &stmt.location, what, |rule, this| {
                    Ok(rule(this, stmt)?.then_some(()))
                })?;
            }
        }
        Ok(())
    }

    /// Assigns `value` to a name, a subscript, or a tuple of targets.
    pub fn assign(&mut self, target: &Expr, value: Value) -> Result<()> {
        let what = || format!("assigning to {}", target.kind.name());
        self.apply(&self.globals.table.targets, &target.location, what, |rule, this| {
            Ok(rule(this, target, value)?.then_some(()))
        })
    }

    /// Adds a statement at the end of the function so far, after checking its types.
    pub fn insert<S>(&mut self, draft: Draft<S>) -> Result<StmtRef<'_>> {
        let block = self.block.ok_or_else(|| self.error("this cannot be reached"))?;
        let stmt = self.ir.insert(Position::End(block), draft.with_location(self.location.clone()))?;
        let stmt = self.ir.stmt(stmt);
        self.block = self.block.filter(|_| !stmt.is_terminator());
        stmt.check_type().map(|()| stmt)
    }

    /// Like [`Lowering::insert`], and gives the one result.
    pub fn emit<S>(&mut self, draft: Draft<S>) -> Result<Value> {
        self.insert(draft)?.single_result()
    }

    /// Gives a constant.
    pub fn constant(&mut self, value: &PyValue) -> Result<Value> {
        let constant = value.to_constant().ok_or_else(|| self.error("this value cannot be a constant"))?;
        self.emit(crate::primitives::Constant::new(constant))
    }

    /// Whether `name` means a variable, constant or function of the program here, and so no built-in.
    pub fn is_defined(&self, name: &str) -> bool {
        self.slots.contains_key(name)
            || self.globals.constants.contains_key(name)
            || self.globals.functions.contains_key(name)
    }

    /// Whether reading `name` can neither raise nor have an effect.
    pub(crate) fn is_bound(&self, name: &str) -> bool {
        let local = self.slots.get(name).map(|&slot| self.locals[slot]);
        local.map_or(self.globals.constants.contains_key(name), |local| local.value.is_some() && !local.may_be_unbound)
    }

    pub(crate) fn load(&mut self, name: &str) -> Result<Value> {
        if let Some(&slot) = self.slots.get(name) {
            let value = self.local_value(self.locals[slot])?;
            if self.is_bound(name) {
                return Ok(value);
            }
            let value = self.emit(Defined::new(value, name.into()))?;
            return self.store(name, value).map(|()| value);
        }
        match self.globals.constants.get(name) {
            Some(value) => self.constant(value),
            None if self.is_defined(name) => {
                Err(self.error(format!("a function as a value is not supported; `{name}` can only be called")))
            }
            None => {
                Err(self
                    .error(format!("NameError: name '{name}' is not defined, or is a built-in that is not supported")))
            }
        }
    }

    pub(crate) fn store(&mut self, name: &str, value: Value) -> Result<()> {
        let slot = *self.slots.get(name).ok_or_else(|| self.error(format!("`{name}` cannot be assigned here")))?;
        self.locals[slot] = Local { value: Some(value), may_be_unbound: false };
        Ok(())
    }

    fn local_value(&mut self, local: Local) -> Result<Value> {
        local.value.map_or_else(|| self.emit(Unbound::new()), Ok)
    }

    fn new_block(&mut self, arguments: usize) -> Block {
        self.ir.append_block(self.region, std::iter::repeat_n(Type::from(PyType::Any), arguments))
    }
}
