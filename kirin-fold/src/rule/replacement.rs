//! What a rule can return.

use kirin_core::{Constant, Datum, Draft, Float, Int, Operand, Value};

use crate::graph::plan::Refusal;
use crate::graph::stager::Stager;
use crate::rule::matcher::{Any, Const, ConstOrPoison, One, Ones, Poison, Typed, Zero};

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
/// | a tuple or `Vec` | one for each result; see [`Unused`] |
///
/// A rule also declines if its dialect has no statement to hold a constant that it needs.
///
/// This trait cannot be implemented outside Kirin.
#[diagnostic::on_unimplemented(
    message = "a rule cannot return `{Self}`",
    label = "return a matched operand, a constant, a new statement, or an `Option` or tuple of these"
)]
pub trait Replacement {
    #[doc(hidden)]
    fn stage(self, stager: &mut Stager<'_>) -> Result<(), Refusal>;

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
    ($method:ident: $([$($generics:tt)*] $ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Replacement for $ty {
            #[inline]
            fn stage(self, stager: &mut Stager<'_>) -> Result<(), Refusal> {
                stager.$method(self.into())
            }
        }
    )*};
}

replacements!(give: [] Value, [] Constant, [] Operand, [S] Draft<S>, [C] Typed<'_, C>, [H] super::pattern::Made<'_, H>);
replacements!(give: [] Any<'_>, [] Const<'_>, [] ConstOrPoison<'_>, [] Zero<'_>, [] One<'_>, [] Ones<'_>, [] Poison<'_>);
replacements!(give_datum: [] Int, [] Float, [] bool, [] Datum);

#[diagnostic::do_not_recommend]
impl Replacement for Unused {
    fn stage(self, stager: &mut Stager<'_>) -> Result<(), Refusal> {
        stager.give_unused()
    }
}

#[diagnostic::do_not_recommend]
impl<R: Replacement> Replacement for ExactIf<R> {
    fn stage(self, stager: &mut Stager<'_>) -> Result<(), Refusal> {
        stager.plan.is_inexact |= !self.0;
        self.1.stage(stager)
    }
}

#[diagnostic::do_not_recommend]
impl<R: Replacement> Replacement for Option<R> {
    #[inline]
    fn stage(self, stager: &mut Stager<'_>) -> Result<(), Refusal> {
        self.ok_or(Refusal::Declined)?.stage(stager)
    }

    #[inline]
    fn declines(&self) -> bool {
        self.is_none()
    }
}

#[diagnostic::do_not_recommend]
impl<R: Replacement> Replacement for Vec<R> {
    fn stage(self, stager: &mut Stager<'_>) -> Result<(), Refusal> {
        for item in self {
            item.stage(stager)?;
        }
        Ok(())
    }
}

macro_rules! tuple {
    ($($item:ident $index:tt),*) => {
        #[diagnostic::do_not_recommend]
        impl<$($item: Replacement),*> Replacement for ($($item,)*) {
            fn stage(self, stager: &mut Stager<'_>) -> Result<(), Refusal> {
                $(self.$index.stage(stager)?;)*
                Ok(())
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
