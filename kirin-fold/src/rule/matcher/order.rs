//! The order in which patterns see the operands of a commutative statement.

use kirin_core::__engine::{Parts, ValueId, ValuesInternals};
use kirin_core::{Statement, Values};
use smallvec::SmallVec;

use crate::analysis::facts::Seen;
use crate::graph::{Graph, NodeId};
use crate::rule::context::Context;

/// A permutation of operands, packed in a word. For each of the first `PLACES` places it has `BITS` bits, which say how
/// far behind that place the operand stood that was moved there. The others keep their order.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Order(u64);

impl Order {
    pub(super) const PLACES: u32 = 5;
    pub(super) const BITS: u32 = 12;
    pub const WRITTEN: Self = Self(0);
    pub const SWAPPED: Self = Self(1);

    pub(super) fn with(self, place: u32, distance: usize) -> Self {
        Self(self.0 | (distance as u64) << (place * Self::BITS))
    }

    /// Where the operand at `place` stands in the statement.
    #[inline]
    pub(crate) fn index(self, place: u32) -> usize {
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

    /// The statement `definition`, with its operands in this order.
    pub(crate) fn statement<S: Statement>(self, context: &Context<'_>, definition: NodeId) -> S {
        context.facts.notice(|| Seen::Statement(definition));
        self.read(context, definition)
    }

    /// The same for a struct pattern, which hands on the attributes but binds each value as an operand.
    pub(crate) fn fields<S: Statement>(self, context: &Context<'_>, definition: NodeId) -> S {
        context.facts.notice(|| Seen::Attributes(definition));
        self.read(context, definition)
    }

    fn read<S: Statement>(self, context: &Context<'_>, definition: NodeId) -> S {
        let mut ids = SmallVec::new();
        S::read(&self.parts(context, definition, &mut ids))
    }

    fn parts<'p>(self, context: &Context<'p>, definition: NodeId, ids: &'p mut SmallVec<[ValueId; 4]>) -> Parts<'p> {
        if self == Self::WRITTEN {
            return context.graph.parts(definition);
        }
        self.permuted_parts(context.graph, definition, ids)
    }

    #[inline(never)]
    fn permuted_parts<'p>(
        self,
        graph: Graph<'p>,
        definition: NodeId,
        ids: &'p mut SmallVec<[ValueId; 4]>,
    ) -> Parts<'p> {
        let mut parts = graph.parts(definition);
        let written = parts.operands.ids();
        for place in 0..written.len() as u32 {
            ids.push(written[self.index(place)]);
        }
        parts.operands = Values::from_ids(graph.owner(), ids);
        parts
    }
}
