//! Puts a chosen term into the IR.

use kirin_core::__engine::{IrInternals, ValueId, ValueInternals};
use kirin_core::{Ir, Result, Stmt, Value};
use smallvec::SmallVec;

use super::{Choice, Extractor, FINAL, Memo};
use crate::driver::egraph::node::Node;
use crate::graph::{ClassId, NodeId, Operation};

impl Extractor<'_> {
    /// Builds the chosen term before `root`.
    pub(super) fn build(&mut self, ir: &mut Ir, root: Stmt, class: ClassId, choice: Choice) -> Result<Value> {
        let snapshot = &self.window.snapshot;
        // A node that the term needs twice is built once.
        let memo = self.memos[class];
        let choice = match (choice, memo.best) {
            (Choice::Node(_), Some((_, built @ Choice::Existing(_)))) if memo.depth == FINAL => built,
            _ => choice,
        };
        let value = match choice {
            Choice::Existing(value) => value,
            Choice::Refined { target, .. } => self.build(ir, root, target, self.chosen(target))?,
            Choice::Node(node) => self.build_node(ir, root, node)?,
            Choice::Constant => {
                let constant = snapshot.constant(snapshot.value(class)).expect("it was chosen for having one");
                let (kind, attributes) =
                    self.materialize(constant).expect("it was chosen because a statement holds it");
                let stmt = ir.insert_checked(root, kind, attributes, &[], std::slice::from_ref(constant.ty()));
                return ir.stmt(stmt).single_result();
            }
        };
        self.remember(class, value);
        Ok(value)
    }

    fn build_node(&mut self, ir: &mut Ir, root: Stmt, node: NodeId) -> Result<Value> {
        let snapshot = &self.window.snapshot;
        let flat = &snapshot.nodes[node];
        let Operation::Stmt { kind, attributes, types } = &snapshot.operations[flat.operation] else {
            unreachable!("only statements are listed as nodes")
        };
        let mut operands: SmallVec<[ValueId; 4]> = SmallVec::new();
        for &operand in snapshot.operands(node) {
            operands.push(self.build(ir, root, operand.into(), self.chosen(operand.into()))?.raw());
        }
        let stmt = ir.insert_checked(root, *kind, attributes.clone(), &operands, types);
        if let Some(placed) = &mut self.placed {
            let children = snapshot.operands(node).iter().map(|&class| ClassId::from(class).into());
            placed.push((stmt, Node::of(ir.stmt(stmt), flat.operation, children.collect())));
        }
        let results: SmallVec<[Value; 2]> = ir.stmt(stmt).results().collect();
        for (&class, &result) in snapshot.results(node).iter().zip(&results) {
            self.remember(class.into(), result);
        }
        Ok(results[flat.result as usize])
    }

    /// Makes `value` the choice for `class`, for the rest of this term and for later statements.
    fn remember(&mut self, class: ClassId, value: Value) {
        self.memos[class] = Memo { root: self.root, depth: FINAL, best: Some((0, Choice::Existing(value))) };
        if !self.values[class].contains(&value) {
            self.values[class].push(value);
        }
    }
}
