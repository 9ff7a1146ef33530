//! Proves what the checker tests, width by width.

pub(crate) mod report;
mod search;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use kirin_core::{Dialect, Group, Type};
use kirin_fold::__prover::{Claim, Limits, claims};
use kirin_fold::{Checker, Outcome};
use report::{Proof, ProofReport};
use search::{Ending, Obstacle, Search};

use crate::tracing::TracerGuard;

/// Proves what the dialect `D` brings, at the usual widths. It fails only if something is refuted: see [`ProofReport::demand`].
pub fn prove<D: Dialect>() -> Result<ProofReport, ProofReport> {
    let report = Prover::new(Checker::new(&Group::new().with::<D>()).only::<D>()).run();
    if report.is_clean() { Ok(report) } else { Err(report) }
}

/// Proves the subjects of a [`Checker`]: folds and their `exact` marks, lowering rules, transfer functions, and what meanings
/// claim. The checker tests each too, for the types that no proof covers.
#[derive(Debug)]
pub struct Prover {
    checker: Checker,
    widths: Vec<u32>,
    budget: u64,
}

/// The integer types of the programs in which `width` is proved: it first, and some narrower ones.
fn types_beside(width: u32) -> Vec<Type> {
    let mut widths = if width <= 4 { (1..=width).rev().collect() } else { vec![width, width / 2, width / 4, 1] };
    widths.dedup();
    widths.into_iter().map(Type::int).collect()
}

impl Prover {
    /// A prover for 1 to 8, 12, 16, 32 and 64 bits.
    pub fn new(checker: Checker) -> Self {
        Self { checker, widths: (1..=8).chain([12, 16, 32, 64]).collect(), budget: 60_000_000 }
    }

    /// Proves at these widths instead.
    #[must_use]
    pub fn with_widths(self, widths: impl IntoIterator<Item = u32>) -> Self {
        let widths: std::collections::BTreeSet<u32> = widths.into_iter().filter(|&width| width > 0).collect();
        Self { widths: widths.into_iter().collect(), ..self }
    }

    /// The work that one subject may take at one width, counted in steps of the solver; by default 60 million, which is some
    /// seconds. Once a width is out of reach, no wider one is tried.
    #[must_use]
    pub fn with_budget(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// Proves each subject in turn.
    pub fn run(&self) -> ProofReport {
        self.tasks().into_iter().map(|task| task()).collect()
    }

    /// One task for each subject, to be run on any threads and collected into a [`ProofReport`].
    pub fn tasks(&self) -> Vec<impl Fn() -> Proof + Send + Sync> {
        claims(&self.checker).into_iter().map(|claim| move || self.prove(&claim)).collect()
    }

    fn prove(&self, claim: &Claim<'_>) -> Proof {
        let limits = Cell::new(Limits::default());
        let mut proof = Proof::new(claim.test(), claim.is_fold());
        if !claim.is_provable() {
            return proof.without_proof("only folds, meanings and transfer functions are proved");
        }
        let explore = |types: &[Type]| {
            let search = Search::new();
            let _guard = TracerGuard::new(search.clone());
            search.explore(self.budget, &mut |is_concrete| claim.run(types, &limits, is_concrete))
        };
        let own = claim.own_types();
        let integers = self.widths.iter().map(|&width| [types_beside(width), vec![Type::INDEX], own.clone()].concat());
        let others = [Type::INDEX].into_iter().chain(own.clone());
        let others = others.map(|ty| {
            [vec![ty.clone(), Type::I1], own.iter().filter(|&other| *other != ty).cloned().collect()].concat()
        });
        let mut has_held = false;
        let mut is_out_of_reach = false;
        for types in integers.chain(others) {
            let is_integer = types[0].int_width().is_some_and(|width| types[0] == Type::int(width));
            // `index` is `i64` again, for a statement that takes both.
            if types[0].is_index() && (has_held || !proof.unproved.is_empty()) {
                continue;
            }
            // Once a width has used up the budget, a wider one would too.
            let ending =
                if is_integer && is_out_of_reach { Ending::Stopped(Obstacle::Budget) } else { explore(&types) };
            match ending {
                Ending::NoCase => {}
                Ending::Exhausted { is_vacuous } => {
                    has_held |= !is_vacuous;
                    proof.proved.push(types[0].clone());
                }
                Ending::Stopped(obstacle) => {
                    is_out_of_reach = obstacle == Obstacle::Budget;
                    proof.unproved.push((types[0].clone(), obstacle));
                }
                Ending::Refuted(counterexample) => return proof.refuted(counterexample),
            }
        }
        proof.limits = limits.get();
        match proof.limits {
            _ if proof.test.outcome() == Outcome::Wrong => {
                let counterexample = proof.test.detail().to_owned();
                proof.refuted(counterexample)
            }
            Limits { lacks_types: true, .. } => proof.without_proof("it needs values that are not integers"),
            Limits { looks_further: true, .. } => {
                proof.without_proof("it looks further into the program than its shapes go")
            }
            // A rule for single bits is rightly proved at other widths; a proof that is vacuous everywhere is none.
            _ if !has_held
                && proof.unproved.is_empty()
                && !matches!(explore(&[Type::I1]), Ending::Exhausted { is_vacuous: false }) =>
            {
                proof.without_proof("it never applies to integers of these widths")
            }
            _ => proof,
        }
    }
}
