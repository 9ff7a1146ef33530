//! Runs the rules over an e-graph until nothing is new or a budget is spent.
//!
//! An iteration tries the simplifying folds and then the exploring ones, at the nodes that a [`Focus`] chooses. Rules
//! read the snapshot that was taken before it, so what they add is seen in the next.
//!
//! A class stands for one value whatever is merged into it, so its facts stay true, although its new nodes may give
//! sharper ones. An iteration that prunes adds few, so after it facts are worked out again only where known classes
//! have met.

use std::ops::ControlFlow;

use egg::Id;
use kirin_core::{Ir, Location, Result};

use super::focus::Focus;
use super::shares::Shares;
use super::window::{Answer, Window};
use crate::Saturation;
use crate::analysis::dataflow::lattice::LatticeValue;
use crate::analysis::facts::FactCache;
use crate::graph::plan::Plan;
use crate::graph::{ClassId, Graph, NodeId};
use crate::rule::context::{Answers, Context};
use crate::rule::set::RuleId;
use crate::{Optimizer, StopReason};

/// A small e-graph is budgeted as if it had this many nodes: exploring it to the end is cheap.
const LEAST_SIZE: usize = 96;

/// How many answers of one rule at one node are taken in one iteration, so that no class spends the whole budget.
const ANSWERS_PER_RULE: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Simplify,
    Explore,
}

struct Search<'a> {
    window: &'a mut Window,
    ir: &'a Ir,
    /// What the solver knows of the window's values.
    seeds: Vec<(Id, &'a LatticeValue)>,
    optimizer: &'a Optimizer,
    facts: FactCache<'a>,
    answers: Answers,
    /// The answers at the node that is being visited.
    found: Vec<(RuleId, Plan)>,
    most_nodes: usize,
    shares: Shares,
}

/// Leaves the window's snapshot up to date.
pub(super) fn saturate(window: &mut Window, ir: &Ir, settings: &Saturation<'_>) -> Result<StopReason> {
    let optimizer = settings.optimizer;
    let budget = &optimizer.budget;
    let size = window.node_count().max(LEAST_SIZE);
    let most_nodes = budget.nodes.saturating_mul(size);
    let mut focus = Focus::new(window, settings);
    let mut seeds = Vec::new();
    if let Some(dataflow) = settings.seeds {
        for &(value, id) in &window.values {
            if let Some(known) = dataflow.get(value) {
                seeds.push((id, known));
            }
        }
    }
    let mut search = Search {
        seeds,
        shares: Shares::new(window, ir, settings, most_nodes.saturating_sub(window.node_count())),
        window,
        ir,
        optimizer,
        facts: FactCache::new(&optimizer.facts),
        answers: Answers::default(),
        found: Vec::new(),
        most_nodes,
    };
    search.answers.wanted.set(ANSWERS_PER_RULE);
    search.answers.matches_left.set(budget.matches.saturating_mul(size));
    search.window.snapshot.refresh(&search.window.egraph);
    search.seed_facts();

    for iteration in 0..budget.iterations {
        focus.choose(search.window, iteration);
        let has_simplified = search.sweep(&focus, Phase::Simplify)?;
        let has_explored = search.sweep(&focus, Phase::Explore)?;
        let has_learned = has_simplified || has_explored;
        if has_learned {
            search.refresh(&focus);
        }
        if search.answers.matches_left.get() == 0 {
            return Ok(StopReason::Matches);
        }
        if !has_learned {
            // With more iterations, fewer nodes would have been passed over.
            let reason = if focus.has_pruned { StopReason::Iterations } else { StopReason::Saturated };
            return Ok(search.unless_full(reason));
        }
    }
    Ok(search.unless_full(StopReason::Iterations))
}

impl Search<'_> {
    fn unless_full(&self, reason: StopReason) -> StopReason {
        if self.shares.is_held_back || self.window.node_count() >= self.most_nodes { StopReason::Nodes } else { reason }
    }

    /// Takes in what an iteration has learned.
    fn refresh(&mut self, focus: &Focus) {
        self.window.rebuild();
        let identified = self.window.snapshot.refresh(&self.window.egraph);
        if focus.prunes {
            for class in identified {
                self.facts.forget(self.window.snapshot.value(class));
            }
        } else {
            self.facts.clear();
        }
        self.seed_facts();
    }

    /// Gives the solver's facts to the classes of their values. A constant needs none.
    fn seed_facts(&self) {
        for &(id, known) in &self.seeds {
            let class = ClassId::from(self.window.egraph.find(id));
            if self.window.note(class).constant.is_none() {
                known.seed(&self.facts, self.window.snapshot.value(class));
            }
        }
    }

    /// Tries the rules of one phase at each node, while the budget lasts. Tells whether it learned anything.
    fn sweep(&mut self, focus: &Focus, phase: Phase) -> Result<bool> {
        let (nodes, most_nodes) = match phase {
            // Simplifications may overdraw, since they are what exploring is for.
            Phase::Simplify => (&focus.to_simplify, self.most_nodes.saturating_add(self.most_nodes / 2)),
            Phase::Explore => (&focus.to_explore, self.most_nodes),
        };
        let mut has_learned = false;
        for &node in nodes {
            if self.window.node_count() >= most_nodes || self.answers.matches_left.get() == 0 {
                break;
            }
            self.find_answers(node, phase)?;
            if !self.found.is_empty() {
                has_learned |= self.apply_answers(node, phase)?;
            }
        }
        Ok(has_learned)
    }

    /// Fills `found`.
    fn find_answers(&mut self, node: NodeId, phase: Phase) -> Result<()> {
        let rules = &self.optimizer.rules;
        let snapshot = &self.window.snapshot;
        let lists = &rules.by_kind[usize::from(snapshot.nodes[node].kind)];
        let candidates = if phase == Phase::Simplify { &lists.folds } else { &lists.explorations };
        if candidates.is_empty() {
            return Ok(());
        }
        let part = self.shares.part_of(snapshot.nodes[node].birth);
        if phase == Phase::Explore && !self.shares.is_open(part) {
            return Ok(());
        }
        let context =
            Context { graph: Graph::Classes(snapshot), root: node, facts: &self.facts, answers: &self.answers };
        let allows = |rule| phase == Phase::Simplify || self.shares.allows(part, rule);
        let mistake = rules.try_each(&context, candidates, allows, |rule| {
            for plan in self.answers.complete.borrow_mut().drain(..) {
                self.found.push((rule, plan));
            }
            match self.answers.mistake.take() {
                Some(mistake) => ControlFlow::Break((rule, mistake)),
                None => ControlFlow::Continue(()),
            }
        });
        match mistake {
            Some((rule, mistake)) => Err(rules.rules[rule].blame(&mistake, self.location_of(node))),
            None => Ok(()),
        }
    }

    /// Empties `found` into the e-graph, and tells whether any of it was new.
    fn apply_answers(&mut self, node: NodeId, phase: Phase) -> Result<bool> {
        let rules = &self.optimizer.rules.rules;
        let part = self.shares.part_of(self.window.snapshot.nodes[node].birth);
        let mut has_learned = false;
        for &(rule, ref plan) in &self.found {
            let nodes_before = self.window.node_count();
            let answer = Answer { rule, is_exact: rules[rule].is_exact(), root: node, plan };
            match self.window.apply(answer) {
                Ok(is_new) => has_learned |= is_new,
                Err(mistake) => return Err(rules[rule].blame(&mistake, self.location_of(node))),
            }
            if phase == Phase::Explore {
                self.shares.spend(part, rule, self.window.node_count() - nodes_before);
            }
        }
        self.shares.adopt(part, self.window.node_count());
        for (_, plan) in self.found.drain(..) {
            self.answers.spare.get_mut().push(plan);
        }
        Ok(has_learned)
    }

    /// The source of a statement in the class of `node`, or else of the window's first.
    fn location_of(&self, node: NodeId) -> Location {
        let window = &*self.window;
        let class = window.egraph.find(ClassId::from(window.snapshot.results(node)[0]).into()).into();
        let mut stmts = window.stmts.iter().map(|&stmt| self.ir.stmt(stmt));
        let first = stmts.clone().next();
        let own = stmts.find(|stmt| stmt.results().any(|result| window.class_of(result) == Some(class)));
        own.or(first).map(|stmt| stmt.location()).unwrap_or_default()
    }
}
