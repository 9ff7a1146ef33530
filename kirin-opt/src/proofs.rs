//! The flags that list, check and prove rules, and that validate programs.

use kirin_core::{Error, Group, Ir, Result, Severity};
use kirin_fold::{CheckReport, Checker, Optimizer, PassRules, Rule};
use kirin_prove::{Judgement, ProofReport, Prover, Refinement, Validator};
use rayon::prelude::*;

use crate::Tool;
use crate::arguments::Arguments;

/// For the dialect or the pass that is called `name`; or else for all dialects, and all passes whose dialects are in the group.
pub fn checkers(tool: &Tool, group: &Group, name: Option<&str>) -> Result<Vec<Checker>> {
    let shipped = kirin_dialects::passes();
    let has_shipped =
        ["arith", "bit", "scf", "affine"].iter().all(|dialect| group.dialect_names().any(|own| own == *dialect));
    let is_chosen = |pass: &str| match name {
        Some(name) => name == pass,
        None => has_shipped || !shipped.iter().any(|own| own.name() == pass),
    };
    let of_pass = tool.passes.iter().filter(|pass| is_chosen(pass.name())).filter_map(|pass| match pass.rules()? {
        PassRules::Set(rules) => Some(Checker::new(group).with_rules(rules)),
        PassRules::Lowering(conversion) => Some(Checker::new(group).with_conversion(conversion)),
        _ => None,
    });
    let of_passes: Vec<Checker> = of_pass.collect();
    Ok(match name {
        None => [Checker::new(group)].into_iter().chain(of_passes).collect(),
        Some(name) if of_passes.is_empty() => vec![Checker::new(group).only_named(name)?],
        Some(_) => of_passes,
    })
}

fn run_all<T: Send, R: FromIterator<T>>(arguments: &Arguments, tasks: Vec<impl Fn() -> T + Sync>) -> R {
    if arguments.mlir_disable_threading {
        return tasks.iter().map(|task| task()).collect();
    }
    let results: Vec<T> = tasks.par_iter().with_max_len(1).map(|task| task()).collect();
    results.into_iter().collect()
}

/// The report of `--check-rules` or `--prove-rules`, and whether it is clean.
pub fn judge_rules(arguments: &Arguments, checkers: Vec<Checker>) -> (String, bool) {
    if arguments.prove_rules.is_none() {
        let report: CheckReport = run_all(arguments, checkers.iter().flat_map(Checker::tasks).collect());
        return (format!("{report}\n"), report.is_clean());
    }
    let configure = |mut prover: Prover| {
        if let Some(budget) = arguments.proof_budget {
            prover = prover.with_budget(budget);
        }
        if arguments.widths.is_empty() { prover } else { prover.with_widths(arguments.widths.clone()) }
    };
    let provers: Vec<Prover> = checkers.into_iter().map(Prover::new).map(configure).collect();
    let report: ProofReport = run_all(arguments, provers.iter().flat_map(Prover::tasks).collect());
    (format!("{report}\n"), report.is_clean())
}

pub fn refinements(arguments: &Arguments, before: &Ir, after: &Ir) -> Vec<Refinement> {
    let mut validator = Validator::new();
    if let Some(budget) = arguments.proof_budget {
        validator = validator.with_budget(budget);
    }
    if let Some(trips) = arguments.max_trips {
        validator = validator.with_trips(trips);
    }
    validator.run(before, after)
}

pub fn is_refuted(refinement: &Refinement) -> bool {
    matches!(refinement.judgement, Judgement::Refuted(_))
}

/// What `--validate` says of one function after `pass`.
pub fn diagnostic(pass: &str, refinement: &Refinement) -> Error {
    let message = Error::new(format!("after the pass `{pass}`, {refinement}"));
    if is_refuted(refinement) {
        message.at(refinement.location.clone())
    } else {
        message.with_severity(Severity::Remark)
    }
}

pub fn suggestions(ir: &Ir) -> String {
    let all: Vec<String> = kirin_prove::suggest_rules(ir).iter().map(|suggestion| format!("{suggestion}\n")).collect();
    if all.is_empty() { "// No rule was found.\n".into() } else { all.join("\n") }
}

pub fn rule_list(optimizer: &Optimizer) -> String {
    let mut rules: Vec<&Rule> = optimizer.rules().iter().collect();
    rules.sort_by_key(|rule| rule.name().split('/').next());
    let line = |rule: &Rule| {
        let exact = if rule.is_exact() { " exact" } else { "" };
        let explore = if rule.explores() { " explore" } else { "" };
        let rewrite = if rule.is_rewrite() { " rewrite" } else { "" };
        format!("{rule}{exact}{explore}{rewrite}\n")
    };
    rules.into_iter().map(line).collect()
}
