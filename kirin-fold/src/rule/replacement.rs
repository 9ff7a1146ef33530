//! What a rule can return.

use kirin_core::__engine::contents_mut;
use kirin_core::{Constant, Datum, Draft, Float, Int, Operand, Value};

use crate::graph::plan::Refusal;
use crate::graph::stager::Stager;
use crate::rule::matcher::{Any, Const, ConstOrPoison, Number, One, Ones, Poison, Typed, Zero};
use crate::rule::pattern::Made;

/// What a rule can return.
///
/// | Type | The result becomes |
/// |---|---|
/// | a matched operand, or a [`Value`] | that value |
/// | [`Constant`] | that constant |
/// | [`Int`], [`Float`], `bool`, [`Datum`] | a constant of the result's type, alike in every lane |
/// | [`Draft`] | the results of that new statement |
/// | [`Operand`] | whichever of these it holds, for a rule that answers in several ways |
/// | `Option` of any of these | the same; `None` declines |
/// | a tuple or `Vec` | one for each result, and then for each of a sibling's; see [`Unused`] |
///
/// A rule also declines if its dialect has no statement to hold a constant that it needs.
///
/// This trait cannot be implemented outside Kirin.
#[diagnostic::on_unimplemented(
    message = "a rule cannot return `{Self}`",
    label = "return a matched operand, a constant, a new statement, or an `Option` or tuple of these"
)]
pub trait Replacement {
    /// Adds it to the plan, and may leave it empty.
    #[doc(hidden)]
    fn stage(&mut self, stager: &mut Stager<'_>) -> Result<(), Refusal>;

    /// Spares the work of staging for the commonest answer.
    #[doc(hidden)]
    #[inline]
    fn declines(&self) -> bool {
        false
    }
}

/// Stands for a result that the rule does not compute. The rule then applies only where that result is unused.
///
/// ```
#[doc = example_setup!()]
/// // Without its high half, it is a plain product.
/// static MUL: StaticFolder<MulUIExtended> = folder![|x, y| (MulI::new(x, y), Unused)];
///
/// let after = apply(&MUL, "%r, %high = arith.mului_extended %x, %y : i8");
/// assert!(after.contains("arith.muli %arg0, %arg1"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Unused;

/// An answer of an `exact` rule that is exact only if the flag is true, and otherwise just refines.
///
/// ```
#[doc = example_setup!()]
/// // x * 1 is x. But x * 0 only refines to 0, since x may be poison.
/// static MUL: StaticFolder<MulI> = folder![
///     #[rule(exact)]
///     |x, c @ Splat(n)| if n.is_one() || n.is_zero() { ExactIf(n.is_one(), if n.is_one() { x } else { c }) },
/// ];
///
/// let after = apply(&MUL, "%c = arith.constant 1 : i8  %r = arith.muli %x, %c : i8");
/// assert!(after.contains("return %arg0"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ExactIf<R>(pub bool, pub R);

macro_rules! replacements {
    (|$answer:ident, $stager:ident| $stage:expr; $([$($generics:tt)*] $ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Replacement for $ty {
            #[inline]
            fn stage(&mut self, $stager: &mut Stager<'_>) -> Result<(), Refusal> {
                let $answer = self;
                $stage
            }
        }
    )*};
}

replacements!(|value, stager| stager.give(&mut (*value).into()); [] Value);
replacements!(|operand, stager| stager.give(operand); [] Operand);
replacements!(|constant, stager| stager.give_constant(constant.clone()); [] Constant);
replacements!(|draft, stager| stager.give_draft(contents_mut(draft)); [S] Draft<S>);
replacements!(|lane, stager| stager.give_datum(Datum::from(Clone::clone(lane))); [] Int, [] Float, [] bool);
replacements!(|datum, stager| stager.give_datum(std::mem::take(datum)); [] Datum);
replacements! {
    |matched, stager| stager.give(&mut matched.any().into());
    [] Any<'_>, [C] Typed<'_, C>, [H] Made<'_, H>, [const N: i128] Number<'_, N>,
    [] Const<'_>, [] ConstOrPoison<'_>, [] Zero<'_>, [] One<'_>, [] Ones<'_>, [] Poison<'_>
}

#[diagnostic::do_not_recommend]
impl Replacement for Unused {
    fn stage(&mut self, stager: &mut Stager<'_>) -> Result<(), Refusal> {
        stager.give_unused()
    }
}

#[diagnostic::do_not_recommend]
impl<R: Replacement> Replacement for ExactIf<R> {
    fn stage(&mut self, stager: &mut Stager<'_>) -> Result<(), Refusal> {
        stager.plan.is_inexact |= !self.0;
        self.1.stage(stager)
    }

    #[inline]
    fn declines(&self) -> bool {
        self.1.declines()
    }
}

#[diagnostic::do_not_recommend]
impl<R: Replacement> Replacement for Option<R> {
    #[inline]
    fn stage(&mut self, stager: &mut Stager<'_>) -> Result<(), Refusal> {
        match self {
            Some(answer) => answer.stage(stager),
            None => Err(Refusal::Declined),
        }
    }

    #[inline]
    fn declines(&self) -> bool {
        self.as_ref().is_none_or(R::declines)
    }
}

#[diagnostic::do_not_recommend]
impl<R: Replacement> Replacement for Vec<R> {
    fn stage(&mut self, stager: &mut Stager<'_>) -> Result<(), Refusal> {
        for item in self {
            item.stage(stager)?;
        }
        Ok(())
    }
}

/// The answer of a body whose branches give different types.
#[allow(missing_docs, reason = "plumbing for generated code")]
pub enum Branch<A, B> {
    This(A),
    Later(B),
}

#[diagnostic::do_not_recommend]
impl<A: Replacement, B: Replacement> Replacement for Branch<A, B> {
    fn stage(&mut self, stager: &mut Stager<'_>) -> Result<(), Refusal> {
        match self {
            Self::This(answer) => answer.stage(stager),
            Self::Later(answer) => answer.stage(stager),
        }
    }
}

macro_rules! tuple {
    ($($item:ident $index:tt),*) => {
        #[diagnostic::do_not_recommend]
        impl<$($item: Replacement),*> Replacement for ($($item,)*) {
            fn stage(&mut self, stager: &mut Stager<'_>) -> Result<(), Refusal> {
                $(self.$index.stage(stager)?;)*
                Ok(())
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
