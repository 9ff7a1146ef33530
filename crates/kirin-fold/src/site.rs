//! One statement at which rules are being tried.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::ops::ControlFlow;

use kirin_core::Statement;

use crate::facts::FactCache;
use crate::graph::Graph;
use crate::matcher::{Matcher, Operands};
use crate::plan::{Plan, Refusal, Stager};
use crate::replacement::Replacement;

/// Where rules put their answers. It is kept from one statement to the next, so that a fold allocates nothing.
#[derive(Default)]
pub(crate) struct Answers {
    /// What the running rule has staged.
    pub draft: RefCell<Plan>,
    pub complete: RefCell<Vec<Plan>>,
    /// Why an answer was wrong, which is the rule's fault.
    pub mistake: RefCell<Option<String>>,
    /// How many more times a rule's body may be run.
    pub matches_left: Cell<usize>,
    /// How many answers are enough.
    pub wanted: Cell<usize>,
}

pub struct Context<'a> {
    pub(crate) graph: Graph<'a>,
    pub(crate) root: u32,
    pub(crate) facts: &'a FactCache<'a>,
    pub(crate) answers: &'a Answers,
}

impl Context<'_> {
    pub(crate) fn stager<T>(&self, stage: impl FnOnce(&mut Stager<'_>) -> T) -> T {
        stage(&mut Stager { graph: self.graph, root: self.root, plan: &mut self.answers.draft.borrow_mut() })
    }

    fn begin(&self, has_flags: bool) -> bool {
        let left = self.answers.matches_left.get();
        self.answers.matches_left.set(left.saturating_sub(1));
        let mut draft = self.answers.draft.borrow_mut();
        draft.clear();
        draft.is_inexact = has_flags;
        left > 0
    }

    /// Keeps the staged answer if it is sound, and tells whether to look for more.
    pub(crate) fn conclude(&self, staged: Result<(), Refusal>) -> ControlFlow<()> {
        let answers = self.answers;
        match staged.and_then(|()| self.stager(|stager| stager.validate())) {
            Ok(()) => answers.complete.borrow_mut().push(answers.draft.take()),
            Err(Refusal::Declined) => {}
            Err(Refusal::Wrong(mistake)) => {
                answers.mistake.replace(Some(mistake));
                return ControlFlow::Break(());
            }
        }
        let is_done = answers.complete.borrow().len() >= answers.wanted.get() || answers.matches_left.get() == 0;
        if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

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
