//! Runs each subject's claims on symbolic numbers, for the prover.
//!
//! This is one path of a symbolic execution. The thread's tracer decides every choice and every branch, and the prover
//! calls [`Claim::run`] again until it has taken them all.

#![allow(missing_docs, reason = "plumbing for the prover")]

mod attempt;
mod subjects;

use std::cell::Cell;

use kirin_core::__prover::{TypeInternals, trace};
use kirin_core::Type;

use super::case::{Case, Limits, Palette};
use super::choices::Choices;
use super::samples::is_loosely_stored;
use super::{Checker, Subject, Verdict};
use crate::analysis::facts::{FactCache, Watch};
use crate::rule::matcher::Pattern;
use crate::rule::set::Body;
use attempt::Attempt;

/// A fold, a lowering rule, a meaning, a transfer function or a demand, as something to prove.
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
    /// The two sides differ, but flags allow a result that is only close.
    Approximate,
    /// The counterexample, if the numbers are concrete.
    Violated(String),
}

/// Whether a symbolic value, or a choice among a few, can stand for any value of `ty`.
fn is_provable(ty: &Type) -> bool {
    ty.storage().int_width().is_some() || ty.storage().float_format().is_some() || ty.lists_all_values()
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

    /// Whether it is about statements that run by their meanings alone.
    pub fn is_provable(&self) -> bool {
        match *self.subject {
            Subject::Rule(index) => {
                let rule = &self.checker.rules.rules[index];
                !rule.is_rewrite() && !self.checker.needs_programs(rule)
            }
            Subject::Transfer(_) | Subject::Demand(..) => true,
            Subject::Stray(_) | Subject::BadExample(_) => false,
        }
    }

    pub fn is_fold(&self) -> bool {
        self.patterns.is_some()
    }

    /// The samples of the group's own types whose values are numbers, or are all listed.
    pub fn own_types(&self) -> Vec<Type> {
        let is_own = |ty: &&Type| is_provable(ty) && (ty.storage() != *ty || ty.lists_all_values());
        self.checker.samples.types.iter().filter(is_own).cloned().collect()
    }

    /// Whether a proof may give one of those a number that is no value of it.
    pub fn has_loosely_stored_type(&self) -> bool {
        self.own_types().iter().any(is_loosely_stored)
    }

    /// One run on a program of `types` that has the first of them.
    pub fn run(&self, types: &[Type], limits: &Cell<Limits>, is_concrete: bool) -> PathEnd {
        let Self { checker, subject, patterns } = self;
        let kind = match **subject {
            Subject::Rule(index) => checker.rules.rules[index].kind,
            Subject::Transfer(index) => checker.facts.sites[index].kind,
            Subject::Demand(kind, _) => kind,
            Subject::Stray(_) | Subject::BadExample(_) => return PathEnd::NoCase,
        };
        trace::tracer().set_watching(false);
        let case = Case::build(
            checker,
            kind,
            patterns.as_deref(),
            Palette::Symbolic(types, limits),
            &mut Choices::Symbolic,
            None,
        );
        let Some(case) = case else { return PathEnd::NoCase };
        if !case.values().all(|value| is_provable(case.ir.ty(value))) {
            limits.update(|limits| Limits { lacks_types: true, ..limits });
            return PathEnd::NoCase;
        }
        let has_target = case.values().any(|value| *case.ir.ty(value) == types[0]);
        // A case without the type may lead to one with it, if the rule looks further. For a float, that has been seen
        // on integers.
        if !has_target && types[0].is_float() && !limits.get().needs_floats {
            return PathEnd::NoCase;
        }
        if has_target {
            let mut widths = limits.get().widths;
            for value in case.values() {
                if let Some(width @ 1..=64) = case.ir.ty(value).int_width() {
                    widths |= 1 << (width - 1);
                }
            }
            limits.update(|limits| Limits { widths, ..limits });
        }
        let mut facts = FactCache::new(&checker.facts);
        facts.watch = Some(Box::new(Watch { cases: case.matcher_cases(), ..Watch::default() }));
        let mut attempt = Attempt { checker, case, facts, limits, is_concrete, target: &types[0] };
        trace::tracer().set_watching(true);
        let ended = match (*subject, &checker.conversion) {
            (&Subject::Transfer(index), _) => attempt.transfer(&checker.facts.sites[index]),
            (Subject::Demand(_, entry), _) => attempt.demand(entry),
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
