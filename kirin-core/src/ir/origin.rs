//! What defines a value, packed so that one look at the value finds its constant.

use crate::entity::{BlockId, Id, StmtId};

/// What defines a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Origin {
    /// The statement or the block.
    definer: u32,
    /// One of [`role`]; or, for a constant, the id of the attributes that hold it, which lies below all of those.
    role: u32,
}

/// The roles of results come first, so that one comparison finds them all.
mod role {
    pub const POISON: u32 = u32::MAX - 4;
    pub const RESULT: u32 = u32::MAX - 3;
    pub const ARGUMENT: u32 = u32::MAX - 2;
    pub const FORWARD: u32 = u32::MAX - 1;
    pub const DELETED: u32 = u32::MAX;
}

impl Origin {
    /// Stands in for a value that the parser has not reached yet.
    pub const FORWARD: Self = Self { definer: 0, role: role::FORWARD };
    pub const DELETED: Self = Self { definer: 0, role: role::DELETED };

    /// A result whose value is not known.
    #[inline]
    pub fn result(stmt: StmtId) -> Self {
        Self { definer: stmt.index() as u32, role: role::RESULT }
    }

    #[inline]
    pub fn poison(stmt: StmtId) -> Self {
        Self { definer: stmt.index() as u32, role: role::POISON }
    }

    /// A result whose value is the first of the attributes with this id.
    #[inline]
    pub fn constant(stmt: StmtId, attributes: u32) -> Self {
        debug_assert!(attributes < role::POISON, "the id would be taken for a role");
        Self { definer: stmt.index() as u32, role: attributes }
    }

    #[inline]
    pub fn argument(block: BlockId) -> Self {
        Self { definer: block.index() as u32, role: role::ARGUMENT }
    }

    /// The statement that has the value as a result.
    #[inline]
    pub fn stmt(self) -> Option<StmtId> {
        if self.role <= role::RESULT { Some(StmtId::new(self.definer as usize)) } else { None }
    }

    /// The block that has the value as an argument.
    #[inline]
    pub fn block(self) -> Option<BlockId> {
        if self.role == role::ARGUMENT { Some(BlockId::new(self.definer as usize)) } else { None }
    }

    /// The id of the attributes that hold a constant. For any other value it is the id of no attributes.
    #[inline]
    pub fn constant_attributes(self) -> u32 {
        self.role
    }

    #[inline]
    pub fn is_poison(self) -> bool {
        self.role == role::POISON
    }

    #[inline]
    pub fn is_deleted(self) -> bool {
        self.role == role::DELETED
    }
}
