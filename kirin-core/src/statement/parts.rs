//! The contents of one statement, wherever it is stored.

#![allow(missing_docs, reason = "plumbing for generated code")]

use std::ops::Range;

use super::field::{Field, Side, range, size};
use super::info::StatementInfo;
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
    #[inline]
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
        let values = self.values(side);
        if self.info.is_fixed(side) {
            return values.slice(index..index + 1);
        }
        values.slice(range(self.info.fields(side), index, values.len(), self.attributes.segments(side as usize)))
    }

    /// Each value of one side, with its field.
    #[inline(always)]
    pub(crate) fn values_with_fields(
        &self,
        side: Side,
    ) -> impl Iterator<Item = (&'static Field, Value)> + Clone + use<'a> {
        let fields = self.info.fields(side);
        let attributes = self.attributes;
        let is_fixed = self.info.is_fixed(side);
        let mut values = self.values(side);
        let total = values.len();
        // How many fields have begun, and how many values the last of those has left.
        let mut begun = 0;
        let mut left = 0;
        std::iter::from_fn(move || {
            let value = values.next()?;
            if is_fixed {
                begun += 1;
                return Some((fields.get(begun - 1)?, value));
            }
            while left == 0 {
                fields.get(begun)?;
                left = size(fields, begun, total, attributes.segments(side as usize));
                begun += 1;
            }
            left -= 1;
            Some((&fields[begun - 1], value))
        })
    }

    #[inline]
    pub fn region_field(&self, index: usize) -> impl Iterator<Item = Region> + use<'a> {
        let (owner, ids) = self.regions;
        ids[range(self.info.regions, index, ids.len(), &[])].iter().map(move |&id| Region::from_raw(owner, id))
    }

    #[inline]
    pub fn successor_field(&self, index: usize) -> impl Iterator<Item = Successor> + use<'a, '_> {
        self.edge_field(index).iter().map(|&edge| self.successor(edge))
    }

    /// The edges of the successor field at `index`.
    #[inline]
    pub(crate) fn edge_field(&self, index: usize) -> &'a [Edge] {
        &self.edges[range(self.info.successors, index, self.edges.len(), &[])]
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
