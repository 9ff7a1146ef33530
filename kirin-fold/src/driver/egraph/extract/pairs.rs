//! Switches both roots of a rule with a sibling in one move, since what they share pays only if neither stays.
//!
//! The two must stand in one block. The new statements go before the first if all that they need is there. Otherwise
//! they go before the second, and what uses the first in between sinks below them. Nothing that depends on a root may
//! be part of the new terms, so there is no cycle.

use kirin_core::__engine::{IrInternals, StmtRefInternals};
use kirin_core::{Block, Ir, Position, Result, Stmt, StmtRef, Value};
use rustc_hash::FxHashMap;

use super::{Availability, Extractor};
use crate::driver::egraph::joint::Joint;
use crate::driver::egraph::window::Window;
use crate::graph::ClassId;
use crate::{Report, Saturation};

/// How many statements may sink below the new ones.
const MOST_SUNK: usize = 64;

/// For each class, the positions of the joints of which it is a root.
pub(super) fn index(window: &Window) -> FxHashMap<ClassId, Vec<usize>> {
    let mut joints: FxHashMap<ClassId, Vec<usize>> = FxHashMap::default();
    for (position, joint) in window.joints.iter().enumerate() {
        for root in joint.roots {
            joints.entry(window.egraph.find(root).into()).or_default().push(position);
        }
    }
    joints
}

fn has_early_uses(ir: &Ir, block: Block) -> bool {
    let region = ir.parent_region(block);
    let is_graph = ir.parent_stmt(region).is_none_or(|parent| parent.is_graph_region(region));
    is_graph && ir.early_users(block).next().is_some()
}

/// The statements between `first` and `second` that depend on `first`, in order. `None` if they cannot all move.
fn dependents_between(first: StmtRef<'_>, second: StmtRef<'_>) -> Option<Vec<Stmt>> {
    let ir = first.ir();
    let mut dependents = Vec::new();
    // What holds a use of one of the values that will sink.
    let mut users = Vec::new();
    let mut stmt = first;
    while stmt != second {
        if stmt == first || users.contains(&stmt.id()) {
            if !Saturation::takes(stmt) || dependents.len() == MOST_SUNK {
                return None;
            }
            for found in stmt.results().flat_map(|result| ir.uses(result)) {
                let mut holders = std::iter::successors(Some(found.stmt), |inner| inner.parent_stmt());
                users.extend(holders.find(|holder| holder.parent_block() == first.parent_block()).map(StmtRef::id));
            }
            if stmt != first {
                dependents.push(stmt.id());
            }
        }
        stmt = stmt.next()?;
    }
    Some(dependents)
}

impl Extractor<'_> {
    /// Replaces `stmt` together with a sibling, if that is cheaper, and tells whether it did.
    pub(super) fn improve_pair(
        &mut self,
        ir: &mut Ir,
        scope: &Availability<'_>,
        stmt: Stmt,
        report: &mut Report,
    ) -> Result<bool> {
        let window = self.window;
        let Some(class) = ir.stmt(stmt).results().next().and_then(|result| window.class_of(result)) else {
            return Ok(false);
        };
        for position in self.joints.remove(&class).unwrap_or_default() {
            let joint = &window.joints[position];
            if let Some(sibling) = self.sibling_of(ir, joint, stmt, class)
                && self.switch(ir, scope, joint, stmt, sibling, report)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The statement in the block of `stmt` that is the other root of `joint`.
    fn sibling_of(&self, ir: &Ir, joint: &Joint, stmt: Stmt, class: ClassId) -> Option<Stmt> {
        let roots = joint.roots.map(|root| ClassId::from(self.window.egraph.find(root)));
        let other = roots.into_iter().find(|&root| root != class)?;
        let block = ir.stmt(stmt).parent_block();
        // A statement that extraction has built waits for the next round.
        let values =
            self.values[other].iter().filter(|&&value| ir.has_value(value) && self.window.id_of(value).is_some());
        let mut stmts = values.filter_map(|&value| ir.defining_stmt(value));
        stmts.find(|&own| own.id() != stmt && own.parent_block() == block && Saturation::takes(own)).map(StmtRef::id)
    }

    /// Each used result of `roots`, with the class that `joint` has for it.
    fn wanted_of(&self, ir: &Ir, joint: &Joint, roots: [Stmt; 2]) -> Option<Vec<(Value, ClassId)>> {
        let class = |id| ClassId::from(self.window.egraph.find(id));
        let mut wanted = Vec::new();
        for result in roots.into_iter().flat_map(|root| ir.stmt(root).results()).filter(|&result| ir.is_used(result)) {
            let own = self.window.class_of(result)?;
            let &(_, new) = joint.replacements.iter().find(|&&(old, _)| class(old) == own)?;
            wanted.push((result, class(new)));
        }
        Some(wanted)
    }

    /// Tries `joint` with its statements just before `stmt`.
    fn switch(
        &mut self,
        ir: &mut Ir,
        scope: &Availability<'_>,
        joint: &Joint,
        stmt: Stmt,
        sibling: Stmt,
        report: &mut Report,
    ) -> Result<bool> {
        // Where a value is used above its definition, what stands above a root may depend on it.
        if ir.stmt(stmt).parent_block().is_some_and(|block| has_early_uses(ir, block)) {
            return Ok(false);
        }
        let is_first = ir.stmt(sibling).results().any(|result| scope.is_ahead(result));
        let sunk = if is_first { Some(Vec::new()) } else { dependents_between(ir.stmt(sibling), ir.stmt(stmt)) };
        let (Some(sunk), Some(wanted)) = (sunk, self.wanted_of(ir, joint, [stmt, sibling])) else { return Ok(false) };
        let shared: Vec<ClassId> = joint.shared.iter().map(|&id| self.window.egraph.find(id).into()).collect();

        self.dying.find(ir, &[stmt, sibling]);
        self.dying.weigh(ir, self.optimizer.cost_model.as_ref());
        self.begin_root(scope, ir.stmt(stmt));
        self.barred = sunk.iter().chain([&sibling]).flat_map(|&barred| ir.stmt(barred).results()).collect();
        let choices = self.cheapest_replacement(ir, scope, &wanted, &shared);
        self.barred.clear();
        let Some(choices) = choices else { return Ok(false) };

        self.replace(ir, stmt, &wanted, &choices, Some(joint.firing), report)?;
        for dependent in sunk {
            ir.move_stmt(dependent, Position::Before(stmt))?;
        }
        self.delete_dead(ir)?;
        Ok(true)
    }
}
