//! Matchers that are defined by cases.

/// Makes a type of your own a [`Matcher`](crate::Matcher) of one operand, by listing the shapes that it stands for.
///
/// Each case is a name or a tuple struct's pattern, a matcher and an `Option<Self>`. Every case that matches is tried, in order.
///
/// ```
/// # use kirin_fold::prelude::*;
/// # #[derive(Statement)]
/// # struct Add { #[operand(T: Integer)] lhs: Value, #[operand(T)] rhs: Value, #[result(T)] result: Value }
/// # #[derive(Statement)]
/// # struct Shl { #[operand(T: Integer)] lhs: Value, #[operand(T)] rhs: Value, #[result(T)] result: Value }
/// /// An operand that is twice a value.
/// #[derive(Clone)]
/// struct Doubled<'a>(Any<'a>);
///
/// matcher! {
///     Doubled<'a> {
///         Of(_, (x, y)): Of<Add, (Any<'a>, Any<'a>)> => (x == y).then_some(Self(x)),
///         Of(_, (x, _)): Of<Shl, (Any<'a>, One<'a>)> => Some(Self(x)),
///     }
/// }
/// ```
#[macro_export]
macro_rules! matcher {
    ($name:ident<$lifetime:lifetime> { $($head:ident $(($($fields:tt)*))?: $matcher:ty => $result:expr),+ $(,)? }) => {
        #[diagnostic::do_not_recommend]
        impl<$lifetime, S> $crate::Matcher<$lifetime, S> for $name<$lifetime> {
            const OPERANDS: (usize, usize) = (1, 1);

            #[inline]
            fn each(
                operands: $crate::Operands<$lifetime, S>,
                mut then: impl FnMut(Self, $crate::Operands<$lifetime, S>) -> ::core::ops::ControlFlow<()>,
            ) -> ::core::ops::ControlFlow<()> {
                // One indirect call keeps the rest of the rule from being compiled once for each case.
                let then: &mut dyn FnMut(Self, $crate::Operands<$lifetime, S>) -> ::core::ops::ControlFlow<()> = &mut then;
                $(<$matcher as $crate::Matcher<$lifetime, S>>::each(operands, |$head $(($($fields)*))?, rest| {
                    let matched: ::core::option::Option<Self> = $result;
                    matched.map_or(::core::ops::ControlFlow::Continue(()), |matched| then(matched, rest))
                })?;)+
                ::core::ops::ControlFlow::Continue(())
            }

            fn describe(patterns: &mut $crate::Patterns) {
                patterns.one_of(&[$(<$matcher as $crate::Matcher<$lifetime, S>>::describe),+]);
            }
        }
    };
}
