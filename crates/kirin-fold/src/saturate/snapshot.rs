//! The e-graph at one moment, flattened so that rules can read it as they read the IR, while it goes on growing.

use std::ops::Range;

use egg::{EGraph, Id};
use kirin_core::__private::{Interner, Parts, new_owner};
use kirin_core::{Constant, Group, Type, Value, Values};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::egraph::{Node, Operation, Refinements};
use crate::rules::{Traits, kind_bit};

/// A value is a class, by egg's id.
pub(crate) struct Snapshot {
    pub owner: u32,
    pub group: Group,
    pub(super) operations: Interner<Operation>,
    /// An id that has been merged into another has an empty entry.
    pub classes: Vec<Class>,
    /// The statement nodes of each class in turn. One with several results is listed in the class of each.
    pub nodes: Vec<FlatNode>,
    ids: Vec<u32>,
}

#[derive(Clone, Default)]
pub(crate) struct Class {
    pub(super) nodes: Range<u32>,
    /// An operation that tells the class's type: its constant, if it has one.
    witness: u32,
    /// How many nodes of any sort egg has in it.
    pub(super) size: u32,
    pub kinds: Traits,
}

pub(crate) struct FlatNode {
    pub kind: u16,
    pub(super) operation: u32,
    pub(super) rule: u32,
    /// Which of the statement's results the class is.
    pub(super) result: u32,
    /// In `ids`: the operands, then the results.
    operands: Range<u32>,
    end: u32,
}

fn index(id: Id) -> u32 {
    usize::from(id) as u32
}

impl Snapshot {
    pub(super) fn new(group: &Group) -> Self {
        let (operations, classes, nodes, ids) = Default::default();
        Self { owner: new_owner(), group: group.clone(), operations, classes, nodes, ids }
    }

    /// Reads `egraph`, which must have been rebuilt.
    pub(super) fn refresh(&mut self, egraph: &EGraph<Node, Refinements>) {
        self.classes.clear();
        self.classes.resize(egraph.nodes().len(), Class::default());
        self.nodes.clear();
        self.ids.clear();
        let mut classes: Vec<_> = egraph.classes().collect();
        classes.sort_unstable_by_key(|class| class.id);

        let mut results: FxHashMap<Id, SmallVec<[u32; 2]>> = FxHashMap::default();
        for (class, node) in classes.iter().flat_map(|class| class.nodes.iter().map(|node| (class.id, node))) {
            if let Operation::Result(position, _) = self.operations[node.operation] {
                let list = results.entry(node.children[0]).or_default();
                list.resize(list.len().max(position as usize + 1), 0);
                list[position as usize] = index(class);
            }
        }
        for class in classes {
            let (first, mut witness) = (self.nodes.len() as u32, class.nodes[0].operation);
            for node in &class.nodes {
                match &self.operations[node.operation] {
                    Operation::Constant(_) => witness = node.operation,
                    Operation::Stmt { types, .. } if types.len() == 1 => self.push(node, 0, &[index(class.id)]),
                    &Operation::Result(position, _) => {
                        let whole = node.children[0];
                        egraph[whole].nodes.iter().for_each(|node| self.push(node, position, &results[&whole]));
                    }
                    Operation::Stmt { .. } | Operation::Leaf(..) => {}
                }
            }
            // Nothing beats a constant, and matching in its class, which may be huge, finds nothing of use.
            if matches!(self.operations[witness], Operation::Constant(_)) {
                self.nodes.truncate(first as usize);
            }
            let kinds = self.nodes[first as usize..].iter().fold(0, |kinds, node| kinds | kind_bit(node.kind));
            let (nodes, size) = (first..self.nodes.len() as u32, class.nodes.len() as u32);
            self.classes[usize::from(class.id)] = Class { nodes, witness, size, kinds };
        }
    }

    fn push(&mut self, node: &Node, result: u32, results: &[u32]) {
        let Operation::Stmt { kind, .. } = self.operations[node.operation] else { return };
        let start = self.ids.len() as u32;
        self.ids.extend(node.children.iter().map(|&child| index(child)));
        let operands = start..self.ids.len() as u32;
        self.ids.extend_from_slice(results);
        self.nodes.push(FlatNode {
            kind,
            operation: node.operation,
            rule: node.rule,
            result,
            operands,
            end: self.ids.len() as u32,
        });
    }

    #[inline]
    #[track_caller]
    fn class(&self, value: Value) -> &Class {
        let class = self.classes.get(value.index()).filter(|_| value.owner() == self.owner);
        class.expect("a rule can ask only about the values that it matched")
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
    pub fn definitions(&self, value: Value) -> Range<u32> {
        self.class(value).nodes.clone()
    }

    #[inline]
    pub(super) fn value(&self, class: u32) -> Value {
        Value::from_raw(self.owner, class)
    }

    #[inline]
    pub(super) fn operands(&self, node: u32) -> &[u32] {
        let range = &self.nodes[node as usize].operands;
        &self.ids[range.start as usize..range.end as usize]
    }

    #[inline]
    pub(super) fn results(&self, node: u32) -> &[u32] {
        let node = &self.nodes[node as usize];
        &self.ids[node.operands.end as usize..node.end as usize]
    }

    #[inline]
    pub fn parts(&self, node: u32) -> Parts<'_> {
        let Operation::Stmt { kind, attributes, .. } = &self.operations[self.nodes[node as usize].operation] else {
            unreachable!("only statements are listed as nodes")
        };
        let values = |ids| Values::from_ids(self.owner, ids);
        Parts::new(self.group.kind(*kind).info, values(self.operands(node)), values(self.results(node)), attributes)
    }
}
