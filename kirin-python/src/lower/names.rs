//! What the names of a function stand for: its variables, and the file's constants, functions and imports.

use kirin_core::Result;
use kirin_core::prelude::*;

use super::globals::Global;
use super::signature::Parameter;
use super::{Local, Lowering};
use crate::PyValue;
use crate::primitives::{Defined, Unbound};
use crate::syntax::{Expr, ExprKind};

/// What [`Lowering::release`] needs to undo a [`Lowering::declare`].
pub(crate) struct Shadowed {
    /// How many variables there were before.
    local_count: usize,
    /// Each declared name, with the slot that it had before.
    slots: Vec<(String, Option<usize>)>,
}

impl<'a> Lowering<'a> {
    /// Whether `name` means a variable, constant, function or import of the program here, and so no built-in.
    pub fn is_defined(&self, name: &str) -> bool {
        self.slots.contains_key(name) || self.global(name).is_some()
    }

    /// The key in [`Globals::names`](super::Globals::names) of what `name` means at the top level.
    pub(super) fn global_key<'n>(&'n self, name: &'n str) -> &'n str {
        self.renamed.get(name).map_or(name, String::as_str)
    }

    fn global(&self, name: &str) -> Option<&'a Global> {
        self.globals.names.get(self.global_key(name))
    }

    /// Whether names are bound as in Python Kirin here.
    pub(crate) fn captures_by_value(&self) -> bool {
        self.vocabulary.table.captures_by_value
    }

    /// Whether a dialect has a statement that is called so, which then hides a built-in.
    pub(crate) fn is_statement(&self, path: &str) -> bool {
        self.vocabulary.statement(path).is_some()
    }

    /// The function of the file that `expr` names.
    pub(crate) fn function(&self, expr: &Expr) -> Option<(&'a str, &'a [Parameter])> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        if self.slots.contains_key(name) {
            return None;
        }
        let (key, Global::Function(parameters)) = self.globals.names.get_key_value(self.global_key(name))? else {
            return None;
        };
        Some((key, parameters))
    }

    /// Whether reading `name` can neither raise nor have an effect.
    pub(crate) fn is_bound(&self, name: &str) -> bool {
        match self.local(name) {
            Some(local) => local.is_bound(),
            None => matches!(self.global(name), Some(Global::Constant(_))),
        }
    }

    /// The value of the variable or the global constant `name`.
    pub(crate) fn load(&mut self, name: &str) -> Result<Value> {
        match self.local(name) {
            Some(local) if local.is_import => return Err(self.refuse_import(name, local)),
            // Python Kirin looks at the top level for what is not assigned yet.
            Some(Local { value: None, .. })
                if self.captures_by_value() && matches!(self.global(name), Some(Global::Constant(_))) => {}
            Some(local) => return self.read_variable(name, local),
            None => {}
        }
        match self.global(name) {
            Some(Global::Constant(value)) => self.global_constant(value),
            Some(Global::Unknown(cause)) => {
                let error = self.error(format!("`{name}` depends on what is not supported"));
                Err(error.with_note(cause.message(), cause.location().clone()))
            }
            _ if self.is_defined(name) => Err(self.error(format!("`{name}` as a value is not supported"))),
            _ => {
                let message =
                    format!("NameError: name '{name}' is not defined, or is a built-in that is not supported here");
                Err(self.error(message))
            }
        }
    }

    /// A constant of the top level. To a kernel of Python Kirin a range is an `IList`.
    fn global_constant(&mut self, value: &PyValue) -> Result<Value> {
        if self.captures_by_value() { self.constant(&value.clone().into_ilist()) } else { self.constant(value) }
    }

    /// The value of the variable `name`, which is `local`; or an `UnboundLocalError`.
    pub(super) fn read_variable(&mut self, name: &str, local: Local) -> Result<Value> {
        let mut value = self.local_value(local)?;
        if local.is_bound() {
            return Ok(value);
        }
        if local.is_cell {
            value = self.builtin("_read", [value])?;
        }
        value = self.emit(Defined::new(value, name.into()))?;
        if !local.is_cell {
            // The check need not be repeated.
            self.write_variable(self.slots[name], value)?;
        }
        Ok(value)
    }

    pub(crate) fn store(&mut self, name: &str, value: Value) -> Result<()> {
        match self.slots.get(name) {
            Some(&slot) if !self.locals[slot].is_import => self.write_variable(slot, value),
            _ => Err(self.error(format!("`{name}` cannot be assigned here"))),
        }
    }

    pub(super) fn write_variable(&mut self, slot: usize, value: Value) -> Result<()> {
        match self.locals[slot] {
            Local { value: Some(cell), is_cell: true, .. } => {
                self.builtin("_write", [cell, value])?;
            }
            local => self.locals[slot] = Local { value: Some(value), may_be_unbound: false, ..local },
        }
        Ok(())
    }

    pub(crate) fn local(&self, name: &str) -> Option<Local> {
        self.slots.get(name).map(|&slot| self.locals[slot])
    }

    pub(crate) fn local_value(&mut self, local: Local) -> Result<Value> {
        match local.value {
            Some(value) => Ok(value),
            None => self.emit(Unbound::new()),
        }
    }

    /// A variable that starts as `value`. A cell is a list of one item, which closures can share.
    pub(crate) fn variable(&mut self, value: Option<Value>, is_cell: bool) -> Result<Local> {
        let plain = Local { value, ..Local::default() };
        if !is_cell {
            return Ok(plain);
        }
        let value = self.local_value(plain)?;
        Ok(Local { is_cell, ..Local::holding(self.builtin("_cell", [value])?) })
    }

    /// Adds variables, which hide others of their names until [`Lowering::release`].
    pub(crate) fn declare(&mut self, variables: impl IntoIterator<Item = (String, Local)>) -> Shadowed {
        let mut shadowed = Shadowed { local_count: self.locals.len(), slots: Vec::new() };
        for (name, local) in variables {
            let previous = self.slots.insert(name.clone(), self.locals.len());
            shadowed.slots.push((name, previous));
            self.locals.push(local);
        }
        shadowed
    }

    /// Removes the variables that a [`Lowering::declare`] added.
    pub(crate) fn release(&mut self, shadowed: Shadowed) {
        self.locals.truncate(shadowed.local_count);
        for (name, previous) in shadowed.slots.into_iter().rev() {
            match previous {
                Some(slot) => self.slots.insert(name, slot),
                None => self.slots.remove(&name),
            };
        }
    }

    /// Lowers the expression that `build` makes of names that stand for `values`.
    pub(crate) fn expr_of(&mut self, values: &[Value], build: impl FnOnce(Vec<Expr>) -> ExprKind) -> Result<Value> {
        let names: Vec<String> = (0..values.len()).map(|index| format!("<{index}>")).collect();
        let expr = |kind| Expr { kind, location: self.location.clone() };
        let whole = expr(build(names.iter().cloned().map(ExprKind::Name).map(expr).collect()));
        let shadowed = self.declare(names.into_iter().zip(values.iter().copied().map(Local::holding)));
        let value = self.expr(&whole)?;
        self.release(shadowed);
        Ok(value)
    }
}
