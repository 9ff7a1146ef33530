//! Which functions of a module call which.

use kirin_core::traits::{Call, Callable};
use kirin_core::{Stmt, StmtRef, SymbolTable};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub stmt: Stmt,
    /// The calls in its body that may be inlined, in order, each with the position of its callee.
    pub calls: Vec<(Stmt, usize)>,
    /// Every function that it calls, by position.
    callees: Vec<usize>,
    callers: Vec<usize>,
    pub is_called: bool,
}

/// Which functions of a module call which, by statements that implement [`Call`].
#[derive(Clone, Debug)]
pub struct CallGraph {
    positions: FxHashMap<Stmt, usize>,
    pub(crate) functions: Vec<Function>,
}

impl super::IrAnalysis for CallGraph {
    fn of(module: &kirin_core::Ir) -> Self {
        let module = module.root();
        let stmts: Vec<StmtRef<'_>> =
            module.children().filter(|stmt| stmt.is_isolated() && stmt.as_trait::<dyn Callable>().is_some()).collect();
        let symbols = SymbolTable::new(module);
        let positions: FxHashMap<_, _> = stmts.iter().enumerate().map(|(index, stmt)| (stmt.id(), index)).collect();
        let mut functions: Vec<Function> = stmts
            .iter()
            .map(|stmt| Function {
                stmt: stmt.id(),
                calls: Vec::new(),
                callees: Vec::new(),
                callers: Vec::new(),
                is_called: false,
            })
            .collect();
        for (caller, function) in stmts.iter().enumerate() {
            for (stmt, call) in
                function.body().root().walk().filter_map(|stmt| Some((stmt, stmt.as_trait::<dyn Call>()?)))
            {
                let Some(&callee) = symbols.get(call.callee()).and_then(|callee| positions.get(&callee.id())) else {
                    continue;
                };
                if functions[callee].callers.last() != Some(&caller) {
                    functions[caller].callees.push(callee);
                    functions[callee].callers.push(caller);
                }
                // Inside an unknown statement the name may mean something else.
                if call.may_inline()
                    && !stmt.has_unknown_properties()
                    && function.body().has_stmt(stmt.id())
                    && !stmt.ancestors().any(StmtRef::is_unknown)
                {
                    functions[caller].calls.push((stmt.id(), callee));
                    functions[callee].is_called = true;
                }
            }
        }
        Self { functions, positions }
    }
}

impl CallGraph {
    /// Each function after those that it calls, as far as cycles allow, with whether it is on a cycle.
    pub fn callees_first(&self) -> Vec<(Stmt, bool)> {
        self.order().into_iter().map(|(index, is_recursive)| (self.functions[index].stmt, is_recursive)).collect()
    }

    /// The functions that `function` calls, each once.
    pub fn callees(&self, function: Stmt) -> impl Iterator<Item = Stmt> {
        self.neighbours(function, |function| &function.callees)
    }

    /// The functions that call `function`, each once.
    pub fn callers(&self, function: Stmt) -> impl Iterator<Item = Stmt> {
        self.neighbours(function, |function| &function.callers)
    }

    fn neighbours(&self, function: Stmt, list: fn(&Function) -> &[usize]) -> impl Iterator<Item = Stmt> {
        let others = self.positions.get(&function).into_iter().flat_map(move |&index| list(&self.functions[index]));
        others.map(|&other| self.functions[other].stmt)
    }

    /// Each function after those that it calls, cycles aside, with whether it is on a cycle.
    pub(crate) fn order(&self) -> Vec<(usize, bool)> {
        super::components::targets_first(self.functions.len(), |function| &self.functions[function].callees)
    }
}
