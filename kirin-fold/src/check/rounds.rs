//! Property-based testing of one subject, within a budget that counts work.
//!
//! Cases on integers of 1 to 4 bits come first. They are enumerated in order and run on every input, as far as the
//! budget goes, so the first counterexample is a small one. Where shapes or attributes matter, cases that are grown
//! bottom-up follow, and last come random ones of all types. Those are not shrunk: several counterexamples are
//! gathered, and the smallest is reported.

use std::hash::BuildHasher;
use std::panic::{AssertUnwindSafe, catch_unwind};

use kirin_core::__engine::{Field, GroupInternals, StatementInfo, StmtRefInternals, flag};
use kirin_core::{Datum, Dim, Type};
use rustc_hash::FxBuildHasher;

use super::case::{Case, Palette};
use super::choices::{Choices, Random};
use super::outcomes::{AnyValue, Bytecode};
use super::report::coverage::Coverage;
use super::report::text::panic_message;
use super::samples::SMALL_WIDTH;
use super::signature::{Search, accepts};
use super::tester::{Tester, Trial};
use super::{Checker, Outcome, Verdict};
use crate::rule::matcher::Pattern;

/// How many cases of one narrow width are built in order. If there are more, as many again are drawn at random.
const NARROW_CASES: usize = 2_500;
/// How many sets of values one narrow width may use on trying every value.
const NARROW_RUNS: usize = 60_000;
/// Random cases go on past the number that was asked for, up to the first number here, until the second were judged.
const MOST_RANDOM_CASES: usize = 60_000;
const ENOUGH_JUDGED: usize = 40;
/// One grown case is judged for so many random ones that were asked for.
const CASES_PER_GROWN: usize = 12;
/// How many random counterexamples are compared for the smallest.
const MOST_COUNTEREXAMPLES: usize = 12;

struct Counterexample {
    size: u64,
    text: String,
}

/// The test of one subject, and what has come of its cases so far.
struct Rounds<'a, Test> {
    tester: Tester<'a>,
    test: Test,
    kind: u16,
    patterns: Option<&'a [Pattern]>,
    /// The same, with facts on every operand that may be anything. They are used once the rule is seen to read facts.
    patterns_with_facts: Option<Vec<Pattern>>,
    wants_facts: bool,
    /// Whether only cases with an attribute value that has not passed yet are tried.
    wants_new_attributes: bool,
    /// How many cases passed.
    judged: usize,
    /// Whether a case passed that has no poison but what the subject asks for.
    is_tested: bool,
    counterexamples: Vec<Counterexample>,
    coverage: Coverage,
    /// Whether the statement's meaning is seen to work on a value of several elements, other than lane by lane.
    works_on_shapes: bool,
    /// Set if no more cases can be built.
    has_type_rule_panicked: bool,
}

/// Whether its types or its meaning may depend on shapes, or on attributes that must suit its types.
fn is_structural(info: &StatementInfo) -> bool {
    let may_be_shaped = |field: &Field| {
        let elements = [Type::int(32), kirin_core::FloatFormat::F32.into(), kirin_core::FloatFormat::F64.into()];
        let mut shaped = (0..=4).flat_map(|rank| {
            let dims = vec![Dim::Fixed(2); rank];
            elements.iter().flat_map(move |lane| {
                [Type::tensor(dims.clone(), lane.clone()), Type::vector(dims.clone(), lane.clone())]
            })
        });
        field.constraint.is_some() && shaped.any(|ty| accepts(field, &ty))
    };
    let mut fields = info.operands.iter().chain(info.results);
    let has_rules = info.check_type.is_some() || fields.clone().any(|field| field.computed.is_some());
    !info.has(flag::ELEMENTWISE | flag::CONSTANT | flag::POISON)
        && (has_rules || info.attributes.iter().any(|field| !field.samples_are_all) || fields.any(may_be_shaped))
}

/// Runs `test` on cases for statements of `kind`, the smallest first.
pub(super) fn judge(
    checker: &Checker,
    subject: String,
    kind: u16,
    patterns: Option<&[Pattern]>,
    test: impl FnMut(&mut Case, &mut Tester<'_>) -> Trial,
) -> Verdict {
    let tester = Tester::new(checker, Random(FxBuildHasher.hash_one(kind) ^ checker.seed));
    let mut rounds = Rounds {
        tester,
        test,
        kind,
        patterns,
        patterns_with_facts: patterns.map(|patterns| patterns.iter().map(Pattern::with_facts).collect()),
        wants_facts: false,
        wants_new_attributes: false,
        judged: 0,
        is_tested: false,
        counterexamples: Vec::new(),
        coverage: Coverage::default(),
        works_on_shapes: false,
        has_type_rule_panicked: false,
    };
    let mut drawn = Choices::Random(Random(rounds.tester.random.next()));
    let mut kinds = vec![checker.group.kind(kind).info];
    for pattern in patterns.unwrap_or_default() {
        pattern.add_kinds(&mut kinds);
    }
    for width in 1..=SMALL_WIDTH {
        rounds.narrow_round(width, &mut drawn);
    }
    if rounds.counterexamples.is_empty() && kinds.into_iter().any(is_structural) {
        rounds.grown_round(&mut drawn);
    }
    if rounds.counterexamples.is_empty() {
        rounds.random_round(&mut drawn);
    }
    rounds.verdict(subject)
}

impl<Test: FnMut(&mut Case, &mut Tester<'_>) -> Trial> Rounds<'_, Test> {
    /// Enumerates the cases of one width. If there are too many, as many again are `drawn`.
    fn narrow_round(&mut self, width: u32, drawn: &mut Choices) {
        let most_ordered = NARROW_CASES.min(self.tester.checker.samples.cases.saturating_mul(2));
        let mut ordered = Choices::all();
        self.tester.runs_left = NARROW_RUNS;
        for number in 0..2 * most_ordered {
            if !self.counterexamples.is_empty() || self.has_type_rule_panicked {
                return;
            }
            let is_ordered = number < most_ordered;
            self.try_case(Palette::Narrow(width), if is_ordered { &mut ordered } else { drawn }, None);
            if self.wants_facts != self.tester.has_facts {
                // The patterns change, so the enumeration starts again.
                ordered = Choices::all();
            } else if is_ordered && !ordered.advance() {
                return;
            }
        }
    }

    fn grown_round(&mut self, drawn: &mut Choices) {
        let checker = self.tester.checker;
        let info = checker.group.kind(self.kind).info;
        let first_field = info.operands.iter().chain(info.results).find(|field| field.computed.is_none());
        let binder = |field: &&Field| {
            field.constraint.is_some() && Some(field.variable) == first_field.map(|first| first.variable)
        };
        let field = info.operands.iter().chain(info.results).find(binder).or(first_field);

        let mut search = Search::new(checker, self.tester.random.next());
        let asked = checker.samples.cases;
        let judged_before = self.judged;
        for number in 0..4 * asked {
            let judged = self.judged - judged_before;
            let is_late = number >= asked && (judged >= ENOUGH_JUDGED || judged_before > 0);
            if judged > 2 * asked / CASES_PER_GROWN || is_late || self.is_over() {
                break;
            }
            // A rule may answer mostly on a trivial attribute, and be wrong on a rare one.
            self.wants_new_attributes = judged > asked / CASES_PER_GROWN;
            // The other scenes suit statements that also take scalars, or types of a user's.
            search.start_shaped_scene(if number % 8 > 0 { field } else { None });
            let judged = self.judged;
            self.try_case(Palette::Everything, drawn, Some(&mut search));
            if self.judged > judged {
                search.keep_scene();
            }
        }
        self.wants_new_attributes = false;
    }

    fn is_over(&self) -> bool {
        self.counterexamples.len() >= MOST_COUNTEREXAMPLES || self.has_type_rule_panicked
    }

    fn random_round(&mut self, drawn: &mut Choices) {
        // What is left for a statement on shapes is mostly the dynamic ones.
        let asked = self.tester.checker.samples.cases / if self.works_on_shapes { 4 } else { 1 };
        let judged_narrow = self.judged;
        self.tester.runs_left = NARROW_RUNS;
        for number in 0..MOST_RANDOM_CASES.max(asked) {
            let has_enough = self.judged - judged_narrow >= ENOUGH_JUDGED || (judged_narrow > 0 && number >= 4 * asked);
            if self.is_over() || (number >= asked && has_enough && !self.tester.wants_more_cases) {
                return;
            }
            self.try_case(Palette::Everything, drawn, None);
        }
    }

    /// Builds one case, tests it, and records how it came out.
    fn try_case(&mut self, palette: Palette<'_>, choices: &mut Choices, search: Option<&mut Search>) {
        let patterns = if self.wants_facts { self.patterns_with_facts.as_deref() } else { self.patterns };
        self.tester.has_facts = self.wants_facts;
        let build = || Case::build(self.tester.checker, self.kind, patterns, palette, choices, search);
        let mut case = match catch_unwind(AssertUnwindSafe(build)) {
            Ok(Some(case)) => case,
            Ok(None) => return,
            Err(panic) => {
                self.has_type_rule_panicked = true;
                self.tester.obstacle = Some(format!(
                    "a type rule panics on attributes or types that it should refuse: {}",
                    panic_message(&*panic)
                ));
                return;
            }
        };
        if self.wants_new_attributes && !self.coverage.would_gain_from(&case.ir) {
            return;
        }
        let size = case.size();
        let trial = catch_unwind(AssertUnwindSafe(|| {
            self.tester.assume_facts(&case);
            self.works_on_shapes = self.works_on_shapes || (case.is_grown && runs_on_shapes(&case, &mut self.tester));
            (self.test)(&mut case, &mut self.tester)
        }));
        match trial {
            Ok(Trial::Skipped) => {}
            Ok(Trial::WantsFacts) => self.wants_facts = true,
            Ok(Trial::Passed) => {
                self.judged += 1;
                self.is_tested |= !case.has_chosen_poison;
                self.coverage.add(&case.ir);
            }
            Ok(Trial::Failed(text)) => self.counterexamples.push(Counterexample { size, text }),
            Err(panic) => {
                let text = format!("it panics: {}\n  on\n{}", panic_message(&*panic), case.listing());
                // Filling the list ends the search. One panic is enough, since each is also written to standard error.
                self.counterexamples.resize_with(MOST_COUNTEREXAMPLES, || Counterexample { size, text: text.clone() });
            }
        }
    }

    fn verdict(self, subject: String) -> Verdict {
        if let Some(smallest) = self.counterexamples.iter().min_by_key(|counterexample| counterexample.size) {
            return Verdict::new(subject, Outcome::Wrong, smallest.text.trim_end().to_owned());
        }
        let is_tested = self.is_tested || (self.judged > 0 && self.tester.obstacle.is_none());
        if is_tested && !self.has_type_rule_panicked {
            if self.works_on_shapes && !self.coverage.has_lanes && !self.tester.checker.samples.has_chosen_shapes {
                let detail = format!(
                    "it answered only where no value has more than one element, {}; give its attributes `samples_for`, or name \
                     the shapes that it is for with `Checker::with_shapes`",
                    self.coverage
                );
                return Verdict::new(subject, Outcome::Unchecked, detail);
            }
            return Verdict::new(subject, Outcome::Passed, self.coverage.to_string());
        }
        let advice = "no input made it answer; its types, attributes and matchers may need `samples`, its types \
                      `sample_values`, or its dialect a constant";
        Verdict::new(subject, Outcome::Unchecked, self.tester.obstacle.unwrap_or_else(|| advice.into()))
    }
}

/// Whether the root is not elementwise, and can be run on a value of several elements that the case has.
fn runs_on_shapes(case: &Case, tester: &mut Tester<'_>) -> bool {
    let ir = &case.ir;
    let root = ir.stmt(case.root);
    let has_lanes = root
        .operands()
        .chain(root.results())
        .any(|value| ir.ty(value).lane_count().is_some_and(|lanes| lanes > 1) && ir.ty(value).is_shaped());
    if !has_lanes {
        return false;
    }
    let mut registers = vec![Datum::Poison; ir.value_capacity()];
    let Ok(program) = Bytecode::of_case(case, &mut registers) else { return false };
    let trial = tester.each_input(case, &mut registers, |registers, tester| {
        Ok(program.outcomes(registers, &[], &tester.checker.samples, &mut tester.random, AnyValue::Sampled)[0].is_ok())
    });
    matches!(trial, Trial::Passed) && !root.info().has(flag::ELEMENTWISE)
}
