//! Tests one fold rule.

use std::ops::ControlFlow;

use kirin_core::{Datum, StmtRef, Value};

use super::approximate;
use super::case::Case;
use super::outcomes::{Decider, Program, describe, refines};
use super::rounds::{self, Bench, Trial, describe_inputs};
use super::{Checker, Outcome, Verdict};
use crate::graph::insert::insert_plan;
use crate::graph::plan::Plan;
use crate::graph::{Graph, NodeId};
use crate::rule::context::{Answers, Context};
use crate::rule::matcher::{Cursor, Pattern};
use crate::rule::set::RuleId;

pub(super) fn check(checker: &Checker, index: RuleId, patterns: &[Pattern]) -> Verdict {
    let rule = &checker.rules.rules[index];
    let (mut shadow, mut is_reached) = (None, rule.explores());
    let verdict = rounds::judge(checker, rule.to_string(), rule.kind, Some(patterns), |case, bench| {
        let answers = Answers::default();
        answers.wanted.set(8);
        answers.matches_left.set(usize::MAX);
        let context =
            Context { graph: Graph::Ir(&case.ir), root: NodeId::of(case.root), facts: &bench.facts, answers: &answers };
        let straight = Cursor::new(&context, context.root);
        let _ = [Some(straight), straight.swapped()].into_iter().flatten().try_for_each(|operands| rule.run(operands));
        if let Some(mistake) = answers.mistake.take() {
            return Trial::Failed(format!("{mistake}\n  on\n{}", case.listing()));
        }
        if answers.has_read_facts.get() && !bench.has_facts {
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
        }
        let plan = plans.swap_remove(bench.random.below(plans.len()));
        let is_exact = rule.is_exact() && !plan.is_inexact;
        compare(case, bench, plan, is_exact).unwrap_or_else(|reason| bench.skip(reason))
    });
    match shadow.filter(|_| !is_reached && verdict.outcome() == Outcome::Passed) {
        Some(earlier) => {
            let note = format!("an earlier rule always answered first, such as {}", checker.rules.rules[earlier]);
            Verdict::new(rule.to_string(), Outcome::Shadowed, note)
        }
        None => verdict,
    }
}

/// Runs the root and what the plan puts in its place, on the same operands.
fn compare(case: &mut Case, bench: &mut Bench<'_>, plan: Plan, is_exact: bool) -> Result<Trial, String> {
    let first_new = case.ir.stmt_capacity();
    let replacements = insert_plan(&mut case.ir, case.root, &mut { plan }, None).map_err(|error| error.to_string())?;
    let (ir, root) = (&case.ir, case.ir.stmt(case.root));
    let pairs = root.results().zip(replacements).filter(|&(old, _)| ir.is_used(old));
    let (old, new): (Vec<Value>, Vec<Value>) = pairs.filter_map(|(old, new)| Some((old, new?))).unzip();

    let mut registers = vec![Datum::Poison; ir.value_capacity()];
    let above = || ir.root().children().take_while(|&stmt| stmt != root);
    let is_new = |stmt: &StmtRef<'_>| stmt.id().index() >= first_new;
    let operands = Program::new(above().filter(|stmt| !is_new(stmt)), &mut registers)?;
    let (before, after) =
        (Program::new([root], &mut registers)?, Program::new(above().filter(is_new), &mut registers)?);

    let is_approximate = approximate::is_allowed(above().filter(|stmt| !is_new(stmt)).chain([root]));
    let defined: Vec<Value> = above().filter(|stmt| !is_new(stmt)).flat_map(StmtRef::results).collect();
    Ok(bench.each_input(case, &mut registers, |registers, bench| {
        let (samples, random) = (&bench.checker.samples, &mut bench.random);
        if operands
            .run(registers, &mut Decider { samples, random, option: None, gives_wildcards: false, most: 1 })
            .is_err()
        {
            return Ok(false);
        }
        // In a dynamic language a type is a claim, which a case may make falsely.
        if !defined.iter().all(|&value| ir.ty(value).holds(&registers[value.index()])) {
            return Ok(false);
        }
        let (had, has) = (
            before.outcomes(registers, &old, samples, random, true),
            after.outcomes(registers, &new, samples, random, false),
        );
        if is_approximate && approximate::is_close_enough(registers, &had, &has) {
            return Ok(true);
        }
        if bench.is_blocked_by(&had) {
            return Ok(false);
        }
        let (problem, was, is) = match (
            has.iter().find(|&is| !refines(is, &had)),
            had.iter().find(|&was| is_exact && !refines(was, &has)),
        ) {
            (Some(is), _) => ("it does not refine its statement", &had[0], is),
            (_, Some(was)) => ("it is marked exact, but only refines its statement", was, &has[0]),
            _ => return Ok(true),
        };
        let (before, after) = listings(case, first_new, &old, &new);
        let (inputs, was, is) = (describe_inputs(case, registers), describe(was, ir, &old), describe(is, ir, &new));
        Err(format!("{problem}\n  before\n{before}  after\n{after}{inputs}  before gives {was}\n  after gives {is}"))
    }))
}

/// The program as it was, and as the rule leaves it.
pub(super) fn listings(case: &Case, first_new: usize, old: &[Value], new: &[Value]) -> (String, String) {
    let listing = |is_after: bool| {
        let mut copy = Case {
            ir: case.ir.checkpoint(),
            variables: Vec::new(),
            widths: Vec::new(),
            open_shape: Vec::new(),
            forks: Default::default(),
            ..*case
        };
        if is_after {
            old.iter().zip(new).for_each(|(&old, &new)| drop(copy.ir.replace_uses(old, new)));
        }
        let stmts: Vec<_> = copy.ir.root().children().map(StmtRef::id).filter(|&stmt| stmt != case.user).collect();
        // Deleting what is still used is refused.
        stmts
            .into_iter()
            .rev()
            .filter(|stmt| is_after || stmt.index() >= first_new)
            .for_each(|stmt| drop(copy.ir.delete(stmt)));
        copy.listing()
    };
    (listing(false), listing(true))
}
