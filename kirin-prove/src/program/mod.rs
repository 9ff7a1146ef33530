//! Whether one version of a program refines another, function by function.

pub(crate) mod encoder;
mod frame;
mod machine;
mod world;

use std::fmt;
use std::rc::Rc;

use encoder::{Condition, Content, Encoder, Stuck, decided};
use kirin_core::traits::{Call, Callable, SymbolScope};
use kirin_core::{Datum, Ir, Location, StmtRef, Symbol, SymbolTable, Type};
use kirin_fold::__private::Sampler;
use kirin_fold::{IrAnalysis, SymbolUses};
use machine::{Behaviour, Machine};
use world::{Input, World};

use crate::rule::search::Installed;
use crate::solve::{Answer, Solver};

const SAMPLES: u64 = 64;

/// Judges what an optimizer made of a program, in any dialect whose statements have meanings.
///
/// The new function must give the same results unless the old one's are poison, and the same events in the same order: unknown
/// statements, calls of declarations, and failures. After undefined behaviour it may do anything.
#[derive(Clone, Copy, Debug)]
pub struct Validator {
    trips: usize,
    budget: u64,
}

/// What was shown of one function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Judgement {
    /// It holds on all arguments.
    Proved,
    /// It holds as long as loops and recursions are short.
    ProvedUpTo {
        /// How often one may go round, in either version.
        trips: usize,
    },
    /// Arguments on which it does not hold, and what each version does.
    Refuted(String),
    /// It was only tested.
    NotProved {
        /// Why there is no proof.
        reason: String,
        /// On how many sampled arguments it held.
        samples: usize,
    },
}

/// A function, and what was shown of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Refinement {
    /// Its name in its module.
    pub function: Symbol,
    /// Where the old version stands.
    pub location: Location,
    /// What was shown.
    pub judgement: Judgement,
}

impl fmt::Display for Refinement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.function)?;
        match &self.judgement {
            Judgement::Proved => f.write_str("proved"),
            Judgement::ProvedUpTo { trips } => write!(f, "proved for loops of up to {trips} trips"),
            Judgement::Refuted(counterexample) => write!(f, "refuted: {counterexample}"),
            Judgement::NotProved { reason, samples } => {
                write!(f, "not proved ({reason}); it held on {samples} sampled arguments")
            }
        }
    }
}

/// The types of a function's arguments, if it has a body.
fn parameters(function: StmtRef<'_>) -> Option<Vec<Type>> {
    let (ir, body) = (function.body(), function.as_trait::<dyn Callable>().filter(|_| function.is_isolated())?.body());
    Some(ir.arguments(ir.entry_block(body)?).map(|argument| ir.ty(argument).clone()).collect())
}

type Version<'a, 'ir> = (StmtRef<'ir>, &'a SymbolTable<'ir>);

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

    /// The work that one function may take, in steps of the solver; by default 20 million.
    #[must_use]
    pub fn with_budget(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// Judges each function of `before` that has a body against the one of the same name in `after`. A private one may be gone.
    pub fn run(&self, before: &Ir, after: &Ir) -> Vec<Refinement> {
        let (old, new) = (SymbolTable::new(before.root()), SymbolTable::new(after.root()));
        let (uses, mut sampler, mut all) = (SymbolUses::of(before), Sampler::new(before.group()), Vec::new());
        let mut unnamed =
            after.root().children().filter(|stmt| stmt.has_trait::<SymbolScope>() && stmt.symbol_name().is_none());
        for stmt in before.root().children() {
            let name = stmt.symbol_name();
            let other = name.clone().and_then(|name| new.get(&Symbol::new(name)));
            if stmt.has_trait::<SymbolScope>() {
                let (other, empty) = (if name.is_some() { other } else { unnamed.next() }, Ir::new(after.group()));
                all.extend(
                    self.run(stmt.body(), other.filter(|other| other.is_isolated()).map_or(&empty, StmtRef::body)),
                );
            }
            let Some(name) = name.filter(|_| parameters(stmt).is_some()) else { continue };
            let is_private = kirin_core::__private::StmtRefInternals::is_private(stmt);
            let judgement = match other.map(|other| self.judge((stmt, &old), (other, &new), &mut sampler)) {
                None if is_private => continue,
                None => Judgement::Refuted("it is gone".into()),
                // It need be right only for what its callers pass.
                Some(Judgement::Refuted(_)) if is_private && uses.is_used(&name) => Judgement::NotProved {
                    reason: "it differs on some arguments, but is private: see its callers".into(),
                    samples: 0,
                },
                Some(judgement) => judgement,
            };
            all.push(Refinement { function: Symbol::new(name), location: stmt.location(), judgement });
        }
        all
    }

    fn judge(&self, before: Version<'_, '_>, after: Version<'_, '_>, sampler: &mut Sampler) -> Judgement {
        let signature = |function: StmtRef<'_>| (parameters(function), function.attribute::<Type>("function_type"));
        if signature(before.0) != signature(after.0) {
            return Judgement::NotProved { reason: "its type has changed".into(), samples: 0 };
        }
        let names_others = |stmt: StmtRef<'_>| {
            stmt.as_trait::<dyn Call>().is_some() || stmt.as_trait::<dyn kirin_core::traits::SymbolUser>().is_some()
        };
        if !before.0.walk().any(names_others) && before.0.to_string() == after.0.to_string() {
            return Judgement::Proved;
        }
        let encoder = Rc::new(Encoder::default());
        let _installed = Installed::new(encoder.clone());
        let pair = Pair { encoder: &encoder, before, after, trips: self.trips };
        let mut held = 0;
        for seed in 0..SAMPLES {
            sampler.restart(seed);
            match pair.run_plain(World { inputs: Default::default(), sampler: Some((sampler, seed % 4 == 3)) }) {
                Ok(Some(counterexample)) => return Judgement::Refuted(counterexample),
                Ok(None) => held += 1,
                Err(_) => {}
            }
        }
        pair.prove(self.budget, sampler).unwrap_or_else(|Stuck(reason)| Judgement::NotProved { reason, samples: held })
    }
}

struct Pair<'a, 'old, 'new> {
    encoder: &'a Encoder,
    before: Version<'a, 'old>,
    after: Version<'a, 'new>,
    trips: usize,
}

impl Pair<'_, '_, '_> {
    fn run(&self, world: &mut World<'_>) -> Result<(Behaviour, Behaviour), Stuck> {
        let after = Machine::run(self.encoder, self.after, world, self.trips, usize::MAX)?;
        Ok((Machine::run(self.encoder, self.before, world, self.trips, after.choices)?, after))
    }

    /// The counterexample, if these inputs are one.
    fn run_plain(&self, mut world: World<'_>) -> Result<Option<String>, Stuck> {
        let (before, after) = self.run(&mut world)?;
        if decided(&before.is_broken_by(&after)) != Some(true) {
            return if before.undefined.is_one() { Err(Stuck("it is undefined".into())) } else { Ok(None) };
        } else if before.choices > 0 || before.is_partial {
            return Err(Stuck("the old version could have chosen other values".into()));
        }
        let types = parameters(self.before.0).unwrap_or_default();
        let arguments = types
            .iter()
            .enumerate()
            .map(|(index, ty)| Ok(world.get(Input::Argument(index), ty)?.read().display(ty).to_string()));
        let arguments = arguments.collect::<Result<Vec<_>, Stuck>>()?.join(", ");
        let outputs = self
            .before
            .0
            .attribute::<Type>("function_type")
            .and_then(|ty| Some(ty.as_function()?.results().to_vec()))
            .unwrap_or_default();
        Ok(Some(format!(
            "on ({arguments})\n  before: {}\n  after: {}",
            describe(&before, &outputs),
            describe(&after, &outputs)
        )))
    }

    fn prove(&self, budget: u64, sampler: &mut Sampler) -> Result<Judgement, Stuck> {
        let (mut world, mut solver) = (World { inputs: Default::default(), sampler: None }, Solver::new());
        let (before, after) = self.run(&mut world)?;
        let ask = |solver: &mut Solver, condition: Condition| {
            let mut terms = self.encoder.terms.borrow_mut();
            let term = terms.of_int(&condition);
            solver.ask(&terms, &[(term, true)], budget)
        };
        match ask(&mut solver, before.is_broken_by(&after)) {
            Answer::Impossible if after.is_partial => {
                Err(Stuck("a statement has several results to choose from".into()))
            }
            Answer::Impossible if ask(&mut solver, before.cut_off | after.cut_off) == Answer::Impossible => {
                Ok(Judgement::Proved)
            }
            Answer::Impossible => Ok(Judgement::ProvedUpTo { trips: self.trips }),
            Answer::OutOfWork => Err(Stuck("budget".into())),
            Answer::Possible => {
                let mut value = |int: &kirin_core::Int| {
                    let mut terms = self.encoder.terms.borrow_mut();
                    let term = terms.of_int(int);
                    solver.model().value(&terms, term)
                };
                for content in world.inputs.values_mut() {
                    let datum = content.datum.as_int().map(&mut value).filter(|_| value(&content.poison).is_zero());
                    *content = Datum::from(datum).into();
                }
                let is_typed =
                    world.inputs.iter().all(|((_, ty), content)| ty.as_opaque().is_some() || ty.holds(&content.datum));
                let counterexample = self
                    .run_plain(World { inputs: world.inputs, sampler: Some((sampler, false)) })?
                    .filter(|_| is_typed);
                counterexample
                    .map(Judgement::Refuted)
                    .ok_or_else(|| Stuck("a failure did not happen again with plain values".into()))
            }
        }
    }
}

/// What a plain run did.
fn describe(behaviour: &Behaviour, outputs: &[Type]) -> String {
    let listed = |contents: &mut dyn Iterator<Item = &Content>, types: &[Type]| {
        let types = types.iter().chain(std::iter::repeat(&Type::INDEX));
        contents.zip(types).map(|(content, ty)| content.read().display(ty).to_string()).collect::<Vec<_>>().join(", ")
    };
    let events = behaviour
        .events
        .iter()
        .take(20)
        .map(|event| format!("{}({}), then ", event.name, listed(&mut event.operands.iter(), &[])));
    let end = match (behaviour.undefined.is_one(), behaviour.raised.is_one()) {
        (true, _) => "undefined behaviour".into(),
        (_, true) => "nothing more".into(),
        _ => format!("({})", listed(&mut behaviour.results.iter().flatten(), outputs)),
    };
    events.chain([end]).collect()
}
