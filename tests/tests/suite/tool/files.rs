//! The runner of `RUN:` lines.

use kirin_core::Result;
use kirin_opt::Tool;

fn tool() -> Tool {
    Tool::new(kirin_opt::all_dialects())
}

/// Runs a test that has these comments, and a module `@m`.
fn run(comments: &str) -> Result<usize> {
    let folder = tempfile::Builder::new().prefix("with space").tempdir().unwrap();
    let lines: String = comments.lines().map(|line| format!("// {line}\r\n")).collect();
    std::fs::write(folder.path().join("test.mlir"), lines + "module @m {}").unwrap();
    tool().run_file_tests(folder.path())
}

#[test]
fn commands_are_split_as_a_shell_does() {
    for comments in [
        "RUN: kirin-opt %s|FileCheck %s\nCHECK: @m",
        "RUN: kirin-opt <%s \\\nRUN: | FileCheck %S/test.mlir --implicit-check-not '|' --implicit-check-not=\"2>&1;\"",
        "RUN: not not kirin-opt %s | not FileCheck %s 2>&1 | FileCheck %s --check-prefix=WHY\nCHECK: @n\nWHY: is not in",
    ] {
        assert_eq!(run(comments).unwrap(), 1, "{comments}");
    }
}

#[test]
fn nothing_in_a_test_is_skipped() {
    for (comments, message) in [
        ("RUN: not kirin-opt %s --nope 2>&1|FileCheck %s\nCHECK: zebra", "test.mlir:2:4: error: `zebra` is not in"),
        ("RUN: kirin-opt %s | FileCheck %s\nCHECK: zebra", "the input was:\nmodule @m {"),
        ("RUN: kirin-opt %s\nRUN: not kirin-opt %s", "test.mlir:2:4: error: the command after `not` succeeded"),
        ("RUN: kirin-opt %s | not FileCheck %s\nCHECK: [[#N]]", "numeric variables"),
        ("RUN: not kirin-opt %s 2>/dev/null", "`>` is not supported"),
        ("RUN: kirin-opt %s&&kirin-opt %s", "`&&` is not supported"),
        ("RUN: kirin-opt %s # | FileCheck %s", "`#` is not supported"),
        ("RUN: kirin-opt %s -o %t", "the substitution `%t`"),
        ("RUN: kirin-opt %s \\", "no `RUN:` line continues it"),
        ("RUN: kirin-opt %s |", "a command is missing"),
        ("RUN: kirin-opt %s | grep m", "`grep` is no program here"),
        ("RUN: kirin-opt %s\nXFAIL: *", "test.mlir:2:4: error: lit's `XFAIL:` is not supported"),
        ("CHECK: @m", "has a `RUN:` line"),
    ] {
        let error = run(comments).unwrap_err().to_string();
        assert!(error.contains(message), "{comments}\n{error}");
    }
}

#[test]
fn failures_are_listed_in_the_order_of_the_files() {
    let folder = tempfile::tempdir().unwrap();
    for index in 10..30 {
        std::fs::write(folder.path().join(format!("{index}.mlir")), format!("// RUN: program{index}")).unwrap();
    }
    let failures: Vec<_> = tool().run_file_tests(folder.path()).unwrap_err().into_each().collect();
    assert_eq!(failures.len(), 20);
    for (failure, index) in failures.iter().zip(10..) {
        assert!(failure.message().starts_with(&format!("`program{index}`")), "{failure}");
    }
}
