//! Blocks and block arguments from branches and variables.

use std::collections::BTreeSet;

use kirin_core::Result;
use kirin_core::prelude::*;
use kirin_dialects::cf::{Br, CondBr};

use super::{Local, Lowering};
use crate::primitives::Test;
use crate::syntax;

/// A way through the function that has been put aside, to go on later or to be joined with others.
pub(crate) struct Exit {
    block: Block,
    locals: Vec<Local>,
    /// What an expression came to on this way.
    value: Option<Value>,
}

pub(super) struct Loop {
    header: Block,
    /// The variables that its body assigns. Their values are the header's first arguments.
    slots: Vec<usize>,
    /// The header's last argument for the next trip, if it has one more.
    position: Option<Value>,
    breaks: Vec<Exit>,
}

impl Lowering<'_> {
    /// Puts the current way aside, if it can be reached.
    pub(crate) fn suspend(&mut self, value: Option<Value>) -> Option<Exit> {
        Some(Exit { block: self.block.take()?, locals: self.locals.clone(), value })
    }

    pub(crate) fn resume(&mut self, exit: Exit) {
        (self.block, self.locals) = (Some(exit.block), exit.locals);
    }

    /// Goes on where the `i1` `condition` is `wanted`, and gives the other way, which comes to `value`.
    pub(crate) fn fork_on(&mut self, condition: Value, wanted: bool, value: Option<Value>) -> Result<Exit> {
        let [taken, other] = [(); 2].map(|()| self.new_block(0));
        let [if_true, if_false] =
            if wanted { [taken, other] } else { [other, taken] }.map(|block| Successor::new(block, []));
        self.insert(CondBr::new(condition, if_true, if_false, None))?;
        self.block = Some(taken);
        Ok(Exit { block: other, locals: self.locals.clone(), value })
    }

    /// [`Lowering::fork_on`] the truth of a Python value.
    pub(crate) fn fork(&mut self, tested: Value, wanted: bool, value: Option<Value>) -> Result<Exit> {
        let condition = self.emit(Test::new(tested))?;
        self.fork_on(condition, wanted, value)
    }

    /// Goes on where the ways meet, and gives what they came to.
    pub(crate) fn join(&mut self, exits: impl IntoIterator<Item = Exit>) -> Result<Option<Value>> {
        let mut exits: Vec<Exit> = exits.into_iter().collect();
        // A way out of a comprehension leaves its variables behind.
        let count = self.locals.len();
        exits.iter_mut().for_each(|exit| exit.locals.resize(count, Local::default()));
        if exits.len() <= 1 {
            let value = exits.first().and_then(|only| only.value);
            self.block = None;
            exits.pop().into_iter().for_each(|only| self.resume(only));
            return Ok(value);
        }
        let differs = |&slot: &usize| exits.iter().any(|exit| exit.locals[slot].value != exits[0].locals[slot].value);
        let slots: Vec<usize> = (0..self.locals.len()).filter(differs).collect();
        let (block, mut locals) =
            (self.new_block(slots.len() + usize::from(exits[0].value.is_some())), exits[0].locals.clone());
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
        (self.block, self.locals) = (Some(block), locals);
        Ok(self.ir.arguments(block).get(slots.len()))
    }

    /// [`Lowering::join`] of the current way, which came to `value`, and `others`.
    pub(crate) fn join_value(&mut self, value: Value, others: impl IntoIterator<Item = Exit>) -> Result<Option<Value>> {
        let own = self.suspend(Some(value));
        self.join(own.into_iter().chain(others))
    }

    fn jump(&mut self, block: Block, slots: &[usize], last: Option<Value>) -> Result<()> {
        let passed: Vec<Value> =
            slots.iter().map(|&slot| self.local_value(self.locals[slot])).collect::<Result<_>>()?;
        self.insert(Br::new(Successor::new(block, passed.into_iter().chain(last)))).map(drop)
    }

    /// Lowers a `while` or `for` whose trips start with `test`, as in [`Lowering::cycle`].
    pub(crate) fn repeat(
        &mut self,
        stmt: &syntax::Stmt,
        (body, otherwise): (&[syntax::Stmt], &[syntax::Stmt]),
        first: Option<Value>,
        test: impl FnOnce(&mut Self, Option<Value>) -> Result<Vec<Exit>>,
    ) -> Result<()> {
        let names = stmt.scope.iter().flat_map(|scope| &scope.bound);
        let breaks = self.cycle(names.map(String::as_str), first, |this, position| {
            test(this, position).and_then(|done| this.body(body).map(|()| done))
        })?;
        self.body(otherwise)?;
        let ended = self.suspend(None);
        self.join(ended.into_iter().chain(breaks)).map(drop)
    }

    /// Writes a loop that assigns `names`, goes on where it ends, and gives its breaks.
    ///
    /// `trip` gets the position, which starts at `first`; it must [`Lowering::advance`] that, and gives the ways out.
    pub(crate) fn cycle<'n>(
        &mut self,
        names: impl IntoIterator<Item = &'n str>,
        first: Option<Value>,
        trip: impl FnOnce(&mut Self, Option<Value>) -> Result<Vec<Exit>>,
    ) -> Result<Vec<Exit>> {
        let slots: BTreeSet<usize> =
            names.into_iter().filter_map(|name| self.slots.get(name)).chain(&self.named).copied().collect();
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
        let done = trip(self, position)?;
        if self.block.is_some() {
            self.continue_loop()?;
        }
        let breaks = self.loops.pop().map(|ended| ended.breaks).unwrap_or_default();
        self.join(done).map(|_| breaks)
    }

    /// Sets the position of the next trip.
    pub(crate) fn advance(&mut self, next: Value) {
        self.loops.last_mut().into_iter().for_each(|innermost| innermost.position = Some(next));
    }

    /// Goes on only if `tested` is true, and otherwise with the next trip.
    pub(crate) fn skip_unless(&mut self, tested: Value) -> Result<()> {
        let kept = self.fork(tested, false, None)?;
        self.continue_loop().map(|()| self.resume(kept))
    }

    pub(crate) fn continue_loop(&mut self) -> Result<()> {
        let innermost = self.loops.last().ok_or_else(|| self.error("SyntaxError: `continue` outside a loop"))?;
        self.jump(innermost.header, &innermost.slots.clone(), innermost.position)
    }

    pub(crate) fn break_loop(&mut self) -> Result<()> {
        let (exit, error) = (self.suspend(None), self.error("SyntaxError: `break` outside a loop"));
        self.loops.last_mut().map(|innermost| innermost.breaks.extend(exit)).ok_or(error)
    }
}
