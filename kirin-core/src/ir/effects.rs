//! What a pass may do with a statement: its side effects, whether it can be speculated, and whether something unknown pins it.

use super::StmtRef;
use crate::statement::info::{Condition, mark};

impl StmtRef<'_> {
    /// Whether it has no side effects, so that it may be deleted when unused, and merged with an equivalent one by CSE.
    /// This may walk its regions.
    #[inline]
    pub fn is_pure(self) -> bool {
        match self.info().pure {
            Condition::OfRegions => self.walk().all(|stmt| stmt.holds(stmt.info().pure)),
            pure => self.holds(pure),
        }
    }

    /// Whether it is dead once it is unused: it is pure, or its only side effects are to read and to allocate. This may
    /// walk its regions.
    #[inline]
    pub fn is_removable(self) -> bool {
        let alone = |stmt: Self| match stmt.info().marks & mark::EFFECTS {
            0 => stmt.holds(stmt.info().pure),
            effects => effects & (mark::WRITES | mark::FREES) == 0,
        };
        if self.has_structure()
            && self.regions().len() > 0
            && !matches!(self.info().pure, Condition::Always | Condition::If(_))
        {
            // A walk starts by opening the regions, which for a function are far away in memory.
            return alone(self) && self.walk().all(alone);
        }
        alone(self)
    }

    /// Whether it is safe to execute speculatively, where it did not run before: it is pure, and cannot trap. This may
    /// walk its regions.
    #[inline]
    pub fn is_speculatable(self) -> bool {
        let alone = |stmt: Self| stmt.holds(stmt.info().pure) && stmt.holds(stmt.info().speculatable);
        if matches!(self.info().pure, Condition::OfRegions) { self.walk().all(alone) } else { alone(self) }
    }

    #[inline]
    fn holds(self, condition: Condition) -> bool {
        match condition {
            Condition::Never => false,
            Condition::Always | Condition::OfRegions => true,
            Condition::If(predicate) => !self.is_partial() && predicate(&self.parts(), self.ir()),
        }
    }

    /// Whether it must not be rewritten, merged, moved or deleted, because something unknown may depend on it. What is
    /// inside it may.
    ///
    /// So it is for a statement with unknown properties. An unknown statement can also demand that its body be a
    /// certain statement with regions, or a nest of loops. Every pass must ask this.
    #[inline]
    pub fn is_pinned_by_unknown(self) -> bool {
        self.has_unknown_properties() || (self.has_structure() && self.may_be_demanded_by_unknown())
    }

    fn may_be_demanded_by_unknown(self) -> bool {
        if self.regions().len() == 0 {
            return false;
        }
        let levels = if self.has_trait::<crate::traits::Loop>() { usize::MAX } else { 1 };
        self.ancestors().skip(1).take(levels).any(StmtRef::is_unknown)
    }
}
