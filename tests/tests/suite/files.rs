//! Tests that are files with `RUN:` lines, and the FileCheck that judges them.

use kirin_opt::Tool;

fn tool() -> Tool {
    Tool::new(kirin_opt::all_dialects()).with_emitter("letters", |_| Ok("a  1\nb 2 c 2\n\nd [x]\na 3\n".into()))
}

#[test]
fn our_own() {
    assert!(tool().run_file_tests(concat!(env!("CARGO_MANIFEST_DIR"), "/files")).unwrap() >= 6);
}

const CHECKS: [(&str, bool); 22] = [
    (": a 1;-NEXT: b;-SAME: c;-EMPTY:;-NEXT: d", true),
    (": b;: a 1", false),
    (": a;-NEXT: d", false),
    (": b;-NEXT: c", false),
    (": a;-SAME: b", false),
    (": a;-EMPTY:", false),
    (": b;-NOT: a;: d", true),
    (": b;-NOT: c;: d", false),
    (": d;-NOT: a", false),
    ("-DAG: d;-DAG: b;: a 3", true),
    ("-DAG: d;-DAG: d", false),
    ("-DAG: c;-NOT: x;-DAG: b", false),
    ("-COUNT-2: a {{[0-9]}}", true),
    ("-COUNT-3: a", false),
    (": b [[N:[0-9]+]] c [[N]]", true),
    (": a [[N:[0-9]+]];: b [[N]]", false),
    (": [[L:[a-z]]] 1;: [[L]] 3", true),
    ("-LABEL: b;: a 3;-LABEL: d", false),
    ("-LABEL: b;: c;-LABEL: d;: a 3", true),
    ("{LITERAL}: d [x]", true),
    (": d [{{[^ ]+}}]{{$}}", true),
    (": c{{[^d]*}}d", false),
];

fn write(checks: &str) -> (tempfile::TempDir, std::path::PathBuf) {
    let lines: String = checks.split(';').map(|check| format!("// CHECK{check}\n")).collect();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("test.mlir");
    std::fs::write(&path, format!("// RUN: kirin-opt %s --emit letters | FileCheck %s\n{lines}")).unwrap();
    (folder, path)
}

#[test]
fn checks_pass_and_fail() {
    for (checks, passes) in CHECKS {
        assert_eq!(tool().run_file_tests(write(checks).0.path()).is_ok(), passes, "{checks}");
    }
    let error = tool().run_file_tests(write(": b;: zebra").0.path()).unwrap_err().to_string();
    assert!(error.contains("test.mlir:3:4: error: `zebra` is not in the input"), "{error}");
    assert!(tool().run_file_tests(tempfile::tempdir().unwrap().path()).is_err());
}

#[test]
#[ignore = "needs LLVM's FileCheck"]
fn llvm_agrees() {
    for (checks, passes) in CHECKS {
        let (folder, path) = write(checks);
        let (mut text, input) = (Vec::new(), folder.path().join("input"));
        tool().run(["--emit", "letters"], &mut &b""[..], &mut text, &mut Vec::new());
        std::fs::write(&input, text).unwrap();
        let output =
            std::process::Command::new("FileCheck-22").arg(path).arg("--input-file").arg(input).output().unwrap();
        assert_eq!(output.status.success(), passes, "{checks}");
    }
}
