//! Matchers that give statements, or build them.

use std::ops::ControlFlow;

use kirin_core::__engine::{Id, contents};
use kirin_core::{Constant, Draft, Operand, Statement, Type, Value};

use super::{MISFIT, Matcher, Operands, Pattern, Patterns};
use crate::Fact;
use crate::analysis::facts::Seen;
use crate::rule::context::Context;

/// Whether some number of operands is in both ranges.
const fn overlap(first: (usize, usize), second: (usize, usize)) -> bool {
    first.0 <= second.1 && second.0 <= first.1 && first.0 < MISFIT.0
}

/// Matches a result of a statement of kind `D`, and gives that statement.
#[derive(Debug)]
pub struct Def<D>(pub D);

/// Matches a result of a statement of kind `D` whose operands match `M`: one matcher, or a tuple of them.
#[derive(Debug)]
pub struct Of<D, M>(pub D, pub M);

/// Takes no operand, and gives the statement whose operands are being matched. Write it `Op<_>`.
#[derive(Debug)]
pub struct Op<S>(pub S);

impl<D: Statement> Clone for Def<D> {
    fn clone(&self) -> Self {
        Self(self.0.duplicate())
    }
}

impl<D: Statement, M: Clone> Clone for Of<D, M> {
    fn clone(&self) -> Self {
        Self(self.0.duplicate(), self.1.clone())
    }
}

impl<S: Statement> Clone for Op<S> {
    fn clone(&self) -> Self {
        Self(self.0.duplicate())
    }
}

#[diagnostic::do_not_recommend]
impl<'a, S, D: Statement> Matcher<'a, S> for Def<D> {
    const OPERANDS: (usize, usize) = (1, 1);

    #[inline]
    fn each(
        operands: Operands<'a, S>,
        mut then: impl FnMut(Self, Operands<'a, S>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        operands.each_definition::<D>(usize::MAX, |inner, rest| then(Self(inner.untyped.statement()), rest))
    }

    fn describe(patterns: &mut Patterns) {
        patterns.0.push(Pattern::Def(D::info(), Vec::new()));
    }
}

#[diagnostic::do_not_recommend]
impl<'a, S, D: Statement, M: Matcher<'a, D>> Matcher<'a, S> for Of<D, M> {
    const OPERANDS: (usize, usize) = if overlap(M::OPERANDS, D::OPERANDS) { (1, 1) } else { MISFIT };

    #[inline]
    fn each(
        operands: Operands<'a, S>,
        mut then: impl FnMut(Self, Operands<'a, S>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        operands.each_definition::<D>(M::OPERANDS.1, |inner, rest| {
            inner.each::<M>(|matched, left| match left.is_empty() {
                true => then(Self(left.untyped.statement(), matched), rest.with_flags_of(left)),
                false => ControlFlow::Continue(()),
            })
        })
    }

    fn describe(patterns: &mut Patterns) {
        patterns.0.push(Pattern::Def(D::info(), Patterns::of(M::describe)));
    }
}

#[diagnostic::do_not_recommend]
impl<'a, S: Statement> Matcher<'a, S> for Op<S> {
    const OPERANDS: (usize, usize) = (0, 0);

    #[inline]
    fn each(
        operands: Operands<'a, S>,
        mut then: impl FnMut(Self, Operands<'a, S>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        then(Self(operands.untyped.statement()), operands)
    }
}

/// Takes no operand. It tells about the result, and stages statements whose results are needed more than once.
///
/// What is staged is dropped if the rule declines. A statement that is used once needs no `Build`: return its draft, or
/// pass that to another draft.
#[derive(Clone, Copy)]
pub struct Build<'a>(pub(super) &'a Context<'a>);

impl<'a> Build<'a> {
    /// The type of a matched value, such as a field of a [`Def`].
    pub fn ty(self, value: Value) -> &'a Type {
        self.0.graph.ty(value)
    }

    /// The constant that a matched value is, if it is one.
    pub fn constant(self, value: Value) -> Option<&'a Constant> {
        self.0.facts.notice(|| Seen::Constant { value, is_declared: false });
        self.0.graph.constant(value)
    }

    /// What is known about a matched value, the statement's own result included.
    pub fn fact<F: Fact>(self, value: Value) -> F {
        self.0.fact(value)
    }

    /// The constant that `operand` comes to by the meanings of its statements, if all that they start from is constant.
    ///
    /// `None` if a meaning is missing, faults or leaves a choice.
    pub fn evaluate(self, operand: impl Into<Operand>) -> Option<Constant> {
        let operand = operand.into();
        if self.0.facts.watch.is_some() {
            self.notice_constants(&operand);
        }
        self.0.stager(|stager| stager.evaluate(&operand))
    }

    fn notice_constants(self, operand: &Operand) {
        match operand {
            &Operand::Value(value) => self.0.facts.notice(|| Seen::Constant { value, is_declared: false }),
            Operand::Result(draft) => {
                kirin_core::__engine::contents_of(draft).operands.iter().for_each(|inner| self.notice_constants(inner))
            }
            _ => {}
        }
    }

    /// The statement's first result.
    ///
    /// # Panics
    ///
    /// If it has none.
    pub fn result(self) -> Value {
        self.0.graph.results(self.0.root).next().expect("the statement has no result")
    }

    pub(crate) fn result_count(self) -> usize {
        self.0.stager(|stager| stager.expected_count())
    }

    /// The type of [`Build::result`].
    pub fn result_type(self) -> &'a Type {
        self.0.answers.converted.as_deref().and_then(<[Type]>::first).unwrap_or_else(|| self.ty(self.result()))
    }

    /// Stages a constant or a statement, and gives its value. If it cannot be built, the rule declines or fails as if
    /// it had returned it.
    pub fn value(self, operand: impl Into<Operand>) -> Value {
        self.0.stager(|stager| {
            let index = stager.operand(operand.into(), None).map_err(|refusal| stager.postpone(refusal));
            stager.value(index.unwrap_or(Id::NONE))
        })
    }

    /// Stages a statement, and gives its struct, from which each result can be taken. `None` if it cannot be built.
    pub fn stmt<S: Statement>(self, draft: Draft<S>) -> Option<S> {
        self.0.stager(|stager| {
            let results = stager.statement(contents(draft)).map_err(|refusal| stager.postpone(refusal)).ok()?;
            Some(S::read(&stager.last_parts(results)))
        })
    }
}

#[diagnostic::do_not_recommend]
impl<'a, S> Matcher<'a, S> for Build<'a> {
    const OPERANDS: (usize, usize) = (0, 0);

    #[inline]
    fn each(
        operands: Operands<'a, S>,
        mut then: impl FnMut(Self, Operands<'a, S>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        then(Self(operands.untyped.context), operands)
    }
}
