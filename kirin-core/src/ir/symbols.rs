//! Finds named statements.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::traits::SymbolScope;
use crate::{Attr, Error, StmtRef, Symbol, Text};

/// The named statements directly inside a module, or inside anything else with the [`SymbolScope`] trait.
pub struct SymbolTable<'a> {
    scope: StmtRef<'a>,
    entries: FxHashMap<Text, (StmtRef<'a>, OnceLock<SymbolTable<'a>>)>,
    /// The first two statements that share a name.
    clash: Option<(StmtRef<'a>, StmtRef<'a>)>,
}

impl<'a> SymbolTable<'a> {
    /// Indexes the statements directly inside `scope`. Of two with one name, the first is found.
    pub fn new(scope: StmtRef<'a>) -> Self {
        let mut table = Self { scope, entries: FxHashMap::default(), clash: None };
        for stmt in scope.children() {
            if let Some(name) = stmt.symbol_name() {
                let (first, _) = *table.entries.entry(name).or_insert_with(|| (stmt, OnceLock::new()));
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
        let (mut table, mut entry) = (self, self.entries.get(symbol.root())?);
        for name in symbol.nested() {
            let scope = Some(entry.0).filter(|stmt| stmt.has_trait::<SymbolScope>())?;
            table = entry.1.get_or_init(|| Self::new(scope));
            entry = table.entries.get(name)?;
        }
        Some((table, entry.0))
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
        self.attribute("sym_name").or_else(|| match self.attributes().unknown()? {
            (_, Some(Attr::Dictionary(properties))) => crate::Attribute::from_attr(properties.get("sym_name")?),
            _ => None,
        })
    }
}
