//! Tests a rule on whole programs: a rewrite, or a fold of statements that have regions or work on memory.
//!
//! This is a small coverage-guided fuzzer. It generates a function around a statement of the rule's kind, and applies
//! the rule. If that fires, both versions are run in the interpreter, and must show the same. Programs on which it
//! fired are kept and mutated, as are the examples that a dialect supplies. A counterexample is shrunk.
//!
//! | Module | Job |
//! |---|---|
//! | `neighbours` | chooses the kinds of statement |
//! | `generate`, `regions`, `branches` | build random statements, with their operands, bodies and successors |
//! | `mutate`, `examples` | vary and shrink a program; read a user's |
//! | `corpus` | keeps the programs on which the rule fired, by what it did |
//! | `apply` | gives a program to the rule |
//! | `run` | runs a program, and compares two runs |

mod apply;
mod branches;
mod corpus;
mod examples;
mod generate;
mod mutate;
mod neighbours;
mod regions;
mod run;

use std::hash::BuildHasher;
use std::panic::{AssertUnwindSafe, catch_unwind};

use corpus::{Corpus, Effect};
pub use examples::Examples;
pub(super) use examples::read_examples;
use generate::Generator;
use kirin_core::__engine::{GroupInternals, StmtRefInternals};
use kirin_core::{Block, Group, Ir, Position, Stmt, Value};
use neighbours::Neighbours;
use rustc_hash::FxBuildHasher;

use super::choices::Random;
use super::dialect::{Function, Return};
use super::report::coverage::Coverage;
use super::report::text::panic_message;
use super::signature::Search;
use super::{Checker, Outcome, Verdict};
use crate::dead_code;
use crate::rule::set::Rule;

/// As many programs are drawn as cases were asked for, but at most one in so many of that number is judged. After a new
/// effect, the search goes on for at least the same part of that number.
const CASES_PER_PROGRAM: usize = 4;
/// With fewer judged programs than this, the search goes on for ten times as long.
const FEW_PROGRAMS: usize = 100;
/// The most statements that mutations may bring a program to.
const MOST_STATEMENTS: usize = 60;

/// A module with the function under test, and with what that refers to.
pub(super) struct Program {
    module: Ir,
    function: Stmt,
}

impl Program {
    const NAME: &str = "check.main";

    /// A function that only returns.
    fn empty(group: &Group) -> Option<Self> {
        let mut module = Ir::new(group);
        let function = module.insert(Position::End(module.body_block()?), Function::new(Self::NAME.into())).ok()?;
        let body = module.body_mut(function);
        let region = body.root().regions().next()?;
        let entry = body.append_block(region, []);
        body.insert(Position::End(entry), Return::new(None::<Value>)).ok()?;
        Some(Self { module, function })
    }

    /// Removes unused arguments and the blocks that no rule would see, and tells whether the rest is valid and of a
    /// fair size.
    fn finish(&mut self) -> bool {
        let ir = self.body_mut();
        let Some(entry) = entry_of(ir) else { return false };
        if dead_code::remove_unreachable_blocks(ir).is_err() {
            return false;
        }
        let is_unused: Vec<bool> = ir.arguments(entry).map(|argument| !ir.is_used(argument)).collect();
        ir.remove_arguments(entry, |index| is_unused[index]).is_ok()
            && self.body().own_stmts().count() <= MOST_STATEMENTS
            && self.module.verify_type().is_ok()
    }

    fn body(&self) -> &Ir {
        self.module.stmt(self.function).body()
    }

    fn body_mut(&mut self) -> &mut Ir {
        self.module.body_mut(self.function)
    }

    /// A copy that accepts the same handles.
    fn copy(&self) -> Self {
        Self { module: self.module.checkpoint(), function: self.function }
    }

    fn stmts_of_kind(&self, kind: u16) -> Vec<Stmt> {
        self.body().own_stmts().filter(|stmt| stmt.kind() == kind).map(|stmt| stmt.id()).collect()
    }

    /// The function's blocks, indented.
    fn listing(&self) -> String {
        let text = self.module.stmt(self.function).to_string();
        let lines: Vec<&str> = text.lines().collect();
        lines.get(1..lines.len() - 1).unwrap_or_default().iter().map(|line| format!("    {line}\n")).collect()
    }
}

/// The first block of a function.
fn entry_of(function: &Ir) -> Option<Block> {
    function.entry_block(function.root().regions().next()?)
}

/// How the test of one program came out.
enum Trial {
    /// The rule fired, but no run told anything.
    Inconclusive,
    Passed,
    Failed(String),
}

struct Fuzzer<'a> {
    checker: &'a Checker,
    rule: &'a Rule,
    random: Random,
    search: Search,
    neighbours: Neighbours,
    /// Why some program could not be judged.
    obstacle: Option<String>,
}

pub(super) fn check(checker: &Checker, rule: &Rule) -> Verdict {
    let seed = FxBuildHasher.hash_one(rule.name()) ^ checker.seed;
    let neighbours = Neighbours::new(checker, rule);
    let mut search = Search::new(checker, seed);
    search.prefer_types_of(&neighbours.dialects);
    let mut fuzzer = Fuzzer { checker, rule, random: Random(!seed), search, neighbours, obstacle: None };
    let (outcome, detail) = match catch_unwind(AssertUnwindSafe(|| fuzzer.run())) {
        Ok(verdict) => verdict,
        Err(panic) => {
            let problem = "a type rule or a check panics on a statement that it should refuse";
            (Outcome::Unchecked, format!("{problem}: {}", panic_message(&*panic)))
        }
    };
    Verdict::new(rule.to_string(), outcome, detail)
}

impl Fuzzer<'_> {
    fn run(&mut self) -> (Outcome, String) {
        let has_kind = |example: &&Program| !example.stmts_of_kind(self.rule.kind).is_empty();
        let examples: Vec<&Program> = self.checker.examples.iter().filter(has_kind).collect();
        let asked = self.checker.samples.cases;
        let mut corpus = Corpus::default();
        let mut coverage = Coverage::default();
        let mut judged = 0;
        let mut has_fired = false;
        let mut enough_draws = asked;
        for number in 0..examples.len() + 10 * asked {
            let has_enough = judged > asked / CASES_PER_PROGRAM || (number >= enough_draws && judged >= FEW_PROGRAMS);
            if has_enough && number >= examples.len() {
                break;
            }
            let program = match examples.get(number) {
                Some(example) => Some(example.copy()),
                None => self.next_program(&corpus, &examples),
            };
            let Some(program) = program else { continue };
            let seed = self.random.next();
            let (changed, root) = match self.change(&program, seed) {
                Ok(Some(changed)) => changed,
                Ok(None) => continue,
                Err(counterexample) => return (Outcome::Wrong, self.shrink(program, seed, counterexample)),
            };
            has_fired = true;
            let effect = Effect::new(program.body(), changed.body(), root);
            if corpus.is_new(&effect) {
                enough_draws = enough_draws.max(number + asked / CASES_PER_PROGRAM);
            }
            let Some(class) = corpus.admit(effect, &mut self.random) else { continue };
            match self.compare(&program, &changed, seed) {
                Trial::Inconclusive => {}
                Trial::Failed(counterexample) => return (Outcome::Wrong, self.shrink(program, seed, counterexample)),
                Trial::Passed => {
                    judged += 1;
                    coverage.add(program.body());
                    self.search.keep_scene();
                }
            }
            // Even one that was never defined may have a variant that is.
            corpus.keep(class, program, &mut self.random);
        }
        if judged > 0 {
            return (Outcome::Passed, coverage.to_string());
        }
        let problem = match self.obstacle.take() {
            Some(obstacle) => obstacle,
            None if has_fired => "no program on which it fired had a defined run".into(),
            None => "it never fired".into(),
        };
        let name = &self.checker.group.kind(self.rule.kind).name;
        let advice = format!(
            "supply a program with a `{name}` on which it fires: list a `static` of `Examples` in the dialect's `rewrites(..)`, \
             or use `Checker::with_examples`"
        );
        (Outcome::Unchecked, format!("{problem}; {advice}"))
    }

    /// A new program, or a variant of one that is known.
    fn next_program(&mut self, corpus: &Corpus, examples: &[&Program]) -> Option<Program> {
        let parent = match self.random.below(8) {
            0..=2 => corpus.pick(&mut self.random),
            3 | 4 => self.random.pick(examples).copied(),
            _ => None,
        };
        let mut program = match parent {
            Some(parent) => parent.copy(),
            None => Program::empty(&self.checker.group)?,
        };
        let mut generator =
            Generator::new(self.checker, program.body_mut(), &mut self.search, &mut self.random, &self.neighbours);
        match parent {
            Some(_) => generator.mutate()?,
            None => generator.function()?,
        }
        program.finish().then_some(program)
    }

    /// What the rule makes of `program`, and the statement on which it fired, if it did. The error is a counterexample.
    fn change(&mut self, program: &Program, seed: u64) -> Result<Option<(Program, Stmt)>, String> {
        let mut changed = program.copy();
        let problem = match catch_unwind(AssertUnwindSafe(|| self.apply(&mut changed, seed))) {
            Ok(Ok(root)) => return Ok(root.map(|root| (changed, root))),
            Ok(Err(error)) => format!("it fails, or leaves invalid IR: {}", error.message()),
            Err(panic) => format!("it panics: {}", panic_message(&*panic)),
        };
        // A verifier that says nothing of a region lets through bodies that no user would write.
        if let Some(name) = program.unchecked_regions() {
            self.obstacle = Some(format!("{problem}; but nothing says what the regions of `{name}` take and yield"));
            return Ok(None);
        }
        Err(format!("{problem}\n  on\n{}", program.listing().trim_end()))
    }

    /// Applies the rule, and compares the versions on inputs that follow from `seed`.
    fn find_counterexample(&mut self, program: &Program, seed: u64) -> Option<String> {
        let changed = match self.change(program, seed) {
            Ok(Some((changed, _))) => changed,
            Ok(None) => return None,
            Err(counterexample) => return Some(counterexample),
        };
        match self.compare(program, &changed, seed) {
            Trial::Failed(counterexample) => Some(counterexample),
            Trial::Passed | Trial::Inconclusive => None,
        }
    }

    /// The counterexample of a smallest part of `program` that still fails.
    fn shrink(&mut self, mut program: Program, seed: u64, mut counterexample: String) -> String {
        let mut position = 0;
        while let Some(edit) = program.simplifications().get(position) {
            let mut smaller = program.copy();
            position += 1;
            if smaller.simplify(edit).is_none() || !smaller.finish() {
                continue;
            }
            // Other arguments draw other inputs, so one set of them may not be enough.
            let failure = (0..4).find_map(|offset| self.find_counterexample(&smaller, seed.wrapping_add(offset)));
            if let Some(text) = failure {
                program = smaller;
                counterexample = text;
                position = 0;
            }
        }
        counterexample
    }
}
