//! Brings a snapshot up to date with its e-graph.

use egg::{EGraph, Id};
use kirin_core::__private::Arity;
use kirin_core::__private::methods::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::node::{Node, Refinements};
use crate::graph::{Class, FlatNode, Operation, Snapshot, kind_bit};

fn index(id: Id) -> u32 {
    usize::from(id) as u32
}

impl Snapshot {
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
        for class in &classes {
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
            let (nodes, size) = (first..self.nodes.len() as u32, class.nodes.len() as u32);
            self.classes[usize::from(class.id)] = Class { nodes, witness, size, ..Class::default() };
        }
        classes.iter().for_each(|class| self.summarize(class.id.into()));
    }

    /// Notes which kinds of statement the class has. The classes of their operands must have been read.
    fn summarize(&mut self, class: usize) {
        let is_constant =
            |&class: &u32| matches!(self.operations[self.classes[class as usize].witness], Operation::Constant(_));
        let (mut kinds, mut on_constant) = (0, 0);
        for node in self.classes[class].nodes.clone() {
            let kind = kind_bit(self.nodes[node as usize].kind);
            kinds |= kind;
            on_constant |= if self.operands(node).iter().any(is_constant) { kind } else { 0 };
        }
        (self.classes[class].kinds, self.classes[class].kinds_on_constant) = (kinds, on_constant);
    }

    fn push(&mut self, node: &Node, result: u32, results: &[u32]) {
        let Operation::Stmt { kind, ref attributes, .. } = self.operations[node.operation] else { return };
        let info = self.group.kind(kind).info;
        let is_plain = info.operands.iter().all(|field| field.arity == Arity::One) && !info.adds_poison(attributes);
        let start = self.ids.len() as u32;
        self.ids.extend(node.children.iter().map(|&child| index(child)));
        let operands = start..self.ids.len() as u32;
        self.ids.extend_from_slice(results);
        self.nodes.push(FlatNode {
            kind,
            info,
            is_plain,
            operation: node.operation,
            birth: index(node.birth),
            result,
            operands,
            end: self.ids.len() as u32,
        });
    }
}
