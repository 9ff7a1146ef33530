//! The way in to the passes.

use kirin_core::__private::methods::*;
use kirin_core::{Error, Group, Ir, Result};

use super::memory::{self, MEMORY_ROUNDS};
use crate::Transform;
use crate::analysis::memory::callees::Callees;
use crate::pass::cse;
use crate::pass::dce;
use crate::pass::greedy;
use crate::pass::hoist;
use crate::pass::inline;
use crate::pass::saturate;
use crate::run::setup::Setup;
use crate::{Budget, Candidate, Report, Rule};

/// A transformation that [`Optimizer::run`] can apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pass {
    /// The greedy driver: applies folds and rewrites until none answers, merges and hoists constants, and removes what
    /// is dead.
    Canonicalize,
    /// Merges each pure statement into an equal one that dominates it, and gives loads the values that are known.
    Cse,
    /// Removes unreachable blocks, unused pure statements and unused block arguments.
    Dce,
    /// The three above, then all the folds in an e-graph, from which the cheapest program found is taken. It also uses
    /// dataflow, demanded bits and the passes over memory.
    Saturate,
    /// Replaces calls by their callees' bodies, unless those are recursive, and deletes the private functions that this
    /// leaves unused.
    Inline,
    /// Moves invariant loads and speculatable statements out of [`Loop`](kirin_core::traits::Loop)s, and loops of branches.
    LoopInvariantCodeMotion,
}

/// The rules of a group, ready to run. Make one, and use it for every IR of that group, on any number of threads.
/// A clone shares the rules.
#[derive(Clone)]
pub struct Optimizer(pub(crate) Setup);

impl Optimizer {
    /// Gathers the rules of every dialect in `group`.
    pub fn new(group: &Group) -> Self {
        Self(Setup::new(group))
    }

    /// Every rule, switched off or not. Those of one statement are in the order in which they are tried.
    pub fn rules(&self) -> &[Rule] {
        self.0.rules.rules.entries()
    }

    /// Runs these rules in place of those of the group's dialects and of folding by meanings. No dialect need list the set.
    #[must_use]
    pub fn with_rules(self, rules: &crate::RuleSet) -> Self {
        Self(Setup { rules: crate::rule::set::RuleTable::of_set(&self.0.group, rules).into(), ..self.0 })
    }

    /// Switches off the rule with this full name, or all whose name is this before or after the `/`.
    pub fn without_rule(mut self, name: &str) -> Result<Self> {
        let was_one =
            self.0.rules.former.iter().any(|former| *former == name || former.split('/').any(|part| part == name));
        match std::sync::Arc::make_mut(&mut self.0.rules).disable(|rule| rule.answers_to(name)) {
            0 if !was_one => Err(Error::new(format!("there is no rule `{name}`"))),
            _ => Ok(self),
        }
    }

    /// How much work saturation may do.
    pub fn budget(&self) -> Budget {
        self.0.budget
    }

    /// Sets how much work saturation may do.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self(Setup { budget, ..self.0 })
    }

    /// Lets saturation minimize the sum of `cost` over the statements other than constants, in place of their number.
    #[must_use]
    pub fn with_cost_model(self, cost: impl Fn(&Candidate<'_>) -> u64 + Send + Sync + 'static) -> Self {
        Self(Setup { cost_model: Some(std::sync::Arc::new(cost)), ..self.0 })
    }

    /// Whether reports list every change; see [`Report::changes`].
    #[must_use]
    pub fn with_explanations(self, explains: bool) -> Self {
        Self(Setup { explains, ..self.0 })
    }

    /// Whether saturation draws the e-graphs of its first round; see [`Report::to_dot`].
    #[must_use]
    pub fn with_drawings(self, draws: bool) -> Self {
        Self(Setup { draws, ..self.0 })
    }

    /// Whether to verify the whole function after each rewrite, and blame the one that broke it. This is slow.
    #[must_use]
    pub fn with_rewrite_checks(self, verifies: bool) -> Self {
        Self(Setup { verifies, ..self.0 })
    }

    /// Runs a pass on `ir` and on every function in it. The IR must verify, types included.
    ///
    /// An error means that a rule is faulty, and names it. After one from a fold, the IR is still valid.
    pub fn run(&self, pass: Pass, ir: &mut Ir) -> Result<Report> {
        let mut report = self.run_own(pass, ir)?;
        super::legalize::run(ir, &self.0)?;
        let inner = self.for_functions_of(ir, pass.asks_about_callees());
        loop {
            for nested in ir.nested_mut() {
                report.append(inner.run(pass, nested)?);
            }
            if pass != Pass::Canonicalize || ir.nested_mut().next().is_none() {
                return Ok(report);
            }
            // A rewrite may look into the functions, which have changed since.
            let before = ir.version();
            report.append(self.run_own(pass, ir)?);
            if ir.version() == before {
                return Ok(report);
            }
        }
    }

    /// Like [`Optimizer::run`], but leaves out [`Ir::nested_mut`], so that the caller can share those among threads.
    #[deprecated(note = "run a `Pipeline` on the IR of a `Group::with_executor`")]
    pub fn run_shallow(&self, pass: Pass, ir: &mut Ir) -> Result<Report> {
        self.run_own(pass, ir)
    }

    /// Runs a pass on the statements that `ir` stores itself.
    pub(crate) fn run_own(&self, pass: Pass, ir: &mut Ir) -> Result<Report> {
        if !self.0.group.has_kinds_of(ir.group()) {
            return Err(Error::new(format!(
                "the optimizer is for the group {:?}, but the IR is of {:?}",
                self.0.group,
                ir.group()
            )));
        }
        let mut report = Report::default();
        match pass {
            Pass::Canonicalize => greedy::run(ir, &self.0, &mut report)?,
            Pass::Cse => {
                cse::run(ir)?;
                // Equal loads make twins, and twin indices make equal loads.
                for _ in 0..MEMORY_ROUNDS {
                    if !(memory::merge_loads(ir, &Callees::default())? && cse::run(ir)?) {
                        break;
                    }
                }
            }
            Pass::Inline => {
                for _ in 0..inline::ROUNDS {
                    inline::run(ir)?;
                    if !inline::find_callees(ir, &self.0, &mut report)? {
                        break;
                    }
                }
            }
            Pass::LoopInvariantCodeMotion => {
                hoist::run(ir)?;
                for _ in 0..MEMORY_ROUNDS {
                    if !memory::invariant::run(ir, &self.0.callees)? {
                        break;
                    }
                    hoist::run(ir)?;
                }
            }
            Pass::Dce => dce::run(ir)?,
            Pass::Saturate => saturate::run(ir, &self.0, &mut report)?,
        }
        Ok(report)
    }

    /// The optimizer for what is nested in `module`, with what its functions do to memory if that `is_wanted`.
    pub(crate) fn for_functions_of(&self, module: &Ir, is_wanted: bool) -> Self {
        let callees = if is_wanted { Callees::of(module) } else { Callees::default() };
        Self(Setup { callees: callees.into(), ..self.0.clone() })
    }
}
