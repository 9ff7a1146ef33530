//! Python that is long, and Python that is deep.

use kirin_tests::{Outcome, opt};

fn run(body: &str) -> Outcome {
    opt(&["--from=py", "--run=f(1)"], format!("def f(x):\n {body}\n"))
}

fn repeated(text: &str, separator: &str, count: usize) -> String {
    vec![text; count].join(separator)
}

#[test]
fn flat_constructs_may_be_long() {
    let cases = String::from_iter((2..2500).map(|case| format!("0 if x == {case} else ")));
    let arms = String::from_iter((2..2500).map(|case| format!(" elif x == {case}: return 0\n")));
    for (body, expected) in [
        (format!("return len(f'{}')", repeated("{x}", " ", 3000)), "5999"),
        (format!("return {}", repeated("x", " + ", 2500)), "2500"),
        (format!("return {}", repeated("-x * abs(x) ** 2", " - ", 2500)), "2498"),
        (format!("return ({0}) * ({0})", repeated("(x or 5)", " + ", 300)), "90000"),
        (format!("return {}", repeated("not x < 0", " and ", 3000)), "True"),
        (format!("return {}", repeated("x", " <= ", 3000)), "True"),
        (format!("return {}x", "- ".repeat(2501)), "-1"),
        (format!("return {cases}7"), "7"),
        (format!("if x == 0: return 0\n{arms} return 7"), "7"),
        (format!("return [x]{}", ".copy()".repeat(1000)), "[1]"),
        (format!("a = [0]; a[0] = a; a{} = x; return a", "[0]".repeat(2000)), "[1]"),
        (format!("g = lambda: g; return g{} is g", "()".repeat(2000)), "True"),
        (format!("return len([{}])", repeated("lambda a, b: a", ", ", 2100)), "2100"),
        (format!("{} = x; return y", repeated("y", " = ", 3000)), "1"),
    ] {
        let outcome = run(&body);
        assert_eq!(outcome.stdout.trim_end(), expected, "{body:.60}: {:.300}", outcome.stderr);
    }
}

#[test]
fn a_long_chain_runs_from_left_to_right() {
    let outcome = run(&format!("return {}, x", repeated("x * (x := x + 1)", " + ", 100)));
    assert_eq!(outcome.stdout, "(343400, 101)\n");
}

#[test]
fn what_is_deep_or_broken_is_refused_in_place() {
    let long_sum = repeated("x", "+", 100_000);
    for (body, message) in [
        (format!("return {}x{}", "[".repeat(300), "]".repeat(300)), "nested more than 200 deep"),
        (format!("return {}", "(".repeat(100_000)), "nested more than 200 deep"),
        (format!("return {}x", "lambda a, b: ".repeat(100_000)), "nested more than 200 deep"),
        (format!("return {}", repeated("x", "**", 5000)), "nested more than 200 deep"),
        (format!("return {{{}}}", repeated("x", "**", 5000)), "a set is not supported"),
        (format!("return {{{long_sum}}}"), "a set is not supported"),
        (format!("return {long_sum} +"), "SyntaxError"),
    ] {
        let refusal = run(&body).stderr;
        assert!(refusal.contains("<stdin>:2:") && refusal.contains(message), "{body:.60}: {refusal:.300}");
    }
}
