//! What was shown, and no more.

use std::collections::BTreeSet;
use std::fmt;

use kirin_core::{Error, FloatFormat, Result, Type};
use kirin_fold::__prover::Limits;
use kirin_fold::{Outcome, Verdict};

use super::search::Obstacle;

/// What was shown of one rule, meaning, transfer function or demand.
#[derive(Clone)]
pub struct Proof {
    pub(super) test: Verdict,
    is_fold: bool,
    pub(super) proved: Vec<Type>,
    pub(super) unproved: Vec<(Type, Obstacle)>,
    /// The types of which there are programs, whatever came of them.
    pub(super) tried: Vec<Type>,
    pub(super) limits: Limits,
    /// The same for the floats.
    pub(super) float_limits: Limits,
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
            tried: Vec::new(),
            limits: Limits::default(),
            float_limits: Limits::default(),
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

    /// Whether it is proved for scalars of this width, on the shapes that its text names: for the integer, or, if it
    /// takes none, for the floats.
    pub fn is_proved_at(&self, width: u32) -> bool {
        if self.tried.contains(&Type::int(width)) {
            return self.is_proved_for(&Type::int(width));
        }
        let mut floats = self.tried.iter().filter(|ty| ty.is_float() && ty.bit_width() == Some(width)).peekable();
        floats.peek().is_some() && floats.all(|ty| self.is_proved_for(ty))
    }

    /// Whether it is proved for this integer, float or type of a user's, on the shapes that its text names.
    pub fn is_proved_for(&self, ty: &Type) -> bool {
        self.proved.contains(ty)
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
            let variadic = self.limits.variadic.or(self.float_limits.variadic);
            let sampled = self.limits.sampled.or(self.float_limits.sampled);
            let joined = self.limits.joined.or(self.float_limits.joined);
            write!(f, "proved for scalars at {}", listed(&self.proved))?;
            let widths = self.float_limits.widths;
            if self.limits.needs_floats && widths > 1 && self.proved.iter().any(Type::is_float) {
                let integers: Vec<Type> =
                    (1..=64).filter(|width| widths >> (width - 1) & 1 == 1).map(Type::int).collect();
                write!(f, ", beside integers of {}", listed(&integers))?;
            }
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
        for group in self.unproved.chunk_by(|(_, a), (_, b)| a == b) {
            let (_, obstacle) = &group[0];
            let reason = match obstacle {
                Obstacle::Budget => "budget",
                Obstacle::Approximate => "it claims an approximation",
                Obstacle::Other(reason) => reason,
            };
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

/// A [`Proof`] for each subject. Its text ends with how many folds are proved for each integer and float.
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

    /// The counts that its text ends with.
    pub fn summary(&self) -> String {
        let folds = self.0.iter().filter(|proof| proof.is_fold && !proof.limits.lacks_types);
        let (on_floats, on_integers): (Vec<&Proof>, Vec<&Proof>) = folds.partition(|proof| proof.limits.needs_floats);
        let mut text = String::new();
        let mut count = |ty: &Type, folds: &[&Proof], sort: &str| {
            let proved = folds.iter().filter(|proof| proof.is_proved_for(ty)).count();
            text += &format!("{ty}: {proved} of {} folds on {sort} proved\n", folds.len());
        };
        let tried = on_integers.iter().flat_map(|proof| &proof.tried);
        let widths: BTreeSet<u32> =
            tried.filter_map(|ty| ty.int_width().filter(|&width| *ty == Type::int(width))).collect();
        for width in widths {
            count(&Type::int(width), &on_integers, "integers");
        }
        for ty in FloatFormat::ALL.iter().map(|&format| Type::from(format)) {
            let is_counted = |proof: &&Proof| {
                proof.tried.contains(&ty)
                    && proof.unproved.iter().all(|(_, obstacle)| *obstacle != Obstacle::Approximate)
            };
            let folds: Vec<&Proof> = on_floats.iter().copied().filter(is_counted).collect();
            if !folds.is_empty() {
                count(&ty, &folds, "floats");
            }
        }
        let refuted = self.0.iter().filter(|proof| proof.counterexample.is_some()).count();
        format!("{text}{refuted} refuted, of {}", self.0.len())
    }

    /// Fails unless each subject, rewrites too, is proved at each of these widths. They must be among those that were
    /// tried.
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
        f.write_str(&self.summary())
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
