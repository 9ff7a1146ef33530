//! Blocks and block arguments from branches and variables.

use std::collections::BTreeSet;

use kirin_core::Result;
use kirin_core::prelude::*;
use kirin_dialects::cf::{Br, CondBr};

use super::{Local, Lowering};
use crate::primitives::Test;
use crate::syntax::{self, Expr, ExprKind, StmtKind};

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

fn target_names<'s>(target: &'s Expr, names: &mut Vec<&'s str>) {
    match &target.kind {
        ExprKind::Name(name) => names.push(name),
        ExprKind::Tuple(targets) | ExprKind::List(targets) => {
            targets.iter().for_each(|target| target_names(target, names))
        }
        _ => {}
    }
}

/// Adds the names that `stmts` assign.
pub(super) fn assigned_names<'s>(stmts: &'s [syntax::Stmt], names: &mut Vec<&'s str>) {
    for stmt in stmts {
        let (targets, bodies): (&[Expr], Vec<&[syntax::Stmt]>) = match &stmt.kind {
            StmtKind::Assign(targets, _) => (targets, Vec::new()),
            StmtKind::AugmentedAssign(target, ..) => (std::slice::from_ref(target), Vec::new()),
            StmtKind::For(target, _, body, otherwise) => (std::slice::from_ref(target), vec![body, otherwise]),
            StmtKind::While(_, body, otherwise) => (&[], vec![body, otherwise]),
            StmtKind::If(arms, otherwise) => {
                (&[], arms.iter().map(|(_, body)| &body[..]).chain([&otherwise[..]]).collect())
            }
            _ => continue,
        };
        targets.iter().for_each(|target| target_names(target, names));
        bodies.into_iter().for_each(|body| assigned_names(body, names));
    }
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
            locals[slot] = Local { value: Some(argument), may_be_unbound };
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

    /// Lowers a `while` or `for`. `test` gets the position, which starts at `first`; it gives the way out, and the next
    /// position.
    pub(crate) fn repeat(
        &mut self,
        stmt: &syntax::Stmt,
        (body, otherwise): (&[syntax::Stmt], &[syntax::Stmt]),
        first: Option<Value>,
        test: impl FnOnce(&mut Self, Option<Value>) -> Result<(Exit, Option<Value>)>,
    ) -> Result<()> {
        let mut names = Vec::new();
        assigned_names(std::slice::from_ref(stmt), &mut names);
        let slots: BTreeSet<usize> = names.into_iter().filter_map(|name| self.slots.get(name).copied()).collect();
        let slots: Vec<usize> = slots.into_iter().collect();
        let header = self.new_block(slots.len() + usize::from(first.is_some()));
        self.jump(header, &slots, first)?;
        self.block = Some(header);
        for (&slot, argument) in slots.iter().zip(self.ir.arguments(header)) {
            let Local { value, may_be_unbound } = self.locals[slot];
            self.locals[slot] = Local { value: Some(argument), may_be_unbound: may_be_unbound || value.is_none() };
        }
        let (done, position) = test(self, self.ir.arguments(header).get(slots.len()))?;
        self.loops.push(Loop { header, slots, position, breaks: Vec::new() });
        self.body(body)?;
        if self.block.is_some() {
            self.continue_loop()?;
        }
        let breaks = self.loops.pop().map(|ended| ended.breaks).unwrap_or_default();
        self.resume(done);
        self.body(otherwise)?;
        let ended = self.suspend(None);
        self.join(ended.into_iter().chain(breaks)).map(drop)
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
