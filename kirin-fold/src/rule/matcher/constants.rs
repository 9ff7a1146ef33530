//! Matchers for constants. They see through vectors and tensors.

use std::ops::Deref;

use kirin_core::{Constant, Datum, Float, FromDatum, Int, Operand, Type, Value};

use super::{Any, OperandMatcher, Pattern, Patterns};

/// Matches a constant, some or all of whose lanes may be poison.
///
/// ```
#[doc = example_setup!()]
/// // Any value refines poison.
/// static ADD: StaticFolder<AddI> = folder![|x, c @ ConstOrPoison| if c.constant().datum().is_poison() { x }];
///
/// let after = apply(&ADD, "%p = ub.poison : i8  %r = arith.addi %x, %p : i8");
/// assert!(after.contains("return %arg0"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ConstOrPoison<'a> {
    operand: Any<'a>,
    constant: &'a Constant,
}

/// Matches a constant with no poison in it.
///
/// ```
#[doc = example_setup!()]
/// // x - c = x + -c
/// static SUB: StaticFolder<SubI> = folder![|x, c @ Const| AddI::new(x, c.map(|c: Int| c.like(0) - c)?)];
///
/// let after = apply(&SUB, "%c = arith.constant 3 : i8  %r = arith.subi %x, %c : i8");
/// assert!(after.contains("arith.constant -3"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Const<'a>(ConstOrPoison<'a>);

/// Matches a constant with no bit set in any lane. For a float that is `+0.0`.
///
/// ```
#[doc = example_setup!()]
/// static ADD: StaticFolder<AddI> = folder![|x, Zero| x];
///
/// let after = apply(&ADD, "%c = arith.constant 0 : i8  %r = arith.addi %x, %c : i8");
/// assert!(after.contains("return %arg0"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Zero<'a>(Const<'a>);

/// Matches a constant that is the number 1 in every lane.
///
/// ```
#[doc = example_setup!()]
/// static MUL: StaticFolder<MulI> = folder![|x, One| x];
///
/// let after = apply(&MUL, "%c = arith.constant 1 : i8  %r = arith.muli %x, %c : i8");
/// assert!(after.contains("return %arg0"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct One<'a>(Const<'a>);

/// Matches a constant with every bit set in every lane.
///
/// ```
#[doc = example_setup!()]
/// static AND: StaticFolder<AndI> = folder![|x, Ones| x];
///
/// let after = apply(&AND, "%c = arith.constant -1 : i8  %r = arith.andi %x, %c : i8");
/// assert!(after.contains("return %arg0"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Ones<'a>(Const<'a>);

/// Matches a constant that is poison in every lane.
///
/// ```
#[doc = example_setup!()]
/// static ADD: StaticFolder<AddI> = folder![|_, poison @ Poison| poison];
///
/// let after = apply(&ADD, "%p = ub.poison : i8  %r = arith.addi %x, %p : i8");
/// assert!(!after.contains("arith.addi"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Poison<'a>(ConstOrPoison<'a>);

/// Another name for [`Zero`].
///
/// ```
#[doc = example_setup!()]
/// static OR: StaticFolder<OrI> = folder![|x: Any, _: Zeros| x];
///
/// let after = apply(&OR, "%c = arith.constant 0 : i8  %r = arith.ori %x, %c : i8");
/// assert!(after.contains("return %arg0"));
/// ```
pub type Zeros<'a> = Zero<'a>;

/// Another name for [`Poison`].
///
/// ```
#[doc = example_setup!()]
/// static ADD: StaticFolder<AddI> = folder![|_: Any, poison: AnyPoison| poison];
///
/// let after = apply(&ADD, "%p = ub.poison : i8  %r = arith.addi %x, %p : i8");
/// assert!(!after.contains("arith.addi"));
/// ```
pub type AnyPoison<'a> = Poison<'a>;

/// Matches a scalar constant of the kind `T`, or a vector or tensor with one such value in every lane.
/// `T` may be a user's [`CustomAttr`](kirin_core::CustomAttr).
///
/// ```
#[doc = example_setup!()]
/// // x * 2 = x + x
/// static MUL: StaticFolder<MulI> = folder![|x, Splat(n)| if n.to_i128() == Some(2) { AddI::new(x, x) }];
///
/// let after = apply(&MUL, "%c = arith.constant 2 : i8  %r = arith.muli %x, %c : i8");
/// assert!(after.contains("arith.addi %arg0, %arg0"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Splat<T = Int>(pub T);

/// Matches a constant with the integer `N` in every lane. An integer literal as a pattern is this matcher.
///
/// The type must have `N` as a signed or an unsigned number: `-1` and `255` match the same `i8`, and `2` matches
/// no `i1`.
///
/// ```
#[doc = example_setup!()]
/// static MUL: StaticFolder<MulI> = folder![|x, 2| AddI::new(x, x)];
///
/// let after = apply(&MUL, "%c = arith.constant 2 : i8  %r = arith.muli %x, %c : i8");
/// assert!(after.contains("arith.addi %arg0, %arg0"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Number<'a, const N: i128>(Any<'a>);

impl<'a, const N: i128> OperandMatcher<'a> for Number<'a, N> {
    fn matches(operand: Any<'a>) -> Option<Self> {
        if operand.splat()? == N { Some(Self(operand)) } else { None }
    }

    fn samples(ty: &Type) -> Vec<Constant> {
        Constant::number(ty, N).into_iter().collect()
    }
}

impl<'a, const N: i128> Deref for Number<'a, N> {
    type Target = Any<'a>;

    fn deref(&self) -> &Any<'a> {
        &self.0
    }
}

impl<const N: i128> From<Number<'_, N>> for Operand {
    fn from(number: Number<'_, N>) -> Self {
        number.0.into()
    }
}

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

fn has_no_bit_set(lane: &Datum) -> bool {
    lane.to_bits().is_some_and(|bits| bits.is_zero())
}

fn has_every_bit_set(lane: &Datum) -> bool {
    lane.to_bits().is_some_and(|bits| bits.is_ones())
}

fn is_one(lane: &Datum) -> bool {
    match lane {
        Datum::Float(float) => *float == Float::new(float.format(), 1.0),
        _ => lane.as_int().is_some_and(Int::is_one),
    }
}

fn all_ones(ty: &Type) -> Vec<Constant> {
    match ty.element().storage().float_format() {
        Some(format) => vec![Constant::new(ty.clone(), Float::from_bits(format, !0))],
        None => Constant::number(ty, -1).into_iter().collect(),
    }
}

/// A matcher of constants that a table of patterns can test.
#[diagnostic::on_unimplemented(
    message = "this `{Self}` is not the matcher of `kirin_fold`",
    label = "write a matcher of your own that has this name with a path, as in `self::{Self}`"
)]
pub trait ConstantMatcher {
    fn accepts(datum: &Datum) -> bool;
    fn describe(patterns: &mut Patterns);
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
constant_matcher!([const N: i128] Number<'_, N>, |datum| datum.as_int().is_some_and(|int| *int == N));
constant_matcher!([T: FromDatum + Clone] Splat<T>, |datum| datum.shape().is_none());

/// Makes each `$name` a matcher of those constants of `$wider` that pass `$test`.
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
                let wider = $wider::matches(operand)?;
                test(wider.constant.datum()).then_some(Self(wider))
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
    Zero from Const, Pattern::Exactly(|ty| Constant::number(ty, 0).into_iter().collect()), has_no_bit_set;
    One from Const, Pattern::Exactly(|ty| Constant::number(ty, 1).into_iter().collect()), is_one;
    Ones from Const, Pattern::Exactly(all_ones), has_every_bit_set;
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
