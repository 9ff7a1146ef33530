//! Finds what verifies, but is probably a mistake.

use crate::traits::{Call, Callable};
use crate::{Error, Ir, Severity, StmtRef, SymbolTable};

impl Ir {
    /// What is accepted here but is probably a mistake, or is rejected by MLIR, in the order of the text.
    pub fn warnings(&self) -> Vec<Error> {
        let mut warnings = self.remarks.warnings.clone();
        lint_all(self.root(), None, &mut warnings);
        warnings.sort_by_key(|warning| warning.location().place.as_ref().map(|&(_, offset)| offset));
        warnings.into_iter().map(|warning| warning.with_severity(Severity::Warning)).collect()
    }
}

/// Lints `stmt` and all that is inside it.
#[inline(always)]
fn lint_all<'a>(stmt: StmtRef<'a>, symbols: Option<&SymbolTable<'a>>, warnings: &mut Vec<Error>) {
    let has_regions = stmt.has_structure() && stmt.has_regions();
    if stmt.entry().has_lints
        && let Err(message) = lint(stmt, symbols)
    {
        warnings.push(stmt.error(message));
    }
    if has_regions {
        lint_inside(stmt, symbols, warnings);
    }
}

#[inline(never)]
fn lint_inside<'a>(stmt: StmtRef<'a>, symbols: Option<&SymbolTable<'a>>, warnings: &mut Vec<Error>) {
    if stmt.entry().is_symbol_scope {
        lint_definitions(stmt, warnings);
        return;
    }
    // An unknown statement may be a symbol table, in which case what is visible inside it is unknown too.
    let symbols = if stmt.is_unknown() { None } else { symbols };
    let body = stmt.body();
    for region in stmt.regions() {
        for block in body.blocks(region) {
            for child in body.stmts(block) {
                lint_all(child, symbols, warnings);
            }
        }
    }
}

/// Lints the statements of a module, on the group's threads.
fn lint_definitions(module: StmtRef<'_>, warnings: &mut Vec<Error>) {
    let group = module.ir().group();
    // Only the lint of unchecked calls looks up symbols.
    let table = if group.has_unchecked_calls() { Some(SymbolTable::new(module)) } else { None };
    let mut children = Vec::from_iter(module.children());
    let runs = group.executor().share(&mut children, &|run| {
        let mut found = Vec::new();
        for &child in &*run {
            lint_all(child, table.as_ref(), &mut found);
        }
        found
    });
    warnings.extend(runs.into_iter().flatten());
}

#[inline(never)]
fn lint(stmt: StmtRef<'_>, symbols: Option<&SymbolTable<'_>>) -> Result<(), String> {
    let decoded = stmt.decode();
    let kind = decoded.kind;
    if kind.is_unchecked_call
        && let Some(symbols) = symbols
        && let Some(call) = stmt.as_trait::<dyn Call>()
        && symbols.get(call.callee()).is_none()
    {
        return Err(format!("`{}` is not defined; implement `SymbolUser` to make this an error", call.callee()));
    }
    if stmt.is_isolated() && is_unreachable_function(stmt) {
        return Err("nothing can call it, since it does not stand directly in a module".into());
    }
    match kind.lint {
        Some(interface) if !stmt.is_partial() => interface.check(&decoded.parts(), |this| this.lint(stmt)),
        _ => Ok(()),
    }
}

fn is_unreachable_function(stmt: StmtRef<'_>) -> bool {
    let Some(parent) = stmt.parent_stmt() else { return false };
    let may_be_in_table = parent.is_unknown() || parent.entry().is_symbol_scope;
    !may_be_in_table && stmt.symbol_name().is_some() && stmt.as_trait::<dyn Callable>().is_some()
}
