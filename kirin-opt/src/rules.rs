//! The flags that list and check rules.

use kirin_core::{Group, Result};
use kirin_fold::{CheckReport, Checker, Optimizer, PassRules, Rule};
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

pub fn run_all<T: Send, R: FromIterator<T>>(arguments: &Arguments, tasks: Vec<impl Fn() -> T + Sync>) -> R {
    if arguments.mlir_disable_threading {
        return tasks.iter().map(|task| task()).collect();
    }
    let results: Vec<T> = tasks.par_iter().with_max_len(1).map(|task| task()).collect();
    results.into_iter().collect()
}

/// The report of `--check-rules` or `--prove-rules`.
pub struct Verdicts {
    pub text: String,
    pub is_clean: bool,
}

pub fn check(arguments: &Arguments, checkers: &[Checker]) -> Verdicts {
    let report: CheckReport = run_all(arguments, checkers.iter().flat_map(Checker::tasks).collect());
    Verdicts { text: format!("{report}\n"), is_clean: report.is_clean() }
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
