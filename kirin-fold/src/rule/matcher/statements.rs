//! The matchers that give a statement, and how `Build` is one.

use std::ops::ControlFlow;

use kirin_core::Statement;

use super::build::Build;
use super::{Matcher, Operands, Pattern, Patterns};

/// Matches a result of a statement of kind `D`, and gives that statement.
///
/// ```
#[doc = example_setup!()]
/// // (x - y) + y = x
/// static ADD: StaticFolder<AddI> = folder![|Def(sub): Def<SubI>, y: Any| (sub.rhs == y).then_some(sub.lhs)];
///
/// let after = apply(&ADD, "%d = arith.subi %x, %y : i8  %r = arith.addi %d, %y : i8");
/// assert!(after.contains("return %arg0"));
/// ```
#[derive(Debug)]
pub struct Def<D>(pub D);

/// Takes no operand, and gives the statement whose operands are being matched. Write it `Op<_>`.
///
/// ```
#[doc = example_setup!()]
/// // x * 2 = x + x, with the same flags
/// static MUL: StaticFolder<MulI> = folder![
///     |x, Splat(n), Op(mul)| if n.to_i128() == Some(2) { AddI::new_with(x, x, mul.overflow) },
/// ];
///
/// let after = apply(&MUL, "%c = arith.constant 2 : i8  %r = arith.muli %x, %c overflow<nuw> : i8");
/// assert!(after.contains("arith.addi %arg0, %arg0 overflow<nuw>"));
/// ```
#[derive(Debug)]
pub struct Op<S>(pub S);

impl<D: Statement> Clone for Def<D> {
    fn clone(&self) -> Self {
        Self(self.0.duplicate())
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
        operands.each_definition::<D>(|inner, rest| then(Self(inner.untyped.statement()), rest))
    }

    fn describe(patterns: &mut Patterns) {
        patterns.0.push(Pattern::Def(D::info(), Vec::new()));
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
