//! Runs each subject's claims on symbolic integers, for the prover.
//!
//! This is one path of a symbolic execution. The thread's tracer decides every choice and every branch, and the prover calls
//! [`Claim::run`] again until it has taken them all.

#![allow(missing_docs, reason = "plumbing for the prover")]

mod attempt;
mod subjects;

use std::cell::Cell;

use kirin_core::__prover::trace;
use kirin_core::Type;

use super::case::{Case, Limits, Palette};
use super::choices::Choices;
use super::{Checker, Subject, Verdict};
use crate::analysis::facts::FactCache;
use crate::rule::matcher::Pattern;
use crate::rule::set::Body;
use attempt::Attempt;

/// A fold, a lowering rule, a meaning or a transfer function, as something to prove.
pub struct Claim<'a> {
    checker: &'a Checker,
    subject: &'a Subject,
    patterns: Option<Vec<Pattern>>,
}

/// How one path of a symbolic execution ended.
pub enum PathEnd {
    /// The choices gave no valid program with the type that is being proved.
    NoCase,
    /// The claim holds vacuously: the rule declined, or an assumption is false on this path.
    Vacuous,
    /// The claim was compared, and holds.
    Held,
    /// Why the run could not be made.
    Stuck(String),
    /// The counterexample, if the integers are concrete.
    Violated(String),
}

pub fn claims(checker: &Checker) -> Vec<Claim<'_>> {
    let patterns = |subject: &Subject| match *subject {
        Subject::Rule(index) if checker.conversion.is_none() => match checker.rules.rules[index].body {
            Body::Fold(fold) => Some(fold.patterns()),
            _ => None,
        },
        _ => None,
    };
    checker.subjects.iter().map(|(_, subject)| Claim { checker, subject, patterns: patterns(subject) }).collect()
}

impl Claim<'_> {
    /// What the sampling checker says.
    pub fn test(&self) -> Verdict {
        self.checker.judge(self.subject)
    }

    /// Whether it is neither a rewrite nor a folder without a statement.
    pub fn is_provable(&self) -> bool {
        match *self.subject {
            Subject::Rule(index) => !self.checker.rules.rules[index].is_rewrite(),
            Subject::Transfer(_) => true,
            Subject::Stray(_) => false,
        }
    }

    pub fn is_fold(&self) -> bool {
        self.patterns.is_some()
    }

    /// The samples of the group's own types whose values are integers.
    pub fn own_types(&self) -> Vec<Type> {
        let is_own = |ty: &&Type| ty.storage() != *ty && ty.storage().int_width().is_some();
        self.checker.samples.types.iter().filter(is_own).cloned().collect()
    }

    /// One run on a program of `types` that has the first of them.
    pub fn run(&self, types: &[Type], limits: &Cell<Limits>, is_concrete: bool) -> PathEnd {
        let Self { checker, subject, patterns } = self;
        let kind = match **subject {
            Subject::Rule(index) => checker.rules.rules[index].kind,
            Subject::Transfer(index) => checker.facts.sites[index].kind,
            Subject::Stray(_) => return PathEnd::NoCase,
        };
        trace::tracer().set_watching(false);
        let case =
            Case::build(checker, kind, patterns.as_deref(), Palette::Symbolic(types, limits), &mut Choices::Symbolic);
        let Some(case) = case else { return PathEnd::NoCase };
        if case.values().any(|value| case.ir.ty(value).storage().int_width().is_none()) {
            limits.update(|limits| Limits { lacks_types: true, ..limits });
            return PathEnd::NoCase;
        }
        let mut facts = FactCache::new(&checker.facts);
        facts.watch = Some(Box::default());
        let mut attempt = Attempt { checker, case, facts, limits, is_concrete, target: &types[0] };
        trace::tracer().set_watching(true);
        let ended = match (*subject, &checker.conversion) {
            (&Subject::Transfer(index), _) => attempt.transfer(&checker.facts.sites[index]),
            (&Subject::Rule(index), Some(conversion)) => attempt.lowering(conversion, &checker.rules.rules[index]),
            (&Subject::Rule(index), _) if patterns.is_some() => attempt.fold(&checker.rules.rules[index]),
            _ => attempt.meaning(),
        };
        match ended {
            Ok(()) => PathEnd::Held,
            Err(early) => early,
        }
    }
}
