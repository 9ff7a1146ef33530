//! The results of a meaning.

use std::mem::ManuallyDrop;

use super::{Borrowed, Fault, Variadic};
use crate::statement::evaluation::Evaluation;
use crate::{Datum, Float};

/// A nondeterministic result that may be any of these; the interpreter and the constant folder take the first.
#[derive(Clone, Debug)]
pub struct OneOf<T>(pub Vec<T>);

/// A result that may be any value of its type but poison; the interpreter and the constant folder take this one.
#[derive(Clone, Debug)]
pub struct AnyValue(pub Datum);

/// A float that may have either sign, as a zero does under `nsz`; the interpreter and the constant folder take
/// this one.
///
/// Unlike [`OneOf`], it is open at each use. So a rule that looks through the statement may count on the sign that
/// suits it, whatever other users see, as `-(-x) = x` does.
#[derive(Clone, Copy, Debug)]
pub struct AnySign(pub Float);

/// What a meaning returns: anything that converts to a [`Datum`] (so `None` is poison), `()`, a tuple or [`Variadic`]
/// for several results, [`OneOf`], [`AnyValue`] or [`AnySign`] where several values are allowed, or a `Result` of one
/// of these with a [`Fault`].
///
/// To return a type of your own, convert it to a [`Datum`]: this trait cannot be implemented outside Kirin.
#[diagnostic::on_unimplemented(message = "a meaning cannot return `{Self}`")]
pub trait Output: Sized {
    #[doc(hidden)]
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault>;

    /// Gives all the results of the call.
    #[doc(hidden)]
    #[inline(always)]
    fn finish(self, mut evaluation: Evaluation<'_, '_>) -> Result<(), Fault> {
        self.give(&mut evaluation)?;
        evaluation.finish()
    }
}

/// One copy of this serves all meanings with such a result.
#[inline(never)]
pub(super) fn finish_out_of_line<T: Output>(output: T, evaluation: Evaluation<'_, '_>) -> Result<(), Fault> {
    output.finish(evaluation)
}

#[diagnostic::do_not_recommend]
impl<T: Into<Datum>> Output for T {
    #[inline(always)]
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        evaluation.take_result()?.set(self.into());
        Ok(())
    }

    #[inline(always)]
    fn finish(self, evaluation: Evaluation<'_, '_>) -> Result<(), Fault> {
        // The sort of the value is tested first, so that a path of the meaning on which it is known skips the test.
        // A scalar owns nothing, and anything else is taken out.
        let mut value = ManuallyDrop::<Datum>::new(self.into());
        if let Some((width, bits)) = value.as_word() {
            evaluation.take_last_result()?.set_word(width, bits);
        } else if let Datum::Float(float) = *value {
            evaluation.take_last_result()?.set_float(float);
        } else {
            let shared = std::mem::take(&mut *value);
            evaluation.take_last_result()?.set_shared(shared);
        }
        Ok(())
    }
}

impl<T: Output> Output for Result<T, Fault> {
    #[inline(always)]
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        self?.give(evaluation)
    }

    #[inline(always)]
    fn finish(self, evaluation: Evaluation<'_, '_>) -> Result<(), Fault> {
        self?.finish(evaluation)
    }
}

impl<T: Output> Output for Variadic<T> {
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        for value in self.0 {
            value.give(evaluation)?;
        }
        Ok(())
    }
}

impl<T: Output> Output for OneOf<T> {
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        let chosen = match &mut evaluation.client {
            Some(client) => client.chooser.index_below(self.0.len()),
            None => 0,
        };
        self.0.into_iter().nth(chosen).ok_or_else(|| Fault::undefined("no result is allowed"))?.give(evaluation)
    }
}

impl Output for AnyValue {
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        let ty = evaluation.next_result_type();
        let datum = match (&mut evaluation.client, ty) {
            (Some(client), Some(ty)) => client.chooser.any_value(ty, self.0),
            _ => self.0,
        };
        datum.give(evaluation)
    }
}

impl Output for AnySign {
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        let flips = evaluation.client.as_mut().is_some_and(|client| client.chooser.flips_sign());
        let float = if flips { -self.0 } else { self.0 };
        float.give(evaluation)
    }
}

/// A result that is one of two sorts, such as a known value or [`AnyValue`].
#[derive(Clone, Debug)]
pub enum Either<L, R> {
    /// The first sort.
    Left(L),
    /// The second sort.
    Right(R),
}

impl<L: Output, R: Output> Output for Either<L, R> {
    #[inline(always)]
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        match self {
            Self::Left(left) => left.give(evaluation),
            Self::Right(right) => right.give(evaluation),
        }
    }

    #[inline(always)]
    fn finish(self, evaluation: Evaluation<'_, '_>) -> Result<(), Fault> {
        match self {
            Self::Left(left) => left.finish(evaluation),
            Self::Right(right) => right.finish(evaluation),
        }
    }
}

/// The results that this function of the operands gives. It is compiled apart from the meaning that returns it, so that
/// the common cases, on the other side of an [`Either`], pay nothing for the rare ones.
///
/// ```
/// # use kirin_core::prelude::*;
/// use kirin_core::meaning::{Borrowed, Either, Output, SlowPath};
///
/// fn is_zero(_: &IsZero, operands: Borrowed<'_>) -> impl Output + use<> {
///     match operands.get(0).and_then(Datum::as_i64) {
///         Some(number) => Either::Left(number == 0),
///         None => Either::Right(SlowPath(|operands: Borrowed<'_>| operands.get(0)?.as_int().map(Int::is_zero))),
///     }
/// }
/// # #[derive(Statement)]
/// # #[statement(pure, meaning = is_zero)]
/// # struct IsZero { #[operand(Integer)] input: Value, #[result(= Type::I1)] result: Value }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SlowPath<F>(pub F);

#[diagnostic::do_not_recommend]
impl<F: FnOnce(Borrowed<'_>) -> Out, Out: Output> Output for SlowPath<F> {
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        (self.0)(Borrowed::of(evaluation)).give(evaluation)
    }

    #[inline(always)]
    fn finish(self, evaluation: Evaluation<'_, '_>) -> Result<(), Fault> {
        evaluation.restart_out_of_line(move |evaluation| (self.0)(Borrowed::of(&evaluation)).finish(evaluation))
    }
}
