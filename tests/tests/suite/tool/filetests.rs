//! Runs the files in `tests/filetests`, and demands that they show every shipped rule and pass.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use kirin_fold::{Checker, Optimizer, PassRules};
use kirin_opt::Tool;
use kirin_tests::{opt, parse};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/filetests");

#[test]
fn every_file_passes() {
    let count = Tool::new(kirin_opt::all_dialects()).run_file_tests(FOLDER).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(count, files().len(), "a file has no `RUN:` line");
}

/// `--saturate` counts an exploring rule only if it led to a form that extraction chose, so matching is not enough.
#[test]
fn every_rule_and_pass_is_shown() {
    let group = kirin_opt::all_dialects();
    let fired_by_pass = fired_by_pass();
    let fired: BTreeSet<&String> = fired_by_pass.values().flatten().collect();
    let excused = meanings_that_give_no_constant();

    let mut missing = Vec::new();
    for rule in Optimizer::new(&group).rules() {
        let name = rule.name().to_owned();
        if !fired.contains(&name) && !excused.contains(&name) {
            missing.push(rule.to_string());
        }
    }
    assert!(missing.is_empty(), "these rules fire in no file of tests/filetests:\n{}", missing.join("\n"));

    for pass in [kirin_fold::standard_passes(), kirin_dialects::passes(), kirin_python::passes()].concat() {
        let name = pass.name();
        let Some(fired) = fired_by_pass.get(name) else { panic!("no file of tests/filetests runs `--{name}`") };
        if let Some(PassRules::Lowering(conversion)) = pass.rules() {
            // The checker has one task for each rule.
            let rule_count = Checker::new(&group).with_conversion(conversion).tasks().len();
            assert_eq!(fired.len(), rule_count, "of the rules of `--{name}`, only these fire: {fired:#?}");
        }
    }
}

/// Every statement that is pure and has a meaning gets the rule `meaning`, which folds it on constants. That rule cannot fire
/// if there is no constant for the result, or none for an operand on which the statement is defined.
///
/// One file shows each such statement staying as it is, although all its operands are constants.
fn meanings_that_give_no_constant() -> BTreeSet<String> {
    let ir = parse(&read(&Path::new(FOLDER).join("passes/never_folded.mlir")));
    let mut rules = BTreeSet::new();
    for stmt in ir.root().walk() {
        if stmt.operands().all(|operand| stmt.ir().constant(operand).is_some()) {
            rules.insert(format!("{}/meaning", stmt.name()));
        }
    }
    rules
}

/// For each pass that a file runs, the names of the rules that fired in it.
fn fired_by_pass() -> BTreeMap<String, BTreeSet<String>> {
    let mut fired: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for path in files() {
        let text = read(&path);
        for mut flags in text.lines().filter_map(flags_of_plain_run) {
            // A meaning may be shown with the rule in front of it switched off. Any other rule must fire as it is shipped.
            let counts_only_meanings = flags.contains(&"--disable-rule");
            flags.push("--stats");
            let outcome = opt(&flags, &text);
            assert_eq!(outcome.status, 0, "{}: {}", path.display(), outcome.stderr);

            // The statistics are a line `PASS: TIME ms`, and below it a line `COUNT WHAT` for each rule or other change.
            let mut pass = "";
            for line in outcome.stderr.lines() {
                match line.split_whitespace().collect::<Vec<_>>()[..] {
                    [name, _, "ms"] => {
                        pass = name.trim_end_matches(':');
                        fired.entry(pass.to_owned()).or_default();
                    }
                    [_, rule] if rule.ends_with("/meaning") || (rule.contains('/') && !counts_only_meanings) => {
                        fired.entry(pass.to_owned()).or_default().insert(rule.to_owned());
                    }
                    _ => {}
                }
            }
        }
    }
    fired
}

/// The flags of a line `// RUN: kirin-opt %s FLAGS | FileCheck ..`, unless they need a shell to be read.
fn flags_of_plain_run(line: &str) -> Option<Vec<&str>> {
    let (flags, _) = line.strip_prefix("// RUN: kirin-opt %s ")?.split_once(" | FileCheck ")?;
    if flags.contains(['\'', '"', '|', '>']) {
        return None;
    }
    Some(flags.split_whitespace().collect())
}

/// The files, which stand in one folder for each dialect and one for the passes.
fn files() -> Vec<PathBuf> {
    let entries = |folder: &Path| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries(Path::new(FOLDER)).flat_map(|folder| entries(&folder)).collect()
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}
