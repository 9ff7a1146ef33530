//! The handles that users hold, and the checks that they are still good.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

use super::{BlockData, Ir, NONE, Origin, RegionData, StmtData, ValueData};

/// A stamp that no other IR or e-graph has. It never affects output.
pub fn new_owner() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $noun:literal, $arena:ident, $data:ty, $check:ident, $has:ident, $count:ident, $alive:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            pub(crate) owner: u32,
            pub(crate) id: u32,
        }

        impl $name {
            #[doc = concat!("A small number for indexing side tables: less than [`Ir::", stringify!($count), "`].")]
            #[inline]
            pub fn index(self) -> usize {
                self.id as usize
            }

            #[inline]
            pub(crate) fn from_raw(owner: u32, id: u32) -> Self {
                Self { owner, id }
            }

            #[inline]
            #[allow(dead_code, reason = "not every sort of handle is asked")]
            pub(crate) fn owner(self) -> u32 {
                self.owner
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($noun, " {}"), self.id)
            }
        }

        impl Ir {
            #[doc = concat!("Whether the ", $noun, " belongs to this IR and has not been deleted.")]
            #[inline]
            pub fn $has(&self, handle: $name) -> bool {
                handle.owner == self.owner && self.$arena.get(handle.index()).is_some_and($alive)
            }

            #[doc = concat!("How many ", $noun, "s were ever made here, deleted ones included.")]
            #[inline]
            pub fn $count(&self) -> usize {
                self.$arena.len()
            }

            #[inline]
            #[track_caller]
            pub(super) fn $check(&self, handle: $name) -> &$data {
                if !self.$has(handle) {
                    refuse($noun, handle.owner == self.owner);
                }
                &self.$arena[handle.index()]
            }
        }
    };
}

#[cold]
#[track_caller]
fn refuse(noun: &str, is_ours: bool) -> ! {
    if is_ours {
        panic!("this {noun} has been deleted");
    }
    panic!("this {noun} belongs to another function or module")
}

handle! {
    /// An SSA value: the result of a statement, or the argument of a block.
    Value, "value", values, ValueData, value_data, has_value, value_capacity, |data| data.origin != Origin::Deleted
}
handle! {
    /// A statement. [`Ir::stmt`] reads it.
    Stmt, "statement", stmts, StmtData, stmt_data, has_stmt, stmt_capacity, |data| data.is_alive
}
handle! {
    /// A list of statements, with arguments.
    Block, "block", blocks, BlockData, block_data, has_block, block_capacity, |data| data.region != NONE
}
handle! {
    /// A list of blocks, of which the first is the entry.
    Region, "region", regions, RegionData, region_data, has_region, region_capacity, |data| data.is_alive
}
