//! The operands that are still to be matched.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use kirin_core::Statement;

use super::{Any, Cursor, Matcher};

/// The operands of a statement of kind `S` that no matcher has taken yet.
pub struct Operands<'a, S> {
    pub(crate) untyped: Cursor<'a>,
    statement: PhantomData<fn() -> S>,
}

impl<S> Clone for Operands<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Operands<'_, S> {}

impl<'a> Cursor<'a> {
    #[inline]
    pub(crate) fn typed<S>(self) -> Operands<'a, S> {
        Operands { untyped: self, statement: PhantomData }
    }
}

impl<'a, S> Operands<'a, S> {
    /// Takes the next operand. `None` if there is none, or if the next place is that of an absent optional operand.
    #[inline]
    pub fn take(&mut self) -> Option<Any<'a>> {
        self.untyped.take().map(|&id| Any::of_id(self.untyped.context, id))
    }

    /// Whether every operand has been taken.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.untyped.is_empty()
    }

    /// These operands, remembering any flags that were met in reaching `other`.
    #[inline]
    fn with_flags_of<T>(mut self, other: Operands<'a, T>) -> Self {
        self.untyped.has_flags |= other.untyped.has_flags;
        self
    }

    /// Takes the next operand, and calls `then` with the operands of each `D` that defines it, in each of their orders.
    #[inline]
    pub(super) fn each_definition<D: Statement>(
        mut self,
        mut then: impl FnMut(Operands<'a, D>, Self) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(operand) = self.take() else { return ControlFlow::Continue(()) };
        let each = |inner: Cursor<'a>| then(inner.typed(), self.with_flags_of(inner.typed::<D>()));
        self.untyped.each_definition(operand, D::INFO, each)
    }

    /// Runs `M` on the next operands, in each of their orders.
    #[inline]
    pub(crate) fn each<M: Matcher<'a, S>>(self, mut then: impl FnMut(M, Self) -> ControlFlow<()>) -> ControlFlow<()> {
        if self.untyped.is_unordered {
            // One indirect call keeps the rest of the rule from being compiled twice.
            return self.each_in_any_order(&mut then);
        }
        M::each(self, then)
    }

    #[cold]
    fn each_in_any_order<M: Matcher<'a, S>>(self, then: &mut dyn FnMut(M, Self) -> ControlFlow<()>) -> ControlFlow<()> {
        self.untyped.each_order(M::OPERANDS.0, &mut |cursor| M::each(cursor.typed(), &mut *then))
    }
}
