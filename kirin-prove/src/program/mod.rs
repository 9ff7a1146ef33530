//! Translation validation: whether one version of a program refines another, function by function.
//!
//! | Module | Job |
//! |---|---|
//! | `definitions`, `names` | pair the functions, and find what has changed around them |
//! | `machine` | runs one version, on unknowns or on plain values, and gives its `behaviour` |
//! | `sample` | compares runs on plain values; the only source of a counterexample |
//! | `proof` | compares runs on unknowns, with the solver |
//! | `assumptions` | weakens each proof to those that it rests on |

mod assumptions;
mod behaviour;
mod budget;
pub(crate) mod content;
mod definitions;
pub(crate) mod encoder;
mod function;
mod judgement;
mod machine;
mod names;
mod proof;
mod sample;
mod world;

use std::rc::Rc;

use assumptions::Verdict;
use definitions::{Definition, Definitions, ModulePair, is_module};
use encoder::Encoder;
use function::{Function, Versions};
pub use judgement::{Judgement, Refinement};
use kirin_core::__engine::StmtRefInternals;
use kirin_core::traits::Callable;
use kirin_core::{Ir, StmtRef, Symbol, Type};
use names::{Names, symbol_name};
use proof::{Finding, Proof};
use sample::{SampleResult, Sampler, Tester};

use crate::tracing::TracerGuard;

/// Judges what an optimizer made of a program, in any dialect whose statements have meanings.
///
/// The new function must give the same results unless the old one's are poison, leave the same in memory, and have the
/// same events in the same order: unknown statements, calls of declarations, and failures. After undefined behaviour it
/// may do anything.
#[derive(Clone, Copy, Debug)]
pub struct Validator {
    trips: usize,
    budget: u64,
}

impl Default for Validator {
    fn default() -> Self {
        Self { trips: 4, budget: 20_000_000 }
    }
}

impl Validator {
    /// A validator that unrolls loops 4 times.
    pub fn new() -> Self {
        Self::default()
    }

    /// Unrolls loops whose count is not constant so many times.
    #[must_use]
    pub fn with_trips(self, trips: usize) -> Self {
        Self { trips, ..self }
    }

    /// The work that one function may take, in steps of the solver; by default 20 million. Sampling, encoding and
    /// solving may each take so much.
    #[must_use]
    pub fn with_budget(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// Judges each function of `before` that has a body against the one of the same name in `after`. A private one may
    /// be gone. Any other public symbol is listed if it has changed.
    pub fn run(&self, before: &Ir, after: &Ir) -> Vec<Refinement> {
        let definitions = Definitions::new(before.root(), after.root());
        let names = Names::new(before, after, &definitions);
        let mut judge = Judge { validator: *self, names: &names, sampler: Sampler::new(before.group()) };

        let mut verdicts = Vec::new();
        for definition in &definitions.all {
            let verdict = judge.definition(definition, &definitions.modules[definition.module]);
            verdicts.push((symbol_name(&definition.name), verdict));
        }
        assumptions::propagate(&mut verdicts);

        let mut refinements = Vec::new();
        for (definition, (_, verdict)) in definitions.all.iter().zip(verdicts) {
            if let (Some(old), Some(Verdict { judgement, .. })) = (definition.old, verdict) {
                let function = Symbol::new(definition.name.clone());
                refinements.push(Refinement { function, location: old.location(), judgement });
            }
        }
        refinements
    }
}

struct Judge<'a> {
    validator: Validator,
    names: &'a Names,
    sampler: Sampler,
}

impl Judge<'_> {
    /// `None` if there is nothing to say.
    fn definition<'ir>(&mut self, definition: &Definition<'ir>, module: &ModulePair<'ir>) -> Option<Verdict> {
        let old_stmt = definition.old?;
        let has_changed = self.names.has_changed(&symbol_name(&definition.name));
        let Some(old) = Function::new(old_stmt, &module.old) else {
            return if has_changed { other_symbol(old_stmt, definition.new).map(Verdict::from) } else { None };
        };
        // Only the calls in its module reach it, and they are judged through it.
        let is_internal = old_stmt.is_private() && !module.escaping.contains(&definition.name);
        let refuted = |reason: &str| Some(Judgement::Refuted(reason.into()).into());

        let (Some(new_stmt), Some(new_symbols)) = (definition.new, &module.new) else {
            return if is_internal { None } else { refuted("it is gone") };
        };
        if new_stmt.is_private() && !old_stmt.is_private() {
            return refuted("it has become private");
        }
        let Some(new) = Function::new(new_stmt, new_symbols) else {
            return if is_internal { None } else { refuted("its body is gone") };
        };
        if old.parameter_types() != new.parameter_types() {
            return Some(Judgement::not_proved("its type has changed", 0).into());
        }

        let mut verdict = if has_changed { self.function(Versions { old, new }) } else { Judgement::Proved.into() };
        match (&verdict.judgement, &module.attributes) {
            // It need be right only for what its callers pass.
            (Judgement::Refuted(_), _) if is_internal && module.uses.is_used(&definition.name) => {
                let reason = "it differs on some arguments, but is private: see its callers";
                verdict.judgement = Judgement::not_proved(reason, 0);
            }
            (Judgement::Refuted(_) | Judgement::NotProved { .. }, _) => {}
            (_, Some(attributes)) => verdict.assumes.extend(self.names.changed_in(attributes)),
            (_, None) => {
                verdict.judgement = Judgement::not_proved("its module's attributes have changed", verdict.samples)
            }
        }
        Some(verdict)
    }

    /// Tests the new version, and then tries to prove it.
    fn function(&mut self, versions: Versions<'_, '_>) -> Verdict {
        let Validator { trips, budget } = self.validator;
        let Versions { old, new } = versions;
        let old_results = result_types(old.stmt);
        let new_results = result_types(new.stmt);
        let are_comparable = old_results.len() == new_results.len()
            && old_results.iter().zip(&new_results).all(|(old, new)| old.is_compatible_with(new));
        if !are_comparable {
            return Judgement::not_proved("its type has changed", 0).into();
        }

        let encoder = Rc::new(Encoder::new(budget));
        let _guard = TracerGuard::new(encoder.clone());
        let mut tester = Tester::new(versions, &encoder, &mut self.sampler, budget);
        if let Some(counterexample) = tester.search() {
            return Judgement::Refuted(counterexample).into();
        }

        let samples = tester.held;
        let mut assumes = Vec::new();
        let judgement = match Proof::new(&encoder, budget).run(versions, trips) {
            Err(stuck) => Judgement::not_proved(stuck, samples),
            Ok(Finding::Suspect { inputs, reason }) if !proof::is_well_typed(&inputs) => {
                Judgement::not_proved(reason, samples)
            }
            Ok(Finding::Suspect { inputs, reason }) => match tester.replay(inputs) {
                SampleResult::Refuted(counterexample) => Judgement::Refuted(counterexample),
                _ => Judgement::not_proved(reason, samples),
            },
            Ok(Finding::Holds { .. }) if old_results != new_results => {
                Judgement::not_proved("its type has changed", samples)
            }
            // An attribute may be a promise to the callers, or a demand on them.
            Ok(Finding::Holds { .. })
                if old.stmt.name() != new.stmt.name() || old.stmt.attributes() != new.stmt.attributes() =>
            {
                Judgement::not_proved("its attributes have changed", samples)
            }
            Ok(Finding::Holds { is_bounded, mentions }) => {
                let header = new.stmt.attributes().all().map(ToString::to_string);
                for text in mentions.into_iter().chain(header) {
                    assumes.extend(self.names.changed_in(&text));
                }
                if is_bounded { Judgement::ProvedUpTo { trips } } else { Judgement::Proved }
            }
        };
        Verdict { judgement, assumes, samples }
    }
}

fn result_types(function: StmtRef<'_>) -> Vec<Type> {
    let signature = function.attribute::<Type>("function_type");
    signature.as_ref().and_then(Type::as_function).map(|signature| signature.results().to_vec()).unwrap_or_default()
}

/// What is said of a changed symbol that is no function with a body, such as a global.
fn other_symbol(old: StmtRef<'_>, new: Option<StmtRef<'_>>) -> Option<Judgement> {
    // What is inside a module is judged by itself, and a declaration through its callers.
    if old.is_private() || is_module(old) || old.as_trait::<dyn Callable>().is_some() {
        return None;
    }
    Some(match new {
        None if old.is_unknown() => Judgement::not_proved("it is gone, and its dialect is not known", 0),
        None => Judgement::Refuted("it is gone".into()),
        Some(new) if new.is_private() => Judgement::Refuted("it has become private".into()),
        Some(_) => Judgement::not_proved("it is no function that can be run, and may differ", 0),
    })
}
