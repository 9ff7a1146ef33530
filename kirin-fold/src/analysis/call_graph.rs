//! Which functions of a module call which.

use kirin_core::traits::{Call, Callable};
use kirin_core::{Ir, Stmt, StmtRef, SymbolTable};
use rustc_hash::FxHashMap;

use super::IrAnalysis;
use super::components::targets_first;

/// Functions are known by their positions.
#[derive(Clone, Debug)]
struct Function {
    stmt: Stmt,
    /// Each call in its body, with its callee.
    calls: Vec<(Stmt, usize)>,
    callees: Vec<usize>,
    callers: Vec<usize>,
}

/// Which functions of a module call which, by statements that implement [`Call`].
#[derive(Clone, Debug)]
pub struct CallGraph {
    positions: FxHashMap<Stmt, usize>,
    functions: Vec<Function>,
}

impl IrAnalysis for CallGraph {
    fn of(module: &Ir) -> Self {
        let symbols = SymbolTable::new(module.root());
        let is_function = |stmt: &StmtRef<'_>| stmt.is_isolated() && stmt.as_trait::<dyn Callable>().is_some();
        let stmts: Vec<StmtRef<'_>> = module.root().children().filter(is_function).collect();
        let positions: FxHashMap<Stmt, usize> = stmts.iter().map(|stmt| stmt.id()).zip(0..).collect();
        let mut functions: Vec<Function> = Vec::new();
        for stmt in &stmts {
            functions.push(Function { stmt: stmt.id(), calls: Vec::new(), callees: Vec::new(), callers: Vec::new() });
        }
        for (caller, function) in stmts.iter().enumerate() {
            for stmt in function.body().root().walk() {
                let Some(call) = stmt.as_trait::<dyn Call>() else { continue };
                let Some(&callee) = symbols.get(call.callee()).and_then(|callee| positions.get(&callee.id())) else {
                    continue;
                };
                // Callers are visited in order, so an edge that is known already is the last one.
                if functions[callee].callers.last() != Some(&caller) {
                    functions[caller].callees.push(callee);
                    functions[callee].callers.push(caller);
                }
                // Inside an unknown or an isolated statement, the name may mean something else.
                if function.body().has_stmt(stmt.id()) && !stmt.ancestors().any(StmtRef::is_unknown) {
                    functions[caller].calls.push((stmt.id(), callee));
                }
            }
        }
        Self { functions, positions }
    }
}

impl CallGraph {
    /// Each function after those that it calls, as far as cycles allow, with whether it is on a cycle.
    pub fn callees_first(&self) -> Vec<(Stmt, bool)> {
        let order = targets_first(self.functions.len(), |position| &self.functions[position].callees);
        order.into_iter().map(|(position, is_recursive)| (self.functions[position].stmt, is_recursive)).collect()
    }

    /// The functions that `function` may call, each once.
    pub fn callees(&self, function: Stmt) -> impl Iterator<Item = Stmt> {
        self.get(function).into_iter().flat_map(|own| &own.callees).map(|&callee| self.functions[callee].stmt)
    }

    /// The functions that may call `function`, each once.
    pub fn callers(&self, function: Stmt) -> impl Iterator<Item = Stmt> {
        self.get(function).into_iter().flat_map(|own| &own.callers).map(|&caller| self.functions[caller].stmt)
    }

    /// The calls in the body of `function` whose callee is certain, in order, each with that callee.
    pub fn calls(&self, function: Stmt) -> impl DoubleEndedIterator<Item = (Stmt, Stmt)> {
        let calls = self.get(function).into_iter().flat_map(|own| &own.calls);
        calls.map(|&(call, callee)| (call, self.functions[callee].stmt))
    }

    fn get(&self, function: Stmt) -> Option<&Function> {
        Some(&self.functions[*self.positions.get(&function)?])
    }
}
