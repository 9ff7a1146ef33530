//! What a driver, a pass or a pipeline did.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use kirin_core::{Error, Location};

use crate::{Rule, StopReason};

/// What a driver, a pass or a pipeline did. A pipeline's is the sum of those of its [passes](Report::passes).
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub(crate) name: String,
    pub(crate) time: Duration,
    /// In the order of the rules.
    firings: Vec<(Rule, u64)>,
    changes: Vec<(Rule, Location)>,
    /// The changes that no rule made, by kind.
    counts: BTreeMap<&'static str, u64>,
    edits: Vec<(String, Location)>,
    stops: BTreeMap<StopReason, u64>,
    pub(crate) drawings: Vec<String>,
    /// These are reported once, however many functions the pass ran on.
    pub(crate) option_warnings: BTreeSet<String>,
    pub(crate) diagnostics: Vec<Error>,
    pub(crate) passes: Vec<Report>,
}

impl Report {
    /// The name of the pass, if it is one of [`Report::passes`].
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How long the passes took, summed over all threads.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// One report for each pass of a pipeline, in order.
    pub fn passes(&self) -> &[Report] {
        &self.passes
    }

    /// The warnings and remarks.
    pub fn diagnostics(&self) -> &[Error] {
        &self.diagnostics
    }

    /// Each rule that changed the IR, with how often. In saturation only what led to the extracted program is counted.
    pub fn firings(&self) -> impl Iterator<Item = (&Rule, u64)> {
        self.firings.iter().map(|(rule, count)| (rule, *count))
    }

    /// Each change, in order: the rule, and the source of the statement that it changed.
    /// Empty without [`Optimizer::with_explanations`](crate::Optimizer::with_explanations).
    pub fn changes(&self) -> impl Iterator<Item = (&Rule, &Location)> {
        self.changes.iter().map(|(rule, location)| (rule, location))
    }

    /// How often [`PassContext::changed`](crate::PassContext::changed) was called with each kind.
    pub fn counts(&self) -> impl Iterator<Item = (&str, u64)> {
        self.counts.iter().map(|(&what, &count)| (what, count))
    }

    /// Why saturation stopped, with the number of times that it did so for that reason.
    pub fn stop_reasons(&self) -> impl Iterator<Item = (StopReason, u64)> {
        self.stops.iter().map(|(&reason, &count)| (reason, count))
    }

    /// The e-graphs in Graphviz's language: a dotted box for each class, a dashed arrow for each refinement, and in
    /// green the nodes that extraction chose. Empty without
    /// [`Optimizer::with_drawings`](crate::Optimizer::with_drawings).
    pub fn to_dot(&self) -> String {
        super::dot::graph(&self.drawings)
    }

    /// A line for each change of each pass, as `--explain` writes it. There are none without
    /// [`Optimizer::with_explanations`](crate::Optimizer::with_explanations).
    pub fn explanation(&self) -> String {
        let mut text = String::new();
        for pass in &self.passes {
            for (rule, location) in &pass.changes {
                text += &format!("{location}: {}: {rule}\n", pass.name);
            }
            for (what, location) in &pass.edits {
                text += &format!("{location}: {}: {what}\n", pass.name);
            }
        }
        text
    }

    /// The time and the counts of each pass, as `--stats` writes them.
    pub fn statistics(&self) -> String {
        let mut text = String::new();
        for pass in &self.passes {
            text += &format!("{}: {:.3} ms\n", pass.name, pass.time.as_secs_f64() * 1e3);
            for (reason, count) in pass.stop_reasons() {
                text += &format!("{count:>9}  stopped: {reason}\n");
            }
            let firings = pass.firings().map(|(rule, count)| (rule.name(), count));
            let mut counts: Vec<(&str, u64)> = firings.chain(pass.counts()).collect();
            counts.sort_by_key(|&(_, count)| Reverse(count));
            for (what, count) in counts {
                text += &format!("{count:>9}  {what}\n");
            }
        }
        text
    }

    /// Adds what was done later, or in another function.
    pub fn append(&mut self, later: Report) {
        self.time += later.time;
        for (rule, count) in &later.firings {
            self.count(rule, *count);
        }
        for (what, count) in later.counts {
            *self.counts.entry(what).or_default() += count;
        }
        for (reason, count) in later.stops {
            *self.stops.entry(reason).or_default() += count;
        }
        self.changes.extend(later.changes);
        self.edits.extend(later.edits);
        self.drawings.extend(later.drawings);
        self.option_warnings.extend(later.option_warnings);
        self.diagnostics.extend(later.diagnostics);
        self.passes.extend(later.passes);
    }

    /// Forgets the rules that fired, because their changes were undone.
    pub fn forget_changes(&mut self) {
        self.firings.clear();
        self.changes.clear();
    }

    /// Notes that saturation stopped.
    pub fn record_stop(&mut self, reason: StopReason) {
        *self.stops.entry(reason).or_default() += 1;
    }

    /// Notes a firing; with a `location`, as a change too.
    #[inline]
    pub(crate) fn record(&mut self, rule: &Rule, location: Option<Location>) {
        self.count(rule, 1);
        if let Some(location) = location {
            self.changes.push((rule.clone(), location));
        }
    }

    /// The same, for a change that no rule made.
    pub(crate) fn record_edit(&mut self, what: &'static str, explained: Option<(String, Location)>) {
        *self.counts.entry(what).or_default() += 1;
        self.edits.extend(explained);
    }

    #[inline]
    fn count(&mut self, rule: &Rule, firings: u64) {
        // The rules of different optimizers share indices, and their names tell them apart.
        let mut position = self.firings.partition_point(|(own, _)| own.index < rule.index);
        while let Some((own, count)) = self.firings.get_mut(position)
            && own.index == rule.index
        {
            if std::ptr::eq(own.name(), rule.name()) || own.name() == rule.name() {
                *count += firings;
                return;
            }
            position += 1;
        }
        self.firings.insert(position, (rule.clone(), firings));
    }
}
