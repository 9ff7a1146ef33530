//! Searches the e-graph for the cheapest term for a value at one statement, the *root*.
//!
//! The *dying* statements are the root and those that only it needs. A replacement costs the statements that it builds,
//! and the dying ones that it keeps alive.
//!
//! The search is depth first, memoized by class, and bounded in depth and in work. It prices a term as a tree, which
//! counts a shared node twice. So each of its options for the root is priced again as a DAG, and is taken only if that
//! is below the cost of what dies.

use kirin_core::__engine::{Attributes, GroupInternals, ValueId};
use kirin_core::{Constant, Ir, StmtRef, Value};
use smallvec::{SmallVec, smallvec};

use super::dying::Subset;
use super::{Availability, Choice, Extractor, FINAL, Memo};
use crate::Saturation;
use crate::driver::cost::{self, Cost};
use crate::driver::egraph::notes::Refinement;
use crate::graph::{ClassId, Graph, NodeId};

/// How many nodes may be looked at, for each statement that dies.
const WORK_PER_STATEMENT: usize = 96;

/// What a replacement builds, and which of the dying statements it still needs.
#[derive(Default)]
struct Tally {
    /// One node for each statement that is built.
    nodes: SmallVec<[NodeId; 8]>,
    built_cost: Cost,
    kept: Subset,
}

impl Extractor<'_> {
    /// A choice for each of the root's `wanted` results, if together they cost less than what they make dead.
    ///
    /// Every option is tried for the first result only. Each of the others gets the one that is cheapest as a tree.
    /// In that, the classes `shared` count as free, since all the results are to use them.
    pub(super) fn cheapest_replacement(
        &mut self,
        ir: &Ir,
        scope: &Availability<'_>,
        wanted: &[(Value, ClassId)],
        shared: &[ClassId],
    ) -> Option<SmallVec<[Choice; 2]>> {
        let ((_, first), others) = wanted.split_first()?;
        // A term deeper than the number of dying statements builds more than it saves. A user's cost model may favour
        // that, so it gets one more level.
        let depth = self.dying.len() + usize::from(self.optimizer.cost_model.is_some());
        self.work_left = WORK_PER_STATEMENT * (self.dying.len() + shared.len());
        // The choices for the class `first` are placeholders here. The loop below puts each option there in turn.
        let mut choices: SmallVec<[Choice; 2]> = smallvec![Choice::Constant];
        self.root_class = *first;
        // No term for the root may use the root itself.
        self.memos[*first] = Memo { root: self.root, depth: FINAL, best: None };
        for &class in shared {
            if let Some((_, choice)) = self.best(ir, scope, class, depth) {
                self.memos[class].best = Some((0, choice));
            }
        }
        for &(_, class) in others {
            if class == *first {
                choices.push(Choice::Constant);
            } else {
                let (_, choice) = self.best(ir, scope, class, depth)?;
                choices.push(choice);
            }
        }
        let mut options: SmallVec<[Choice; 8]> = SmallVec::new();
        self.each_option(ir, scope, *first, depth, &mut |_, choice| options.push(choice));
        let choose_for_first = |choices: &mut [Choice], option| {
            for (choice, (_, class)) in choices.iter_mut().zip(wanted) {
                if class == first {
                    *choice = option;
                }
            }
        };
        // The cost to beat is that of keeping all the dying statements.
        let mut least_cost = self.dying.cost(Subset::MAX);
        let mut cheapest = None;
        for option in options {
            choose_for_first(&mut choices, option);
            let mut tally = Tally::default();
            for &choice in &choices {
                self.add_to_tally(ir, scope, choice, &mut tally);
            }
            let total = tally.built_cost + self.dying.cost(tally.kept);
            // What is built here must be paid for by statements that ran as often: nothing sinks into a loop.
            // Each loop starts a new zone.
            let runs_as_often = |stmt| scope.place(ir.stmt(stmt).parent_block()).zone == self.here.zone;
            let removed = !tally.kept;
            if total < least_cost && tally.built_cost <= self.dying.cost_if(removed, runs_as_often) {
                least_cost = total;
                cheapest = Some(option);
            }
        }
        choose_for_first(&mut choices, cheapest?);
        Some(choices)
    }

    /// The cheapest term for `class` with at most `depth` levels of new statements.
    fn best(&mut self, ir: &Ir, scope: &Availability<'_>, class: ClassId, depth: usize) -> Option<(Cost, Choice)> {
        let memo = self.memos[class];
        // A term is reused whatever depth it was found at. Only a failure is searched again, and only deeper.
        if memo.root == self.root && (memo.best.is_some() || memo.depth >= depth) {
            return memo.best;
        }
        // While it is searched, a class may not be part of its own term.
        self.memos[class] = Memo { root: self.root, depth: FINAL, best: None };
        let mut best: Option<(Cost, Choice)> = None;
        self.each_option(ir, scope, class, depth, &mut |cost, choice| {
            if best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, choice));
            }
        });
        self.memos[class] = Memo { root: self.root, depth, best };
        best
    }

    /// Calls `found` with each choice for `class`, and its cost as a tree. One that is free ends the search.
    fn each_option(
        &mut self,
        ir: &Ir,
        scope: &Availability<'_>,
        class: ClassId,
        depth: usize,
        found: &mut dyn FnMut(Cost, Choice),
    ) {
        let window = self.window;
        let snapshot = &window.snapshot;
        if snapshot.constant(snapshot.value(class)).is_some_and(|constant| self.materialize(constant).is_some()) {
            return found(0, Choice::Constant);
        }
        let is_allowed = |&&value: &&Value| scope.allows(ir, value, self.here) && !self.barred.contains(&value);
        for &value in self.values[class].iter().filter(is_allowed) {
            // A value costs the dying statements that it keeps alive.
            let needed = self.dying.needed_by(ir, value);
            if needed == 0 {
                return found(0, Choice::Existing(value));
            }
            found(self.dying.cost(needed), Choice::Existing(value));
        }
        // A class that refines this one may stand for it. The edge builds nothing, so it uses no depth.
        for &Refinement { target, firing } in &window.note(class).refinements {
            let target = window.egraph.find(target).into();
            if self.spend()
                && let Some((cost, _)) = self.best(ir, scope, target, depth)
            {
                found(cost, Choice::Refined { target, firing });
            }
        }
        if depth == 0 {
            return;
        }
        for node in snapshot.definitions(snapshot.value(class)) {
            if self.spend()
                && let Some(cost) = self.tree_cost(ir, scope, node, depth)
            {
                found(cost, Choice::Node(node));
            }
        }
    }

    /// The cost of `node` over the cheapest terms for its operands, if each has one.
    fn tree_cost(&mut self, ir: &Ir, scope: &Availability<'_>, node: NodeId, depth: usize) -> Option<Cost> {
        let mut total = self.added_cost(ir, scope, node);
        for &operand in self.window.snapshot.operands(node) {
            let (cost, _) = self.best(ir, scope, operand.into(), depth - 1)?;
            total = total.saturating_add(cost);
        }
        Some(total)
    }

    /// What building `node` here adds: its cost, less that of a later statement which it makes redundant.
    fn added_cost(&self, ir: &Ir, scope: &Availability<'_>, node: NodeId) -> Cost {
        let model = self.optimizer.cost_model.as_ref();
        let cost = cost::of(Graph::Classes(&self.window.snapshot), node, model);
        match self.later_duplicate(ir, scope, node) {
            Some(later) => cost.saturating_sub(cost::of_stmt(later, model)),
            None => cost,
        }
    }

    /// A statement further down the root's block that computes the same as `node`. Once `node` is built, extraction
    /// can replace that statement for free when it gets there.
    fn later_duplicate<'ir>(&self, ir: &'ir Ir, scope: &Availability<'_>, node: NodeId) -> Option<StmtRef<'ir>> {
        let &[result] = self.window.snapshot.results(node) else { return None };
        let class = ClassId::from(result);
        // The root as it stands makes those of its own class redundant, so a replacement gains nothing by that.
        if class == self.root_class || self.values[class].is_empty() {
            return None;
        }
        let ahead = self.values[class].iter().filter(|&&value| scope.is_ahead(value) && ir.has_value(value));
        ahead.filter_map(|&value| ir.defining_stmt(value)).find(|&later| {
            !self.dying.has(later)
                && later.parent_block() == self.block
                && later.results().len() == 1
                && Saturation::takes(later)
        })
    }

    /// Counts one step of the search, and tells whether it may go on.
    fn spend(&mut self) -> bool {
        self.work_left = self.work_left.saturating_sub(1);
        self.work_left > 0
    }

    /// The kind and attributes of a statement that holds `constant` for the root's dialect. Nothing is built.
    pub(super) fn materialize(&self, constant: &Constant) -> Option<(u16, Attributes)> {
        self.window.snapshot.group.constant_holder(Some(self.kind), constant)
    }

    /// The choice that the search made for a class that a chosen term needs.
    pub(super) fn chosen(&self, class: ClassId) -> Choice {
        let (_, choice) = self.memos[class].best.expect("a term is offered only once its operands have choices");
        choice
    }

    /// The operation and operands of `node`. A statement with several results has a node for each, and they agree
    /// in this.
    fn stmt_key(&self, node: NodeId) -> (u32, &[ValueId]) {
        (self.window.snapshot.nodes[node].operation, self.window.snapshot.operands(node))
    }

    /// Adds the term for `choice` to `tally`, as a DAG: a statement that is there already is not counted again.
    fn add_to_tally(&self, ir: &Ir, scope: &Availability<'_>, choice: Choice, tally: &mut Tally) {
        match choice {
            Choice::Existing(value) => tally.kept |= self.dying.needed_by(ir, value),
            Choice::Refined { target, .. } => self.add_to_tally(ir, scope, self.chosen(target), tally),
            Choice::Node(node) if tally.nodes.iter().all(|&other| self.stmt_key(other) != self.stmt_key(node)) => {
                tally.nodes.push(node);
                tally.built_cost += self.added_cost(ir, scope, node);
                for &operand in self.window.snapshot.operands(node) {
                    self.add_to_tally(ir, scope, self.chosen(operand.into()), tally);
                }
            }
            Choice::Node(_) | Choice::Constant => {}
        }
    }
}
