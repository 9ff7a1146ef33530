//! Property-based testing of one subject, within a budget that counts work.
//!
//! Cases on integers of 1 to 4 bits come first. They are enumerated in order and run on every input, as far as the budget goes, so
//! the first counterexample is a small one. Random cases of all types follow. They are not shrunk: several counterexamples are
//! gathered, and the smallest is reported.

use std::hash::BuildHasher;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rustc_hash::FxBuildHasher;

use super::case::{Case, Palette};
use super::choices::{Choices, Random};
use super::samples::SMALL_WIDTH;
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
    /// How many cases passed.
    judged: usize,
    /// Whether a case passed that has no poison but what the subject asks for.
    is_tested: bool,
    counterexamples: Vec<Counterexample>,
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
        judged: 0,
        is_tested: false,
        counterexamples: Vec::new(),
    };
    let mut drawn = Choices::Random(Random(rounds.tester.random.next()));
    for width in 1..=SMALL_WIDTH {
        rounds.narrow_round(width, &mut drawn);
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
            if !self.counterexamples.is_empty() {
                return;
            }
            let is_ordered = number < most_ordered;
            self.try_case(Palette::Narrow(width), if is_ordered { &mut ordered } else { drawn });
            if self.wants_facts != self.tester.has_facts {
                // The patterns change, so the enumeration starts again.
                ordered = Choices::all();
            } else if is_ordered && !ordered.advance() {
                return;
            }
        }
    }

    fn random_round(&mut self, drawn: &mut Choices) {
        let asked = self.tester.checker.samples.cases;
        let judged_narrow = self.judged;
        self.tester.runs_left = NARROW_RUNS;
        for number in 0..MOST_RANDOM_CASES.max(asked) {
            let has_enough = self.judged - judged_narrow >= ENOUGH_JUDGED || (judged_narrow > 0 && number >= 4 * asked);
            if self.counterexamples.len() >= MOST_COUNTEREXAMPLES || (number >= asked && has_enough) {
                return;
            }
            self.try_case(Palette::Everything, drawn);
        }
    }

    /// Builds one case, tests it, and records how it came out.
    fn try_case(&mut self, palette: Palette<'_>, choices: &mut Choices) {
        let patterns = if self.wants_facts { self.patterns_with_facts.as_deref() } else { self.patterns };
        self.tester.has_facts = self.wants_facts;
        let Some(mut case) = Case::build(self.tester.checker, self.kind, patterns, palette, choices) else { return };
        let size = case.size();
        let trial = catch_unwind(AssertUnwindSafe(|| {
            self.tester.assume_facts(&case);
            (self.test)(&mut case, &mut self.tester)
        }));
        match trial {
            Ok(Trial::Skipped) => {}
            Ok(Trial::WantsFacts) => self.wants_facts = true,
            Ok(Trial::Passed) => {
                self.judged += 1;
                self.is_tested |= !case.has_chosen_poison;
            }
            Ok(Trial::Failed(text)) => self.counterexamples.push(Counterexample { size, text }),
            Err(panic) => {
                let message =
                    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                let text = format!("it panics: {}\n  on\n{}", message.unwrap_or_default(), case.listing());
                // Filling the list ends the search. One panic is enough, since each is also written to standard error.
                self.counterexamples.resize_with(MOST_COUNTEREXAMPLES, || Counterexample { size, text: text.clone() });
            }
        }
    }

    fn verdict(self, subject: String) -> Verdict {
        if let Some(smallest) = self.counterexamples.iter().min_by_key(|counterexample| counterexample.size) {
            return Verdict::new(subject, Outcome::Wrong, smallest.text.trim_end().to_owned());
        }
        if self.is_tested || (self.judged > 0 && self.tester.obstacle.is_none()) {
            return Verdict::new(subject, Outcome::Passed, String::new());
        }
        let advice = "no input made it answer; its types, attributes and matchers may need `samples`, its types \
                      `sample_values`, or its dialect a constant";
        Verdict::new(subject, Outcome::Unchecked, self.tester.obstacle.unwrap_or_else(|| advice.into()))
    }
}
