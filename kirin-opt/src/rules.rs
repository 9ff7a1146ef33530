//! The flags that list and check rules.

use std::fmt::Display;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use kirin_core::{Group, Result};
use kirin_fold::{CheckReport, Checker, Optimizer, Outcome, PassRules, Rule, Verdict};

use crate::arguments::Arguments;
use crate::{Streams, Tool, output};

/// For the dialect or the pass that is called `name`; or else for all dialects, and all passes whose dialects are in
/// the group.
pub fn checkers(tool: &Tool, group: &Group, name: Option<&str>) -> Result<Vec<Checker>> {
    let shipped = kirin_dialects::passes();
    let has_shipped =
        ["arith", "bit", "scf", "affine"].iter().all(|dialect| group.dialect_names().any(|own| own == *dialect));
    let is_chosen = |pass: &str| match name {
        Some(name) => name == pass,
        None => has_shipped || !shipped.iter().any(|own| own.name() == pass),
    };
    let mut of_passes = Vec::new();
    for pass in tool.passes.iter().filter(|pass| is_chosen(pass.name())) {
        match pass.rules() {
            Some(PassRules::Set(rules)) => of_passes.push(Checker::new(group).with_rules(rules)),
            Some(PassRules::Lowering(conversion)) => of_passes.push(Checker::new(group).with_conversion(conversion)),
            _ => {}
        }
    }
    Ok(match name {
        None => [Checker::new(group)].into_iter().chain(of_passes).collect(),
        Some(name) if of_passes.is_empty() => vec![Checker::new(group).only_named(name)?],
        Some(_) => of_passes,
    })
}

/// Where verdicts go as they come.
pub trait Listener {
    /// The text of the next verdict in order.
    fn verdict(&mut self, text: &dyn Display);

    /// So many of `total` subjects are done.
    fn progress(&mut self, done: usize, total: usize);
}

/// Runs the tasks, on all cores unless that is turned off. `listener` hears of each outcome that `is_shown`, in order,
/// as soon as all before it are done.
pub fn run_all<T: Send + Display, R: FromIterator<T>>(
    arguments: &Arguments,
    tasks: Vec<impl Fn() -> T + Sync>,
    listener: &mut dyn Listener,
    is_shown: impl Fn(&T) -> bool,
) -> R {
    let workers = if arguments.mlir_disable_threading { 1 } else { rayon::current_num_threads() };
    let next = AtomicUsize::new(0);
    let mut outcomes: Vec<Option<T>> = tasks.iter().map(|_| None).collect();
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, workers) {
            // Tasks are taken in order, so that the first verdicts come first.
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let tasks = &tasks;
            scope.spawn(move || {
                for index in taken.take_while(|&index| index < tasks.len()) {
                    _ = sender.send((index, tasks[index]()));
                }
            });
        }
        let mut shown = 0;
        for (done, (index, outcome)) in (1..).zip(receiver) {
            outcomes[index] = Some(outcome);
            while let Some(Some(outcome)) = outcomes.get(shown) {
                if is_shown(outcome) {
                    listener.verdict(outcome);
                }
                shown += 1;
            }
            listener.progress(done, tasks.len());
        }
    });
    outcomes.into_iter().flatten().collect()
}

/// The end of the report of `--check-rules` or `--prove-rules`.
pub struct Summary {
    pub text: String,
    pub is_clean: bool,
}

pub fn check(arguments: &Arguments, checkers: &[Checker], listener: &mut dyn Listener) -> Summary {
    let tasks = checkers.iter().flat_map(Checker::tasks).collect();
    let is_shown = |verdict: &Verdict| arguments.explain || verdict.outcome() != Outcome::Passed;
    let report: CheckReport = run_all(arguments, tasks, listener, is_shown);
    Summary { text: report.summary(), is_clean: report.is_clean() }
}

/// Writes verdicts to standard output as they come, or keeps them for the output file. On a terminal it shows a count
/// below them.
pub struct Transcript<'a, 'b> {
    streams: &'a mut Streams<'b>,
    /// What is still to be written.
    pub text: String,
    is_kept: bool,
}

impl<'a, 'b> Transcript<'a, 'b> {
    pub fn new(arguments: &Arguments, streams: &'a mut Streams<'b>) -> Self {
        Self { streams, text: String::new(), is_kept: arguments.output.is_some() }
    }

    /// Puts `text` in place of the count.
    fn show(&mut self, text: &str) {
        if self.streams.is_terminal {
            _ = write!(self.streams.stderr, "\r\x1b[K{text}");
        }
    }
}

impl Listener for Transcript<'_, '_> {
    fn verdict(&mut self, text: &dyn Display) {
        self.show("");
        // What cannot be written now is kept, so that the last write reports the error.
        if !self.is_kept && output::write(None, self.streams.stdout, &format_args!("{text}\n")).is_err() {
            self.is_kept = true;
        }
        if self.is_kept {
            self.text += &format!("{text}\n");
        }
    }

    fn progress(&mut self, done: usize, total: usize) {
        self.show(&if done < total { format!("{done} of {total} done") } else { String::new() });
    }
}

pub fn rule_list(optimizer: &Optimizer) -> String {
    let mut rules: Vec<&Rule> = optimizer.rules().iter().collect();
    rules.sort_by_key(|rule| rule.name().split('/').next());
    let line = |rule: &Rule| {
        let exact = if rule.is_exact() { " exact" } else { "" };
        let explore = if rule.explores() { " explore" } else { "" };
        let rewrite = if rule.is_rewrite() { " rewrite" } else { "" };
        format!("{rule}{exact}{explore}{rewrite}\n")
    };
    rules.into_iter().map(line).collect()
}
