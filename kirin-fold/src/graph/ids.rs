//! The ids of definitions and of classes, and how they map to those of the IR and of egg.

use kirin_core::__engine::{Id, IrInternals, StmtId, StmtInternals, ValueId};
use kirin_core::{Ir, Stmt, StmtRef};

kirin_core::__engine::ids! {
    /// A definition: a statement of the IR, or a node of a snapshot.
    pub(crate) NodeId;
    /// A class of an e-graph.
    pub(crate) ClassId;
}

impl NodeId {
    #[inline]
    pub fn of(stmt: Stmt) -> Self {
        Self::new(stmt.index())
    }

    #[inline]
    pub fn stmt_in(self, ir: &Ir) -> StmtRef<'_> {
        ir.stmt(Stmt::from_raw(ir.owner(), StmtId::new(self.index())))
    }
}

/// Rules see a class as a value.
impl From<ValueId> for ClassId {
    #[inline]
    fn from(value: ValueId) -> Self {
        Self::new(value.index())
    }
}

impl From<ClassId> for ValueId {
    #[inline]
    fn from(class: ClassId) -> Self {
        Self::new(class.index())
    }
}

#[cfg(feature = "saturate")]
impl From<egg::Id> for ClassId {
    #[inline]
    fn from(id: egg::Id) -> Self {
        Self::new(id.into())
    }
}

#[cfg(feature = "saturate")]
impl From<ClassId> for egg::Id {
    #[inline]
    fn from(class: ClassId) -> Self {
        class.index().into()
    }
}
