//! A place among the operands of one statement, in one of their orders.

#![allow(missing_docs, reason = "plumbing for generated code")]

use std::ops::{ControlFlow, Range};

use kirin_core::__engine::{Arity, Side, StatementInfo, ValueId, ValuesInternals, flag};
use kirin_core::Statement;

use super::{Any, Build, Order};
use crate::analysis::facts::Seen;
use crate::graph::{FixedOperands, NodeId};
use crate::rule::context::Context;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub(crate) context: &'a Context<'a>,
    pub(crate) definition: NodeId,
    pub(crate) ids: &'a [ValueId],
    pub(crate) position: u32,
    /// A bit for each of the next places, set where an optional operand is absent.
    gaps: u32,
    pub(crate) order: Order,
    /// Whether any operand that is left may come next.
    pub(crate) is_unordered: bool,
    /// Whether a statement matched so far has a flag that can add poison.
    pub(crate) has_flags: bool,
}

/// The kinds of statement that define the next operand, as a Bloom filter.
pub(crate) struct Kinds(u64);

/// A bit that stands for a kind of statement, and for a few others.
#[inline]
fn bit_of(info: &StatementInfo) -> u64 {
    1 << ((std::ptr::from_ref(info).addr() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58)
}

impl Kinds {
    /// Whether `info` may be one of them.
    #[inline]
    pub fn has(&self, info: &StatementInfo) -> bool {
        self.0 & bit_of(info) != 0
    }
}

impl<'a> Cursor<'a> {
    #[inline]
    fn plain(context: &'a Context<'a>, definition: NodeId, ids: &'a [ValueId]) -> Self {
        Self {
            context,
            definition,
            ids,
            position: 0,
            gaps: 0,
            order: Order::WRITTEN,
            is_unordered: false,
            has_flags: false,
        }
    }

    /// A cursor before the first operand of `definition`.
    #[inline(always)]
    pub(crate) fn new(context: &'a Context<'a>, definition: NodeId) -> Self {
        match context.graph.fixed_operands(definition) {
            Some(FixedOperands { ids, has_flags }) => Self { has_flags, ..Self::plain(context, definition, ids) },
            None => Self::of_parts(context, definition),
        }
    }

    #[inline(never)]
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
        let is_unordered = parts.info.has(flag::UNORDERED) && context.facts.watch.is_none();
        let has_flags = parts.info.adds_poison(parts.attributes);
        Self { gaps, is_unordered, has_flags, ..Self::plain(context, definition, ids) }
    }

    /// A cursor before one operand alone.
    #[inline]
    pub(crate) fn at(&self, id: &'a ValueId) -> Self {
        Self::plain(self.context, self.definition, std::slice::from_ref(id))
    }

    /// A new cursor, moved to where an earlier one was. It passes over absent operands.
    pub(crate) fn resumed(self, order: Order, position: u32) -> Self {
        Self { order, position, gaps: 0, ..self }
    }

    #[inline]
    pub(crate) fn is_swapped(&self) -> bool {
        self.order != Order::WRITTEN
    }

    /// The other order of two commutative operands, if they differ.
    #[inline]
    pub(crate) fn swapped(self) -> Option<Self> {
        if self.has_second_order() { Some(self.in_second_order()) } else { None }
    }

    #[inline]
    pub(crate) fn has_second_order(&self) -> bool {
        let commutes = self.context.graph.info(self.definition).has(flag::COMMUTATIVE);
        commutes && !self.is_unordered && !self.is_swapped() && self.context.has_second_order(self.ids)
    }

    #[inline]
    pub(crate) fn in_second_order(&self) -> Self {
        Self { order: Order::SWAPPED, ..*self }
    }

    /// Calls `then` with each choice of operands for the next `count` places.
    pub(crate) fn each_order(self, count: usize, then: &mut dyn FnMut(Self) -> ControlFlow<()>) -> ControlFlow<()> {
        self.fill(self.position..self.position.saturating_add(count as u32).min(Order::PLACES), then)
    }

    fn fill(self, places: Range<u32>, then: &mut dyn FnMut(Self) -> ControlFlow<()>) -> ControlFlow<()> {
        if places.is_empty() || !self.is_unordered {
            return then(self);
        }
        let place = places.start;
        for distance in 0..self.ids.len().saturating_sub(place as usize).min(1 << Order::BITS) {
            if !self.context.may_try_order() {
                break;
            }
            Self { order: self.order.with(place, distance), ..self }.fill(place + 1..places.end, then)?;
        }
        ControlFlow::Continue(())
    }

    /// The next operand; `None` at the end, and at the place of an absent one.
    #[inline]
    pub(crate) fn take(&mut self) -> Option<&'a ValueId> {
        let is_gap = self.gaps & 1 == 1;
        self.gaps >>= 1;
        if is_gap {
            return None;
        }
        let id = self.ids.get(self.order.index(self.position))?;
        self.position += 1;
        Some(id)
    }

    /// Takes an operand for each of `slots`, and tells whether there were enough.
    #[inline(always)]
    pub(crate) fn take_into(&mut self, slots: &mut [Option<&'a ValueId>]) -> bool {
        // Most patterns are for both operands of a binary statement, which have only two orders.
        if let ([first, second], [a, b]) = (&mut *slots, self.ids)
            && self.position | self.gaps == 0
        {
            (*first, *second) = if self.is_swapped() { (Some(b), Some(a)) } else { (Some(a), Some(b)) };
            self.position = 2;
            return true;
        }
        for slot in slots {
            *slot = self.take();
            if slot.is_none() {
                return false;
            }
        }
        true
    }

    pub(crate) fn skip(mut self, count: usize) -> Self {
        let end = self.position + count as u32;
        while self.gaps != 0 && self.position < end {
            self.take();
        }
        Self { position: end, ..self }
    }

    #[inline]
    pub(crate) fn left(&self) -> usize {
        self.ids.len() - self.position as usize
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.left() == 0
    }

    #[inline]
    pub(crate) fn with_flags_of(mut self, other: &Self) -> Self {
        self.has_flags |= other.has_flags;
        self
    }

    /// Keeps the flags that one operand of a `Rest` met, and ends the search for its match.
    pub fn note(&mut self, inner: &Self) -> ControlFlow<()> {
        self.has_flags |= inner.has_flags;
        ControlFlow::Break(())
    }

    #[inline]
    pub(crate) fn peek(&self) -> Kinds {
        let graph = self.context.graph;
        let mut lookahead = *self;
        let Some(&id) = lookahead.take() else { return Kinds(0) };
        let definitions = graph.definitions(Any::of_id(self.context, id).unseen());
        Kinds(definitions.fold(0, |all, definition| all | bit_of(graph.info(definition))))
    }

    /// Calls `then` with the operands of each statement of the kind `info` that defines `operand`, in both orders if
    /// two commute. They carry this cursor's flags.
    #[inline]
    pub(crate) fn each_definition(
        &self,
        operand: Any<'a>,
        info: &'static StatementInfo,
        mut then: impl FnMut(Self) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let context = self.context;
        context.facts.notice(|| Seen::Opened { value: operand.unseen(), info, is_declared: true });
        for definition in context.graph.definitions(operand.unseen()) {
            if context.graph.info(definition).is(info) && context.may_open(operand.unseen()) {
                // A loop, so that `then` is inlined once.
                let mut order = Some(Self::new(context, definition).with_flags_of(self));
                while let Some(cursor) = order {
                    context.answers.trail.with(definition, || then(cursor))?;
                    order = cursor.swapped();
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The statement, with its operands in this order.
    pub(crate) fn statement<S: Statement>(&self) -> S {
        self.order.statement(self.context, self.definition)
    }

    #[inline]
    pub fn build(&self) -> Build<'a> {
        Build(self.context)
    }

    /// Whether the body of a rule may run: all operands are matched, and its budget is not spent.
    pub fn begin(&self) -> bool {
        self.is_empty() && self.context.begin()
    }
}
