//! Gives a rule's code the fields in `T(..)` and `T { .. }`, whether `T` is a statement or a matcher.
//!
//! The macro cannot know which it is, and writes the same calls for both. Type inference chooses a *kind*,
//! [`OfStatement`] or [`OfMatcher`], and those have methods of the same names.

use std::marker::PhantomData;
use std::ops::{ControlFlow, Deref};

use kirin_core::__engine::Parts;
use kirin_core::{Int, Statement, Value};

use super::{Found, Made, MatcherInfo, Subject};
use crate::rule::matcher::{Any, Cursor, Matcher};

pub struct OfStatement<S>(PhantomData<fn() -> S>);

pub struct OfMatcher;

/// A stand-in for each operand that a table can hold, so that `.0` and the like compile for a statement too.
#[rustfmt::skip]
type Blanks = ((), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), ());
#[rustfmt::skip]
const BLANKS: &Blanks = &((), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), (), ());

#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a statement nor a matcher",
    label = "derive `Statement` for it, or implement `OperandMatcher`"
)]
pub trait Shape<'a, K>: Sized {
    const SUBJECT: Subject;
    const OPERANDS: (usize, usize);

    /// What has the fields `.0`, `.1` and so on.
    type Tuple;

    fn each_tuple(
        found: &Found<'a>,
        slot: u8,
        cursor: &Cursor<'a>,
        then: impl FnMut(K, &Self::Tuple, &Cursor<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    fn each_struct(
        found: &Found<'a>,
        slot: u8,
        span: u8,
        cursor: &Cursor<'a>,
        then: impl FnMut(K, &Self, &Cursor<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    fn read(parts: &Parts<'_>) -> Option<Self>;
}

#[diagnostic::do_not_recommend]
impl<'a, S: Statement> Shape<'a, OfStatement<S>> for S {
    const SUBJECT: Subject = Subject::Statement(S::INFO);
    const OPERANDS: (usize, usize) = <S as Statement>::OPERANDS;

    type Tuple = Blanks;

    #[inline(always)]
    fn each_tuple(
        _: &Found<'a>,
        _: u8,
        cursor: &Cursor<'a>,
        mut then: impl FnMut(OfStatement<S>, &Blanks, &Cursor<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        then(OfStatement(PhantomData), BLANKS, cursor)
    }

    #[inline(always)]
    fn each_struct(
        found: &Found<'a>,
        _: u8,
        span: u8,
        cursor: &Cursor<'a>,
        mut then: impl FnMut(OfStatement<S>, &Self, &Cursor<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        then(OfStatement(PhantomData), &found.fields(span), cursor)
    }

    fn read(parts: &Parts<'_>) -> Option<Self> {
        parts.cast()
    }
}

#[diagnostic::do_not_recommend]
impl<'a, M: Matcher<'a, ()>> Shape<'a, OfMatcher> for M {
    const SUBJECT: Subject = Subject::Matcher(MatcherInfo::of::<(), M>());
    const OPERANDS: (usize, usize) = <M as Matcher<()>>::OPERANDS;

    type Tuple = Self;

    #[inline(always)]
    fn each_tuple(
        found: &Found<'a>,
        slot: u8,
        cursor: &Cursor<'a>,
        mut then: impl FnMut(OfMatcher, &Self, &Cursor<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        found.each::<M>(slot, cursor, &mut |value, cursor| then(OfMatcher, &value, cursor))
    }

    #[inline(always)]
    fn each_struct(
        found: &Found<'a>,
        slot: u8,
        _: u8,
        cursor: &Cursor<'a>,
        then: impl FnMut(OfMatcher, &Self, &Cursor<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        <Self as Shape<OfMatcher>>::each_tuple(found, slot, cursor, then)
    }

    fn read(_: &Parts<'_>) -> Option<Self> {
        None
    }
}

impl<'a> Found<'a> {
    #[inline(always)]
    pub fn open_tuple<T: Shape<'a, K>, K>(
        &self,
        slot: u8,
        cursor: &Cursor<'a>,
        then: impl FnMut(K, &T::Tuple, &Cursor<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        T::each_tuple(self, slot, cursor, then)
    }

    #[inline(always)]
    pub fn open_struct<T: Shape<'a, K>, K>(
        &self,
        slot: u8,
        span: u8,
        cursor: &Cursor<'a>,
        then: impl FnMut(K, &T, &Cursor<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        T::each_struct(self, slot, span, cursor, then)
    }
}

/// The struct of a statement, if `T` is one.
pub fn read<'a, T: Shape<'a, K>, K>(parts: &Parts<'_>) -> Option<T> {
    T::read(parts)
}

impl<S: Statement> OfStatement<S> {
    #[inline]
    pub fn item<'a>(&self, _: &(), found: &Found<'a>, slot: u8) -> Any<'a> {
        found.any(slot)
    }

    #[inline]
    pub fn statement(&self, found: &Found<'_>, span: u8) -> S {
        found.statement(span)
    }

    #[inline]
    pub fn whole<'a, H>(&self, found: &Found<'a>, slot: u8, statement: H) -> Made<'a, H> {
        found.made(slot, statement)
    }
}

impl OfMatcher {
    #[inline]
    pub fn item<F: Clone>(&self, field: &F, _: &Found<'_>, _: u8) -> F {
        field.clone()
    }

    /// There is none to read.
    #[inline]
    pub fn statement(&self, _: &Found<'_>, _: u8) -> Self {
        Self
    }

    #[inline]
    pub fn whole<'a, H>(&self, found: &Found<'a>, slot: u8, _: H) -> Any<'a> {
        found.any(slot)
    }
}

pub trait Kind {
    type Field<'f, F: 'f>: From<&'f F>;
}

impl<S> Kind for OfStatement<S> {
    type Field<'f, F: 'f> = StatementField<'f, F>;
}

impl Kind for OfMatcher {
    type Field<'f, F: 'f> = PlainField<'f, F>;
}

/// The field is the receiver, so that a misspelt one is a single error.
pub trait AsField: Sized {
    #[inline]
    fn as_field_of<K: Kind>(&self, _: &K) -> K::Field<'_, Self> {
        self.into()
    }
}

impl<F> AsField for F {}

/// A field that is bound as it is.
pub struct PlainField<'f, F>(&'f F);

/// A field of a statement. Its values are bound as operands, and anything else as a [`PlainField`], to which
/// it dereferences.
pub struct StatementField<'f, F>(PlainField<'f, F>);

impl<'f, F> From<&'f F> for PlainField<'f, F> {
    fn from(field: &'f F) -> Self {
        Self(field)
    }
}

impl<'f, F> From<&'f F> for StatementField<'f, F> {
    fn from(field: &'f F) -> Self {
        Self(PlainField(field))
    }
}

impl<F: Clone> PlainField<'_, F> {
    #[inline]
    pub fn bound(&self, _: &Found<'_>) -> F {
        self.0.clone()
    }
}

impl<'f, F> Deref for StatementField<'f, F> {
    type Target = PlainField<'f, F>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl StatementField<'_, Value> {
    #[inline]
    pub fn bound<'a>(&self, found: &Found<'a>) -> Any<'a> {
        Any::new(found.left.context, *self.0.0)
    }
}

impl StatementField<'_, Option<Value>> {
    pub fn bound<'a>(&self, found: &Found<'a>) -> Option<Any<'a>> {
        self.0.0.map(|value| Any::new(found.left.context, value))
    }
}

impl StatementField<'_, Vec<Value>> {
    pub fn bound<'a>(&self, found: &Found<'a>) -> Vec<Any<'a>> {
        self.0.0.iter().map(|&value| Any::new(found.left.context, value)).collect()
    }
}

#[diagnostic::on_unimplemented(message = "a field of type `{Self}` is no integer", label = "match it as Rust would")]
pub trait MaybeNumber {
    fn is(&self, number: i128) -> bool;
}

pub fn is_number(field: &impl MaybeNumber, number: i128) -> bool {
    field.is(number)
}

impl MaybeNumber for Int {
    fn is(&self, number: i128) -> bool {
        *self == number
    }
}

impl MaybeNumber for Any<'_> {
    fn is(&self, number: i128) -> bool {
        self.splat().is_some_and(|own| own == number)
    }
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl MaybeNumber for $ty {
            fn is(&self, number: i128) -> bool {
                Self::try_from(number).is_ok_and(|number| number == *self)
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
