//! Proves what the checker tests, type by type.

pub(crate) mod report;
mod search;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use kirin_core::{Dialect, FloatFormat, Group, Type};
use kirin_fold::__prover::{Claim, Limits, claims};
use kirin_fold::{Checker, Outcome};
use report::{Proof, ProofReport};
use search::{Ending, Obstacle, Search};

use crate::tracing::TracerGuard;

/// Proves what the dialect `D` brings, at the usual widths. It fails only if something is refuted: see
/// [`ProofReport::demand`].
pub fn prove<D: Dialect>() -> Result<ProofReport, ProofReport> {
    let report = Prover::new(Checker::new(&Group::new().with::<D>()).only::<D>()).run();
    if report.is_clean() { Ok(report) } else { Err(report) }
}

/// Proves the subjects of a [`Checker`]: folds and their `exact` marks, lowering rules, transfer functions, demands,
/// and what meanings claim. The checker tests each too, for the types that no proof covers.
#[derive(Debug)]
pub struct Prover {
    checker: Checker,
    widths: Vec<u32>,
    budget: Option<u64>,
}

/// The default budget for a type of up to `WIDE` bits, and for a wider one. There, what is not proved soon is seldom
/// proved at all.
const BUDGET: u64 = 60_000_000;
const WIDE_BUDGET: u64 = 15_000_000;
const WIDE: u32 = 16;
/// A search that can no longer end in a proof goes on with this part of the budget, since it may still find a
/// counterexample.
const REFUTING_SHARE: u64 = 20;

/// The integer types of the programs in which `width` is proved: it first, and some narrower ones.
fn types_beside(width: u32) -> Vec<Type> {
    let mut widths = if width <= 4 { (1..=width).rev().collect() } else { vec![width, width / 2, width / 4, 1] };
    widths.dedup();
    widths.into_iter().map(Type::int).collect()
}

/// The types of the programs in which `format` is proved: it first, `i1`, and the integer that has its bits. A subject
/// that is about floats gets the usual formats and integers too.
fn types_beside_float(format: FloatFormat, is_about_floats: bool) -> Vec<Type> {
    let mut types = vec![format.into(), Type::I1, Type::int(format.width())];
    if is_about_floats {
        let formats = [FloatFormat::F16, FloatFormat::BF16, FloatFormat::F32, FloatFormat::F64].map(Type::from);
        for ty in formats.into_iter().chain([8, 32, 64].map(Type::int)) {
            if !types.contains(&ty) {
                types.push(ty);
            }
        }
    }
    types
}

impl Prover {
    /// A prover for 1 to 8, 12, 16, 32 and 64 bits: for the integers of those widths, and for `f16`, `bf16`, `f32` and
    /// `f64`.
    pub fn new(checker: Checker) -> Self {
        Self { checker, widths: (1..=8).chain([12, 16, 32, 64]).collect(), budget: None }
    }

    /// Proves for the integers and the floats of these widths instead.
    #[must_use]
    pub fn with_widths(self, widths: impl IntoIterator<Item = u32>) -> Self {
        let widths: std::collections::BTreeSet<u32> = widths.into_iter().filter(|&width| width > 0).collect();
        Self { widths: widths.into_iter().collect(), ..self }
    }

    /// The work that one subject may take at one width, counted in steps of the solver; by default 60 million, which is
    /// some seconds, and 15 million above 16 bits. Once a width is out of reach, no wider one is tried.
    #[must_use]
    pub fn with_budget(self, budget: u64) -> Self {
        Self { budget: Some(budget), ..self }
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
        let mut proof = Proof::new(claim.test(), claim.is_fold());
        if !claim.is_provable() {
            return proof.without_proof("rewrites, and rules on regions or memory, are only tested");
        }
        let mut attempt = Attempt { claim, budget: self.budget, limits: Cell::default(), has_held: false };
        let searched = self.prove_on_integers(&mut attempt, &mut proof);
        proof.limits = attempt.limits.get();
        if let Err(counterexample) = searched.and_then(|()| self.prove_on_floats(&mut attempt, &mut proof)) {
            return proof.refuted(counterexample);
        }
        if proof.test.outcome() == Outcome::Wrong {
            let counterexample = proof.test.detail().to_owned();
            proof.refuted(counterexample)
        } else if proof.limits.lacks_types {
            proof.without_proof("it needs values that are neither numbers nor all listed")
        } else if proof.limits.looks_further {
            proof.without_proof(LOOKS_FURTHER)
        } else if proof.limits.needs_floats && proof.tried.is_empty() {
            proof.without_proof("it needs floats of other widths")
        } else if !proof.unproved.is_empty() || (attempt.has_held && !proof.tried.is_empty()) {
            proof
        } else if attempt.holds_on_single_bits() {
            if !proof.proved.contains(&Type::I1) {
                proof.proved.insert(0, Type::I1);
            }
            proof
        } else {
            proof.without_proof("it never applies at these widths, nor to the `samples` of a type")
        }
    }

    /// And on the types of the group's own. The error is a counterexample.
    fn prove_on_integers(&self, attempt: &mut Attempt<'_>, proof: &mut Proof) -> Result<(), String> {
        let own = attempt.claim.own_types();
        let integers = self.widths.iter().map(|&width| [types_beside(width), vec![Type::INDEX], own.clone()].concat());
        attempt.prove_in_turn(integers, proof)?;
        for ty in [Type::INDEX].iter().chain(&own) {
            // `index` is `i64` again, for a statement that takes both.
            if !ty.is_index() || (!attempt.has_held && proof.unproved.is_empty()) {
                let others = own.iter().filter(|&other| other != ty).cloned();
                attempt.prove_in_turn([[ty.clone(), Type::I1].into_iter().chain(others).collect()], proof)?;
            }
        }
        Ok(())
    }

    fn prove_on_floats(&self, attempt: &mut Attempt<'_>, proof: &mut Proof) -> Result<(), String> {
        let Limits { takes_floats, needs_floats, .. } = proof.limits;
        // What is out of reach for all integers is so for the floats that it only hands on.
        let is_hopeless = proof.limits.looks_further || (proof.proved.is_empty() && !proof.unproved.is_empty());
        if !takes_floats || (is_hopeless && !needs_floats) {
            return Ok(());
        }
        attempt.limits.set(Limits { needs_floats, ..Limits::default() });
        let formats = FloatFormat::ALL.iter().filter(|format| self.widths.contains(&format.width()));
        let on_integers = proof.proved.len();
        attempt.prove_in_turn(formats.map(|&format| types_beside_float(format, needs_floats)), proof)?;
        let limits = attempt.limits.get();
        if limits.looks_further || limits.lacks_types {
            let floats = proof.proved.split_off(on_integers);
            proof.unproved.extend(floats.into_iter().map(|ty| (ty, Obstacle::Other(LOOKS_FURTHER.into()))));
        }
        proof.float_limits = limits;
        Ok(())
    }
}

const LOOKS_FURTHER: &str = "it looks further into the program than its shapes go";

/// The searches for one subject.
struct Attempt<'a> {
    claim: &'a Claim<'a>,
    budget: Option<u64>,
    limits: Cell<Limits>,
    /// Whether some search has got as far as a comparison.
    has_held: bool,
}

impl Attempt<'_> {
    /// Searches the programs of each list of types that have its first. Those grow, so once one has used up the budget
    /// the rest would too. The error is a counterexample.
    fn prove_in_turn(&mut self, lists: impl IntoIterator<Item = Vec<Type>>, proof: &mut Proof) -> Result<(), String> {
        let mut too_wide = u32::MAX;
        for types in lists {
            let ty = types[0].clone();
            let width = ty.bit_width().unwrap_or(0);
            let ending = if width > too_wide { Ending::Stopped(Obstacle::Budget) } else { self.search_values(&types) };
            match ending {
                Ending::NoCase => continue,
                Ending::Exhausted { is_vacuous } => {
                    self.has_held |= !is_vacuous;
                    proof.proved.push(ty.clone());
                }
                Ending::Stopped(obstacle) => {
                    if obstacle == Obstacle::Budget {
                        too_wide = too_wide.min(width);
                    }
                    proof.unproved.push((ty.clone(), obstacle));
                }
                Ending::Refuted(counterexample) => return Err(counterexample),
            }
            proof.tried.push(ty);
        }
        Ok(())
    }

    /// A number that a type does not list refutes nothing, unless the type says which numbers are its values.
    fn search_values(&self, types: &[Type]) -> Ending {
        let ending = self.search(types);
        if !matches!(ending, Ending::Refuted(_)) || !self.claim.has_loosely_stored_type() {
            return ending;
        }
        self.limits.update(|limits| Limits { has_only_listed_values: true, ..limits });
        let on_listed = self.search(types);
        self.limits.update(|limits| Limits { has_only_listed_values: false, ..limits });
        match on_listed {
            Ending::Exhausted { .. } => Ending::Stopped(Obstacle::Other(
                "it fails only on numbers that are not among the `sample_values` of their type; set \
                 `SAMPLE_VALUES_ARE_ALL`, or write `holds`"
                    .into(),
            )),
            other => other,
        }
    }

    fn search(&self, types: &[Type]) -> Ending {
        let search = Search::new();
        let _guard = TracerGuard::new(search.clone());
        let is_narrow = types[0].bit_width().is_some_and(|width| width <= WIDE);
        let full = self.budget.unwrap_or(if is_narrow { BUDGET } else { WIDE_BUDGET });
        let budget = || {
            let limits = self.limits.get();
            if limits.looks_further || limits.lacks_types { full / REFUTING_SHARE } else { full }
        };
        search.explore(&budget, &mut |is_concrete| self.claim.run(types, &self.limits, is_concrete))
    }

    /// A rule for single bits is rightly proved at other widths; a proof that is vacuous everywhere is none.
    fn holds_on_single_bits(&self) -> bool {
        matches!(self.search(&[Type::I1]), Ending::Exhausted { is_vacuous: false })
    }
}
