//! Reads the IR's journal, and decides what must be looked at again after each edit.

use kirin_core::__engine::{Change, IrInternals, StmtRefInternals};
use kirin_core::{Block, Ir, Result, StmtRef, Value};

use super::fold_cache::FoldCache;
use super::reach::Reach;
use super::worklist::Worklist;
use crate::analysis::facts::FactCache;
use crate::rule::context::Answers;
use crate::rule::set::RuleTable;

/// All that an edit can put out of date.
pub(super) struct EditListener<'a> {
    pub worklist: Worklist,
    pub fold_cache: FoldCache,
    pub reach: Reach,
    rules: &'a RuleTable,
    /// It is empty between calls, and is kept for its capacity.
    stale: Vec<Value>,
}

impl<'a> EditListener<'a> {
    pub fn new(rules: &'a RuleTable) -> Self {
        Self {
            worklist: Worklist::default(),
            fold_cache: FoldCache::default(),
            reach: Reach::default(),
            rules,
            stale: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn has_rewrites(&self, stmt: StmtRef<'_>) -> bool {
        !self.rules.by_kind[usize::from(stmt.kind())].rewrites.is_empty()
    }

    /// Queues what the edits since the last call may have made foldable, and deletes the blocks that they cut off. What
    /// they made comes out of the worklist first, in order.
    #[inline(never)]
    pub fn absorb(&mut self, ir: &mut Ir, facts: &FactCache<'_>, answers: &Answers) -> Result<()> {
        while ir.has_changes() {
            // An edit takes many statements from one block.
            let mut last_shrunk = None;
            while let Some(change) = ir.pop_change() {
                match change {
                    Change::Modified(stmt) if ir.has_stmt(stmt) => self.modified(ir.stmt(stmt), facts),
                    Change::Released(value) if ir.has_value(value) => self.released(ir, value, answers),
                    Change::Shrunk(block) if last_shrunk != Some(block) && ir.has_block(block) => {
                        last_shrunk = Some(block);
                        self.shrunk(ir, block);
                    }
                    Change::Reshaped(block) if ir.has_block(block) => {
                        self.revisit_parent(ir, block);
                        self.unlinked(ir, block);
                    }
                    Change::Unlinked(block) if ir.has_block(block) => self.unlinked(ir, block),
                    _ => {}
                }
            }
            self.reach.delete_cut_off(ir)?;
        }
        Ok(())
    }

    /// Has all the rules of `stmt` tried again. Tells whether it was not yet waiting for that.
    #[inline]
    pub fn revisit(&mut self, stmt: StmtRef<'_>) -> bool {
        self.fold_cache.reopen(stmt);
        self.worklist.push_stmt(stmt)
    }

    /// Revisits the statements whose rules can see `stmt`, up to `depth` uses away. Users that are waiting already are
    /// not followed: if they are ahead of the pass, all of theirs are too.
    fn revisit_users(&mut self, stmt: StmtRef<'_>, depth: usize) {
        let ir = stmt.ir();
        for result in stmt.results() {
            for user in ir.uses(result).map(|found| found.stmt) {
                if self.revisit(user) && depth > 1 {
                    self.revisit_users(user, depth - 1);
                }
                if user.is_terminator()
                    && let Some(block) = user.parent_block()
                {
                    self.revisit_parent(ir, block);
                }
            }
        }
    }

    #[inline]
    fn revisit_parent(&mut self, ir: &Ir, block: Block) {
        if let Some(parent) = ir.parent_stmt(ir.parent_region(block)) {
            self.revisit(parent);
        }
    }

    fn modified(&mut self, stmt: StmtRef<'_>, facts: &FactCache<'_>) {
        let ir = stmt.ir();
        self.fold_cache.reopen(stmt);
        for result in stmt.results() {
            self.fold_cache.touch(result);
            if facts.forget(result) {
                self.forget_dependent_facts(ir, result, facts);
            }
        }
        if !self.worklist.is_waiting(stmt) {
            self.revisit_users(stmt, self.rules.depth);
            self.revisit(stmt);
        }
        if (stmt.is_terminator() || stmt.has_structure())
            && let Some(block) = stmt.parent_block()
        {
            self.shrunk(ir, block);
            for target in stmt.successor_blocks() {
                self.worklist.push_block(ir, target);
                self.reach.doubt(target);
            }
            // A rewrite may look at the statement before its own.
            if let Some(next) = stmt.next()
                && next.has_structure()
            {
                self.revisit(next);
            }
        }
    }

    /// Forgets what was worked out from the facts of `source`, and revisits the statements that may have read any
    /// of it.
    fn forget_dependent_facts(&mut self, ir: &Ir, source: Value, facts: &FactCache<'_>) {
        self.stale.push(source);
        while let Some(value) = self.stale.pop() {
            for user in ir.uses(value).map(|found| found.stmt) {
                self.revisit(user);
                for result in user.results() {
                    if facts.forget(result) {
                        self.stale.push(result);
                    }
                }
            }
        }
    }

    fn released(&mut self, ir: &Ir, value: Value, answers: &Answers) {
        let mut uses = ir.uses(value);
        let last_user = uses.next().map(|found| found.stmt);
        if last_user.is_some() && uses.next().is_some() {
            return;
        }
        let definition = ir.defining_stmt(value);
        if definition.is_none()
            && let Some(block) = ir.defining_block(value)
        {
            self.revisit_parent(ir, block);
        }
        let Some(user) = last_user else {
            if let Some(unused) = definition {
                self.revisit(unused);
            }
            return;
        };
        // That the value is no longer shared is news only to a fold that asked, or to a rewrite.
        let was_asked = answers.seen_shared.borrow()[value];
        if was_asked {
            self.fold_cache.touch(value);
        }
        if (was_asked || self.has_rewrites(user))
            && definition.is_some_and(|definition| !definition.is_constant())
            && self.revisit(user)
            && self.rules.depth > 1
        {
            self.revisit_users(user, self.rules.depth - 1);
        }
    }

    #[inline]
    fn shrunk(&mut self, ir: &Ir, block: Block) {
        self.revisit_parent(ir, block);
        // A block of nothing but a branch can be jumped over.
        if ir.first_stmt(block).is_some_and(|first| first.next().is_none()) {
            for branch in ir.predecessors(block) {
                self.revisit(branch.stmt);
            }
        }
    }

    fn unlinked(&mut self, ir: &Ir, block: Block) {
        self.reach.doubt(block);
        self.worklist.push_block(ir, block);
        if let Some(branch) = ir.single_predecessor(block) {
            self.revisit(branch.stmt);
            if let Some(last) = ir.last_stmt(block) {
                self.revisit(last);
            }
        }
    }
}
