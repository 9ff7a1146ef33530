//! Bit-tracking dead-code elimination (BDCE): skips the statements that change only bits which nothing looks at.
//!
//! A result is replaced by a constant, or by a value that it is made from, if the two agree in every demanded bit. The
//! other bits then change, so flags such as `nsw` on the statements that see them may no longer hold, and are dropped.

use kirin_core::{Ir, Position, Result, Value};
use rustc_hash::FxHashSet;

use crate::cfg::DominatorWalk;
use crate::{DemandedBits, KnownBits, Optimizer};

/// Tells whether any statement was skipped.
pub(super) fn run(ir: &mut Ir, walk: &DominatorWalk, optimizer: &Optimizer) -> Result<bool> {
    if walk.has_early_uses() {
        return Ok(false);
    }
    let demanded = optimizer.demanded_bits(ir, walk);
    // Each fact is first asked for after all that it follows from has been changed.
    let facts = optimizer.facts();
    let mut changed = FxHashSet::default();
    for id in walk.stmts() {
        let stmt = ir.stmt(id);
        let Some(result) = stmt.results().next() else { continue };
        if stmt.is_constant() || stmt.has_structure() || !stmt.is_pure() {
            continue;
        }
        let Some(wanted) = demanded.part_of(result) else { continue };
        let bits: KnownBits = facts.of(ir, result);
        let is_known = (wanted & bits.maybe_ones() & bits.maybe_zeros()).is_zero() && !ir.ty(result).is_shaped();
        let replacement = if is_known && let Some(constant) = ir.ty(result).constant(bits.known_ones().into()) {
            ir.emit(Position::Before(id), constant).ok()
        } else {
            demanded.bypass(stmt, &facts).filter(|&other| ir.ty(other) == ir.ty(result))
        };
        if let Some(replacement) = replacement {
            drop_poison_attributes(ir, &demanded, result, &mut changed)?;
            ir.replace_uses(result, replacement)?;
        }
    }
    Ok(!changed.is_empty())
}

/// Takes the attributes that add poison from all that can see the undemanded bits of `value`.
fn drop_poison_attributes(
    ir: &mut Ir,
    demanded: &DemandedBits<'_>,
    value: Value,
    changed: &mut FxHashSet<Value>,
) -> Result<()> {
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        if !changed.insert(value) {
            continue;
        }
        pending.extend(demanded.receivers(value));
        for user in ir.uses(value).map(|found| found.stmt.id()).collect::<Vec<_>>() {
            // A result whose bits are all demanded does not change.
            if !ir.stmt(user).has_structure() {
                pending.extend(ir.stmt(user).results().filter(|&result| demanded.part_of(result).is_some()));
            }
            ir.drop_poison_attributes(user)?;
        }
    }
    Ok(())
}
