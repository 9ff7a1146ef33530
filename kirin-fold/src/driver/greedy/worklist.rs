//! The statements and blocks that wait for a visit.

use std::collections::VecDeque;

use kirin_core::__engine::{BlockId, BlockInternals, IdVec, StmtId, StmtInternals};
use kirin_core::{Block, Ir, Stmt, StmtRef};

#[derive(Clone, Copy)]
pub(super) enum Item {
    Stmt(Stmt),
    Block(Block),
}

/// A statement with more operands or successors than this is wide, as is a block with more incoming edges, arguments,
/// or uses of one.
const WIDE: usize = 64;

/// What lies ahead of the pass counts as waiting, but is in none of the lists: the pass will come to it.
#[derive(Default)]
pub(super) struct Worklist {
    /// A stack, so that what a rule builds is folded before its users are.
    urgent: Vec<Item>,
    /// Statements with regions or successors, whose rewrites cost more, wait here until the pass has reached its end.
    deferred: VecDeque<Item>,
    /// What is wide waits until all else is at a fixed point, or each small change beside it would cost its
    /// whole width.
    wide: VecDeque<Item>,
    /// The root waits for good, so that it is never visited.
    is_stmt_waiting: IdVec<StmtId, bool>,
    is_block_waiting: IdVec<BlockId, bool>,
}

impl Worklist {
    /// Puts all of `ir` ahead.
    pub fn start_pass(&mut self, ir: &Ir) {
        self.urgent.clear();
        self.deferred.clear();
        self.wide.clear();
        self.is_stmt_waiting = IdVec::filled(ir.stmt_capacity(), true);
        self.is_block_waiting = IdVec::filled(ir.block_capacity(), true);
    }

    #[inline]
    pub fn pop_urgent(&mut self) -> Option<Item> {
        self.urgent.pop()
    }

    pub fn pop(&mut self) -> Option<Item> {
        self.urgent.pop().or_else(|| self.deferred.pop_front()).or_else(|| self.wide.pop_front())
    }

    /// Ends the wait of `stmt`, and tells whether it is still in the IR.
    #[inline]
    pub fn arrive_at(&mut self, ir: &Ir, stmt: Stmt) -> bool {
        self.is_stmt_waiting[stmt.raw()] = false;
        ir.has_stmt(stmt) && ir.stmt(stmt).parent_block().is_some()
    }

    #[inline]
    pub fn arrive_at_block(&mut self, ir: &Ir, block: Block) -> bool {
        self.is_block_waiting[block.raw()] = false;
        ir.has_block(block)
    }

    #[inline]
    pub fn is_waiting(&self, stmt: StmtRef<'_>) -> bool {
        self.is_stmt_waiting.get(stmt.id().raw()) == Some(&true)
    }

    /// Tells whether the statement was not yet waiting.
    #[inline]
    pub fn push_stmt(&mut self, stmt: StmtRef<'_>) -> bool {
        if self.is_waiting(stmt) {
            return false;
        }
        self.enqueue_stmt(stmt);
        true
    }

    fn enqueue_stmt(&mut self, stmt: StmtRef<'_>) {
        *self.is_stmt_waiting.reach(stmt.id().raw()) = true;
        let item = Item::Stmt(stmt.id());
        if !stmt.has_structure() {
            self.urgent.push(item);
        } else if stmt.operands().len() > WIDE || stmt.successors().len() > WIDE {
            self.wide.push_back(item);
        } else {
            self.deferred.push_back(item);
        }
    }

    pub fn push_block(&mut self, ir: &Ir, block: Block) {
        if std::mem::replace(self.is_block_waiting.reach(block.raw()), true) {
            return;
        }
        let is_wide = ir.arguments(block).len() > WIDE
            || ir.predecessors(block).nth(WIDE).is_some()
            || ir.arguments(block).any(|argument| ir.uses(argument).nth(WIDE).is_some());
        if is_wide {
            self.wide.push_back(Item::Block(block));
        } else {
            self.urgent.push(Item::Block(block));
        }
    }
}
