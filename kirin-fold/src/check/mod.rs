//! The rule checker: it tests each rule, on its own, against the statements' meanings.
//!
//! | Module | Job |
//! |---|---|
//! | `claims` | what must hold of a rule or a meaning, on sampled or symbolic inputs |
//! | `case`, `choices`, `samples` | build small programs that a rule may match, and values for them |
//! | `signature` | finds types and attributes that suit each other |
//! | `outcomes` | runs such a program, and compares its results |
//! | `rounds`, `tester` | property-based testing: exhaustive on narrow integers, then random |
//! | `subjects` | tests folds, lowering rules, meanings, transfer functions and demands on those programs |
//! | `program`, `dialect` | tests rewrites, and rules on regions and memory, on whole functions |
//! | `proof` | runs the claims on symbolic inputs, for the prover |
//! | `report` | verdicts, coverage, and the text of counterexamples |

mod case;
mod choices;
mod claims;
mod dialect;
mod outcomes;
mod program;
pub(crate) mod proof;
mod report;
mod rounds;
mod samples;
mod signature;
mod subjects;
mod tester;

use kirin_core::__engine::{GroupInternals, StatementInfo, flag, mark, runnable_kinds};
use kirin_core::{Dialect, Error, Group, Type};

pub use case::Limits;
pub use program::Examples;
pub use report::verdict::{CheckReport, Outcome, Verdict};
pub use samples::Sampler;

use crate::analysis::demand::{DemandEntry, DemandTable};
use crate::analysis::facts::FactTables;
use crate::rule::set::{Body, Rule, RuleId, RuleTable};
use dialect::CheckDialect;
use program::{Program, read_examples};
use samples::Samples;
use subjects::{demands, fold, lowering, statement};

/// Tests the rules, meanings, transfer functions and demands that the dialect `D` brings.
///
/// It is an error if one is wrong, or could not be tested. Passing is evidence, not proof: only small types are tried
/// exhaustively. See [`Checker`] for what is tested.
pub fn check<D: Dialect>() -> Result<CheckReport, CheckReport> {
    let report = Checker::new(&Group::new().with::<D>()).only::<D>().run();
    if report.is_clean() { Ok(report) } else { Err(report) }
}

/// Tests what the dialects of a group claim, on inputs that it builds from the types of their matchers.
///
/// | Subject | Must |
/// |---|---|
/// | a fold rule | refine its statement, or equal it if marked `exact`; give well-typed results; not panic |
/// | a lowering rule | give the converted form of its statement's results |
/// | a rewrite | leave valid IR that does the same, with the same memory, on small functions around its statement |
/// | a meaning | give well-typed results, no worse ones when poison is replaced; commute and never fault, if marked |
/// | a transfer function | allow every result that its statement can give |
/// | a demand | keep the wanted bits of the result, whatever the bits are that it does not need |
pub struct Checker {
    group: Group,
    rules: RuleTable,
    facts: FactTables,
    samples: Samples,
    examples: Vec<Program>,
    /// For each kind of statement, whether the interpreter can run it.
    runnable: Vec<bool>,
    /// Each with the name of its dialect.
    subjects: Vec<(&'static str, Subject)>,
    seed: u64,
    /// What the rules belong to, if they are lowering rules.
    conversion: Option<crate::Conversion>,
}

enum Subject {
    Rule(RuleId),
    Transfer(usize),
    /// With the kind of its statement.
    Demand(u16, DemandEntry),
    /// A folder whose statement, with this name, is not in the group.
    Stray(&'static str),
    /// Why a dialect's [`Examples`] cannot be read.
    BadExample(String),
}

impl Checker {
    /// A checker for every dialect of `group`.
    pub fn new(group: &Group) -> Self {
        let group = group.clone().with::<CheckDialect>().allow_unknown(true);
        Self::of_rules(RuleTable::new(&group), group)
    }

    /// Checks the rules of a set, which no dialect need list, and nothing else.
    #[must_use]
    pub fn with_rules(self, rules: &crate::RuleSet) -> Self {
        self.with_rule_sets(&[*rules])
    }

    fn with_rule_sets(self, sets: &[crate::RuleSet]) -> Self {
        let mut checker = Self {
            samples: self.samples,
            examples: self.examples,
            ..Self::of_rules(RuleTable::of_sets(&self.group, sets), self.group)
        };
        checker.subjects.retain(|(_, subject)| matches!(subject, Subject::Rule(_) | Subject::Stray(_)));
        checker.with_seed(self.seed)
    }

    /// Checks the rules of a conversion, and nothing else.
    #[must_use]
    pub fn with_conversion(self, conversion: &crate::Conversion) -> Self {
        let sets = conversion.rule_sets(&self.group);
        Self { conversion: Some(conversion.clone()), ..self.with_rule_sets(&sets) }
    }

    fn of_rules(rules: RuleTable, group: Group) -> Self {
        let facts = FactTables::new(&group);
        let mut subjects = Vec::new();
        for rule in rules.rules.entries() {
            subjects.push((rule.dialect, Subject::Rule(rule.index)));
        }
        for (index, site) in facts.sites.iter().enumerate() {
            subjects.push((site.dialect, Subject::Transfer(index)));
        }
        for &(dialect, name) in &rules.strays {
            subjects.push((dialect, Subject::Stray(name)));
        }
        for (dialect, kind, entry) in DemandTable::of_group(&group) {
            subjects.push((dialect, Subject::Demand(kind, entry)));
        }
        let mut examples = Vec::new();
        for (dialect, Examples(text)) in group.extensions() {
            match read_examples(&group, text) {
                Ok(programs) => examples.extend(programs),
                Err(error) => subjects.push((dialect, Subject::BadExample(error.to_string()))),
            }
        }
        let samples = Samples::new(&group);
        let runnable = runnable_kinds(&group);
        Self { group, rules, facts, samples, examples, runnable, subjects, seed: 0, conversion: None }
    }

    /// Keeps only what the dialect `D` brings.
    #[must_use]
    pub fn only<D: Dialect>(self) -> Self {
        self.keep(D::info().name)
    }

    /// Keeps only what the dialect of this name brings, or else the rules that [`Optimizer`](crate::Optimizer) would
    /// disable by it. It is an error if the name is of neither.
    pub fn only_named(mut self, dialect: &str) -> kirin_core::Result<Self> {
        let known: Vec<_> = self.group.dialect_names().filter(|&name| name != CheckDialect::info().name).collect();
        if known.contains(&dialect) {
            return Ok(self.keep(dialect));
        }
        self.subjects
            .retain(|(_, subject)| matches!(subject, Subject::Rule(id) if self.rules.rules[*id].answers_to(dialect)));
        if self.subjects.is_empty() {
            return Err(Error::new(format!(
                "there is no dialect or rule `{dialect}`; the dialects are {}",
                known.join(", ")
            )));
        }
        Ok(self)
    }

    fn keep(mut self, dialect: &str) -> Self {
        self.subjects.retain(|&(own, _)| own == dialect);
        self
    }

    /// Tries integers of these widths, in place of the usual ones past 4 bits.
    #[must_use]
    pub fn with_widths(mut self, widths: impl IntoIterator<Item = u32>) -> Self {
        self.samples
            .types
            .retain(|ty| ty.int_width().is_none_or(|width| width <= samples::SMALL_WIDTH || *ty != Type::int(width)));
        self.samples.types.extend(widths.into_iter().map(Type::int));
        self
    }

    /// Tries the shapes of these vector and tensor types, in place of the usual ones.
    #[must_use]
    pub fn with_shapes(mut self, shapes: impl IntoIterator<Item = Type>) -> Self {
        self.samples.shapes = shapes.into_iter().collect();
        self.samples.has_chosen_shapes = true;
        self
    }

    /// Also tests the rewrites on the functions in `text`, and on variants of them. It may be a file test, or have the
    /// form of [`Examples`].
    pub fn with_examples(mut self, text: &str) -> kirin_core::Result<Self> {
        self.examples.extend(read_examples(&self.group, text)?);
        Ok(self)
    }

    /// Gives a variadic field or a `..` up to this many operands; by default 6.
    #[must_use]
    pub fn with_most_operands(mut self, count: usize) -> Self {
        self.samples.most_operands = count;
        self
    }

    /// Builds at least this many random programs for each subject; by default 2,000.
    #[must_use]
    pub fn with_cases(mut self, count: usize) -> Self {
        self.samples.cases = count;
        self
    }

    /// Tries other random inputs. With one seed the inputs are always the same.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Tests everything.
    pub fn run(&self) -> CheckReport {
        self.tasks().into_iter().map(|task| task()).collect()
    }

    /// The tests one by one, to share among threads. Collect their verdicts into a [`CheckReport`].
    pub fn tasks(&self) -> Vec<impl Fn() -> Verdict + Send + Sync> {
        self.subjects.iter().map(|(_, subject)| move || self.judge(subject)).collect()
    }

    fn judge(&self, subject: &Subject) -> Verdict {
        match *subject {
            Subject::Rule(index) => self.judge_rule(&self.rules.rules[index]),
            Subject::Demand(kind, ref entry) => demands::check(self, kind, entry),
            Subject::BadExample(ref error) => Verdict::new("the examples".into(), Outcome::Unchecked, error.clone()),
            Subject::Transfer(index) => statement::check_transfer(self, &self.facts.sites[index]),
            Subject::Stray(name) => {
                let reason =
                    "its statement is not in the group; list it in `statements(..)`, or its dialect in `requires(..)`";
                Verdict::new(format!("the folder of `{name}`"), Outcome::Unchecked, reason.into())
            }
        }
    }

    fn judge_rule(&self, rule: &Rule) -> Verdict {
        let can_run = self.runnable[usize::from(rule.kind)];
        if !can_run && (rule.is_rewrite() || self.conversion.is_some()) {
            let reason = "its statement has no meaning, so no program of it can be run";
            return Verdict::new(rule.to_string(), Outcome::Unchecked, reason.into()).excused_if(rule.is_rewrite());
        }
        let has_marks = self.group.kind(rule.kind).info.marks != 0;
        let needs_programs = can_run && self.needs_programs(rule);
        let on_programs = || program::check(self, rule);
        match (&self.conversion, rule.body) {
            // Only single statements are compared across a change of types.
            (Some(conversion), _) if conversion.types.is_some() => {
                lowering::check(self, conversion, rule).excused_if(needs_programs)
            }
            (Some(conversion), _) if !needs_programs => lowering::check(self, conversion, rule).or_else(on_programs),
            (None, Body::Meaning) => statement::check_meaning(self, rule).excused_if(has_marks),
            (None, Body::Fold(fold)) if !needs_programs || fold.has_sibling() => {
                fold::check(self, rule.index, &fold.patterns())
            }
            // Some of its patterns may be plain, and too exact for a generated program.
            (None, Body::Fold(fold)) if !has_marks => {
                on_programs().or_else(|| fold::check(self, rule.index, &fold.patterns()))
            }
            _ => on_programs(),
        }
    }

    /// Whether the rule is about a statement that is more than a function of its operands.
    fn needs_programs(&self, rule: &Rule) -> bool {
        let mut kinds = vec![self.group.kind(rule.kind).info];
        if let Body::Fold(fold) = rule.body {
            for pattern in fold.patterns() {
                pattern.add_kinds(&mut kinds);
            }
        }
        let is_plain = |info: &StatementInfo| {
            let is_runnable = self.group.kind_of(info).is_some_and(|kind| self.runnable[usize::from(kind)]);
            let runs_otherwise = is_runnable && info.meaning.is_none() && !info.has(flag::CONSTANT | flag::POISON);
            !runs_otherwise && info.marks & mark::EFFECTS == 0
        };
        !matches!(rule.body, Body::Meaning) && !kinds.into_iter().all(is_plain)
    }
}

impl std::fmt::Debug for Checker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Checker").field("group", &self.group).field("seed", &self.seed).finish_non_exhaustive()
    }
}
