//! Puts a chosen term into the IR.

use kirin_core::__engine::{IrInternals, ValueId, ValueInternals};
use kirin_core::{Ir, Result, Stmt, Value};
use smallvec::SmallVec;

use super::{Choice, Extractor, Memo};
use crate::driver::egraph::node::Node;
use crate::graph::{ClassId, NodeId, Operation};

impl Extractor<'_> {
    /// Builds the chosen term before `root`.
    pub(super) fn build(&mut self, ir: &mut Ir, root: Stmt, class: ClassId, choice: Choice) -> Result<Value> {
        let snapshot = &self.window.snapshot;
        let choice = match self.memos[class].best {
            Some((_, built @ Choice::Existing(_)))
                if matches!(choice, Choice::Node(_)) && self.memos[class].depth == usize::MAX =>
            {
                built
            }
            _ => choice,
        };
        let value = match (choice, snapshot.constant(snapshot.value(class))) {
            (Choice::Existing(value), _) => value,
            (Choice::Refined(target, _), _) => self.build(ir, root, target, self.chosen(target))?,
            (Choice::Node(node), _) => self.build_node(ir, root, node)?,
            (Choice::Constant, constant) => {
                let (constant, (kind, attributes)) = constant
                    .and_then(|constant| Some((constant, self.holder(constant)?)))
                    .expect("it was chosen for having one");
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
        snapshot.results(node).iter().zip(&results).for_each(|(&class, &result)| self.remember(class.into(), result));
        Ok(results[flat.result as usize])
    }

    /// Makes `value` the way to get `class`, for the rest of this term and for later statements.
    fn remember(&mut self, class: ClassId, value: Value) {
        self.memos[class] = Memo { root: self.root, depth: usize::MAX, best: Some((0, Choice::Existing(value))) };
        if !self.values[class].contains(&value) {
            self.values[class].push(value);
        }
    }
}
