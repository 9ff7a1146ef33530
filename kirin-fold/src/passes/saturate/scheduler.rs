//! Decides whether saturation takes another round, and with which budget and exploring rules.

use crate::{Budget, Report, Rule, StopReason};

/// After a round that saves less than one part in this many, another costs as much again and finds next to nothing.
pub(super) const WORTHWHILE_SHARE: u128 = 16;

/// The same before a round with only the exploring rules that lowered the cost, which is cheaper.
const NARROWED_SHARE: u128 = 64;

pub(super) trait Schedule {
    fn most_rounds(&self) -> usize;

    /// That of the round with this number.
    fn budget(&self, round: usize) -> Budget;

    /// The only exploring rules that the next round may run; all may if there are none.
    fn rules(&self) -> &[Rule] {
        &[]
    }

    /// Takes note of a round, and tells whether another is worth its time.
    fn plan_next_round(&mut self, round: &Report, cost_before: u128, cost_after: u128) -> bool;

    /// Whether the user should hear that a larger budget might have found more.
    fn has_held_back(&self) -> bool {
        false
    }
}

/// The schedule under the default cost. It keeps useless rules from crowding out useful ones.
///
/// Exploring rules share the node budget. So a rule that would go on saving can be stopped by others that fill the
/// e-graph and never win. When a round runs out of nodes and gains little, the next gives the whole budget to the rules
/// that lowered the cost.
pub(super) struct RuleScheduler {
    budget: Budget,
    narrowed_to: Vec<Rule>,
}

impl RuleScheduler {
    pub fn new(budget: Budget) -> Self {
        Self { budget, narrowed_to: Vec::new() }
    }
}

impl Schedule for RuleScheduler {
    fn most_rounds(&self) -> usize {
        self.budget.rounds
    }

    fn budget(&self, _: usize) -> Budget {
        self.budget
    }

    fn rules(&self) -> &[Rule] {
        &self.narrowed_to
    }

    fn plan_next_round(&mut self, round: &Report, cost_before: u128, cost_after: u128) -> bool {
        let saves_part = |share: u128| cost_after < cost_before - cost_before / share;
        let was_narrowed = !self.narrowed_to.is_empty();
        let ran_out_of_nodes = round.stop_reasons().any(|(reason, _)| reason == StopReason::Nodes);

        self.narrowed_to.clear();
        if ran_out_of_nodes && (was_narrowed || !saves_part(WORTHWHILE_SHARE)) {
            let fired = round.firings().map(|(rule, _)| rule);
            self.narrowed_to.extend(fired.filter(|rule| rule.explores() && !rule.is_rewrite()).cloned());
        }
        if saves_part(WORTHWHILE_SHARE) {
            return true;
        }
        !self.narrowed_to.is_empty() && saves_part(NARROWED_SHARE)
    }
}
