//! Chooses the inputs on which one case is run: all of them if they are few, and otherwise random ones.

use kirin_core::{Datum, Value};

use super::Checker;
use super::case::{Case, Variable};
use super::choices::Random;
use super::outcomes::{RunResults, unsupported_fault};
use super::samples::{SMALL_WIDTH, is_all_poison, shaped};
use crate::analysis::facts::FactCache;
use crate::graph::Graph;

/// The most sets of values that are tried on one case, and the number that is drawn if there are more.
const EXHAUSTIVE_RUNS: usize = 5_000;
const RANDOM_RUNS: usize = 16;
/// The same for a case with larger shapes, whose runs take longer and show more.
const RUNS_ON_MANY_LANES: usize = 4;

/// How one case came out.
pub(super) enum Trial {
    /// The subject has nothing to say about it, or it cannot be judged.
    Skipped,
    Passed,
    Failed(String),
    /// The rule reads facts, which these cases do not vary.
    WantsFacts,
}

/// What a test of one case works with.
pub(super) struct Tester<'a> {
    pub checker: &'a Checker,
    pub random: Random,
    /// What is known about the case's variables.
    pub facts: FactCache<'a>,
    /// Why some case or input could not be judged.
    pub obstacle: Option<String>,
    /// Whether every operand that may be anything has facts.
    pub has_facts: bool,
    /// Set by a test that passes, but has not yet seen all that it hopes to.
    pub wants_more_cases: bool,
    /// How many more inputs this round may spend on exhaustive tests.
    pub runs_left: usize,
}

impl<'a> Tester<'a> {
    pub fn new(checker: &'a Checker, random: Random) -> Self {
        Self {
            checker,
            random,
            facts: FactCache::new(&checker.facts),
            obstacle: None,
            has_facts: false,
            wants_more_cases: false,
            runs_left: 0,
        }
    }

    /// Calls `test` with the variables of `case` set in `registers`, in many ways, until it finds fault.
    /// It answers whether it could judge. A run on poison can fail a case but not pass it: it may never call a meaning.
    pub fn each_input(
        &mut self,
        case: &Case,
        registers: &mut [Datum],
        mut test: impl FnMut(&mut [Datum], &mut Self) -> Result<bool, String>,
    ) -> Trial {
        let ir = &case.ir;
        let samples = &self.checker.samples;
        let options: Vec<Vec<Datum>> = case.variables.iter().map(|variable| self.options(case, variable)).collect();
        let is_small = |value| {
            let ty = ir.ty(value);
            ty.int_width().is_none_or(|width| width <= SMALL_WIDTH)
                && !ty.is_shaped()
                && samples.cell_type(ty).is_none()
        };
        let count = options.iter().fold(1usize, |count, options| count.saturating_mul(options.len()));
        let is_exhaustive = count <= RANDOM_RUNS.max(EXHAUSTIVE_RUNS.min(self.runs_left))
            && case.variables.iter().all(|variable| is_small(variable.value));
        if is_exhaustive {
            self.runs_left = self.runs_left.saturating_sub(count);
        }
        let has_many_lanes = case.is_grown && case.values().any(|value| ir.ty(value).is_shaped());
        let random_runs = if has_many_lanes { RUNS_ON_MANY_LANES } else { RANDOM_RUNS };
        let runs = if is_exhaustive { count } else { random_runs };
        let mut is_judged = false;
        // In an exhaustive round, the digits of `number` choose the value of each variable.
        for run in 0..runs {
            let mut number = run;
            for (variable, options) in case.variables.iter().zip(&options) {
                let index = variable.value.index();
                registers[index] = if is_exhaustive {
                    options[number % options.len()].clone()
                } else {
                    self.random_input(case, variable, options, registers, run)
                };
                number /= options.len().max(1);
            }
            let has_poison = case.variables.iter().any(|variable| is_all_poison(&registers[variable.value.index()]));
            match test(registers, self) {
                Ok(could_judge) => is_judged |= could_judge && !has_poison,
                Err(finding) => return Trial::Failed(finding),
            }
        }
        if is_judged { Trial::Passed } else { Trial::Skipped }
    }

    /// The lanes that an exhaustive test gives `variable`: the usual ones that its facts allow, its witnesses,
    /// and poison.
    fn options(&self, case: &Case, variable: &Variable) -> Vec<Datum> {
        let element = case.ir.ty(variable.value).element();
        let mut options = Vec::new();
        for lane in self.checker.samples.lanes(element).iter() {
            if !variable.witnesses.contains(lane) && self.admits(case, variable.value, lane) {
                options.push(lane.clone());
            }
        }
        options.extend(variable.witnesses.iter().cloned());
        if element.has_poison() {
            options.push(Datum::Poison);
        }
        options
    }

    /// Whether a meaning could not compute one of `outcomes`; the reason is kept.
    pub fn is_blocked_by(&mut self, outcomes: &RunResults) -> bool {
        let Some(fault) = unsupported_fault(outcomes) else { return false };
        self.obstacle = Some(fault.to_string());
        true
    }

    /// Skips a case that cannot be judged, and keeps the reason.
    pub fn skip(&mut self, reason: String) -> Trial {
        self.obstacle = Some(reason);
        Trial::Skipped
    }

    /// Knows of each variable what is true of all its witnesses, and nothing else.
    pub fn assume_facts(&mut self, case: &Case) {
        self.facts.clear();
        for variable in case.variables.iter().filter(|variable| !variable.witnesses.is_empty()) {
            for table in self.checker.facts.in_use() {
                table.assume(&self.facts, Graph::Ir(&case.ir), variable.value, &variable.witnesses);
            }
        }
    }

    /// Whether the facts about the variable `value` allow it to hold `lane`.
    fn admits(&self, case: &Case, value: Value, lane: &Datum) -> bool {
        case.variables.iter().any(|variable| variable.value == value && variable.witnesses.is_empty())
            || self.checker.facts.in_use().all(|table| table.admits(&self.facts, Graph::Ir(&case.ir), value, lane))
    }

    /// One poison lane or NaN spreads over all that a sum or a product gives. So half the runs of a shaped value have
    /// plain numbers, and only a quarter have poison.
    fn random_input(
        &mut self,
        case: &Case,
        variable: &Variable,
        options: &[Datum],
        others: &[Datum],
        run: usize,
    ) -> Datum {
        let ty = case.ir.ty(variable.value);
        let samples = &self.checker.samples;
        let has_lanes = ty.is_shaped() || case.is_grown;
        let is_plain = has_lanes && run % 4 < 2 && variable.witnesses.is_empty();
        let may_be_poison = ty.element().has_poison() && (!has_lanes || run % 4 == 3);
        let mut random = Random(self.random.next());
        let datum = shaped(ty, Some(&case.open_shape), &mut random, |random| {
            if may_be_poison && random.one_in(10) {
                return Some(Datum::Poison);
            }
            if is_plain {
                return samples.plain_lane(ty.element(), -9, 9, random);
            }
            match samples.random_lane(ty.element(), others, &case.widths, random) {
                Some(lane) if self.admits(case, variable.value, &lane) => Some(lane),
                _ => random.pick(options).filter(|lane| !lane.is_poison()).cloned(),
            }
        });
        datum.unwrap_or_default()
    }
}
