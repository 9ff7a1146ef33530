//! Removes the symbols that nothing public leads to: mark and sweep over the references of all nested modules.
//!
//! A `private` symbol can be named only in its own module, and a `nested` one anywhere in the file. So either can go
//! once the whole file has been seen. A pass that runs on an inner module does not see it, and keeps what is `nested`.

use kirin_core::traits::SymbolScope;
use kirin_core::{Ir, Result, Stmt, StmtRef, Symbol, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::PassContext;

/// A statement that stands directly in a module.
struct Node {
    stmt: Stmt,
    /// If it is a module, the index of its table.
    table: Option<usize>,
    /// The references in it, outside nested modules, each with the table in which its lookup starts.
    references: Vec<(usize, Symbol)>,
    /// The names in its attributes of other dialects, for which it is not known where to look.
    mentions: Vec<Text>,
    /// What stands in its modules and cannot be removed on its own.
    kept: Vec<usize>,
}

/// The first node is the root, and the first table is the root's.
#[derive(Default)]
struct SymbolGraph {
    nodes: Vec<Node>,
    tables: Vec<FxHashMap<Text, usize>>,
    /// The symbols of each name, in whichever module.
    namesakes: FxHashMap<Text, Vec<usize>>,
}

pub(super) fn run(module: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
    let root = module.root();
    let sees_all_users = !context.is_nested() || hides_its_symbols(root);
    let mut graph = SymbolGraph::default();
    graph.add_node(root, 0, sees_all_users);
    // References from outside an inner module are known only by the names that the reader recorded.
    graph.nodes[0].mentions.extend(module.opaque_symbols().cloned());
    if context.is_nested() {
        graph.nodes[0].mentions.extend(module.symbols_named_across_modules().cloned());
    }

    let mut dead = FxHashSet::default();
    let is_live = graph.mark();
    for (node, is_live) in graph.nodes.iter().zip(is_live) {
        if !is_live {
            dead.insert(node.stmt);
        }
    }
    sweep(module, &dead, context)
}

/// Whether nothing outside a module can name what is in it.
fn hides_its_symbols(module: StmtRef<'_>) -> bool {
    module.symbol_name().is_none() || module.is_private()
}

fn is_removable(stmt: StmtRef<'_>, sees_all_users: bool) -> bool {
    let is_nested = stmt.attribute::<Text>("sym_visibility").is_some_and(|visibility| visibility == *"nested");
    let is_needed = stmt.is_unknown() || stmt.results().any(|result| stmt.ir().is_used(result));
    stmt.symbol_name().is_some() && !is_needed && (stmt.is_private() || (is_nested && sees_all_users))
}

impl SymbolGraph {
    /// Adds `stmt`, which stands in the module of `table`, and gives its index.
    fn add_node(&mut self, stmt: StmtRef<'_>, table: usize, sees_all_users: bool) -> usize {
        let index = self.nodes.len();
        self.nodes.push(Node {
            stmt: stmt.id(),
            table: stmt.has_trait::<SymbolScope>().then_some(self.tables.len()),
            references: Vec::new(),
            mentions: Vec::new(),
            kept: Vec::new(),
        });
        self.add_contents(index, stmt, table, sees_all_users);
        index
    }

    /// Records what `stmt`, which is `node` or stands in it, refers to and defines.
    fn add_contents(&mut self, node: usize, stmt: StmtRef<'_>, table: usize, sees_all_users: bool) {
        let references = stmt.symbol_references();
        self.nodes[node].references.extend(references.symbols.into_iter().map(|symbol| (table, symbol)));
        self.nodes[node].mentions.extend(references.opaque_names);
        if !stmt.has_trait::<SymbolScope>() {
            // No reference leads into a function, so none leads to a module that stands in one.
            for child in stmt.children() {
                self.add_contents(node, child, table, true);
            }
            return;
        }
        let own_table = self.tables.len();
        self.tables.push(FxHashMap::default());
        let sees_all_users = sees_all_users || hides_its_symbols(stmt);
        for child in stmt.children() {
            let index = self.add_node(child, own_table, sees_all_users);
            if let Some(name) = child.symbol_name() {
                self.tables[own_table].insert(name.clone(), index);
                self.namesakes.entry(name).or_default().push(index);
            }
            if !is_removable(child, sees_all_users) {
                self.nodes[node].kept.push(index);
            }
        }
    }

    /// For each node, whether the root leads to it.
    fn mark(&mut self) -> Vec<bool> {
        let mut is_live = vec![false; self.nodes.len()];
        let mut pending = vec![0];
        while let Some(index) = pending.pop() {
            if std::mem::replace(&mut is_live[index], true) {
                continue;
            }
            let node = &self.nodes[index];
            pending.extend(&node.kept);
            let mut unresolved: Vec<&Text> = node.mentions.iter().collect();
            for (first_table, symbol) in &node.references {
                // Each module on the way is needed too.
                let mut table = Some(*first_table);
                for name in std::iter::once(symbol.root()).chain(symbol.nested()) {
                    let found = table.and_then(|table| self.tables.get(table)?.get(name));
                    match found {
                        Some(&found) => pending.push(found),
                        None => unresolved.push(name),
                    }
                    table = found.and_then(|&found| self.nodes[found].table);
                }
            }
            // A dialect may look a name up in its own way, so every symbol of that name stays.
            for name in unresolved {
                pending.extend(self.namesakes.remove(name).unwrap_or_default());
            }
        }
        is_live
    }
}

/// Deletes the statements of `dead`, from `ir` and from each IR nested in it.
fn sweep(ir: &mut Ir, dead: &FxHashSet<Stmt>, context: &mut PassContext<'_>) -> Result<()> {
    let mut outermost = Vec::new();
    find_dead(ir.root(), dead, &mut outermost);
    for stmt in outermost {
        context.changed("removed a symbol", ir.stmt(stmt).location());
        ir.delete(stmt)?;
    }
    for nested in ir.nested_mut() {
        sweep(nested, dead, context)?;
    }
    Ok(())
}

fn find_dead(parent: StmtRef<'_>, dead: &FxHashSet<Stmt>, found: &mut Vec<Stmt>) {
    for stmt in parent.children() {
        if dead.contains(&stmt.id()) {
            found.push(stmt.id());
        } else if stmt.has_structure() && !stmt.is_isolated() {
            find_dead(stmt, dead, found);
        }
    }
}
