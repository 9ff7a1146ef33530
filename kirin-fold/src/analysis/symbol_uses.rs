//! Which statements of a module name which symbols.

use kirin_core::__engine::IrInternals;
use kirin_core::{Ir, Stmt, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::IrAnalysis;

/// The symbols that the statements of a module name, in their attributes or anywhere inside. Each part of a nested
/// reference counts, so a symbol may seem used when only a namesake is.
#[derive(Clone, Debug)]
pub struct SymbolUses {
    named: FxHashMap<Stmt, Vec<Text>>,
    users: FxHashMap<Text, Vec<Stmt>>,
    hidden: FxHashSet<Text>,
}

impl IrAnalysis for SymbolUses {
    fn of(module: &Ir) -> Self {
        let mut uses =
            Self { named: FxHashMap::default(), users: FxHashMap::default(), hidden: module.hidden_symbols() };
        for stmt in module.root().children().map(|stmt| stmt.id()) {
            let names = module.symbols_named_in(stmt, usize::MAX);
            for name in &names {
                uses.users.entry(name.clone()).or_default().push(stmt);
            }
            uses.named.insert(stmt, names.into_iter().collect());
        }

        uses.hidden.extend(module.symbols_named_in(module.root().id(), 1));
        uses
    }
}

impl SymbolUses {
    /// The module's own statements that name the symbol.
    pub fn users(&self, name: &Text) -> &[Stmt] {
        self.users.get(name).map_or(&[], Vec::as_slice)
    }

    /// The symbols that one of the module's own statements names.
    pub fn named_by(&self, stmt: Stmt) -> &[Text] {
        self.named.get(&stmt).map_or(&[], Vec::as_slice)
    }

    /// Whether the module's own attributes name the symbol, or text that is not understood does: an unknown type, an
    /// alias or a location. Such a use has no user, and cannot go away.
    pub fn is_pinned(&self, name: &Text) -> bool {
        self.hidden.contains(name)
    }

    /// Whether it has a user or is pinned.
    pub fn is_used(&self, name: &Text) -> bool {
        self.users.contains_key(name) || self.is_pinned(name)
    }
}
