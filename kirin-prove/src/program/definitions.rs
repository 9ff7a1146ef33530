//! Pairs the named statements of two versions of a program.

use kirin_core::__engine::{IrInternals, StmtRefInternals};
use kirin_core::traits::{Call, SymbolScope};
use kirin_core::{StmtRef, Symbol, SymbolTable, Text};
use kirin_fold::{IrAnalysis, SymbolUses};
use rustc_hash::FxHashSet;

/// The two versions of one module.
pub struct ModulePair<'ir> {
    pub old: SymbolTable<'ir>,
    /// `None` if the module is gone.
    pub new: Option<SymbolTable<'ir>>,
    /// The attributes of the module and of those around it, as they are in both versions. `None` if they differ.
    pub attributes: Option<String>,
    /// The symbols that the new version uses otherwise than by calling them, so that anyone might.
    pub escaping: FxHashSet<Text>,
    /// Those of the old version.
    pub uses: SymbolUses,
}

/// A name, and what it stands for in each version.
pub struct Definition<'ir> {
    /// By position.
    pub module: usize,
    pub name: Text,
    pub old: Option<StmtRef<'ir>>,
    pub new: Option<StmtRef<'ir>>,
}

#[derive(Default)]
pub struct Definitions<'ir> {
    pub modules: Vec<ModulePair<'ir>>,
    /// In the order of the old version's text.
    pub all: Vec<Definition<'ir>>,
}

impl<'ir> Definitions<'ir> {
    pub fn new(old: StmtRef<'ir>, new: StmtRef<'ir>) -> Self {
        let mut definitions = Self::default();
        definitions.add_module(old, Some(new), Some(""));
        definitions
    }

    fn add_module(&mut self, old: StmtRef<'ir>, new: Option<StmtRef<'ir>>, outer_attributes: Option<&str>) {
        let attributes = match (outer_attributes, new) {
            (Some(outer), Some(new)) if old.extra_attributes() == new.extra_attributes() => {
                Some(format!("{outer}{}", old.extra_attributes()))
            }
            _ => None,
        };
        let module = self.modules.len();
        self.modules.push(ModulePair {
            old: SymbolTable::new(old),
            new: new.map(SymbolTable::new),
            attributes: attributes.clone(),
            escaping: new.map(escaping_symbols).unwrap_or_default(),
            uses: SymbolUses::of(old.body()),
        });

        // Modules without names are paired in their order.
        let new_children = || new.into_iter().flat_map(StmtRef::children);
        let mut unnamed = new_children().filter(|stmt| is_module(*stmt) && stmt.symbol_name().is_none());
        for stmt in old.children() {
            let other = match stmt.symbol_name() {
                Some(name) => {
                    let other =
                        self.modules[module].new.as_ref().and_then(|table| table.get(&Symbol::new(name.clone())));
                    self.all.push(Definition { module, name, old: Some(stmt), new: other });
                    other
                }
                None if is_module(stmt) => unnamed.next(),
                None => None,
            };
            if is_module(stmt) {
                self.add_module(stmt, other.filter(|other| is_module(*other)), attributes.as_deref());
            }
        }
        for stmt in new_children() {
            if let Some(name) = stmt.symbol_name()
                && self.modules[module].old.get(&Symbol::new(name.clone())).is_none()
            {
                self.all.push(Definition { module, name, old: None, new: Some(stmt) });
            }
        }
    }
}

pub fn is_module(stmt: StmtRef<'_>) -> bool {
    stmt.has_trait::<SymbolScope>()
}

fn escaping_symbols(module: StmtRef<'_>) -> FxHashSet<Text> {
    let mut escaping = module.body().hidden_symbols();
    for stmt in module.walk() {
        if stmt.attributes().all().next().is_none() {
            continue;
        }
        let mut named = stmt.ir().symbols_named_in(stmt.id(), 1);
        if let Some(call) = stmt.as_trait::<dyn Call>() {
            let callee = call.callee();
            named.retain(|name| name != callee.root() && !callee.nested().contains(name));
        }
        escaping.extend(named);
    }
    escaping
}
