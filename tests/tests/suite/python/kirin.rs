//! Kernels of Python Kirin. Where it accepts one, the value is what it gives, with an `IList` written as a list.

use kirin_core::Source;
use kirin_core::interp::Interpreter;
use kirin_core::prelude::*;
use kirin_python::{PyType, PyValue, Python, PythonCall};
use kirin_tests::{count, opt};

const IMPORTS: &str = "from kirin import ir, types
from kirin.prelude import basic, structural, python_no_opt
from kirin.dialects import debug, ilist, math, py
";

/// Checks `f(3)`: as it is lowered, and from the text that the passes leave.
#[track_caller]
fn assert_gives(definitions: &str, expected: &str) {
    let source = format!("{IMPORTS}{definitions}");
    let plain = opt(&["--from=py", "--run=f(3)"], source.clone());
    assert_eq!(plain.stdout.trim_end(), expected, "{definitions}\n{}", plain.stderr);
    let optimized = opt(&["--from=py", "--inline", "--infer-types", "--unroll", "--saturate"], source);
    assert_eq!(optimized.stderr, "", "{definitions}");
    assert_eq!(opt(&["--run=f(3)"], optimized.stdout).stdout.trim_end(), expected, "{definitions}");
}

/// The same for a kernel `f(n)` with this body.
#[track_caller]
fn assert_kernel_gives(body: &str, expected: &str) {
    for group in ["basic", "structural"] {
        assert_gives(&format!("@{group}\ndef f(n):\n {body}"), expected);
    }
}

#[test]
fn closures_capture_by_value() {
    assert_kernel_gives("def g(): return n\n n = 8\n return g(), n", "(3, 8)");
    assert_kernel_gives("gs = []\n for i in range(n):\n  def g(): return i\n  gs = gs + [g]\n return gs[1]()", "1");
    assert_kernel_gives("return [lambda: i for i in range(n)][0]()", "0");
    assert_kernel_gives("def g(k): return k and k + g(k - 1)\n h = g\n g = 0\n return h(n)", "6");
    assert_gives("def f(n):\n @basic\n def g(): return n\n h = lambda: n\n n = 8\n return g(), h()", "(3, 8)");
}

#[test]
fn what_python_kirin_refuses_keeps_the_meaning_of_cpython() {
    assert_kernel_gives("def g():\n  nonlocal n\n  n += 1\n h = lambda: n\n g()\n return h()", "4");
    assert_kernel_gives("def g(): return later()\n def later(): return n\n return g()", "3");
    assert_kernel_gives("a = [0] * n\n a[1] = 1\n a.append(2)\n return a", "[0, 1, 0, 2]");
    assert_kernel_gives("return n != 3 and 1 // (n - 3)", "False");
}

#[test]
fn a_kernel_sees_the_top_level_as_it_was_at_its_def() {
    let kernel = "@basic\ndef k(n):\n def inner(): return N\n return N, inner(), g(n)\n";
    let before = "N = 1\n@basic\ndef g(n): return n and g(n - 1) + 1\n";
    let after = "N += 1\nN += 1\n@basic\ndef g(n): return -1\ndef f(n): return k(n), N, g(n)";
    assert_gives(&format!("{before}{kernel}{after}"), "((1, 1, 3), 3, -1)");
    assert_gives("N = 1\n@basic\ndef f(n):\n N = N + n\n return N\nN = 2", "4");
}

#[test]
fn an_augmented_assignment_makes_a_new_list() {
    assert_kernel_gives("a = b = [n]\n a += [4]\n return a, b", "([3, 4], [3])");
    assert_gives("@python_no_opt\ndef k(a):\n a += [1]\ndef f(n):\n a = b = []\n k(a)\n a += [n]\n return b", "[3]");
}

#[test]
fn a_range_is_an_ilist() {
    assert_kernel_gives("return [7] + range(n) + ilist.range(1, n)", "[7, 0, 1, 2, 1, 2]");
    assert_kernel_gives("r = range(2)\n r += r\n return r, range(n)[::-1], [n].data", "([0, 1, 0, 1], [2, 1, 0], [3])");
    assert_kernel_gives("return len(range(10 ** 12 + n)), range(n) == [0, 1, 2]", "(1000000000003, False)");
    assert_gives(
        "R = range(2)\n@basic\ndef k(n): return R + [n]\ndef f(n): return k(n), R",
        "([0, 1, 3], range(0, 2))",
    );
    assert!(opt(&["--from=py", "--run=f()"], "def f(): return range(1) + [1]").stderr.contains("TypeError"));

    let named = format!("{IMPORTS}@basic\ndef f(g):\n r = range(300)\n for i in r[:4]: g(i)");
    assert_eq!(count(&kirin_tests::parse(&opt(&["--from=py", "--unroll"], named).stdout), "py.function.call"), 4);
}

#[test]
fn ilist_has_all_its_functions() {
    for (call, expected) in [
        ("ilist.foldr(lambda total, x: total + [x], range(n), [9])", "[9, 2, 1, 0]"),
        ("ilist.Foldl(init=[9], collection=range(n), fn=lambda total, x: total + [x])", "[9, 0, 1, 2]"),
        ("ilist.scan(lambda carry, x: (carry + x, carry * x), [1, 2, 4], n)", "(10, [3, 8, 24])"),
        ("ilist.Scan(lambda carry, x: (x, x), [], init=n)", "(3, [])"),
        ("ilist.any([]), ilist.any([0, n]), ilist.all([]), ilist.all([n, 0])", "(False, True, True, False)"),
        (
            "ilist.sorted([1, n, 2], reverse=True), ilist.sorted(range(n), key=lambda x: x % 2)",
            "([3, 2, 1], [0, 2, 1])",
        ),
        ("ilist.Push(a := [1], n), a", "([1, 3], [1])"),
        ("ilist.New(values=(n, 1), elem_type=types.PyClass(int)), ilist.IList([n], elem=types.Int)", "([3, 1], [3])"),
        ("ilist.stmts.Map(lambda x: -x, [n]), ilist.for_each(lambda x: x, [n])", "([-3], None)"),
        ("py.Append(a := [], n), a", "(None, [3])"),
    ] {
        assert_kernel_gives(&format!("return {call}"), expected);
    }
}

#[test]
fn math_is_a_dialect() {
    assert_kernel_gives("return math.pow(y=n, x=2.0), math.floor(math.pi), math.log(4.0, base=2.0)", "(8.0, 3, 2.0)");
    let imports = "from kirin.dialects.math import gamma\nTAU = math.tau\n";
    assert_gives(&format!("{imports}@basic\ndef f(n): return gamma(n + 2.0), TAU"), "(24.0, 6.283185307179586)");
}

#[test]
fn debug_info_is_left_for_the_run() {
    let text = opt(&["--from=py", "--saturate"], format!("{IMPORTS}@basic\ndef f(n):\n debug.info('here')")).stdout;
    assert!(text.contains("\"debug.info\""), "{text}");
    assert_eq!(opt(&["--run=f(1)"], text).stdout, "None\n");
}

#[test]
fn a_derived_group_still_makes_kernels() {
    for decorator in [
        "@basic.add(math)",
        "@structural.union([math, py.unpack]).discard(debug)(typeinfer=True)",
        "mine = basic.add(ilist.dialect)\n@mine.add(math)",
        "@ir.dialect_group(basic.union((math,)))\ndef mine(self):\n return print\n@mine(fold=False)",
        "mine = ir.DialectGroup([py.binop, ilist])\n@mine",
    ] {
        assert_gives(&format!("{decorator}\ndef f(n): return range(n)"), "[0, 1, 2]");
    }
    let refusal = opt(&["--from=py"], format!("{IMPORTS}@basic.add(missing)\ndef f(): pass")).stderr;
    assert!(refusal.starts_with("<stdin>:4:12: error: this names no dialect"), "{refusal}");
}

#[dialect(name = "dice", requires(Python), statements(Roll))]
struct Dice;

#[derive(Statement)]
#[statement(traits(PythonCall("roll")), meaning = || PyValue::Int(4))]
struct Roll {
    #[result(= Type::from(PyType::Int))]
    result: Value,
}

#[test]
fn a_group_gains_and_loses_a_users_dialect() {
    let run = |group: &str| {
        let text = format!("{IMPORTS}from acme import dice\n@{group}\ndef f(): return dice.roll()");
        let ir = kirin_python::lower(&Group::new().with::<Dice>(), &Source::new("kernel.py", text))?;
        kirin_python::evaluate_call(&mut Interpreter::new(&ir), "f".into())
    };
    for group in ["basic.add(dice)", "basic.union([math, dice.dialect])", "structural.union(basic.add(dice))"] {
        assert_eq!(run(group).unwrap(), PyValue::Int(4), "{group}");
    }
    for group in ["basic", "basic.add(dice).discard(dice)"] {
        assert!(run(group).unwrap_err().message().contains("`acme.dice.roll` is not defined"), "{group}");
    }
}
