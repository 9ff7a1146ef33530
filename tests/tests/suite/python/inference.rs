//! What type inference may assume, and what it may refuse.

use kirin_tests::{Outcome, opt};

fn python(flags: &[&str], source: &str) -> Outcome {
    opt(&[&["--from=py"], flags].concat(), source)
}

#[test]
fn an_unknown_callee_may_store_in_any_list() {
    for (escape, callback) in [
        ("cb(a)", "lambda a: a.append(2.5)"),
        ("cb(to=a)", "lambda to: to.append(2.5)"),
        ("cb((0, [a]))", "lambda pair: pair[1][0].append(2.5)"),
        ("cb(lambda: a)", "lambda get: get().append(2.5)"),
        ("cb()(a)", "lambda: lambda a: a.append(2.5)"),
        ("cb(slice(a))", "lambda s: s.stop.append(2.5)"),
        ("sorted([a], key=cb)", "lambda a: a.append(2.5)"),
        ("any(map(cb, (a,)))", "lambda a: a.append(2.5)"),
        ("forward(cb, a)", "lambda a: a.append(2.5)"),
    ] {
        let source = format!("def forward(g, x):\n g(x)\ndef f(cb):\n a = [1]\n {escape}\n return a[-1] * 0");
        for inline in [&[][..], &["--inline"]] {
            let run = format!("--run=f({callback})");
            let outcome = python(&[inline, &["--infer-types", "--saturate", &run]].concat(), &source);
            assert_eq!(outcome.stdout, "0.0\n", "{escape}: {outcome:?}");
        }
    }
}

#[test]
fn a_callee_may_hold_a_checked_list_already() {
    let source = "def f(a: list[int], cb):\n cb()\n return a[-1] * 0";
    let run = "--run=f(a := [1], lambda: a.append(2.5))";
    assert_eq!(python(&["--check-annotations", "--infer-types", "--saturate", run], source).stdout, "0.0\n");
}

#[test]
fn a_known_closure_leaves_item_types_alone() {
    let text = python(&["--infer-types"], "def f():\n a = [1]\n (lambda: 0)()\n return a[0]").stdout;
    assert!(text.contains("@f() -> !py<int>"), "{text}");
}

/// A program that calls `g(3)`, in whose `body` the parameter `k` is `None` and `n` is 0.
fn calling(body: &str) -> String {
    format!("def fail():\n raise ValueError\ndef g(x, k=None, n=0):\n {body}\n return x\ndef f(p):\n return g(3)")
}

const PIPELINE: &[&str] = &["--inline", "--infer-types", "--saturate"];

#[test]
fn unreachable_statements_are_not_ill_typed() {
    for body in [
        "if k is not None: return x * k",
        "if k: return x * k",
        "if k is None: return x\n x * k",
        "x = x if k == None else -k",
        "x = k and x + k or x",
        "if k is not None and k > 0: return len(k)",
        "if n + 1 > 1: return x[0]",
        "if isinstance(x, str): return x + 'a'",
        "if isinstance(x, (list, tuple)): return len(x)",
        "if not isinstance(k, int | None): return k[0]",
        "if type(x) is not int: return x[0]",
        "if type(x) == str: return x + 'a'",
        "if len((x, k)) > 2: return x * k",
        "for _ in range(n): x *= k",
        "while n > 0: x, n = x * k, n - 1",
        "assert k is None, k + 1",
    ] {
        let outcome = python(PIPELINE, &calling(body));
        assert_eq!(outcome.status, 0, "{body}: {}", outcome.stderr);
        assert_eq!(opt(&["--run=f(0)"], outcome.stdout).stdout, "3\n", "{body}");
    }
}

#[test]
fn nothing_after_a_raise_is_ill_typed() {
    for (body, exception) in [
        ("if k is None: fail()\n x * k", "ValueError"),
        ("if k is None: raise KeyError\n x * k", "KeyError"),
        ("assert k is not None\n x * k", "AssertionError"),
    ] {
        let outcome = python(PIPELINE, &calling(body));
        assert_eq!(outcome.status, 0, "{body}: {}", outcome.stderr);
        assert!(opt(&["--run=f(0)"], outcome.stdout).stderr.contains(exception), "{body}");
    }
}

#[test]
fn reachable_statements_are_still_ill_typed() {
    let sources = ["if k is None: x * k", "for _ in range(n + 2): x * k", "if isinstance(x, int): x[0]"].map(calling);
    for source in sources.iter().map(String::as_str).chain(["def f(p):\n\n\n if p: 1 + 'a'"]) {
        let refusal = python(PIPELINE, source).stderr;
        assert!(refusal.starts_with("<stdin>:4:") && refusal.contains("ill-typed"), "{source}: {refusal}");
    }
}

#[test]
fn a_run_of_saved_ir_defers_type_errors_too() {
    let text = python(&[], "def f(p):\n return 1 + 'a' if p else 2").stdout;
    assert_eq!(opt(&["--infer-types", "--verify-each", "--run=f(0)"], text.clone()).stdout, "2\n");
    assert!(opt(&["--infer-types", "--run=f(1)"], text).stderr.contains("TypeError: unsupported operand"));
}
