//! Finds what verifies, but is probably a mistake.

use crate::statement::Interface;
use crate::traits::{Call, Callable, Lint, SymbolScope, SymbolUser};
use crate::{Error, Ir, Severity, StmtRef, SymbolTable};

impl Ir {
    /// What is accepted here but is probably a mistake, or is rejected by MLIR, in the order of the text.
    pub fn warnings(&self) -> Vec<Error> {
        let mut warnings = self.remarks.warnings.clone();
        lint_inside(self.root(), None, &mut warnings);
        warnings.sort_by_key(|warning| warning.location().place.as_ref().map(|&(_, offset)| offset));
        warnings.into_iter().map(|warning| warning.with_severity(Severity::Warning)).collect()
    }
}

fn lint_inside<'a>(stmt: StmtRef<'a>, symbols: Option<&SymbolTable<'a>>, warnings: &mut Vec<Error>) {
    if !stmt.info().traits.is_empty() {
        warnings.extend(lint(stmt, symbols).err().map(|message| stmt.error(message)));
    }
    if stmt.has_structure() && stmt.has_trait::<SymbolScope>() {
        let (table, mut children) = (SymbolTable::new(stmt), Vec::from_iter(stmt.children()));
        let runs = stmt.ir().group().executor().share(&mut children, &|run| {
            let mut own = Vec::new();
            run.iter().for_each(|&child| lint_inside(child, Some(&table), &mut own));
            own
        });
        warnings.extend(runs.into_iter().flatten());
    } else if stmt.has_structure() {
        stmt.children().for_each(|child| lint_inside(child, symbols.filter(|_| !stmt.is_unknown()), warnings));
    }
}

fn lint(stmt: StmtRef<'_>, symbols: Option<&SymbolTable<'_>>) -> Result<(), String> {
    if stmt.has_trait::<Interface<dyn Call>>()
        && !stmt.has_trait::<Interface<dyn SymbolUser>>()
        && let Some((call, symbols)) = stmt.as_trait::<dyn Call>().zip(symbols)
        && symbols.get(call.callee()).is_none()
    {
        return Err(format!("`{}` is not defined; implement `SymbolUser` to make this an error", call.callee()));
    }
    let is_misplaced =
        || stmt.parent_stmt().is_some_and(|parent| !parent.is_unknown() && !parent.has_trait::<SymbolScope>());
    if stmt.is_isolated() && is_misplaced() && stmt.symbol_name().is_some() && stmt.as_trait::<dyn Callable>().is_some()
    {
        return Err("nothing can call it, since it does not stand directly in a module".into());
    }
    stmt.as_trait::<dyn Lint>().map_or(Ok(()), |own| own.lint(stmt))
}
