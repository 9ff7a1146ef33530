//! Chooses the nodes at which the rules are tried in one iteration.
//!
//! The evaluation is semi-naive, by node: a rule can answer anew only at a node that is new, or that has an operand
//! whose class has grown. Those are the candidates.
//!
//! Under the default cost model, a term is extracted only if it has no more statements than die with it. Each step away
//! from the program must so be made up for by a later one, and in the last iterations there is little time for that.
//! Those pass over the candidates that are furthest from paying. A *detour* is a node with an operand that the program
//! does not compute, so that it takes two statements or more. To pass over a node is always sound: the e-graph merely
//! learns less.

use kirin_core::__engine::ValueId;

use super::window::Window;
use crate::Saturation;
use crate::graph::{ClassId, NodeId};

/// How many of the last iterations pass over nodes. The first never does.
const PRUNED_ITERATIONS: usize = 3;

/// An e-graph of at most this many statements is searched in full, which is cheap.
const FEW_STATEMENTS: usize = 8;

/// Which rules are tried at a node.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Effort {
    None,
    Simplify,
    Explore,
}

pub(super) struct Focus {
    /// Where this iteration tries the folds that do not explore, and where those that do.
    pub to_simplify: Vec<NodeId>,
    pub to_explore: Vec<NodeId>,
    /// Whether this iteration passes over candidates.
    pub prunes: bool,
    /// Whether any iteration has passed over one.
    pub has_pruned: bool,
    may_prune: bool,
    /// Whether the folds that do not explore have already been tried on the statements of the IR.
    is_simplified: bool,
    iterations: usize,
    /// How many nodes came from the IR, and how many there were in the last iteration.
    imported: usize,
    seen: usize,
}

impl Focus {
    pub fn new(window: &Window, settings: &Saturation<'_>) -> Self {
        let optimizer = settings.optimizer;
        // Under a user's model, any term may be the cheapest. A narrowed round has only rules that are known to pay.
        let is_narrowed = !settings.only_exploring.is_empty();
        let may_prune = optimizer.cost_model.is_none() && !is_narrowed && window.stmts.len() > FEW_STATEMENTS;
        Self {
            to_simplify: Vec::with_capacity(window.node_count()),
            to_explore: Vec::with_capacity(window.node_count()),
            prunes: false,
            has_pruned: false,
            may_prune,
            is_simplified: settings.is_simplified,
            iterations: optimizer.budget.iterations,
            imported: window.node_count(),
            seen: 0,
        }
    }

    /// Chooses the nodes for `iteration`, from a snapshot that is up to date.
    pub fn choose(&mut self, window: &mut Window, iteration: usize) {
        self.to_simplify.clear();
        self.to_explore.clear();
        let iterations_left = self.iterations - iteration - 1;
        self.prunes = self.may_prune && iteration > 0 && iterations_left < PRUNED_ITERATIONS;
        let repeats_greedy = self.may_prune && iteration == 0 && self.is_simplified;

        let snapshot = &window.snapshot;
        for class in snapshot.classes.ids() {
            for node in snapshot.classes[class].nodes.clone() {
                if !self.is_candidate(window, node) {
                    continue;
                }
                let effort =
                    if self.prunes { self.effort(window, class, node, iterations_left) } else { Effort::Explore };
                if effort >= Effort::Simplify && !repeats_greedy {
                    self.to_simplify.push(node);
                }
                if effort == Effort::Explore {
                    self.to_explore.push(node);
                } else {
                    self.has_pruned = true;
                }
            }
        }

        self.seen = window.node_count();
        for note in window.egraph.analysis.classes.storage() {
            note.is_newly_merged = false;
        }
    }

    #[inline]
    fn is_candidate(&self, window: &Window, node: NodeId) -> bool {
        let flat = &window.snapshot.nodes[node];
        let has_grown = |&operand| window.note(operand).is_newly_merged;
        // A statement with several results is listed once for each.
        flat.result == 0
            && (usize::from(flat.birth) >= self.seen || window.snapshot.operands(node).iter().any(has_grown))
    }

    /// What a candidate is worth, with `iterations_left` after this one.
    fn effort(&self, window: &Window, class: ClassId, node: NodeId, iterations_left: usize) -> Effort {
        let birth = usize::from(window.snapshot.nodes[node].birth);
        let note = window.note(class);
        // Replacing such a statement would save only that one.
        let is_alone = note.is_in_program && !note.frees_operand;

        if birth < self.imported {
            // It has been explored once. A further detour from here takes two more iterations to pay.
            return if !is_alone && iterations_left >= 2 { Effort::Explore } else { Effort::Simplify };
        }
        if birth < self.seen {
            // A node that a rule has added gets one turn.
            return Effort::None;
        }
        let is_missing = |&&operand: &&ValueId| {
            let note = window.note(operand);
            !note.is_in_program && note.constant.is_none()
        };
        let missing = window.snapshot.operands(node).iter().filter(is_missing).count();
        if missing == 0 {
            return if !is_alone && iterations_left >= 1 { Effort::Explore } else { Effort::Simplify };
        }
        // From a detour, exploring mostly leads back. But one that adds a statement where one dies is no worse than
        // the program.
        if missing == 1 && note.frees_operand && iterations_left >= 2 {
            return Effort::Explore;
        }
        let may_pay = !is_alone || note.dies_with_user;
        if may_pay && iterations_left >= 1 { Effort::Simplify } else { Effort::None }
    }
}
