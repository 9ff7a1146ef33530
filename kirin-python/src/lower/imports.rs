//! What imported names stand for.
//!
//! In a function an import assigns a variable, as in CPython. The variable holds the dotted path as a constant, so the
//! control flow that decides what any variable holds also decides which import is meant, and whether it has run.

use kirin_core::prelude::*;
use kirin_core::{FromDatum, Result};

use super::globals::{Global, Globals};
use super::{Local, Lowering};
use crate::PyValue;
use crate::library::{self, BuiltinFunction};
use crate::syntax::{Expr, ExprKind};

/// The dotted path that `expr` spells, where `resolve` gives that of its first name.
fn dotted(expr: &Expr, resolve: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    match &expr.kind {
        ExprKind::Name(name) => resolve(name),
        ExprKind::Attribute(module, name) => Some(format!("{}.{name}", dotted(module, resolve)?)),
        _ => None,
    }
}

impl Lowering<'_> {
    /// The dotted name of what `expr` stands for, if that is imported or built in: `math.sqrt` or `len`.
    pub fn path(&self, expr: &Expr) -> Option<String> {
        dotted(expr, &|name| match self.local(name) {
            Some(local) => self.imported_path(name, local),
            None => self.globals.path_of(self.global_key(name)),
        })
    }

    /// The same for an annotation or a decorator, which the function's own variables do not hide.
    pub(super) fn global_path(&self, expr: &Expr) -> Option<String> {
        dotted(expr, &|name| match self.imports.get(name).map(Vec::as_slice) {
            Some([only]) => Some(only.clone()),
            Some(_) => None,
            None => self.globals.path_of(self.global_key(name)),
        })
    }

    /// `None` if the variable is no import, or if it depends on the run which one it is.
    fn imported_path(&self, name: &str, local: Local) -> Option<String> {
        if !local.is_import {
            return None;
        }
        match &self.imports.get(name)?[..] {
            [only] => Some(only.clone()),
            _ => Some(PyValue::from_datum(self.ir.constant(local.value?)?.datum())?.to_text()),
        }
    }

    pub(crate) fn import(&mut self, names: &[(String, String)]) -> Result<()> {
        for (name, path) in names {
            let is_own = self.local(name).is_some_and(|local| local.is_import)
                && self.imports.get(name).is_some_and(|paths| paths.contains(path));
            if name == "*" || !is_own || !self.globals.whole.can_import(path) {
                return Err(self.error(format!("importing `{path}` is not supported")));
            }
            let value = self.constant(&path[..].into())?;
            self.write_variable(self.slots[name], value)?;
        }
        Ok(())
    }

    /// Raises `UnboundLocalError` where `expr` starts with a name whose import may not have run.
    pub(super) fn check_imported(&mut self, mut expr: &Expr) -> Result<()> {
        while let ExprKind::Call(first, _) | ExprKind::Attribute(first, _) = &expr.kind {
            expr = first;
        }
        if let ExprKind::Name(name) = &expr.kind
            && let Some(local) = self.local(name)
            && local.is_import
        {
            self.read_variable(name, local)?;
        }
        Ok(())
    }

    /// Why the imported variable `name` cannot be read as a value.
    pub(super) fn refuse_import(&self, name: &str, local: Local) -> Error {
        match self.imported_path(name, local) {
            Some(_) => self.error(format!("`{name}` as a value is not supported")),
            None => self.error(format!(
                "`{name}` may stand for different imports here, which is not supported; import each under a name of its own"
            )),
        }
    }
}

impl Globals {
    pub(super) fn path(&self, expr: &Expr) -> Option<String> {
        dotted(expr, &|name| self.path_of(name))
    }

    fn path_of(&self, name: &str) -> Option<String> {
        match self.names.get(name) {
            Some(Global::Path(path)) => Some(path.clone()),
            Some(_) => None,
            None => match self.starred.iter().rfind(|module| self.exports(module, name)) {
                Some(module) => Some(format!("{module}.{name}")),
                None => Some(name.into()),
            },
        }
    }

    /// `from module import *`, which replaces what the file has defined under the same names.
    pub(super) fn import_all(&mut self, module: &str) {
        let replaced: Vec<String> = self.names.keys().filter(|name| self.exports(module, name)).cloned().collect();
        for name in replaced {
            self.names.remove(&name);
        }
        self.starred.push(module.into());
    }

    fn exports(&self, module: &str, name: &str) -> bool {
        let path = library::standard_name(&format!("{module}.{name}"));
        BuiltinFunction::named(&path).is_some()
            || library::constant(&path).is_some()
            || matches!(&path[..], "math.prod" | "functools.reduce")
            || matches!(&path[..], "ilist" | "math")
            || self.whole.statement(&path).is_some()
    }
}
