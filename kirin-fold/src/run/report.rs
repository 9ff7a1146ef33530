//! What a pass did.

use std::collections::BTreeMap;

use kirin_core::Location;

use crate::{Rule, StopReason};

/// What a pass did.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// In the order of the rules.
    firings: Vec<(Rule, u64)>,
    changes: Vec<(Rule, Location)>,
    pub(crate) stops: BTreeMap<StopReason, u64>,
    pub(crate) drawings: Vec<String>,
}

impl Report {
    /// Each rule that changed the IR, with how often. In saturation only what led to the extracted program is counted.
    pub fn firings(&self) -> impl Iterator<Item = (&Rule, u64)> {
        self.firings.iter().map(|(rule, count)| (rule, *count))
    }

    /// Each change, in order: the rule, and the source of the statement that it changed.
    /// Empty without [`Optimizer::with_explanations`](crate::Optimizer::with_explanations).
    pub fn changes(&self) -> impl Iterator<Item = (&Rule, &Location)> {
        self.changes.iter().map(|(rule, location)| (rule, location))
    }

    /// Why saturation stopped, with the number of times that it did so for that reason.
    pub fn stop_reasons(&self) -> impl Iterator<Item = (StopReason, u64)> {
        self.stops.iter().map(|(&reason, &count)| (reason, count))
    }

    /// The e-graphs in Graphviz's language: a dotted box for each class, a dashed arrow for each refinement, and in
    /// green the nodes that extraction chose. Empty without
    /// [`Optimizer::with_drawings`](crate::Optimizer::with_drawings).
    pub fn to_dot(&self) -> String {
        crate::run::dot::graph(&self.drawings)
    }

    /// Adds what a later pass did, or the same pass in another function.
    pub fn append(&mut self, mut later: Report) {
        later.firings.iter().for_each(|(rule, count)| self.count(rule, *count));
        self.changes.append(&mut later.changes);
        later.stops.into_iter().for_each(|(reason, count)| *self.stops.entry(reason).or_default() += count);
        self.drawings.append(&mut later.drawings);
    }

    /// Keeps only what is true of a round that was undone.
    pub(crate) fn forget_changes(&mut self) {
        self.firings.clear();
        self.changes.clear();
    }

    #[inline]
    fn count(&mut self, rule: &Rule, firings: u64) {
        // The names tell apart the rules of different optimizers.
        let by_name = |a: &str, b: &str| if std::ptr::eq(a, b) { std::cmp::Ordering::Equal } else { a.cmp(b) };
        match self
            .firings
            .binary_search_by(|(own, _)| own.index.cmp(&rule.index).then_with(|| by_name(own.name(), rule.name())))
        {
            Ok(position) => self.firings[position].1 += firings,
            Err(position) => self.firings.insert(position, (rule.clone(), firings)),
        }
    }

    /// Notes a firing; with a `location`, as a change too.
    #[inline]
    pub(crate) fn record(&mut self, rule: &Rule, location: Option<Location>) {
        self.count(rule, 1);
        self.changes.extend(location.map(|location| (rule.clone(), location)));
    }
}
