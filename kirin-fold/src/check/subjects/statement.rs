//! Tests what is claimed about a statement itself: its marks, and the facts that flow through it.

use std::convert::Infallible;
use std::ops::Range;

use kirin_core::__engine::{Arity, GroupInternals};
use kirin_core::{Datum, Value};

use crate::Rule;
use crate::analysis::facts::TransferSite;
use crate::check::case::Case;
use crate::check::choices::Random;
use crate::check::claims::{self, Flaw, Law, Rerun};
use crate::check::outcomes::{AnyValue, Bytecode, RunResult, RunResults, unsupported_fault};
use crate::check::report::text::{describe, describe_inputs, with_own_type};
use crate::check::rounds;
use crate::check::samples::Samples;
use crate::check::tester::{Tester, Trial};
use crate::check::{Checker, Outcome, Verdict};
use crate::graph::Graph;
use crate::graph::evaluate::FirstChoice;
use crate::rule::matcher::Pattern;

/// Calls `test` with the root's outcomes on many inputs, and with a way to run the root again.
fn each_run(
    case: &Case,
    tester: &mut Tester<'_>,
    any_value: AnyValue,
    test: impl Fn(&RunResults, &[Datum], &Bytecode, &mut Tester<'_>) -> Result<(), String>,
) -> Trial {
    let ir = &case.ir;
    let mut registers = vec![Datum::Poison; ir.value_capacity()];
    let results: Vec<Value> = ir.stmt(case.root).results().collect();
    let program = match Bytecode::of_case(case, &mut registers) {
        Ok(program) => program,
        Err(reason) => return tester.skip(reason),
    };
    tester.each_input(case, &mut registers, |registers, tester| {
        let outcomes = program.outcomes(registers, &results, &tester.checker.samples, &mut tester.random, any_value);
        if tester.is_blocked_by(&outcomes) {
            return Ok(false);
        }
        let Err(problem) = test(&outcomes, registers, &program, tester) else { return Ok(true) };
        let inputs = describe_inputs(case, registers);
        let given = describe(&outcomes[0], ir, &results);
        Err(format!("{problem}\n  on\n{}{inputs}  it gives {given}", case.listing()))
    })
}

/// Runs the root of a case again, on sampled values.
struct SampledRerun<'a> {
    case: &'a Case,
    program: &'a Bytecode,
    results: &'a [Value],
    samples: &'a Samples,
    random: &'a mut Random,
    /// Whether the first run left no choice.
    is_deterministic: bool,
}

impl Rerun for SampledRerun<'_> {
    type Stop = Infallible;

    const LAWS: [Law; 3] = [Law::FlagsOnlyAddPoison, Law::Monotone, Law::Commutative];

    fn observe(&mut self, registers: &mut [Datum]) -> Result<RunResults, Infallible> {
        let observed = self.program.outcomes(registers, self.results, self.samples, self.random, AnyValue::Wildcard);
        // What a meaning cannot compute refutes nothing.
        Ok(if unsupported_fault(&observed).is_some() { RunResults::new() } else { observed })
    }

    fn observe_without_flags(&mut self, registers: &[Datum]) -> Option<RunResult> {
        let mut chooser = FirstChoice(false);
        let bare = claims::run_without_flags(self.case.ir.stmt(self.case.root), registers, &mut chooser);
        let FirstChoice(has_chosen) = chooser;
        if self.is_deterministic && !has_chosen { bare } else { None }
    }

    fn replace_poison(&mut self, registers: &[Datum]) -> Option<Vec<Datum>> {
        let Case { ir, root, widths, .. } = self.case;
        let mut defined = registers.to_vec();
        for operand in ir.stmt(*root).operands() {
            let ty = ir.ty(operand);
            if registers[operand.index()].is_poison() && !ty.is_shaped() && ty.has_poison() {
                defined[operand.index()] =
                    self.samples.random_lane(ty, registers, widths, self.random).unwrap_or_default();
            }
        }
        if defined == registers { None } else { Some(defined) }
    }

    fn swap_positions(&self) -> Range<usize> {
        0..self.case.ir.stmt(self.case.root).operands().len()
    }
}

pub(in crate::check) fn check_meaning(checker: &Checker, rule: &Rule) -> Verdict {
    let is_leaf = checker.group.kind(rule.kind).info.operands.is_empty();
    let verdict = rounds::judge(checker, rule.to_string(), rule.kind, None, |case, tester| {
        let root = case.ir.stmt(case.root);
        let results: Vec<Value> = root.results().collect();
        each_run(case, tester, AnyValue::Wildcard, |allowed, registers, program, tester| {
            let mut rerun = SampledRerun {
                case,
                program,
                results: &results,
                samples: &tester.checker.samples,
                random: &mut tester.random,
                is_deterministic: allowed.len() == 1,
            };
            let Ok(flaw) = claims::check_meaning(root, &results, registers, allowed, &mut rerun);
            match flaw {
                None => Ok(()),
                Some(Flaw::IllTyped(datum, ty)) => {
                    Err(format!("its meaning gives {}, which is not a value of type `{ty}`", with_own_type(datum, ty)))
                }
                Some(Flaw::Other(problem)) => Err(problem.into()),
            }
        })
    });
    // Without operands there is nothing to fold wrongly, and its attributes need no samples.
    match verdict.outcome() {
        Outcome::Unchecked if is_leaf => Verdict::new(rule.to_string(), Outcome::Passed, String::new()),
        _ => verdict,
    }
}

pub(in crate::check) fn check_transfer(checker: &Checker, site: &TransferSite) -> Verdict {
    let table = checker.facts.at(site.fact);
    let kind = checker.group.kind(site.kind);
    let subject = format!("{}/{} ({}:{})", kind.name, table.name(), site.location.file(), site.location.line());
    let is_fixed = kind.info.operands.iter().all(|field| field.arity == Arity::One);
    let known = vec![Pattern::Known; kind.info.operands.len()];
    let patterns = if is_fixed { Some(&known[..]) } else { None };
    rounds::judge(checker, subject, site.kind, patterns, |case, tester| {
        let graph = Graph::Ir(&case.ir);
        let Some(result) = case.ir.stmt(case.root).results().next() else { return Trial::Skipped };
        each_run(case, tester, AnyValue::Sampled, |outcomes, _, _, tester| {
            if outcomes.iter().flatten().all(|results| table.admits(&tester.facts, graph, result, &results[0])) {
                return Ok(());
            }
            let known = case.ir.stmt(case.root).operands().map(|operand| table.describe(&tester.facts, graph, operand));
            let known = known.collect::<Vec<_>>().join(" and ");
            Err(format!(
                "from {known} it concludes {}, which leaves out a result",
                table.describe(&tester.facts, graph, result)
            ))
        })
    })
}
