//! Decides what must be looked at again after an edit.

use std::collections::VecDeque;

use kirin_core::__engine::{BlockId, BlockInternals, Change, IdVec, IrInternals, StmtId, StmtInternals};
use kirin_core::{Block, Ir, Stmt, StmtRef, Value};

use super::fold_cache::FoldCache;
use super::reach::Reach;
use crate::analysis::cfg::{DominatorWalk, WalkStep};
use crate::analysis::facts::FactCache;

#[derive(Clone, Copy)]
pub(super) enum Item {
    Stmt(Stmt),
    Block(Block),
}

/// A statement with more operands or successors than this is wide, as is a block with more incoming edges, arguments, or
/// uses of one.
const WIDE: usize = 64;

pub(super) struct Worklist {
    /// A stack, so that what a rule builds is folded before its users are.
    urgent: Vec<Item>,
    /// Statements with regions or successors, whose rewrites cost more, wait here until nothing is urgent.
    deferred: VecDeque<Stmt>,
    /// What is wide waits until all else is at a fixed point, or each small change beside it would cost its whole width.
    wide: VecDeque<Item>,
    /// The root is marked for good, so that it is never visited.
    queued_stmts: IdVec<StmtId, bool>,
    queued_blocks: IdVec<BlockId, bool>,

    pub reach: Reach,
    pub fold_cache: FoldCache,
    /// How many definitions deep the rules look.
    depth: usize,
    changes: Vec<Change>,
    stale: Vec<Value>,
}

impl Worklist {
    pub fn new(ir: &Ir, walk: &DominatorWalk, depth: usize, fold_cache: FoldCache) -> Self {
        let mut queued_stmts = IdVec::filled(ir.stmt_capacity(), false);
        let mut queued_blocks = IdVec::filled(ir.block_capacity(), false);
        queued_stmts[ir.root().id().raw()] = true;
        let urgent = walk.steps.iter().rev().filter_map(|&step| match step {
            WalkStep::Stmt(stmt) => {
                (!std::mem::replace(queued_stmts.reach(stmt.raw()), true)).then_some(Item::Stmt(stmt))
            }
            WalkStep::Enter(block) => {
                (!std::mem::replace(queued_blocks.reach(block.raw()), true)).then_some(Item::Block(block))
            }
            WalkStep::Leave(_) => None,
        });
        let urgent = urgent.collect();
        Self {
            urgent,
            deferred: VecDeque::new(),
            wide: VecDeque::new(),
            queued_stmts,
            queued_blocks,
            reach: Reach::default(),
            fold_cache,
            depth,
            changes: Vec::new(),
            stale: Vec::new(),
        }
    }

    #[inline]
    pub fn pop(&mut self, ir: &Ir) -> Option<Item> {
        loop {
            let item = self.urgent.pop().or_else(|| self.deferred.pop_front().map(Item::Stmt));
            let item = item.or_else(|| self.wide.pop_front())?;
            let is_present = match item {
                Item::Stmt(stmt) => {
                    self.queued_stmts[stmt.raw()] = false;
                    ir.has_stmt(stmt) && ir.stmt(stmt).parent_block().is_some()
                }
                Item::Block(block) => {
                    self.queued_blocks[block.raw()] = false;
                    ir.has_block(block)
                }
            };
            if is_present {
                return Some(item);
            }
        }
    }

    pub fn push(&mut self, ir: &Ir, stmt: Stmt) {
        if ir.has_stmt(stmt) {
            self.push_stmt(ir.stmt(stmt));
        }
    }

    /// Whether the statement was not yet waiting.
    #[inline]
    fn push_stmt(&mut self, stmt: StmtRef<'_>) -> bool {
        self.fold_cache.reopen(stmt);
        let is_new = !std::mem::replace(self.queued_stmts.reach(stmt.id().raw()), true);
        match (is_new, stmt.has_structure()) {
            (true, true) if stmt.operands().len().max(stmt.successors().len()) > WIDE => {
                self.wide.push_back(Item::Stmt(stmt.id()));
            }
            (true, true) => self.deferred.push_back(stmt.id()),
            (true, false) => self.urgent.push(Item::Stmt(stmt.id())),
            (false, _) => {}
        }
        is_new
    }

    fn push_block(&mut self, ir: &Ir, block: Block) {
        if std::mem::replace(self.queued_blocks.reach(block.raw()), true) {
            return;
        }
        let is_much_used = |argument| ir.uses(argument).nth(WIDE).is_some();
        if ir.arguments(block).len() > WIDE
            || ir.predecessors(block).nth(WIDE).is_some()
            || ir.arguments(block).any(is_much_used)
        {
            self.wide.push_back(Item::Block(block));
        } else {
            self.urgent.push(Item::Block(block));
        }
    }

    /// Queues the statements whose rules can see `stmt`, up to `depth` uses away. Users that are waiting already are not
    /// followed: while the first pass is under way, all of theirs are waiting too.
    fn push_users(&mut self, stmt: StmtRef<'_>, depth: usize) {
        for found in stmt.results().flat_map(|result| stmt.ir().uses(result)) {
            if self.push_stmt(found.stmt) && depth > 1 {
                self.push_users(found.stmt, depth - 1);
            }
            if found.stmt.is_terminator() {
                self.push_parent(found.stmt.parent_block(), stmt.ir());
            }
        }
    }

    fn push_parent(&mut self, block: Option<Block>, ir: &Ir) {
        if let Some(parent) = block.and_then(|block| ir.parent_stmt(ir.parent_region(block))) {
            self.push_stmt(parent);
        }
    }

    /// Queues what the edits since the last call may have made foldable. What they made comes out first, in order.
    #[inline]
    pub fn absorb(&mut self, ir: &mut Ir, facts: &FactCache<'_>) {
        if !ir.has_changes() {
            return;
        }
        let mut changes = std::mem::take(&mut self.changes);
        ir.take_changes(&mut changes);
        for change in changes.drain(..).rev() {
            match change {
                Change::Modified(stmt) if ir.has_stmt(stmt) => self.modified(ir.stmt(stmt), facts),
                Change::Released(value) if ir.has_value(value) => self.released(ir, value),
                Change::Shrunk(block) if ir.has_block(block) => self.shrunk(ir, block),
                Change::Reshaped(block) if ir.has_block(block) => {
                    self.push_parent(Some(block), ir);
                    self.unlinked(ir, block);
                }
                Change::Unlinked(block) if ir.has_block(block) => self.unlinked(ir, block),
                _ => {}
            }
        }
        self.changes = changes;
    }

    fn modified(&mut self, stmt: StmtRef<'_>, facts: &FactCache<'_>) {
        let ir = stmt.ir();
        stmt.results().for_each(|result| self.fold_cache.touch(result));
        self.fold_cache.reopen(stmt);
        self.stale.extend(stmt.results());
        while let Some(value) = self.stale.pop() {
            if facts.forget(value) {
                for found in ir.uses(value) {
                    self.push_stmt(found.stmt);
                    self.stale.extend(found.stmt.results());
                }
            }
        }
        if !self.queued_stmts.get(stmt.id().raw()).is_some_and(|&is_queued| is_queued) {
            self.push_users(stmt, self.depth);
            self.push_stmt(stmt);
        }
        if let Some(block) = stmt.parent_block().filter(|_| stmt.is_terminator() || stmt.has_structure()) {
            self.shrunk(ir, block);
            for (target, _) in stmt.successors() {
                self.push_block(ir, target);
                self.reach.doubtful.push(target);
            }
            // A rewrite may look at the statement before its own.
            stmt.next().filter(|next| next.has_structure()).map(|next| self.push_stmt(next));
        }
    }

    fn released(&mut self, ir: &Ir, value: Value) {
        let mut uses = ir.uses(value);
        let (first, second) = (uses.next(), uses.next());
        if second.is_none() {
            self.fold_cache.touch(value);
        }
        match (first, second, ir.defining_stmt(value)) {
            (Some(_), Some(_), _) => {}
            (None, _, Some(definition)) => _ = self.push_stmt(definition),
            (Some(last), _, Some(definition)) if !definition.is_constant() => {
                if self.push_stmt(last.stmt) && self.depth > 1 {
                    self.push_users(last.stmt, self.depth - 1);
                }
            }
            (_, _, Some(_)) => {}
            (_, _, None) => self.push_parent(ir.defining_block(value), ir),
        }
    }

    fn shrunk(&mut self, ir: &Ir, block: Block) {
        self.push_parent(Some(block), ir);
        // A block of nothing but a branch can be jumped over.
        if ir.first_stmt(block).is_some_and(|first| first.next().is_none()) {
            for branch in ir.predecessors(block) {
                self.push_stmt(branch.stmt);
            }
        }
    }

    fn unlinked(&mut self, ir: &Ir, block: Block) {
        self.reach.doubtful.push(block);
        self.push_block(ir, block);
        if let Some(branch) = ir.single_predecessor(block) {
            self.push_stmt(branch.stmt);
            ir.last_stmt(block).map(|last| self.push_stmt(last));
        }
    }
}
