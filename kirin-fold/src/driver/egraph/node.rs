//! The nodes of the e-graph, and the data on its classes.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use egg::{Analysis, DidMerge, EGraph, Id, Language};
use kirin_core::__engine::{StmtRefInternals, flag};
use kirin_core::StmtRef;
use smallvec::SmallVec;

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub operation: u32,
    pub children: SmallVec<[Id; 4]>,
    /// The statement's flags, for which of its operands commute.
    pub flags: u16,
    /// The id under which egg first stored it. It takes no part in comparisons.
    pub birth: Id,
}

/// A node with its commutative operands sorted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key<'a> {
    operation: u32,
    /// The first two operands, if they commute. They stand apart so that sorting them allocates nothing.
    pair: Option<(Id, Id)>,
    rest: Cow<'a, [Id]>,
}

impl Node {
    /// The node that `stmt` stands for.
    pub fn of(stmt: StmtRef<'_>, operation: u32, children: SmallVec<[Id; 4]>) -> Self {
        Self { operation, children, flags: stmt.info().flags, birth: Id::default() }
    }

    /// What identifies the node: all orders of commutative operands are one node.
    #[inline]
    fn key(&self) -> Key<'_> {
        let operation = self.operation;
        match self.children[..] {
            [_, _, _, ..] if self.flags & flag::UNORDERED != 0 => {
                let mut sorted = self.children.to_vec();
                sorted.sort_unstable();
                Key { operation, pair: None, rest: sorted.into() }
            }
            [a, b, ref rest @ ..] if self.flags & flag::COMMUTATIVE != 0 => {
                Key { operation, pair: Some((a.min(b), a.max(b))), rest: rest.into() }
            }
            ref all => Key { operation, pair: None, rest: all.into() },
        }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Node {}

impl PartialOrd for Node {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Node {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Key { operation, pair, rest } = self.key();
        operation.hash(state);
        if let Some((a, b)) = pair {
            a.hash(state);
            b.hash(state);
        }
        for id in rest.iter() {
            id.hash(state);
        }
    }
}

impl Language for Node {
    /// egg indexes classes by this for its own patterns, which are not used here.
    type Discriminant = ();

    fn discriminant(&self) {}

    fn matches(&self, other: &Self) -> bool {
        self.operation == other.operation
    }

    fn children(&self) -> &[Id] {
        &self.children
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.children
    }
}

/// A one-way edge to a class that may stand for the one that has it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Refinement {
    pub target: Id,
    /// The firing that said so.
    pub firing: u32,
}

/// Keeps each class's one-way edges.
#[derive(Default)]
pub(super) struct Refinements;

#[derive(Debug, Default)]
pub(super) struct ClassData {
    pub refinements: SmallVec<[Refinement; 2]>,
}

impl Analysis<Node> for Refinements {
    type Data = ClassData;

    fn make(_: &mut EGraph<Node, Self>, _: &Node, _: Id) -> ClassData {
        ClassData::default()
    }

    /// No class's data depends on its children's, so nothing needs to hear of a merge.
    fn merge(&mut self, kept: &mut ClassData, other: ClassData) -> DidMerge {
        kept.refinements.extend(other.refinements);
        DidMerge(false, false)
    }
}
