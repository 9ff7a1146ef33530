//! The results of a meaning.

use super::{Fault, Variadic};
use crate::Datum;
use crate::statement::evaluation::Evaluation;

/// A nondeterministic result that may be any of these; the interpreter and the constant folder take the first.
#[derive(Clone, Debug)]
pub struct OneOf<T>(pub Vec<T>);

/// A result that may be any value of its type but poison; the interpreter and the constant folder take this one.
#[derive(Clone, Debug)]
pub struct AnyValue(pub Datum);

/// What a meaning returns: anything that converts to a [`Datum`] (so `None` is poison), `()`, a tuple or [`Variadic`] for
/// several results, [`OneOf`] or [`AnyValue`] where several values are allowed, or a `Result` of one of these with a
/// [`Fault`].
///
/// To return a type of your own, convert it to a [`Datum`]: this trait cannot be implemented outside Kirin.
#[diagnostic::on_unimplemented(message = "a meaning cannot return `{Self}`")]
pub trait Output {
    #[doc(hidden)]
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault>;
}

#[diagnostic::do_not_recommend]
impl<T: Into<Datum>> Output for T {
    #[inline(always)]
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        evaluation.next_result()?.overwrite(|| self.into());
        Ok(())
    }
}

impl<T: Output> Output for Result<T, Fault> {
    #[inline(always)]
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        self?.give(evaluation)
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
        let chosen = evaluation.chooser.as_mut().map_or(0, |chooser| chooser.index_below(self.0.len()));
        self.0.into_iter().nth(chosen).ok_or_else(|| Fault::undefined("no result is allowed"))?.give(evaluation)
    }
}

impl Output for AnyValue {
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        let ty = evaluation.result_types.first();
        let datum = match (&mut evaluation.chooser, ty) {
            (Some(chooser), Some(ty)) => chooser.any_value(ty, self.0),
            _ => self.0,
        };
        datum.give(evaluation)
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
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        match self {
            Self::Left(left) => left.give(evaluation),
            Self::Right(right) => right.give(evaluation),
        }
    }
}
