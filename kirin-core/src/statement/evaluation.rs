//! One call of a meaning: where its operands come from, and where its results go.

#![allow(missing_docs, reason = "plumbing for generated code")]

use crate::entity::{Id, ValueId};
use crate::source::fault::Fault;
use crate::{Datum, Type};

/// Resolves the nondeterminism of a meaning. Only the checker and the provers take other than the first choice.
pub trait Chooser {
    fn index_below(&mut self, count: usize) -> usize;
    fn any_value(&mut self, ty: &Type, first: Datum) -> Datum;

    /// Whether the program is being optimized rather than run.
    fn is_folding(&self) -> bool {
        true
    }
}

/// A meaning, with its statement's struct read.
pub type Evaluator = Box<dyn Fn(&mut Evaluation<'_, '_>) -> Result<(), Fault> + Send + Sync>;

pub struct Evaluation<'a, 'c> {
    pub(crate) registers: &'a mut [Datum],
    /// The registers of the operands that are still to be taken.
    pub(crate) slots: &'a [ValueId],
    pub(crate) operand_types: &'a [Type],
    /// The types of the results that are still to be given.
    pub(crate) result_types: &'a [Type],
    /// The register of the next result.
    pub(crate) target: usize,
    pub(crate) chooser: Option<&'a mut (dyn Chooser + 'c)>,
}

#[cold]
pub(crate) fn miscount() -> Fault {
    Fault::unsupported("its meaning gave the wrong number of results")
}

impl Evaluation<'_, '_> {
    #[inline(always)]
    pub(crate) fn is_folding(&self) -> bool {
        self.chooser.as_ref().is_some_and(|chooser| chooser.is_folding())
    }

    #[inline(always)]
    pub(crate) fn next_operand(&mut self) -> Result<&Datum, Fault> {
        let (slot, rest) = self.slots.split_first().ok_or_else(|| Fault::unsupported("an operand is missing"))?;
        self.slots = rest;
        Ok(&self.registers[slot.index()])
    }

    #[inline(always)]
    pub(crate) fn next_result(&mut self) -> Result<&mut Datum, Fault> {
        let (_, rest) = self.result_types.split_first().ok_or_else(miscount)?;
        self.result_types = rest;
        self.target += 1;
        Ok(&mut self.registers[self.target - 1])
    }

    pub(crate) fn give_poison(&mut self) {
        let remaining = std::mem::take(&mut self.result_types);
        self.registers[self.target..][..remaining.len()].fill(Datum::Poison);
    }
}
