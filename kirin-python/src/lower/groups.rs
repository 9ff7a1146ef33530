//! Groups of dialects, as decorators name them: `@basic`, `@basic.add(gates)`, or a name for either.

use std::sync::Arc;

use kirin_core::Result;
use kirin_core::prelude::*;

use super::globals::{Global, Globals};
use super::vocabulary::Vocabulary;
use crate::syntax::{Expr, ExprKind};

/// The decorator whose group stands for one that is made from a list of Python Kirin's dialects.
const BASIC: &str = "basic";

/// Gives the dotted path that an expression stands for, where the group is named.
type Paths<'a> = &'a dyn Fn(&Expr) -> Option<String>;

fn ends_in(path: Option<String>, name: &str) -> bool {
    path.is_some_and(|path| path.rsplit('.').next() == Some(name))
}

impl Globals {
    /// The group of a decorator. Its options are those of Python Kirin's passes, which are flags here.
    pub(super) fn decorator(&self, decorator: &Expr, paths: Paths<'_>) -> Result<Arc<Vocabulary>> {
        let group = match (self.group(decorator, paths)?, &decorator.kind) {
            (None, ExprKind::Call(group, options)) if options.positional.is_empty() => self.group(group, paths)?,
            (group, _) => group,
        };
        group.ok_or_else(|| {
            Error::new("this decorator is not supported: it names no group of dialects").at(decorator.location.clone())
        })
    }

    /// The group that `expr` stands for, if it is one.
    pub(super) fn group(&self, expr: &Expr, paths: Paths<'_>) -> Result<Option<Arc<Vocabulary>>> {
        match &expr.kind {
            ExprKind::Name(name) if let Some(Global::Group(group)) = self.names.get(name) => Ok(Some(group.clone())),
            ExprKind::Call(function, arguments) => match (&function.kind, &arguments.all()[..]) {
                (ExprKind::Attribute(group, method), [dialects])
                    if matches!(&method[..], "add" | "union" | "discard") =>
                {
                    let Some(group) = self.group(group, paths)? else { return Ok(None) };
                    self.change(group, dialects, method == "discard", paths).map(Some)
                }
                (_, [dialects]) if ends_in(paths(function), "DialectGroup") => self.group_of(dialects, paths),
                _ => Ok(None),
            },
            _ => Ok(paths(expr).and_then(|path| self.named_group(path.rsplit('.').next()?))),
        }
    }

    /// The group that a `def` under `@dialect_group(..)` defines. Its body only chooses passes.
    pub(super) fn defined_group(&self, decorator: &Expr) -> Result<Option<Arc<Vocabulary>>> {
        match &decorator.kind {
            ExprKind::Call(function, arguments)
                if ends_in(self.path(function), "dialect_group")
                    && let [dialects] = arguments.all()[..] =>
            {
                self.group_of(dialects, &|expr| self.path(expr))
            }
            _ => Ok(None),
        }
    }

    fn named_group(&self, name: &str) -> Option<Arc<Vocabulary>> {
        let decorators = &self.whole.table.decorators;
        let position = decorators.iter().rposition(|decorator| decorator.name == name)?;
        let vocabulary =
            self.decorated[position].get_or_init(|| Vocabulary::of(&(decorators[position].group)()).into());
        Some(vocabulary.clone())
    }

    /// The group that the argument of `DialectGroup` or `dialect_group` stands for.
    fn group_of(&self, dialects: &Expr, paths: Paths<'_>) -> Result<Option<Arc<Vocabulary>>> {
        if let Some(group) = self.group(dialects, paths)? {
            return Ok(Some(group));
        }
        let Some(basic) = self.named_group(BASIC) else { return Ok(None) };
        self.change(basic, dialects, false, paths).map(Some)
    }

    /// Adds or discards `dialects`: one, a list or a tuple of them, or those of another group.
    fn change(
        &self,
        mut group: Arc<Vocabulary>,
        dialects: &Expr,
        discards: bool,
        paths: Paths<'_>,
    ) -> Result<Arc<Vocabulary>> {
        let mut names = Vec::new();
        if let ExprKind::List(items) | ExprKind::Tuple(items) = &dialects.kind {
            for item in items {
                names.extend(self.dialect(item, paths)?);
            }
        } else if let Some(other) = self.group(dialects, paths)? {
            names.extend(self.group.dialect_names().filter(|name| other.has_dialect(name) && !group.has_dialect(name)));
        } else {
            names.extend(self.dialect(dialects, paths)?);
        }
        for name in names {
            group = Arc::new(if discards { group.without(name) } else { group.with(name, &self.whole) });
        }
        Ok(group)
    }

    /// The name of the dialect that `module` stands for. `None` for one of Python Kirin's own: they are not divided as
    /// ours are, and each of its groups has all that we have of them.
    fn dialect(&self, module: &Expr, paths: Paths<'_>) -> Result<Option<&'static str>> {
        let path = format!(".{}", paths(module).unwrap_or_default());
        if path.starts_with(".kirin.") {
            return Ok(None);
        }
        let path = path.strip_suffix(".dialect").unwrap_or(&path);
        let candidates = self.group.dialect_names().filter(|name| path.ends_with(&format!(".{name}")));
        match candidates.max_by_key(|name| name.len()) {
            Some(name) => Ok(Some(name)),
            None => Err(Error::new("this names no dialect that the file is read with").at(module.location.clone())),
        }
    }
}
