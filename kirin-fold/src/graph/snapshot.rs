//! The e-graph at one moment, flattened so that rules can read it as they read the IR, while it goes on growing.

use std::ops::Range;
use std::sync::OnceLock;

use kirin_core::__engine::{
    Attributes, Id, IdRange, IdVec, Interner, Parts, StatementInfo, Types, ValueId, ValueInternals, ValuesInternals,
    new_owner,
};
use kirin_core::{Constant, Group, Type, Value, Values};

use super::ids::{ClassId, NodeId};

/// What a node does, apart from its operands.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Leaf(Value, Type),
    Constant(Constant),
    /// With several results, the node stands for them all, and `Result`s pick them out.
    Stmt {
        kind: u16,
        attributes: Attributes,
        types: Types,
    },
    Result(u32, Type),
}

/// The bit that stands for a kind of statement, and for some others. The lowest three are left to the index of rules.
#[inline]
pub(crate) fn kind_bit(kind: u16) -> u64 {
    8 << (kind % 61)
}

/// The bit that stands for a value, and for some others.
#[inline]
pub(crate) fn value_bit(value: ValueId) -> u64 {
    1 << (value.index() % 64)
}

/// A value is a class, by egg's id.
pub(crate) struct Snapshot {
    pub owner: u32,
    pub group: Group,
    pub operations: Interner<Operation>,
    /// An id that has been merged into another has an empty entry.
    pub classes: IdVec<ClassId, Class>,
    /// The statement nodes of each class stand together. One with several results is listed in the class of each.
    pub nodes: IdVec<NodeId, FlatNode>,
    /// The operands and results of all nodes.
    pub ids: Vec<ValueId>,
    /// For each class, the nodes that use it and whose values the program computes. It is made when a rule first seeks
    /// a sibling.
    pub users: OnceLock<IdVec<ClassId, Vec<NodeId>>>,
}

#[derive(Clone, Default)]
pub(crate) struct Class {
    pub nodes: IdRange<NodeId>,
    /// An operation that tells the class's type: its constant, if it has one.
    pub witness: u32,
    /// Whether a value of the IR is in it.
    pub is_in_program: bool,
    /// The `kind_bit` of each of its nodes.
    pub kinds: u64,
    /// The same, of the nodes that have a constant operand.
    pub kinds_on_constant: u64,
    /// The `value_bit` of each operand of its nodes.
    pub operands: u64,
}

pub(crate) struct FlatNode {
    pub kind: u16,
    pub info: &'static StatementInfo,
    /// Whether each operand field holds one value, and no attribute that adds poison is set.
    pub is_plain: bool,
    pub operation: u32,
    /// The id under which egg first stored it.
    #[cfg(feature = "saturate")]
    pub birth: egg::Id,
    /// Which of the statement's results the class is.
    pub result: u32,
    /// In `ids`: the operands, then the results.
    pub operands: Range<u32>,
    pub end: u32,
}

impl Snapshot {
    /// An empty one, with room for an e-graph of this many `nodes`.
    pub fn new(group: &Group, nodes: usize) -> Self {
        let mut snapshot = Self {
            owner: new_owner(),
            group: group.clone(),
            operations: Interner::default(),
            classes: IdVec::default(),
            nodes: IdVec::default(),
            ids: Vec::with_capacity(3 * nodes),
            users: OnceLock::new(),
        };
        snapshot.operations.reserve(nodes / 4);
        snapshot.classes.storage().reserve(nodes);
        snapshot.nodes.storage().reserve(nodes);
        snapshot
    }

    /// The id of a statement's operation. Nearly always it is known, so its parts are only borrowed.
    #[inline]
    pub fn stmt_operation(&mut self, kind: u16, attributes: &Attributes, types: &[Type]) -> u32 {
        let is_same = |known: &Operation| match known {
            Operation::Stmt { kind: own_kind, attributes: own_attributes, types: own_types } => {
                *own_kind == kind && own_types[..] == *types && own_attributes == attributes
            }
            _ => false,
        };
        let make = || Operation::Stmt { kind, attributes: attributes.clone(), types: types.into() };
        self.operations.intern_by(&(kind, attributes, types), is_same, make)
    }

    pub fn constant_operation(&mut self, constant: &Constant) -> u32 {
        let is_same = |known: &Operation| matches!(known, Operation::Constant(own) if own == constant);
        self.operations.intern_by(constant, is_same, || Operation::Constant(constant.clone()))
    }

    #[inline]
    #[track_caller]
    fn class(&self, value: Value) -> &Class {
        match self.classes.get(value.raw().into()) {
            Some(class) if value.owner() == self.owner => class,
            _ => panic!("a rule can ask only about the values that it matched"),
        }
    }

    #[inline]
    pub fn ty(&self, value: Value) -> &Type {
        match &self.operations[self.class(value).witness] {
            Operation::Leaf(_, ty) | Operation::Result(_, ty) => ty,
            Operation::Constant(constant) => constant.ty(),
            Operation::Stmt { types, .. } => &types[0],
        }
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<&Constant> {
        if let Operation::Constant(constant) = &self.operations[self.class(value).witness] {
            Some(constant)
        } else {
            None
        }
    }

    #[inline]
    pub fn definitions(&self, value: Value) -> IdRange<NodeId> {
        self.class(value).nodes.clone()
    }

    /// Whether the program computes the results of `node`, by this statement or by another.
    pub fn is_in_program(&self, node: NodeId) -> bool {
        self.results(node).iter().all(|&result| self.classes[result.into()].is_in_program)
    }

    /// The nodes with `operand` whose results the program computes, in the order of their ids.
    pub fn users_in_program(&self, operand: ValueId) -> &[NodeId] {
        let users = self.users.get_or_init(|| {
            let mut nodes: Vec<NodeId> = self.classes.entries().iter().flat_map(|class| class.nodes.clone()).collect();
            nodes.retain(|&node| self.nodes[node].result == 0 && self.is_in_program(node));
            nodes.sort_unstable();
            let mut users: IdVec<ClassId, Vec<NodeId>> = IdVec::filled(self.classes.count(), Vec::new());
            for node in nodes {
                for &operand in self.operands(node) {
                    if users[operand.into()].last() != Some(&node) {
                        users[operand.into()].push(node);
                    }
                }
            }
            users
        });
        &users[operand.into()]
    }

    #[inline]
    pub fn value(&self, class: ClassId) -> Value {
        Value::from_raw(self.owner, class.into())
    }

    #[inline]
    pub fn operands(&self, node: NodeId) -> &[ValueId] {
        let range = &self.nodes[node].operands;
        &self.ids[range.start as usize..range.end as usize]
    }

    #[inline]
    pub fn results(&self, node: NodeId) -> &[ValueId] {
        let node = &self.nodes[node];
        &self.ids[node.operands.end as usize..node.end as usize]
    }

    #[inline]
    pub fn attributes(&self, node: NodeId) -> &Attributes {
        let Operation::Stmt { attributes, .. } = &self.operations[self.nodes[node].operation] else {
            unreachable!("only statements are listed as nodes")
        };
        attributes
    }

    #[inline]
    pub fn parts(&self, node: NodeId) -> Parts<'_> {
        let attributes = self.attributes(node);
        let values = |ids| Values::from_ids(self.owner, ids);
        Parts::new(self.nodes[node].info, values(self.operands(node)), values(self.results(node)), attributes)
    }
}
