//! The transfer functions: what one instruction adds to what is known.

use rustc_hash::FxHashMap;

use super::Analysis;
use super::state::Merge;
use crate::entity::Id;
use crate::interp::code::{Action, Code, Instruction};
use crate::interp::frame::{Callers, Kept};
use crate::interp::{Flow, Frame, Lattice};
use crate::meaning::FaultKind;
use crate::meaning::bound::Bound;
use crate::traits::NoTerminator;
use crate::{Block, Datum, StmtRef, Value};

impl<'ir, L: Lattice> Analysis<'ir, L> {
    /// The transfer function of one instruction.
    pub(super) fn step(&mut self, context: usize, code: &Code<'ir, L>, instruction: &Instruction<'ir, L>) {
        let stmt = instruction.stmt;
        let state = &self.contexts[context].state;
        let operands: Vec<L> =
            instruction.operands().iter().map(|&slot| state.registers[slot.index()].clone()).collect();
        let is_dead = !stmt.is_terminator() && operands.contains(&L::bottom());
        let results: Option<Vec<L>> = match &instruction.action {
            Action::Yield => return self.yield_from(context, code, instruction, operands),
            Action::Return => return self.leave(context, operands),
            _ if is_dead => return,
            Action::Constant(value) => Some(vec![value.clone()]),
            Action::Meaning(meaning) => fold_constants(stmt, meaning, &operands),
            Action::Call(name, _) => match self.functions.resolve(code.function.scope, name) {
                Ok(callee) => Some(self.call(context, callee, operands)),
                Err(_) => None,
            },
            Action::Run(_) => return self.run_step(context, code, instruction, None),
            Action::Jump | Action::Missing | Action::Global(_) => None,
        };
        match results {
            Some(results) => self.join_results(context, stmt, results),
            None => self.mark_overdefined(context, code, stmt),
        }
    }

    fn join_results(&mut self, context: usize, stmt: StmtRef<'ir>, results: Vec<L>) {
        for (result, known) in stmt.results().zip(results) {
            self.contexts[context].state.raise(result, &known, Merge::Join);
        }
    }

    /// Goes on with the statement whose region `terminator` ends, or leaves the function.
    fn yield_from(&mut self, context: usize, code: &Code<'ir, L>, terminator: &Instruction<'ir, L>, operands: Vec<L>) {
        let Some(parent) = terminator.parent.map(|parent| &code.instructions[parent]) else {
            return self.leave(context, operands);
        };
        if terminator.stmt == parent.stmt && !parent.stmt.has_trait::<NoTerminator>() {
            // An unknown statement ended the block.
            self.mark_overdefined(context, code, parent.stmt);
        } else if !operands.contains(&L::bottom()) {
            self.run_step(context, code, parent, Some(terminator.stmt));
        }
    }

    /// Runs an implementation from a table or from `Control`. What it sets is joined with what was known.
    fn run_step(
        &mut self,
        context: usize,
        code: &Code<'ir, L>,
        instruction: &Instruction<'ir, L>,
        yielded: Option<StmtRef<'ir>>,
    ) {
        let Action::Run(step) = &instruction.action else { return };
        let stmt = instruction.stmt;
        let state = &mut self.contexts[context].state;
        let ir = stmt.ir();

        // The step overwrites registers, which must only rise. So they are saved, and swapped back afterwards, which
        // leaves what it wrote in `set`.
        let settable = entry_blocks(stmt).flat_map(|entry| ir.arguments(entry)).chain(stmt.results());
        let mut set: FxHashMap<Value, L> =
            settable.map(|value| (value, state.registers[value.index()].clone())).collect();
        let mut memory = self.memory.clone();
        let callers = Callers { calls: &[], registers: &[] };
        let registers = &mut state.registers;
        // Private state is not followed. A step that asks for it fails, and the statement is then overdefined.
        let kept = &mut Kept::default();
        let scratch = &mut Vec::new();
        let flow = step(&mut Frame { stmt, yielded, registers, callers, memory: &mut memory, scratch, kept });
        for (value, old) in &mut set {
            std::mem::swap(&mut state.registers[value.index()], old);
        }
        self.memory = self.memory.widen(&memory);
        state.faults.remove(&stmt.id());
        match flow {
            Ok(Flow::Next) if !stmt.is_terminator() => {
                for result in stmt.results() {
                    state.raise(result, &set[&result], Merge::Join);
                }
            }
            Ok(Flow::Jump(index)) if index < instruction.edges.len() => state.take_edge(code, stmt, index),
            Ok(Flow::Enter(region)) if !stmt.is_isolated() && stmt.regions().any(|own| own == region) => {
                if let Some(entry) = ir.entry_block(region) {
                    for argument in ir.arguments(entry) {
                        state.raise(argument, &set[&argument], Merge::Widen);
                    }
                    state.mark_reachable(code.starts[entry.index()]);
                }
            }
            Ok(Flow::Yield) => {
                let operands = state.read(stmt.operands());
                self.yield_from(context, code, instruction, operands);
            }
            Ok(Flow::Return) => {
                let operands = state.read(stmt.operands());
                self.leave(context, operands);
            }
            Ok(Flow::Call(name, skipped)) if let Ok(callee) = self.functions.resolve(code.function.scope, &name) => {
                let arguments = state.read(stmt.operands().skip(skipped));
                let results = self.call(context, callee, arguments);
                self.join_results(context, stmt, results);
            }
            Err(fault) if fault.kind() != FaultKind::Unsupported => {
                state.faults.insert(stmt.id(), fault);
            }
            _ => self.mark_overdefined(context, code, stmt),
        }
    }

    /// Assumes the worst of `stmt`: any results, any successor, any region, and any side effect unless it is pure.
    fn mark_overdefined(&mut self, context: usize, code: &Code<'ir, L>, stmt: StmtRef<'ir>) {
        let ir = stmt.ir();
        let state = &mut self.contexts[context].state;
        let entries = entry_blocks(stmt);
        for value in entries.clone().flat_map(|entry| ir.arguments(entry)).chain(stmt.results()) {
            state.raise(value, &L::of_type(ir.ty(value)), Merge::Join);
        }
        for entry in entries {
            state.mark_reachable(code.starts[entry.index()]);
        }
        for index in 0..stmt.successors().len() {
            state.take_edge(code, stmt, index);
        }
        if stmt.is_unknown() || !(stmt.is_terminator() || stmt.is_pure()) {
            self.memory = L::top();
        }
    }
}

/// The results of a pure statement whose operands are all constants, unless its meaning faults.
fn fold_constants<L: Lattice>(stmt: StmtRef<'_>, meaning: &Bound, operands: &[L]) -> Option<Vec<L>> {
    let data: Vec<Datum> = operands.iter().map(L::to_datum).collect::<Option<_>>()?;
    if !stmt.is_pure() {
        return None;
    }
    let results = meaning.apply(data, None).ok()?.zip(stmt.results());
    Some(results.map(|(datum, result)| L::from_datum(datum, stmt.ir().ty(result))).collect())
}

/// The entry blocks of the regions that run in the frame of `stmt`.
fn entry_blocks(stmt: StmtRef<'_>) -> impl Iterator<Item = Block> + Clone {
    let count = if stmt.is_isolated() { 0 } else { stmt.regions().len() };
    stmt.regions().take(count).filter_map(move |region| stmt.ir().entry_block(region))
}
