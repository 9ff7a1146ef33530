//! Orders a block in which a value may be used above its definition.

use kirin_core::__engine::IrInternals;
use kirin_core::{Block, Ir, StmtRef};
use rustc_hash::FxHashMap;

use crate::analysis::components::targets_first;

/// Whether each value of `block` is used only below its definition.
pub(crate) fn is_ordered(ir: &Ir, block: Block) -> bool {
    ir.early_users(block).next().is_none()
}

/// Whether rules may see through `stmt`. Any other statement, such as a register, cuts the cycles that pass through it.
pub(crate) fn is_combinational(stmt: StmtRef<'_>) -> bool {
    !stmt.is_unknown() && (stmt.has_structure() || stmt.is_pure())
}

/// The statements of `block`, each combinational one after what it uses, and whether it is on a cycle of such.
pub(crate) fn order(ir: &Ir, block: Block) -> Vec<(StmtRef<'_>, bool)> {
    let stmts: Vec<StmtRef<'_>> = ir.stmts(block).collect();
    let positions: FxHashMap<_, _> = stmts.iter().enumerate().map(|(index, stmt)| (stmt.id(), index)).collect();
    let uses = |stmt: &StmtRef<'_>| -> Vec<usize> {
        if !is_combinational(*stmt) {
            return Vec::new();
        }
        let operands = stmt.walk().flat_map(StmtRef::operands).filter(|&value| ir.has_value(value));
        operands.filter_map(|value| positions.get(&ir.defining_stmt(value)?.id()).copied()).collect()
    };
    let edges: Vec<Vec<usize>> = stmts.iter().map(uses).collect();
    let order = targets_first(stmts.len(), |index| &edges[index]);
    order.into_iter().map(|(index, is_cyclic)| (stmts[index], is_cyclic)).collect()
}
