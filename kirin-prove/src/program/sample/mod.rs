//! Differential testing: runs both versions on the same sampled inputs, and compares all that the outside sees.
//!
//! Every refutation comes from here, also one that the solver has found. It rests on two ordinary runs, and is made
//! only if the old version had no freedom that could explain the difference.

mod compare;
mod describe;
mod draw;
mod memory;
mod world;

use compare::{Comparison, compare};
use draw::{Random, Source, Style};
use world::{Globals, Sample, SampledWorld};

use super::behaviour::Behaviour;
use super::budget::Stuck;
use super::content::is_always;
use super::encoder::Encoder;
use super::function::{Function, Versions};
use super::machine::{Cache, Limits, Machine};
use super::proof::Assignment;
pub use draw::Sampler;

/// How many samples should tell something, and how many are drawn to get there. The others are mostly undefined.
const SAMPLES: usize = 64;
const SAMPLES_WITH_MEMORY: usize = 256;
const MOST_DRAWS: u64 = 1024;

/// One run may take this part of the budget, so that a long one leaves enough for the others; but at least `SHORT_RUN`.
const RUNS_IN_BUDGET: u64 = 64;
const SHORT_RUN: u64 = 50_000;

/// After so many samples that run too long, or that reach what cannot be run, no more are drawn.
const MOST_LONG_RUNS: usize = 8;
const MOST_STUCK_RUNS: usize = 64;

pub enum SampleResult {
    Held,
    /// With the inputs, and what each version does.
    Refuted(String),
    /// The old version is undefined, or was free to do otherwise.
    Inconclusive,
    Stuck(Stuck),
}

pub struct Tester<'a, 'ir> {
    versions: Versions<'a, 'ir>,
    encoder: &'a Encoder,
    cache: Cache,
    source: Source<'a>,
    globals: Globals,
    budget: u64,
    /// The work of all runs so far.
    spent: u64,
    has_memory: bool,
    /// On how many samples it has held.
    pub held: usize,
}

impl<'a, 'ir> Tester<'a, 'ir> {
    pub fn new(versions: Versions<'a, 'ir>, encoder: &'a Encoder, sampler: &'a mut Sampler, budget: u64) -> Self {
        Self {
            versions,
            encoder,
            cache: Cache::default(),
            source: Source::new(sampler, versions),
            globals: Globals::new(),
            budget,
            spent: 0,
            has_memory: false,
            held: 0,
        }
    }

    fn work_of_one_run(&self) -> u64 {
        (self.budget / RUNS_IN_BUDGET).max(SHORT_RUN).min(self.budget)
    }

    /// Tries samples, and gives the first counterexample.
    pub fn search(&mut self) -> Option<String> {
        let mut long_runs = Vec::new();
        let mut stuck_runs = 0;
        for seed in 0..MOST_DRAWS {
            let wanted = if self.has_memory { SAMPLES_WITH_MEMORY } else { SAMPLES };
            let is_futile = long_runs.len() == MOST_LONG_RUNS || stuck_runs == MOST_STUCK_RUNS;
            if self.held == wanted || self.spent >= self.budget || is_futile {
                break;
            }
            // Large numbers are out of bounds as indices, and too many as counts.
            let prefers_small = long_runs.len() > 1 || seed > 2 * self.held as u64 + 8;
            let mut style = Style::new(seed, prefers_small);
            if self.has_memory && long_runs.is_empty() && seed.is_multiple_of(7) {
                style = style.with_size(self.source.large_size(&mut Random::new(seed)));
            }
            let sample = Sample { seed, style, fixed: Assignment::default() };
            match self.test(&sample, self.work_of_one_run()) {
                SampleResult::Held => self.held += 1,
                SampleResult::Refuted(counterexample) => return Some(counterexample),
                SampleResult::Inconclusive => {}
                SampleResult::Stuck(Stuck::Budget) => long_runs.push(sample),
                SampleResult::Stuck(Stuck::Unmodelled(_)) => stuck_runs += 1,
            }
            // A function without inputs does the same each time.
            if !self.source.is_used && !self.has_memory {
                break;
            }
        }
        // If every run is long, one that ends tells more than many that do not.
        if self.held == 0
            && let Some(sample) = long_runs.last()
        {
            match self.test(sample, self.budget.saturating_sub(self.spent) / 2) {
                SampleResult::Held => self.held += 1,
                SampleResult::Refuted(counterexample) => return Some(counterexample),
                SampleResult::Inconclusive | SampleResult::Stuck(_) => {}
            }
        }
        None
    }

    /// Runs the inputs that the solver has found.
    pub fn replay(&mut self, fixed: Assignment) -> SampleResult {
        self.test(&Sample { seed: 0, style: Style::QUIET, fixed }, self.work_of_one_run())
    }

    fn test(&mut self, sample: &Sample, work: u64) -> SampleResult {
        let (old, new, stuck) = loop {
            let known_globals = self.globals.len();
            let (old, old_stuck) = self.run(self.versions.old, sample, work);
            if old.events.is_empty() && !is_always(&old.returns) {
                return old_stuck.map_or(SampleResult::Inconclusive, SampleResult::Stuck);
            }
            let (new, new_stuck) = self.run(self.versions.new, sample, work);
            // A global that one version uses must be there from the start in both.
            if self.globals.len() == known_globals {
                break (old, new, old_stuck.or(new_stuck));
            }
            if self.spent >= self.budget {
                return SampleResult::Stuck(Stuck::Budget);
            }
        };
        match (compare(&old, &new), stuck) {
            (Comparison::Differs(detail), _) => {
                // A meaning may have state, and an object may display its address. The old version then differs from
                // itself.
                let (again, _) = self.run(self.versions.old, sample, work);
                if let Comparison::Differs(_) = compare(&old, &again) {
                    return SampleResult::Stuck(Stuck::because("it does not do the same in each run"));
                }
                let arguments = self.arguments(sample, work);
                SampleResult::Refuted(describe::counterexample(&arguments, &old, &new, detail))
            }
            (_, Some(stuck)) => SampleResult::Stuck(stuck),
            (Comparison::Same, None) if !is_always(&old.undefined) => SampleResult::Held,
            (_, None) => SampleResult::Inconclusive,
        }
    }

    fn run(&mut self, function: Function<'a, 'ir>, sample: &Sample, work: u64) -> (Behaviour, Option<Stuck>) {
        let budget = &self.encoder.budget;
        budget.restart(work);
        let mut world = SampledWorld::new(sample, &mut self.source, &mut self.globals, budget, self.versions, function);
        let outcome = match world.allocate_globals() {
            Ok(()) => {
                let limits = Limits { trips: usize::MAX, choices: usize::MAX };
                Machine::new(self.encoder, &mut self.cache, &mut world, limits).interpret(function)
            }
            Err(stuck) => (Behaviour { cut_off: true.into(), ..Behaviour::new() }, Some(stuck)),
        };
        self.has_memory |= world.has_memory();
        self.spent = self.spent.saturating_add(budget.spent());
        outcome
    }

    /// The sample's arguments as text. They are made anew, since the runs may have changed them.
    fn arguments(&mut self, sample: &Sample, work: u64) -> String {
        let budget = &self.encoder.budget;
        budget.restart(work);
        let old = self.versions.old;
        let mut world = SampledWorld::new(sample, &mut self.source, &mut self.globals, budget, self.versions, old);
        world.describe_inputs().unwrap_or_else(|_| "(..)".into())
    }
}
