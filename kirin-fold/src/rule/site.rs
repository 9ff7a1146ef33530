//! What the code that `folder!` writes calls, to run a rule.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use kirin_core::Statement;

use crate::rule::context::Context;
use crate::rule::matcher::{Matcher, Operands};
use crate::rule::replacement::Replacement;

/// The calls that `folder!` writes for a rule on the statement `S`.
pub struct Site<'a, S> {
    context: &'a Context<'a>,
    statement: PhantomData<fn() -> S>,
}

impl<S> Clone for Site<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Site<'_, S> {}

impl<'a, S: Statement> Site<'a, S> {
    pub(crate) fn new(context: &'a Context<'a>) -> Self {
        Self { context, statement: PhantomData }
    }

    #[inline]
    pub fn each<M: Matcher<'a, S>>(
        self,
        operands: Operands<'a, S>,
        then: impl FnMut(M, Operands<'a, S>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        M::each(operands, then)
    }

    /// Whether the rule's body is to be run.
    #[inline]
    pub fn begin(self, operands: Operands<'a, S>) -> bool {
        operands.is_empty() && self.context.begin(operands.untyped.has_flags)
    }

    #[inline]
    pub fn finish(self, answer: impl Replacement) -> ControlFlow<()> {
        if answer.declines() {
            return ControlFlow::Continue(());
        }
        self.context.conclude(self.context.stager(|stager| answer.stage(stager)))
    }
}

/// Runs a rule's body in a closure of its own, so that `return` and `?` work there.
#[inline]
pub fn call<T>(body: impl FnOnce() -> T) -> T {
    body()
}
