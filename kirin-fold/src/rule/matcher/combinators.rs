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
///
/// ```
#[doc = example_setup!()]
/// static AND: StaticFolder<AndI> = folder![
///     |Rest(all): Rest<Any>| all.iter().all(|&x| x == all[0]).then(|| all[0]),
/// ];
///
/// let after = apply(&AND, "%r = arith.andi %x, %x : i8");
/// assert!(after.contains("return %arg0"));
/// ```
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

/// Matches as `M` does, if nothing else uses the operand, so that its statement dies when the rule fires.
///
/// In saturation it always passes, since extraction weighs what is shared.
///
/// ```
#[doc = example_setup!()]
/// // x * y + x = x * (y + 1), which pays only if the product dies.
/// static ADD: StaticFolder<AddI> = folder![|Sole(MulI(x, y)), x| MulI::new(x, AddI::new(y, y.number(1)))];
///
/// let product = "%p = arith.muli %x, %y : i8";
/// let sole = apply(&ADD, &format!("{product}  %r = arith.addi %p, %x : i8"));
/// assert!(sole.contains("arith.constant 1"));
/// let shared = apply(&ADD, &format!("{product}  %s = arith.addi %p, %x : i8  %r = arith.andi %s, %p : i8"));
/// assert!(!shared.contains("arith.constant 1"));
/// ```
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
        let mut lookahead = operands;
        if lookahead.take().is_some_and(Any::is_shared) {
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
