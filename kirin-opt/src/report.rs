//! The text of `--list-rules`.

use kirin_fold::{Optimizer, Rule};
pub fn rule_list(optimizer: &Optimizer) -> String {
    let mut rules: Vec<&Rule> = optimizer.rules().iter().collect();
    rules.sort_by_key(|rule| rule.name().split('/').next());
    let line = |rule: &Rule| {
        let marks = [(rule.is_exact(), " exact"), (rule.explores(), " explore"), (rule.is_rewrite(), " rewrite")];
        format!("{rule}{}\n", marks.into_iter().filter_map(|(has, mark)| has.then_some(mark)).collect::<String>())
    };
    rules.into_iter().map(line).collect()
}
