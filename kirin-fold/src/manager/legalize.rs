//! Restores, after a pass, what a statement demands of its operands beyond their types.

use std::sync::Mutex;

use kirin_core::__engine::{GroupInternals, IrInternals};
use kirin_core::{Ir, Result, Stmt};

use crate::Rewriter;
use crate::analysis::facts::{FactCache, FactTables};

/// Mends a statement that has become invalid because an operand was replaced by an equal value. List it
/// in `traits(..)`.
///
/// No pass can know every such demand: that a loop's step is not the constant 0, say, or that an index is an affine
/// symbol. So the function is called on each such statement after every pass that made an edit. It must leave a valid
/// statement alone, and may only refine.
#[derive(Clone, Copy, Debug)]
pub struct Legalize(pub fn(&mut Rewriter<'_>) -> Result<()>);

/// Legalizes the statements that `ir` stores itself.
pub(crate) fn run(ir: &mut Ir, tables: &FactTables) -> Result<()> {
    if !has_demanding_statement(ir) {
        return Ok(());
    }
    // Mending one statement can break its users. They nearly always come later in the walk.
    loop {
        let mut pending: Vec<(Stmt, Legalize)> = Vec::new();
        collect(ir.root(), &mut pending);
        let before = ir.stamp().any;
        for (stmt, Legalize(mend)) in pending {
            if ir.has_stmt(stmt) {
                let mut facts = FactCache::new(tables);
                mend(&mut Rewriter { ir, stmt, facts: Mutex::new(&mut facts), lowering: None })?;
            }
        }
        if ir.stamp().any == before {
            return Ok(());
        }
    }
}

/// Legalizes `ir` and every function in it.
pub(crate) fn run_everywhere(ir: &mut Ir, tables: &FactTables) -> Result<()> {
    for nested in ir.nested_mut() {
        run_everywhere(nested, tables)?;
    }
    run(ir, tables)
}

/// It asks once for each kind of statement, which is much quicker than a walk.
fn has_demanding_statement(ir: &Ir) -> bool {
    let kinds = ir.group().kinds();
    let mut is_seen = vec![false; kinds.len()];
    for kind in ir.stored_kinds().map(usize::from) {
        if !std::mem::replace(&mut is_seen[kind], true) && kinds[kind].info.get_trait::<Legalize>().is_some() {
            return true;
        }
    }
    false
}

fn collect(parent: kirin_core::StmtRef<'_>, pending: &mut Vec<(Stmt, Legalize)>) {
    for stmt in parent.children() {
        if let Some(&legalize) = stmt.get_trait::<Legalize>()
            && !stmt.has_unknown_properties()
        {
            pending.push((stmt.id(), legalize));
        }
        if stmt.has_structure() && !stmt.is_isolated() {
            collect(stmt, pending);
        }
    }
}
