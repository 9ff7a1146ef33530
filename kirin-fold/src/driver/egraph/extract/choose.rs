//! Searches the e-graph for the cheapest way to compute a value at one statement.

use kirin_core::__engine::{GroupInternals, ValueId, ValueInternals};
use kirin_core::{Ir, Value};
use smallvec::SmallVec;

use super::dying::Subset;
use super::{Choice, Extractor, Memo, Scope};
use crate::driver::cost::{self, Cost};
use crate::driver::egraph::window::is_movable;
use crate::graph::{ClassId, Graph, NodeId};

/// How many nodes may be looked at, for each statement that dies.
const WORK_PER_STATEMENT: usize = 96;

/// What a replacement builds, and which of the dying statements it still needs.
#[derive(Default)]
struct Tally {
    nodes: SmallVec<[NodeId; 8]>,
    built: Cost,
    kept: Subset,
}

impl Extractor<'_> {
    /// A choice for each wanted result that together cost less than what they make dead.
    pub(super) fn cheapest_replacement(
        &mut self,
        ir: &Ir,
        scope: &Scope<'_>,
        wanted: &[(Value, ClassId)],
    ) -> Option<SmallVec<[Choice; 2]>> {
        let ((_, first), others) = wanted.split_first()?;
        // A cost model may favour more statements than there were.
        let depth = self.dying.len() + usize::from(self.optimizer.cost_model.is_some());
        self.work_left = WORK_PER_STATEMENT * self.dying.len();
        let mut choices: SmallVec<[Choice; 2]> = [Choice::Constant].into_iter().collect();
        self.root_class = *first;
        // No way to compute the root may rest on the root.
        self.memos[*first] = Memo { root: self.root, depth: usize::MAX, best: None };
        for &(_, class) in others {
            choices.push(self.best(ir, scope, class, depth)?.1);
        }
        // The search prices a term as a tree, so each way to compute the root is priced again with its sharing.
        let mut options: SmallVec<[Choice; 8]> = SmallVec::new();
        self.each_option(ir, scope, *first, depth, &mut |_, choice| options.push(choice));
        let mut least = (self.dying.cost(Subset::MAX), None);
        for option in options {
            choices[0] = option;
            let mut tally = Tally::default();
            wanted.iter().zip(&choices).for_each(|(_, &choice)| self.tally(ir, scope, choice, &mut tally));
            let total = tally.built + self.dying.cost(tally.kept);
            // What is built here must be paid for by statements that ran as often: nothing sinks into a loop.
            let runs_as_often = |stmt| scope.place(ir.stmt(stmt).parent_block()).zone == self.here.zone;
            if total < least.0 && tally.built <= self.dying.cost_if(!tally.kept, runs_as_often) {
                least = (total, Some(option));
            }
        }
        choices[0] = least.1?;
        Some(choices)
    }

    /// The cheapest way to get `class` with at most `depth` levels of new statements.
    fn best(&mut self, ir: &Ir, scope: &Scope<'_>, class: ClassId, depth: usize) -> Option<(Cost, Choice)> {
        let memo = self.memos[class];
        if memo.root == self.root && (memo.best.is_some() || memo.depth >= depth) {
            return memo.best;
        }
        // While it is searched, a class is no way to compute itself.
        self.memos[class] = Memo { root: self.root, depth: usize::MAX, best: None };
        let mut best: Option<(Cost, Choice)> = None;
        self.each_option(ir, scope, class, depth, &mut |cost, choice| {
            if best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, choice));
            }
        });
        self.memos[class] = Memo { root: self.root, depth, best };
        best
    }

    fn each_option(
        &mut self,
        ir: &Ir,
        scope: &Scope<'_>,
        class: ClassId,
        depth: usize,
        found: &mut dyn FnMut(Cost, Choice),
    ) {
        let window = self.window;
        let snapshot = &window.snapshot;
        if snapshot.constant(snapshot.value(class)).is_some_and(|constant| self.holder(constant).is_some()) {
            return found(0, Choice::Constant);
        }
        for &value in self.values[class].iter().filter(|&&value| scope.allows(ir, value, self.here)) {
            let needed = self.dying.needed_by(ir, value, 0);
            found(if needed == 0 { 0 } else { self.dying.cost(needed) }, Choice::Existing(value));
            if needed == 0 {
                return;
            }
        }
        for &(target, firing) in &window.egraph[class.into()].data.refinements {
            let target = window.egraph.find(target).into();
            if self.spend()
                && let Some((cost, _)) = self.best(ir, scope, target, depth)
            {
                found(cost, Choice::Refined(target, firing));
            }
        }
        for node in snapshot.definitions(snapshot.value(class)).filter(|_| depth > 0) {
            let own = self.spend().then(|| self.added_cost(ir, scope, node));
            let add = |sum: Cost, &operand: &ValueId| {
                Some(sum.saturating_add(self.best(ir, scope, operand.into(), depth - 1)?.0))
            };
            if let Some(cost) = own.and_then(|own| snapshot.operands(node).iter().try_fold(own, add)) {
                found(cost, Choice::Node(node));
            }
        }
    }

    /// What building `node` here adds: nothing, if it spares a statement further down the block.
    fn added_cost(&self, ir: &Ir, scope: &Scope<'_>, node: NodeId) -> Cost {
        let (snapshot, root) = (&self.window.snapshot, self.dying.root());
        let is_awaited = |&value: &Value| {
            scope.is_passed.get(value.raw()) == Some(&false)
                && ir.defining_stmt(value).is_some_and(|later| {
                    later.id() != root
                        && later.parent_block() == self.block
                        && later.results().len() == 1
                        && is_movable(later)
                })
        };
        let cost = cost::of(Graph::Classes(snapshot), node, self.optimizer.cost_model.as_ref());
        let spared = match *snapshot.results(node) {
            [class] if self.root_class != class.into() => self.values[class.into()].iter().copied().find(is_awaited),
            _ => None,
        };
        cost.saturating_sub(
            spared
                .and_then(|value| ir.defining_stmt(value))
                .map_or(0, |later| cost::of_stmt(later, self.optimizer.cost_model.as_ref())),
        )
    }

    fn spend(&mut self) -> bool {
        self.work_left = self.work_left.saturating_sub(1);
        self.work_left > 0
    }

    pub(super) fn holder(&self, constant: &kirin_core::Constant) -> Option<(u16, kirin_core::__engine::Attributes)> {
        self.window.snapshot.group.constant_holder(Some(self.kind), constant)
    }

    /// The choice that the search made for a class that a chosen term needs.
    pub(super) fn chosen(&self, class: ClassId) -> Choice {
        self.memos[class].best.expect("a term is offered only once its operands have choices").1
    }

    /// What tells a statement from others, although it is listed once for each result.
    fn identity(&self, node: NodeId) -> (u32, &[ValueId]) {
        (self.window.snapshot.nodes[node].operation, self.window.snapshot.operands(node))
    }

    fn tally(&self, ir: &Ir, scope: &Scope<'_>, choice: Choice, tally: &mut Tally) {
        match choice {
            Choice::Existing(value) => tally.kept = self.dying.needed_by(ir, value, tally.kept),
            Choice::Refined(class, _) => self.tally(ir, scope, self.chosen(class), tally),
            Choice::Node(node) if tally.nodes.iter().all(|&other| self.identity(other) != self.identity(node)) => {
                tally.nodes.push(node);
                tally.built += self.added_cost(ir, scope, node);
                self.window
                    .snapshot
                    .operands(node)
                    .iter()
                    .for_each(|&operand| self.tally(ir, scope, self.chosen(operand.into()), tally));
            }
            Choice::Node(_) | Choice::Constant => {}
        }
    }
}
