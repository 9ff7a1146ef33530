//! Decides which cases and which values are tried, within a budget that counts work.

use std::hash::BuildHasher;
use std::panic::{AssertUnwindSafe, catch_unwind};

use kirin_core::Datum;
use rustc_hash::FxBuildHasher;

use super::case::{Case, Palette};
use super::choices::{Choices, Random};
use super::outcomes::{Outcomes, is_unsupported};
use super::samples::{SMALL_WIDTH, is_all_poison, shaped};
use super::{Checker, Outcome, Verdict};
use crate::analysis::facts::FactCache;
use crate::graph::Graph;
use crate::rule::matcher::Pattern;

/// How many cases of one narrow width are built in order. If there are more, as many again are drawn at random.
const NARROW_CASES: usize = 2_500;
/// How many sets of values one narrow width may use on trying every value.
const NARROW_RUNS: usize = 60_000;
/// The most sets of values that are tried on one case, and the number that is drawn if there are more.
const EXHAUSTIVE_RUNS: usize = 5_000;
const RANDOM_RUNS: usize = 16;
/// How many cases of any type are built: the first number, or up to the second while too few were judged.
const MOST_RANDOM_CASES: usize = 60_000;
const ENOUGH_JUDGED: usize = 40;
/// How many random counterexamples are compared for the smallest.
const FINDINGS: usize = 12;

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
pub(super) struct Bench<'a> {
    pub checker: &'a Checker,
    pub random: Random,
    /// What is known about the case's variables.
    pub facts: FactCache<'a>,
    /// Why some case or input could not be judged.
    pub obstacle: Option<String>,
    /// Whether every operand that may be anything has facts.
    pub has_facts: bool,
    runs_left: usize,
}

impl Bench<'_> {
    /// Calls `test` with the variables of `case` set in `registers`, in many ways, until it finds fault.
    /// It answers whether it could judge. A run on poison can fail a case but not pass it: it may never call a meaning.
    pub fn each_input(
        &mut self,
        case: &Case,
        registers: &mut [Datum],
        mut test: impl FnMut(&mut [Datum], &mut Self) -> Result<bool, String>,
    ) -> Trial {
        let (ir, samples) = (&case.ir, &self.checker.samples);
        let options: Vec<Vec<Datum>> = case
            .variables
            .iter()
            .map(|variable| {
                let usual = samples.lanes(ir.ty(variable.value).element());
                let others = usual
                    .iter()
                    .filter(|lane| !variable.witnesses.contains(lane) && self.admits(case, variable.value, lane));
                others.chain(&variable.witnesses).cloned().chain([Datum::Poison]).collect()
            })
            .collect();
        let is_small = |value| {
            ir.ty(value).element().int_width().is_none_or(|width| width <= SMALL_WIDTH) && !ir.ty(value).is_shaped()
        };
        let count = options.iter().fold(1usize, |count, options| count.saturating_mul(options.len()));
        let is_exhaustive = count <= RANDOM_RUNS.max(EXHAUSTIVE_RUNS.min(self.runs_left))
            && case.variables.iter().all(|variable| is_small(variable.value));
        self.runs_left -= if is_exhaustive { count.min(self.runs_left) } else { 0 };
        let mut is_judged = false;
        for mut number in 0..if is_exhaustive { count } else { RANDOM_RUNS } {
            for (variable, options) in case.variables.iter().zip(&options) {
                let index = variable.value.index();
                registers[index] = if is_exhaustive {
                    options[number % options.len()].clone()
                } else {
                    self.random_input(case, variable.value, options, registers)
                };
                number /= options.len();
            }
            let has_poison = case.variables.iter().any(|variable| is_all_poison(&registers[variable.value.index()]));
            match test(registers, self) {
                Ok(could_judge) => is_judged |= could_judge && !has_poison,
                Err(finding) => return Trial::Failed(finding),
            }
        }
        if is_judged { Trial::Passed } else { Trial::Skipped }
    }

    /// Whether a meaning could not compute one of `outcomes`; the reason is kept.
    pub fn is_blocked_by(&mut self, outcomes: &Outcomes) -> bool {
        let Some(fault) = is_unsupported(outcomes) else { return false };
        self.obstacle = Some(fault.to_string());
        true
    }

    /// Skips a case that cannot be judged, and keeps the reason.
    pub fn skip(&mut self, reason: String) -> Trial {
        self.obstacle = Some(reason);
        Trial::Skipped
    }

    fn admits(&self, case: &Case, value: kirin_core::Value, lane: &Datum) -> bool {
        case.variables.iter().any(|variable| variable.value == value && variable.witnesses.is_empty())
            || self.checker.facts.tables.iter().all(|table| table.admits(&self.facts, Graph::Ir(&case.ir), value, lane))
    }

    fn random_input(&mut self, case: &Case, value: kirin_core::Value, options: &[Datum], others: &[Datum]) -> Datum {
        let (ty, mut random) = (case.ir.ty(value), Random(self.random.next()));
        let datum = shaped(ty, Some(&case.open_shape), &mut random, |random| {
            let drawn = self.checker.samples.random_lane(ty.element(), others, &case.widths, random);
            let drawn = drawn.filter(|lane| self.admits(case, value, lane)).or_else(|| random.pick(options).cloned());
            drawn.filter(|_| !random.one_in(10)).or(Some(Datum::Poison))
        });
        datum.unwrap_or_default()
    }
}

/// The variables of `case` with their values, as a line of a counterexample.
pub(super) fn describe_inputs(case: &Case, registers: &[Datum]) -> String {
    let values = case.variables.iter().map(|variable| variable.value);
    let inputs = values.clone().zip(case.ir.value_names(values)).map(|(value, name)| {
        format!("{name} = {} : {}", registers[value.index()].display(case.ir.ty(value)), case.ir.ty(value))
    });
    let inputs: Vec<String> = inputs.collect();
    if inputs.is_empty() { String::new() } else { format!("  with {}\n", inputs.join(", ")) }
}

/// What has come of the cases so far.
#[derive(Default)]
struct Tally {
    judged: usize,
    /// Whether a case passed that has no poison but what the subject asks for.
    is_tested: bool,
    wants_facts: bool,
    findings: Vec<(u64, String)>,
}

/// Runs `test` on cases for statements of `kind`, the smallest first.
pub(super) fn judge(
    checker: &Checker,
    subject: String,
    kind: u16,
    patterns: Option<&[Pattern]>,
    mut test: impl FnMut(&mut Case, &mut Bench<'_>) -> Trial,
) -> Verdict {
    let random = Random(FxBuildHasher.hash_one(kind) ^ checker.seed);
    let mut bench = Bench {
        checker,
        random,
        facts: FactCache::new(&checker.facts),
        obstacle: None,
        has_facts: false,
        runs_left: 0,
    };
    let with_facts: Option<Vec<Pattern>> = patterns.map(|patterns| patterns.iter().map(Pattern::with_facts).collect());
    let mut attempt = |palette: Palette<'_>, choices: &mut Choices, bench: &mut Bench<'_>, tally: &mut Tally| {
        let patterns = if tally.wants_facts { with_facts.as_deref() } else { patterns };
        bench.has_facts = tally.wants_facts;
        let Some(mut case) = Case::build(checker, kind, patterns, palette, choices) else { return };
        let size = case.size();
        let trial = catch_unwind(AssertUnwindSafe(|| {
            bench.facts.clear();
            for variable in case.variables.iter().filter(|variable| !variable.witnesses.is_empty()) {
                let assume = |table: &dyn crate::analysis::facts::AnyTable| {
                    table.assume(&bench.facts, Graph::Ir(&case.ir), variable.value, &variable.witnesses)
                };
                checker.facts.tables.iter().for_each(|table| assume(&**table));
            }
            test(&mut case, bench)
        }));
        match trial {
            Ok(Trial::Skipped) => {}
            Ok(Trial::WantsFacts) => tally.wants_facts = true,
            Ok(Trial::Passed) => {
                tally.judged += 1;
                tally.is_tested |= !case.has_chosen_poison;
            }
            Ok(Trial::Failed(finding)) => tally.findings.push((size, finding)),
            Err(panic) => {
                let message =
                    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                let finding = format!("it panics: {}\n  on\n{}", message.unwrap_or_default(), case.listing());
                // One is enough: each is also written to standard error.
                tally.findings.resize(FINDINGS, (size, finding));
            }
        }
    };

    let mut tally = Tally::default();
    let mut drawn = Choices::Random(Random(bench.random.next()));
    let narrow_cases = NARROW_CASES.min(checker.samples.cases.saturating_mul(2));
    for palette in (1..=SMALL_WIDTH).map(Palette::Narrow) {
        let (mut ordered, mut has_more) = (Choices::all(), true);
        bench.runs_left = NARROW_RUNS;
        for number in 0..2 * narrow_cases {
            if has_more && tally.findings.is_empty() {
                attempt(palette, if number < narrow_cases { &mut ordered } else { &mut drawn }, &mut bench, &mut tally);
                has_more = number >= narrow_cases || ordered.advance();
                if tally.wants_facts != bench.has_facts {
                    (ordered, has_more) = (Choices::all(), true);
                }
            }
        }
    }
    let (is_refuted, narrow) = (!tally.findings.is_empty(), tally.judged);
    bench.runs_left = NARROW_RUNS;
    for number in 0..MOST_RANDOM_CASES.max(checker.samples.cases) {
        let has_enough = tally.judged - narrow >= ENOUGH_JUDGED || (narrow > 0 && number >= 4 * checker.samples.cases);
        if is_refuted || tally.findings.len() >= FINDINGS || (number >= checker.samples.cases && has_enough) {
            break;
        }
        attempt(Palette::Everything, &mut drawn, &mut bench, &mut tally);
    }

    match tally.findings.into_iter().min_by_key(|&(size, _)| size) {
        Some((_, finding)) => Verdict::new(subject, Outcome::Wrong, finding.trim_end().to_owned()),
        None if tally.is_tested || (tally.judged > 0 && bench.obstacle.is_none()) => {
            Verdict::new(subject, Outcome::Passed, String::new())
        }
        None => {
            let advice = "no input made it answer; its types, attributes and matchers may need `samples`, its types \
                          `sample_values`, or its dialect a constant";
            Verdict::new(subject, Outcome::Unchecked, bench.obstacle.unwrap_or_else(|| advice.into()))
        }
    }
}

/// The value of each statement that has run, for a counterexample.
pub(super) fn describe_values(ir: &kirin_core::Ir, registers: &[Datum]) -> String {
    let line = |stmt: kirin_core::StmtRef<'_>| {
        let values = stmt.results().map(|result| registers[result.index()].display(ir.ty(result)).to_string());
        format!("    {stmt}  // {}\n", values.collect::<Vec<_>>().join(", "))
    };
    format!(
        "  each statement\n{}",
        ir.root().children().filter(|stmt| !stmt.results().is_empty()).map(line).collect::<String>()
    )
}
