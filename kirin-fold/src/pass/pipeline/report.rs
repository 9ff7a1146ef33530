//! What a pipeline did.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use kirin_core::{Error, Location};

use crate::Report;

/// What each pass of a pipeline did, and the warnings and remarks of them all.
#[derive(Clone, Debug, Default)]
pub struct PipelineReport {
    pub(super) passes: Vec<PassReport>,
    pub(super) diagnostics: Vec<Error>,
}

/// What one pass did, over all the functions.
#[derive(Clone, Debug, Default)]
pub struct PassReport {
    pub(super) name: String,
    pub(super) time: Duration,
    pub(super) rules: Report,
    pub(super) counts: BTreeMap<&'static str, u64>,
    pub(super) changes: Vec<(&'static str, Location)>,
    /// These are reported once, however many functions the pass ran on.
    pub(super) option_warnings: BTreeSet<String>,
}

impl PassReport {
    /// The name of the pass.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How long it took, summed over all threads.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// The rules that fired.
    pub fn rules(&self) -> &Report {
        &self.rules
    }

    /// How often it called [`PassContext::changed`](crate::PassContext::changed) with each kind.
    pub fn counts(&self) -> impl Iterator<Item = (&str, u64)> {
        self.counts.iter().map(|(&what, &count)| (what, count))
    }
}

impl PipelineReport {
    /// One report for each pass, in order.
    pub fn passes(&self) -> &[PassReport] {
        &self.passes
    }

    /// The warnings and remarks.
    pub fn diagnostics(&self) -> &[Error] {
        &self.diagnostics
    }

    /// A line for each change, as `--explain` writes it. There are none without
    /// [`Optimizer::with_explanations`](crate::Optimizer::with_explanations).
    pub fn explanation(&self) -> String {
        let mut text = String::new();
        for PassReport { name, rules, changes, .. } in &self.passes {
            text.extend(rules.changes().map(|(rule, location)| format!("{location}: {name}: {rule}\n")));
            text.extend(changes.iter().map(|(what, location)| format!("{location}: {name}: {what}\n")));
        }
        text
    }

    /// The time and the counts of each pass, as `--stats` writes them.
    pub fn statistics(&self) -> String {
        let mut text = String::new();
        for pass in &self.passes {
            text += &format!("{}: {:.3} ms\n", pass.name, pass.time.as_secs_f64() * 1e3);
            text.extend(pass.rules.stop_reasons().map(|(reason, count)| format!("{count:>9}  stopped: {reason}\n")));
            let mut counts: Vec<_> =
                pass.rules.firings().map(|(rule, count)| (rule.name(), count)).chain(pass.counts()).collect();
            counts.sort_by_key(|&(_, count)| Reverse(count));
            text.extend(counts.into_iter().map(|(what, count)| format!("{count:>9}  {what}\n")));
        }
        text
    }

    /// Adds the report of the same passes on other functions.
    pub(super) fn merge(&mut self, other: Self) {
        for (own, other) in self.passes.iter_mut().zip(other.passes) {
            own.time += other.time;
            own.rules.append(other.rules);
            own.changes.extend(other.changes);
            own.option_warnings.extend(other.option_warnings);
            other.counts.into_iter().for_each(|(what, count)| *own.counts.entry(what).or_default() += count);
        }
        self.diagnostics.extend(other.diagnostics);
    }
}
