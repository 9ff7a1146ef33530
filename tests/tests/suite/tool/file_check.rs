//! Our FileCheck must give the verdict of LLVM's, or refuse the construct by name.

use std::process::Command;

use fastrand::Rng;
use kirin_core::{Group, Result};
use kirin_opt::Tool;
use kirin_tests::random::seeds;

/// A check file and its input, on disk.
struct Case {
    folder: tempfile::TempDir,
    flags: Vec<String>,
}

impl Case {
    fn new(flags: Vec<String>, checks: &str, input: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let quoted: String = flags.iter().map(|flag| format!(" '{}'", flag.replace('%', "%%"))).collect();
        std::fs::write(folder.path().join("checks"), format!("{checks}\nRUN: FileCheck %s{quoted} < %S/input\n"))
            .unwrap();
        std::fs::write(folder.path().join("input"), input).unwrap();
        Self { folder, flags }
    }

    /// A row of the tables below, in which `;` parts the checks.
    fn listed(flags: &str, checks: &str) -> Self {
        Self::new(flags.split_whitespace().map(Into::into).collect(), &checks.replace(';', "\n"), INPUT)
    }

    fn ours(&self) -> Result<usize> {
        Tool::new(Group::new()).run_file_tests(self.folder.path())
    }

    fn passes_in_llvm(&self) -> bool {
        let mut command = Command::new("FileCheck-22");
        command.current_dir(self.folder.path()).args(["checks", "--input-file=input"]).args(&self.flags);
        command.output().expect("FileCheck-22 should be installed").status.success()
    }
}

const INPUT: &str = "a  1\nb 22 c 22\n\nd [x] {k = 1}\r\na 3\n";

/// Flags, checks, and whether they pass on [`INPUT`].
const VERDICTS: &[(&str, &str, bool)] = &[
    ("", "CHECK: a 1;CHECK-NEXT: b;CHECK-SAME: c;CHECK-EMPTY:;CHECK-NEXT: d", true),
    ("", "CHECK: b;CHECK: a 1", false),
    ("", "CHECK: a;CHECK-NEXT: d", false),
    ("", "CHECK: b;CHECK-NEXT: c", false),
    ("", "CHECK: a;CHECK-SAME: b", false),
    ("", "CHECK: a;CHECK-EMPTY:", false),
    ("", "CHECK: a 3;CHECK-EMPTY:", true),
    ("", "CHECK: a 3;CHECK-EMPTY:;CHECK-EMPTY:", false),
    ("", "CHECK: b;CHECK-NOT: a;CHECK: d", true),
    ("", "CHECK: b;CHECK-NOT: c;CHECK: d", false),
    ("", "CHECK: d;CHECK-NOT: a", false),
    ("", "CHECK-DAG: d;CHECK-DAG: b;CHECK: a 3", true),
    ("", "CHECK-DAG: d;CHECK-DAG: d", false),
    ("", "CHECK-DAG: c;CHECK-NOT: x;CHECK-DAG: b", false),
    ("", "CHECK-COUNT-2: a {{[0-9]}}", true),
    ("", "CHECK-COUNT-3: a", false),
    ("", "CHECK-LABEL: b;CHECK: a 3;CHECK-LABEL: d", false),
    ("", "CHECK-LABEL: b;CHECK: c;CHECK-LABEL: d;CHECK: a 3", true),
    ("", "CHECK{LITERAL}: d [x]", true),
    ("", "COM: CHECK: z;MY-CHECK: z;CHECK-OTHER: z;CHECK lines follow;CHECK: a", true),
    // Regular expressions.
    ("", "CHECK: d [{{[^ ]+}}] {{{.*}}}{{$}}", true),
    ("", "CHECK: c{{[^d]*}}d", false),
    ("", "CHECK: c 22{{[[:space:]]+}}d", true),
    ("", "CHECK: b {{2|22}};CHECK-SAME: 2 c", false),
    ("", "CHECK: {{(2{2}) c}}", true),
    ("", r"CHECK: b {{\d+}}", false),
    ("", r"CHECK: {{^\d}} [", true),
    ("", "CHECK: b;CHECK-NOT: {{^}} 22", false),
    ("", "CHECK: {{[[:<:]]2[[:>:]]}}", false),
    // Variables.
    ("", "CHECK: b [[N:.*]] c [[N]]", true),
    ("", "CHECK-NOT: [[N:2+]] c [[N]]{{$}}", false),
    ("", "CHECK: a [[N:[0-9]+]];CHECK: b [[N]]", false),
    ("", "CHECK: [[L:[a-z]]] 1;CHECK: [[L]] 3", true),
    ("", "CHECK: b [[N:2|22]]{{2?}};CHECK-SAME: c [[N]]{{$}}", true),
    ("", "CHECK-NOT: [[L]] 3;CHECK: [[L:d]]", true),
    ("", "CHECK-NOT: [[UNDEFINED]]", false),
    ("", "CHECK: a [[@LINE]];CHECK: a [[#@LINE + 1]]", true),
    // Flags.
    ("--check-prefixes=A,B", "A: a;B: b", true),
    ("--check-prefixes=A,B", "A: a", false),
    ("--check-prefixes=A,B --allow-unused-prefixes", "A: a", true),
    ("--check-prefixes=A,B --allow-unused-prefixes=false", "A: a", false),
    ("--comment-prefixes=OFF,RUN", "OFF: CHECK: z;CHECK: a", true),
    ("--implicit-check-not=z", "", true),
    ("--implicit-check-not c", "CHECK: b;CHECK: d", false),
    ("--match-full-lines", "CHECK: b 22", false),
    ("--match-full-lines", "CHECK: a 1;CHECK-NEXT: b{{.*}}", true),
    ("--strict-whitespace", "CHECK: a 1", false),
    ("--strict-whitespace --match-full-lines", "CHECK:a  1", true),
    ("--ignore-case", "CHECK: D [{{[W-Y]}}]", true),
    ("-DN=22", "CHECK: c [[N]]", true),
    ("--enable-var-scope", "CHECK: [[L:a]];CHECK-LABEL: d;CHECK: [[L]]", false),
    ("--enable-var-scope", "CHECK: [[$L:a]];CHECK-LABEL: d;CHECK: [[$L]]", true),
    ("--dump-input never", "CHECK: a", true),
];

/// The one refusal that the random checks can meet.
const EMPTY_LOOP: &str = "a repeated group that can be empty";

/// Flags, checks, and a part of the message with which they are refused.
const REFUSALS: &[(&str, &str, &str)] = &[
    ("", "CHECK-DAG: a;CHECK-NEXT: b", "needs a `CHECK:` before it"),
    ("", "CHECK: a;CHECK-SAME-NOT: z", "cannot be combined"),
    ("", "CHECK: a;CHECK_SAME: 1", "did you mean `-SAME`"),
    ("", "CHECK: a;CHECK-LABLE: z", "did you mean `-LABEL`"),
    ("", "CHECK: a;CHECK-NEXT z", "must follow at once"),
    ("", "CHECK: a;CHECK : z", "must follow at once"),
    ("", "CHECK: a;CHECK{LITERL}: z", "must follow at once"),
    ("", "CHECK-COUNT-0: z", "at least 1"),
    ("", "CHECK:", "no pattern"),
    ("", "CHECK-LABEL: [[L:a]]", "neither define nor use"),
    ("", "CHECK: {{2{2}}}", "the first `}}` ends"),
    ("", "CHECK: {{a.*?}}", "nothing to repeat"),
    ("", r"CHECK: {{(2)\1}}", "numbered back-references"),
    ("", "CHECK: {{[[=a=]]}}", "equivalence classes"),
    ("", "CHECK: [[N:(2?)*]] c [[N]]", EMPTY_LOOP),
    ("", "CHECK: [[#N:]]", "numeric variables"),
    ("", "CHECK: a [[@LINE*1]]", "numeric variables"),
    ("", "CHECK: [[1, 2]]", "name of a variable"),
    ("--check-prefix=A,B", "A: a", "must be made of"),
    ("--check-prefixes=A,A", "A: a", "twice"),
    ("--dump-input=maybe", "CHECK: a", "cannot be `maybe`"),
    ("--allow-deprecated-dag-overlap", "CHECK: a", "no flag `--allow-deprecated-dag-overlap`"),
    ("second-file", "CHECK: a", "one file"),
];

#[test]
fn checks_pass_and_fail() {
    for &(flags, checks, passes) in VERDICTS {
        let outcome = Case::listed(flags, checks).ours();
        assert_eq!(outcome.is_ok(), passes, "{flags} {checks}: {outcome:?}");
    }
}

#[test]
fn mistakes_and_unsupported_constructs_are_named() {
    for &(flags, checks, message) in REFUSALS {
        let error = Case::listed(flags, checks).ours().unwrap_err();
        assert!(error.message().contains(message), "{flags} {checks}: {error}");
    }
}

#[test]
fn a_prefix_of_another_run_is_no_mistyped_directive() {
    Case::listed("", "CHECK: a;CHECK-NO: d;RUN: FileCheck %s --check-prefix=CHECK-NO < %S/input").ours().unwrap();
}

#[test]
fn ambiguous_patterns_do_not_take_exponential_time() {
    let checks = format!("CHECK-NOT: {}{{{{(a|aa)*[^a]}}}}", "{{a*}}".repeat(20));
    Case::new(Vec::new(), &checks, &"a".repeat(100)).ours().unwrap();
}

#[test]
#[ignore = "needs FileCheck 22; .ci/check runs it"]
fn llvm_gives_the_listed_verdicts() {
    for &(flags, checks, passes) in VERDICTS {
        assert_eq!(Case::listed(flags, checks).passes_in_llvm(), passes, "{flags} {checks}");
    }
}

const WORDS: [&str; 10] = ["a", "ab", "abb", "B", "%1", "%12", "i1", "i16", "{a}", "[1]"];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// A well-formed expression, which often matches a few of the letters of [`WORDS`].
fn random_regex(rng: &mut Rng, depth: u32) -> String {
    let mut regex = String::new();
    for _ in 0..rng.usize(1..=3) {
        if depth > 0 && rng.u8(..4) == 0 {
            regex += &format!("({}|{})", random_regex(rng, depth - 1), random_regex(rng, depth - 1));
        } else {
            regex += pick(rng, &["a", "b", "1", ".", ".", "[^ ]", "[^ ]", "[a-z%]", "[[:alnum:]]", "[]1[]", "\\b"]);
        }
        regex += pick(rng, &["", "", "*", "*", "+", "?", "{1,2}()"]);
    }
    regex
}

/// Any mix of the characters that mean something in an expression, so most are malformed.
fn random_syntax(rng: &mut Rng) -> String {
    let tokens =
        ["a", "b", "1", "(", ")", "[", "]", "[^", "-", "|", "*", "+", "?", "{", "{1", ",", "} ", "^", "$", "\\.", "."];
    (0..rng.usize(1..6)).map(|_| pick(rng, &tokens)).collect()
}

/// A pattern that is made from some of the words of a line, so that it often matches there.
fn random_pattern(rng: &mut Rng, line: &[&str]) -> String {
    let first = rng.usize(..line.len());
    let mut parts = Vec::new();
    for &word in &line[first..=rng.usize(first..line.len())] {
        let variable = pick(rng, &["X", "X", "$Y"]);
        parts.push(match rng.u8(..20) {
            0..=2 => format!("{{{{{}}}}}", random_regex(rng, 1)),
            3 => format!("[[{variable}:{}]]{{{{{}}}}}", random_regex(rng, 1), random_regex(rng, 1)),
            4..=5 => format!("[[{variable}:{}]]", pick(rng, &[".*", "[^ ]+", "a|ab|abb", "%[0-9]+"])),
            6..=7 => format!("[[{variable}]]"),
            8 => format!("{{{{^}}}}{word}"),
            9 => format!("{word}{{{{{}}}}}", pick(rng, &["$", "[[:>:]]", "[[:space:]]*"])),
            _ => word.into(),
        });
    }
    parts.join(pick(rng, &[" ", " ", " ", "\t ", "{{.*}}"]))
}

/// Flags, checks and an input. The checks go down the lines of the input.
fn random_case(rng: &mut Rng) -> (Vec<String>, String, String) {
    let mut flags = vec!["-DX=a".to_owned(), "-D$Y=%1".to_owned()];
    for flag in
        ["--match-full-lines", "--strict-whitespace", "--ignore-case", "--enable-var-scope", "--implicit-check-not=B"]
    {
        if rng.u8(..10) == 0 {
            flags.push(flag.into());
        }
    }
    let mut checks = String::new();
    let mut input = String::new();
    for _ in 0..rng.usize(1..=4) {
        let line: Vec<&str> = (0..rng.usize(..5)).map(|_| pick(rng, &WORDS)).collect();
        input += pick(rng, &["", "", "  "]);
        input += &line.join(pick(rng, &[" ", " ", " \t"]));
        input += pick(rng, &["\n", "\n", "\r\n"]);
        if line.is_empty() {
            checks += pick(rng, &["", "CHECK-EMPTY:\n"]);
            continue;
        }
        for _ in 0..rng.usize(..=2) {
            let suffixes = ["", "", "", "-NEXT", "-SAME", "-NOT", "-DAG", "-DAG", "-LABEL", "-COUNT-2", "{LITERAL}"];
            checks += &format!("CHECK{}: {}\n", pick(rng, &suffixes), random_pattern(rng, &line));
        }
    }
    (flags, checks, input)
}

/// A case whose verdict shows where one pattern ends, and what it captures.
fn random_capture(rng: &mut Rng) -> (Vec<String>, String, String) {
    let line: String = (0..rng.usize(1..6)).map(|_| pick(rng, &["a", "b", "1"])).collect();
    let first = if rng.u8(..3) == 0 { random_syntax(rng) } else { random_regex(rng, 2) };
    let again = pick(rng, &["", "", "[[X]]"]);
    let checks = format!(
        "CHECK: [[X:{}]]{{{{{first}}}}}{again}\nCHECK-SAME: {{{{{}}}}}\nCHECK: =[[X]]=\n",
        random_regex(rng, 1),
        pick(rng, &["^$", "^.", "^"]),
    );
    // Half of the values that `X` can have let the last check pass.
    let mut input = format!("{line}\n");
    for start in 0..line.len() {
        for end in start + 1..=line.len() {
            if rng.bool() {
                input += &format!("={}=\n", &line[start..end]);
            }
        }
    }
    input += pick(rng, &["", "==\n"]);
    (Vec::new(), checks, input)
}

#[test]
#[ignore = "needs FileCheck 22; .ci/check runs it"]
fn llvm_agrees_on_random_checks() {
    let count = seeds().end / 2;
    for generate in [random_case, random_capture] {
        let mut passed = 0;
        for seed in 0..count {
            let (flags, checks, input) = generate(&mut Rng::with_seed(seed));
            let case = Case::new(flags, &checks, &input);
            let ours = case.ours();
            if ours.as_ref().is_err_and(|error| error.message().starts_with(EMPTY_LOOP)) {
                continue;
            }
            assert_eq!(
                ours.is_ok(),
                case.passes_in_llvm(),
                "seed {seed}: {:?}\n{checks}\n{input}\n{ours:?}",
                case.flags
            );
            passed += u64::from(ours.is_ok());
        }
        assert!(passed > count / 10 && passed < count * 9 / 10, "{passed} cases passed");
    }
}
