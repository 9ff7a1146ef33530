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
    // An id past the IR's own values is that of a staged one.
    let resolve = |built: &[ValueId], id: ValueId| match id.index().checked_sub(base) {
        Some(staged) => built[staged],
        None => id,
    };
    for mut step in plan.steps.drain(..) {
        for operand in &mut step.operands {
            *operand = resolve(&built, *operand);
        }
        let mut stmt = ir.insert_checked(root, step.kind, step.attributes, &step.operands, &step.types);
        if step.constant.is_some()
            && let Some(constants) = &mut constants
        {
            stmt = constants.hoist(ir, stmt)?;
        }
        built.extend(ir.stmt(stmt).results().map(|result| result.raw()));
    }
    let value = |id| Value::from_raw(ir.owner(), resolve(&built, id));
    Ok(plan.results.iter().map(|result| result.map(value)).collect())
}
