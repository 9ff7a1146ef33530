//! What a pass did.

use std::collections::BTreeMap;

use kirin_core::Location;

use crate::{Optimizer, StopReason};

/// What a pass did. A rule is named by its position in [`Optimizer::rules`].
#[derive(Clone, Debug, Default)]
pub struct Report {
    firings: Vec<u64>,
    changes: Vec<(usize, Location)>,
    pub(crate) stops: BTreeMap<StopReason, u64>,
    pub(crate) drawings: Vec<String>,
}

impl Report {
    /// Each rule that changed the IR, with how often. In saturation only what extraction chose is counted.
    pub fn firings(&self) -> impl Iterator<Item = (usize, u64)> {
        self.firings.iter().copied().enumerate().filter(|&(_, count)| count > 0)
    }

    /// Each change, in order: the rule, and the source of the statement that it changed.
    /// Empty without [`Optimizer::explain`].
    pub fn changes(&self) -> &[(usize, Location)] {
        &self.changes
    }

    /// Why saturation stopped, with the number of times that it did so for that reason.
    pub fn stop_reasons(&self) -> impl Iterator<Item = (StopReason, u64)> {
        self.stops.iter().map(|(&reason, &count)| (reason, count))
    }

    /// The e-graphs in Graphviz's language: a dotted box for each class, a dashed arrow for each refinement, and in
    /// green the nodes that extraction chose. Empty without [`Optimizer::draw`].
    pub fn to_dot(&self) -> String {
        crate::dot::graph(&self.drawings)
    }

    /// Adds what a later pass did, or the same pass in another function.
    pub fn append(&mut self, mut later: Report) {
        self.firings.resize(self.firings.len().max(later.firings.len()), 0);
        self.firings.iter_mut().zip(later.firings).for_each(|(count, more)| *count += more);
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
    pub(crate) fn record(&mut self, optimizer: &Optimizer, rule: u32, location: impl FnOnce() -> Location) {
        self.firings.resize(optimizer.rules.rules.len(), 0);
        self.firings[rule as usize] += 1;
        if optimizer.explains {
            self.changes.push((rule as usize, location()));
        }
    }
}
