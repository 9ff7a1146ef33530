//! The types that a rule's parameters can have.

mod build;
mod combinators;
mod constants;
mod cursor;
mod operand;
mod operands;
mod order;
mod pattern;
mod statements;

use std::ops::ControlFlow;

use kirin_core::{Constant, Type};

use super::pattern::Part;
pub use build::Build;
pub use combinators::{Rest, Sole};
pub(crate) use constants::ConstantMatcher;
pub use constants::{AnyPoison, Const, ConstOrPoison, Number, One, Ones, Poison, Splat, Zero, Zeros};
pub use cursor::Cursor;
pub use operand::{Any, Typed};
pub use operands::Operands;
pub(crate) use order::Order;
pub use pattern::Patterns;
pub(crate) use pattern::{Name, Pattern};
pub use statements::{Def, Op};

/// The count of operands that a `Rest` claims when its matcher is not for exactly one. It stops compilation.
pub(crate) const MISFIT: (usize, usize) = (1 << 20, 1 << 20);

/// A type that a rule on the statement `S` can take as a parameter. Tuples of matchers are matchers.
///
/// For a test on one operand, implement [`OperandMatcher`] instead. Implement this to build a matcher from others:
///
/// ```
/// use std::ops::ControlFlow;
/// use kirin_fold::{Any, Matcher, Operands};
///
/// /// Two operands that are one value.
/// #[derive(Clone)]
/// struct Twice<'a>(Any<'a>);
///
/// impl<'a, S> Matcher<'a, S> for Twice<'a> {
///     const OPERANDS: (usize, usize) = (2, 2);
///
///     fn each(
///         operands: Operands<'a, S>,
///         mut then: impl FnMut(Self, Operands<'a, S>) -> ControlFlow<()>,
///     ) -> ControlFlow<()> {
///         <(Any, Any)>::each(operands, |(x, y), rest| {
///             if x == y { then(Twice(x), rest) } else { ControlFlow::Continue(()) }
///         })
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a matcher",
    label = "use `Any`, `Const`, `Def<S>` or another matcher, or implement `OperandMatcher`"
)]
pub trait Matcher<'a, S>: Clone {
    /// The least and the most operands that it takes.
    const OPERANDS: (usize, usize);

    /// The cases of a `matcher!`.
    #[doc(hidden)]
    const CASES: &'static [Part] = &[];

    /// Calls `then` once for each match at the front of `operands`, with the operands that are left,
    /// until `then` breaks. In an e-graph one operand can have several matches.
    fn each(operands: Operands<'a, S>, then: impl FnMut(Self, Operands<'a, S>) -> ControlFlow<()>) -> ControlFlow<()>;

    /// Tells the drivers and the rule checker what it needs of its operands. A matcher that is built from others calls
    /// their `describe`; by default any operands are tried.
    fn describe(patterns: &mut Patterns) {
        for _ in 0..Self::OPERANDS.0 {
            patterns.0.push(Pattern::Any);
        }
    }
}

/// A matcher that tests one operand.
pub trait OperandMatcher<'a>: Clone {
    /// The match, if `operand` is one.
    fn matches(operand: Any<'a>) -> Option<Self>;

    /// Constants of type `ty` that match, for the rule checker to try beside its own.
    fn samples(ty: &Type) -> Vec<Constant> {
        let _ = ty;
        Vec::new()
    }

    #[doc(hidden)]
    fn describe_one(patterns: &mut Patterns) {
        patterns.0.push(Pattern::Sampled(Self::samples));
    }
}

#[diagnostic::do_not_recommend]
impl<'a, S, M: OperandMatcher<'a>> Matcher<'a, S> for M {
    const OPERANDS: (usize, usize) = (1, 1);

    #[inline]
    fn each(
        mut operands: Operands<'a, S>,
        mut then: impl FnMut(Self, Operands<'a, S>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match operands.take().and_then(M::matches) {
            Some(matched) => then(matched, operands),
            None => ControlFlow::Continue(()),
        }
    }

    fn describe(patterns: &mut Patterns) {
        M::describe_one(patterns);
    }
}
