//! The order of statements in a block and of blocks in a region: intrusive doubly linked lists, and places in them.

use super::{Block, BlockData, Change, Ir, Stmt, StmtData};
use crate::entity::{BlockId, Id, RegionId, StmtId};
use crate::{Error, Result};

/// An insertion point: a place in a block.
///
/// ```
/// # use kirin_core::prelude::*;
/// let mut ir = Ir::new(&Group::new().allow_unknown(true));
/// let block = ir.body_block().unwrap();
/// let close = ir.insert(Position::End(block), Draft::unknown("io.close"))?;
/// ir.insert(Position::Before(close), Draft::unknown("io.open"))?;
/// assert!(ir.stmts(block).map(StmtRef::name).eq(["io.open", "io.close"]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// Just before a statement.
    Before(Stmt),
    /// Just after a statement.
    After(Stmt),
    /// Before every statement of a block.
    Start(Block),
    /// After every statement of a block.
    End(Block),
}

/// A [`Position`] that stays put while statements are inserted at it: each goes after the last.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub block: BlockId,
    pub next: StmtId,
}

impl Ir {
    #[inline]
    #[track_caller]
    pub(super) fn gap(&self, position: Position) -> Result<Gap> {
        let gap = match position {
            Position::Before(stmt) => Gap { block: self.stmt_data(stmt).block, next: stmt.id },
            Position::After(stmt) => Gap { block: self.stmt_data(stmt).block, next: self.stmts[stmt.id].next },
            Position::Start(block) => Gap { block: block.id, next: self.block_data(block).first },
            Position::End(block) => {
                self.block_data(block);
                Gap { block: block.id, next: Id::NONE }
            }
        };
        if gap.block == Id::NONE {
            return Err(Error::new("nothing can be placed beside a statement that is in no block"));
        }
        Ok(gap)
    }

    /// Puts a detached statement at the end of `block`.
    #[inline]
    pub(crate) fn append(&mut self, stmt: Stmt, block: Block) {
        self.link_stmt(stmt.id, Gap { block: block.id, next: Id::NONE });
    }

    /// Puts a detached statement at a gap.
    #[inline]
    pub(super) fn link_stmt(&mut self, id: StmtId, Gap { block, next }: Gap) {
        let ends = &mut self.blocks[block];
        let link_to_prev = if next == Id::NONE { &mut ends.last } else { &mut self.stmts[next].prev };
        let prev = std::mem::replace(link_to_prev, id);
        if prev == Id::NONE {
            ends.first = id;
        } else {
            self.stmts[prev].next = id;
        }
        let data = &mut self.stmts[id];
        data.block = block;
        data.prev = prev;
        data.next = next;
        self.record_modified(id);
    }

    /// Takes a statement out of its block, if it is in one.
    #[inline(always)]
    pub(super) fn unlink_stmt(&mut self, id: StmtId) {
        let StmtData { block, prev, next, .. } = self.stmts[id];
        if block == Id::NONE {
            return;
        }
        let ends = &mut self.blocks[block];
        if prev == Id::NONE {
            ends.first = next;
        } else {
            self.stmts[prev].next = next;
        }
        if next == Id::NONE {
            ends.last = prev;
        } else {
            self.stmts[next].prev = prev;
        }
        let data = &mut self.stmts[id];
        data.block = Id::NONE;
        data.prev = Id::NONE;
        data.next = Id::NONE;
        self.stamp.control_flow += u64::from(data.structure != 0);
        self.record(|owner| Change::Shrunk(Block { owner, id: block }));
    }

    /// Puts a block into `region` before `next`, or at the end if that is `NONE`.
    pub(super) fn link_block(&mut self, id: BlockId, region: RegionId, next: BlockId) {
        self.stamp.control_flow += 1;
        let ends = &mut self.regions[region];
        let link_to_prev = if next == Id::NONE { &mut ends.last } else { &mut self.blocks[next].prev };
        let prev = std::mem::replace(link_to_prev, id);
        if prev == Id::NONE {
            ends.first = id;
        } else {
            self.blocks[prev].next = id;
        }
        let data = &mut self.blocks[id];
        data.region = region;
        data.prev = prev;
        data.next = next;
        self.record(|owner| Change::Reshaped(Block { owner, id }));
    }

    pub(super) fn unlink_block(&mut self, id: BlockId) {
        self.stamp.control_flow += 1;
        let BlockData { region, prev, next, .. } = self.blocks[id];
        let ends = &mut self.regions[region];
        if prev == Id::NONE {
            ends.first = next;
        } else {
            self.blocks[prev].next = next;
        }
        if next == Id::NONE {
            ends.last = prev;
        } else {
            self.blocks[next].prev = prev;
        }
        let parent = ends.parent;
        if parent != Id::NONE {
            self.record_modified(parent);
        }
    }
}
