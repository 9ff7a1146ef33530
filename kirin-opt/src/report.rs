//! `--explain`, `--stats` and `--list-rules`.

use std::cmp::Reverse;
use std::time::Duration;

use kirin_fold::{Optimizer, Pass, Report, Rule};

use crate::arguments::PASSES;

/// What one pass of the command line did, over all functions.
#[derive(Clone)]
pub struct PassReport {
    pub pass: Pass,
    pub report: Report,
    /// Summed over the threads.
    pub time: Duration,
}

impl PassReport {
    fn name(&self) -> &'static str {
        PASSES.iter().find(|(pass, ..)| *pass == self.pass).map_or("", |(_, name, _)| name)
    }
}

pub fn explanation(passes: &[PassReport]) -> String {
    let changes = passes.iter().flat_map(|pass| pass.report.changes().map(move |change| (pass.name(), change)));
    changes.map(|(pass, (rule, location))| format!("{location}: {pass}: {rule}\n")).collect()
}

pub fn statistics(passes: &[PassReport]) -> String {
    let mut text = String::new();
    for pass in passes {
        text += &format!("{}: {:.3} ms\n", pass.name(), pass.time.as_secs_f64() * 1e3);
        text.extend(pass.report.stop_reasons().map(|(reason, count)| format!("{count:>9}  stopped: {reason}\n")));
        let mut firings: Vec<(&Rule, u64)> = pass.report.firings().collect();
        firings.sort_by_key(|&(_, count)| Reverse(count));
        text.extend(firings.into_iter().map(|(rule, count)| format!("{count:>9}  {}\n", rule.name())));
    }
    text
}

pub fn rule_list(optimizer: &Optimizer) -> String {
    let mut rules: Vec<&Rule> = optimizer.rules().iter().collect();
    rules.sort_by_key(|rule| rule.name().split('/').next());
    let line = |rule: &Rule| {
        let marks = [(rule.is_exact(), " exact"), (rule.explores(), " explore"), (rule.is_rewrite(), " rewrite")];
        format!("{rule}{}\n", marks.into_iter().filter_map(|(has, mark)| has.then_some(mark)).collect::<String>())
    };
    rules.into_iter().map(line).collect()
}
