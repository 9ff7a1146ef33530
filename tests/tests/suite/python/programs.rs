//! Python kernels. The comments in `tests/python` hold CPython's answers.

use kirin_core::interp::{Analysis, Domain, Flow, Lattice, MAIN, Table};
use kirin_core::{Datum, FromDatum, Group, Ir, Source, Type};
use kirin_fold::{Optimizer, Pass};
use kirin_python::dialects::{binop, cmp, constant};
use kirin_python::{PyValue, Python};
use kirin_tests::{count, opt};

const OPTIMIZED: &[&str] = &["--inline", "--infer-types", "--unroll", "--saturate"];

fn python(flags: &[&str], source: &str) -> kirin_tests::Outcome {
    opt(&[&["--from", "py"], flags].concat(), source)
}

fn lower(source: &str) -> Ir {
    let mut options = kirin_python::Options::default();
    options.checks_annotations = true;
    kirin_python::lower_with(&Group::new().with::<Python>(), &Source::new("kernel.py", source), options).unwrap()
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
fn all_refusals_come_at_once_and_only_a_call_meets_them() {
    let source = "import os\nSEEN = [1]\nSEEN.append(os.getpid())\ndef good():\n  return 1\ndef bad(x):\n  y = {}, x.upper()\n  try: pass\n  finally: pass\ndef stale():\n  return SEEN";
    let refusal = python(&[], source).stderr;
    let lines: Vec<&str> =
        refusal.lines().filter(|line| line.contains(": error: ")).filter_map(|line| line.split(':').nth(1)).collect();
    assert_eq!(lines, ["1", "3", "7", "7", "8", "11"], "{refusal}");
    assert_eq!(python(&["--run", "good()"], source).stdout, "1\n");
    let called = python(&["--run", "bad(1)"], source);
    assert!(
        called.status == 1 && ["a dict", "`.upper`", "`try`"].iter().all(|part| called.stderr.contains(part)),
        "{called:?}"
    );
    assert!(python(&["--run", "stale()"], source).stderr.contains("`SEEN` depends on what is not supported"));
}

#[test]
fn a_name_that_may_stand_for_several_imports_is_refused() {
    let floor = "from math import floor as r";
    let ceil = "from math import ceil as r";
    for body in [
        format!("if x: {floor}\n else: {ceil}\n return r(x)"),
        format!("{floor}\n for _ in x:\n  r(x)\n  {ceil}"),
        format!("{floor}\n x\n g = lambda: r(x)\n {ceil}"),
    ] {
        let refusal = python(&[], &format!("def f(x):\n {body}")).stderr;
        assert!(refusal.starts_with("<stdin>:4:") && refusal.contains("may stand for different imports"), "{refusal}");
    }
}

#[test]
fn checked_annotations_admit_what_is_not_understood() {
    let source = "from typing import *\nfrom kirin.dialects import ilist\nT = TypeVar('T')\nRow = list[int]\ndef f(a: Sequence[T], b: 'Row', c: Row, d: ilist.IList[int, Any], e: T, g: Optional[int]):\n  return g";
    let call = |last: &str| python(&["--check-annotations", "--run", &format!("f([1], 2, 3, [4], 5, {last})")], source);
    assert_eq!(call("6").stdout, "6\n", "{:?}", call("6"));
    assert!(call("6.5").stderr.contains("TypeError: 'g' must be"));
}

const KERNELS: &str = "from kirin.prelude import basic, structural
from kirin.dialects import ilist

@basic(typeinfer=True)
def apply(f, x):
    return f(x)

@structural
def scaled(k: float):
    def times(x, extra=0):
        return k * x + extra
    return times

@basic
def main(n):
    return apply(scaled(n), 4)

@basic
def sums(n):
    seen = []
    ilist.for_each(lambda i: seen.append(i), ilist.range(n))
    return ilist.foldl(lambda total, x: total * 10 + x, ilist.map(scaled(2), seen), 1), ilist.foldr(lambda all, x: all + [x], seen, init=[])
";

#[test]
fn kernels_of_python_kirin_run_and_closures_are_inlined() {
    assert_eq!(python(&["--run", "sums(3)"], KERNELS).stdout, "(1024, [2, 1, 0])\n");
    let text = python(&["--inline", "--canonicalize"], KERNELS).stdout;
    let ir = kirin_tests::parse(&text);
    let main =
        ir.root().children().find(|function| function.symbol_name().is_some_and(|name| name == *"main")).unwrap();
    let names: Vec<&str> = main.children().filter(|stmt| !stmt.is_constant()).map(|stmt| stmt.name()).collect();
    assert_eq!(names, ["py.binop.mult", "py.binop.add", "func.return"], "{text}");
    assert_eq!(opt(&["--run", "main(3), sums(2)"], text).stdout, "(12, (102, [1, 0]))\n");
}

#[test]
fn loops_of_known_length_are_unrolled_within_the_budget() {
    let source = "def f(out, a, b):\n  for i in range(4):\n    for j in range(i):\n      out.append(10 * i + j)\n  for k, x in enumerate([a, b]):\n    out.append((k, x))\n  return out, i";
    let left = |flag: &str, source: &str| {
        let ir = kirin_tests::parse(&python(&[flag], source).stdout);
        ["py.sequence.append", "cf.cond_br"].map(|name| count(&ir, name))
    };
    assert_eq!(left("--unroll", source), [8, 0]);
    assert_eq!(left("--unroll=budget=0", source), [2, 3]);
    assert_eq!(left("--unroll=budget=3", source), [3, 2]);
    assert_eq!(left("--unroll", &source.replace("range(4)", "range(a)")), [3, 2]);
    assert_eq!(left("--unroll", &source.replace("range(4)", "range(10 ** 9)"))[1], 2);
    assert_eq!(
        python(&["--unroll", "--run", "f([], 7, 8)"], source).stdout,
        "([10, 20, 21, 30, 31, 32, (0, 7), (1, 8)], 3)\n"
    );
}

#[test]
fn errors_name_the_exception_and_the_line() {
    let outcome = python(&["--run", "f(0)"], "def f(x):\n  y = 1\n  return y // x");
    assert!(outcome.stderr.starts_with("<stdin>:3:10: error: ZeroDivisionError"), "{outcome:?}");
    assert!(
        python(&["--check-annotations", "--run", "f(1.5)"], "def f(x: int):\n  return x").stderr.contains("TypeError")
    );
    assert!(python(&["--run", "f()"], "def f():\n  return f()").stderr.contains("RecursionError"));
}

#[test]
fn inference_crosses_calls_and_loops() {
    let source = "def twice(x):\n  return x + x\ndef f(n: int):\n  total = 0\n  for i in range(n):\n    total = total + twice(0.5)\n  return total, twice('a')";
    assert!(
        python(&["--check-annotations", "--infer-types"], source).stdout.contains("-> !py<tuple[int | float, str]> {")
    );
}

#[test]
fn inference_ends_on_types_that_grow() {
    let source = "def f(n: int):\n  x = ()\n  for i in range(n):\n    x = (x, i)\n  return x";
    assert_eq!(python(&["--infer-types", "--run", "f(2)"], source).stdout, "(((), 0), 1)\n");
}

#[test]
fn an_ill_typed_statement_is_reported() {
    let outcome = python(&["--check-annotations", "--infer-types"], "def f(x: int):\n  return x + 'a'");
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

#[test]
fn a_run_raises_only_the_type_errors_that_it_reaches() {
    for pass in ["--infer-types", "--pass-pipeline=builtin.module(infer-types)"] {
        let outcome =
            kirin_tests::opt(&["--from=py", pass, "--run=f(0)"], "def f(x):\n    return 1 + 'a' if x else 2\n");
        assert_eq!(outcome.stdout, "2\n", "{}", outcome.stderr);
    }
}
