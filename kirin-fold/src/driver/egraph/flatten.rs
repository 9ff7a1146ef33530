//! Brings a snapshot up to date with its e-graph.
//!
//! Only the classes that have changed are listed again: those that are new or merged, and those with a node that names
//! a class which has lost its id or become a constant. Their nodes are appended, and the old entries stay
//! behind unused.

use egg::{EGraph, Id};
use kirin_core::__engine::{Arity, GroupInternals, Id as _, ValueId};
use smallvec::SmallVec;

use super::node::Node;
use super::notes::Notes;
use crate::graph::{Class, ClassId, FlatNode, Operation, Snapshot, kind_bit, value_bit};

fn as_value(id: Id) -> ValueId {
    ClassId::from(id).into()
}

/// The classes of the results of the statement `whole`, which has several.
fn results_of(egraph: &EGraph<Node, Notes>, snapshot: &Snapshot, whole: Id) -> SmallVec<[ValueId; 2]> {
    let mut results = SmallVec::new();
    for parent in egraph[whole].parents() {
        if let Operation::Result(position, _) = snapshot.operations[egraph.id_to_node(parent).operation] {
            results.resize(results.len().max(position as usize + 1), ValueId::default());
            results[position as usize] = as_value(egraph.find(parent));
        }
    }
    results
}

impl Snapshot {
    /// Reads `egraph`, which must have been rebuilt. Gives the classes of which more is known than a further way to
    /// compute them: they have become constants, or taken in a class of the last snapshot.
    pub(super) fn refresh(&mut self, egraph: &EGraph<Node, Notes>) -> Vec<ClassId> {
        let notes = &egraph.analysis.classes;
        self.users.take();
        let mut identified = Vec::new();
        for class in self.classes.ids() {
            let note = &notes[class];
            if !note.is_newly_merged {
                continue;
            }
            if note.is_absorbed {
                self.classes[class] = Class::default();
                identified.push(egraph.find(class.into()).into());
            } else if note.constant.is_some() && !self.is_constant(class) {
                identified.push(class);
            }
        }

        let first_new = self.classes.next_id();
        self.classes.storage().resize(notes.count(), Class::default());
        let mut listed = Vec::with_capacity(notes.count());
        for class in self.classes.ids() {
            let note = &notes[class];
            let is_outdated =
                class >= first_new || note.is_newly_merged || (!identified.is_empty() && self.is_stale(class, egraph));
            if is_outdated && !note.is_absorbed {
                self.list(class, egraph);
                listed.push(class);
            }
        }
        for class in listed {
            self.summarize(class);
        }
        debug_assert!(self.agrees_with(egraph));
        identified
    }

    fn is_constant(&self, class: ClassId) -> bool {
        matches!(self.operations[self.classes[class].witness], Operation::Constant(_))
    }

    /// Whether a node of `class` names a class that has just lost its id, or may just have become a constant.
    fn is_stale(&self, class: ClassId, egraph: &EGraph<Node, Notes>) -> bool {
        for node in self.classes[class].nodes.clone() {
            let node = &self.nodes[node];
            for &named in &self.ids[node.operands.start as usize..node.end as usize] {
                let note = &egraph.analysis.classes[named.into()];
                if note.is_newly_merged && (note.is_absorbed || note.constant.is_some()) {
                    return true;
                }
            }
        }
        false
    }

    fn list(&mut self, class: ClassId, egraph: &EGraph<Node, Notes>) {
        // Nothing beats a constant, and matching in its class, which may be huge, finds nothing of use.
        if let Some(constant) = egraph.analysis.classes[class].constant {
            self.classes[class] = Class { witness: egraph.id_to_node(constant).operation, ..Class::default() };
            return;
        }
        let first = self.nodes.next_id();
        let nodes = &egraph[class.into()].nodes;
        for node in nodes {
            match &self.operations[node.operation] {
                Operation::Stmt { types, .. } if types.len() == 1 => self.push(node, 0, &[class.into()]),
                &Operation::Result(position, _) => {
                    let whole = node.children[0];
                    let results = results_of(egraph, self, whole);
                    for node in &egraph[whole].nodes {
                        self.push(node, position, &results);
                    }
                }
                Operation::Stmt { .. } | Operation::Leaf(..) | Operation::Constant(_) => {}
            }
        }
        self.classes[class] = Class {
            nodes: self.nodes.ids_from(first),
            witness: nodes[0].operation,
            is_in_program: egraph.analysis.classes[class].is_in_program,
            ..Class::default()
        };
    }

    /// Notes which kinds of statement the class has. The classes of their operands must have been read.
    fn summarize(&mut self, class: ClassId) {
        let is_constant = |&class: &ValueId| self.is_constant(class.into());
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
    #[inline]
    fn push(&mut self, node: &Node, result: u32, results: &[ValueId]) {
        let Operation::Stmt { kind, ref attributes, .. } = self.operations[node.operation] else { return };
        let info = self.group.kind(kind).info;
        let is_plain = info.operands.iter().all(|field| field.arity == Arity::One) && !info.adds_poison(attributes);
        let start = self.ids.len() as u32;
        for &child in &node.children {
            self.ids.push(as_value(child));
        }
        let operands = start..self.ids.len() as u32;
        for &result in results {
            self.ids.push(result);
        }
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

    /// Whether every listed node is in its class of `egraph`, and names only classes by their present ids.
    fn agrees_with(&self, egraph: &EGraph<Node, Notes>) -> bool {
        let is_canonical = |&value: &ValueId| as_value(egraph.find(ClassId::from(value).into())) == value;
        self.classes.ids().all(|class| {
            self.classes[class].nodes.clone().all(|node| {
                let results = self.results(node);
                results[self.nodes[node].result as usize].index() == class.index()
                    && self.operands(node).iter().chain(results).all(is_canonical)
            })
        })
    }
}
