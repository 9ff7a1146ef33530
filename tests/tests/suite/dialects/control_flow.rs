//! How the statements of `cf` and `scf` run, and what they refuse. Their rewrites are shown in `tests/filetests`.

use kirin_tests::{assert_gives, assert_refused, run};

fn function(body: &str) -> String {
    format!("func.func @f(%c: i1, %x: i32, %y: i32, %n: index) -> i32 {{ {body} }}")
}

#[test]
fn a_loop_whose_end_wraps_does_not_run() {
    let text = function(
        "%one = arith.constant 1 : index
        %end = arith.addi %n, %one : index
        %r = scf.for %i = %n to %end step %one iter_args(%a = %x) -> i32 { %b = arith.muli %a, %y : i32 scf.yield %b : i32 }
        return %r : i32",
    );
    assert_gives(&text, "f(true, 3, 5, 9223372036854775807)", "3");
}

#[test]
fn control_on_poison_and_failed_assertions_are_errors() {
    assert!(
        run(&function("scf.if %c { } return %x : i32"), "f(poison, 1, 2, 3)")
            .contains("undefined behaviour: control depends on poison")
    );
    assert!(
        run(&function("scf.for %i = %n to %n step %n { } return %x : i32"), "f(true, 1, 2, 0)")
            .contains("step of a loop")
    );
    assert!(
        run(&function(r#"cf.assert %c, "too big" return %x : i32"#), "f(false, 1, 2, 3)")
            .contains(r#"assertion failed: "too big""#)
    );
}

#[test]
fn recursion_runs() {
    let text = "func.func @factorial(%n: i64) -> i64 {
      %one = arith.constant 1 : i64
      %done = arith.cmpi sle, %n, %one : i64
      %r = scf.if %done -> i64 { scf.yield %one : i64 } else {
        %m = arith.subi %n, %one : i64
        %rest = func.call @factorial(%m) : (i64) -> i64
        %product = arith.muli %n, %rest : i64
        scf.yield %product : i64
      }
      return %r : i64
    }";
    assert_gives(text, "factorial(20)", "2432902008176640000");
}

#[test]
fn ill_formed_control_flow_is_refused() {
    for (body, message) in [
        ("cf.br ^a(%x : i32) ^a: return %x : i32", "takes 0 arguments, but is given 1"),
        ("cf.br ^a(%c : i1) ^a(%v: i32): return %v : i32", "takes `i32`, but is given `i1`"),
        ("%r = scf.if %c -> i32 { scf.yield %x : i32 } return %r : i32", "one block that ends in `scf.yield`"),
        (
            "%r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> i32 { scf.yield %i : index } return %r : i32",
            "gives (index)",
        ),
        ("scf.if %c { func.return %x : i32 } return %x : i32", "directly in a `func.func`"),
        ("scf.index_switch %n case 1 { } case 1 { } default { } return %x : i32", "the case 1 twice"),
        ("scf.yield", "directly in `scf.if` or `scf.for`"),
    ] {
        assert_refused(&function(body), message);
    }
}
