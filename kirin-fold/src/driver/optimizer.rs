//! What every driver is given: the rules of a group, and the options.

use std::sync::{Arc, Mutex, PoisonError};

use kirin_core::__engine::GroupInternals;
use kirin_core::{Error, Group, Ir, Result, Stmt};

use super::cost::{self, CostModel};
use crate::analysis::dataflow::solver::{self, Dataflow};
use crate::analysis::demand::{DemandTables, DemandedBits};
use crate::analysis::facts::{FactCache, FactTables};
use crate::cfg::DominatorWalk;
use crate::rule::set::RuleTable;
use crate::{Budget, Candidate, Rule, RuleSet};

/// The rules of a group, ready to run. Make one, and use it for every IR of that group, on any number of threads.
/// A clone shares the rules.
///
/// ```
/// # use kirin_fold::prelude::*;
/// let group = Group::new();
/// let mut ir = Ir::parse(&group, "%unused = builtin.unrealized_conversion_cast to i8")?;
/// Optimizer::new(&group).run(Pass::Dce, &mut ir)?;
/// assert_eq!(ir.root().children().count(), 0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Optimizer {
    pub(crate) group: Group,
    pub(crate) rules: Arc<RuleTable>,
    pub(crate) facts: Arc<FactTables>,
    demands: Arc<DemandTables>,
    pub(crate) budget: Budget,
    pub(crate) cost_model: Option<CostModel>,
    pub(crate) explains: bool,
    pub(crate) verifies: bool,
    pub(crate) draws: bool,
}

impl Optimizer {
    /// Gathers the rules of every dialect in `group`.
    pub fn new(group: &Group) -> Self {
        Self {
            group: group.clone(),
            rules: RuleTable::new(group).into(),
            facts: FactTables::new(group).into(),
            demands: DemandTables::new(group).into(),
            budget: Budget::default(),
            cost_model: None,
            explains: false,
            verifies: false,
            draws: false,
        }
    }

    /// Every rule, switched off or not. Those of one statement are in the order in which they are tried.
    pub fn rules(&self) -> &[Rule] {
        self.rules.rules.entries()
    }

    /// Those that are switched on and have a `Sibling`, and so answer for two statements at once.
    pub fn rules_with_several_roots(&self) -> impl Iterator<Item = &Rule> {
        self.rules.with_several_roots.iter().map(|&rule| &self.rules.rules[rule])
    }

    /// Runs these rules in place of those of the group's dialects and of folding by meanings. No dialect need list
    /// the set.
    #[must_use]
    pub fn with_rules(self, rules: &RuleSet) -> Self {
        Self { rules: RuleTable::of_sets(&self.group, &[*rules]).into(), ..self }
    }

    /// Switches off the rule with this full name, or all whose name is this before or after the `/`.
    pub fn without_rule(mut self, name: &str) -> Result<Self> {
        if Arc::make_mut(&mut self.rules).disable(|rule| rule.answers_to(name)) == 0 {
            return Err(Error::new(format!("there is no rule `{name}`")));
        }
        Ok(self)
    }

    /// Switches off each rule for which `keeps` is false.
    #[must_use]
    pub fn retain_rules(mut self, keeps: impl Fn(&Rule) -> bool) -> Self {
        Arc::make_mut(&mut self.rules).disable(|rule| !keeps(rule));
        self
    }

    /// How much work saturation may do.
    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// Sets how much work saturation may do.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Lets saturation and the superoptimizer minimize the sum of `cost` over the statements other than constants, in
    /// place of their number.
    #[must_use]
    pub fn with_cost_model(self, cost: impl Fn(&Candidate<'_>) -> u64 + Send + Sync + 'static) -> Self {
        Self { cost_model: Some(Arc::new(cost)), ..self }
    }

    /// Whether reports list every change; see [`Report::changes`](crate::Report::changes).
    #[must_use]
    pub fn with_explanations(self, explains: bool) -> Self {
        Self { explains, ..self }
    }

    /// Whether saturation draws the e-graphs of its first round; see [`Report::to_dot`](crate::Report::to_dot).
    #[must_use]
    pub fn with_drawings(self, draws: bool) -> Self {
        Self { draws, ..self }
    }

    /// Whether to verify the whole function after each rewrite, and blame the one that broke it. This is slow.
    #[must_use]
    pub fn with_rewrite_checks(self, verifies: bool) -> Self {
        Self { verifies, ..self }
    }

    /// The cost of the statements that `ir` stores itself. Only the order of two costs has a meaning under the
    /// default model.
    pub fn cost(&self, ir: &Ir) -> u128 {
        cost::of_ir(ir, self.cost_model.as_ref())
    }

    /// The cost of one statement, without what its regions hold. A constant has none.
    pub fn cost_of(&self, stmt: kirin_core::StmtRef<'_>) -> u128 {
        cost::of_stmt(stmt, self.cost_model.as_ref())
    }

    /// Whether [`Optimizer::with_cost_model`] has replaced the default cost.
    pub fn has_cost_model(&self) -> bool {
        self.cost_model.is_some()
    }

    /// An empty cache of the group's [facts](crate::Fact), for one IR.
    pub fn facts(&self) -> FactCache<'_> {
        FactCache::new(&self.facts)
    }

    /// Runs the sparse conditional dataflow solver on one function, whatever its arguments are and its callees give.
    pub fn dataflow(&self, ir: &Ir) -> Dataflow {
        solver::solve(ir, &self.facts)
    }

    /// Runs it on the functions of a module together, so that facts cross calls. Gives each function with its own.
    pub fn module_dataflow(&self, module: &Ir) -> Vec<(Stmt, Dataflow)> {
        solver::solve_module(module, &self.facts)
    }

    /// Works out which bits of each integer anything looks at. `walk` must be that of `ir`, and have no early uses.
    pub fn demanded_bits(&self, ir: &Ir, walk: &DominatorWalk) -> DemandedBits<'_> {
        DemandedBits::new(ir, walk, &self.demands, &self.facts())
    }
}

/// The table of a pass's own rules, for the group that it last ran in. Building one takes longer than running it on
/// a function.
#[derive(Default)]
pub(crate) struct RuleTableCache(Mutex<Option<(Group, Arc<RuleTable>)>>);

impl RuleTableCache {
    /// What [`Optimizer::with_rules`] gives. `rules` must be the same at every call.
    pub fn with_rules(&self, optimizer: &Optimizer, group: &Group, sets: &[RuleSet]) -> Optimizer {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(own, _)| !own.has_kinds_of(group));
        let (_, table) = last.get_or_insert_with(|| (group.clone(), RuleTable::of_sets(group, sets).into()));
        Optimizer { rules: table.clone(), ..optimizer.clone() }
    }
}
