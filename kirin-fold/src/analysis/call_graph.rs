//! Which functions of a module call which.

use kirin_core::traits::{Call, Callable};
use kirin_core::{Stmt, StmtRef, SymbolTable};
use rustc_hash::FxHashMap;

pub(crate) struct Function {
    pub stmt: Stmt,
    /// The calls in its body that may be inlined, in order, each with the position of its callee.
    pub calls: Vec<(Stmt, usize)>,
    /// Every function that it calls, by position.
    callees: Vec<usize>,
    pub is_called: bool,
}

pub(crate) struct CallGraph {
    pub functions: Vec<Function>,
}

impl CallGraph {
    pub fn new(module: StmtRef<'_>) -> Self {
        let stmts: Vec<StmtRef<'_>> =
            module.children().filter(|stmt| stmt.is_isolated() && stmt.as_trait::<dyn Callable>().is_some()).collect();
        let symbols = SymbolTable::new(module);
        let positions: FxHashMap<_, _> = stmts.iter().enumerate().map(|(index, stmt)| (stmt.id(), index)).collect();
        let mut functions: Vec<Function> = stmts
            .iter()
            .map(|stmt| Function { stmt: stmt.id(), calls: Vec::new(), callees: Vec::new(), is_called: false })
            .collect();
        for (caller, function) in stmts.iter().enumerate() {
            for (stmt, call) in
                function.body().root().walk().filter_map(|stmt| Some((stmt, stmt.as_trait::<dyn Call>()?)))
            {
                let Some(&callee) = symbols.get(call.callee()).and_then(|callee| positions.get(&callee.id())) else {
                    continue;
                };
                functions[caller].callees.push(callee);
                // Inside an unknown statement the name may mean something else.
                if call.may_inline()
                    && function.body().has_stmt(stmt.id())
                    && !stmt.ancestors().any(StmtRef::is_unknown)
                {
                    functions[caller].calls.push((stmt.id(), callee));
                    functions[callee].is_called = true;
                }
            }
        }
        Self { functions }
    }

    /// Each function after those that it calls, cycles aside, with whether it is on a cycle. This is Tarjan's algorithm.
    pub fn callees_first(&self) -> Vec<(usize, bool)> {
        const DONE: usize = usize::MAX;
        let count = self.functions.len();
        // `low` is the earliest place on `open` that a function reaches, from 1; 0 before it is visited.
        let (mut low, mut open, mut order) = (vec![0; count], Vec::new(), Vec::with_capacity(count));
        for start in 0..count {
            let mut path = if low[start] == 0 { vec![(start, 0usize, 0)] } else { Vec::new() };
            while let Some((function, next, mut place)) = path.pop() {
                if next == 0 {
                    open.push(function);
                    (place, low[function]) = (open.len(), open.len());
                }
                let callees = &self.functions[function].callees;
                if let Some(previous) = next.checked_sub(1) {
                    low[function] = low[function].min(low[callees[previous]]);
                }
                if let Some(&callee) = callees.get(next) {
                    path.push((function, next + 1, place));
                    path.extend((low[callee] == 0).then_some((callee, 0, 0)));
                } else if low[function] == place {
                    let is_cycle = open.len() > place || callees.contains(&function);
                    for member in open.drain(place - 1..) {
                        low[member] = DONE;
                        order.push((member, is_cycle));
                    }
                }
            }
        }
        order
    }
}
