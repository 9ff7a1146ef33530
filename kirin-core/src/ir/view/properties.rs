//! What a pass may assume of a statement: its traits and flags, its side effects, whether it can be speculated, and
//! whether something unknown pins it.

use std::any::Any;

use super::StmtRef;
use crate::Region;
use crate::statement::Interface;
use crate::statement::info::{Condition, flag, mark};
use crate::traits::{GraphRegions, Loop};

impl StmtRef<'_> {
    /// Whether `T` is among its `traits(..)`.
    pub fn has_trait<T: Any>(self) -> bool {
        self.get_trait::<T>().is_some()
    }

    /// The `T` among its `traits(..)`, with the data that it carries.
    pub fn get_trait<T: Any>(self) -> Option<&'static T> {
        self.info().get_trait()
    }

    /// Its struct as a `dyn Trait`, if `Trait` is among its `implements(..)`.
    pub fn as_trait<T: ?Sized + 'static>(self) -> Option<Box<T>> {
        let interface = self.get_trait::<Interface<T>>()?;
        if self.is_partial() {
            return None;
        }
        Some((interface.boxed)(&self.parts()))
    }

    /// Whether it is declared to end a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        self.has_flag(flag::TERMINATOR)
    }

    /// Whether its first two operands can be swapped; or any two, if they are those of one variadic field.
    #[inline]
    pub fn is_commutative(self) -> bool {
        self.has_flag(flag::COMMUTATIVE)
    }

    /// Whether its regions cannot use values from outside: MLIR's `IsolatedFromAbove`.
    #[inline]
    pub fn is_isolated(self) -> bool {
        self.has_flag(flag::ISOLATED)
    }

    /// Whether the statements of `region`, which is one of its own, run in the order in which they stand.
    pub fn runs_in_order(self, region: Region) -> bool {
        if self.has_trait::<GraphRegions>() {
            return false;
        }
        // The region of an unknown statement is taken for a graph only if it uses a value above its definition.
        !self.is_graph_region(region) || self.ir.blocks(region).all(|block| self.ir.early_users(block).next().is_none())
    }

    /// Whether it is isolated and has no operands, results or successors, like a function.
    #[inline]
    pub(crate) fn is_closed(self) -> bool {
        self.is_isolated()
            && self.structure().nested.is_some()
            && self.operands().is_empty()
            && self.results().is_empty()
            && self.edges().is_empty()
    }

    /// Whether it only gives a constant or poison.
    #[inline]
    pub fn is_constant(self) -> bool {
        self.has_flag(flag::CONSTANT | flag::POISON)
    }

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
        let levels = if self.has_trait::<Loop>() { usize::MAX } else { 1 };
        self.ancestors().skip(1).take(levels).any(StmtRef::is_unknown)
    }
}
