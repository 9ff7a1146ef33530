//! Translation validation: whether one version of a program refines another.

mod effects;
mod functions;
mod loops;
mod mutants;
mod sampling;
mod symbols;

use kirin_core::Group;
use kirin_prove::Validator;
use kirin_tests::{group, parse_in};

/// What is said of each symbol, a line for each.
fn verdicts(before: &str, after: &str) -> String {
    verdicts_in(&group(), before, after)
}

fn verdicts_in(group: &Group, before: &str, after: &str) -> String {
    let refinements = Validator::new().with_budget(1_000_000).run(&parse_in(group, before), &parse_in(group, after));
    refinements.iter().map(|refinement| format!("{refinement}\n")).collect()
}

/// Checks what is said when `from` becomes `to` in `text`.
#[track_caller]
fn assert_edit(text: &str, from: &str, to: &str, expected: &str) {
    assert!(text.contains(from), "`{from}` is not in the text");
    let said = verdicts(text, &text.replace(from, to));
    assert!(said.contains(expected), "expected `{expected}` in\n{said}");
}

#[track_caller]
fn assert_says(before: &str, after: &str, expected: &str) {
    let said = verdicts(before, after);
    assert!(said.contains(expected), "expected `{expected}` in\n{said}");
}
