//! The meaning of one statement, ready to be called.

#![allow(missing_docs, reason = "plumbing for generated code")]

use std::iter::Skip;

use smallvec::SmallVec;

use super::splats::Splats;
use super::{Fault, Meaning};
use crate::entity::{Id, IdRange, ValueId};
use crate::statement::evaluation::{Chooser, Evaluation, Evaluator, miscount};
use crate::statement::field::Side;
use crate::statement::info::{AnyMeaning, flag};
use crate::statement::parts::Parts;
use crate::{Datum, Lookup, Statement, Type, limits};

/// It puts no bound on `M`, so that a function which is no meaning is one error and not two.
pub struct MeaningOf<M> {
    make: fn() -> M,
    bind: fn(M, &Parts<'_>) -> Evaluator,
    keeps_splats: bool,
}

/// A wrong number of parameters stops compilation, at the caller.
#[track_caller]
pub const fn meaning<S: Statement, Signature, M: Meaning<S, Signature>>(make: fn() -> M) -> MeaningOf<M> {
    assert!(M::OPERANDS.1 >= S::OPERANDS.0, "this meaning has too few parameters; give it one for each operand");
    assert!(
        M::OPERANDS.0 <= S::OPERANDS.1,
        "this meaning has more parameters than the statement has operands; remove some"
    );
    let bind = |meaning: M, parts: &Parts<'_>| -> Evaluator {
        let statement = S::read(parts);
        Box::new(move |evaluation| meaning.evaluate(&statement, evaluation))
    };
    MeaningOf { make, bind, keeps_splats: M::KEEPS_SPLATS }
}

impl<M> AnyMeaning for MeaningOf<M> {
    fn bind(&self, parts: &Parts<'_>) -> Evaluator {
        (self.bind)((self.make)(), parts)
    }

    fn keeps_splats(&self) -> bool {
        self.keeps_splats
    }
}

/// A meaning with its statement's attributes read and its types known.
pub struct Bound {
    evaluator: Evaluator,
    operand_types: Box<[Type]>,
    result_types: Box<[Type]>,
    passing: Passing,
}

/// How operands reach a meaning.
enum Passing {
    /// As the registers hold them.
    AsHeld,
    /// One lane at a time, for an elementwise statement on vectors or tensors.
    LaneByLane,
    /// Whole, with each splat expanded to all its lanes.
    SpelledOut(Splats),
}

impl Bound {
    pub fn new(parts: &Parts<'_>, lookup: &dyn Lookup) -> Option<Self> {
        let meaning = parts.info.meaning?;
        let operands = parts.values(Side::Operands).map(|operand| lookup.ty(operand));
        let results = parts.values(Side::Results).map(|result| lookup.ty(result));
        if results.clone().map(Type::element).any(|ty| ty.is_float() && ty.float_format().is_none()) {
            return None;
        }
        let by_lane = parts.info.has(flag::ELEMENTWISE) && results.clone().any(Type::is_shaped);
        let passing = if by_lane {
            Passing::LaneByLane
        } else if operands.clone().any(Type::is_shaped) && !meaning.keeps_splats() {
            Passing::SpelledOut(Splats::default())
        } else {
            Passing::AsHeld
        };
        let as_seen = |ty: &Type| if by_lane { ty.element().clone() } else { ty.clone() };
        Some(Self {
            evaluator: meaning.bind(parts),
            operand_types: operands.map(as_seen).collect(),
            result_types: results.map(as_seen).collect(),
            passing,
        })
    }

    /// Reads the operands from the registers `slots`, and writes the results to those from `target` on.
    #[inline(always)]
    pub fn evaluate(
        &self,
        registers: &mut [Datum],
        slots: &[ValueId],
        target: usize,
        chooser: Option<&mut (dyn Chooser + '_)>,
    ) -> Result<(), Fault> {
        match &self.passing {
            Passing::AsHeld => self.call(registers, slots, target, chooser),
            Passing::LaneByLane => self.evaluate_lanes(registers, slots, target, chooser),
            Passing::SpelledOut(splats) => self.evaluate_spelled_out(splats, registers, slots, target, chooser),
        }
    }

    /// The results on `operands`.
    pub fn apply(
        &self,
        operands: impl IntoIterator<Item = Datum>,
        chooser: Option<&mut (dyn Chooser + '_)>,
    ) -> Result<Skip<smallvec::IntoIter<[Datum; 4]>>, Fault> {
        let mut registers: SmallVec<[Datum; 4]> = operands.into_iter().collect();
        let slots: SmallVec<[ValueId; 4]> = IdRange::new(ValueId::new(0), registers.len()).collect();
        registers.resize(slots.len() + self.result_types.len(), Datum::Poison);
        self.evaluate(&mut registers, &slots, slots.len(), chooser)?;
        Ok(registers.into_iter().skip(slots.len()))
    }

    #[inline(always)]
    fn call(
        &self,
        registers: &mut [Datum],
        slots: &[ValueId],
        target: usize,
        chooser: Option<&mut (dyn Chooser + '_)>,
    ) -> Result<(), Fault> {
        let mut evaluation = Evaluation {
            registers,
            slots,
            operand_types: &self.operand_types,
            result_types: &self.result_types,
            target,
            chooser,
        };
        (self.evaluator)(&mut evaluation)?;
        if evaluation.result_types.is_empty() { Ok(()) } else { Err(miscount()) }
    }

    #[inline(never)]
    fn evaluate_spelled_out(
        &self,
        splats: &Splats,
        registers: &mut [Datum],
        slots: &[ValueId],
        target: usize,
        chooser: Option<&mut (dyn Chooser + '_)>,
    ) -> Result<(), Fault> {
        let is_folding = chooser.as_ref().is_some_and(|chooser| chooser.is_folding());
        let most_lanes = if is_folding { limits::FOLDED_SPLAT_LANES } else { limits::RUN_SPLAT_LANES };
        let mut own = Vec::new();
        for (position, (slot, ty)) in slots.iter().zip(&self.operand_types).enumerate() {
            own.push(splats.spell_out(position, &registers[slot.index()], ty, most_lanes)?);
        }
        let own_slots: SmallVec<[ValueId; 4]> = IdRange::new(ValueId::new(0), slots.len()).collect();
        own.resize(slots.len() + self.result_types.len(), Datum::Poison);
        self.call(&mut own, &own_slots, slots.len(), chooser)?;
        registers[target..][..self.result_types.len()].swap_with_slice(&mut own[slots.len()..]);
        Ok(())
    }

    #[inline(never)]
    fn evaluate_lanes(
        &self,
        registers: &mut [Datum],
        slots: &[ValueId],
        target: usize,
        mut chooser: Option<&mut (dyn Chooser + '_)>,
    ) -> Result<(), Fault> {
        let mut shapes = slots.iter().filter_map(|&slot| registers[slot.index()].shape());
        let Some(shape) = shapes.next().map(<[u64]>::to_vec) else {
            // All operands are splats, so one lane gives every lane of the results.
            return self.call(registers, slots, target, chooser);
        };
        if shapes.any(|other| other != shape) {
            return Err(Fault::undefined("the operands differ in shape"));
        }
        let lane_slots: SmallVec<[ValueId; 4]> = IdRange::new(ValueId::new(0), slots.len()).collect();
        let mut lane = vec![Datum::Poison; slots.len() + self.result_types.len()];
        let mut columns = vec![Vec::new(); self.result_types.len()];
        let lane_count = shape.iter().fold(1u64, |count, &size| count.saturating_mul(size));
        for index in 0..lane_count as usize {
            for (own, &slot) in lane.iter_mut().zip(slots) {
                own.clone_from(registers[slot.index()].lane(index));
            }
            self.call(&mut lane, &lane_slots, slots.len(), chooser.as_deref_mut())?;
            for (column, result) in columns.iter_mut().zip(&mut lane[slots.len()..]) {
                column.push(std::mem::take(result));
            }
        }
        for (register, lanes) in registers[target..].iter_mut().zip(columns) {
            *register = Datum::from_lanes(shape.clone(), lanes);
        }
        Ok(())
    }
}
