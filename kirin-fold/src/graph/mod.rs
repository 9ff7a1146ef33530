//! What rules match on: the IR itself, or the classes of an e-graph.

mod snapshot;

use kirin_core::__private::methods::*;
use kirin_core::__private::{Parts, StatementInfo};
use kirin_core::{Constant, Group, Ir, Lookup, Stmt, Type, Value};

pub(crate) use snapshot::{Class, FlatNode, Operation, Snapshot, kind_bit};

/// A definition is a statement of the IR or a node of the e-graph, by its index.
#[derive(Clone, Copy)]
pub(crate) enum Graph<'a> {
    Ir(&'a Ir),
    Classes(&'a Snapshot),
}

impl<'a> Graph<'a> {
    #[inline]
    pub fn owner(self) -> u32 {
        match self {
            Self::Ir(ir) => ir.owner(),
            Self::Classes(classes) => classes.owner,
        }
    }

    pub fn group(self) -> &'a Group {
        match self {
            Self::Ir(ir) => ir.group(),
            Self::Classes(classes) => &classes.group,
        }
    }

    /// A bound on the indices of values.
    pub fn value_capacity(self) -> usize {
        match self {
            Self::Ir(ir) => ir.value_capacity(),
            Self::Classes(classes) => classes.classes.len(),
        }
    }

    #[inline]
    pub fn ty(self, value: Value) -> &'a Type {
        match self {
            Self::Ir(ir) => ir.ty(value),
            Self::Classes(classes) => classes.ty(value),
        }
    }

    #[inline]
    pub fn constant(self, value: Value) -> Option<&'a Constant> {
        match self {
            Self::Ir(ir) => ir.constant(value),
            Self::Classes(classes) => classes.constant(value),
        }
    }

    /// The definitions of `value`.
    #[inline]
    pub fn definitions(self, value: Value) -> std::ops::Range<u32> {
        match self {
            Self::Ir(ir) => {
                ir.defining_stmt(value).map_or(0..0, |stmt| stmt.id().index() as u32..stmt.id().index() as u32 + 1)
            }
            Self::Classes(classes) => classes.definitions(value),
        }
    }

    #[inline]
    pub fn kind(self, definition: u32) -> u16 {
        match self {
            Self::Ir(ir) => ir.stmt(Stmt::from_raw(ir.owner(), definition)).kind(),
            Self::Classes(classes) => classes.nodes[definition as usize].kind,
        }
    }

    #[inline]
    pub fn info(self, definition: u32) -> &'static StatementInfo {
        match self {
            Self::Ir(ir) => ir.group().kind(self.kind(definition)).info,
            Self::Classes(classes) => classes.nodes[definition as usize].info,
        }
    }

    #[inline]
    pub fn parts(self, definition: u32) -> Parts<'a> {
        match self {
            Self::Ir(ir) => ir.stmt(Stmt::from_raw(ir.owner(), definition)).parts(),
            Self::Classes(classes) => classes.parts(definition),
        }
    }

    /// The IR, where uses can be counted. In an e-graph extraction weighs them instead.
    #[inline]
    pub fn ir(self) -> Option<&'a Ir> {
        if let Self::Ir(ir) = self { Some(ir) } else { None }
    }
}

impl kirin_core::__private::Sealed for Graph<'_> {}

impl Lookup for Graph<'_> {
    fn ty(&self, value: Value) -> &Type {
        Graph::ty(*self, value)
    }

    fn constant(&self, value: Value) -> Option<&Constant> {
        Graph::constant(*self, value)
    }
}
