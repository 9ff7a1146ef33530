//! The operands that are still to be matched.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use kirin_core::__private::methods::*;
use kirin_core::__private::{Arity, Parts, Side, ValueId, flag};
use kirin_core::{Statement, Value, Values};
use smallvec::SmallVec;

use super::Any;
use crate::graph::{Graph, NodeId};
use crate::rule::context::Context;

/// The operands of a statement of kind `S` that no matcher has taken yet.
pub struct Operands<'a, S> {
    pub(crate) untyped: Cursor<'a>,
    statement: PhantomData<fn() -> S>,
}

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub context: &'a Context<'a>,
    definition: NodeId,
    pub ids: &'a [ValueId],
    position: u32,
    /// From the lowest bit on: whether the next place is that of an optional operand that is absent.
    gaps: u32,
    /// Whether the first two operands have changed places.
    pub is_swapped: bool,
    /// Whether a statement that was matched has a flag that adds poison, so that the firing cannot be exact.
    pub has_flags: bool,
}

impl<S> Clone for Operands<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Operands<'_, S> {}

impl<'a> Cursor<'a> {
    pub fn new(context: &'a Context<'a>, definition: NodeId) -> Self {
        match context.graph {
            Graph::Classes(classes) if classes.nodes[definition].is_plain => {
                let ids = classes.operands(definition);
                Self { context, definition, ids, position: 0, gaps: 0, is_swapped: false, has_flags: false }
            }
            _ => Self::of_parts(context, definition),
        }
    }

    fn of_parts(context: &'a Context<'a>, definition: NodeId) -> Self {
        let parts = context.graph.parts(definition);
        let ids = parts.values(Side::Operands).ids();
        let mut gaps = 0;
        if ids.len() != parts.info.operands.len() || parts.attributes.has_segments() {
            let mut place = 0;
            for (field, range) in parts.info.ranges(Side::Operands, ids.len(), parts.attributes) {
                let is_gap = field.arity == Arity::Optional && range.is_empty();
                gaps |= u32::from(is_gap).unbounded_shl(place);
                place += range.len() as u32 + u32::from(is_gap);
            }
        }
        let has_flags = parts.info.adds_poison(parts.attributes);
        Self { context, definition, ids, position: 0, gaps, is_swapped: false, has_flags }
    }

    /// The other order of a commutative statement's operands, unless they are one value.
    #[inline]
    pub fn swapped(self) -> Option<Self> {
        let commutes = self.context.graph.info(self.definition).has(flag::COMMUTATIVE) && self.ids[0] != self.ids[1];
        commutes.then_some(Self { is_swapped: true, ..self })
    }

    #[inline]
    pub fn typed<S>(self) -> Operands<'a, S> {
        Operands { untyped: self, statement: PhantomData }
    }
}

impl<'a, S> Operands<'a, S> {
    /// Takes the next operand. `None` if there is none, or if the next place is that of an absent optional operand.
    #[inline]
    pub fn take(&mut self) -> Option<Any<'a>> {
        let cursor = &mut self.untyped;
        let is_gap = cursor.gaps & 1 == 1;
        cursor.gaps >>= 1;
        let index = cursor.position ^ u32::from(cursor.is_swapped && cursor.position < 2);
        let &id = cursor.ids.get(index as usize).filter(|_| !is_gap)?;
        cursor.position += 1;
        Some(Any::new(cursor.context, Value::from_raw(cursor.context.graph.owner(), id)))
    }

    /// Whether every operand has been taken.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.untyped.position as usize == self.untyped.ids.len()
    }

    /// These operands, remembering any flags that were met on the way to `other`.
    #[inline]
    pub(super) fn with_flags_of<T>(mut self, other: Operands<'a, T>) -> Self {
        self.untyped.has_flags |= other.untyped.has_flags;
        self
    }

    /// Takes the next operand, and calls `then` with the operands of each `D` that defines it, in each of their orders.
    #[inline]
    pub(super) fn each_definition<D: Statement>(
        mut self,
        mut then: impl FnMut(Operands<'a, D>, Self) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let context = self.untyped.context;
        let Some(operand) = self.take().filter(|operand| context.may_open(operand.value())) else {
            return ControlFlow::Continue(());
        };
        for definition in context.graph.definitions(operand.value()) {
            if context.graph.info(definition).is(D::info()) {
                let mut order = Some(Cursor::new(context, definition));
                while let Some(cursor) = order {
                    context.within(definition, || then(cursor.typed(), self.with_flags_of(cursor.typed::<D>())))?;
                    order = if cursor.is_swapped { None } else { cursor.swapped() };
                }
            }
        }
        ControlFlow::Continue(())
    }
}

impl<S: Statement> Operands<'_, S> {
    /// The statement's struct, with its operands in the order that is being tried.
    pub(super) fn statement(&self) -> S {
        let Cursor { context, definition, is_swapped, .. } = self.untyped;
        let mut parts: Parts<'_> = context.graph.parts(definition);
        let mut ids: SmallVec<[ValueId; 4]>;
        if is_swapped {
            ids = parts.operands.ids().into();
            ids.swap(0, 1);
            parts.operands = Values::from_ids(context.graph.owner(), &ids);
        }
        S::read(&parts)
    }
}
