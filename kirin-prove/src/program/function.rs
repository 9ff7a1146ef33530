//! A function with a body, and the two versions of one that are compared.

use kirin_core::traits::Callable;
use kirin_core::{Block, Region, StmtRef, SymbolTable, Type};

#[derive(Clone, Copy)]
pub struct Function<'a, 'ir> {
    pub stmt: StmtRef<'ir>,
    pub body: Region,
    pub entry: Block,
    /// Those of the module that holds it.
    pub symbols: &'a SymbolTable<'ir>,
}

impl<'a, 'ir> Function<'a, 'ir> {
    /// `None` for a declaration, and for what cannot be called.
    pub fn new(stmt: StmtRef<'ir>, symbols: &'a SymbolTable<'ir>) -> Option<Self> {
        if !stmt.is_isolated() {
            return None;
        }
        let body = stmt.as_trait::<dyn Callable>()?.body();
        let entry = stmt.body().entry_block(body)?;
        Some(Self { stmt, body, entry, symbols })
    }

    pub fn parameter_types(&self) -> Vec<Type> {
        let ir = self.stmt.body();
        ir.arguments(self.entry).map(|argument| ir.ty(argument).clone()).collect()
    }
}

/// Two versions with the same types of parameters.
#[derive(Clone, Copy)]
pub struct Versions<'a, 'ir> {
    pub old: Function<'a, 'ir>,
    pub new: Function<'a, 'ir>,
}
