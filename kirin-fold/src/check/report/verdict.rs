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
    /// Whether it is about a statement that cannot be run, which is no failure.
    is_excused: bool,
}

impl Verdict {
    pub(in crate::check) fn new(subject: String, outcome: Outcome, detail: String) -> Self {
        Self { subject, outcome, detail, is_excused: false }
    }

    /// The verdict of `another` test, if only that one could judge.
    pub(in crate::check) fn or_else(self, another: impl FnOnce() -> Self) -> Self {
        if self.outcome != Outcome::Unchecked {
            return self;
        }
        let other = another();
        if other.outcome == Outcome::Unchecked { self } else { other }
    }

    /// Makes it no failure that the subject is unchecked.
    pub(in crate::check) fn excused_if(self, has_excuse: bool) -> Self {
        Self { is_excused: has_excuse && self.outcome == Outcome::Unchecked, ..self }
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

    /// The smallest counterexample that was found, or why the subject is unchecked or shadowed. If it passed, what it
    /// answered on: the ranks, the types, and how many values of attributes.
    pub fn detail(&self) -> &str {
        &self.detail
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { subject, detail, .. } = self;
        match self.outcome {
            Outcome::Passed if detail.is_empty() => write!(f, "passed: {subject}"),
            Outcome::Passed => write!(f, "passed: {subject}: {detail}"),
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

    /// The rewrites of statements that cannot be run, and the meanings on buffers that have no samples. They are not
    /// among the verdicts, and are no failure.
    pub fn untested(&self) -> &[Verdict] {
        &self.untested
    }

    /// Whether nothing is wrong and nothing is unchecked.
    pub fn is_clean(&self) -> bool {
        self.count(Outcome::Wrong) + self.count(Outcome::Unchecked) == 0
    }

    /// The count that its text ends with.
    pub fn summary(&self) -> String {
        let wrong = self.count(Outcome::Wrong);
        let unchecked = self.count(Outcome::Unchecked);
        format!("{} passed, {wrong} wrong, {unchecked} unchecked", self.judged.len() - wrong - unchecked)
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
        f.write_str(&self.summary())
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
