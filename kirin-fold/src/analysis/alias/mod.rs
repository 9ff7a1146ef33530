//! Alias analysis: which buffers each statement of a function accesses, and which of those may overlap.
//!
//! Each value that is a buffer is traced through its views to an underlying object: an allocation, a global, an
//! argument, or something unknown. Two objects may overlap according to their [`Origin`]s, which escape analysis
//! refines. Within one object, two loads or stores are apart if their subscripts differ, and only in constants. All
//! this follows from the marks of [`kirin_core::memory`], so it serves any dialect.

mod callees;
mod clobber;
mod scan;

pub use callees::CalleeEffects;
pub use clobber::LastClobber;
use kirin_core::__engine::{Condition, StmtRefInternals};
use kirin_core::traits::RegionFlow;
use kirin_core::{EntityMap, Ir, Stmt, StmtRef, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// An underlying object: a buffer, with all its views.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(u32);

/// Where an object comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// An allocation that nothing else can reach.
    Private,
    /// An allocation that has been stored, or given to code that may keep it.
    Escaped,
    /// A global.
    Global,
    /// An argument of the function.
    Argument,
    /// Any object but a private one.
    Unknown,
}

impl Origin {
    /// The origins of the other objects that one of this origin may overlap.
    fn may_alias(self) -> &'static [Self] {
        match self {
            Self::Private => &[],
            Self::Escaped => &[Self::Unknown],
            Self::Global => &[Self::Argument, Self::Unknown],
            Self::Argument => &[Self::Global, Self::Argument, Self::Unknown],
            Self::Unknown => &[Self::Escaped, Self::Global, Self::Argument, Self::Unknown],
        }
    }
}

/// What is known of an underlying object.
#[derive(Clone, Debug)]
pub struct MemoryObject {
    /// Where it comes from.
    pub origin: Origin,
    /// The statement that allocates it, if that is in the function.
    pub allocation: Option<Stmt>,
    /// Whether the function frees it anywhere.
    pub is_freed: bool,
    has_escaped: bool,
    /// How many opaque regions lie around its definition. A use inside more of them is a capture.
    opaque_depth: u32,
}

/// One cell of an object.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cell {
    /// Two accesses with the same number have the same subscripts of the same buffer.
    pub id: u32,
    /// The cells of one row differ only in constants, and so are apart.
    pub row: u32,
    /// Whether it is the same cell wherever the object is in scope, since its subscripts are constants.
    pub is_fixed: bool,
}

/// A side effect on memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It may read.
    Read,
    /// It may write.
    Write,
    /// It frees.
    Free,
}

/// An effect on a cell, or on any part of an object.
#[derive(Clone, Copy, Debug)]
pub struct MemoryAccess {
    /// What it does.
    pub effect: Effect,
    /// To which object.
    pub object: ObjectId,
    /// To which cell, if the statement is a load or a store.
    pub cell: Option<Cell>,
}

/// A load or a store.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CellAccess {
    /// Its one access.
    pub access: MemoryAccess,
    /// The cell of that.
    pub cell: Cell,
    /// What it loads or stores.
    pub value: Value,
}

/// The memory accesses of one function. It stays right while statements are deleted or moved, but knows none that
/// is new.
#[derive(Clone, Debug)]
pub struct AliasAnalysis {
    objects: Vec<MemoryObject>,
    object_of: FxHashMap<Value, ObjectId>,
    /// Those of a statement itself, without its regions'.
    accesses: EntityMap<Stmt, SmallVec<[MemoryAccess; 1]>>,
    /// Whether the function may run code of which nothing is known, or stop early.
    is_opaque: bool,
}

impl AliasAnalysis {
    /// Analyses the reachable statements of `ir`. A call to a function that `callees` does not know may do anything.
    pub fn new(ir: &Ir, callees: &CalleeEffects) -> Self {
        scan::analyse(ir, callees)
    }

    /// What is known of an object.
    pub fn object(&self, id: ObjectId) -> &MemoryObject {
        &self.objects[id.0 as usize]
    }

    /// The object that `buffer` is, or is a view of; `None` if no statement treats it as a buffer.
    pub fn object_of(&self, buffer: Value) -> Option<ObjectId> {
        self.object_of.get(&buffer).copied()
    }

    /// The accesses of `stmt` itself.
    pub fn accesses(&self, stmt: Stmt) -> &[MemoryAccess] {
        &self.accesses[stmt]
    }

    /// Those of `stmt` and of all that is inside it.
    pub fn accesses_within<'a>(&'a self, stmt: StmtRef<'a>) -> impl Iterator<Item = MemoryAccess> + 'a {
        let own = stmt.walk().filter(move |inner| stmt.ir().has_stmt(inner.id()));
        own.flat_map(|inner| self.accesses(inner.id())).copied()
    }

    /// The cell and the value, if `stmt` is a load or a store and does nothing else.
    pub fn cell_access(&self, stmt: StmtRef<'_>) -> Option<CellAccess> {
        let &[access] = self.accesses(stmt.id()) else { return None };
        Some(CellAccess { access, cell: access.cell?, value: stmt.loaded_value().or_else(|| stmt.stored_value())? })
    }

    /// Whether two accesses may overlap in any two trips of a loop, as those to `a[i]` and `a[i + 1]` do.
    pub fn may_alias_across_trips(&self, first: MemoryAccess, second: MemoryAccess) -> bool {
        let is_fixed = |access: MemoryAccess| access.cell.is_some_and(|cell| cell.is_fixed);
        let may_move = first.object == second.object && !(is_fixed(first) && is_fixed(second));
        may_move || self.may_alias(first, second)
    }

    /// Whether two accesses may overlap within one trip: no value that their subscripts use is computed anew
    /// between them.
    pub fn may_alias(&self, first: MemoryAccess, second: MemoryAccess) -> bool {
        if first.object != second.object {
            return self.object(first.object).origin.may_alias().contains(&self.object(second.object).origin);
        }
        match (first.cell, second.cell) {
            (Some(first), Some(second)) => first.id == second.id || first.row != second.row,
            _ => true,
        }
    }
}

/// Whether the statement does nothing but run its regions, there and then. Any other may keep them for later, or run
/// them anywhere.
pub fn only_runs_its_regions(stmt: StmtRef<'_>) -> bool {
    (matches!(stmt.info().pure, Condition::OfRegions) || stmt.has_trait::<RegionFlow>())
        && !stmt.has_unknown_properties()
}
