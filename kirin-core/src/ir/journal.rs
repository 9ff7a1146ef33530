//! The journal of edits, from which a driver refills its worklist, and the stamps that invalidate cached analyses.

use std::sync::PoisonError;

use super::Ir;
use crate::entity::StmtId;
use crate::statement::info::StatementInfo;
use crate::{Block, Stmt, Value};

/// An edit, as a worklist needs to hear of it. What it names may have been deleted since.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// The statement is new, or has a new place, operand, successor or attribute.
    Modified(Stmt),
    /// The value lost a use.
    Released(Value),
    /// The block lost a statement.
    Shrunk(Block),
    /// The block lost a predecessor.
    Unlinked(Block),
    /// The block is new or has moved, or it gained or lost an argument.
    Reshaped(Block),
}

/// How many changes the journal first has room for.
const USUAL_CHANGES: usize = 64;

pub(super) struct Journal {
    pub changes: Vec<Change>,
    pub borrowed: Vec<BorrowedIr>,
}

/// A nested IR that was handed out for editing.
pub(super) struct BorrowedIr {
    structure: usize,
    /// Its version at that time.
    version: u64,
}

/// Counts of the edits of an [`Ir`]. A cached analysis is valid while the count that it depends on is unchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    /// All edits, and each time that a nested IR was borrowed mutably.
    pub any: u64,
    /// Edits of blocks, regions and branches.
    pub control_flow: u64,
}

impl Ir {
    #[inline]
    pub(crate) fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Whether changes are being recorded.
    pub(crate) fn has_journal(&self) -> bool {
        self.journal.is_some()
    }

    /// Starts or stops recording changes.
    pub(crate) fn set_journal(&mut self, enabled: bool) {
        self.journal = enabled.then(|| Journal { changes: Vec::with_capacity(USUAL_CHANGES), borrowed: Vec::new() });
    }

    /// Makes edits that no rule can tell from what was there before.
    pub(crate) fn without_journal<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> T {
        let journal = self.journal.take();
        let edits = self.edits;
        let outcome = edit(self);
        self.journal = journal;
        self.edits = edits;
        outcome
    }

    /// Takes the latest of the recorded changes.
    #[inline]
    pub(crate) fn pop_change(&mut self) -> Option<Change> {
        self.journal.as_mut()?.changes.pop()
    }

    /// Whether any recorded change has yet to be taken.
    #[inline]
    pub(crate) fn has_changes(&self) -> bool {
        self.journal.as_ref().is_some_and(|journal| !journal.changes.is_empty())
    }

    /// A number that grows with every edit of this IR, or of one nested in it.
    pub(crate) fn version(&self) -> u64 {
        self.edits + self.nested_version()
    }

    /// The same of the nested IRs alone.
    pub(crate) fn nested_version(&self) -> u64 {
        self.structures.iter().filter_map(|own| own.nested.as_deref()).map(Self::version).sum()
    }

    /// Records a change of the root if a nested IR was edited since the last call.
    #[inline]
    pub(crate) fn record_nested_edits(&mut self) {
        if self.journal.as_ref().is_some_and(|journal| !journal.borrowed.is_empty()) {
            self.compare_borrowed();
        }
    }

    fn compare_borrowed(&mut self) {
        let Some(journal) = &mut self.journal else { return };
        let borrowed = std::mem::take(&mut journal.borrowed);
        let was_edited = |borrowed: BorrowedIr| {
            let nested = self.structures[borrowed.structure].nested.as_ref();
            nested.is_some_and(|ir| ir.version() != borrowed.version)
        };
        if borrowed.into_iter().any(was_edited) {
            self.record_modified(StmtId::ROOT);
        }
    }

    /// Notes that the nested IR of a structure may be about to change.
    pub(super) fn record_borrow(&mut self, structure: usize) {
        self.stamp.any += 1;
        if let Some(journal) = &mut self.journal
            && let Some(nested) = &self.structures[structure].nested
        {
            journal.borrowed.push(BorrowedIr { structure, version: nested.version() });
        }
    }

    #[inline]
    pub(super) fn record(&mut self, change: impl FnOnce(u32) -> Change) {
        self.edits += 1;
        self.stamp.any += 1;
        if let Some(journal) = &mut self.journal {
            journal.changes.push(change(self.owner));
        }
    }

    #[inline]
    pub(super) fn record_modified(&mut self, id: StmtId) {
        self.stamp.control_flow += u64::from(self.stmts[id].structure != 0);
        self.record(|owner| Change::Modified(Stmt { owner, id }));
    }
}

impl Ir {
    pub(crate) fn record_failed_casts(&mut self) {
        self.failed_casts = Some(Box::default());
    }

    #[cold]
    pub(super) fn note_failed_cast(&self, kind: &'static StatementInfo) {
        if let Some(kinds) = &self.failed_casts {
            kinds.lock().unwrap_or_else(PoisonError::into_inner).push(kind);
        }
    }

    /// Ends the recording.
    pub(crate) fn take_failed_casts(&mut self) -> Vec<&'static StatementInfo> {
        self.failed_casts.take().and_then(|kinds| kinds.into_inner().ok()).unwrap_or_default()
    }
}
