//! What rules match on: the IR itself, or the classes of an e-graph.

pub(crate) mod constants;
pub(crate) mod evaluate;
mod ids;
pub(crate) mod insert;
pub(crate) mod plan;
mod snapshot;
pub(crate) mod stager;
mod trail;

use kirin_core::__engine::{
    GroupInternals, IdRange, IrInternals, Parts, StatementInfo, StmtRefInternals, ValueId, ValuesInternals, flag,
};
use kirin_core::{Constant, Group, Ir, Lookup, Type, Value, Values};

pub(crate) use ids::{ClassId, NodeId};
pub(crate) use snapshot::{Class, FlatNode, Operation, Snapshot, kind_bit, value_bit};
pub(crate) use trail::Trail;

/// The operands of a statement that has one for each field, in a fixed order.
pub(crate) struct FixedOperands<'a> {
    pub ids: &'a [ValueId],
    /// Whether the statement has a flag that can add poison.
    pub has_flags: bool,
}

/// A view of a program in which a value has any number of definitions: at most one in the IR, and the nodes of its
/// class in an e-graph.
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

    #[inline]
    pub fn group(self) -> &'a Group {
        match self {
            Self::Ir(ir) => ir.group(),
            Self::Classes(classes) => &classes.group,
        }
    }

    /// A bound on the indices of values.
    #[inline]
    pub fn value_capacity(self) -> usize {
        match self {
            Self::Ir(ir) => ir.value_capacity(),
            Self::Classes(classes) => classes.classes.count(),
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
    pub fn definitions(self, value: Value) -> IdRange<NodeId> {
        match self {
            Self::Ir(ir) => {
                let Some(stmt) = ir.defining_stmt(value) else { return IdRange::default() };
                IdRange::new(NodeId::of(stmt.id()), 1)
            }
            Self::Classes(classes) => classes.definitions(value),
        }
    }

    #[inline]
    pub fn kind(self, definition: NodeId) -> u16 {
        match self {
            Self::Ir(ir) => definition.stmt_in(ir).kind(),
            Self::Classes(classes) => classes.nodes[definition].kind,
        }
    }

    #[inline]
    pub fn info(self, definition: NodeId) -> &'static StatementInfo {
        match self {
            Self::Ir(ir) => ir.group().kind(self.kind(definition)).info,
            Self::Classes(classes) => classes.nodes[definition].info,
        }
    }

    #[inline]
    pub fn parts(self, definition: NodeId) -> Parts<'a> {
        match self {
            Self::Ir(ir) => definition.stmt_in(ir).parts(),
            Self::Classes(classes) => classes.parts(definition),
        }
    }

    #[inline(always)]
    pub fn fixed_operands(self, definition: NodeId) -> Option<FixedOperands<'a>> {
        let (info, ids, attributes) = match self {
            Self::Classes(classes) => {
                let node = &classes.nodes[definition];
                let attributes = if node.is_plain { None } else { Some(classes.attributes(definition)) };
                (node.info, classes.operands(definition), attributes)
            }
            Self::Ir(ir) => {
                let stmt = definition.stmt_in(ir);
                if stmt.has_structure() {
                    return None;
                }
                let attributes = if stmt.attributes_id() == 0 { None } else { Some(stmt.attributes()) };
                (stmt.info(), stmt.operands().ids(), attributes)
            }
        };
        if ids.len() != info.operands.len() || info.has(flag::UNORDERED) {
            return None;
        }
        match attributes {
            None => Some(FixedOperands { ids, has_flags: false }),
            Some(attributes) if attributes.has_segments() => None,
            Some(attributes) => Some(FixedOperands { ids, has_flags: info.adds_poison(attributes) }),
        }
    }

    #[inline]
    pub fn results(self, definition: NodeId) -> Values<'a> {
        match self {
            Self::Ir(ir) => definition.stmt_in(ir).results(),
            Self::Classes(classes) => Values::from_ids(classes.owner, classes.results(definition)),
        }
    }

    /// The IR, where uses can be counted. In an e-graph extraction weighs them instead.
    #[inline]
    pub fn ir(self) -> Option<&'a Ir> {
        if let Self::Ir(ir) = self { Some(ir) } else { None }
    }
}

impl kirin_core::__engine::Sealed for Graph<'_> {}

impl Lookup for Graph<'_> {
    fn ty(&self, value: Value) -> &Type {
        Graph::ty(*self, value)
    }

    fn constant(&self, value: Value) -> Option<&Constant> {
        Graph::constant(*self, value)
    }
}
