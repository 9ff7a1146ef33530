//! Puts a plan into the IR.

use kirin_core::__engine::{Id, IrInternals, ValueId, ValueInternals};
use kirin_core::{Ir, Result, Stmt, Value};
use smallvec::SmallVec;

use super::constants::Constants;
use super::plan::Plan;

/// Builds a plan's statements before `root`, and gives what replaces each of its results.
pub(crate) fn insert_plan(
    ir: &mut Ir,
    root: Stmt,
    plan: &mut Plan,
    mut constants: Option<&mut Constants>,
) -> Result<SmallVec<[Option<Value>; 2]>> {
    let base = ir.value_capacity();
    let mut built: SmallVec<[ValueId; 4]> = SmallVec::new();
    let resolve = |built: &[ValueId], id: ValueId| id.index().checked_sub(base).map_or(id, |staged| built[staged]);
    for mut step in plan.steps.drain(..) {
        step.operands.iter_mut().for_each(|operand| *operand = resolve(&built, *operand));
        let mut stmt = ir.insert_checked(root, step.kind, step.attributes, &step.operands, &step.types);
        if let Some(constants) = constants.as_deref_mut().filter(|_| step.constant.is_some()) {
            stmt = constants.settle(ir, stmt)?;
        }
        built.extend(ir.stmt(stmt).results().map(|result| result.raw()));
    }
    Ok(plan
        .results
        .iter()
        .map(|index| index.map(|index| Value::from_raw(ir.owner(), resolve(&built, index))))
        .collect())
}
