//! The contents of one statement, wherever it is stored.

#![allow(missing_docs, reason = "plumbing for generated code")]

use std::ops::Range;

use super::field::{Side, ranges};
use super::info::{StatementInfo, flag};
use crate::entity::{BlockId, RegionId, Values};
use crate::{Attributes, Block, Region, Statement, Successor, Value};

/// One successor of a statement. Its arguments are a run of the statement's operands.
#[derive(Clone, Copy)]
pub struct Edge {
    pub(crate) block: BlockId,
    pub(crate) first_argument: u32,
    pub(crate) argument_count: u32,
}

impl Edge {
    pub(crate) fn arguments(self) -> Range<usize> {
        self.first_argument as usize..(self.first_argument + self.argument_count) as usize
    }
}

/// What a statement's struct is read from: a statement of the IR, an e-node, or one that a rule has staged.
///
/// Whoever makes one has checked that the counts fit the fields and that each attribute is of its field's type.
#[derive(Clone)]
pub struct Parts<'a> {
    pub info: &'static StatementInfo,
    /// The values of the operand fields, then the arguments of the successors.
    pub operands: Values<'a>,
    pub results: Values<'a>,
    pub attributes: &'a Attributes,
    /// Regions may belong to a nested IR, so they have an owner of their own.
    pub(crate) regions: (u32, &'a [RegionId]),
    pub(crate) edges: &'a [Edge],
}

impl<'a> Parts<'a> {
    /// A statement with no regions and no successors.
    #[inline]
    pub fn new(
        info: &'static StatementInfo,
        operands: Values<'a>,
        results: Values<'a>,
        attributes: &'a Attributes,
    ) -> Self {
        Self { info, operands, results, attributes, regions: (0, &[]), edges: &[] }
    }

    #[inline]
    pub fn cast<S: Statement>(&self) -> Option<S> {
        if self.info.is(S::info()) { Some(S::read(self)) } else { None }
    }

    /// The values of the operand fields or of the result fields.
    #[inline]
    pub fn values(&self, side: Side) -> Values<'a> {
        match (side, self.edges.first()) {
            (Side::Results, _) => self.results.clone(),
            (Side::Operands, None) => self.operands.clone(),
            (Side::Operands, Some(edge)) => self.operands.slice(0..edge.first_argument as usize),
        }
    }

    /// The value of a field that only single values precede.
    #[inline]
    pub fn value(&self, side: Side, index: usize) -> Value {
        let values = if side == Side::Operands { &self.operands } else { &self.results };
        values.at(index)
    }

    #[inline]
    pub fn field(&self, side: Side, index: usize) -> Values<'a> {
        if self.info.has(flag::UNIFORM) {
            self.values(side).slice(index..index + 1)
        } else {
            self.field_by_sizes(side, index)
        }
    }

    fn field_by_sizes(&self, side: Side, index: usize) -> Values<'a> {
        let values = self.values(side);
        let range = self.info.ranges(side, values.len(), self.attributes).nth(index).map(|(_, range)| range);
        values.slice(range.unwrap_or_default())
    }

    pub fn region_field(&self, index: usize) -> impl Iterator<Item = Region> + use<'a> {
        let (owner, ids) = self.regions;
        let range = ranges(self.info.regions, ids.len(), &[]).nth(index).map(|(_, range)| range);
        ids[range.unwrap_or_default()].iter().map(move |&id| Region::from_raw(owner, id))
    }

    pub fn successor_field(&self, index: usize) -> impl Iterator<Item = Successor> + use<'a, '_> {
        let range = ranges(self.info.successors, self.edges.len(), &[]).nth(index).map(|(_, range)| range);
        self.edges[range.unwrap_or_default()].iter().map(|&edge| self.successor(edge))
    }

    pub(crate) fn successor(&self, edge: Edge) -> Successor {
        Successor::new(Block::from_raw(self.operands.owner, edge.block), self.operands.slice(edge.arguments()))
    }
}

/// The type of a field that holds items of type `T`.
#[diagnostic::on_unimplemented(
    message = "a field of this role cannot be a `{Self}`",
    label = "use `{T}`, `Option<{T}>` or `Vec<{T}>`"
)]
pub trait FieldOf<T> {
    fn from_items(items: impl Iterator<Item = T>) -> Self;
}

macro_rules! fields_of {
    ($($item:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl FieldOf<$item> for $item {
            #[inline]
            fn from_items(mut items: impl Iterator<Item = $item>) -> Self {
                present(items.next())
            }
        }

        #[diagnostic::do_not_recommend]
        impl FieldOf<$item> for Option<$item> {
            fn from_items(mut items: impl Iterator<Item = $item>) -> Self {
                items.next()
            }
        }

        #[diagnostic::do_not_recommend]
        impl FieldOf<$item> for Vec<$item> {
            fn from_items(items: impl Iterator<Item = $item>) -> Self {
                items.collect()
            }
        }
    )*};
}

fields_of!(Value, Region, Successor);

#[inline]
pub fn field<T, F: FieldOf<T>>(items: impl Iterator<Item = T>) -> F {
    F::from_items(items)
}

/// Unwraps a field that every well-formed statement has.
#[inline]
pub fn present<T>(field: Option<T>) -> T {
    field.expect("a statement's structure is checked when it is made")
}
