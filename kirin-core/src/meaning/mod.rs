//! The semantics of a statement: one function, which the interpreter, the constant folder and the rule checker
//! all call.
//!
//! Name the function in `#[statement(meaning = ..)]`. It may take `&Self` first, then one [`Input`] an operand, and it
//! returns an [`Output`]. If the statement is `elementwise` it is written for one lane. Otherwise it sees each vector
//! or tensor with its shape and all its lanes.
//!
//! ```
//! # use kirin_core::prelude::*;
//! // `None` is poison, so this is LLVM's `add nsw`.
//! fn add(a: Int, b: Int) -> Option<Int> {
//!     a.checked_add(&b, SIGNED)
//! }
//!
//! #[derive(Statement)]
//! #[statement(pure, elementwise, meaning = add)]
//! struct Add {
//!     #[operand(T: IntLike)]
//!     lhs: Value,
//!     #[operand(T)]
//!     rhs: Value,
//!     #[result(T)]
//!     result: Value,
//! }
//!
//! assert!(Datum::from(add(Int::new(8, 127), Int::new(8, 1))).is_poison());
//! ```

pub(crate) mod bound;

mod input;
mod lanes;
mod output;
mod splats;

pub use input::{Borrowed, Input, IsFolding, KeepSplats, OperandTypes, Optional, ResultType, Variadic};
pub use output::{AnySign, AnyValue, Either, OneOf, Output, SlowPath};

pub use crate::source::fault::{Fault, FaultKind};
use crate::statement::evaluation::Evaluation;

/// A function that can be the meaning of the statement `S`. `Signature` only tells the implementations apart.
///
/// This trait cannot be implemented outside Kirin.
#[diagnostic::on_unimplemented(
    message = "this cannot be the meaning of `{S}`",
    label = "check the types of its parameters and of its result",
    note = "a meaning may take `&Self`, then takes up to six `meaning::Input`s, and returns a `meaning::Output`"
)]
pub trait Meaning<S, Signature>: Send + Sync + 'static {
    /// The fewest and the most operands that it takes.
    #[doc(hidden)]
    const OPERANDS: (usize, usize);

    #[doc(hidden)]
    const KEEPS_SPLATS: bool = false;

    #[doc(hidden)]
    fn evaluate(&self, statement: &S, evaluation: Evaluation<'_, '_>) -> Result<(), Fault>;
}

#[diagnostic::do_not_recommend]
impl<S, Function, Out: Output> Meaning<S, Borrowed<'static>> for Function
where
    Function: Fn(&S, Borrowed<'_>) -> Out + Send + Sync + 'static,
{
    const OPERANDS: (usize, usize) = (0, usize::MAX);

    #[inline(always)]
    fn evaluate(&self, statement: &S, evaluation: Evaluation<'_, '_>) -> Result<(), Fault> {
        self(statement, Borrowed::of(&evaluation)).finish(evaluation)
    }
}

/// One copy of this serves all meanings with such a parameter.
#[inline(never)]
fn take_out_of_line<T: Input>(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<T>, Fault> {
    T::take(evaluation)
}

// A meaning whose operands are all `Int`s has two entries. The first is for integers of one width that fit a machine
// word. The compiler then sees that none is wide or symbolic, and reduces the meaning to its arithmetic. The second
// takes all else, and is written to be small.

macro_rules! for_arity {
    ($($input:ident $value:ident),*) => {
        for_arity!(@meaning fn($($input),*), Fn($($input),*), _statement (), $($input $value),*);
        for_arity!(@meaning (S, fn($($input),*)), Fn(&S, $($input),*), statement (statement,), $($input $value),*);

        impl<$($input: Output),*> Output for ($($input,)*) {
            #[inline(always)]
            fn give(self, _evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
                let ($($value,)*) = self;
                $($value.give(_evaluation)?;)*
                Ok(())
            }
        }
    };
    (@meaning $signature:ty, Fn($($parameter:ty),* $(,)?), $statement:ident ($($first:tt)*), $($input:ident $value:ident),*) => {
        #[diagnostic::do_not_recommend]
        impl<S, Function, Out: Output, $($input: Input),*> Meaning<S, $signature> for Function
        where
            Function: Fn($($parameter),*) -> Out + Send + Sync + 'static,
        {
            const OPERANDS: (usize, usize) = (0 $(+ $input::OPERANDS.0)*, 0usize$(.saturating_add($input::OPERANDS.1))*);
            const KEEPS_SPLATS: bool = false $(|| $input::KEEPS_SPLATS)*;

            #[inline(always)]
            #[allow(unused_mut, reason = "a meaning may have no parameter")]
            fn evaluate(&self, $statement: &S, mut evaluation: Evaluation<'_, '_>) -> Result<(), Fault> {
                if const { 0 $(+ $input::OPERANDS.0)* > 0 $(&& $input::TAKES_WORD)* } {
                    if true $(&& let Some($value) = $input::take_word(&mut evaluation))* {
                        return self($($first)* $($value),*).finish(evaluation);
                    }
                    return evaluation.restart_out_of_line(move |mut evaluation| {
                        $(let Some($value) = take_out_of_line::<$input>(&mut evaluation)? else {
                            return evaluation.finish_with_poison();
                        };)*
                        output::finish_out_of_line(self($($first)* $($value),*), evaluation)
                    });
                }
                $(let Some($value) = $input::take(&mut evaluation)? else {
                    return evaluation.finish_with_poison();
                };)*
                self($($first)* $($value),*).finish(evaluation)
            }
        }
    };
}

for_arity!();
for_arity!(A a);
for_arity!(A a, B b);
for_arity!(A a, B b, C c);
for_arity!(A a, B b, C c, D d);
for_arity!(A a, B b, C c, D d, E e);
for_arity!(A a, B b, C c, D d, E e, F f);
