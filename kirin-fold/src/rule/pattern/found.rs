//! What the steps of a pattern found, as the rule's code asks for it.

use std::fmt;
use std::ops::{ControlFlow, Deref};

use kirin_core::__engine::ValueId;
use kirin_core::{Constant, Datum, Operand, Statement, Type, Value};

use crate::graph::NodeId;
use crate::rule::context::Context;
use crate::rule::matcher::{Any, Cursor, Matcher, OperandMatcher, Order};
use crate::{Build, Fact, IntRange, KnownBits};

/// A statement in one order of its operands, and some places in that order.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub definition: Option<NodeId>,
    pub order: Order,
    pub places: (u32, u32),
}

/// `folder!` knows these lengths.
pub struct Found<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) slots: [Option<&'a ValueId>; 24],
    pub(super) spans: [Span; 6],
}

/// The operands of a `Rest`.
pub struct Places<'a>(Cursor<'a>, u32);

impl<'a> Found<'a> {
    #[inline]
    pub(crate) fn new(context: &'a Context<'a>) -> Self {
        Self { context, slots: Default::default(), spans: Default::default() }
    }

    #[inline]
    fn id(&self, slot: u8) -> &'a ValueId {
        self.slots[usize::from(slot)].expect("a step fills a slot before it is read")
    }

    #[inline]
    pub fn any(&self, slot: u8) -> Any<'a> {
        Any::of_id(self.context, *self.id(slot))
    }

    pub fn get<M: OperandMatcher<'a>>(&self, slot: u8) -> Option<M> {
        M::matches(self.any(slot))
    }

    /// Runs a matcher on one slot. `then` gets `cursor` again, with the flags that the matcher met.
    pub fn each<M: Matcher<'a, ()>>(
        &self,
        slot: u8,
        cursor: &Cursor<'a>,
        then: &mut dyn FnMut(M, &Cursor<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        M::each(cursor.at(self.id(slot)).typed(), |matched, left| then(matched, &cursor.with_flags_of(&left.untyped)))
    }

    pub fn rest(&self, span: u8) -> Places<'a> {
        let Span { definition, order, places } = self.spans[usize::from(span)];
        let definition = definition.expect("a step fills a span before it is read");
        Places(Cursor::new(self.context, definition).resumed(order, places.0), places.1 - places.0)
    }

    pub fn operands(&self, span: u8) -> Vec<Any<'a>> {
        self.rest(span).ids().map(|&id| Any::of_id(self.context, id)).collect()
    }

    pub fn statement<S: Statement>(&self, span: u8) -> S {
        self.rest(span).0.statement()
    }

    pub fn made<H>(&self, slot: u8, statement: H) -> Made<'a, H> {
        Made { operand: self.any(slot), statement }
    }
}

impl<'a> Places<'a> {
    fn ids(self) -> impl Iterator<Item = &'a ValueId> {
        let Self(mut cursor, count) = self;
        (0..count).filter_map(move |_| cursor.take())
    }

    /// Whether `matches` breaks at each operand.
    pub fn all(self, matches: &mut dyn FnMut(&Cursor<'a>) -> ControlFlow<()>) -> bool {
        let cursor = self.0;
        self.ids().all(|id| matches(&cursor.at(id)).is_break())
    }
}

/// What `name @ S(..)` binds: an operand, with the methods of [`Any`], and the fields of the statement `S` that made it.
#[derive(Clone, Copy)]
pub struct Made<'a, H> {
    operand: Any<'a>,
    statement: H,
}

macro_rules! as_any {
    ($($method:ident $(<$generic:ident: $bound:ident>)? ($($parameter:ident: $ty:ty),*) -> $output:ty;)*) => {
        impl<'a, H> Made<'a, H> {$(
            #[doc = concat!("See [`Any::", stringify!($method), "`].")]
            #[track_caller]
            pub fn $method $(<$generic: $bound>)? (&self, $($parameter: $ty),*) -> $output {
                self.operand.$method($($parameter),*)
            }
        )*}
    };
}

as_any! {
    any() -> Any<'a>;
    value() -> Value;
    ty() -> &'a Type;
    width() -> u32;
    as_constant() -> Option<&'a Constant>;
    splat() -> Option<kirin_core::Int>;
    like(lane: impl Into<Datum>) -> Constant;
    number(number: i128) -> Constant;
    fact<F: Fact>() -> F;
    bits() -> KnownBits;
    range() -> IntRange;
    build() -> Build<'a>;
}

impl<H: Deref> Deref for Made<'_, H> {
    type Target = H::Target;

    fn deref(&self) -> &H::Target {
        &self.statement
    }
}

impl<H> From<Made<'_, H>> for Value {
    fn from(made: Made<'_, H>) -> Self {
        made.value()
    }
}

impl<H> From<Made<'_, H>> for Operand {
    fn from(made: Made<'_, H>) -> Self {
        made.operand.into()
    }
}

impl<H, T: Into<Value> + Copy> PartialEq<T> for Made<'_, H> {
    fn eq(&self, other: &T) -> bool {
        self.operand == *other
    }
}

impl<H> fmt::Debug for Made<'_, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.operand.fmt(f)
    }
}
