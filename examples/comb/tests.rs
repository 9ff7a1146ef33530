//! The folds and the lowering are held to the meanings, at small widths and budgets so that this is quick.

use kirin_core::interp::Interpreter;
use kirin_fold::Checker;
use kirin_fold::prelude::*;
use kirin_prove::{Prover, Validator};

use crate::comb::{Comb, Concat, Extract};
use crate::{group, lower, tool};

fn checker() -> Checker {
    // Wires are never vectors.
    Checker::new(&group()).with_shapes([]).with_widths([3]).with_most_operands(2).with_cases(50)
}

/// Tests every subject, and demands a proof of all but those whose names start with one of `only_tested`.
fn prove(checker: Checker, only_tested: &[&str]) {
    let report = Prover::new(checker).with_widths([4]).with_budget(3_000_000).run();
    assert!(report.is_clean(), "{report}");
    for proof in report.proofs() {
        assert!(proof.is_proved_at(4) || only_tested.iter().any(|name| proof.name().starts_with(name)), "{proof}");
    }
}

#[test]
fn files() {
    tool().run_file_tests(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/comb/tests")).unwrap();
}

#[test]
fn folds_and_meanings() {
    // Each input has a width of its own, which makes too many shapes for the budget.
    prove(checker().only::<Comb>(), &["comb.concat/", "comb.extract/of_concat"]);
}

#[test]
fn lowering() {
    let text = "func.func @f(%a: i8, %b: i8, %c: i1) -> i8 {
      %k = hw.constant 12 : i8
      %sum = comb.add %a, %b, %k : i8
      %both = comb.and %sum, %a : i8
      %either = comb.or %both, %b, %k : i8
      %low = comb.extract %either from 1 : i8 -> i7
      %joined = comb.concat %c, %low : i1, i7
      %mixed = comb.xor %joined, %a : i8
      %less = comb.icmp slt %mixed, %b : i8
      %r = comb.mux %less, %mixed, %sum : i8
      return %r : i8
    }";
    let ir = Ir::parse(&group(), text).unwrap();
    let mut lowered = ir.clone();
    Optimizer::new(&group()).run(lower::to_arith(), &mut lowered).unwrap();
    assert!(!lowered.to_string().contains("comb."), "{lowered}");
    assert_eq!(Validator::new().run(&ir, &lowered).remove(0).to_string(), "@f: proved");
}

#[test]
fn the_checker_finds_swapped_halves() {
    // The low bits come from the last part, not the first.
    static EXTRACT: StaticFolder<Extract> = folder![|Concat(first, _), Op(extract), build @ Build| {
        if extract.low == 0 && first.ty() == build.result_type() { Some(first) } else { None }
    }];
    static RULES: RuleSet = RuleSet::new("swapped", &[&EXTRACT]);
    let report = Checker::new(&group()).with_rules(&RULES).with_shapes([]).run().to_string();
    assert!(report.contains("does not refine"), "{report}");
}

#[test]
fn a_use_above_its_definition_is_neither_run_nor_proved() {
    let text = "hw.module @above(%a: i8) -> i8 {
      %r = comb.xor %s, %a : i8
      %s = comb.add %a, %a : i8
      hw.output %r : i8
    }";
    let ir = Ir::parse(&group(), text).unwrap();
    let failure = Interpreter::new(&ir).call("above", [Int::zero(8).into()]).unwrap_err().to_string();
    assert!(failure.contains("defined below it"), "{failure}");
    let wrong = Ir::parse(&group(), &text.replace("comb.xor", "comb.or")).unwrap();
    let refinement = Validator::new().run(&ir, &wrong).remove(0).to_string();
    assert!(refinement.contains("above its definition"), "{refinement}");
}
