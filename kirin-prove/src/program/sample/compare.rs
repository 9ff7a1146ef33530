//! Whether one run on plain values refines another.

use kirin_core::__prover::{NanEquality, common_lanes, lane_refines};
use kirin_core::{Datum, Type};

use super::describe;
use super::memory::Shown;
use crate::program::behaviour::{Behaviour, Event, Observation, Snapshot};
use crate::program::content::is_always;

pub enum Comparison {
    /// As far as both were followed.
    Same,
    /// With what a reader would not see from the first events and the results.
    Differs(Option<String>),
    /// They differ, but the old version may allow that.
    Unclear,
}

pub fn compare(old: &Behaviour, new: &Behaviour) -> Comparison {
    let mut comparer = Comparer { has_loose_difference: false };
    match comparer.behaviours(old, new) {
        Ok(()) if comparer.has_loose_difference => Comparison::Unclear,
        Ok(()) => Comparison::Same,
        Err(Mismatch::Unclear) => Comparison::Unclear,
        Err(Mismatch::Certain(_)) if old.is_loose || old.has_unknown_data || new.has_unknown_data => {
            Comparison::Unclear
        }
        Err(Mismatch::Certain(detail)) => Comparison::Differs(detail),
    }
}

enum Mismatch {
    Certain(Option<String>),
    /// From here on the two runs do not get the same inputs.
    Unclear,
}

struct Comparer {
    /// Whether a value differs that could have been another.
    has_loose_difference: bool,
}

impl Comparer {
    fn behaviours(&mut self, old: &Behaviour, new: &Behaviour) -> Result<(), Mismatch> {
        for (number, (old, new)) in old.events.iter().zip(&new.events).enumerate() {
            self.events(number, old, new)?;
        }
        let new_is_cut_off = is_always(&new.cut_off);
        let miscount = || format!("there are {} events before, and {} after", old.events.len(), new.events.len());
        if new.events.len() < old.events.len() && !new_is_cut_off {
            return Err(Mismatch::Certain(Some(miscount())));
        }
        if is_always(&old.undefined) || is_always(&old.cut_off) {
            return Ok(());
        }
        if new.events.len() > old.events.len() {
            return Err(Mismatch::Certain(Some(miscount())));
        }
        if new_is_cut_off {
            return Ok(());
        }
        if is_always(&new.undefined) || is_always(&old.raised) != is_always(&new.raised) {
            return Err(Mismatch::Certain(None));
        }
        if !self.values_agree(&old.results, &new.results)? {
            return Err(Mismatch::Certain(None));
        }
        memories("at the end", &old.results, &new.results)
    }

    fn events(&mut self, number: usize, old: &Event, new: &Event) -> Result<(), Mismatch> {
        if !are_compatible(&old.operands.types, &new.operands.types)
            || !are_compatible(&old.result_types, &new.result_types)
        {
            let signature = |event: &Event| Type::function(event.operands.types.clone(), event.result_types.clone());
            let detail = format!("event {number} has the type {} before, and {} after", signature(old), signature(new));
            return Err(Mismatch::Certain(Some(detail)));
        }
        if old.name != new.name || !self.values_agree(&old.operands, &new.operands)? {
            let detail =
                format!("event {number} is {} before, and {} after", describe::event(old), describe::event(new));
            return Err(Mismatch::Certain(if number < describe::MOST_EVENTS { None } else { Some(detail) }));
        }
        memories(&format!("at event {number}"), &old.operands, &new.operands)?;
        if old.result_types == new.result_types { Ok(()) } else { Err(Mismatch::Unclear) }
    }

    fn values_agree(&mut self, old: &Observation, new: &Observation) -> Result<bool, Mismatch> {
        if old.values.len() != new.values.len() {
            return Ok(false);
        }
        for (old, new) in old.values.iter().zip(&new.values) {
            if refines(&old.datum, &new.datum)? {
                continue;
            }
            if !old.is_loose {
                return Ok(false);
            }
            // Which buffer is shown decides what the outside can reach.
            if matches!(old.datum, Datum::Object(_)) {
                return Err(Mismatch::Unclear);
            }
            self.has_loose_difference = true;
        }
        Ok(true)
    }
}

fn are_compatible(old: &[Type], new: &[Type]) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| old.is_compatible_with(new))
}

/// Whether `new` may take the place of `old`: each lane is the same, or was poison. A NaN may take the place of any
/// other.
fn refines(old: &Datum, new: &Datum) -> Result<bool, Mismatch> {
    let Some(lanes) = common_lanes(old, new) else { return Ok(false) };
    for lane in 0..lanes {
        let old = old.lane(lane);
        let new = new.lane(lane);
        // The outside now reaches more than it did.
        if old.is_poison() && new.downcast_ref::<Shown>().is_some_and(|shown| shown.reveals_buffer) {
            return Err(Mismatch::Unclear);
        }
        if !lane_refines::<bool>(new, old, NanEquality::AnyPayload) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn memories(when: &str, old: &Observation, new: &Observation) -> Result<(), Mismatch> {
    for (name, old) in &old.memory {
        // Only a private global can be missing, which a pass may delete.
        if let Some(new) = new.memory.get(name)
            && let Some(difference) = buffers(name, old, new)?
        {
            return Err(Mismatch::Certain(Some(format!("{when}, {difference}"))));
        }
    }
    Ok(())
}

/// The first difference between two states of a buffer.
fn buffers(name: &str, old: &Snapshot, new: &Snapshot) -> Result<Option<String>, Mismatch> {
    let (old_cells, new_cells) = match (&old.cells, &new.cells) {
        (Some(old_cells), Some(new_cells)) => (old_cells, new_cells),
        (None, _) => return Ok(None),
        // A buffer on the stack dies when its function returns, which a run sees only once that is inlined into a
        // scope.
        (Some(_), None) if old.is_local => return Ok(None),
        (Some(_), None) => return Ok(Some(format!("{name} is freed, but only after"))),
    };
    let mut indices: Vec<u64> = old_cells.written.keys().chain(new_cells.written.keys()).copied().collect();
    if old_cells.pattern != new_cells.pattern {
        // So many cells are enough to include some that neither has written.
        let enough = indices.len() + old_cells.pattern.len().max(new_cells.pattern.len());
        indices.extend(0..enough as u64);
    }
    indices.retain(|&index| index < old.length.min(new.length));
    indices.sort_unstable();
    for index in indices {
        let old_cell = old_cells.get(index);
        let new_cell = new_cells.get(index);
        if !refines(old_cell, new_cell)? {
            let place = if old.length == 1 { name.to_owned() } else { format!("cell {index} of {name}") };
            return Ok(Some(format!("{place} holds {old_cell} before, and {new_cell} after")));
        }
    }
    Ok(None)
}
