//! Tests what is claimed about a statement itself: its marks, and the facts that flow through it.

use kirin_core::__engine::GroupInternals;
use kirin_core::{Datum, Value};

use super::case::Case;
use super::laws;
use super::outcomes::{Outcomes, Program, describe, ill_typed, is_unsupported, refines, with_own_type};
use super::rounds::{self, Bench, Trial, describe_inputs};
use super::{Checker, Verdict};
use crate::Rule;
use crate::analysis::facts::TransferSite;
use crate::graph::Graph;
use crate::graph::evaluate::FirstChoice;

/// Calls `test` with the root's outcomes on many inputs, and with a way to run the root again.
fn each_run(
    case: &Case,
    bench: &mut Bench<'_>,
    gives_wildcards: bool,
    test: impl Fn(&Outcomes, &[Datum], &Program, &mut Bench<'_>) -> Result<(), String>,
) -> Trial {
    let (ir, mut registers) = (&case.ir, vec![Datum::Poison; case.ir.value_capacity()]);
    let results: Vec<Value> = ir.stmt(case.root).results().collect();
    let program = match Program::new(ir.root().children().filter(|stmt| stmt.id() != case.user), &mut registers) {
        Ok(program) => program,
        Err(reason) => return bench.skip(reason),
    };
    bench.each_input(case, &mut registers, |registers, bench| {
        let outcomes =
            program.outcomes(registers, &results, &bench.checker.samples, &mut bench.random, gives_wildcards);
        if bench.is_blocked_by(&outcomes) {
            return Ok(false);
        }
        test(&outcomes, registers, &program, bench).map(|()| true).map_err(|problem| {
            let (inputs, given) = (describe_inputs(case, registers), describe(&outcomes[0], ir, &results));
            format!("{problem}\n  on\n{}{inputs}  it gives {given}", case.listing())
        })
    })
}

pub(super) fn check_meaning(checker: &Checker, rule: &Rule) -> Verdict {
    let is_leaf = checker.group.kind(rule.kind).info.operands.is_empty();
    let verdict = rounds::judge(checker, rule.to_string(), rule.kind, None, |case, bench| {
        let (ir, root) = (&case.ir, case.ir.stmt(case.root));
        let (operands, results): (Vec<Value>, Vec<Value>) = (root.operands().collect(), root.results().collect());
        each_run(case, bench, true, |outcomes, registers, program, bench| {
            if let Some((datum, ty)) = outcomes.iter().find_map(|outcome| ill_typed(outcome, ir, &results)) {
                return Err(format!(
                    "its meaning gives {}, which is not a value of type `{ty}`",
                    with_own_type(datum, ty)
                ));
            }
            if let Some(problem) = laws::belied_mark(root, outcomes) {
                return Err(problem.into());
            }
            let mut choice = FirstChoice(false);
            let bare = laws::without_flags(root, registers, &mut choice).filter(|_| !choice.0 && outcomes.len() == 1);
            if bare.is_some_and(|bare| !refines(&bare, outcomes)) {
                return Err(laws::NOT_ONLY_POISON.into());
            }
            let (samples, random) = (&bench.checker.samples, &mut bench.random);
            let mut filled = registers.to_vec();
            for &operand in operands
                .iter()
                .filter(|operand| registers[operand.index()].is_poison() && !ir.ty(**operand).is_shaped())
                .filter(|operand| ir.ty(**operand).has_poison())
            {
                filled[operand.index()] =
                    samples.random_lane(ir.ty(operand), registers, &case.widths, random).unwrap_or_default();
            }
            let mut is_refined_by = |mut registers: Vec<Datum>| {
                let others = program.outcomes(&mut registers, &results, samples, random, true);
                is_unsupported(&others).is_some() || others.iter().all(|other| refines(other, outcomes))
            };
            if filled != registers && !is_refined_by(filled) {
                return Err(laws::NOT_MONOTONE.into());
            }
            if !(0..operands.len()).filter_map(|place| laws::swapped(root, place, registers)).all(is_refined_by) {
                return Err(laws::NOT_COMMUTATIVE.into());
            }
            Ok(())
        })
    });
    // Without operands there is nothing to fold wrongly, and its attributes need no samples.
    match verdict.outcome() {
        super::Outcome::Unchecked if is_leaf => Verdict::new(rule.to_string(), super::Outcome::Passed, String::new()),
        _ => verdict,
    }
}

pub(super) fn check_transfer(checker: &Checker, site: &TransferSite) -> Verdict {
    let (table, kind) = (&checker.facts.tables[site.fact], checker.group.kind(site.kind));
    let subject = format!("{}/{} ({}:{})", kind.name, table.name(), site.location.file(), site.location.line());
    let is_fixed = kind.info.operands.iter().all(|field| field.arity == kirin_core::__engine::Arity::One);
    let patterns = vec![crate::rule::matcher::Pattern::Known; kind.info.operands.len()];
    rounds::judge(checker, subject, site.kind, is_fixed.then_some(&patterns), |case, bench| {
        let (graph, Some(result)) = (Graph::Ir(&case.ir), case.ir.stmt(case.root).results().next()) else {
            return Trial::Skipped;
        };
        each_run(case, bench, false, |outcomes, _, _, bench| {
            if outcomes.iter().flatten().all(|results| table.admits(&bench.facts, graph, result, &results[0])) {
                return Ok(());
            }
            let known = case.ir.stmt(case.root).operands().map(|operand| table.describe(&bench.facts, graph, operand));
            let known = known.collect::<Vec<_>>().join(" and ");
            Err(format!(
                "from {known} it concludes {}, which leaves out a result",
                table.describe(&bench.facts, graph, result)
            ))
        })
    })
}
