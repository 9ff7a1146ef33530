//! What the code that `folder!` and `matcher!` write calls.

#![allow(missing_docs, reason = "plumbing for generated code")]

use std::marker::PhantomData;
use std::ops::ControlFlow;

use kirin_core::Statement;

use super::matcher::{Cursor, Matcher, Operands};
use super::pattern::Part;
use super::replacement::Replacement;

/// Carries the type of a folder's statement, which `folder!` cannot name.
pub struct Site<S>(PhantomData<fn() -> S>);

impl<S> Site<S> {
    pub const NEW: Self = Self(PhantomData);

    #[inline]
    pub fn each<'a, M: Matcher<'a, S>>(
        &self,
        cursor: &Cursor<'a>,
        mut then: impl FnMut(M, &Cursor<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        cursor.typed::<S>().each::<M>(|matched, left| then(matched, &left.untyped))
    }

    pub fn statement(&self, cursor: &Cursor<'_>) -> S
    where
        S: Statement,
    {
        cursor.statement()
    }
}

/// Takes what the body of a rule returned, and tells whether to look for more matches.
#[inline]
pub fn finish(cursor: &Cursor<'_>, mut answer: impl Replacement) -> ControlFlow<()> {
    if answer.declines() {
        return ControlFlow::Continue(());
    }
    stage_answer(cursor, &mut answer)
}

/// Not generic, so that it is compiled once for all rules.
#[inline(never)]
fn stage_answer(cursor: &Cursor<'_>, answer: &mut dyn Replacement) -> ControlFlow<()> {
    cursor.context.conclude(|stager| {
        // A matched flag may have made the old side poison where the new one is not.
        stager.plan.is_inexact |= cursor.has_flags;
        stager.plan.sibling = cursor.context.answers.sibling.get();
        answer.stage(stager)
    })
}

/// Gives the body of a rule a function of its own, for `?` and `return`.
#[inline(always)]
pub fn call<T>(body: impl FnOnce() -> T) -> T {
    body()
}

/// What `matcher!` implements.
pub trait Cases<'a>: Sized {
    const CASES: &'static [Part];

    fn each_case(cursor: &Cursor<'a>, then: &mut dyn FnMut(Self, &Cursor<'a>) -> ControlFlow<()>) -> ControlFlow<()>;
}

pub fn each_case<'a, S, M: Cases<'a>>(
    operands: Operands<'a, S>,
    mut then: impl FnMut(M, Operands<'a, S>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    // The caller has chosen the operand.
    let mut cursor = operands.untyped;
    let is_unordered = std::mem::take(&mut cursor.is_unordered);
    M::each_case(&cursor, &mut |matched, left| {
        let mut left = *left;
        left.is_unordered = is_unordered;
        then(matched, left.typed())
    })
}
