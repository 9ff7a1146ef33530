//! Finds the rules to which a chosen term is owed: those that added its nodes or united their classes, and in turn
//! those that let these match.

use std::collections::BTreeSet;

use egg::Id;
use kirin_core::Value;
use rustc_hash::FxHashSet;

use super::{Choice, Extractor};
use crate::driver::egraph::window::Window;
use crate::rule::set::RuleId;

/// Stands after every firing.
const NOW: u32 = u32::MAX;

impl Extractor<'_> {
    /// The rules behind giving each result of the root its choice, in the order in which they fired.
    pub(super) fn rules_behind(
        &self,
        choices: impl Iterator<Item = (Value, Choice)>,
        known: Option<u32>,
    ) -> Vec<RuleId> {
        let roots = choices.filter_map(|(result, choice)| Some((self.window.id_of(result)?, choice)));
        let mut firings = self.firings_in_term(roots.collect());
        firings.extend(known);
        let mut all = BTreeSet::new();
        while let Some(firing) = firings.pop() {
            if all.insert(firing) {
                add_premises(self.window, firing, &mut firings);
            }
        }
        let mut seen = FxHashSet::default();
        let rules = all.into_iter().map(|firing| self.window.history.rule(firing));
        rules.filter(|&rule| seen.insert(rule)).collect()
    }

    /// `pending` has the nodes whose values are wanted, each with what was chosen for its class.
    fn firings_in_term(&self, mut pending: Vec<(Id, Choice)>) -> Vec<u32> {
        let Window { egraph, snapshot, history, .. } = self.window;
        let mut firings = Vec::new();
        let mut seen = FxHashSet::default();
        let with_choice = |id: Id| (id, self.chosen(egraph.find(id).into()));
        while let Some((wanted, choice)) = pending.pop() {
            if !seen.insert(wanted) {
                continue;
            }
            // The node that stands in for `wanted`.
            let given = match choice {
                Choice::Existing(value) => self.window.id_of(value),
                Choice::Constant => self.window.constant_node(wanted),
                Choice::Refined { target, firing } => {
                    firings.push(firing);
                    pending.push(with_choice(target.into()));
                    history.matched(firing).first().copied()
                }
                Choice::Node(node) => {
                    let birth = snapshot.nodes[node].birth;
                    firings.extend(history.maker(birth));
                    pending.extend(egraph.id_to_node(birth).children.iter().map(|&child| with_choice(child)));
                    Some(birth)
                }
            };
            if let Some(given) = given {
                firings.extend(history.link(wanted, given, NOW));
            }
        }
        firings
    }
}

/// Adds the firings without which `firing` would not have matched.
fn add_premises(window: &Window, firing: u32, premises: &mut Vec<u32>) {
    let Window { egraph, history, .. } = window;
    let matched = history.matched(firing);
    premises.extend(matched.iter().filter_map(|&node| history.maker(node)));
    let operands = matched.iter().flat_map(|&node| &egraph.id_to_node(node).children).copied();
    let constants = operands.clone().filter_map(|operand| window.constant_node(operand));
    // The rule took those of these that share a class for one value.
    let seen: Vec<Id> = constants.chain(matched[1..].iter().copied()).chain(operands).collect();
    for &node in &seen {
        if let Some(&first) = seen.iter().find(|&&other| egraph.find(other) == egraph.find(node)) {
            premises.extend(history.link(node, first, firing));
        }
    }
}
