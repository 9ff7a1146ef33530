//! One call of a meaning: where its operands come from, and where its results go.
//!
//! Each meaning is compiled once, into an [`Evaluator`]. All that is known before the call is behind a pointer, so the
//! arguments fit the machine's registers. The [`Evaluation`] is local to that function and its methods are inlined, so
//! its counters are constants, and a meaning of fixed arity reads and writes the interpreter's registers directly.

#![allow(missing_docs, reason = "plumbing for generated code")]

use smallvec::SmallVec;

use crate::entity::{Id, IdRange, ValueId};
use crate::source::fault::Fault;
use crate::{Datum, Type};

/// Resolves the nondeterminism of a meaning. Only the checker and the provers take other than the first choice.
pub trait Chooser {
    fn index_below(&mut self, count: usize) -> usize;
    fn any_value(&mut self, ty: &Type, first: Datum) -> Datum;

    /// Whether a float whose sign is open gets the other one.
    fn flips_sign(&mut self) -> bool {
        self.index_below(2) == 1
    }

    /// Whether the program is being optimized rather than run.
    fn is_folding(&self) -> bool {
        true
    }
}

/// Who evaluates a meaning, if that is not a plain run.
pub struct Client<'a> {
    pub(crate) chooser: &'a mut dyn Chooser,
    pub(crate) is_folding: bool,
}

/// A meaning, with its statement's struct read and its types known.
pub trait Evaluator: Send + Sync {
    fn evaluate(
        &self,
        registers: &mut [Datum],
        placement: &Placement,
        client: Option<&mut Client<'_>>,
    ) -> Result<(), Fault>;
}

/// The types of a statement as its meaning sees them: those of one lane, if it is called for each.
pub struct MeaningTypes {
    pub(crate) operands: Box<[Type]>,
    pub(crate) results: Box<[Type]>,
}

/// The registers of a statement's operands and results.
#[derive(Debug)]
pub struct Placement {
    /// The first of `operands` again, where one load reaches them. One that is missing is [`Id::NONE`], which is
    /// no register.
    leading: [ValueId; 3],
    /// The other results follow it.
    first_result: u32,
    result_count: usize,
    operands: SmallVec<[ValueId; 4]>,
}

impl Placement {
    pub fn new(operands: &[ValueId], first_result: usize, result_count: usize) -> Self {
        let leading = std::array::from_fn(|position| operands.get(position).copied().unwrap_or(ValueId::NONE));
        Self { leading, first_result: first_result as u32, result_count, operands: SmallVec::from_slice(operands) }
    }

    /// The operands from register 0 on, and the results after them.
    pub fn consecutive(operand_count: usize, result_count: usize) -> Self {
        let operands: SmallVec<[ValueId; 4]> = IdRange::new(ValueId::new(0), operand_count).collect();
        Self::new(&operands, operand_count, result_count)
    }

    #[inline(always)]
    pub(crate) fn operands(&self) -> &[ValueId] {
        &self.operands
    }

    #[inline(always)]
    pub(crate) fn results(&self) -> std::ops::Range<usize> {
        self.first_result()..self.first_result() + self.result_count
    }

    #[inline(always)]
    pub(crate) fn first_result(&self) -> usize {
        self.first_result as usize
    }

    #[inline(always)]
    pub(crate) fn result_count(&self) -> usize {
        self.result_count
    }

    /// What the operand at `position` holds.
    #[inline(always)]
    pub(crate) fn operand<'a>(&self, registers: &'a [Datum], position: usize) -> Option<&'a Datum> {
        let register = match self.leading.get(position) {
            Some(register) => register,
            None => self.operands.get(position)?,
        };
        registers.get(register.index())
    }

    #[cold]
    #[inline(never)]
    fn poison_results(&self, registers: &mut [Datum]) {
        registers[self.results()].fill(Datum::Poison);
    }
}

pub struct Evaluation<'a, 'c> {
    pub(crate) registers: &'a mut [Datum],
    pub(crate) placement: &'a Placement,
    pub(crate) types: &'a MeaningTypes,
    pub(crate) client: Option<&'a mut Client<'c>>,
    operands_taken: usize,
    results_given: usize,
    word_width: u32,
}

#[cold]
#[inline(never)]
fn wrong_result_count() -> Fault {
    Fault::unsupported("its meaning gave the wrong number of results")
}

#[cold]
#[inline(never)]
fn missing_operand() -> Fault {
    Fault::unsupported("an operand is missing")
}

impl<'a, 'c> Evaluation<'a, 'c> {
    #[inline(always)]
    pub(crate) fn new(
        registers: &'a mut [Datum],
        placement: &'a Placement,
        types: &'a MeaningTypes,
        client: Option<&'a mut Client<'c>>,
    ) -> Self {
        Self { registers, placement, types, client, operands_taken: 0, results_given: 0, word_width: 0 }
    }

    #[inline(always)]
    pub(crate) fn is_folding(&self) -> bool {
        matches!(self.client, Some(Client { is_folding: true, .. }))
    }

    #[inline(always)]
    pub(crate) fn operands_left(&self) -> usize {
        self.placement.operands.len() - self.operands_taken
    }

    #[inline(always)]
    pub(crate) fn take_operand(&mut self) -> Result<&Datum, Fault> {
        let Some(operand) = self.placement.operand(self.registers, self.operands_taken) else {
            return Err(missing_operand());
        };
        self.operands_taken += 1;
        Ok(operand)
    }

    /// The bits of the next operand, if it is an integer of at most 64 bits, with the width that all such
    /// operands share.
    ///
    /// It gives the first operand's width each time, so that the compiler knows that they agree.
    #[inline(always)]
    pub(crate) fn take_word(&mut self) -> Option<(u32, u64)> {
        let (width, bits) = self.placement.operand(self.registers, self.operands_taken)?.as_word()?;
        if self.operands_taken == 0 {
            self.word_width = width;
        }
        self.operands_taken += 1;
        if width == self.word_width { Some((self.word_width, bits)) } else { None }
    }

    #[inline(always)]
    pub(crate) fn next_result_type(&self) -> Option<&'a Type> {
        self.types.results.get(self.results_given)
    }

    /// The register of the next result, which must then be set.
    #[inline(always)]
    pub(crate) fn take_result(&mut self) -> Result<&mut Datum, Fault> {
        let position = self.results_given;
        self.results_given += 1;
        match self.registers.get_mut(self.placement.first_result() + position) {
            Some(register) if position < self.placement.result_count => Ok(register),
            _ => Err(wrong_result_count()),
        }
    }

    /// Like [`Evaluation::take_result`] and then [`Evaluation::finish`], but nothing is left to do once the register
    /// is set.
    #[inline(always)]
    pub(crate) fn take_last_result(self) -> Result<&'a mut Datum, Fault> {
        match self.registers.get_mut(self.placement.first_result() + self.results_given) {
            Some(register) if self.results_given + 1 == self.placement.result_count => Ok(register),
            _ => Err(wrong_result_count()),
        }
    }

    /// Starts again, in a function of its own. No result may have been given.
    ///
    /// That is a tail call, so the caller need not keep anything for it, and may have no stack frame at all.
    #[inline(always)]
    pub(crate) fn restart_out_of_line<F>(self, rest: F) -> Result<(), Fault>
    where
        F: FnOnce(Evaluation<'_, '_>) -> Result<(), Fault>,
    {
        #[inline(never)]
        fn restart<F: FnOnce(Evaluation<'_, '_>) -> Result<(), Fault>>(
            types: &MeaningTypes,
            registers: &mut [Datum],
            placement: &Placement,
            client: Option<&mut Client<'_>>,
            rest: F,
        ) -> Result<(), Fault> {
            rest(Evaluation::new(registers, placement, types, client))
        }
        debug_assert_eq!(self.results_given, 0);
        std::hint::cold_path();
        restart(self.types, self.registers, self.placement, self.client, rest)
    }

    /// Ends a call in which the meaning has run.
    #[inline(always)]
    pub(crate) fn finish(self) -> Result<(), Fault> {
        if self.results_given == self.placement.result_count { Ok(()) } else { Err(wrong_result_count()) }
    }

    /// Ends a call in which the meaning has not run, since an operand is poison.
    #[inline(always)]
    pub(crate) fn finish_with_poison(self) -> Result<(), Fault> {
        self.placement.poison_results(self.registers);
        Ok(())
    }
}
