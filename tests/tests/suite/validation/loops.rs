//! What a proof up to a bound on trips may claim.

use super::{assert_edit, assert_says};

/// Counts up to `%n`, which `prelude` defines.
fn counting(prelude: &str) -> String {
    format!(
        "func.func @f(%x: i32) -> i32 {{
          %zero = arith.constant 0 : i32  %one = arith.constant 1 : i32  {prelude}
          %r = scf.for %i = %zero to %n step %one iter_args(%s = %zero) -> i32 : i32 {{
            %t = arith.addi %s, %one : i32  scf.yield %t : i32
          }}
          return %r : i32
        }}"
    )
}

#[test]
fn a_bound_that_no_input_fits_proves_nothing() {
    let identity = "func.func @f(%x: i32) -> i32 { return %x : i32 }";
    let long = counting("%k = arith.constant 1000000000 : i32  %n = arith.maxsi %x, %k : i32");
    assert_says(&long, identity, "not proved (on no input does it end within 4 trips)");
    assert_says(&long.replace("1000000000", "50"), identity, "refuted");
}

#[test]
fn a_new_version_that_hangs_is_not_proved() {
    let text = "func.func @f(%c: i1) { cf.cond_br %c, ^wait, ^done  ^wait: cf.br ^done  ^done: return }";
    assert_edit(text, "cf.br ^done", "cf.br ^wait", "not proved (the new version may go on");
    assert_edit(text, "cf.br ^done", "call @f(%c) : (i1) -> ()  cf.br ^done", "not proved (the new version may go on");
}

#[test]
fn events_before_the_bound_are_compared_in_a_loop_that_never_ends() {
    let text = r#"func.func @f(%x: i32, %y: i32) {
      %a = arith.constant 987654 : i32  %b = arith.constant 31337 : i32
      %m = arith.xori %x, %a : i32  %c = arith.cmpi eq, %m, %b : i32
      cf.cond_br %c, ^forever, ^done
    ^forever:
      "x.tick"(%y) : (i32) -> ()
      cf.br ^forever
    ^done:
      return
    }"#;
    assert_edit(text, "(%y)", "(%x)", "refuted");
    assert_edit(
        text,
        r#""x.tick"(%y) : (i32) -> ()"#,
        r#""x.tick"(%y) : (i32) -> ()  ub.unreachable ^dead:"#,
        "refuted",
    );
}

#[test]
fn each_latch_of_a_loop_gets_all_its_trips() {
    let text = "func.func @f(%n: i32, %key: i32) -> i32 {
      %zero = arith.constant 0 : i32  %one = arith.constant 1 : i32
      %a = arith.constant 987654 : i32  %b = arith.constant 31337 : i32
      %m = arith.xori %key, %a : i32  %usual = arith.cmpi ne, %m, %b : i32
      cf.br ^head(%zero, %zero : i32, i32)
    ^head(%i: i32, %sum: i32):
      %next = arith.addi %i, %one : i32  %goes_on = arith.cmpi ult, %i, %n : i32
      cf.cond_br %goes_on, ^body, ^done
    ^body:
      cf.cond_br %usual, ^head(%next, %sum : i32, i32), ^rare
    ^rare:
      cf.br ^head(%next, %i : i32, i32)
    ^done:
      return %sum : i32
    }";
    assert_edit(text, "(%next, %i :", "(%next, %zero :", "refuted");
}
