//! What a table of patterns found, as the rule's code asks for it.

use std::fmt;
use std::ops::{ControlFlow, Deref};

use kirin_core::__engine::{Id, ValueId, ValueInternals};
use kirin_core::{Constant, Datum, Operand, Statement, Type, Value};

use crate::graph::NodeId;
use crate::rule::matcher::{Any, Cursor, Matcher, OperandMatcher, Order};
use crate::{Build, Fact, IntRange, KnownBits};

/// A statement in one order of its operands, and some places in that order.
#[derive(Clone, Copy, Default)]
struct Span {
    definition: NodeId,
    order: Order,
    start: u32,
    count: u32,
}

/// `folder!` knows the lengths of these arrays. A table fills each slot and span before it is read.
pub struct Found<'a> {
    /// The operands that the table leaves, with the flags of all the statements that it has matched.
    pub(super) left: Cursor<'a>,
    pub(super) slots: [Option<&'a ValueId>; 24],
    spans: [Span; 6],
    /// That of the graph's values.
    owner: u32,
    pub(super) case: usize,
}

/// The operands of a `Rest`.
pub struct Places<'a> {
    cursor: Cursor<'a>,
    count: u32,
}

impl<'a> Found<'a> {
    /// Out of line, it is built in place.
    #[inline(never)]
    pub(crate) fn new(cursor: &Cursor<'a>) -> Self {
        let owner = cursor.context.graph.owner();
        Self { left: *cursor, slots: [None; _], spans: [Span::default(); _], owner, case: 0 }
    }

    /// Puts `ids` in the slots from `first` on.
    #[inline(always)]
    pub(super) fn fill(&mut self, first: usize, ids: &'a [ValueId]) {
        match (&mut self.slots[first..], ids) {
            ([left, right, ..], [a, b]) => {
                *left = Some(a);
                *right = Some(b);
            }
            (slots, _) => {
                for (slot, id) in slots.iter_mut().zip(ids) {
                    *slot = Some(id);
                }
            }
        }
    }

    #[inline]
    pub(super) fn set_statement(&mut self, span: u8, definition: NodeId, order: Order) {
        self.spans[usize::from(span)] = Span { definition, order, start: 0, count: 0 };
    }

    /// Keeps the next `count` operands at `cursor`.
    #[inline]
    pub(super) fn set_span(&mut self, span: u8, cursor: &Cursor<'a>, count: usize) {
        self.spans[usize::from(span)] =
            Span { definition: cursor.definition, order: cursor.order, start: cursor.position, count: count as u32 };
    }

    #[inline]
    pub(super) fn id(&self, slot: u8) -> &'a ValueId {
        self.slots[usize::from(slot)].unwrap_or(&ValueId::NONE)
    }

    /// Whether both slots hold operands, so that the table has tested them.
    #[inline]
    pub fn has_both(&self, first: u8, second: u8) -> bool {
        self.slots[usize::from(first)].is_some() && self.slots[usize::from(second)].is_some()
    }

    /// Which case of a `matcher!` has matched.
    #[inline]
    pub fn case(&self) -> usize {
        self.case
    }

    #[inline]
    pub fn any(&self, slot: u8) -> Any<'a> {
        Any::new(self.left.context, Value::from_raw(self.owner, *self.id(slot)))
    }

    #[inline(never)]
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
        let Span { definition, order, start, count } = self.spans[usize::from(span)];
        Places { cursor: Cursor::new(self.left.context, definition).resumed(order, start), count }
    }

    pub fn operands(&self, span: u8) -> Vec<Any<'a>> {
        self.rest(span).ids().map(|&id| Any::of_id(self.left.context, id)).collect()
    }

    pub fn statement<S: Statement>(&self, span: u8) -> S {
        let Span { definition, order, .. } = self.spans[usize::from(span)];
        order.statement(self.left.context, definition)
    }

    pub(super) fn fields<S: Statement>(&self, span: u8) -> S {
        let Span { definition, order, .. } = self.spans[usize::from(span)];
        order.fields(self.left.context, definition)
    }

    pub fn made<H>(&self, slot: u8, statement: H) -> Made<'a, H> {
        Made { operand: self.any(slot), statement }
    }

    /// The same for the first result of the sibling.
    pub fn sibling<H>(&self, statement: H) -> Made<'a, H> {
        let context = self.left.context;
        let result = context.answers.sibling.get().and_then(|sibling| context.graph.results(sibling).next());
        Made { operand: Any::new(context, result.unwrap_or(Value::from_raw(self.owner, ValueId::NONE))), statement }
    }
}

impl<'a> Places<'a> {
    fn ids(self) -> impl Iterator<Item = &'a ValueId> {
        let Self { mut cursor, count } = self;
        (0..count).filter_map(move |_| cursor.take())
    }

    /// Whether `matches` breaks at each operand.
    pub fn all(self, matches: &mut dyn FnMut(&Cursor<'a>) -> ControlFlow<()>) -> bool {
        let cursor = self.cursor;
        self.ids().all(|id| matches(&cursor.at(id)).is_break())
    }
}

/// What `name @ S(..)` binds: an operand, with the methods of [`Any`], and the fields of the statement `S` that
/// made it.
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
