//! The handles that users hold: an id, with the stamp of the IR that gave it out.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

use super::Id;

/// A stamp that no other IR or e-graph has. It never affects output.
pub fn new_owner() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $id:ident, $noun:literal, $count:literal) => {
        crate::__ids! {
            #[doc = concat!("A ", $noun, " of an IR that is understood.")]
            pub $id;
        }

        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            pub(crate) owner: u32,
            pub(crate) id: $id,
        }

        #[allow(dead_code, reason = "not every sort of handle is asked")]
        impl $name {
            #[doc = concat!("A small number for indexing side tables: less than [`Ir::", $count, "`](crate::Ir::", $count, ").")]
            #[inline]
            pub fn index(self) -> usize {
                self.id.index()
            }

            #[inline]
            pub(crate) fn from_raw(owner: u32, id: $id) -> Self {
                Self { owner, id }
            }

            #[inline]
            pub(crate) fn raw(self) -> $id {
                self.id
            }

            #[inline]
            pub(crate) fn owner(self) -> u32 {
                self.owner
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($noun, " {}"), self.index())
            }
        }
    };
}

handle! {
    /// An SSA value: the result of a statement, or the argument of a block.
    Value, ValueId, "value", "value_capacity"
}

handle! {
    /// A statement. [`Ir::stmt`](crate::Ir::stmt) reads it.
    Stmt, StmtId, "statement", "stmt_capacity"
}

handle! {
    /// A list of statements, with arguments.
    Block, BlockId, "block", "block_capacity"
}

handle! {
    /// A list of blocks, of which the first is the entry.
    Region, RegionId, "region", "region_capacity"
}

impl StmtId {
    /// The module or function that an IR holds.
    pub(crate) const ROOT: Self = Self(0);
}
