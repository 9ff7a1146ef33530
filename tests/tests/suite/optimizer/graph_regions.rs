//! Passes in regions where a value may be used above its definition, and in code that a pass cuts off.

use std::fmt::Write;

use kirin_fold::Pass;
use kirin_tests::{assert_becomes, count, optimize};

#[test]
fn saturation_works_around_a_register() {
    let circuit = r#"
        %next = arith.subi %sum, %state : i8
        %sum = arith.addi %state, %in : i8
        %state = "t.reg"(%next) : (i8) -> i8
        %in = "t.in"() : () -> i8"#;
    let mut ir = kirin_tests::parse(circuit);
    let mut budget = kirin_fold::Budget::default();
    budget.starts_greedily = false;
    let report = kirin_fold::Optimizer::new(ir.group()).with_budget(budget).run(Pass::Saturate, &mut ir).unwrap();
    assert!(ir.root().children().count() == 2 && report.stop_reasons().count() > 0, "{ir}");
}

#[test]
fn random_cycles_settle() {
    for seed in kirin_tests::random::seeds() {
        let (mut random, mut text) = (fastrand::Rng::with_seed(seed), String::new());
        let size = random.usize(2..14);
        for index in 0..size {
            let (a, b) = (random.usize(..size), random.usize(..size + 4));
            let b = if b < size { format!("%v{b}") } else { format!("%c{}", b % 2) };
            let body = match random.usize(..9) {
                0 => format!("\"t.reg\"(%v{a}) : (i8) -> i8"),
                1 => format!("scf.execute_region -> i8 {{ scf.yield %v{a} : i8 }}"),
                choice => format!("arith.{} %v{a}, {b} : i8", ["addi", "xori", "subi", "andi", "addi"][choice % 5]),
            };
            writeln!(text, "%v{index} = {body}").unwrap();
        }
        text += "%c0 = arith.constant 0 : i8  %c1 = arith.constant 1 : i8  \"t.out\"(%v0) : (i8) -> ()";
        for pass in [Pass::Canonicalize, Pass::Cse, Pass::Saturate] {
            assert_eq!(count(&optimize(&text, &[pass]), "t.out"), 1, "seed {seed}");
        }
    }
}

#[test]
fn no_rule_sees_a_loop_that_was_cut_off() {
    for inner in [
        "scf.if %yes -> i8 { scf.yield %x : i8 } else { scf.yield %a : i8 }",
        "scf.execute_region -> i8 { scf.yield %x : i8 }",
        "scf.for %i = %a to %a step %a iter_args(%k = %x) -> i8 : i8 { scf.yield %i : i8 }",
        "arith.addi %x, %one : i8",
    ] {
        let text = format!(
            "func.func @f(%a: i8, %c: i1) -> i8 {{
               %yes = arith.constant true  %one = arith.constant 1 : i8
               cf.cond_br %yes, ^end(%a : i8), ^head(%a : i8)
             ^head(%x: i8): %r = {inner}  cf.cond_br %c, ^latch, ^end(%r : i8)
             ^latch: cf.cond_br %c, ^head(%r : i8), ^latch
             ^end(%y: i8): return %y : i8 }}"
        );
        assert_becomes(&[Pass::Canonicalize], &text, "func.func @f(%a: i8, %c: i1) -> i8 { return %a : i8 }");
    }
}
