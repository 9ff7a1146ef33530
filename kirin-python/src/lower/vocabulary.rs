//! The syntax and the callable statements that a group of dialects gives to a function.

use kirin_core::StatementKind;
use kirin_core::prelude::*;

use super::table::{LoweringTable, Lowerings, PythonCall};

/// The lowering rules and the callable statements of a group of dialects.
pub(super) struct Vocabulary {
    pub table: LoweringTable,
    /// What `table` was filled from, each with the name of its dialect.
    lowerings: Vec<(&'static str, &'static Lowerings)>,
    statements: Vec<CallableStatement>,
}

/// A statement that is marked with [`PythonCall`].
#[derive(Clone)]
struct CallableStatement {
    dialect: String,
    /// The name that it is called by.
    name: &'static str,
    kind: StatementKind,
}

impl Vocabulary {
    fn new(lowerings: Vec<(&'static str, &'static Lowerings)>, statements: Vec<CallableStatement>) -> Self {
        let mut table = LoweringTable::default();
        for (_, fill) in &lowerings {
            fill.0(&mut table);
        }
        Self { table, lowerings, statements }
    }

    pub fn of(group: &Group) -> Self {
        let statements = group.statements_with::<PythonCall>().map(|(kind, call)| CallableStatement {
            dialect: group.dialect_of(kind).unwrap_or_default().into(),
            name: call.0,
            kind,
        });
        Self::new(group.extensions::<&'static Lowerings>().collect(), statements.collect())
    }

    pub fn has_dialect(&self, dialect: &str) -> bool {
        self.lowerings.iter().any(|(own, _)| *own == dialect)
            || self.statements.iter().any(|own| own.dialect == dialect)
    }

    pub fn without(&self, dialect: &str) -> Self {
        let lowerings = self.lowerings.iter().filter(|(own, _)| *own != dialect);
        let statements = self.statements.iter().filter(|own| own.dialect != dialect);
        Self::new(lowerings.copied().collect(), statements.cloned().collect())
    }

    /// This one, and after it what `whole` has of `dialect`.
    pub fn with(&self, dialect: &str, whole: &Self) -> Self {
        let Self { mut lowerings, mut statements, .. } = self.without(dialect);
        lowerings.extend(whole.lowerings.iter().filter(|(own, _)| *own == dialect));
        statements.extend(whole.statements.iter().filter(|own| own.dialect == dialect).cloned());
        Self::new(lowerings, statements)
    }

    /// The statement that `path` names, as `h` or as `acme.gates.h`. That of the dialect added last wins.
    pub fn statement(&self, path: &str) -> Option<StatementKind> {
        let found = self.statements.iter().rfind(|CallableStatement { dialect, name, .. }| {
            path == *name || format!(".{path}").ends_with(&format!(".{dialect}.{name}"))
        })?;
        Some(found.kind)
    }

    /// Whether something that is supported is in `path`, or could be.
    pub fn can_import(&self, path: &str) -> bool {
        if ["math", "sys", "functools"].contains(&package_of(path)) || is_for_annotations(path) {
            return true;
        }
        if self.table.decorators.iter().any(|decorator| path.rsplit('.').next() == Some(decorator.name)) {
            return true;
        }
        // A user's dialect may be in any top-level package, or in a module that shares a part of its name.
        let shares_part = |dialect: &str| path.split('.').any(|part| dialect.split('.').any(|own| own == part));
        let mut users = self.statements.iter().filter(|own| !own.dialect.starts_with("py."));
        users.any(|own| shares_part(&own.dialect) || !path.contains('.'))
    }
}

/// Whether `path` is in a package that may be imported for the sake of annotations.
pub(super) fn is_for_annotations(path: &str) -> bool {
    ["__future__", "typing", "typing_extensions", "collections", "kirin"].contains(&package_of(path))
}

fn package_of(path: &str) -> &str {
    path.split('.').next().unwrap_or(path)
}
