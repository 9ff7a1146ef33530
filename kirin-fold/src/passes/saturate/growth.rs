//! Under a user's cost model, lets the budget follow the gain.
//!
//! The default budget suits scalar code, where a wider search seldom finds more. A model may price one rewrite of a
//! tensor graph at millions, and that one may lie several steps away. So rounds go on while the cost falls. They start
//! with half the largest budget, since a search that saturates stops by itself, and small ones would only repeat each
//! other. The other half is added after a round that was cut short and gained little. If that then gains, the budget is
//! what holds the search back.
//!
//! Budgets are multiples of an e-graph's size, so time stays linear.

use super::scheduler::{Schedule, WORTHWHILE_SHARE};
use crate::{Budget, Report, StopReason};

pub(super) struct GrowingBudget {
    base: Budget,
    scale: usize,
    /// Whether a round has gained with the largest budget, and was cut short by it.
    has_gained_at_limit: bool,
}

impl GrowingBudget {
    pub fn new(base: Budget) -> Self {
        Self { base, scale: (base.growth / 2).max(1), has_gained_at_limit: false }
    }
}

impl Schedule for GrowingBudget {
    fn most_rounds(&self) -> usize {
        self.base.rounds.saturating_mul(self.base.growth.max(1))
    }

    fn budget(&self, round: usize) -> Budget {
        let mut budget = self.base;
        // The cuts between windows move, so that none hides the same statements from each other in every round.
        budget.window -= round % 3 * (budget.window / 7);
        for limit in [&mut budget.nodes, &mut budget.matches, &mut budget.iterations] {
            *limit = limit.saturating_mul(self.scale);
        }
        budget
    }

    fn plan_next_round(&mut self, round: &Report, cost_before: u128, cost_after: u128) -> bool {
        let has_gained = cost_after < cost_before;
        let is_cut_short = round.stop_reasons().any(|(reason, _)| reason != StopReason::Saturated);
        let may_grow = is_cut_short && self.scale < self.base.growth;
        if has_gained {
            self.has_gained_at_limit = is_cut_short && !may_grow;
        }
        self.has_gained_at_limit &= is_cut_short;
        // After a round that saves much, the same budget will do for the next.
        if may_grow && cost_before - cost_after <= cost_before / WORTHWHILE_SHARE {
            self.scale = self.base.growth;
        }
        has_gained || may_grow
    }

    fn has_held_back(&self) -> bool {
        self.has_gained_at_limit
    }
}
