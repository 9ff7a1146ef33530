//! Finds the second root of a rule, among the users of an operand of the first.

use std::ops::ControlFlow::{self, Continue};

use kirin_core::__engine::{StatementInfo, StmtRefInternals, ValueInternals};
use kirin_core::{Ir, Value};

use super::Nested;
use super::walk::Walk;
use crate::graph::{Graph, NodeId, Snapshot};

impl Walk<'_, '_> {
    #[inline(never)]
    pub(super) fn match_sibling(
        &mut self,
        nested: &Nested,
        info: &'static StatementInfo,
        shared: u8,
        later: &[Nested],
    ) -> ControlFlow<()> {
        if !self.found.has_both(shared, shared) {
            return Continue(());
        }
        let context = self.found.left.context;
        let operand = self.found.any(shared).unseen();
        let siblings = match context.graph {
            Graph::Ir(ir) => earlier_users(ir, context.root, operand, info),
            Graph::Classes(classes) => users_in_program(classes, context.root, operand, info),
        };
        for sibling in siblings {
            context.answers.sibling.set(Some(sibling));
            let flow = context.answers.trail.with(sibling, || self.match_definition(nested, sibling, later));
            context.answers.sibling.set(None);
            flow?;
        }
        Continue(())
    }
}

/// Only the checker runs such a rule on the IR. It puts the answer just before the root, so a sibling must stand
/// above that.
fn earlier_users(ir: &Ir, root: NodeId, operand: Value, info: &StatementInfo) -> Vec<NodeId> {
    let root = root.stmt_in(ir);
    let above = root.parent_block().into_iter().flat_map(|block| ir.stmts(block)).take_while(|&stmt| stmt != root);
    let users = above.filter(|stmt| stmt.info().is(info) && stmt.operands().any(|own| own == operand));
    users.map(|stmt| NodeId::of(stmt.id())).collect()
}

/// Extraction switches two statements of the program, so other nodes would only fill the e-graph.
fn users_in_program(classes: &Snapshot, root: NodeId, operand: Value, info: &StatementInfo) -> Vec<NodeId> {
    if !classes.is_in_program(root) {
        return Vec::new();
    }
    let is_other = |&node: &NodeId| classes.nodes[node].info.is(info) && classes.results(node) != classes.results(root);
    let mut users: Vec<NodeId> = classes.users_in_program(operand.raw()).iter().copied().filter(is_other).collect();
    // A rule gives only a few answers at one root. Starting after it, each of many roots is paired with its
    // own neighbours.
    let after_root = users.partition_point(|&node| node < root);
    users.rotate_left(after_root);
    users
}
