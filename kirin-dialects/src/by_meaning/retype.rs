//! Types that are stored as others, and the standard statements that only hold such values.

use kirin_core::{Result, Signedness};
use kirin_fold::prelude::*;

use super::standard_dialect;
use crate::memref::{Global, MemRef};

/// What lowering by meaning makes of a type: its storage, with no sign, also as the element of a vector, tensor or
/// memref.
pub fn lowered_type(ty: &Type) -> Type {
    if let Some(memref) = ty.downcast_ref::<MemRef>() {
        return memref.clone().with_element(lowered_type(memref.element())).into();
    }
    let storage = ty.storage();
    if storage.is_shaped() {
        return storage.with_element(lowered_type(storage.element()));
    }
    match (storage.signedness(), storage.int_width()) {
        (Some(Signedness::Signed | Signedness::Unsigned), Some(width)) => Type::int(width),
        _ => storage.clone(),
    }
}

/// Whether `stmt` holds or moves values of a type that changes, whatever they are.
pub(super) fn is_needed(stmt: StmtRef<'_>) -> bool {
    let changes = |ty: &Type| lowered_type(ty) != *ty;
    if let Some(global) = stmt.cast::<Global>() {
        return changes(&global.ty);
    }
    let only_moves = matches!(standard_dialect(stmt), Some("memref" | "vector" | "ub" | "affine" | "arith"))
        || stmt.is::<crate::support::freeze::Freeze>();
    let mut values = stmt.own_operands().chain(stmt.results());
    only_moves
        && stmt.regions().len() == 0
        && !stmt.is_terminator()
        && !stmt.has_trait::<traits::AnyTypes>()
        && values.any(|value| changes(stmt.ir().ty(value)))
        && (!stmt.is::<crate::arith::Constant>() || super::number_constant(stmt).is_some())
}

/// Replaces the current statement by the same on lowered types.
pub(super) fn rebuild(ir: &mut Rewriter<'_>) -> Result<()> {
    let stmt = ir.current();
    if let Some(global) = stmt.cast::<Global>() {
        let mut new = stmt.to_draft().with_attribute("type", &lowered_type(&global.ty));
        if let Some(Attr::Constant(cells)) = &global.initial_value {
            new = new.with_attribute("initial_value", &Constant::new(lowered_type(cells.ty()), cells.datum().clone()));
        }
        return ir.replace_with(new).map(drop);
    }
    if let Some(constant) = super::number_constant(stmt) {
        return super::replace_by_constant(ir, constant);
    }
    // The copy is changed in place, since a draft cannot keep its operands' groups while they are replaced.
    let operands: Vec<Value> = stmt.operands().collect();
    let here = ir.here();
    let draft = stmt.to_draft();
    let mut converted = Vec::new();
    for operand in operands {
        converted.extend(ir.converted(operand)?);
    }
    let new = ir.insert(here, draft)?;
    for (index, operand) in converted.into_iter().enumerate() {
        ir.set_operand(new, index, operand);
    }
    let results: Vec<Value> = ir.stmt(new).results().collect();
    for &result in &results {
        let ty = lowered_type(ir.ty(result));
        ir.set_type(result, ty);
    }
    ir.replace_with_values(&results)
}
