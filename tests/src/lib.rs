//! What the tests share.

pub mod exercise;
pub mod random;

use kirin_core::{Group, Ir};
use kirin_fold::{Optimizer, Pass};

/// Has the examples of each page compiled and run.
macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../", $path))]
        struct $name;
    )*};
}

pages! {
    Readme: "README.md",
    Building: "docs/building.md",
    ComingFrom: "docs/coming-from.md",
    Conversion: "docs/conversion.md",
    Dataflow: "docs/dataflow.md",
    Dialects: "docs/dialects.md",
    Interpreter: "docs/interpreter.md",
    Limits: "docs/limits.md",
    Loop: "docs/loop.md",
    Memory: "docs/memory.md",
    Passes: "docs/passes.md",
    Proofs: "docs/proofs.md",
    RuleAdvice: "docs/rule-advice.md",
    Rules: "docs/rules.md",
    Statements: "docs/statements.md",
    Tutorial: "docs/tutorial.md",
}

/// The standard dialects, with unknown ones allowed.
pub fn group() -> Group {
    kirin_opt::all_dialects().allow_unknown(true)
}

/// Reads `text` in `group`, and checks that both printed forms read back to the same text.
#[track_caller]
pub fn parse_in(group: &Group, text: &str) -> Ir {
    let ir = Ir::parse(group, text).unwrap();
    assert_round_trip(&ir);
    ir
}

/// [`parse_in`] the standard dialects.
#[track_caller]
pub fn parse(text: &str) -> Ir {
    parse_in(&group(), text)
}

/// Checks that `ir` verifies, and that both printed forms read back to the same text.
#[track_caller]
pub fn assert_round_trip(ir: &Ir) {
    ir.verify_type().unwrap_or_else(|error| panic!("{error}\n{ir}"));
    for text in [ir.to_text(), ir.to_generic_text()] {
        assert_eq!(Ir::parse(ir.group(), &text).unwrap().to_string(), ir.to_string());
    }
}

/// Reads `text` in `group`, and runs `passes` on it.
#[track_caller]
pub fn optimize_in(group: &Group, text: &str, passes: &[Pass]) -> Ir {
    let mut ir = parse_in(group, text);
    let optimizer = Optimizer::new(group).with_rewrite_checks(true);
    for &pass in passes {
        optimizer.run(pass, &mut ir).unwrap();
        assert_round_trip(&ir);
    }
    ir
}

/// [`optimize_in`] the standard dialects.
#[track_caller]
pub fn optimize(text: &str, passes: &[Pass]) -> Ir {
    optimize_in(&group(), text, passes)
}

/// Checks that `passes` turn `before` into `after`, whatever the values are called.
#[track_caller]
pub fn assert_becomes(passes: &[Pass], before: &str, after: &str) {
    let actual = optimize(before, passes).to_string();
    let expected = parse(after).to_string();
    assert!(actual == expected, "expected\n{expected}but got\n{actual}");
}

/// Checks that `text` is refused with a located error whose text holds `message`.
#[track_caller]
pub fn assert_refused(text: &str, message: &str) {
    let error = Ir::parse(&group(), text).expect_err(text);
    assert!(error.to_string().contains(message), "expected `{message}` in\n{error}");
    assert!(error.location().line_and_column().is_some(), "{error}");
}

/// How many statements of `ir` have this full name.
pub fn count(ir: &Ir, name: &str) -> usize {
    ir.root().walk().filter(|stmt| stmt.name() == name).count()
}

/// What `kirin-opt --run` prints for `call`, or else its error.
#[track_caller]
pub fn run(text: &str, call: &str) -> String {
    let outcome = opt(&["--allow-unregistered-dialect", "--run", call], text);
    (outcome.stdout + &outcome.stderr).trim_end().to_owned()
}

/// Checks that `call` gives `expected`, with no pass and after each pipeline.
#[track_caller]
pub fn assert_gives(text: &str, call: &str, expected: &str) {
    for passes in [&[][..], &["--canonicalize", "--cse"], &["--saturate"]] {
        let outcome = opt(&[passes, &["--allow-unregistered-dialect", "--run", call]].concat(), text);
        assert_eq!((outcome.stdout + &outcome.stderr).trim_end(), expected, "{call} after {passes:?} in\n{text}");
    }
}

/// What a run of `kirin-opt` gave.
#[derive(Debug)]
pub struct Outcome {
    /// The exit status.
    pub status: u8,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

/// Runs `kirin-opt` in this process.
pub fn opt(arguments: &[&str], stdin: impl AsRef<[u8]>) -> Outcome {
    let mut stdout = Vec::new();
    let mut stderr = Vec::new();
    let status =
        kirin_opt::Tool::new(kirin_opt::all_dialects()).run(arguments, &mut stdin.as_ref(), &mut stdout, &mut stderr);
    Outcome { status, stdout: String::from_utf8(stdout).unwrap(), stderr: String::from_utf8(stderr).unwrap() }
}
