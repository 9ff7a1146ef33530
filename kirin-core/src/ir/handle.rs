//! The checks that a handle is still good.

use super::{BlockData, Ir, RegionData, StmtData, ValueData};
use crate::entity::{Block, Id, Region, Stmt, Value};

macro_rules! checks {
    ($name:ident, $noun:literal, $arena:ident, $data:ty, $check:ident, $has:ident, $count:ident, $alive:expr) => {
        impl Ir {
            #[doc = concat!("Whether the ", $noun, " belongs to this IR and has not been deleted.")]
            #[inline]
            pub fn $has(&self, handle: $name) -> bool {
                handle.owner == self.owner && self.$arena.get(handle.id).is_some_and($alive)
            }

            #[doc = concat!("How many ", $noun, "s were ever made here, deleted ones included.")]
            #[inline]
            pub fn $count(&self) -> usize {
                self.$arena.count()
            }

            #[inline]
            #[track_caller]
            pub(super) fn $check(&self, handle: $name) -> &$data {
                if !self.$has(handle) {
                    refuse($noun, handle.owner == self.owner);
                }
                &self.$arena[handle.id]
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

checks!(Value, "value", values, ValueData, value_data, has_value, value_capacity, |data| !data.origin.is_deleted());
checks!(Stmt, "statement", stmts, StmtData, stmt_data, has_stmt, stmt_capacity, |data| data.is_alive);
checks!(Block, "block", blocks, BlockData, block_data, has_block, block_capacity, |data| data
    .region
    .present()
    .is_some());
checks!(Region, "region", regions, RegionData, region_data, has_region, region_capacity, |data| data.is_alive);
