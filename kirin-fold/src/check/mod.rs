//! The rule checker: it tests each rule, on its own, against the statements' meanings.
//!
//! | Module | Job |
//! |---|---|
//! | `claims` | what must hold of a rule or a meaning, on sampled or symbolic inputs |
//! | `case`, `choices`, `samples` | build small programs that a rule may match, and values for them |
//! | `outcomes` | runs such a program, and compares its results |
//! | `rounds`, `tester` | property-based testing: exhaustive on narrow integers, then random |
//! | `rule`, `lowering`, `rewrite`, `statement` | test one kind of subject each |
//! | `proof` | runs the claims on symbolic inputs, for the prover |
//! | `verdict`, `text` | what is reported |

mod approximate;
mod case;
mod choices;
mod claims;
mod lowering;
mod outcomes;
pub(crate) mod proof;
mod rewrite;
mod rounds;
mod rule;
mod samples;
mod statement;
mod tester;
mod text;
mod verdict;

use kirin_core::text::Parser;
use kirin_core::{Constant, Dialect, Error, Group, Source, Statement, Type, Value, dialect};

pub use case::Limits;
pub use samples::Sampler;
pub use verdict::{CheckReport, Outcome, Verdict};

use crate::analysis::facts::FactTables;

use crate::rule::set::{Body, RuleId, RuleTable};
use samples::Samples;

/// Holds the constants that the dialect under test cannot.
#[dialect(name = "check", statements(AnyConstant))]
struct CheckDialect;

#[derive(Statement)]
#[statement(name = "constant", constant, format = "$value")]
struct AnyConstant {
    #[attribute]
    value: Constant,
    #[result(= value.ty())]
    result: Value,
}

/// Tests the fold rules, meanings and transfer functions that the dialect `D` brings.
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
/// | a rewrite | leave valid IR that does the same, on small programs of statements with meanings |
/// | a meaning | give well-typed results, and no worse ones when poison is replaced; commute and never fault, if so marked |
/// | a transfer function | allow every result that its statement can give |
pub struct Checker {
    group: Group,
    rules: RuleTable,
    facts: FactTables,
    samples: Samples,
    /// Each with the name of its dialect.
    subjects: Vec<(&'static str, Subject)>,
    seed: u64,
    /// What the rules belong to, if they are lowering rules.
    conversion: Option<crate::Conversion>,
}

enum Subject {
    Rule(RuleId),
    Transfer(usize),
    /// A folder whose statement, with this name, is not in the group.
    Stray(&'static str),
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
        let mut checker =
            Self { samples: self.samples, ..Self::of_rules(RuleTable::of_set(&self.group, rules), self.group) };
        checker.subjects.retain(|(_, subject)| !matches!(subject, Subject::Transfer(_)));
        checker.with_seed(self.seed)
    }

    /// Checks the rules of a conversion, and nothing else.
    #[must_use]
    pub fn with_conversion(self, conversion: &crate::Conversion) -> Self {
        Self { conversion: Some(conversion.clone()), ..self.with_rules(&conversion.rules) }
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
        Self { samples: Samples::new(&group), group, rules, facts, subjects, seed: 0, conversion: None }
    }

    /// Keeps only what the dialect `D` brings.
    #[must_use]
    pub fn only<D: Dialect>(self) -> Self {
        self.keep(D::info().name)
    }

    /// Keeps only what the dialect of this name brings, or else the rules that [`Optimizer`](crate::Optimizer) would disable by it.
    /// It is an error if the name is of neither.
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
        self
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
            Subject::Rule(index) => {
                let rule = &self.rules.rules[index];
                let mut verdict = match (&self.conversion, rule.body) {
                    (Some(conversion), _) => lowering::check(self, conversion, rule),
                    (_, Body::Fold(fold)) => rule::check(self, index, &fold.patterns()),
                    (_, Body::Rewrite(own)) => rewrite::check(self, rule, own),
                    (_, Body::Meaning) => statement::check_meaning(self, rule),
                };
                verdict.is_excused =
                    verdict.outcome() == Outcome::Unchecked && (rule.is_rewrite() || takes_buffers(&self.group, rule));
                verdict
            }
            Subject::Transfer(index) => statement::check_transfer(self, &self.facts.sites[index]),
            Subject::Stray(name) => {
                let reason =
                    "its statement is not in the group; list it in `statements(..)`, or its dialect in `requires(..)`";
                Verdict::new(format!("the folder of `{name}`"), Outcome::Unchecked, reason.into())
            }
        }
    }
}

impl std::fmt::Debug for Checker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Checker").field("group", &self.group).field("seed", &self.seed).finish_non_exhaustive()
    }
}

/// Whether the statement of `rule` works on buffers, of which the checker has no samples.
fn takes_buffers(group: &Group, rule: &crate::Rule) -> bool {
    let info = kirin_core::__engine::GroupInternals::kind(group, rule.kind).info;
    let source = Source::new("", "memref<i8>");
    let Ok(memref) = Parser::new(group, &source, ..).and_then(|mut parser| parser.ty()) else { return info.marks != 0 };
    let mut constraints = info.operands.iter().filter_map(|field| field.constraint.as_ref());
    info.marks != 0 || constraints.any(|own| (own.accepts)(&memref) && !(own.accepts)(&Type::int(8)))
}
