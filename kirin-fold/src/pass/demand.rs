//! Skips the statements that change only bits which nothing looks at.

use kirin_core::__private::methods::*;
use kirin_core::{Ir, Position, Result, Value};
use rustc_hash::FxHashSet;

use crate::KnownBits;
use crate::analysis::demand::Demand;
use crate::analysis::facts::FactCache;
use crate::analysis::schedule::Schedule;
use crate::graph::Graph;
use crate::run::setup::Setup;

/// Tells whether any was skipped.
pub(super) fn run(ir: &mut Ir, setup: &Setup) -> Result<bool> {
    let schedule = Schedule::new(ir);
    if !schedule.unordered.is_empty() {
        return Ok(false);
    }
    let demand = Demand::of(ir, &schedule, &setup.demands, &FactCache::new(&setup.facts));
    // Each fact is first asked for after all that it follows from has been changed.
    let (facts, mut changed) = (FactCache::new(&setup.facts), FxHashSet::default());
    for stmt in schedule.stmts() {
        let view = ir.stmt(stmt);
        let Some(result) =
            view.results().next().filter(|_| !view.is_constant() && !view.has_structure() && view.is_pure())
        else {
            continue;
        };
        let Some(wanted) = demand.part_of(result) else { continue };
        let bits: KnownBits = facts.get(Graph::Ir(ir), result);
        let is_known = (wanted & bits.maybe_ones() & bits.maybe_zeros()).is_zero() && !ir.ty(result).is_shaped();
        let other = match ir.ty(result).constant(bits.known_ones().into()).filter(|_| is_known) {
            Some(constant) => ir.emit(Position::Before(stmt), constant).ok(),
            None => setup.demands.instead(view, wanted, &facts).filter(|&other| ir.ty(other) == ir.ty(result)),
        };
        if let Some(other) = other {
            drop_promises(ir, &demand, result, &mut changed)?;
            ir.replace_uses(result, other)?;
        }
    }
    Ok(!changed.is_empty())
}

/// Takes the attributes that add poison from all that can see the unwanted bits of `value`.
fn drop_promises(ir: &mut Ir, demand: &Demand, value: Value, changed: &mut FxHashSet<Value>) -> Result<()> {
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        if !changed.insert(value) {
            continue;
        }
        pending.extend(demand.receivers.get(&value).into_iter().flatten());
        for user in ir.uses(value).map(|found| found.stmt.id()).collect::<Vec<_>>() {
            let (view, info) = (ir.stmt(user), ir.stmt(user).info());
            pending.extend(view.results().filter(|&result| !view.has_structure() && demand.part_of(result).is_some()));
            if info.adds_poison(view.attributes()) {
                info.adding_poison
                    .iter()
                    .try_for_each(|&index| ir.set_attribute(user, info.attributes[index].name, None))?;
            }
        }
    }
    Ok(())
}
