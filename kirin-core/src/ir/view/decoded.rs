//! A statement that is looked up once, for the verifier and the printer, which ask much of each.

use super::StmtRef;
use crate::dialect::entry::Kind;
use crate::entity::{IdRange, ValueId};
use crate::ir::{LISTED, StmtData};
use crate::statement::parts::Parts;
use crate::{Attributes, Values};

/// A statement whose entries in the arenas have been looked up. Each method of [`StmtRef`] looks them up anew, and the
/// compiler cannot share that work across a write.
#[derive(Clone, Copy)]
pub(crate) struct Decoded<'a> {
    pub stmt: StmtRef<'a>,
    pub kind: &'a Kind,
    /// With the arguments of the successors.
    pub operands: &'a [ValueId],
    data: &'a StmtData,
}

impl<'a> StmtRef<'a> {
    /// What a walk over all statements asks of each, read at once.
    #[inline(always)]
    pub(crate) fn decode(self) -> Decoded<'a> {
        let data = self.data();
        Decoded {
            stmt: self,
            kind: self.ir.group.kind(data.kind),
            operands: &self.ir.operands[data.operands.start as usize..data.operands.end as usize],
            data,
        }
    }
}

impl<'a> Decoded<'a> {
    #[inline(always)]
    pub fn results(&self) -> IdRange<ValueId> {
        self.data.results.clone()
    }

    #[inline(always)]
    pub fn attributes(&self) -> &'a Attributes {
        &self.stmt.ir.attributes[self.data.attributes]
    }

    #[inline(always)]
    pub fn has_attributes(&self) -> bool {
        self.data.attributes != 0
    }

    #[inline(always)]
    pub fn has_structure(&self) -> bool {
        self.data.structure != 0
    }

    /// Whether its location may be more than a place in the source.
    #[inline(always)]
    pub fn may_have_annotation(&self) -> bool {
        self.data.location & LISTED != 0
    }

    #[inline(always)]
    pub fn next(&self) -> Option<StmtRef<'a>> {
        self.stmt.ir.optional_view(self.data.next)
    }

    #[inline(always)]
    pub fn parts(&self) -> Parts<'a> {
        let owner = self.stmt.ir.owner;
        let mut regions = (0, &[][..]);
        let mut edges = &[][..];
        if self.has_structure() {
            regions = self.stmt.region_ids();
            edges = self.stmt.edges();
        }
        Parts {
            info: self.kind.info,
            operands: Values::from_ids(owner, self.operands),
            results: Values::from_range(owner, self.results()),
            attributes: self.attributes(),
            regions,
            edges,
        }
    }
}
