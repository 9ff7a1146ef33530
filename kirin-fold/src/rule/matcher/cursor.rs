//! A place among the operands of one statement, in one of their orders.

#![allow(missing_docs, reason = "plumbing for generated code")]

use std::ops::{ControlFlow, Range};

use kirin_core::__engine::{Arity, Parts, Side, StatementInfo, StmtRefInternals, ValueId, ValuesInternals, flag};
use kirin_core::{Statement, StmtRef, Values};
use smallvec::SmallVec;

use super::{Any, Build};
use crate::analysis::facts::Seen;
use crate::graph::{Graph, NodeId};
use crate::rule::context::Context;

/// A permutation of operands, packed in a word. For each of the first `PLACES` places it has `BITS` bits, which say how far
/// behind that place the operand stood that was moved there. The others keep their order.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Order(u64);

impl Order {
    const PLACES: u32 = 5;
    const BITS: u32 = 12;
    const WRITTEN: Self = Self(0);
    const SWAPPED: Self = Self(1);

    fn with(self, place: u32, distance: usize) -> Self {
        Self(self.0 | (distance as u64) << (place * Self::BITS))
    }

    /// Where the operand at `place` stands in the statement.
    #[inline]
    fn index(self, place: u32) -> usize {
        match self {
            Self::SWAPPED if place < 2 => (place ^ 1) as usize,
            Self::WRITTEN | Self::SWAPPED => place as usize,
            _ => self.undo_moves(place) as usize,
        }
    }

    #[cold]
    fn undo_moves(self, mut place: u32) -> u32 {
        for filled in (0..Self::PLACES).rev() {
            let distance = (self.0 >> (filled * Self::BITS)) & ((1 << Self::BITS) - 1);
            let source = filled + distance as u32;
            if place == filled {
                place = source;
            } else if (filled..=source).contains(&place) {
                // The move pushed this operand back by one.
                place -= 1;
            }
        }
        place
    }
}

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
pub struct Next(u64);

/// A bit that stands for a kind of statement, and for a few others.
#[inline]
fn bit_of(info: &StatementInfo) -> u64 {
    1 << ((std::ptr::from_ref(info).addr() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58)
}

impl Next {
    /// Whether one may be an `S`.
    #[inline]
    pub fn has<S: Statement>(&self) -> bool {
        self.0 & bit_of(S::INFO) != 0
    }
}

/// The operands, if there is one for each field, in a fixed order, and no attribute adds poison.
#[inline]
fn plain_operands(stmt: StmtRef<'_>) -> Option<&[ValueId]> {
    let info = stmt.info();
    let ids = stmt.operands().ids();
    let is_bare = stmt.attributes_id() == 0 && !stmt.has_structure();
    (is_bare && ids.len() == info.operands.len() && !info.has(flag::UNORDERED)).then_some(ids)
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

    #[inline]
    pub(crate) fn new(context: &'a Context<'a>, definition: NodeId) -> Self {
        match context.graph {
            Graph::Classes(classes) if classes.nodes[definition].is_plain => {
                Self::plain(context, definition, classes.operands(definition))
            }
            Graph::Ir(ir) if let Some(ids) = plain_operands(definition.stmt_in(ir)) => {
                Self::plain(context, definition, ids)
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
        let is_unordered = parts.info.has(flag::UNORDERED) && context.facts.watch.is_none();
        let has_flags = parts.info.adds_poison(parts.attributes);
        Self { gaps, is_unordered, has_flags, ..Self::plain(context, definition, ids) }
    }

    /// A cursor before one operand alone.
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
        let commutes = self.context.graph.info(self.definition).has(flag::COMMUTATIVE) && !self.is_unordered;
        // A proof needs one order: the others are the same pattern on other values.
        (commutes && matches!(self.ids, [first, second, ..] if first != second) && self.context.facts.watch.is_none())
            .then_some(Self { order: Order::SWAPPED, ..self })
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

    pub fn peek(&self) -> Next {
        // In a proof each case is tried, so that it is noticed.
        if self.context.facts.watch.is_some() {
            return Next(u64::MAX);
        }
        let graph = self.context.graph;
        let mut lookahead = *self;
        let Some(&id) = lookahead.take() else { return Next(0) };
        let definitions = graph.definitions(Any::of_id(self.context, id).unseen());
        Next(definitions.fold(0, |all, definition| all | bit_of(graph.info(definition))))
    }

    /// Calls `then` with the operands of each statement of the kind `info` that defines `operand`, in both orders if two
    /// commute. They carry this cursor's flags.
    #[inline]
    pub(crate) fn each_definition(
        &self,
        operand: Any<'a>,
        info: &'static StatementInfo,
        most_operands: usize,
        mut then: impl FnMut(Self) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let context = self.context;
        context.facts.notice(|| Seen::Opened { value: operand.unseen(), info, is_declared: true });
        for definition in context.graph.definitions(operand.unseen()) {
            if context.graph.info(definition).is(info) && context.may_open(operand.unseen()) {
                let written = Self::new(context, definition).with_flags_of(self);
                if written.left() > most_operands {
                    continue;
                }
                // A loop, so that `then` is inlined once.
                let mut order = Some(written);
                while let Some(cursor) = order {
                    context.within(definition, || then(cursor))?;
                    order = if cursor.is_swapped() { None } else { cursor.swapped() };
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The statement, with its operands in this order.
    pub(crate) fn statement<S: Statement>(&self) -> S {
        self.context.facts.notice(|| Seen::Statement(self.definition));
        let mut ids = SmallVec::new();
        S::read(&self.parts(self.context.graph, &mut ids))
    }

    fn parts<'p>(&self, graph: Graph<'p>, ids: &'p mut SmallVec<[ValueId; 4]>) -> Parts<'p> {
        let mut parts = graph.parts(self.definition);
        if self.is_swapped() {
            let own = parts.operands.ids();
            ids.extend((0..own.len() as u32).map(|place| own[self.order.index(place)]));
            parts.operands = Values::from_ids(graph.owner(), ids);
        }
        parts
    }

    pub fn build(&self) -> Build<'a> {
        Build(self.context)
    }

    /// Whether the body of a rule may run: all operands are matched, and its budget is not spent.
    pub fn begin(&self) -> bool {
        self.is_empty() && self.context.begin(self.has_flags)
    }
}
