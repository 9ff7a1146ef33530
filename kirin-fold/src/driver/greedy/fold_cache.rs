//! Remembers where the folds were tried in vain, so that a later pass over the IR need not try them again.
//!
//! A fold sees only its statement, and what the operands are made from. Each pass hands the time of the last change
//! down from definitions to uses, and the folds are due wherever that is later than their last try.

use kirin_core::__engine::{IdVec, StmtId, StmtInternals, ValueId, ValueInternals};
use kirin_core::{Ir, StmtRef, Value};

const NEVER: u32 = 0;

#[derive(Default)]
pub(super) struct FoldCache {
    /// It ticks at each try.
    now: u32,
    tried_at: IdVec<StmtId, u32>,
    changed_at: IdVec<ValueId, u32>,
}

impl FoldCache {
    /// One in which all the folds of `ir` are due.
    pub fn new(ir: &Ir) -> Self {
        // The slack is for what the rules will build.
        let with_slack = |count: usize| count + count / 4;
        Self {
            now: NEVER,
            tried_at: IdVec::filled(with_slack(ir.stmt_capacity()), NEVER),
            changed_at: IdVec::filled(with_slack(ir.value_capacity()), NEVER),
        }
    }

    /// Notes that a fold might see `value` otherwise than before.
    #[inline]
    pub fn touch(&mut self, value: Value) {
        *self.changed_at.reach(value.raw()) = self.now + 1;
    }

    #[inline]
    pub fn mark_tried(&mut self, stmt: StmtRef<'_>) {
        self.now += 1;
        *self.tried_at.reach(stmt.id().raw()) = self.now;
    }

    /// Makes the folds of `stmt` due.
    #[inline]
    pub fn reopen(&mut self, stmt: StmtRef<'_>) {
        if let Some(tried_at) = self.tried_at.get_mut(stmt.id().raw()) {
            *tried_at = NEVER;
        }
    }

    /// Whether anything that the folds of `stmt` can see has changed since they were tried. A pass must ask it of each
    /// statement, definitions first.
    #[inline]
    pub fn is_due(&mut self, stmt: StmtRef<'_>) -> bool {
        let mut latest = NEVER;
        for operand in stmt.operands() {
            latest = latest.max(self.changed_at.get(operand.raw()).copied().unwrap_or(NEVER));
        }
        for result in stmt.results() {
            let changed_at = self.changed_at.reach(result.raw());
            latest = latest.max(*changed_at);
            *changed_at = latest;
        }
        let tried_at = self.tried_at.get(stmt.id().raw()).copied().unwrap_or(NEVER);
        tried_at == NEVER || tried_at < latest
    }
}
