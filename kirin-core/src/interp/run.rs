//! The state of one run: its registers, its call stack, and the steps that need nothing else.

use std::any::Any;
use std::rc::Rc;

use smallvec::SmallVec;

use super::Domain;
use super::code::{Action, Code, Edge, Instruction};
use crate::entity::Id;
use crate::meaning::Fault;
use crate::meaning::bound::Bound;
use crate::{Datum, StmtRef};

/// The state of one run.
pub(super) struct Run<'ir, V> {
    /// The registers of every frame. They are not cleared between calls, since a value is set before it is read.
    pub registers: Vec<V>,
    /// Each waiting call, with the start of its frame's registers.
    pub calls: Vec<(StmtRef<'ir>, usize)>,
    /// The code and the instruction of each waiting call.
    pub returns: Vec<(Rc<Code<'ir, V>>, usize)>,
    /// The function that is running.
    pub code: Rc<Code<'ir, V>>,
    /// The frame pointer: where its registers start.
    pub base: usize,
    /// The program counter: the position of its current instruction.
    pub at: usize,
    pub memory: V,
}

#[inline(always)]
pub(super) fn copy<V: Clone>(registers: &mut [V], source: usize, target: usize) {
    if let Ok([source, target]) = registers.get_disjoint_mut([source, target]) {
        target.clone_from(source);
    }
}

/// Passes the arguments, and gives where to go on.
#[inline(always)]
pub(super) fn jump<V: Clone>(frame: &mut [V], edge: &Edge) -> usize {
    if edge.overlaps {
        let passed: SmallVec<[V; 4]> = edge.moves.iter().map(|&(_, source)| frame[source].clone()).collect();
        for (&(target, _), value) in edge.moves.iter().zip(passed) {
            frame[target] = value;
        }
    } else {
        for &(target, source) in &edge.moves {
            copy(frame, source, target);
        }
    }
    edge.start
}

impl<'ir, V: Domain> Run<'ir, V> {
    #[inline(always)]
    pub fn evaluate(&mut self, meaning: &Bound, instruction: &Instruction<'ir, V>) -> Result<(), Fault> {
        // The test is decided at compile time.
        if let Some(registers) = (&mut self.registers as &mut dyn Any).downcast_mut::<Vec<Datum>>() {
            return meaning.evaluate(
                &mut registers[self.base..],
                &instruction.operands,
                instruction.first_result,
                None,
            );
        }
        let stmt = instruction.stmt;
        let frame = &mut self.registers[self.base..];
        let operands: Option<Vec<Datum>> = stmt.operands().map(|operand| frame[operand.index()].to_datum()).collect();
        let operands = operands
            .ok_or_else(|| Fault::unsupported(format!("`{}` has no implementation for these values", stmt.name())))?;
        for (result, datum) in stmt.results().zip(meaning.apply(operands, None)?) {
            frame[result.index()] = V::from_datum(datum, stmt.ir().ty(result));
        }
        Ok(())
    }

    /// Runs meanings and branches on concrete values, up to the first instruction that needs more.
    #[inline(always)]
    pub fn run_fast_path(&mut self, code: &Code<'ir, V>) -> Result<(), Fault> {
        let Some(registers) = (&mut self.registers as &mut dyn Any).downcast_mut::<Vec<Datum>>() else { return Ok(()) };
        let frame = &mut registers[self.base..];
        let instructions = &code.instructions[..];
        let mut at = self.at;
        let outcome = loop {
            let instruction = &instructions[at];
            at = match &instruction.action {
                Action::Meaning(meaning) => {
                    match meaning.evaluate(frame, &instruction.operands, instruction.first_result, None) {
                        Ok(()) => at + 1,
                        Err(fault) => break Err(fault),
                    }
                }
                Action::Branch(successors, _) => {
                    match instruction.operands.first().and_then(|key| frame[key.index()].as_bit()) {
                        Some(bit) => jump(frame, &instruction.edges[successors[usize::from(bit)]]),
                        None => break Ok(()),
                    }
                }
                Action::Jump if !instruction.edges.is_empty() => jump(frame, &instruction.edges[0]),
                Action::Constant(value) if let Some(value) = (value as &dyn Any).downcast_ref() => {
                    frame[instruction.first_result].clone_from(value);
                    at + 1
                }
                _ => break Ok(()),
            };
        };
        self.at = at;
        outcome
    }

    /// Returns the registers `slots` to the caller; or, if there is none, gives them as the results of the run.
    #[inline(always)]
    pub fn leave_from(&mut self, slots: impl ExactSizeIterator<Item = usize>) -> Result<Option<Vec<V>>, Fault> {
        let (Some(&(_, base)), Some((code, at))) = (self.calls.last(), self.returns.last()) else {
            return Ok(Some(slots.map(|slot| self.registers[slot].clone()).collect()));
        };
        let call = &code.instructions[*at];
        if call.result_count != slots.len() {
            return Err(Fault::unsupported("the function gives another number of results than its caller takes"));
        }
        for (result, slot) in (base + call.first_result..).zip(slots) {
            copy(&mut self.registers, slot, result);
        }
        self.calls.pop();
        if let Some((code, at)) = self.returns.pop() {
            self.code = code;
            self.base = base;
            self.at = at + 1;
        }
        Ok(None)
    }
}
