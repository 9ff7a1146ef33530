//! The meaning of one statement, ready to be called.

#![allow(missing_docs, reason = "plumbing for generated code")]

use std::iter::Skip;
use std::panic::Location;

use smallvec::SmallVec;

use super::lanes::LaneByLane;
use super::splats::SpelledOut;
use super::{Fault, Meaning};
use crate::statement::evaluation::{Chooser, Client, Evaluation, Evaluator, MeaningTypes, Placement};
use crate::statement::field::Side;
use crate::statement::info::{AnyMeaning, flag};
use crate::statement::parts::Parts;
use crate::{Datum, Lookup, Statement, Type};

/// It puts no bound on `M`, so that a function which is no meaning is one error and not two.
pub struct MeaningOf<M> {
    make: fn() -> M,
    bind: fn(M, &Parts<'_>, MeaningTypes) -> Box<dyn Evaluator>,
    keeps_splats: bool,
    location: &'static Location<'static>,
}

/// A wrong number of parameters stops compilation, at the caller.
#[track_caller]
pub const fn meaning<S: Statement, Signature, M: Meaning<S, Signature>>(make: fn() -> M) -> MeaningOf<M> {
    assert!(M::OPERANDS.1 >= S::OPERANDS.0, "this meaning has too few parameters; give it one for each operand");
    assert!(
        M::OPERANDS.0 <= S::OPERANDS.1,
        "this meaning has more parameters than the statement has operands; remove some"
    );
    let bind = |meaning: M, parts: &Parts<'_>, types: MeaningTypes| -> Box<dyn Evaluator> {
        let statement = S::read(parts);
        let call = move |evaluation: Evaluation<'_, '_>| meaning.evaluate(&statement, evaluation);
        Box::new(Compiled { call, types })
    };
    MeaningOf { make, bind, keeps_splats: M::KEEPS_SPLATS, location: Location::caller() }
}

impl<M> AnyMeaning for MeaningOf<M> {
    fn bind(&self, parts: &Parts<'_>, types: MeaningTypes) -> Box<dyn Evaluator> {
        (self.bind)((self.make)(), parts, types)
    }

    fn keeps_splats(&self) -> bool {
        self.keeps_splats
    }

    fn location(&self) -> &'static Location<'static> {
        self.location
    }
}

/// The one function that is compiled for a meaning. A boxed closure would have three.
struct Compiled<F> {
    call: F,
    types: MeaningTypes,
}

impl<F: Fn(Evaluation<'_, '_>) -> Result<(), Fault> + Send + Sync> Evaluator for Compiled<F> {
    fn evaluate(
        &self,
        registers: &mut [Datum],
        placement: &Placement,
        client: Option<&mut Client<'_>>,
    ) -> Result<(), Fault> {
        (self.call)(Evaluation::new(registers, placement, &self.types, client))
    }
}

/// A meaning with its statement's attributes read and its types known.
pub struct Bound {
    evaluator: Box<dyn Evaluator>,
    result_count: usize,
}

impl Bound {
    pub fn new(parts: &Parts<'_>, lookup: &dyn Lookup) -> Option<Self> {
        let meaning = parts.info.meaning?;
        let operands = parts.values(Side::Operands).map(|operand| lookup.ty(operand));
        let results = parts.values(Side::Results).map(|result| lookup.ty(result));
        if results.clone().map(Type::element).any(|ty| ty.is_float() && ty.float_format().is_none()) {
            return None;
        }
        let result_count = results.len();
        let is_by_lane = parts.info.has(flag::ELEMENTWISE) && results.clone().any(Type::is_shaped);
        let types_of = |side| {
            let values = parts.values(side);
            // Sized exactly, since `collect` would allocate more and then shrink it.
            let mut types = Vec::with_capacity(values.len());
            for value in values {
                let ty = lookup.ty(value);
                types.push(if is_by_lane { ty.element() } else { ty }.clone());
            }
            types.into_boxed_slice()
        };
        let types = MeaningTypes { operands: types_of(Side::Operands), results: types_of(Side::Results) };

        let mut evaluator = meaning.bind(parts, types);
        if is_by_lane {
            evaluator = Box::new(LaneByLane(evaluator));
        } else if operands.clone().any(Type::is_shaped) && !meaning.keeps_splats() {
            evaluator = Box::new(SpelledOut::new(evaluator, operands.cloned().collect()));
        }
        Some(Self { evaluator, result_count })
    }

    /// Reads the operands from `registers`, and writes the results to them.
    #[inline(always)]
    pub fn evaluate(
        &self,
        registers: &mut [Datum],
        placement: &Placement,
        chooser: Option<&mut (dyn Chooser + '_)>,
    ) -> Result<(), Fault> {
        let mut client = chooser.map(|chooser| Client { is_folding: chooser.is_folding(), chooser });
        self.evaluator.evaluate(registers, placement, client.as_mut())
    }

    /// The results on `operands`.
    pub fn apply(
        &self,
        operands: impl IntoIterator<Item = Datum>,
        chooser: Option<&mut (dyn Chooser + '_)>,
    ) -> Result<Skip<smallvec::IntoIter<[Datum; 4]>>, Fault> {
        let mut registers: SmallVec<[Datum; 4]> = operands.into_iter().collect();
        let placement = Placement::consecutive(registers.len(), self.result_count);
        registers.resize(placement.results().end, Datum::Poison);
        self.evaluate(&mut registers, &placement, chooser)?;
        Ok(registers.into_iter().skip(placement.first_result()))
    }
}
