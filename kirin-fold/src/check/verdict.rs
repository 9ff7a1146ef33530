//! What the checker found.

use std::fmt;

/// How the test of one subject came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// No input showed it wrong.
    Passed,
    /// It passed, but an earlier rule answered on every input that it did, so the greedy driver may never reach it.
    Shadowed,
    /// No input was found on which it could be judged.
    Unchecked,
    /// An input showed it wrong.
    Wrong,
}

/// The outcome for one rule, meaning or transfer function.
#[derive(Clone, Debug)]
pub struct Verdict {
    subject: String,
    outcome: Outcome,
    detail: String,
    /// Whether it is about a rewrite or a statement on memory that could not be tested, which is no failure.
    pub(super) is_excused: bool,
}

impl Verdict {
    pub(super) fn new(subject: String, outcome: Outcome, detail: String) -> Self {
        Self { subject, outcome, detail, is_excused: false }
    }

    /// What was tested: its name, and its `file:line` if it has one.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// The subject without its place in the source: `arith.addi/zero`, say.
    pub fn name(&self) -> &str {
        self.subject.split_once(" (").map_or(&self.subject, |(name, _)| name)
    }

    /// How it came out.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The smallest counterexample that was found, or why the subject is unchecked or shadowed.
    pub fn detail(&self) -> &str {
        &self.detail
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { subject, detail, .. } = self;
        match self.outcome {
            Outcome::Passed => write!(f, "passed: {subject}"),
            Outcome::Shadowed => write!(f, "note: {subject}: {detail}"),
            Outcome::Unchecked if self.is_excused => write!(f, "untested: {subject}: {detail}"),
            Outcome::Unchecked => write!(f, "unchecked: {subject}: {detail}"),
            Outcome::Wrong => write!(f, "wrong: {subject}: {detail}"),
        }
    }
}

/// All the verdicts. It displays those that did not simply pass, and a count.
#[derive(Clone)]
pub struct CheckReport {
    judged: Vec<Verdict>,
    untested: Vec<Verdict>,
}

impl CheckReport {
    /// One verdict for each subject.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.judged
    }

    /// The rewrites and the statements on memory that could not be tested. They are not among the verdicts, and are no failure.
    pub fn untested(&self) -> &[Verdict] {
        &self.untested
    }

    /// Whether nothing is wrong and nothing is unchecked.
    pub fn is_clean(&self) -> bool {
        self.count(Outcome::Wrong) + self.count(Outcome::Unchecked) == 0
    }

    fn count(&self, outcome: Outcome) -> usize {
        self.judged.iter().filter(|verdict| verdict.outcome == outcome).count()
    }
}

impl FromIterator<Verdict> for CheckReport {
    fn from_iter<I: IntoIterator<Item = Verdict>>(verdicts: I) -> Self {
        let (untested, judged) = verdicts.into_iter().partition(|verdict| verdict.is_excused);
        Self { judged, untested }
    }
}

impl fmt::Display for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for verdict in self.untested.iter().chain(&self.judged) {
            if verdict.outcome != Outcome::Passed {
                writeln!(f, "{verdict}")?;
            }
        }
        let wrong = self.count(Outcome::Wrong);
        let unchecked = self.count(Outcome::Unchecked);
        write!(f, "{} passed, {wrong} wrong, {unchecked} unchecked", self.judged.len() - wrong - unchecked)
    }
}

// `unwrap` shows `Debug`.
impl fmt::Debug for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for CheckReport {}

impl From<CheckReport> for kirin_core::Error {
    fn from(report: CheckReport) -> Self {
        Self::new(format!("the rule check failed\n{report}"))
    }
}
