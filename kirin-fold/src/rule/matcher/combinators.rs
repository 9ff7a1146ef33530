//! Matchers that are made of other matchers.

use std::ops::ControlFlow;

use super::{Any, Matcher, Operands, Pattern, Patterns};

/// Matches an optional operand: `None` if it is absent, and otherwise as `M` does.
#[diagnostic::do_not_recommend]
impl<'a, S, M: Matcher<'a, S>> Matcher<'a, S> for Option<M> {
    const OPERANDS: (usize, usize) = (0, M::OPERANDS.1);

    fn each(
        operands: Operands<'a, S>,
        mut then: impl FnMut(Self, Operands<'a, S>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut rest = operands;
        if rest.take().is_none() {
            then(None, rest)
        } else {
            M::each(operands, |matched, rest| then(Some(matched), rest))
        }
    }

    fn describe(patterns: &mut Patterns) {
        patterns.0.push(Pattern::Optional(Patterns::of(M::describe)));
    }
}

/// Matches all the remaining operands, if `M` matches each.
#[derive(Clone, Debug)]
pub struct Rest<M>(pub Vec<M>);

#[diagnostic::do_not_recommend]
impl<'a, S, M: Matcher<'a, S>> Matcher<'a, S> for Rest<M> {
    const OPERANDS: (usize, usize) =
        if M::OPERANDS.0 == 1 && M::OPERANDS.1 == 1 { (0, usize::MAX) } else { super::MISFIT };

    fn each(
        mut operands: Operands<'a, S>,
        mut then: impl FnMut(Self, Operands<'a, S>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut all = Vec::new();
        while !operands.is_empty() {
            let mut rest = operands;
            if rest.take().is_some() {
                // Each operand's first match: all their combinations would be too many.
                let first = M::each(operands, |matched, left| {
                    all.push(matched);
                    rest = left;
                    ControlFlow::Break(())
                });
                if first.is_continue() {
                    return first;
                }
            }
            operands = rest;
        }
        then(Self(all), operands)
    }

    fn describe(patterns: &mut Patterns) {
        patterns.0.push(Pattern::Rest(Patterns::of(M::describe)));
    }
}

/// Matches one operand with two matchers, as in `Both<Any, Def<Add>>`.
#[derive(Clone, Copy, Debug)]
pub struct Both<A, B>(pub A, pub B);

#[diagnostic::do_not_recommend]
impl<'a, S, A: Matcher<'a, S>, B: Matcher<'a, S>> Matcher<'a, S> for Both<A, B> {
    const OPERANDS: (usize, usize) = B::OPERANDS;

    #[inline]
    fn each(
        operands: Operands<'a, S>,
        mut then: impl FnMut(Self, Operands<'a, S>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        A::each(operands, |first, left| {
            B::each(operands.with_flags_of(left), |second, rest| then(Self(first.clone(), second), rest))
        })
    }

    fn describe(patterns: &mut Patterns) {
        let second = Patterns::of(B::describe);
        let is_open = matches!(second[..], [Pattern::Any | Pattern::Sampled(_) | Pattern::Known]);
        patterns.0.extend(if is_open { Patterns::of(A::describe) } else { second });
    }
}

/// Matches as `M` does, if nothing else uses the operand, so that its statement dies when the rule fires.
///
/// In saturation it always passes, since extraction weighs what is shared.
#[derive(Clone, Copy, Debug)]
pub struct Sole<M>(pub M);

#[diagnostic::do_not_recommend]
impl<'a, S, M: Matcher<'a, S>> Matcher<'a, S> for Sole<M> {
    const OPERANDS: (usize, usize) = M::OPERANDS;

    #[inline]
    fn each(
        operands: Operands<'a, S>,
        mut then: impl FnMut(Self, Operands<'a, S>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if { operands }.take().is_some_and(Any::is_shared) {
            return ControlFlow::Continue(());
        }
        M::each(operands, |matched, rest| then(Self(matched), rest))
    }

    fn describe(patterns: &mut Patterns) {
        M::describe(patterns);
    }
}

macro_rules! tuple {
    (@match $then:ident, $operands:ident, [$($done:ident)*]) => {
        $then(($($done.clone(),)*), $operands)
    };
    (@match $then:ident, $operands:ident, [$($done:ident)*] $matcher:ident $value:ident $($rest:ident)*) => {
        $matcher::each($operands, |$value, $operands| tuple!(@match $then, $operands, [$($done)* $value] $($rest)*))
    };
    ($($matcher:ident $value:ident),*) => {
        #[diagnostic::do_not_recommend]
        impl<'a, S, $($matcher: Matcher<'a, S>),*> Matcher<'a, S> for ($($matcher,)*) {
            const OPERANDS: (usize, usize) = (0 $(+ $matcher::OPERANDS.0)*, 0usize $(.saturating_add($matcher::OPERANDS.1))*);

            #[inline]
            fn each(operands: Operands<'a, S>, mut then: impl FnMut(Self, Operands<'a, S>) -> ControlFlow<()>) -> ControlFlow<()> {
                tuple!(@match then, operands, [] $($matcher $value)*)
            }

            fn describe(_patterns: &mut Patterns) {
                $($matcher::describe(_patterns);)*
            }
        }
    };
}

tuple!();
tuple!(A a);
tuple!(A a, B b);
tuple!(A a, B b, C c);
tuple!(A a, B b, C c, D d);
tuple!(A a, B b, C c, D d, E e);
tuple!(A a, B b, C c, D d, E e, F f);
