//! Judges a rewrite, by running small programs before and after it.

use kirin_core::__engine::{Arity, GroupInternals, IrInternals, StatementInfo};
use kirin_core::{Datum, Ir, Value};

use super::case::Case;
use super::outcomes::{Program, describe, is_unsupported, refines};
use super::rounds::{self, Bench, Trial, describe_inputs};
use super::{Checker, Outcome, Verdict};
use crate::Rewriter;
use crate::rule::matcher::Pattern;
use crate::rule::rewrite::AnyRewrite;
use crate::rule::set::Rule;

/// A rewrite has no patterns, so each operand may be anything, a constant, or a result of a statement of its dialect.
fn operands(checker: &Checker, rule: &Rule) -> Vec<Pattern> {
    let (kinds, own) = (checker.group.kinds(), checker.group.kind(rule.kind));
    let leaves = [Pattern::Any, Pattern::Any, Pattern::Constant];
    let list = |info: &StatementInfo, each: Pattern| -> Vec<Pattern> {
        let pattern = |arity| match arity {
            Arity::One => each.clone(),
            Arity::Optional => Pattern::Optional(vec![each.clone()]),
            Arity::Variadic => Pattern::Rest(vec![each.clone()]),
        };
        info.operands.iter().map(|field| pattern(field.arity)).collect()
    };
    let defined = |info| Pattern::Def(info, list(info, Pattern::OneOf(leaves.to_vec())));
    let neighbours = kinds.iter().filter(|kind| kind.dialect == own.dialect && kind.info.meaning.is_some());
    let neighbours = Pattern::OneOf(neighbours.map(|kind| defined(kind.info)).collect());
    list(own.info, Pattern::OneOf(leaves.iter().cloned().chain([defined(own.info), neighbours]).collect()))
}

pub(super) fn check(checker: &Checker, rule: &Rule, rewrite: &dyn AnyRewrite) -> Verdict {
    let info = checker.group.kind(rule.kind).info;
    if info.meaning.is_none() {
        return Verdict::new(
            rule.to_string(),
            Outcome::Unchecked,
            "its statement has no meaning, so no program of it is built".into(),
        );
    }
    rounds::judge(checker, rule.to_string(), rule.kind, Some(&operands(checker, rule)), |case, bench| {
        let mut ir = case.ir.checkpoint();
        let outcome = rewrite.run(&mut Rewriter {
            ir: &mut ir,
            stmt: case.root,
            facts: std::sync::Mutex::new(&mut bench.facts),
            lowering: None,
        });
        if outcome.is_ok() && ir.version() == case.ir.version() {
            return Trial::Skipped;
        }
        match outcome.and_then(|()| ir.root().children().try_for_each(kirin_core::StmtRef::verify_type)) {
            Ok(()) => compare(case, &ir, bench).unwrap_or_else(|reason| bench.skip(reason)),
            Err(error) => {
                Trial::Failed(format!("it fails, or leaves invalid IR: {}\n  on\n{}", error.message(), case.listing()))
            }
        }
    })
}

fn compare(case: &Case, after: &Ir, bench: &mut Bench<'_>) -> Result<Trial, String> {
    if !after.has_stmt(case.user) {
        return Err("it removed what uses the statement".into());
    }
    let side = |ir: &Ir| -> Result<(Vec<Datum>, Program, Vec<Value>), String> {
        let mut registers = vec![Datum::Poison; ir.value_capacity()];
        let program = Program::new(ir.root().children().filter(|stmt| stmt.id() != case.user), &mut registers)?;
        Ok((registers, program, ir.stmt(case.user).operands().collect()))
    };
    let ((mut registers, first, old), (mut others, second, new)) = (side(&case.ir)?, side(after)?);
    Ok(bench.each_input(case, &mut registers, |registers, bench| {
        case.variables.iter().for_each(|variable| others[variable.value.index()] = registers[variable.value.index()].clone());
        let (samples, random) = (&bench.checker.samples, &mut bench.random);
        let (had, has) = (first.outcomes(registers, &old, samples, random, true), second.outcomes(&mut others, &new, samples, random, false));
        let is_typed = |value: Value| case.ir.ty(value).holds(&registers[value.index()]);
        // Choices in several statements have more outcomes than were run.
        if bench.is_blocked_by(&had) || is_unsupported(&has).is_some() || had.len() > 1 || !case.ir.stmt(case.root).operands().all(is_typed) {
            return Ok(false);
        }
        let Some(wrong) = has.iter().find(|&outcome| !refines(outcome, &had)) else { return Ok(true) };
        let (was, is, inputs) = (describe(&had[0], &case.ir, &old), describe(wrong, after, &new), describe_inputs(case, registers));
        let after: String = after.root().children().map(|stmt| format!("    {stmt}\n")).collect();
        Err(format!("it changes what the program does\n  before\n{}  after\n{after}{inputs}  before gives {was}\n  after gives {is}", case.listing()))
    }))
}
