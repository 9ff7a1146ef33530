//! Finds named statements.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::traits::SymbolScope;
use crate::{Attr, Error, StmtRef, Symbol, Text};

/// The named statements directly inside a module, or inside anything else with the [`SymbolScope`] trait.
pub struct SymbolTable<'a> {
    scope: StmtRef<'a>,
    entries: FxHashMap<Text, Entry<'a>>,
    /// The first two statements that share a name.
    clash: Option<(StmtRef<'a>, StmtRef<'a>)>,
}

struct Entry<'a> {
    stmt: StmtRef<'a>,
    /// The statement's own table, which is built when a reference first goes through it.
    nested: OnceLock<SymbolTable<'a>>,
}

impl<'a> SymbolTable<'a> {
    /// Indexes the statements directly inside `scope`. Of two with one name, the first is found.
    pub fn new(scope: StmtRef<'a>) -> Self {
        let mut table = Self { scope, entries: FxHashMap::default(), clash: None };
        for stmt in scope.children() {
            if let Some(name) = stmt.symbol_name() {
                let first = table.entries.entry(name).or_insert_with(|| Entry { stmt, nested: OnceLock::new() }).stmt;
                if first != stmt {
                    table.clash.get_or_insert((first, stmt));
                }
            }
        }
        table
    }

    /// The statement that `symbol` names.
    pub fn get(&self, symbol: &Symbol) -> Option<StmtRef<'a>> {
        self.resolve(symbol).map(|(_, stmt)| stmt)
    }

    /// The statement that `symbol` names, and the table that holds it, in which its own references are looked up.
    pub fn resolve(&self, symbol: &Symbol) -> Option<(&SymbolTable<'a>, StmtRef<'a>)> {
        let mut table = self;
        let mut entry = self.entries.get(symbol.root())?;
        for name in symbol.nested() {
            if !entry.stmt.has_trait::<SymbolScope>() {
                return None;
            }
            table = entry.nested.get_or_init(|| Self::new(entry.stmt));
            entry = table.entries.get(name)?;
        }
        Some((table, entry.stmt))
    }

    /// The statement whose children it indexes.
    pub(crate) fn scope(&self) -> StmtRef<'a> {
        self.scope
    }

    pub(crate) fn check_unique(&self) -> Result<(), Error> {
        let Some((first, second)) = self.clash else { return Ok(()) };
        let name = Symbol::new(second.symbol_name().unwrap_or_default());
        Err(second.error(format!("`{name}` is defined twice")).with_note("it was first defined here", first.location()))
    }
}

impl StmtRef<'_> {
    /// Whether nothing outside its symbol table can name it.
    pub fn is_private(self) -> bool {
        self.attribute::<Text>("sym_visibility").is_some_and(|visibility| visibility == *"private")
    }

    /// The statement's `sym_name`.
    pub fn symbol_name(self) -> Option<Text> {
        if let Some(name) = self.attribute("sym_name") {
            return Some(name);
        }
        // An unknown statement may have it among its properties.
        let Attr::Dictionary(properties) = self.attributes().properties()? else { return None };
        crate::Attribute::from_attr(properties.get("sym_name")?)
    }
}
