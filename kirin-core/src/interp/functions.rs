//! Finds functions by name, and numbers them.

use rustc_hash::FxHashMap;

use crate::meaning::Fault;
use crate::traits::{Callable, SymbolScope};
use crate::{Block, Stmt, StmtRef, Symbol, SymbolTable};

#[derive(Clone, Copy)]
pub(super) struct Function<'ir> {
    pub stmt: StmtRef<'ir>,
    pub entry: Block,
    /// The statement in which its own references are looked up.
    pub scope: StmtRef<'ir>,
}

#[derive(Default)]
pub(super) struct Functions<'ir> {
    pub all: Vec<Function<'ir>>,
    numbers: FxHashMap<Stmt, usize>,
    scopes: FxHashMap<Stmt, SymbolTable<'ir>>,
    globals: FxHashMap<Stmt, crate::Datum>,
}

impl<'ir> Functions<'ir> {
    /// The buffer of a global, which keeps its contents from one call to the next.
    #[inline(never)]
    pub fn global(&mut self, scope: StmtRef<'ir>, name: &Symbol) -> Result<crate::Datum, Fault> {
        let missing = || Fault::unsupported(format!("there is no global `{name}`"));
        let stmt =
            self.scopes.entry(scope.id()).or_insert_with(|| SymbolTable::new(scope)).get(name).ok_or_else(missing)?;
        if let Some(buffer) = self.globals.get(&stmt.id()) {
            return Ok(buffer.clone());
        }
        let buffer = stmt.as_trait::<dyn crate::memory::Global>().ok_or_else(missing)?.allocate()?;
        Ok(self.globals.entry(stmt.id()).or_insert(buffer).clone())
    }
    /// The position in `all` of the function that `name` means in `scope`.
    pub fn resolve(&mut self, scope: StmtRef<'ir>, name: &Symbol) -> Result<usize, Fault> {
        let missing = || Fault::unsupported(format!("there is no function `{name}`"));
        let table = self.scopes.entry(scope.id()).or_insert_with(|| SymbolTable::new(scope));
        let (table, stmt) = table.resolve(name).ok_or_else(missing)?;
        if !scope.has_trait::<SymbolScope>() {
            return Err(missing());
        }
        let scope = table.scope();
        self.add(scope, stmt).ok_or_else(|| match stmt.as_trait::<dyn Callable>() {
            Some(_) => Fault::unsupported(format!("`{name}` is only declared, so it cannot run")),
            None => missing(),
        })
    }

    /// The position in `all` of `stmt`, which stands in `scope`, if it is a function with a body.
    pub fn add(&mut self, scope: StmtRef<'ir>, stmt: StmtRef<'ir>) -> Option<usize> {
        if let Some(&number) = self.numbers.get(&stmt.id()) {
            return Some(number);
        }
        let entry = stmt.body().entry_block(stmt.as_trait::<dyn Callable>()?.body())?;
        self.numbers.insert(stmt.id(), self.all.len());
        self.all.push(Function { stmt, entry, scope });
        Some(self.all.len() - 1)
    }
}
