//! Spells out splats, for a meaning that takes whole vectors or tensors.
//!
//! A splat is held as its one lane. That is all an elementwise meaning needs, but a sum or a transpose must not be able
//! to tell a splat from the same lanes written one by one.

use std::sync::{Mutex, PoisonError};

use super::Fault;
use crate::entity::Id;
use crate::statement::evaluation::{Client, Evaluator, Placement};
use crate::{Datum, Type, limits};

/// Calls a meaning with each splat expanded to all its lanes.
pub(super) struct SpelledOut {
    meaning: Box<dyn Evaluator>,
    operand_types: Box<[Type]>,
    /// The splat that each operand was last given, spelled out, so that a loop pays for it once.
    recent: Mutex<Vec<Datum>>,
}

impl Evaluator for SpelledOut {
    fn evaluate(
        &self,
        registers: &mut [Datum],
        placement: &Placement,
        client: Option<&mut Client<'_>>,
    ) -> Result<(), Fault> {
        let is_folding = client.as_ref().is_some_and(|client| client.is_folding);
        let most_lanes = if is_folding { limits::FOLDED_SPLAT_LANES } else { limits::RUN_SPLAT_LANES };
        let mut own = Vec::new();
        for (position, (operand, ty)) in placement.operands().iter().zip(&self.operand_types).enumerate() {
            own.push(self.spell_out(position, &registers[operand.index()], ty, most_lanes)?);
        }
        let own_placement = Placement::consecutive(own.len(), placement.result_count());
        own.resize(own_placement.results().end, Datum::Poison);
        self.meaning.evaluate(&mut own, &own_placement, client)?;
        registers[placement.results()].swap_with_slice(&mut own[own_placement.results()]);
        Ok(())
    }
}

impl SpelledOut {
    pub fn new(meaning: Box<dyn Evaluator>, operand_types: Box<[Type]>) -> Self {
        Self { meaning, operand_types, recent: Mutex::default() }
    }

    /// The operand at `position` as the meaning sees it. A splat of more than `most_lanes` is a fault.
    fn spell_out(&self, position: usize, operand: &Datum, ty: &Type, most_lanes: u64) -> Result<Datum, Fault> {
        if !ty.is_shaped() || operand.is_poison() {
            return Ok(operand.clone());
        }
        if let Datum::Lanes(lanes) = operand {
            // A constant whose lanes are all poison is plain poison, so a computed value must be too.
            let is_poison = !lanes.values().is_empty() && lanes.values().iter().all(Datum::is_poison);
            return Ok(if is_poison { Datum::Poison } else { operand.clone() });
        }
        // A dialect may hold a whole tensor in one object of its own.
        if matches!(operand, Datum::Object(_)) && !ty.element().holds(operand) {
            return Ok(operand.clone());
        }
        let (Some(shape), Some(count)) = (ty.static_shape(), ty.lane_count()) else {
            return Err(Fault::unsupported(format!("the shape of a splat of type `{ty}` is not known")));
        };
        if count > most_lanes {
            return Err(Fault::unsupported(format!(
                "a splat of type `{ty}` is too large to spell out for a meaning that does not take `KeepSplats`"
            )));
        }
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if recent.len() <= position {
            recent.resize(position + 1, Datum::Poison);
        }
        if recent[position].lanes().first() != Some(operand) {
            recent[position] = Datum::from_lanes(shape, vec![operand.clone(); count as usize]);
        }
        Ok(recent[position].clone())
    }
}
