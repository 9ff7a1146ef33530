//! Python kernels. The comments in `tests/python` hold CPython's answers.

use kirin_core::interp::{Analysis, Domain, Flow, Lattice, MAIN, Table};
use kirin_core::{Datum, FromDatum, Group, Ir, Source, Type};
use kirin_fold::{Optimizer, Pass};
use kirin_python::dialects::{binop, cmp, constant};
use kirin_python::{PyValue, Python};
use kirin_tests::{count, opt};

const OPTIMIZED: &[&str] = &["--inline", "--infer-types", "--saturate"];

fn python(flags: &[&str], source: &str) -> kirin_tests::Outcome {
    opt(&[&["--from", "py"], flags].concat(), source)
}

fn lower(source: &str) -> Ir {
    kirin_python::lower(&Group::new().with::<Python>(), &Source::new("kernel.py", source)).unwrap()
}

fn optimized(source: &str) -> Ir {
    let mut ir = lower(source);
    kirin_python::infer_types(&mut ir).unwrap();
    Optimizer::new(ir.group()).with_rewrite_checks(true).run(Pass::Saturate, &mut ir).unwrap();
    ir
}

fn programs() -> impl Iterator<Item = String> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/python")).unwrap();
    let paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "py"));
    paths.map(|path| std::fs::read_to_string(path).unwrap())
}

#[test]
fn programs_give_what_cpython_gives() {
    let mut calls = 0;
    for source in programs() {
        for comment in source.lines().filter_map(|line| line.strip_prefix("# ")) {
            let Some((call, expected)) = comment.split_once(") == ").or(comment.split_once(") raises ")) else {
                continue;
            };
            for passes in [&[], OPTIMIZED] {
                let outcome = python(&[passes, &["--run", &format!("{call})")]].concat(), &source);
                match comment.contains(") == ") {
                    true => assert_eq!(outcome.stdout.trim_end(), expected, "{comment}: {outcome:?}"),
                    false => {
                        assert!(outcome.status == 1 && outcome.stderr.contains(expected), "{comment}: {outcome:?}")
                    }
                }
            }
            calls += 1;
        }
    }
    assert!(calls > 250);
}

#[test]
fn programs_print_and_parse_back() {
    for source in programs() {
        kirin_tests::assert_round_trip(&lower(&source));
        let text = optimized(&source).to_string();
        assert_eq!(Ir::parse(&kirin_tests::group(), &text).unwrap().to_string(), text);
    }
}

#[test]
fn printed_programs_run() {
    let text = python(OPTIMIZED, "def f(n: int, base=2):\n    return base ** n").stdout;
    assert_eq!(opt(&["--run", "f(3, base=10)"], text).stdout, "1000\n");
}

#[test]
fn unsupported_syntax_is_refused_by_name_and_place() {
    let refusal = python(&[], "def f(x):\n  with x: pass").stderr;
    assert!(refusal.starts_with("<stdin>:2:3: error: `with` is not supported"), "{refusal}");
    let source = Source::new("kernel.py", "def f(x):\n  return x < x + 1");
    let group = Group::new().with::<binop::BinOp>().with::<constant::Constants>();
    assert!(kirin_python::lower(&group, &source).unwrap_err().to_string().starts_with("kernel.py:2:10"));
    kirin_python::lower(&group.with::<cmp::Cmp>(), &source).unwrap();
}

#[test]
fn errors_name_the_exception_and_the_line() {
    let outcome = python(&["--run", "f(0)"], "def f(x):\n  y = 1\n  return y // x");
    assert!(outcome.stderr.starts_with("<stdin>:3:10: error: ZeroDivisionError"), "{outcome:?}");
    assert!(python(&["--run", "f(1.5)"], "def f(x: int):\n  return x").stderr.contains("TypeError"));
    assert!(python(&["--run", "f()"], "def f():\n  return f()").stderr.contains("RecursionError"));
}

#[test]
fn inference_crosses_calls_and_loops() {
    let source = "def twice(x):\n  return x + x\ndef f(n: int):\n  total = 0\n  for i in range(n):\n    total = total + twice(0.5)\n  return total, twice('a')";
    assert!(python(&["--infer-types"], source).stdout.contains("-> !py<tuple[int | float, str]> {"));
}

#[test]
fn inference_ends_on_types_that_grow() {
    let source = "def f(n: int):\n  x = ()\n  for i in range(n):\n    x = (x, i)\n  return x";
    assert_eq!(python(&["--infer-types", "--run", "f(2)"], source).stdout, "(((), 0), 1)\n");
}

#[test]
fn an_ill_typed_statement_is_reported() {
    let outcome = python(&["--infer-types"], "def f(x: int):\n  return x + 'a'");
    assert!(outcome.stderr.starts_with("<stdin>:2:10: error: `py.binop.add`: it is ill-typed"), "{outcome:?}");
}

#[test]
fn folds_follow_the_types() {
    let adds = |source: &str| count(&optimized(source), "py.binop.add");
    assert_eq!(adds("def f(x: int):\n  return -x + 0"), 0);
    assert_eq!(adds("def f(x: int):\n  return x + 0"), 1, "True + 0 is 1");
    assert_eq!(adds("def f(x):\n  x + 1"), 1, "it may raise");
    assert_eq!(count(&optimized("def f():\n  return 2 ** 10 ** 9"), "py.binop.pow"), 1);
    assert_eq!(count(&optimized("def f(x):\n  return [x], [x]"), "py.sequence.list"), 2);
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Parity {
    Unreached,
    IsOdd(bool),
    Either,
}

impl Domain for Parity {
    fn from_datum(datum: Datum, _: &Type) -> Self {
        if let Some(PyValue::Int(int)) = PyValue::from_datum(&datum) { Self::IsOdd(int % 2 != 0) } else { Self::Either }
    }

    fn to_datum(&self) -> Option<Datum> {
        None
    }
}

impl Lattice for Parity {
    fn bottom() -> Self {
        Self::Unreached
    }

    fn top() -> Self {
        Self::Either
    }

    fn join(&self, other: &Self) -> Self {
        match (*self, *other) {
            (Self::Unreached, parity) | (parity, Self::Unreached) => parity,
            (a, b) if a == b => a,
            _ => Self::Either,
        }
    }
}

#[test]
fn users_analyse_over_their_own_lattice() {
    static PARITY: Table<Parity> = Table::new("parity", |table| {
        table.on(|add: &binop::Add, frame| {
            let sum = match (frame.get(add.lhs), frame.get(add.rhs)) {
                (Parity::IsOdd(a), Parity::IsOdd(b)) => Parity::IsOdd(a != b),
                _ => Parity::Either,
            };
            frame.set(add.result, sum);
            Ok(Flow::Next)
        });
    });
    let ir = lower("def f(n):\n  x = 1\n  while x < n:\n    x = x + 2\n  return x");
    let solution = Analysis::new(&ir).with_table(&PARITY).with_keys(["parity", MAIN]).run();
    let function = ir.root().children().next().unwrap();
    assert_eq!(solution.results(function.id()), Some(&[Parity::IsOdd(true)][..]));
}
