//! Each rewrite of `cf` and `scf` fires. That they keep behaviour is tested on random programs.

use kirin_fold::Pass;
use kirin_tests::{assert_becomes, assert_gives, assert_refused, run};

fn function(body: &str) -> String {
    let body = body.replace("USE(", r#""t.use"("#).replace("READ", r#""t.read"() : () -> i32"#);
    format!("func.func @f(%c: i1, %x: i32, %y: i32, %n: index) -> i32 {{ {body} }}")
}

#[track_caller]
fn becomes(before: &str, after: &str) {
    assert_becomes(&[Pass::Canonicalize], &function(before), &function(after));
}

const LOOP_CONSTANTS: &str = "%zero = arith.constant 0 : index %one = arith.constant 1 : index";

#[test]
fn a_constant_branch_leaves_one_block() {
    becomes(
        "%t = arith.constant true cf.cond_br %t, ^a(%x : i32), ^b ^a(%v: i32): cf.br ^end(%v : i32) ^b: cf.br ^end(%y : i32) ^end(%r: i32): return %r : i32",
        "return %x : i32",
    );
    becomes(
        "%k = arith.constant 7 : i8 cf.switch %k : i8, [default: ^a, 7: ^b] ^a: return %x : i32 ^b: return %y : i32",
        "return %y : i32",
    );
    becomes(r#"%t = arith.constant true cf.assert %t, "never" return %x : i32"#, "return %x : i32");
}

#[test]
fn empty_blocks_are_threaded_into_a_select() {
    becomes(
        "cf.cond_br %c, ^a, ^b ^a: cf.br ^end(%x : i32) ^b: cf.br ^end(%y : i32) ^end(%r: i32): return %r : i32",
        "%r = arith.select %c, %x, %y : i32 return %r : i32",
    );
}

#[test]
fn a_repeated_condition_is_decided() {
    becomes(
        "cf.cond_br %c, ^a, ^no ^a: %v = READ cf.cond_br %c, ^yes, ^no ^yes: return %v : i32 ^no: return %y : i32",
        "cf.cond_br %c, ^a, ^no ^a: %v = READ return %v : i32 ^no: return %y : i32",
    );
    becomes(
        "cf.switch %x : i32, [default: ^a, 1: ^one] ^a: %v = READ cf.switch %x : i32, [default: ^b, 1: ^one, 2: ^b] ^b: return %v : i32 ^one: return %y : i32",
        "cf.switch %x : i32, [default: ^a, 1: ^one] ^a: %v = READ return %v : i32 ^one: return %y : i32",
    );
}

#[test]
fn unused_and_redundant_block_arguments_go() {
    becomes(
        r#"cf.br ^loop(%x, %y : i32, i32)
        ^loop(%same: i32, %dead: i32):
          %more = arith.addi %dead, %same : i32
          %go = "t.read"() : () -> i1
          cf.cond_br %go, ^loop(%same, %more : i32, i32), ^end
        ^end: return %same : i32"#,
        r#"cf.br ^loop ^loop: %go = "t.read"() : () -> i1 cf.cond_br %go, ^loop, ^end ^end: return %x : i32"#,
    );
}

#[test]
fn an_if_shrinks() {
    becomes(
        "%r = scf.if %c -> i32 { scf.yield %x : i32 } else { scf.yield %y : i32 } return %r : i32",
        "%r = arith.select %c, %x, %y : i32 return %r : i32",
    );
    becomes(
        "%t = arith.constant true %not = arith.xori %c, %t : i1
        %r:2 = scf.if %not -> (i32, i32) { scf.yield %x, %x : i32, i32 } else { %v = READ scf.yield %v, %y : i32, i32 }
        return %r#0 : i32",
        "%r = scf.if %c -> i32 { %v = READ scf.yield %v : i32 } else { scf.yield %x : i32 } return %r : i32",
    );
    becomes(
        "scf.if %c { scf.if %c { %v = READ } else { USE(%y) : (i32) -> () } } else { } return %x : i32",
        "scf.if %c { %v = READ } return %x : i32",
    );
}

#[test]
fn neighbouring_ifs_merge() {
    becomes(
        "%less = arith.cmpi slt, %x, %y : i32
        %rest = arith.cmpi sge, %x, %y : i32
        %r = scf.if %less -> i32 { scf.yield %x : i32 } else { %v = READ scf.yield %v : i32 }
        scf.if %rest { USE(%r) : (i32) -> () }
        return %r : i32",
        "%less = arith.cmpi slt, %x, %y : i32
        %r = scf.if %less -> i32 { scf.yield %x : i32 } else { %v = READ USE(%v) : (i32) -> () scf.yield %v : i32 }
        return %r : i32",
    );
}

#[test]
fn loops_of_at_most_one_trip_go() {
    let body = "iter_args(%a = %x) -> i32 { %b = arith.muli %a, %y : i32 scf.yield %b : i32 } return %r : i32";
    let once = "%b = arith.muli %x, %y : i32 return %b : i32";
    becomes(&format!("%r = scf.for %i = %n to %n step %n {body}"), "return %x : i32");
    becomes(&format!("{LOOP_CONSTANTS} %r = scf.for %i = %zero to %one step %n {body}"), once);
    becomes(
        &format!(
            "{LOOP_CONSTANTS} %m = arith.addi %n, %one overflow<nsw> : index %r = scf.for %i = %n to %m step %one {body}"
        ),
        once,
    );
    let may_wrap = function(&format!(
        "{LOOP_CONSTANTS} %m = arith.addi %n, %one : index %r = scf.for %i = %n to %m step %one {body}"
    ));
    assert_gives(&may_wrap, "f(true, 3, 5, 9223372036854775807)", "3");
}

#[test]
fn carried_values_that_add_nothing_go() {
    becomes(
        "%r:4 = scf.for %i = %n to %n step %n iter_args(%a = %x, %twin = %x, %fixed = %y, %dead = %y) -> (i32, i32, i32, i32) {
          %b = arith.addi %twin, %fixed : i32
          %d = arith.muli %dead, %a : i32
          scf.yield %b, %b, %fixed, %d : i32, i32, i32, i32
        } return %r#1 : i32"
            .replace("%r:4 = scf.for %i = %n to %n", r#"%m = "t.read"() : () -> index %r:4 = scf.for %i = %n to %m"#)
            .as_str(),
        r#"%m = "t.read"() : () -> index
        %r = scf.for %i = %n to %m step %n iter_args(%a = %x) -> i32 { %b = arith.addi %a, %y : i32 scf.yield %b : i32 } return %r : i32"#,
    );
}

#[test]
fn a_while_knows_its_condition_and_is_never_dropped() {
    becomes(
        "%r:2 = scf.while (%fixed = %y) : (i32) -> (i32, i32) {
          %v = READ %go = arith.cmpi ne, %v, %fixed : i32 scf.condition(%go) %v, %fixed : i32, i32
        } do { ^body(%w: i32, %same: i32):
          %is = arith.cmpi eq, %w, %same : i32 USE(%is) : (i1) -> () scf.yield %same : i32
        } return %x : i32",
        "%no = arith.constant false
        scf.while : () -> () { %v = READ %go = arith.cmpi ne, %v, %y : i32 scf.condition(%go) } do { USE(%no) : (i1) -> () scf.yield }
        return %x : i32",
    );
    let spin = "scf.while : () -> () { scf.condition(%c) } do { scf.yield } return %x : i32";
    becomes(spin, spin);
}

#[test]
fn regions_that_run_once_are_inlined() {
    becomes(
        "%r = scf.execute_region -> i32 { %v = READ scf.yield %v : i32 } return %r : i32",
        "%v = READ return %v : i32",
    );
    becomes(
        "%k = arith.constant 4 : index %r = scf.index_switch %k -> i32 case 4 { scf.yield %y : i32 } default { scf.yield %x : i32 } return %r : i32",
        "return %y : i32",
    );
    becomes(
        "%r = scf.execute_region -> i32 { cf.cond_br %c, ^a, ^b ^a: scf.yield %x : i32 ^b: scf.yield %y : i32 } return %r : i32",
        "%r = arith.select %c, %x, %y : i32 return %r : i32",
    );
    let kept = "%r = scf.execute_region -> i32 no_inline { %v = READ scf.yield %v : i32 } return %r : i32";
    becomes(kept, kept);
}

#[test]
fn only_speculatable_statements_leave_a_loop() {
    let text = |outside: &str, between: &str, inside: &str| {
        function(&format!(
            "{LOOP_CONSTANTS} {outside}
            scf.for %i = %zero to %n step %one {{ {between}
              scf.for %j = %zero to %n step %one {{ scf.if %c {{ {inside}
                %unsafe = arith.divsi %x, %y : i32
                %frozen = bit.freeze %x : i32
                USE(%safe, %outer, %unsafe, %frozen) : (i32, index, i32, i32) -> ()
            }} }} }} return %x : i32"
        ))
    };
    let (safe, outer) =
        ("%two = arith.constant 2 : i32 %safe = arith.divsi %x, %two : i32", "%outer = arith.addi %i, %n : index");
    assert_becomes(&[Pass::LoopInvariantCodeMotion], &text("", "", &format!("{safe} {outer}")), &text(safe, outer, ""));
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
