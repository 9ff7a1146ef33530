//! Matchers for constants. They see through vectors and tensors.

use std::ops::Deref;

use kirin_core::{Constant, Datum, Float, FromDatum, Int, Operand, Type, Value};

use super::{Any, OperandMatcher, Pattern, Patterns};
use crate::rule::pattern::ConstantMatcher;

/// Matches a constant, some or all of whose lanes may be poison.
#[derive(Clone, Copy, Debug)]
pub struct ConstOrPoison<'a> {
    operand: Any<'a>,
    constant: &'a Constant,
}

/// Matches a constant with no poison in it.
#[derive(Clone, Copy, Debug)]
pub struct Const<'a>(ConstOrPoison<'a>);

/// Matches a constant with no bit set in any lane. For a float that is `+0.0`.
#[derive(Clone, Copy, Debug)]
pub struct Zero<'a>(Const<'a>);

/// Matches a constant that is the number 1 in every lane.
#[derive(Clone, Copy, Debug)]
pub struct One<'a>(Const<'a>);

/// Matches a constant with every bit set in every lane.
#[derive(Clone, Copy, Debug)]
pub struct Ones<'a>(Const<'a>);

/// Matches a constant that is poison in every lane.
#[derive(Clone, Copy, Debug)]
pub struct Poison<'a>(ConstOrPoison<'a>);

/// Another name for [`Zero`].
pub type Zeros<'a> = Zero<'a>;

/// Another name for [`Poison`].
pub type AnyPoison<'a> = Poison<'a>;

/// Matches a scalar constant of the kind `T`, or a vector or tensor with one such value in every lane.
/// `T` may be a user's [`CustomAttr`](kirin_core::CustomAttr).
#[derive(Clone, Copy, Debug)]
pub struct Splat<T = Int>(pub T);

/// A lane as a `T`: `Some(None)` for poison, and `None` for a value of another kind.
fn maybe_poison<T: FromDatum>(lane: &Datum) -> Option<Option<T>> {
    if lane.is_poison() { Some(None) } else { T::from_datum(lane).map(Some) }
}

impl<'a> ConstOrPoison<'a> {
    /// The constant.
    pub fn constant(self) -> &'a Constant {
        self.constant
    }

    /// A constant of the same type, lane by lane. `None` is poison, in and out.
    /// The whole is `None` if a lane is no `T`.
    pub fn map<T: FromDatum, R: Into<Datum>>(self, lane: impl Fn(Option<T>) -> R) -> Option<Constant> {
        Constant::lanewise(self.ty().clone(), [self.constant], |[a]| Some(lane(maybe_poison(a)?).into()))
    }

    /// Like [`ConstOrPoison::map`], over the lanes of two constants. The result has the type of the second.
    pub fn zip<A: FromDatum, B: FromDatum, R: Into<Datum>>(
        self,
        second: Self,
        lane: impl Fn(Option<A>, Option<B>) -> R,
    ) -> Option<Constant> {
        let inputs = [self.constant, second.constant];
        Constant::lanewise(second.ty().clone(), inputs, |[a, b]| Some(lane(maybe_poison(a)?, maybe_poison(b)?).into()))
    }

    /// Like [`ConstOrPoison::map`], over the lanes of three constants. The result has the type of the third.
    pub fn zip3<A: FromDatum, B: FromDatum, C: FromDatum, R: Into<Datum>>(
        self,
        second: Self,
        third: Self,
        lane: impl Fn(Option<A>, Option<B>, Option<C>) -> R,
    ) -> Option<Constant> {
        Constant::lanewise(third.ty().clone(), [self.constant, second.constant, third.constant], |[a, b, c]| {
            Some(lane(maybe_poison(a)?, maybe_poison(b)?, maybe_poison(c)?).into())
        })
    }
}

impl Const<'_> {
    /// Whether every lane is a `T` that passes `test`.
    pub fn all<T: FromDatum>(self, test: impl Fn(T) -> bool) -> bool {
        self.constant.all(test)
    }

    /// A constant of the same type, lane by lane. `None` if a lane is no `T`.
    pub fn map<T: FromDatum, R: Into<Datum>>(self, lane: impl Fn(T) -> R) -> Option<Constant> {
        Constant::lanewise(self.ty().clone(), [self.constant], |[a]| Some(lane(T::from_datum(a)?).into()))
    }

    /// Like [`Const::map`], over the lanes of two constants. The result has the type of the second.
    pub fn zip<T: FromDatum, R: Into<Datum>>(self, second: Self, lane: impl Fn(T, T) -> R) -> Option<Constant> {
        let inputs = [self.constant, second.constant];
        Constant::lanewise(second.ty().clone(), inputs, |[a, b]| {
            Some(lane(T::from_datum(a)?, T::from_datum(b)?).into())
        })
    }
}

impl<'a> Deref for ConstOrPoison<'a> {
    type Target = Any<'a>;

    fn deref(&self) -> &Any<'a> {
        &self.operand
    }
}

impl<'a> OperandMatcher<'a> for ConstOrPoison<'a> {
    #[inline]
    fn matches(operand: Any<'a>) -> Option<Self> {
        Some(Self { operand, constant: operand.as_constant()? })
    }

    fn describe_one(patterns: &mut Patterns) {
        patterns.0.push(Pattern::ConstantOrPoison);
    }
}

impl<T: FromDatum + Clone> OperandMatcher<'_> for Splat<T> {
    #[inline]
    fn matches(operand: Any<'_>) -> Option<Self> {
        operand.as_constant()?.splat().map(Self)
    }

    fn describe_one(patterns: &mut Patterns) {
        patterns.0.push(Pattern::Constant);
    }
}

fn is_one(lane: &Datum) -> bool {
    match lane {
        Datum::Float(float) => *float == Float::new(float.format(), 1.0),
        _ => lane.as_int().is_some_and(Int::is_one),
    }
}

fn all_ones(ty: &Type) -> Vec<Constant> {
    let bits =
        ty.element().storage().float_format().map(|format| Constant::new(ty.clone(), Float::from_bits(format, !0)));
    bits.or_else(|| Constant::number(ty, -1)).into_iter().collect()
}

macro_rules! constant_matcher {
    ([$($generics:tt)*] $ty:ty, |$datum:pat_param| $accepts:expr) => {
        impl<$($generics)*> ConstantMatcher for $ty {
            fn accepts($datum: &Datum) -> bool {
                $accepts
            }

            fn describe(patterns: &mut Patterns) {
                Self::describe_one(patterns);
            }
        }
    };
}

constant_matcher!([] ConstOrPoison<'_>, |_| true);
constant_matcher!([T: FromDatum + Clone] Splat<T>, |datum| datum.shape().is_none());

macro_rules! narrowed {
    ($($name:ident from $wider:ident, $pattern:expr, $test:expr;)*) => {$(
        impl<'a> Deref for $name<'a> {
            type Target = $wider<'a>;

            fn deref(&self) -> &$wider<'a> {
                &self.0
            }
        }

        constant_matcher!([] $name<'_>, |datum| {
            let test: fn(&Datum) -> bool = $test;
            test(datum)
        });

        impl<'a> OperandMatcher<'a> for $name<'a> {
            #[inline]
            fn matches(operand: Any<'a>) -> Option<Self> {
                let test: fn(&Datum) -> bool = $test;
                $wider::matches(operand).filter(|wider| test(wider.constant.datum())).map(Self)
            }

            fn describe_one(patterns: &mut Patterns) {
                patterns.0.push($pattern);
            }
        }
    )*};
}

narrowed! {
    Const from ConstOrPoison, Pattern::Constant, |datum| !datum.has_poison();
    Poison from ConstOrPoison, Pattern::Poison, Datum::is_poison;
    Zero from Const, Pattern::Exactly(|ty| Constant::number(ty, 0).into_iter().collect()), |datum| datum.to_bits().is_some_and(|bits| bits.is_zero());
    One from Const, Pattern::Exactly(|ty| Constant::number(ty, 1).into_iter().collect()), is_one;
    Ones from Const, Pattern::Exactly(all_ones), |datum| datum.to_bits().is_some_and(|bits| bits.is_ones());
}

macro_rules! as_operand {
    ($($name:ident),*) => {$(
        impl From<$name<'_>> for Value {
            fn from(matched: $name<'_>) -> Self {
                matched.value()
            }
        }

        impl From<$name<'_>> for Operand {
            fn from(matched: $name<'_>) -> Self {
                matched.unseen().into()
            }
        }

        impl<T: Into<Value> + Copy> PartialEq<T> for $name<'_> {
            fn eq(&self, other: &T) -> bool {
                self.any() == *other
            }
        }
    )*};
}

as_operand!(ConstOrPoison, Const, Poison, Zero, One, Ones);
