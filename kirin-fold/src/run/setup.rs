//! What every pass is given: the rules of a group, and the options.

use std::sync::Arc;

use kirin_core::Group;

use crate::analysis::demand::DemandTables;
use crate::analysis::facts::FactTables;
use crate::rule::set::RuleTable;
use crate::run::budget::Budget;
use crate::run::cost::CostModel;

#[derive(Clone)]
pub(crate) struct Setup {
    pub group: Group,
    pub rules: Arc<RuleTable>,
    pub facts: Arc<FactTables>,
    pub demands: Arc<DemandTables>,
    /// Those of the module whose functions are being optimized.
    pub callees: Arc<crate::analysis::memory::callees::Callees>,
    pub budget: Budget,
    pub cost_model: Option<CostModel>,
    pub explains: bool,
    pub verifies: bool,
    pub draws: bool,
    /// Whether the greedy driver leaves the arguments of blocks alone, dead and redundant ones too.
    pub keeps_block_arguments: bool,
}

impl Setup {
    pub fn new(group: &Group) -> Self {
        Self {
            group: group.clone(),
            rules: RuleTable::new(group).into(),
            facts: FactTables::new(group).into(),
            demands: DemandTables::new(group).into(),
            callees: Arc::default(),
            budget: Budget::default(),
            cost_model: None,
            explains: false,
            verifies: false,
            draws: false,
            keeps_block_arguments: false,
        }
    }
}
