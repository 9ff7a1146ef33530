//! The meaning of one statement, ready to be called.

#![allow(missing_docs, reason = "plumbing for generated code")]

use std::iter::Skip;

use smallvec::SmallVec;

use super::{Fault, Meaning};
use crate::entity::{Id, IdRange, ValueId};
use crate::statement::evaluation::{Chooser, Evaluation, Evaluator, miscount};
use crate::statement::field::Side;
use crate::statement::info::{AnyMeaning, flag};
use crate::statement::parts::Parts;
use crate::{Datum, Lookup, Statement, Type};

/// It puts no bound on `M`, so that a function which is no meaning is one error and not two.
pub struct MeaningOf<M> {
    make: fn() -> M,
    bind: fn(M, &Parts<'_>) -> Evaluator,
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
    MeaningOf { make, bind }
}

impl<M> AnyMeaning for MeaningOf<M> {
    fn bind(&self, parts: &Parts<'_>) -> Evaluator {
        (self.bind)((self.make)(), parts)
    }
}

/// A meaning with its statement's attributes read and its result types known.
pub struct Bound {
    evaluator: Evaluator,
    result_types: Box<[Type]>,
    by_lane: bool,
}

impl Bound {
    pub fn new(parts: &Parts<'_>, lookup: &dyn Lookup) -> Option<Self> {
        let evaluator = parts.info.meaning?.bind(parts);
        let results = parts.values(Side::Results).map(|result| lookup.ty(result));
        if results.clone().map(Type::element).any(|ty| ty.is_float() && ty.float_format().is_none()) {
            return None;
        }
        let by_lane = parts.info.has(flag::ELEMENTWISE) && results.clone().any(Type::is_shaped);
        let result_types = results.map(|ty| if by_lane { ty.element() } else { ty }.clone()).collect();
        Some(Self { evaluator, result_types, by_lane })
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
        match self.by_lane {
            true => self.evaluate_lanes(registers, slots, target, chooser),
            false => self.call(registers, slots, target, chooser),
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
        let mut evaluation = Evaluation { registers, slots, result_types: &self.result_types, target, chooser };
        (self.evaluator)(&mut evaluation)?;
        if evaluation.result_types.is_empty() { Ok(()) } else { Err(miscount()) }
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
            return self.call(registers, slots, target, chooser);
        };
        if shapes.any(|other| other != shape) {
            return Err(Fault::undefined("the operands differ in shape"));
        }
        let lane_slots: SmallVec<[ValueId; 4]> = IdRange::new(ValueId::new(0), slots.len()).collect();
        let mut lane = vec![Datum::Poison; slots.len() + self.result_types.len()];
        let mut columns = vec![Vec::new(); self.result_types.len()];
        for index in 0..shape.iter().fold(1u64, |count, &size| count.saturating_mul(size)) as usize {
            lane.iter_mut().zip(slots).for_each(|(own, &slot)| own.clone_from(registers[slot.index()].lane(index)));
            self.call(&mut lane, &lane_slots, slots.len(), chooser.as_deref_mut())?;
            let results = lane[slots.len()..].iter_mut().map(std::mem::take);
            columns.iter_mut().zip(results).for_each(|(column, result)| column.push(result));
        }
        for (register, lanes) in registers[target..].iter_mut().zip(columns) {
            *register = Datum::from_lanes(shape.clone(), lanes);
        }
        Ok(())
    }
}
