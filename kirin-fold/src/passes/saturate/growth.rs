//! Under a user's cost model, lets the budget follow the gain.
//!
//! The default budget suits scalar code, where a wider search seldom finds more. A model may price one rewrite of a tensor graph at
//! millions, and that one may lie several steps away. So rounds go on while the cost falls, and the budget doubles after each
//! that it cut short and that gained little. Budgets are multiples of an e-graph's size, so time stays linear.

use crate::{Budget, Report, StopReason};

/// After a round that saves more than one part in this many, the same budget will do for the next.
const LARGE_SHARE: u128 = 16;

pub(super) struct GrowingBudget {
    base: Budget,
    scale: usize,
    /// Whether a round has gained with the largest budget, and was cut short by it.
    has_gained_at_limit: bool,
}

impl GrowingBudget {
    pub fn new(base: Budget) -> Self {
        Self { base, scale: 1, has_gained_at_limit: false }
    }

    pub fn most_rounds(&self) -> usize {
        self.base.rounds.saturating_mul(self.base.growth.max(1))
    }

    /// That of the round with this number.
    pub fn budget(&self, round: usize) -> Budget {
        let mut budget = self.base;
        // The cuts between windows move, so that none hides the same statements from each other in every round.
        budget.window -= round % 3 * (budget.window / 7);
        for limit in [&mut budget.nodes, &mut budget.matches, &mut budget.iterations] {
            *limit = limit.saturating_mul(self.scale);
        }
        budget
    }

    /// Takes note of a round, and tells whether another is worth its time.
    pub fn plan_next_round(&mut self, round: &Report, cost_before: u128, cost_after: u128) -> bool {
        let has_gained = cost_after < cost_before;
        let is_cut_short = round.stop_reasons().any(|(reason, _)| reason != StopReason::Saturated);
        let may_grow = is_cut_short && self.scale < self.base.growth;
        if has_gained {
            self.has_gained_at_limit = is_cut_short && !may_grow;
        }
        self.has_gained_at_limit &= is_cut_short;
        if may_grow && cost_before - cost_after <= cost_before / LARGE_SHARE {
            self.scale = self.scale.saturating_mul(2).min(self.base.growth);
        }
        has_gained || may_grow
    }

    /// Whether a larger budget might have found more.
    pub fn has_held_back(&self) -> bool {
        self.has_gained_at_limit
    }
}
