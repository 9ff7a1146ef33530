//! SSA construction: blocks and block arguments (phis) from branches and variables.
//!
//! Python's control flow is structured, so one walk over the syntax is enough, as in Brandis and Mössenböck's
//! "Single-pass generation of static single-assignment form for structured languages". The walk keeps the current value
//! of each variable. All the predecessors of a join are known when it is made, so it gets a block argument for just the
//! variables on whose value they differ. A loop header is made before its back edges, so it gets one for every variable
//! that the loop may assign, which the scope analysis has found beforehand.

use std::collections::BTreeSet;

use kirin_core::Result;
use kirin_core::prelude::*;
use kirin_dialects::cf::{Br, CondBr};

use super::{Local, Lowering};
use crate::primitives::Test;
use crate::syntax;

/// A control-flow path whose last block has no terminator yet. It is resumed later, or joined with others.
pub(crate) struct Exit {
    block: Block,
    /// The variables at the end of `block`.
    locals: Vec<Local>,
    /// The value on this path of the expression that is being lowered.
    value: Option<Value>,
}

pub(super) struct Loop {
    header: Block,
    /// The variables that its body assigns. Their values are the header's first arguments.
    slots: Vec<usize>,
    /// The next value of the induction variable, if there is one. That is the header's last argument.
    position: Option<Value>,
    breaks: Vec<Exit>,
}

impl Lowering<'_> {
    /// Puts the current path aside, if it can be reached. Nothing can be inserted until one is resumed.
    pub(crate) fn suspend(&mut self, value: Option<Value>) -> Option<Exit> {
        Some(Exit { block: self.block.take()?, locals: self.locals.clone(), value })
    }

    /// Continues at the end of `exit`.
    pub(crate) fn resume(&mut self, exit: Exit) {
        self.block = Some(exit.block);
        self.locals = exit.locals;
    }

    /// Branches on the `i1` `condition`, and continues where it is `wanted`.
    /// Gives the other path, whose value is `value`.
    pub(crate) fn fork_on(&mut self, condition: Value, wanted: bool, value: Option<Value>) -> Result<Exit> {
        let taken = self.new_block(0);
        let other = self.new_block(0);
        let (if_true, if_false) = if wanted { (taken, other) } else { (other, taken) };
        self.insert(CondBr::new(condition, Successor::new(if_true, []), Successor::new(if_false, []), None))?;
        self.block = Some(taken);
        Ok(Exit { block: other, locals: self.locals.clone(), value })
    }

    /// [`Lowering::fork_on`] the truth of a Python value.
    pub(crate) fn fork(&mut self, tested: Value, wanted: bool, value: Option<Value>) -> Result<Exit> {
        let condition = self.emit(Test::new(tested))?;
        self.fork_on(condition, wanted, value)
    }

    /// Continues in a block where `exits` meet, and gives their merged value. Either all have a value, or none has.
    pub(crate) fn join(&mut self, exits: impl IntoIterator<Item = Exit>) -> Result<Option<Value>> {
        let mut exits: Vec<Exit> = exits.into_iter().collect();
        // A path out of a comprehension leaves its variables behind.
        for exit in &mut exits {
            exit.locals.resize(self.locals.len(), Local::default());
        }
        if exits.len() <= 1 {
            let Some(only) = exits.pop() else {
                self.block = None;
                return Ok(None);
            };
            let value = only.value;
            self.resume(only);
            return Ok(value);
        }

        // The block takes each variable on which the paths differ, and then their value.
        let differs = |&slot: &usize| exits.iter().any(|exit| exit.locals[slot].value != exits[0].locals[slot].value);
        let slots: Vec<usize> = (0..self.locals.len()).filter(differs).collect();
        let block = self.new_block(slots.len() + usize::from(exits[0].value.is_some()));
        let mut locals = exits[0].locals.clone();
        for (&slot, argument) in slots.iter().zip(self.ir.arguments(block)) {
            let may_be_unbound =
                exits.iter().any(|exit| exit.locals[slot].value.is_none() || exit.locals[slot].may_be_unbound);
            locals[slot] = Local { value: Some(argument), may_be_unbound, ..locals[slot] };
        }
        for exit in exits {
            let value = exit.value;
            self.resume(exit);
            self.jump(block, &slots, value)?;
        }
        self.block = Some(block);
        self.locals = locals;
        Ok(self.ir.arguments(block).get(slots.len()))
    }

    /// [`Lowering::join`] of the current path, whose value is `value`, and `others`.
    pub(crate) fn join_value(&mut self, value: Value, others: impl IntoIterator<Item = Exit>) -> Result<Option<Value>> {
        let own = self.suspend(Some(value));
        self.join(own.into_iter().chain(others))
    }

    /// Ends the current block with a branch to `block`, which is passed the variables in `slots` and then `last`.
    fn jump(&mut self, block: Block, slots: &[usize], last: Option<Value>) -> Result<()> {
        let passed: Vec<Value> =
            slots.iter().map(|&slot| self.local_value(self.locals[slot])).collect::<Result<_>>()?;
        self.insert(Br::new(Successor::new(block, passed.into_iter().chain(last))))?;
        Ok(())
    }

    /// Lowers a `while` or `for` whose iterations start with `test`, as in [`Lowering::emit_loop`].
    pub(crate) fn lower_loop(
        &mut self,
        stmt: &syntax::Stmt,
        body: &[syntax::Stmt],
        otherwise: &[syntax::Stmt],
        first: Option<Value>,
        test: impl FnOnce(&mut Self, Option<Value>) -> Result<Vec<Exit>>,
    ) -> Result<()> {
        let names = stmt.scope.iter().flat_map(|scope| &scope.bound);
        let breaks = self.emit_loop(names.map(String::as_str), first, |this, position| {
            let exits = test(this, position)?;
            this.body(body)?;
            Ok(exits)
        })?;
        // A `break` skips the `else` body.
        self.body(otherwise)?;
        let ended = self.suspend(None);
        self.join(ended.into_iter().chain(breaks))?;
        Ok(())
    }

    /// Emits a loop that assigns `names`, continues where it ends, and gives the paths that `break` out of it.
    ///
    /// `iteration` emits the body, and gives the paths on which the loop ends. It gets the induction variable, which
    /// starts at `first`, and must [`Lowering::advance`] it.
    pub(crate) fn emit_loop<'n>(
        &mut self,
        names: impl IntoIterator<Item = &'n str>,
        first: Option<Value>,
        iteration: impl FnOnce(&mut Self, Option<Value>) -> Result<Vec<Exit>>,
    ) -> Result<Vec<Exit>> {
        let slots: BTreeSet<usize> =
            names.into_iter().filter_map(|name| self.slots.get(name)).chain(&self.walrus_slots).copied().collect();
        // A variable in a cell is assigned through memory, so the cell itself never changes.
        let slots: Vec<usize> = slots.into_iter().filter(|&slot| !self.locals[slot].is_cell).collect();
        let header = self.new_block(slots.len() + usize::from(first.is_some()));
        self.jump(header, &slots, first)?;
        self.block = Some(header);
        for (&slot, argument) in slots.iter().zip(self.ir.arguments(header)) {
            let local = &mut self.locals[slot];
            local.may_be_unbound |= local.value.is_none();
            local.value = Some(argument);
        }
        let position = self.ir.arguments(header).get(slots.len());
        self.loops.push(Loop { header, slots, position, breaks: Vec::new() });
        let exits = iteration(self, position)?;
        if self.block.is_some() {
            self.continue_loop()?;
        }
        let breaks = self.loops.pop().map(|ended| ended.breaks).unwrap_or_default();
        self.join(exits)?;
        Ok(breaks)
    }

    /// Sets the induction variable of the next iteration.
    pub(crate) fn advance(&mut self, next: Value) {
        if let Some(innermost) = self.loops.last_mut() {
            innermost.position = Some(next);
        }
    }

    /// `if not tested: continue`.
    pub(crate) fn skip_unless(&mut self, tested: Value) -> Result<()> {
        let kept = self.fork(tested, false, None)?;
        self.continue_loop()?;
        self.resume(kept);
        Ok(())
    }

    pub(crate) fn continue_loop(&mut self) -> Result<()> {
        let innermost = self.loops.last().ok_or_else(|| self.error("SyntaxError: `continue` outside a loop"))?;
        self.jump(innermost.header, &innermost.slots.clone(), innermost.position)
    }

    pub(crate) fn break_loop(&mut self) -> Result<()> {
        let exit = self.suspend(None);
        let Some(innermost) = self.loops.last_mut() else {
            return Err(self.error("SyntaxError: `break` outside a loop"));
        };
        innermost.breaks.extend(exit);
        Ok(())
    }
}
