//! Runs the rules over an e-graph until nothing is new or a budget is spent.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use crate::analysis::dataflow::lattice::LatticeValue;
use kirin_core::__engine::{IdVec, ValueId, ValueInternals};
use kirin_core::{Ir, Location, Result, Value};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::window::Window;
use crate::Optimizer;
use crate::StopReason;
use crate::analysis::facts::FactCache;
use crate::graph::plan::Plan;
use crate::graph::{ClassId, Graph, NodeId, Snapshot};
use crate::rule::context::{Answers, Context};
use crate::rule::set::RuleId;

/// A small e-graph is budgeted as if it had this many nodes: exploring it to the end is cheap.
const LEAST_SIZE: usize = 96;

/// How many answers of one rule at one node are taken in one iteration, so that no class spends the whole budget.
const ANSWERS_PER_RULE: usize = 16;

/// Until it has yielded, an exploring rule may fill one part in this many of an e-graph's node budget, or else `LEAST_SHARE`
/// nodes. So no rule crowds out the others, and there are nodes left for a second and a third step.
const SHARES: usize = 12;
const LEAST_SHARE: usize = 24;

/// What is known before a search starts.
pub(super) struct Hints<'a> {
    /// The facts of the leaves.
    pub seeds: FxHashMap<Value, &'a LatticeValue>,
    /// The exploring rules that have led to something cheaper in this function. If there are any, no others run.
    pub only_exploring: &'a [RuleId],
}

struct Search<'a> {
    /// How many nodes each exploring rule has added, and how many one may.
    spent: IdVec<RuleId, usize>,
    allowance: usize,
    hints: &'a Hints<'a>,
    window: &'a mut Window,
    ir: &'a Ir,
    optimizer: &'a Optimizer,
    facts: FactCache<'a>,
    answers: Answers,
    found: Vec<(RuleId, Plan)>,
    /// The size of each class in the previous snapshot.
    sizes: IdVec<ClassId, u32>,
    /// Hashes of the nodes that were in an earlier snapshot.
    visited: FxHashSet<u64>,
}

/// Leaves the window's snapshot up to date.
pub(super) fn saturate(window: &mut Window, ir: &Ir, hints: &Hints<'_>, optimizer: &Optimizer) -> Result<StopReason> {
    let (budget, size) = (&optimizer.budget, window.egraph.nodes().len().max(LEAST_SIZE));
    let (answers, found, sizes, visited) = Default::default();
    let mut search = Search {
        window,
        ir,
        hints,
        spent: IdVec::filled(optimizer.rules.rules.count(), 0),
        allowance: usize::MAX,
        optimizer,
        facts: FactCache::new(&optimizer.facts),
        answers,
        found,
        sizes,
        visited,
    };
    search.answers.wanted.set(ANSWERS_PER_RULE);
    search.answers.matches_left.set(budget.matches.saturating_mul(size));
    let most_nodes = budget.nodes.saturating_mul(size);
    let nodes_left = most_nodes.saturating_sub(search.window.egraph.nodes().len());
    if hints.only_exploring.is_empty() {
        search.allowance = (nodes_left / SHARES).max(LEAST_SHARE);
    }
    search.refresh();

    for _ in 0..budget.iterations {
        let nodes = search.affected_nodes();
        // Simplifications go first, and may overdraw, since they are what exploring is for.
        let has_simplified = search.sweep(&nodes, false, most_nodes.saturating_add(most_nodes / 2))?;
        let has_explored = search.sweep(&nodes, true, most_nodes)?;
        if has_simplified || has_explored {
            search.refresh();
        }
        if search.answers.matches_left.get() == 0 {
            return Ok(StopReason::Matches);
        }
        if !(has_simplified || has_explored) {
            return Ok(search.unless_full(most_nodes, StopReason::Saturated));
        }
    }
    Ok(search.unless_full(most_nodes, StopReason::Iterations))
}

impl Search<'_> {
    fn unless_full(&self, most_nodes: usize, reason: StopReason) -> StopReason {
        let is_held_back = self.spent.entries().iter().any(|&spent| spent >= self.allowance);
        if is_held_back || self.window.egraph.nodes().len() >= most_nodes { StopReason::Nodes } else { reason }
    }

    fn refresh(&mut self) {
        self.sizes = self.window.snapshot.classes.entries().iter().map(|class| class.size).collect();
        self.window.rebuild();
        self.window.snapshot.refresh(&self.window.egraph);
        self.facts.clear();
        for (known, id) in self.window.values.iter().filter_map(|(value, id)| Some((self.hints.seeds.get(value)?, *id)))
        {
            let class = ClassId::from(self.window.egraph.find(id));
            known.seed(&self.facts, Value::from_raw(self.window.snapshot.owner, class.into()));
        }
    }

    /// The nodes at which a rule might answer anew: new ones, and those whose operands' classes have grown.
    fn affected_nodes(&mut self) -> Vec<NodeId> {
        let snapshot: &Snapshot = &self.window.snapshot;
        let has_grown = |&class: &ValueId| self.sizes.get(class.into()) != Some(&snapshot.classes[class.into()].size);
        let nodes = snapshot.nodes.ids().filter(|&node| snapshot.nodes[node].result == 0);
        let affected = nodes.filter(|&node| {
            let key = FxBuildHasher.hash_one((snapshot.nodes[node].operation, snapshot.operands(node)));
            self.visited.insert(key) || snapshot.operands(node).iter().any(has_grown)
        });
        affected.collect()
    }

    /// Tries one sort of rule at each of `nodes`, while the node budget lasts. Tells whether it learned anything.
    fn sweep(&mut self, nodes: &[NodeId], explores: bool, most_nodes: usize) -> Result<bool> {
        let (rules, mut has_learned) = (&self.optimizer.rules, false);
        for &node in nodes {
            if self.window.egraph.nodes().len() >= most_nodes || self.answers.matches_left.get() == 0 {
                break;
            }
            let snapshot = &self.window.snapshot;
            let lists = &rules.by_kind[usize::from(snapshot.nodes[node].kind)];
            let context =
                Context { graph: Graph::Classes(snapshot), root: node, facts: &self.facts, answers: &self.answers };
            let only_exploring = self.hints.only_exploring;
            let allows = |rule| {
                !explores
                    || (self.spent[rule] < self.allowance
                        && (only_exploring.is_empty() || only_exploring.contains(&rule)))
            };
            let mistake =
                rules.try_each(&context, if explores { &lists.explorations } else { &lists.folds }, allows, |rule| {
                    self.found.extend(self.answers.complete.borrow_mut().drain(..).map(|plan| (rule, plan)));
                    self.answers
                        .mistake
                        .take()
                        .map_or(ControlFlow::Continue(()), |mistake| ControlFlow::Break((rule, mistake)))
                });
            let class = snapshot.results(node)[0].into();
            let applied = mistake.map_or(Ok(()), Err).and_then(|()| {
                self.found.iter_mut().try_for_each(|&mut (rule, ref mut plan)| {
                    let (is_exact, before) = (rules.rules[rule].is_exact(), self.window.egraph.nodes().len());
                    has_learned |= self.window.apply(plan, node, rule, is_exact).map_err(|mistake| (rule, mistake))?;
                    self.spent[rule] += usize::from(explores) * (self.window.egraph.nodes().len() - before);
                    Ok(())
                })
            });
            self.answers.spare.get_mut().extend(self.found.drain(..).map(|(_, plan)| plan));
            applied.map_err(|(rule, mistake)| rules.rules[rule].blame(&mistake, self.location_of(class)))?;
        }
        Ok(has_learned)
    }

    /// The source of a statement in `class`, or else of the window's first.
    fn location_of(&self, class: ClassId) -> Location {
        let class = self.window.egraph.find(class.into()).into();
        let mut stmts = self.window.stmts.iter().map(|&stmt| self.ir.stmt(stmt));
        let first = stmts.clone().next();
        let own = stmts.find(|stmt| stmt.results().any(|result| self.window.class_of(result) == Some(class)));
        own.or(first).map(|stmt| stmt.location()).unwrap_or_default()
    }
}
