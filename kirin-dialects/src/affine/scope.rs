//! Which values may be a map's dimensions and symbols.
//!
//! A symbol keeps its value throughout the function's loops. A dimension may also follow their counters.

use kirin_core::prelude::*;
use kirin_core::traits::NeedsTopLevel;

use super::{Apply, DelinearizeIndex, For, LinearizeIndex, Parallel};
use crate::memref;

/// How many definitions are looked at for one value.
const REACH: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Symbol,
    /// It rests on an unknown statement, or lies too deep to tell.
    Unknown,
    Dim,
    Neither,
}

pub(super) fn role(ir: &Ir, value: Value) -> Role {
    trace(ir, value, &mut Vec::new())
}

/// Adds to `top` the values at the function's top level that `value` rests on.
fn trace(ir: &Ir, value: Value, top: &mut Vec<Value>) -> Role {
    let (mut pending, mut worst) = (vec![(value, false)], Role::Symbol);
    for _ in 0..REACH {
        let Some((value, needs_symbol)) = pending.pop() else { return worst };
        let holder = ir.defining_block(value).and_then(|block| ir.parent_stmt(ir.parent_region(block)));
        let own = match (ir.defining_stmt(value), holder) {
            (Some(maker), _) if maker.is_constant() => Role::Symbol,
            (_, Some(holder)) if holder == ir.root() => {
                top.push(value);
                Role::Symbol
            }
            (maker, holder) if holder.is_none_or(StmtRef::is_unknown) || maker.is_some_and(StmtRef::is_unknown) => {
                Role::Unknown
            }
            (Some(maker), _) if maker.regions().len() == 0 && maker.is_pure() => {
                let is_affine = maker.is::<Apply>() || maker.is::<LinearizeIndex>() || maker.is::<DelinearizeIndex>();
                pending.extend(maker.operands().map(|operand| (operand, needs_symbol || !is_affine)));
                let is_sure = is_affine || maker.is::<memref::Dim>() || maker.is_speculatable();
                if is_sure { Role::Symbol } else { Role::Unknown }
            }
            // MLIR looks at where the sizes of a local buffer come from.
            (Some(maker), _) if maker.is_removable() && memref::MemRef::of(ir, value).is_some() => Role::Unknown,
            (Some(maker), _) if maker.is_pure() => Role::Unknown,
            (None, Some(holder)) if !needs_symbol && (holder.is::<For>() || holder.is::<Parallel>()) => Role::Dim,
            _ => Role::Neither,
        };
        worst = worst.max(own);
    }
    top.push(value);
    worst.max(Role::Unknown)
}

/// Checks that `operands` are `dims` dimensions and then symbols.
pub(super) fn check_roles(ir: &Ir, operands: &[Value], dims: usize) -> Result<(), String> {
    operands.iter().enumerate().try_for_each(|(index, &operand)| match role(ir, operand) {
        Role::Neither => {
            Err(format!("input {index} of its map is neither a symbol nor made of the counters of affine loops"))
        }
        Role::Dim if index >= dims => {
            Err(format!("input {index} of its map is a symbol, so it cannot follow a loop's counter"))
        }
        _ => Ok(()),
    })
}

pub(super) const NEEDS_SYMBOLS: NeedsTopLevel = NeedsTopLevel(|stmt| {
    let carried = if stmt.is::<For>() { stmt.results().len() } else { 0 };
    let skipped = if stmt.regions().len() > 0 { 0 } else { 2 - stmt.results().len() };
    let mut top = Vec::new();
    for operand in stmt.operands().take(stmt.operands().len().saturating_sub(carried)).skip(skipped) {
        trace(stmt.ir(), operand, &mut top);
    }
    top
});
