//! Brings a snapshot up to date with its e-graph.

use egg::{EGraph, Id};
use kirin_core::__engine::{Arity, GroupInternals, Id as _, ValueId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::node::{Node, Refinements};
use crate::graph::{Class, ClassId, FlatNode, Operation, Snapshot, kind_bit, value_bit};

fn as_value(id: Id) -> ValueId {
    ClassId::from(id).into()
}

impl Snapshot {
    /// Reads `egraph`, which must have been rebuilt.
    pub(super) fn refresh(&mut self, egraph: &EGraph<Node, Refinements>) {
        self.classes.storage().clear();
        self.classes.storage().resize(egraph.nodes().len(), Class::default());
        self.nodes.storage().clear();
        self.ids.clear();
        let mut classes: Vec<_> = egraph.classes().collect();
        classes.sort_unstable_by_key(|class| class.id);

        // For each class of a statement with several results, the classes of those.
        let mut results: FxHashMap<Id, SmallVec<[ValueId; 2]>> = FxHashMap::default();
        for (class, node) in classes.iter().flat_map(|class| class.nodes.iter().map(|node| (class.id, node))) {
            if let Operation::Result(position, _) = self.operations[node.operation] {
                let list = results.entry(node.children[0]).or_default();
                list.resize(list.len().max(position as usize + 1), ValueId::default());
                list[position as usize] = as_value(class);
            }
        }
        for class in &classes {
            let first = self.nodes.next_id();
            let mut witness = class.nodes[0].operation;
            for node in &class.nodes {
                match &self.operations[node.operation] {
                    Operation::Constant(_) => witness = node.operation,
                    Operation::Stmt { types, .. } if types.len() == 1 => self.push(node, 0, &[as_value(class.id)]),
                    &Operation::Result(position, _) => {
                        let whole = node.children[0];
                        for node in &egraph[whole].nodes {
                            self.push(node, position, &results[&whole]);
                        }
                    }
                    Operation::Stmt { .. } | Operation::Leaf(..) => {}
                }
            }
            // Nothing beats a constant, and matching in its class, which may be huge, finds nothing of use.
            if matches!(self.operations[witness], Operation::Constant(_)) {
                self.nodes.storage().truncate(first.index());
            }
            let nodes = self.nodes.ids_from(first);
            let size = class.nodes.len() as u32;
            self.classes[class.id.into()] = Class { nodes, witness, size, ..Class::default() };
        }
        for class in &classes {
            self.summarize(class.id.into());
        }
    }

    /// Notes which kinds of statement the class has. The classes of their operands must have been read.
    fn summarize(&mut self, class: ClassId) {
        let is_constant =
            |&class: &ValueId| matches!(self.operations[self.classes[class.into()].witness], Operation::Constant(_));
        let mut kinds = 0;
        let mut on_constant = 0;
        let mut operands = 0;
        for node in self.classes[class].nodes.clone() {
            let kind = kind_bit(self.nodes[node].kind);
            kinds |= kind;
            for &operand in self.operands(node) {
                operands |= value_bit(operand);
            }
            if self.operands(node).iter().any(is_constant) {
                on_constant |= kind;
            }
        }
        let summary = &mut self.classes[class];
        summary.kinds = kinds;
        summary.kinds_on_constant = on_constant;
        summary.operands = operands;
    }

    /// Lists a statement with these `results`, for the class of the one at `result`.
    fn push(&mut self, node: &Node, result: u32, results: &[ValueId]) {
        let Operation::Stmt { kind, ref attributes, .. } = self.operations[node.operation] else { return };
        let info = self.group.kind(kind).info;
        let is_plain = info.operands.iter().all(|field| field.arity == Arity::One) && !info.adds_poison(attributes);
        let start = self.ids.len() as u32;
        self.ids.extend(node.children.iter().map(|&child| as_value(child)));
        let operands = start..self.ids.len() as u32;
        self.ids.extend_from_slice(results);
        self.nodes.push(FlatNode {
            kind,
            info,
            is_plain,
            operation: node.operation,
            birth: node.birth,
            result,
            operands,
            end: self.ids.len() as u32,
        });
    }
}
