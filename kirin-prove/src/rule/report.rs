//! What was shown, and no more.

use std::fmt;

use kirin_core::{Error, Result, Type};
use kirin_fold::__prover::Limits;
use kirin_fold::{Outcome, Verdict};

use super::search::Obstacle;

/// What was shown of one rule, meaning or transfer function.
#[derive(Clone)]
pub struct Proof {
    pub(super) test: Verdict,
    is_fold: bool,
    pub(super) proved: Vec<Type>,
    pub(super) unproved: Vec<(Type, Obstacle)>,
    pub(super) limits: Limits,
    /// Why it is proved at no width at all.
    excuse: Option<&'static str>,
    counterexample: Option<String>,
}

/// The types, with runs of widths as `i1 to i8`.
fn listed<'a>(types: impl IntoIterator<Item = &'a Type>) -> String {
    let types: Vec<&Type> = types.into_iter().collect();
    let runs = types
        .chunk_by(|a, b| a.int_width().is_some_and(|width| **a == Type::int(width) && **b == Type::int(width + 1)));
    let run = |run: &[&Type]| match run {
        [first, _, .., last] => format!("{first} to {last}"),
        few => few.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "),
    };
    runs.map(run).collect::<Vec<_>>().join(", ")
}

impl Proof {
    pub(super) fn new(test: Verdict, is_fold: bool) -> Self {
        let counterexample = if test.outcome() == Outcome::Wrong { Some(test.detail().to_owned()) } else { None };
        Self {
            test,
            is_fold,
            proved: Vec::new(),
            unproved: Vec::new(),
            limits: Limits::default(),
            excuse: None,
            counterexample,
        }
    }

    pub(super) fn without_proof(self, excuse: &'static str) -> Self {
        Self { excuse: Some(excuse), proved: Vec::new(), unproved: Vec::new(), ..self }
    }

    pub(super) fn refuted(self, counterexample: String) -> Self {
        Self { counterexample: Some(counterexample), proved: Vec::new(), ..self }
    }

    /// What it is about, such as `arith.addi/zero`.
    pub fn name(&self) -> &str {
        self.test.name()
    }

    /// Whether it is proved for scalars of this width, on the shapes that its text names.
    pub fn is_proved_at(&self, width: u32) -> bool {
        self.proved.contains(&Type::int(width))
    }

    /// What shows it to be wrong: a run with plain values.
    pub fn counterexample(&self) -> Option<&str> {
        self.counterexample.as_deref()
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.test.subject())?;
        if let Some(counterexample) = &self.counterexample {
            return write!(f, "refuted: {}", counterexample.trim_end());
        }
        if !self.proved.is_empty() {
            let Limits { variadic, sampled, joined, .. } = self.limits;
            write!(f, "proved for scalars at {}", listed(&self.proved))?;
            if let Some(most) = variadic {
                write!(f, ", with up to {most} further operands in a list")?;
            }
            if let Some(name) = sampled {
                write!(f, ", for the samples of attributes such as `{name}`")?;
            }
            if let Some(name) = joined {
                write!(f, ", where `{name}` is unknown or joins three values")?;
            }
            f.write_str("; ")?;
        }
        for group in self.unproved.chunk_by(|a, b| a.1 == b.1) {
            let reason = if let Obstacle::Other(reason) = &group[0].1 { reason } else { "budget" };
            write!(f, "not proved at {} ({reason}); ", listed(group.iter().map(|(ty, _)| ty)))?;
        }
        if let Some(excuse) = self.excuse {
            write!(f, "not proved ({excuse}); ")?;
        }
        match self.test.outcome() {
            Outcome::Unchecked => write!(f, "not tested ({})", self.test.detail()),
            _ => f.write_str(if self.proved.is_empty() { "tested" } else { "tested elsewhere" }),
        }
    }
}

impl fmt::Debug for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A [`Proof`] for each subject. Its text ends with how many folds on integers are proved at each width.
#[derive(Clone)]
pub struct ProofReport(Vec<Proof>);

impl ProofReport {
    /// One for each subject, in order.
    pub fn proofs(&self) -> &[Proof] {
        &self.0
    }

    /// Whether nothing is refuted.
    pub fn is_clean(&self) -> bool {
        self.0.iter().all(|proof| proof.counterexample.is_none())
    }

    /// Fails unless each subject, rewrites too, is proved at each of these widths. They must be among those that were tried.
    pub fn demand(&self, widths: impl IntoIterator<Item = u32>) -> Result<()> {
        let mut errors = Vec::new();
        for width in widths {
            for proof in self.0.iter().filter(|proof| !proof.is_proved_at(width)) {
                errors.push(Error::new(format!("no proof at i{width} of {proof}")));
            }
        }
        match errors.into_iter().reduce(Error::and) {
            Some(all) => Err(all),
            None => Ok(()),
        }
    }
}

impl FromIterator<Proof> for ProofReport {
    fn from_iter<I: IntoIterator<Item = Proof>>(proofs: I) -> Self {
        Self(proofs.into_iter().collect())
    }
}

impl fmt::Display for ProofReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for proof in &self.0 {
            writeln!(f, "{proof}")?;
        }
        let folds: Vec<&Proof> = self.0.iter().filter(|proof| proof.is_fold && !proof.limits.lacks_types).collect();
        let tried = folds.iter().flat_map(|proof| proof.proved.iter().chain(proof.unproved.iter().map(|(ty, _)| ty)));
        let widths: std::collections::BTreeSet<u32> =
            tried.filter_map(|ty| ty.int_width().filter(|&width| *ty == Type::int(width))).collect();
        for width in widths {
            let proved = folds.iter().filter(|proof| proof.is_proved_at(width)).count();
            writeln!(f, "i{width}: {proved} of {} folds on integers proved", folds.len())?;
        }
        let refuted = self.0.iter().filter(|proof| proof.counterexample.is_some()).count();
        write!(f, "{refuted} refuted, of {}", self.0.len())
    }
}

// `unwrap` shows `Debug`.
impl fmt::Debug for ProofReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for ProofReport {}

impl From<ProofReport> for Error {
    fn from(report: ProofReport) -> Self {
        Self::new(format!("a rule is refuted\n{report}"))
    }
}
