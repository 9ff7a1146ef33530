//! Kinds of fault that optimizers have had, each with the right value.

use kirin_fold::Pass;
use kirin_tests::{assert_gives, count, opt, optimize};

#[test]
fn merged_constants_keep_a_flag_only_if_they_do_not_wrap() {
    for (statement, a, b, call, expected) in
        [("addi", 100, 100, "f(-90)", "110"), ("muli", 64, 2, "f(-1)", "-128"), ("subi", -100, -100, "f(-90)", "110")]
    {
        let text = format!(
            "func.func @f(%x: i8) -> i8 {{ %a = arith.constant {a} : i8 %b = arith.constant {b} : i8
              %y = arith.{statement} %x, %a overflow<nsw> : i8 %z = arith.{statement} %y, %b overflow<nsw> : i8 return %z : i8 }}"
        );
        assert_gives(&text, call, expected);
    }
}

#[test]
fn each_result_of_a_poisoned_statement_is_poison_of_its_own_type() {
    let text = "func.func @f(%x: i32) -> (i32, i1, i32) { %p = ub.poison : i32
      %s, %c = arith.addui_extended %p, %x : i32, i1  %l, %h = arith.mulsi_extended %x, %p : i32  return %s, %c, %h : i32, i1, i32 }";
    assert_gives(text, "f(1)", "(poison, poison, poison)");
}

#[test]
fn rounding_division_of_the_least_value() {
    let text = "func.func @f() -> (i8, i8, i8, i8) { %m = arith.constant -128 : i8 %p = arith.constant 3 : i8 %n = arith.constant -3 : i8
      %a = arith.ceildivsi %m, %p : i8  %b = arith.ceildivsi %m, %n : i8  %c = arith.floordivsi %m, %p : i8  %d = arith.floordivsi %m, %n : i8
      return %a, %b, %c, %d : i8, i8, i8, i8 }";
    assert_gives(text, "f()", "(-42, 43, -43, 42)");
}

#[test]
fn a_flagged_twin_does_not_stand_for_a_plain_one() {
    let text = "func.func @f(%x: i8, %y: i8) -> (i8, i8, i8, i8) {
      %a = arith.shrui %x, %y exact : i8  %b = arith.shrui %x, %y : i8  %c = arith.muli %x, %x overflow<nuw> : i8  %d = arith.muli %x, %x : i8
      return %a, %b, %c, %d : i8, i8, i8, i8 }";
    assert_gives(text, "f(17, 1)", "(poison, 8, poison, 33)");
}

#[test]
fn no_constant_is_made_of_an_unknown_shape() {
    for ty in ["tensor<?x2xi8>", "tensor<*xi8>"] {
        let text = format!(
            "func.func @f(%t: {ty}) -> {ty} {{ %z = arith.subi %t, %t : {ty} %r = arith.remui %z, %t : {ty} return %r : {ty} }}"
        );
        assert_gives(&text, "f([[4, 9]])", "[[0, 0]]");
    }
    let scalable = "func.func @f(%v: vector<[4]xi8>) -> vector<[4]xi8> { %z = arith.xori %v, %v : vector<[4]xi8> return %z : vector<[4]xi8> }";
    assert!(optimize(scalable, &[Pass::Canonicalize]).to_string().contains("dense<0> : vector<[4]xi8>"));
}

#[test]
fn extraction_uses_nothing_out_of_scope() {
    let text = "func.func @f(%c: i1, %x: i8, %y: i8) -> i8 {
      %r = scf.if %c -> i8 { %q = arith.divsi %x, %y : i8 %s = arith.addi %q, %x : i8 %t = arith.subi %s, %q : i8 %u = arith.muli %t, %y : i8 scf.yield %u : i8 }
      else { %v = arith.muli %x, %y : i8 %w = arith.addi %v, %x : i8 scf.yield %w : i8 }
      return %r : i8 }";
    assert_gives(text, "f(false, 5, 0)", "5");
    assert_gives(text, "f(true, 5, 2)", "10");
}

#[test]
fn a_chain_whose_every_link_collapses_ends() {
    let links: String = (1..200).map(|n| format!("%v{n} = arith.maxsi %v{0}, %v{0} : i8\n", n - 1)).collect();
    let text = format!("func.func @f(%v0: i8) -> i8 {{ {links} return %v199 : i8 }}");
    let (mut ir, mut budget) = (kirin_tests::parse(&text), kirin_fold::Budget::default());
    budget.starts_greedily = false;
    kirin_fold::Optimizer::new(ir.group()).with_budget(budget).run(Pass::Saturate, &mut ir).unwrap();
    assert_eq!(count(&ir, "arith.maxsi"), 0);
}

#[test]
fn results_of_merged_statements_stay_apart() {
    let text = "func.func @f(%x: i8, %y: i8) -> (i8, i8, i8) {
      %a:2 = arith.mulsi_extended %x, %y : i8  %b:2 = arith.mulsi_extended %y, %x : i8  %d = arith.xori %a#1, %b#0 : i8
      return %b#1, %a#0, %d : i8, i8, i8 }";
    assert_gives(text, "f(-100, 7)", "(-3, 68, -71)");
}

#[test]
fn rings_of_empty_blocks_stay_rings() {
    for length in [1, 2, 5, 40] {
        let ring: String = (0..length).map(|n| format!("^b{n}: cf.br ^b{}\n", (n + 1) % length)).collect();
        let text = format!(
            "func.func @f(%k: i8) -> i8 {{ cf.switch %k : i8, [default: ^end, 1: ^b0, 2: ^b{}] {ring} ^end: return %k : i8 }}",
            length / 2
        );
        assert_gives(&text, "f(3)", "3");
        assert!(opt(&["--saturate", "--run", "f(2)", "--fuel", "500"], &text).stderr.contains("the fuel is spent"));
    }
}

#[test]
fn trip_counts_follow_the_loops_sign() {
    for (sign, lower, upper, step, trips) in
        [("unsigned", 10, 250, 130, 2), ("", -120, 120, 127, 2), ("unsigned", 200, 100, 1, 0), ("", 120, 127, 100, 1)]
    {
        let text = format!(
            "func.func @f(%x: i32) -> i32 {{
              %l = arith.constant {lower} : i8 %u = arith.constant {upper} : i8 %s = arith.constant {step} : i8 %one = arith.constant 1 : i32
              %r = scf.for {sign} %i = %l to %u step %s iter_args(%n = %x) -> i32 : i8 {{ %m = arith.addi %n, %one : i32 scf.yield %m : i32 }}
              return %r : i32 }}"
        );
        assert_gives(&text, "f(0)", &trips.to_string());
    }
}

#[test]
fn a_division_stays_behind_its_guard() {
    let text = "func.func @f(%x: index, %n: index) -> index { %zero = arith.constant 0 : index %one = arith.constant 1 : index %minus = arith.constant -1 : index
      %r = scf.for %i = %zero to %n step %one iter_args(%sum = %zero) -> index {
        %q = arith.ceildivui %x, %n : index  %p = arith.divsi %x, %minus : index  %t = arith.addi %p, %q : index  scf.yield %t : index }
      return %r : index }";
    assert_eq!(opt(&["--loop-invariant-code-motion", "--run", "f(-9223372036854775808, 0)"], text).stdout, "0\n");
}

#[test]
fn a_cast_through_a_narrower_type_loses_bits() {
    let text = "func.func @f(%n: index, %w: i128) -> (index, i128) {
      %a = arith.index_castui %n : index to i8  %b = arith.index_castui %a : i8 to index
      %c = arith.index_cast %w : i128 to index  %d = arith.index_cast %c : index to i128  return %b, %d : index, i128 }";
    assert_gives(text, "f(300, 18446744073709551617)", "(44, 1)");
}

#[test]
fn a_condition_that_is_not_reached_may_be_poison() {
    let text = "func.func @f(%a: i1, %b: i1, %x: i8, %y: i8) -> (i1, i8, i8) { %yes = arith.constant true
      %either = arith.select %a, %yes, %b : i1
      %inner = arith.select %b, %x, %y : i8  %outer = arith.select %a, %x, %inner : i8
      %nested = scf.if %a -> i8 { scf.yield %x : i8 } else { %v = scf.if %b -> i8 { scf.yield %x : i8 } else { scf.yield %y : i8 } scf.yield %v : i8 }
      return %either, %outer, %nested : i1, i8, i8 }";
    assert_gives(text, "f(true, poison, 1, 2)", "(true, 1, 1)");
}

#[test]
fn unreachable_code_may_use_its_own_results() {
    let text = "func.func @f(%x: i8) -> i8 { return %x : i8
      ^a: %p = arith.xori %q, %x : i8  %q = arith.xori %p, %x : i8  cf.br ^a }";
    assert_gives(text, "f(4)", "4");
    for pass in [Pass::Cse, Pass::Dce, Pass::LoopInvariantCodeMotion] {
        assert_eq!(count(&optimize(text, &[pass]), "func.return"), 1);
    }
}

#[test]
fn shifts_by_the_width_or_far_more_are_poison() {
    let text = "func.func @f(%x: i200) -> (i200, i200, i200) {
      %huge = arith.constant 0x100000000000000000000000000000000002 : i200  %width = arith.constant 200 : i200  %last = arith.constant 199 : i200
      %a = arith.shrsi %x, %huge : i200  %b = arith.shrui %x, %width : i200  %c = arith.shrui %x, %last : i200  return %a, %b, %c : i200, i200, i200 }";
    assert_gives(text, "f(-1)", "(poison, poison, 1)");
}

#[test]
fn the_two_zeros_differ() {
    let text = "func.func @f(%x: f32) -> (f32, f32, f32, f32) { %p = arith.constant 0.0 : f32  %m = arith.constant -0.0 : f32
      %a = arith.subf %x, %m : f32  %b = arith.subf %x, %p : f32  %c = arith.minimumf %p, %m : f32  %d = arith.subf %p, %p : f32
      return %a, %b, %c, %d : f32, f32, f32, f32 }";
    assert_gives(text, "f(-0.0)", "(0.000000e+00, -0.000000e+00, -0.000000e+00, 0.000000e+00)");
}

#[test]
fn a_value_that_a_while_passes_twice_is_seen_twice() {
    let text =
        "func.func @f(%start: i32) -> (i32, i32) { %limit = arith.constant 20 : i32  %stop = arith.constant -1 : i32
      %r:2 = scf.while (%n = %start) : (i32) -> (i32, i32) {
        %go = arith.cmpi slt, %n, %limit : i32
        %v = arith.select %go, %n, %stop : i32
        scf.condition(%go) %v, %v : i32, i32
      } do { ^body(%p: i32, %q: i32): %next = arith.muli %p, %q : i32  scf.yield %next : i32 }
      return %r#0, %r#1 : i32, i32 }";
    assert_gives(text, "f(2)", "(-1, -1)");
}
