//! Unrolls a loop with a region, whose induction variable takes known values.

use kirin_core::{Constant, Ir, Position, Result, Stmt, StmtRef, Value, ValueMap};

/// Replaces the loop by a copy of its body for each of `induction_values`. Tells whether it could.
pub(super) fn unroll(ir: &mut Ir, id: Stmt, induction_values: Vec<Constant>) -> Result<bool> {
    let Some(parts) = ir.stmt(id).as_counted_loop() else { return Ok(false) };
    let body = ir.parent_region(parts.body);
    let mut carried: Vec<Value> = parts.initial.collect();
    for induction_value in induction_values {
        carried.insert(0, ir.emit(Position::Before(id), induction_value)?);
        let copy = ir.copy_region(body, &mut ValueMap::new())?;
        let Some(block) = ir.entry_block(copy) else { return Ok(false) };
        let Some(last) = ir.last_stmt(block).map(StmtRef::id) else { return Ok(false) };
        ir.inline_block(block, Position::Before(id), &carried)?;
        carried = ir.stmt(last).operands().collect();
        ir.delete(last)?;
    }
    debug_assert_eq!(carried.len(), ir.stmt(id).results().len());
    ir.replace(id, &carried)?;
    Ok(true)
}
