//! Matchers that accept an operand whatever defines it.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use kirin_core::__engine::{ValueId, ValueInternals};
use kirin_core::{Constant, Datum, Int, Operand, Type, TypeConstraint, Value};

use super::build::Build;
use super::{OperandMatcher, Pattern, Patterns};
use crate::analysis::facts::{Fact, IntRange, KnownBits, Seen};
use crate::rule::context::Context;

/// Matches any operand. Every other matcher that holds an operand dereferences to this.
///
/// `==` tells whether two are the same value, and also compares with a [`Value`].
///
/// ```
#[doc = example_setup!()]
/// static SUB: StaticFolder<SubI> = folder![|x: Any, y: Any| (x == y).then(|| x.number(0))];
///
/// let after = apply(&SUB, "%r = arith.subi %x, %x : i8");
/// assert!(after.contains("arith.constant 0"));
/// ```
#[derive(Clone, Copy)]
pub struct Any<'a> {
    pub(super) context: &'a Context<'a>,
    value: Value,
}

impl<'a> Any<'a> {
    #[inline]
    pub(crate) fn new(context: &'a Context<'a>, value: Value) -> Self {
        Self { context, value }
    }

    #[inline]
    pub(crate) fn of_id(context: &'a Context<'a>, id: ValueId) -> Self {
        Self::new(context, Value::from_raw(context.graph.owner(), id))
    }

    /// Whether it is known to have another use. In saturation nothing is.
    pub(crate) fn is_shared(self) -> bool {
        let Some(ir) = self.context.graph.ir() else { return false };
        if ir.has_one_use(self.value) || self.context.facts.watch.is_some() {
            return false;
        }
        self.context.answers.seen_shared.borrow_mut()[self.value] = true;
        true
    }

    /// The operand itself. Every matcher of one operand has this method, so `zero.any()` is an `Any`.
    pub fn any(self) -> Self {
        self
    }

    /// The rule's [`Build`].
    pub fn build(self) -> Build<'a> {
        Build(self.context)
    }

    /// The value. Outside the rule it means nothing, since it may stand for a class of an e-graph.
    #[inline]
    pub fn value(self) -> Value {
        self.context.facts.notice(|| Seen::Identity(self.value));
        self.value
    }

    /// The value, for code that will not tell it from another.
    #[inline]
    pub(crate) fn unseen(self) -> Value {
        self.value
    }

    /// The constant, for a test in a table of patterns.
    #[inline]
    pub(crate) fn declared_constant(self) -> Option<&'a Constant> {
        self.context.facts.notice(|| Seen::Constant { value: self.value, is_declared: true });
        self.context.graph.constant(self.value)
    }

    /// Its type.
    #[inline]
    pub fn ty(self) -> &'a Type {
        self.context.graph.ty(self.value)
    }

    /// The bits in one of its lanes; 0 if that is no number.
    #[inline]
    pub fn width(self) -> u32 {
        self.ty().element().storage().bit_width().unwrap_or_default()
    }

    /// The constant that it is, if it is one. Lanes may be poison.
    #[inline]
    pub fn as_constant(self) -> Option<&'a Constant> {
        self.context.facts.notice(|| Seen::Constant { value: self.value, is_declared: false });
        self.context.graph.constant(self.value)
    }

    /// The integer in every lane, if it is such a constant.
    pub fn splat(self) -> Option<Int> {
        self.as_constant()?.splat()
    }

    /// A constant of its type, with `lane` in every lane.
    pub fn like(self, lane: impl Into<Datum>) -> Constant {
        Constant::new(self.ty().clone(), lane)
    }

    /// A constant of its type, with `number` in every lane: wrapped for integers, rounded for floats.
    ///
    /// # Panics
    ///
    /// If its type holds no numbers.
    #[track_caller]
    pub fn number(self, number: i128) -> Constant {
        Constant::number(self.ty(), number).expect("the operand's type holds no numbers")
    }

    /// What is known about it.
    pub fn fact<F: Fact>(self) -> F {
        self.context.fact(self.value)
    }

    /// Which of its bits are known.
    pub fn bits(self) -> KnownBits {
        self.fact()
    }

    /// What it lies between.
    pub fn range(self) -> IntRange {
        self.fact()
    }
}

impl<'a> OperandMatcher<'a> for Any<'a> {
    #[inline]
    fn matches(operand: Any<'a>) -> Option<Self> {
        Some(operand)
    }

    fn describe_one(patterns: &mut Patterns) {
        patterns.0.push(Pattern::Any);
    }
}

/// Matches any operand, and gives just its value.
impl OperandMatcher<'_> for Value {
    #[inline]
    fn matches(operand: Any<'_>) -> Option<Self> {
        Some(operand.value())
    }
}

/// Matches any operand, and gives just its type.
impl OperandMatcher<'_> for Type {
    fn matches(operand: Any<'_>) -> Option<Self> {
        Some(operand.ty().clone())
    }
}

impl<T: Into<Value> + Copy> PartialEq<T> for Any<'_> {
    #[inline]
    fn eq(&self, other: &T) -> bool {
        match &self.context.facts.watch {
            None => self.value == (*other).into(),
            Some(watch) => watch.compare(self.value, &|| (*other).into()),
        }
    }
}

impl PartialEq<Any<'_>> for Value {
    #[inline]
    fn eq(&self, other: &Any<'_>) -> bool {
        other == self
    }
}

impl From<Any<'_>> for Value {
    #[inline]
    fn from(operand: Any<'_>) -> Self {
        operand.value()
    }
}

impl From<Any<'_>> for Operand {
    #[inline]
    fn from(operand: Any<'_>) -> Self {
        operand.value.into()
    }
}

/// Nothing implements this. It words the error for `x - y` on operands.
#[diagnostic::on_unimplemented(
    message = "an operand is not a number, so it has no operators",
    label = "build a statement, as in `Sub::new(x, y)`, or match a constant with `Splat(c)`"
)]
pub trait Arithmetic {}

macro_rules! refused_operators {
    ($($operator:ident $method:ident),*) => {$(
        #[doc(hidden)]
        impl<T: Arithmetic> std::ops::$operator<T> for Any<'_> {
            type Output = Self;

            fn $method(self, _: T) -> Self {
                self
            }
        }
    )*};
}

refused_operators!(Add add, Sub sub, Mul mul, Div div, Rem rem, BitAnd bitand, BitOr bitor, BitXor bitxor, Shl shl, Shr shr);

impl fmt::Debug for Any<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} : {}", self.value, self.ty())
    }
}

/// Matches an operand whose type meets the constraint `C`, which may be a user's type.
///
/// ```
#[doc = example_setup!()]
/// // Only for scalars, and not for vectors.
/// static AND: StaticFolder<AndI> = folder![|x @ Typed::<Integer>, y| if x == y { x }];
///
/// let after = apply(&AND, "%r = arith.andi %x, %x : i8");
/// assert!(after.contains("return %arg0"));
/// ```
pub struct Typed<'a, C>(Any<'a>, PhantomData<fn() -> C>);

impl<C> Clone for Typed<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Typed<'_, C> {}

impl<'a, C> Deref for Typed<'a, C> {
    type Target = Any<'a>;

    fn deref(&self) -> &Any<'a> {
        &self.0
    }
}

impl<C, T: Into<Value> + Copy> PartialEq<T> for Typed<'_, C> {
    fn eq(&self, other: &T) -> bool {
        self.0 == *other
    }
}

impl<C> From<Typed<'_, C>> for Value {
    fn from(operand: Typed<'_, C>) -> Self {
        operand.0.value()
    }
}

impl<C> From<Typed<'_, C>> for Operand {
    fn from(operand: Typed<'_, C>) -> Self {
        operand.0.into()
    }
}

impl<'a, C: TypeConstraint> OperandMatcher<'a> for Typed<'a, C> {
    fn matches(operand: Any<'a>) -> Option<Self> {
        C::accepts(operand.ty()).then_some(Self(operand, PhantomData))
    }

    fn describe_one(patterns: &mut Patterns) {
        patterns.0.push(Pattern::Typed(C::accepts));
    }
}
