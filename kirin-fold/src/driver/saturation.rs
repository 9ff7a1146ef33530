//! The options of a round of equality saturation. The round itself is in `egraph/`, which the feature `saturate` adds.

use kirin_core::{Ir, Result, StmtRef};

#[cfg(feature = "saturate")]
use super::egraph::run_round;
use crate::analysis::cfg::DominatorWalk;
use crate::analysis::dataflow::solver::Dataflow;
use crate::rule::set::RuleId;
use crate::{Optimizer, Report, Rule};

/// The e-graph driver, as a pass calls it: one round of equality saturation and extraction.
///
/// It works a window of statements at a time, so that time and memory grow linearly. The IR never gets costlier.
#[derive(Clone, Debug)]
pub struct Saturation<'a> {
    pub(super) optimizer: &'a Optimizer,
    pub(super) seeds: Option<&'a Dataflow>,
    /// If there are any, no other exploring rules run.
    pub(super) only_exploring: Vec<RuleId>,
    pub(super) has_single_roots: bool,
    pub(super) is_simplified: bool,
    pub(super) draws: bool,
}

impl<'a> Saturation<'a> {
    /// A driver for all the folds of `optimizer`, within its [`Budget`](crate::Budget).
    pub fn new(optimizer: &'a Optimizer) -> Self {
        Self {
            optimizer,
            seeds: None,
            only_exploring: Vec::new(),
            has_single_roots: false,
            is_simplified: false,
            draws: optimizer.draws,
        }
    }

    /// Whether `stmt` takes part, as it does if it may be computed anywhere that its operands allow.
    #[inline]
    pub fn takes(stmt: StmtRef<'_>) -> bool {
        !(stmt.has_structure() || stmt.is_constant() || stmt.is_terminator() || stmt.results().is_empty())
            && stmt.is_speculatable()
    }

    /// Seeds the facts of the e-graph's leaves with those of the dataflow solver.
    #[must_use]
    pub fn with_facts(self, facts: &'a Dataflow) -> Self {
        Self { seeds: Some(facts), ..self }
    }

    /// Gives the whole node budget to these exploring folds, and runs no other that explores. With none, all share it.
    #[must_use]
    pub fn with_only_exploring(self, rules: &[Rule]) -> Self {
        Self { only_exploring: rules.iter().map(|rule| rule.index).collect(), ..self }
    }

    /// Runs no rule that has several roots.
    #[must_use]
    pub fn with_single_roots(self) -> Self {
        Self { has_single_roots: true, ..self }
    }

    /// Takes it that the greedy driver has just run, and so does not repeat its attempts on the statements as
    /// they stand.
    #[must_use]
    pub fn with_simplified_input(self) -> Self {
        Self { is_simplified: true, ..self }
    }

    /// Draws no e-graph, whatever [`Optimizer::with_drawings`] says.
    #[must_use]
    pub fn without_drawings(self) -> Self {
        Self { draws: false, ..self }
    }

    /// Saturates and extracts the statements of `walk`, which must be that of `ir` as it is. Tells whether
    /// anything changed.
    ///
    /// It fails without the feature `saturate`.
    pub fn run(&self, ir: &mut Ir, walk: &DominatorWalk, report: &mut Report) -> Result<bool> {
        run_round(self, ir, walk, report)
    }
}

#[cfg(not(feature = "saturate"))]
fn run_round(_: &Saturation<'_>, _: &mut Ir, _: &DominatorWalk, _: &mut Report) -> Result<bool> {
    let message = "this program was built without the `saturate` feature of kirin-fold, which is on by default";
    Err(kirin_core::Error::new(message))
}
