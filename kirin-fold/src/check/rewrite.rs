//! Judges a rewrite, by running small programs before and after it.

use kirin_core::__engine::{Arity, GroupInternals, IrInternals, StatementInfo};
use kirin_core::{Datum, Ir, Value};

use super::case::Case;
use super::claims::check_refinement;
use super::outcomes::{AnyValue, Program, unsupported_fault};
use super::rounds;
use super::tester::{Tester, Trial};
use super::text::{describe, describe_inputs};
use super::{Checker, Outcome, Verdict};
use crate::Rewriter;
use crate::rule::matcher::Pattern;
use crate::rule::rewrite::AnyRewrite;
use crate::rule::set::Rule;

/// A rewrite has no patterns, so each operand may be anything, a constant, or a result of a statement of its dialect.
fn operands(checker: &Checker, rule: &Rule) -> Vec<Pattern> {
    let kinds = checker.group.kinds();
    let own = checker.group.kind(rule.kind);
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
    rounds::judge(checker, rule.to_string(), rule.kind, Some(&operands(checker, rule)), |case, tester| {
        let mut ir = case.ir.checkpoint();
        let outcome = rewrite.run(&mut Rewriter {
            ir: &mut ir,
            stmt: case.root,
            facts: std::sync::Mutex::new(&mut tester.facts),
            lowering: None,
        });
        if outcome.is_ok() && ir.version() == case.ir.version() {
            return Trial::Skipped;
        }
        match outcome.and_then(|()| verify(&ir)) {
            Ok(()) => compare(case, &ir, tester).unwrap_or_else(|reason| tester.skip(reason)),
            Err(error) => {
                Trial::Failed(format!("it fails, or leaves invalid IR: {}\n  on\n{}", error.message(), case.listing()))
            }
        }
    })
}

fn verify(ir: &Ir) -> kirin_core::Result<()> {
    for stmt in ir.root().children() {
        stmt.verify_type()?;
    }
    Ok(())
}

/// A case before or after the rewrite, ready to run.
struct Version {
    registers: Vec<Datum>,
    program: Program,
    results: Vec<Value>,
}

impl Version {
    fn new(case: &Case, ir: &Ir) -> Result<Self, String> {
        let mut registers = vec![Datum::Poison; ir.value_capacity()];
        let program = Program::new(ir.root().children().filter(|stmt| stmt.id() != case.user), &mut registers)?;
        Ok(Self { registers, program, results: ir.stmt(case.user).operands().collect() })
    }
}

fn compare(case: &Case, after: &Ir, tester: &mut Tester<'_>) -> Result<Trial, String> {
    if !after.has_stmt(case.user) {
        return Err("it removed what uses the statement".into());
    }
    let mut old = Version::new(case, &case.ir)?;
    let mut new = Version::new(case, after)?;
    Ok(tester.each_input(case, &mut old.registers, |registers, tester| {
        for variable in &case.variables {
            let index = variable.value.index();
            new.registers[index] = registers[index].clone();
        }
        let samples = &tester.checker.samples;
        let allowed = old.program.outcomes(registers, &old.results, samples, &mut tester.random, AnyValue::Wildcard);
        let observed =
            new.program.outcomes(&mut new.registers, &new.results, samples, &mut tester.random, AnyValue::Sampled);
        if tester.is_blocked_by(&allowed) || unsupported_fault(&observed).is_some() {
            return Ok(false);
        }
        // Choices in several statements have more outcomes than were run.
        let is_nondeterministic = allowed.len() > 1;
        let is_typed = |value: Value| case.ir.ty(value).holds(&registers[value.index()]);
        if is_nondeterministic || !case.ir.stmt(case.root).operands().all(is_typed) {
            return Ok(false);
        }
        let Some(violation) = check_refinement(&allowed, &observed) else { return Ok(true) };
        Err(format!(
            "it changes what the program does\n  before\n{}  after\n{}{}  before gives {}\n  after gives {}",
            case.listing(),
            after.root().children().map(|stmt| format!("    {stmt}\n")).collect::<String>(),
            describe_inputs(case, registers),
            describe(&violation.before, &case.ir, &old.results),
            describe(&violation.after, after, &new.results),
        ))
    }))
}
