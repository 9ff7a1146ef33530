//! What every pass is given: the rules of a group, and the options.

use std::sync::Arc;

use kirin_core::Group;

use crate::analysis::facts::FactTables;
use crate::rule::set::RuleTable;
use crate::run::budget::Budget;
use crate::run::cost::CostModel;

#[derive(Clone)]
pub(crate) struct Setup {
    pub group: Group,
    pub rules: Arc<RuleTable>,
    pub facts: Arc<FactTables>,
    pub budget: Budget,
    pub cost_model: Option<CostModel>,
    pub explains: bool,
    pub verifies: bool,
    pub draws: bool,
}

impl Setup {
    pub fn new(group: &Group) -> Self {
        Self {
            group: group.clone(),
            rules: RuleTable::new(group).into(),
            facts: FactTables::new(group).into(),
            budget: Budget::default(),
            cost_model: None,
            explains: false,
            verifies: false,
            draws: false,
        }
    }
}
