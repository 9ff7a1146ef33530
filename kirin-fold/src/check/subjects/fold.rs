//! Tests one fold rule on sampled inputs.

use std::convert::Infallible;
use std::ops::ControlFlow;

use kirin_core::{Datum, Ir, StmtRef, Value};

use super::approximate;
use crate::check::case::Case;
use crate::check::claims::{Converse, Folded};
use crate::check::outcomes::{AnyValue, Bytecode, Decider};
use crate::check::report::text::{describe, describe_inputs};
use crate::check::rounds;
use crate::check::tester::{Tester, Trial};
use crate::check::{Checker, Outcome, Verdict};
use crate::graph::{Graph, NodeId};
use crate::rule::context::{Answers, Context};
use crate::rule::matcher::{Cursor, Pattern};
use crate::rule::set::RuleId;

pub(in crate::check) fn check(checker: &Checker, index: RuleId, patterns: &[Pattern]) -> Verdict {
    let rule = &checker.rules.rules[index];
    // An earlier rule that answers where this one does, until a case is found on which none does.
    let mut shadow = None;
    let mut is_reached = rule.explores();
    let verdict = rounds::judge(checker, rule.to_string(), rule.kind, Some(patterns), |case, tester| {
        let answers = Answers::default();
        answers.wanted.set(8);
        answers.matches_left.set(usize::MAX);
        let context = Context {
            graph: Graph::Ir(&case.ir),
            root: NodeId::of(case.root),
            facts: &tester.facts,
            answers: &answers,
        };
        rule.run_in_both_orders(Cursor::new(&context, context.root));
        if let Some(mistake) = answers.mistake.take() {
            return Trial::Failed(format!("{mistake}\n  on\n{}", case.listing()));
        }
        if answers.has_read_facts.get() && !tester.has_facts {
            return Trial::WantsFacts;
        }
        let mut plans = answers.complete.take();
        if plans.is_empty() {
            return Trial::Skipped;
        }
        if !is_reached {
            let folds = &checker.rules.by_kind[usize::from(rule.kind)].folds;
            shadow = checker
                .rules
                .try_each(&context, folds, |_| true, ControlFlow::Break)
                .filter(|&first| first < rule.index);
            is_reached = shadow.is_none();
            tester.wants_more_cases = !is_reached;
        }
        let plan = plans.swap_remove(tester.random.below(plans.len()));
        match Folded::new(case, rule, plan) {
            Ok(folded) => compare(case, tester, &folded).unwrap_or_else(|reason| tester.skip(reason)),
            Err(error) => tester.skip(error.to_string()),
        }
    });
    match shadow {
        Some(earlier) if !is_reached && verdict.outcome() == Outcome::Passed => {
            let note = format!("an earlier rule always answered first, such as {}", checker.rules.rules[earlier]);
            Verdict::new(rule.to_string(), Outcome::Shadowed, note)
        }
        _ => verdict,
    }
}

/// Runs the root and what the plan puts in its place, on the same operands.
fn compare(case: &Case, tester: &mut Tester<'_>, folded: &Folded) -> Result<Trial, String> {
    let ir = &case.ir;
    let root = ir.stmt(case.root);
    let mut registers = vec![Datum::Poison; ir.value_capacity()];
    let operands = Bytecode::new(case.operand_stmts(folded.first_new), &mut registers)?;
    let before = Bytecode::new(folded.roots(ir), &mut registers)?;
    let after = Bytecode::new(folded.built(ir), &mut registers)?;

    let is_approximate = approximate::is_allowed(case.operand_stmts(folded.first_new).chain([root]));
    let defined: Vec<Value> = case.operand_stmts(folded.first_new).flat_map(StmtRef::results).collect();
    Ok(tester.each_input(case, &mut registers, |registers, tester| {
        let samples = &tester.checker.samples;
        let random = &mut tester.random;
        let mut decider = Decider { samples, random, option: None, any_value: AnyValue::Sampled, most_options: 1 };
        if operands.run(registers, &mut decider).is_err() {
            return Ok(false);
        }
        // In a dynamic language a type is a claim, which a case may make falsely.
        if !defined.iter().all(|&value| ir.ty(value).holds(&registers[value.index()])) {
            return Ok(false);
        }
        let allowed = before.outcomes(registers, &folded.old, samples, random, AnyValue::Wildcard);
        let observed = after.outcomes(registers, &folded.new, samples, random, AnyValue::Sampled);
        if is_approximate && approximate::is_close_enough(registers, &allowed, &observed) {
            return Ok(true);
        }
        if tester.is_blocked_by(&allowed) || tester.is_blocked_by(&observed) {
            return Ok(false);
        }
        // Both sides have been run with each choice, so the same runs serve in the other direction.
        let converse = || Ok(Converse { observed_before: allowed[..].into(), allowed_after: observed[..].into() });
        let Ok(violation) = folded.check::<Infallible>(case, registers, &allowed, &observed, converse);
        let Some(violation) = violation else { return Ok(true) };
        Err(format!(
            "{}\n  before\n{}  after\n{}{}  before gives {}\n  after gives {}",
            violation.problem,
            listing_before(case, folded),
            listing_after(case, folded),
            describe_inputs(case, registers),
            describe(&violation.before, ir, &folded.old),
            describe(&violation.after, ir, &folded.new),
        ))
    }))
}

/// The program as it was.
fn listing_before(case: &Case, folded: &Folded) -> String {
    listing_without_dead(case, case.ir.checkpoint(), folded.first_new)
}

/// The program as the rule leaves it.
fn listing_after(case: &Case, folded: &Folded) -> String {
    let mut ir = case.ir.checkpoint();
    for (&old, &new) in folded.old.iter().zip(&folded.new) {
        _ = ir.replace_uses(old, new);
    }
    listing_without_dead(case, ir, 0)
}

/// Lists a copy of the case's IR, without the unused statements whose index is `first` or more.
fn listing_without_dead(case: &Case, mut ir: Ir, first: usize) -> String {
    let stmts: Vec<_> = ir.root().children().map(StmtRef::id).collect();
    for stmt in stmts.into_iter().rev() {
        if stmt != case.user && stmt.index() >= first {
            // Deleting what is still used is refused.
            _ = ir.delete(stmt);
        }
    }
    case.listing_of(&ir)
}
