//! Whether one version of a function refines another.

use kirin_dialects::arith::AddI;
use kirin_fold::prelude::*;
use kirin_fold::{CustomPass, Scope};
use kirin_prove::{Judgement, Validator};
use kirin_tests::random::{Effects, Generator, seeds};
use kirin_tests::{group, parse};

fn judge(before: &str, after: &str) -> Judgement {
    let module = |body| {
        parse(&format!(
            "func.func private @helper(%x: i32) -> i32 {{ %r = arith.addi %x, %x : i32  return %r : i32 }}
             func.func @f(%x: i32, %y: i32, %c: i1) -> i32 {{ %zero = arith.constant 0 : i32  %one = arith.constant 1 : i32
             {body}  return %r : i32 }}"
        ))
    };
    Validator::new().run(&module(before), &module(after)).pop().unwrap().judgement
}

#[track_caller]
fn assert_refuted(before: &str, after: &str, text: &str) {
    let judgement = judge(before, after);
    assert!(matches!(&judgement, Judgement::Refuted(found) if found.contains(text)), "{judgement:?}");
}

#[test]
fn poison_may_go_but_not_come() {
    let (plain, flagged) = ("%r = arith.addi %x, %y : i32", "%r = arith.addi %y, %x overflow<nsw> : i32");
    assert_eq!(judge(flagged, plain), Judgement::Proved);
    assert_refuted(plain, flagged, "after: (poison)");
}

#[test]
fn the_one_wrong_argument_is_found() {
    let rare =
        "%k = arith.constant 123456789 : i32  %e = arith.cmpi eq, %x, %k : i32  %r = arith.select %e, %zero, %x : i32";
    assert_refuted("%r = arith.addi %x, %zero : i32", rare, "on (123456789, ");
}

#[test]
fn branches_choices_and_calls() {
    let structured = "%r = scf.if %c -> i32 { %d = func.call @helper(%x) : (i32) -> i32  scf.yield %d : i32 } else { scf.yield %y : i32 }";
    let branches = "cf.cond_br %c, ^then, ^end(%y : i32)  ^then: %d = arith.shli %x, %one : i32  cf.br ^end(%d : i32)  ^end(%r: i32):";
    let selected = "%d = arith.shli %x, %one : i32  %r = arith.select %c, %d, %y : i32";
    assert_eq!([judge(structured, branches), judge(branches, selected)], [Judgement::Proved, Judgement::Proved]);
    assert_refuted(selected, structured, "after: undefined behaviour");
}

#[test]
fn events_keep_their_order_and_operands() {
    let [a, b] = ["a", "b"].map(|name| format!(r#"%{name} = "io.{name}"(%x) : (i32) -> i32 "#));
    let (sum, divide) = ("%r = arith.addi %a, %b : i32", "%r = arith.divui %x, %y : i32");
    assert_eq!(judge(&format!("{a}{b}{sum}"), &format!("{a}{b}%r = arith.addi %b, %a : i32")), Judgement::Proved);
    assert_refuted(&format!("{a}{b}{sum}"), &format!("{b}{a}{sum}"), "after: io.b");
    assert_refuted(&format!("{a}{b}{sum}"), &format!("{a}{}{sum}", b.replace("%x", "%y")), "io.b");
    assert_refuted(&format!("{a}{divide}"), &format!("{divide} {a}"), "after: undefined");
    assert_refuted(&format!(r#"cf.assert %c, "no"  {divide}"#), divide, "no");
}

#[test]
fn loops_are_unrolled_to_a_bound() {
    let counted = |upper| {
        format!(
            "%r = scf.for %i = %zero to {upper} step %one iter_args(%s = %y) -> i32 : i32 {{ %n = arith.addi %s, %one : i32  scf.yield %n : i32 }}"
        )
    };
    assert_eq!(
        judge(&counted("%x"), "%n = arith.maxsi %x, %zero : i32  %r = arith.addi %y, %n : i32"),
        Judgement::ProvedUpTo { trips: 4 }
    );
    let nine = "%k = arith.constant 9 : i32 ";
    assert_eq!(
        judge(&format!("{nine}{}", counted("%k")), &format!("{nine}%r = arith.addi %y, %k : i32")),
        Judgement::Proved
    );
    assert_refuted(&counted("%x"), "%r = arith.addi %y, %x : i32", "before: (");
}

#[test]
fn an_integer_survives_only_a_float_that_is_wide_enough() {
    let through = |float| format!("%f = arith.sitofp %x : i32 to {float}  %r = arith.fptosi %f : {float} to i32");
    assert_eq!(judge(&through("f64"), "%r = arith.addi %x, %zero : i32"), Judgement::Proved);
    assert_refuted(&through("f32"), "%r = arith.addi %x, %zero : i32", "before: (");
}

#[test]
fn validate_names_the_pass() {
    let tool = kirin_opt::Tool::new(group()).with_pass(CustomPass::new("drop-sums", "", Scope::Function, |ir, _| {
        let (stmt, sum) = ir.root().walk().find_map(|stmt| Some((stmt.id(), stmt.cast::<AddI>()?))).unwrap();
        ir.replace(stmt, &[sum.lhs])
    }));
    let (input, mut log) = ("func.func @f(%x: i8) -> i8 { %r = arith.addi %x, %x : i8  return %r : i8 }", Vec::new());
    assert_eq!(tool.run(["--validate", "--cse", "--drop-sums"], &mut input.as_bytes(), &mut Vec::new(), &mut log), 1);
    let log = String::from_utf8(log).unwrap();
    assert!(
        log.contains("`cse`, @f: proved") && log.contains("error: after the pass `drop-sums`, @f: refuted"),
        "{log}"
    );
}

#[test]
fn our_passes_are_never_refuted() {
    let group = group().with::<Effects>();
    for seed in seeds().take(40) {
        let before = Ir::parse(&group, &Generator::new(seed).function(10)).unwrap();
        let mut after = before.clone();
        Optimizer::new(&group).run(Pass::Saturate, &mut after).unwrap();
        for refinement in Validator::new().with_budget(100_000).run(&before, &after) {
            assert!(!matches!(refinement.judgement, Judgement::Refuted(_)), "seed {seed}: {refinement}");
        }
    }
}

#[test]
fn an_event_is_told_by_the_names_of_its_attributes_too() {
    let write = |attributes| format!(r#""io.write"(%x) {attributes} : (i32) -> ()  %r = arith.addi %x, %y : i32"#);
    assert_refuted(&write("{a = 1}"), &write("{b = 1}"), "io.write");
    assert_refuted(&write("<{a = 1}>"), &write("<{b = 1}>"), "io.write");
}

#[test]
fn the_functions_of_a_module_that_is_gone_are_missed() {
    let [before, after] =
        ["@m", ""].map(|name| parse(&format!("module {{ module {name} {{ func.func @f() {{ return }} }} }}")));
    assert_eq!(Validator::new().run(&before, &after)[0].judgement, Judgement::Refuted("it is gone".into()));
}
