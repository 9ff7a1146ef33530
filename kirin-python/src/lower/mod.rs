//! From Python source to IR. What each piece of syntax becomes is up to the dialects' tables.
//!
//! `module.rs` runs the top level of a file and collects its functions. Each function is then lowered in one walk over
//! its syntax tree, by a [`Lowering`], which builds SSA form as it goes; `flow.rs` says how.

mod annotation;
mod call;
mod definitions;
mod flow;
mod function;
mod globals;
mod groups;
mod imports;
mod module;
mod names;
pub(crate) mod signature;
mod table;
mod vocabulary;

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

use kirin_core::prelude::*;
use kirin_core::{Location, Result};

pub(crate) use call::call;
pub(crate) use flow::Exit;
pub use globals::Options;
pub(crate) use module::lower_expression;
pub use module::{lower, lower_with};
pub use table::{LoweringTable, Lowerings, PythonCall};

use crate::primitives::Unbound;
use crate::syntax::{self, Expr};
use crate::{PyType, PyValue};
use globals::Globals;

/// What a local variable holds at some point. It has no value before it is assigned.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Local {
    pub value: Option<Value>,
    pub may_be_unbound: bool,
    /// Whether `value` is only where the variable's value is kept.
    pub is_cell: bool,
    /// Whether even a function that captures by value must share the cell; see [`syntax::Scope::late_bound`].
    pub is_late_bound: bool,
    /// Whether imports bind it. Its value is then the dotted path, as a str.
    pub is_import: bool,
}

impl Local {
    pub fn holding(value: Value) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    fn is_bound(self) -> bool {
        self.value.is_some() && !self.may_be_unbound && !self.is_cell
    }
}

/// One function, while it is lowered.
pub struct Lowering<'a> {
    ir: &'a mut Ir,
    globals: &'a Globals,
    vocabulary: Arc<vocabulary::Vocabulary>,
    /// The paths that the function, or one around it, imports under each name.
    imports: HashMap<String, Vec<String>>,
    /// The keys of the globals that a kernel sees as they were before the file bound them again.
    renamed: Arc<HashMap<String, String>>,
    name: String,
    region: Region,
    /// Where statements go; `None` after a `return` or the like.
    block: Option<Block>,
    location: Location,
    /// The position in `locals` of each name that the function assigns.
    slots: HashMap<String, usize>,
    locals: Vec<Local>,
    loops: Vec<flow::Loop>,
    /// The variables that `:=` assigns, which a loop inside an expression must carry.
    walrus_slots: Vec<usize>,
    /// The nested functions that have been met, which are lowered after this one.
    inner: Vec<function::Pending<'static>>,
    errors: &'a mut Vec<Error>,
    /// The names of the functions that the whole module shares.
    shared: &'a mut BTreeSet<String>,
    /// Those of them that this definition added. They are taken back if it is refused.
    newly_shared: &'a mut Vec<String>,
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
    ///
    /// After an error it gives `None`, and goes on in a block of its own, so that the others are found too.
    fn apply<R: Copy, T>(
        &mut self,
        rules: &[R],
        location: &Location,
        what: impl FnOnce() -> String,
        mut run: impl FnMut(R, &mut Self) -> Result<Option<T>>,
    ) -> Option<T> {
        let outer_location = std::mem::replace(&mut self.location, location.clone());
        let local_count = self.locals.len();
        let loop_count = self.loops.len();
        let outcome = match rules.iter().rev().find_map(|&rule| run(rule, self).transpose()) {
            Some(outcome) => outcome,
            None => Err(self.error(format!("{} is not supported by the dialects in use", what()))),
        };
        self.location = outer_location;
        match outcome {
            Ok(result) => Some(result),
            Err(error) => {
                // The rule may have stopped halfway, so drop the variables and the loops that it opened.
                self.errors.push(error.at(location.clone()));
                self.block = Some(self.new_block(0));
                self.locals.resize(local_count, Local::default());
                self.slots.retain(|_, slot| *slot < local_count);
                self.loops.truncate(loop_count);
                None
            }
        }
    }

    /// Lowers an expression, and gives its value.
    pub fn expr(&mut self, expr: &Expr) -> Result<Value> {
        self.check_imported(expr)?;
        let rules = &self.vocabulary.clone().table.expressions;
        match self.apply(rules, &expr.location, || expr.kind.name(), |rule, this| rule(this, expr)) {
            Some(value) => Ok(value),
            // The error is recorded, and a placeholder lets the lowering go on.
            None => self.emit(Unbound::new()),
        }
    }

    /// Lowers expressions from left to right.
    pub fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Vec<Value>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    /// Lowers statements, up to the first that cannot be reached.
    pub fn body(&mut self, stmts: &[syntax::Stmt]) -> Result<()> {
        let rules = &self.vocabulary.clone().table.statements;
        for stmt in stmts {
            if self.block.is_some() {
                self.apply(
                    rules,
                    &stmt.location,
                    || stmt.kind.name().to_owned(),
                    |rule, this| Ok(rule(this, stmt)?.then_some(())),
                );
            }
        }
        Ok(())
    }

    /// Assigns `value` to a name, a subscript, or a tuple of targets.
    pub fn assign(&mut self, target: &Expr, value: Value) -> Result<()> {
        let what = || format!("assigning to {}", target.kind.name());
        let rules = &self.vocabulary.clone().table.targets;
        self.apply(rules, &target.location, what, |rule, this| Ok(rule(this, target, value)?.then_some(())));
        Ok(())
    }

    /// Adds a statement at the end of the function so far, after checking its types.
    pub fn insert<S>(&mut self, draft: Draft<S>) -> Result<StmtRef<'_>> {
        let block = self.block.ok_or_else(|| self.error("this cannot be reached"))?;
        let stmt = self.ir.insert(Position::End(block), draft.with_location(self.location.clone()))?;
        let stmt = self.ir.stmt(stmt);
        if stmt.is_terminator() {
            self.block = None;
        }
        stmt.check_type()?;
        Ok(stmt)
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

    fn new_block(&mut self, arguments: usize) -> Block {
        self.ir.append_block(self.region, std::iter::repeat_n(Type::from(PyType::Any), arguments))
    }
}
