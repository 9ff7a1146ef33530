//! What the names of a function stand for: its variables, and the file's constants, functions and imports.

use std::collections::HashMap;

use kirin_core::prelude::*;
use kirin_core::{Result, StatementKind};

use super::signature::Parameter;
use super::{Local, Lowering, LoweringTable, PythonCall};
use crate::PyValue;
use crate::primitives::{Defined, Unbound};
use crate::syntax::{Expr, ExprKind};

/// What a name stands for at the top level of a file.
#[derive(Clone)]
pub(super) enum Global {
    Constant(PyValue),
    Function(Vec<Parameter>),
    /// What was imported.
    Path(String),
    /// Something that is not supported made it, or may have changed it.
    Unknown(Error),
}

impl Global {
    pub fn is_for_annotations(path: &str) -> bool {
        ["__future__", "typing", "typing_extensions", "collections", "kirin"]
            .contains(&path.split('.').next().unwrap_or(path))
    }
}

/// The syntax and the statements that a group of dialects gives.
pub(super) struct Vocabulary {
    pub table: LoweringTable,
    /// Each with the name of its dialect, and the name that it is called by.
    statements: Vec<(String, &'static str, StatementKind)>,
}

impl Vocabulary {
    pub fn of(group: &Group) -> Self {
        let statements = group
            .statements_with::<PythonCall>()
            .map(|(kind, call)| (group.dialect_of(kind).unwrap_or_default().into(), call.0, kind));
        Self { table: LoweringTable::of(group), statements: statements.collect() }
    }

    pub fn statement(&self, path: &str) -> Option<StatementKind> {
        let is_it =
            |dialect: &str, name: &str| path == name || format!(".{path}").ends_with(&format!(".{dialect}.{name}"));
        self.statements.iter().rfind(|(dialect, name, _)| is_it(dialect, name)).map(|entry| entry.2)
    }

    /// Whether something that is supported is in `path`, or could be.
    pub fn can_import(&self, path: &str) -> bool {
        let has_part = |dialect: &str| path.split('.').any(|part| dialect.split('.').any(|own| own == part));
        let is_ours = ["math", "sys", "functools"].contains(&path.split('.').next().unwrap_or(path))
            || Global::is_for_annotations(path);
        let is_decorator = self.table.decorators.iter().any(|(name, _)| path.rsplit('.').next() == Some(name));
        is_ours
            || is_decorator
            || self
                .statements
                .iter()
                .any(|(dialect, ..)| !dialect.starts_with("py.") && (has_part(dialect) || !path.contains('.')))
    }
}

/// The variables that [`Lowering::declare`] hid.
pub(crate) struct Hidden(usize, Vec<(String, Option<usize>)>);

impl<'a> Lowering<'a> {
    /// Whether `name` means a variable, constant, function or import of the program here, and so no built-in.
    pub fn is_defined(&self, name: &str) -> bool {
        self.slots.contains_key(name) || self.imports.contains_key(name) || self.globals.names.contains_key(name)
    }

    /// The dotted name of what `expr` stands for, if that is imported or built in: `math.sqrt` or `len`.
    pub fn path(&self, expr: &Expr) -> Option<String> {
        match &expr.kind {
            ExprKind::Name(name) if self.slots.contains_key(name) => None,
            ExprKind::Attribute(module, name) => self.path(module).map(|module| format!("{module}.{name}")),
            _ => self.global_path(expr),
        }
    }

    /// The same, whatever the variables are.
    pub(super) fn global_path(&self, expr: &Expr) -> Option<String> {
        self.globals.path(expr, &self.imports)
    }

    /// Whether a dialect has a statement that is called so, which then hides a built-in.
    pub(crate) fn is_statement(&self, path: &str) -> bool {
        self.vocabulary.statement(path).is_some()
    }

    /// The function of the file that `expr` names.
    pub(crate) fn function(&self, expr: &Expr) -> Option<(&'a str, &'a [Parameter])> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        let (name, Global::Function(parameters)) = self.globals.names.get_key_value(name)? else { return None };
        (!self.slots.contains_key(name) && !self.imports.contains_key(name)).then_some((name, parameters))
    }

    pub(crate) fn import(&mut self, names: &[(String, String)]) -> Result<()> {
        for (name, path) in names {
            if name == "*" || self.slots.contains_key(name) || !self.globals.whole.can_import(path) {
                return Err(self.error(format!("importing `{path}` is not supported")));
            }
            self.imports.insert(name.clone(), path.clone());
        }
        Ok(())
    }

    /// Whether reading `name` can neither raise nor have an effect.
    pub(crate) fn is_bound(&self, name: &str) -> bool {
        let local = self.slots.get(name).map(|&slot| self.locals[slot]);
        local.map_or(matches!(self.globals.names.get(name), Some(Global::Constant(_))), Local::is_bound)
    }

    pub(crate) fn load(&mut self, name: &str) -> Result<Value> {
        if let Some(local) = self.local(name) {
            let value = self.local_value(local)?;
            return match local {
                _ if local.is_bound() => Ok(value),
                _ if local.is_cell => {
                    self.builtin("_read", [value]).and_then(|value| self.emit(Defined::new(value, name.into())))
                }
                _ => self
                    .emit(Defined::new(value, name.into()))
                    .and_then(|value| self.store(name, value).map(|()| value)),
            };
        }
        Err(match self.globals.names.get(name) {
            Some(Global::Constant(value)) => return self.constant(value),
            Some(Global::Unknown(cause)) => self
                .error(format!("`{name}` depends on what is not supported"))
                .with_note(cause.message(), cause.location().clone()),
            _ if self.is_defined(name) => self.error(format!("`{name}` as a value is not supported")),
            _ => self
                .error(format!("NameError: name '{name}' is not defined, or is a built-in that is not supported here")),
        })
    }

    pub(crate) fn store(&mut self, name: &str, value: Value) -> Result<()> {
        let slot = *self.slots.get(name).ok_or_else(|| self.error(format!("`{name}` cannot be assigned here")))?;
        match self.locals[slot] {
            Local { value: Some(cell), is_cell: true, .. } => self.builtin("_write", [cell, value]).map(drop)?,
            _ => self.locals[slot] = Local::holding(value),
        }
        Ok(())
    }

    pub(crate) fn local(&self, name: &str) -> Option<Local> {
        self.slots.get(name).map(|&slot| self.locals[slot])
    }

    pub(crate) fn local_value(&mut self, local: Local) -> Result<Value> {
        local.value.map_or_else(|| self.emit(Unbound::new()), Ok)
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
    pub(crate) fn declare(&mut self, variables: impl IntoIterator<Item = (String, Local)>) -> Hidden {
        let mut hidden = Hidden(self.locals.len(), Vec::new());
        for (name, local) in variables {
            hidden.1.push((name.clone(), self.slots.insert(name, self.locals.len())));
            self.locals.push(local);
        }
        hidden
    }

    pub(crate) fn release(&mut self, Hidden(count, names): Hidden) {
        self.locals.truncate(count);
        for (name, slot) in names.into_iter().rev() {
            _ = match slot {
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
        let hidden = self.declare(names.into_iter().zip(values.iter().copied().map(Local::holding)));
        self.expr(&whole).inspect(|_| self.release(hidden))
    }
}

impl super::Globals {
    pub(super) fn path(&self, expr: &Expr, imports: &HashMap<String, String>) -> Option<String> {
        let name = match &expr.kind {
            ExprKind::Attribute(module, name) => {
                return self.path(module, imports).map(|module| format!("{module}.{name}"));
            }
            ExprKind::Name(name) => name,
            _ => return None,
        };
        let is_exported = |path: &String| {
            crate::library::BuiltinFunction::named(path).is_some()
                || crate::library::constant(path).is_some()
                || path == "math.prod"
                || self.whole.statement(path).is_some()
        };
        match (imports.get(name), self.names.get(name)) {
            (Some(path), _) | (_, Some(Global::Path(path))) => Some(path.clone()),
            (_, Some(_)) => None,
            _ => self
                .starred
                .iter()
                .rev()
                .map(|module| format!("{module}.{name}"))
                .find(is_exported)
                .or(Some(name.clone())),
        }
    }
}
