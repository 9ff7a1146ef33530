//! Remembers where the folds were tried in vain, so that a later run over the IR need not try them again.
//!
//! A fold sees only its statement, and what the operands are made from. Each run hands the time of the last change down
//! from definitions to uses.

use kirin_core::__engine::{IdVec, StmtId, StmtInternals, ValueId, ValueInternals};
use kirin_core::{StmtRef, Value};

#[derive(Default)]
pub(super) struct FoldCache {
    /// It ticks between edits and tries. Zero is never.
    now: u32,
    tried: IdVec<StmtId, u32>,
    changed: IdVec<ValueId, u32>,
}

impl FoldCache {
    /// Notes that a fold might see `value` otherwise than before.
    #[inline]
    pub fn touch(&mut self, value: Value) {
        *self.changed.reach(value.raw()) = self.now + 1;
    }

    /// Whether anything that the folds of `stmt` can see has changed since they were tried. They then count as tried.
    #[inline]
    pub fn is_due(&mut self, stmt: StmtRef<'_>) -> bool {
        let times = stmt.operands().chain(stmt.results()).filter_map(|value| self.changed.get(value.raw()));
        let latest = times.fold(0, |latest, &time| latest.max(time));
        if latest > 0 {
            stmt.results().for_each(|result| *self.changed.reach(result.raw()) = latest);
        }
        let tried = self.tried.reach(stmt.id().raw());
        let is_due = *tried == 0 || *tried < latest;
        if is_due {
            self.now += 1;
            *tried = self.now;
        }
        is_due
    }

    /// Has the folds of `stmt` tried at its next visit.
    #[inline]
    pub fn reopen(&mut self, stmt: StmtRef<'_>) {
        self.tried.get_mut(stmt.id().raw()).into_iter().for_each(|tried| *tried = 0);
    }
}
